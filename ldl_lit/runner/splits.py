"""The training and test rows of a comparison, drawn once and checked."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    PredefinedSplit,
    ShuffleSplit,
    check_cv,
)

from ldl_lit.validation import Array, Matrix


def reusable(cv: Any) -> Any:
    """`cv` in a form that serves several data sets."""
    if isinstance(cv, Iterable) and not isinstance(cv, str):
        cv = list(cv)
        if not cv:
            raise ValueError("cv holds no splits. A generator of splits can be used only once.")
    return cv


def check_fits_all(cv: Any, sizes: Mapping[str, int]) -> None:
    """Fixed row numbers, listed or inside a splitter, suit only one length of data."""
    fixed = isinstance(getattr(cv, "cv", cv), list | PredefinedSplit)
    if fixed and len(set(sizes.values())) > 1:
        raise ValueError(
            f"One list of splits cannot serve data sets of different lengths, {dict(sizes)}. "
            "Pass a splitter such as KFold, or compare them one at a time."
        )


def _splitter(cv: Any, grouped: bool) -> Any:
    if cv is None:
        return (GroupShuffleSplit if grouped else ShuffleSplit)(10, test_size=0.2, random_state=0)
    if isinstance(cv, Integral):
        return (GroupKFold if grouped else KFold)(int(cv), shuffle=True, random_state=0)
    return check_cv(cv)


def _check_split(train: Any, test: Any, groups: Any) -> None:
    if not len(train) or not len(test):
        raise ValueError("has no training rows or no test rows.")
    if len(shared := np.intersect1d(train, test)):
        raise ValueError(f"has row {shared[0]} among both its training and its test rows.")
    if groups is not None and len(leaked := test[np.isin(groups[test], groups[train])]):
        raise ValueError(
            f"has the group of row {leaked[0]} among both its training and its test rows. "
            "Leave cv out, or pass a number or a splitter such as GroupKFold."
        )


def shared_splits(cv: Any, X: Matrix, D: Array, groups: Any = None) -> list[tuple[Any, Any]]:
    """The (train, test) row numbers, drawn once so that every method sees the same ones."""
    rows, splits = np.arange(len(D)), []
    pairs = _splitter(cv, groups is not None).split(X, D, *([] if groups is None else [groups]))
    for number, (train, test) in enumerate(pairs):
        try:
            splits.append((rows[train], rows[test]))
            _check_split(*splits[-1], groups)
        except IndexError as error:
            raise ValueError(f"Split {number} does not fit {len(D)} rows: {error}") from None
        except ValueError as error:
            raise ValueError(f"Split {number} {error}") from None
    return splits
