"""A thin estimator that lets `compare` watch a fit."""

import warnings
from typing import Any, Self

from sklearn.base import BaseEstimator, clone

from ldl_lit.validation import Array

NO_NEGATIVE_PAIR = "The fit has no negative pair"


class WatchSigns(BaseEstimator):
    """A `COSLDL`, or a search over one, that warns if its signs never pushed two labels apart."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Array, y: Array) -> Self:
        """Fit, and look at the final signs."""
        fitted = clone(self.estimator).fit(X, y)
        self.model_ = getattr(fitted, "best_estimator_", fitted)
        if not (self.model_.signs_ < 0).any():
            warnings.warn(NO_NEGATIVE_PAIR, stacklevel=2)
        return self

    def predict(self, X: Array) -> Array:
        """The distributions of new rows."""
        return self.model_.predict(X)
