"""The scikit-learn paperwork that every estimator shares."""

import warnings
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted, validate_data

from ldl_lit.base.arrays import Array, Matrix, check_weights, refuse_non_finite, refuse_text
from ldl_lit.base.rules import Rule


class CheckedEstimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Checks parameters and features, and remembers the names of features and labels."""

    _rules: ClassVar[dict[str, Rule]] = {}
    _keeps_sparse: ClassVar[bool] = True

    # The target is called D here. Without these, scikit-learn would take it for metadata.
    __metadata_request__fit: ClassVar[dict[str, str]] = {"D": UNUSED}
    __metadata_request__score: ClassVar[dict[str, str]] = {"D": UNUSED}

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
            if not rule.accepts(value := getattr(self, name)):
                owner = type(self).__name__
                raise ValueError(f"{name} of {owner} must be {rule.wording}, not {value!r}.")
        X = self._check_features(X, reset=True)
        if X.shape[0] != len(D):
            raise ValueError(f"Mismatched lengths: X has {X.shape[0]} rows but D has {len(D)}.")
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
