"""The base class of all estimators: input checks and scikit-learn's paperwork."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ldl_lit.fitting.examples import Examples, leave_room_for_unseen
from ldl_lit.fitting.storage import cells_per_row
from ldl_lit.fitting.threads import one_thread
from ldl_lit.fitting.wild import find_fences
from ldl_lit.metrics import kl
from ldl_lit.validation import Array, Matrix, check_distributions, check_weights
from ldl_lit.validation.alignment import check_same_rows
from ldl_lit.validation.arrays import as_features, check_groups, take_rows
from ldl_lit.validation.labels import check_lengths
from ldl_lit.validation.parameters import Rule
from ldl_lit.validation.scoring import check_scored
from ldl_lit.validation.sizes import Limit

BLOCK_CELLS = 2_000_000  # the size of a temporary array in `predict`


def _target(y: Matrix, D: Matrix) -> Matrix:
    if y is not None and D is not None:
        raise TypeError("y and D are two names for the target. Pass only one of them.")
    if y is None and D is None:
        raise ValueError("This method requires y to be passed, but the target y is None.")
    return D if y is None else y


class LDLEstimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """The base class of all estimators, yours included.

    It checks the input, keeps names, and provides `fit`, `predict` and `score`. A subclass
    stores its parameters in ``__init__``, as scikit-learn asks, and writes two methods:

    - ``_fit(X, D, weights)`` gets finite features (n x q, dense or CSR), distributions (n x c)
      and positive weights (n). It must leave them unchanged.
    - ``_predict(X)`` gives one distribution for each row of a block of rows.

    Attributes
    ----------
    n_features_in_, n_labels_ : int
        q and c.
    feature_names_in_ : ndarray of shape (q,)
        Only if X had column names.
    label_names_in_ : ndarray of shape (c,)
        Only if the target had column names.
    wild_rows_ : ndarray of int
        The training rows whose far-out values were set to the median of their column.
    """

    _rules: ClassVar[dict[str, Rule]] = {}

    # The target's second name is no metadata, and groups are wanted wherever they are given.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"D": False, "groups": True}
    __metadata_request__score: ClassVar[dict[str, bool]] = {"D": False}

    def fit(
        self,
        X: Matrix,
        y: Matrix = None,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        D: Matrix = None,
    ) -> Self:
        """Learn from features and their distributions.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n, q)
        y, D : array-like of shape (n, c)
            The distributions, under scikit-learn's name or the course's. Pass one of them.
        sample_weight : array-like of shape (n,), optional
            Factors of the rows' losses.
        groups : array-like of shape (n,), optional
            Rows with the same value, such as one person's, are held out together in all tuning.

        Returns
        -------
        self
        """
        try:
            with one_thread():
                self._learn(self._check_training(X, _target(y, D), sample_weight, groups))
        except BaseException:
            self._forget()
            raise
        return self

    def predict(self, X: Matrix) -> Array:
        """Predict one distribution for each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n, q)

        Returns
        -------
        ndarray of shape (n, c)
        """
        return self._predict_in_blocks(self._check_new(X))

    def score(
        self,
        X: Matrix,
        y: Matrix = None,
        sample_weight: ArrayLike | None = None,
        *,
        D: Matrix = None,
    ) -> float:
        """Minus the mean KL divergence, so that greater is better.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n, q)
        y, D : array-like of shape (n, c)
            The true distributions, under either name.
        sample_weight : array-like of shape (n,), optional

        Returns
        -------
        float
        """
        target = _target(y, D)
        check_scored(self, X, target, sample_weight)
        return -self._divergence(target, self.predict(X), sample_weight)

    def _divergence(self, target: Matrix, P: Array, weights: ArrayLike | None) -> float:
        return kl(target, P, sample_weight=weights)

    def _learn(self, examples: Examples) -> None:
        """An estimator that tunes itself replaces this, to see which rows belong together."""
        self._fit(examples.X, examples.D, examples.weights)

    def _tames(self) -> bool:
        """Whether wild training rows are tamed. The papers' literal settings leave them."""
        return False

    def _choices(self) -> dict[str, Any]:
        """What the fit chose for each parameter that was left at "auto"."""
        given = self.get_params(deep=False)
        left_open = [
            name for name in given if isinstance(given[name], str) and given[name] == "auto"
        ]
        return {name: getattr(self, f"{name}_") for name in left_open if hasattr(self, f"{name}_")}

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        return []

    def _cells_per_row(self) -> int:
        """How many numbers `_predict` holds for a row, beside the row itself."""
        return int(self.n_labels_)

    def _features(self, X: Matrix, first_row: int = 0) -> Matrix:
        return as_features(X, first_row)

    def _degrees(self, target: Matrix) -> Array:
        return check_distributions(target)

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _fit(X, D, weights).")

    def _predict(self, X: Matrix) -> Array:
        raise NotImplementedError(f"{type(self).__name__} must define _predict(X).")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.single_output = False
        return tags

    def _forget(self) -> None:
        """Leave no half of a model behind."""
        for name in vars(self).keys() - self.get_params(deep=False).keys():
            if name.endswith("_") and not name.startswith("__"):
                delattr(self, name)

    def _check_training(self, X: Matrix, target: Matrix, weights: Any, groups: Any) -> Examples:
        """The examples, without the rows whose weight is 0."""
        for name, rule in self._rules.items():
            rule.check(getattr(self, name), name, type(self).__name__)
        D, table = self._degrees(target), self._features(X)
        self._note_columns(X)
        check_lengths(table, D)
        check_same_rows(X=X, D=target, sample_weight=weights, groups=groups)
        examples = Examples(table, D, check_weights(weights, len(D)), check_groups(groups, len(D)))
        self.n_labels_ = D.shape[1]
        self.__dict__.pop("label_names_in_", None)
        if hasattr(target, "columns"):
            self.label_names_in_ = np.asarray(target.columns, dtype=object)
        kept = np.flatnonzero(examples.weights)
        if len(kept) < len(D):
            examples = examples.take(kept)
        return self._guarded(examples, kept)

    def _note_columns(self, X: Matrix) -> None:
        """scikit-learn's search for names takes a tenth of a small fit, and an array has none."""
        if type(X) is np.ndarray and X.ndim == 2:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = X.shape[1]
        else:
            validate_data(self, X, skip_check_array=True)

    def _guarded(self, examples: Examples, rows: Any) -> Examples:
        """The examples, which were these `rows`, with room for unseen labels and no wild values."""
        for limit in self._limits(len(rows), examples.X.shape[1], self.n_labels_):
            limit.check(type(self).__name__)
        examples.D = leave_room_for_unseen(examples.D, examples.weights)
        self.fences_ = find_fences(examples.without_copies().X) if self._tames() else None
        self.wild_rows_ = rows[:0]
        if self.fences_ is not None:
            examples.X, wild = self.fences_.tame(examples.X)
            self.wild_rows_ = rows[wild]
        return examples

    def _check_new(self, X: Matrix) -> Matrix:
        """New rows in a form that can be cut into blocks, which are converted one at a time."""
        check_is_fitted(self)
        table = X.tocsr() if sparse.issparse(X) else X
        can_be_cut = sparse.issparse(X) or isinstance(X, np.ndarray | pd.DataFrame)
        if not (can_be_cut and X.ndim == 2 and min(X.shape) > 0):
            table = self._features(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return table

    def _new_features(self, X: Matrix, first_row: int = 0) -> Matrix:
        """Values like those that the fit was spared are spared the prediction too."""
        X = self._features(X, first_row)
        return X if self.fences_ is None else self.fences_.tame(X)[0]

    def _predict_in_blocks(self, X: Matrix) -> Array:
        n = X.shape[0]
        size = 1 + BLOCK_CELLS // (cells_per_row(X) + self._cells_per_row())
        P = np.empty((n, self.n_labels_), order="F")
        for start in range(0, n, size):
            rows = slice(start, start + size)
            block = X if n <= size else take_rows(X, rows)
            P[rows] = self._predict(self._new_features(block, start))
        overflowed = np.flatnonzero(np.isnan(P[:, 0]))
        if len(overflowed):
            raise ValueError(f"X is so large in row {overflowed[0]} that the scores overflow.")
        return P

    def _report(self, n_iter: int, converged: bool) -> None:
        """Record the number of iterations, and warn if the fit fell short."""
        self.n_iter_ = n_iter
        if not converged:
            warnings.warn(
                f"{type(self).__name__} stopped after {n_iter} iterations without converging. "
                "Raise max_iter if it was reached, or use a stronger ridge.",
                ConvergenceWarning,
                stacklevel=4,
            )
