"""The base class of the estimators that predict with chapter 03's maximum-entropy model."""

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.maxent import maxent_predict
from ldl_lit.validation import Array, Matrix


class LinearEstimator(LDLEstimator):
    """An estimator that predicts ``softmax(X @ coef_.T + intercept_)``.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        Weights of the features, in the units of X.
    intercept_ : ndarray of shape (c,)
    """

    coef_: Array
    intercept_: Array

    def _predict(self, X: Matrix) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            P = maxent_predict(self.coef_, X, self.intercept_)
        overflowed = np.flatnonzero(np.isnan(P[:, 0]))
        if len(overflowed):
            raise ValueError(f"X is so large in row {overflowed[0]} that the scores overflow.")
        return P
