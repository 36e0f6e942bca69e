"""The training mean, which chapter 02 makes the yardstick."""

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.arrays import count_rows


class MeanDistribution(LDLEstimator):
    """Predict the training mean. X is only counted, so it may hold text or gaps.

    Attributes
    ----------
    mean_ : ndarray of shape (c,)
        A label that never occurs gets ``1 / (c (n + 1))``, so that KL stays finite.
    """

    def _features(self, X: Matrix, first_row: int = 0) -> Matrix:
        return np.empty((count_rows(X), 0))

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        self.mean_ = np.average(D, axis=0, weights=weights)

    def _predict(self, X: Matrix) -> Array:
        return np.tile(self.mean_, (X.shape[0], 1))

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.no_validation = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
