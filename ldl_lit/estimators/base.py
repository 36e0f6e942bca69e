"""The base class of all estimators: input checks and scikit-learn's paperwork."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted, validate_data

from ldl_lit.fitting.threads import one_thread
from ldl_lit.metrics import kl
from ldl_lit.validation import Array, Matrix, check_distributions, check_weights
from ldl_lit.validation.arrays import refuse_non_finite, refuse_text
from ldl_lit.validation.labels import check_lengths
from ldl_lit.validation.parameters import Rule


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
    - ``_predict(X)`` gives one distribution for each row, n x c.

    Attributes
    ----------
    n_features_in_, n_labels_ : int
        q and c.
    feature_names_in_ : ndarray of shape (q,)
        Only if X had column names.
    label_names_in_ : ndarray of shape (c,)
        Only if the target had column names.
    """

    _rules: ClassVar[dict[str, Rule]] = {}
    _keeps_sparse: ClassVar[bool] = True

    # Without these, scikit-learn would take the target's second name for metadata.
    __metadata_request__fit: ClassVar[dict[str, str]] = {"D": UNUSED}
    __metadata_request__score: ClassVar[dict[str, str]] = {"D": UNUSED}

    def fit(
        self,
        X: Matrix,
        y: Matrix = None,
        sample_weight: ArrayLike | None = None,
        *,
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

        Returns
        -------
        self
        """
        target = _target(y, D)
        names = getattr(target, "columns", None)
        with one_thread():
            self._fit(*self._check_training(X, check_distributions(target), names, sample_weight))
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
        return self._predict(self._check_features(X, reset=False))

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
        self._check_label_names(target)
        return -kl(target, self.predict(X), sample_weight=sample_weight)

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _fit(X, D, weights).")

    def _predict(self, X: Matrix) -> Array:
        raise NotImplementedError(f"{type(self).__name__} must define _predict(X).")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.single_output = False
        return tags

    def _check_features(self, X: Matrix, *, reset: bool) -> Matrix:
        if not reset:
            check_is_fitted(self)
        # scikit-learn's conversion takes a tenth of a small fit, even with nothing to convert.
        ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        form = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}
        try:
            checked = validate_data(self, X, reset=reset, skip_check_array=ready, **form)
        except ValueError as error:
            if "could not convert" in str(error):
                refuse_text(X, "X")
            raise
        refuse_non_finite(checked, "X", X)
        if sparse.issparse(checked):
            return sparse.csr_array(checked) if self._keeps_sparse else checked.toarray()
        return checked

    def _check_training(
        self, X: Matrix, D: Array, label_names: Any, sample_weight: Any
    ) -> tuple[Matrix, Array, Array]:
        """X, D and the weights, without the rows whose weight is 0."""
        for name, rule in self._rules.items():
            rule.check(getattr(self, name), name, type(self).__name__)
        X = self._check_features(X, reset=True)
        check_lengths(X, D)
        weights = check_weights(sample_weight, len(D))
        self.n_labels_ = D.shape[1]
        self.__dict__.pop("label_names_in_", None)
        if label_names is not None:
            self.label_names_in_ = np.asarray(label_names, dtype=object)
        keep = weights > 0
        return (X, D, weights) if keep.all() else (X[keep], D[keep], weights[keep])

    def _check_label_names(self, D: Matrix) -> None:
        if hasattr(self, "label_names_in_") and hasattr(D, "columns"):
            given, seen = list(D.columns), list(self.label_names_in_)
            if given != seen:
                raise ValueError(f"D has the labels {given}, but fit saw {seen}.")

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
