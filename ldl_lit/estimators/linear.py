"""The base class of the estimators that predict with chapter 03's maximum-entropy model."""

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.examples import Examples
from ldl_lit.maxent import maxent_predict
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.sizes import Limit


class LinearEstimator(LDLEstimator):
    """An estimator that predicts ``softmax(X @ coef_.T + intercept_)``.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        Weights of the features, in the units of X.
    intercept_ : ndarray of shape (c,)
    """

    fit_intercept: bool
    standardize: bool
    coef_: Array
    intercept_: Array

    def _tames(self) -> bool:
        return self.standardize

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        advice = "Use fewer features, for example through TruncatedSVD."
        return [Limit("weights", c * q, 15_000_000, advice)]  # a fit keeps about 35 copies

    def _design(self, examples: Examples) -> Design:
        X, weights = examples.X, examples.weights
        return Design(X, weights, intercept=self.fit_intercept, standardize=self.standardize)

    def _predict(self, X: Matrix) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return maxent_predict(self.coef_, X, self.intercept_)
