"""The training mean, which chapter 02 makes the yardstick."""

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.validation import Array, Matrix


class MeanDistribution(LDLEstimator):
    """Predict the training mean, whatever the features.

    Attributes
    ----------
    mean_ : ndarray of shape (c,)
    """

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        self.mean_ = np.average(D, axis=0, weights=weights)

    def _predict(self, X: Matrix) -> Array:
        return np.tile(self.mean_, (X.shape[0], 1))
