"""Give a formula on plain arrays the checks and conveniences that users expect."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ldl_lit.fitting.blocks import row_by_row
from ldl_lit.fitting.threads import one_thread
from ldl_lit.validation.alignment import check_same_rows
from ldl_lit.validation.arrays import Array, Matrix, as_rows, check_weights
from ldl_lit.validation.labels import check_amounts, check_examples, check_pair
from ldl_lit.validation.parameters import PLAIN_FIT_RULES

Wrapper = TypeVar("Wrapper", bound=Callable[..., Any])


def named_after(formula: Callable[..., Any], wrapper: Wrapper) -> Wrapper:
    """The wrapper with the formula's name and summary, but its own signature and sections."""
    wrapper.__doc__ = "\n\n".join(filter(None, map(inspect.getdoc, [formula, wrapper])))
    for attribute in ("__module__", "__name__", "__qualname__"):
        setattr(wrapper, attribute, getattr(formula, attribute))
    return wrapper


def in_the_form_of(given: Matrix, table: Array) -> Matrix:
    """The n x c table with the names of a DataFrame, or as the single row that was given."""
    if hasattr(given, "columns"):
        return type(given)(table, index=given.index, columns=given.columns)
    return table[0] if np.ndim(given) == 1 else table


def takes_any_table(formula: Callable[[Array], Array]) -> Callable[[Matrix], Matrix]:
    """Check the amounts given to a formula that ignores each row's scale, and keep their form."""

    def checked(amounts: Matrix) -> Matrix:
        """
        Parameters
        ----------
        amounts : array-like of shape (n, c) or (c,)
            Finite and not negative, with something in every row.

        Returns
        -------
        ndarray or DataFrame of the same shape
            A DataFrame keeps its names.
        """
        table = check_amounts(as_rows(amounts), "amounts")
        safe_to_add = table / table.max(axis=1, keepdims=True)
        return in_the_form_of(amounts, formula(safe_to_add))

    return named_after(formula, checked)


def mean_of_rows(values: Array, weights: Array) -> float:
    """The weighted mean of a measure's values."""
    used = weights > 0  # 0 times an infinite KL would be NaN
    return float(np.average(values[used], weights=weights[used]))


def measure(formula: Callable[[Array, Array], Array]) -> Callable[..., Any]:
    """Check the input of a formula that gives one value for each row, and average its result."""

    def checked(
        d_true: Matrix,
        d_pred: Matrix,
        *,
        per_row: bool = False,
        sample_weight: ArrayLike | None = None,
    ) -> Any:
        """
        Parameters
        ----------
        d_true, d_pred : array-like of shape (n, c) or (c,)
            True and predicted distributions.
        per_row : bool, default=False
            Give each row's value in place of their mean.
        sample_weight : array-like of shape (n,), optional
            Weights of the rows in the mean.

        Returns
        -------
        float or ndarray of shape (n,)
        """
        values = row_by_row(formula, *check_pair(d_true, d_pred))
        if len(values) > 1:
            check_same_rows(d_true=d_true, d_pred=d_pred, sample_weight=sample_weight)
        weights = check_weights(sample_weight, len(values))
        return values if per_row else mean_of_rows(values, weights)

    return named_after(formula, checked)


def takes_examples(fit: Wrapper) -> Wrapper:
    """Check a plain fit's X, D and settings, and run it on one thread like any other fit."""
    signature = inspect.signature(fit)

    @wraps(fit)
    def checked(X: Matrix, D: Matrix, *args: Any, **kwargs: Any) -> Any:
        X, D = check_examples(X, D)
        given = signature.bind(X, D, *args, **kwargs).arguments
        for name in given.keys() & PLAIN_FIT_RULES.keys():
            PLAIN_FIT_RULES[name].check(given[name], name, fit.__name__)
        shape = D.shape[1], X.shape[1]
        if given.get("start") is not None and np.shape(given["start"]) != shape:
            raise ValueError(f"start has shape {np.shape(given['start'])}, but theta has {shape}.")
        with one_thread():
            return fit(X, D, *args, **kwargs)

    return cast(Wrapper, checked)
