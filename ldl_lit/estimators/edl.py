"""EDL, as chapter 11 reconstructs it."""

from functools import partial

import numpy as np

from ldl_lit.baselines import edl_loss, edl_penalty, label_weights
from ldl_lit.estimators.linear import LinearEstimator
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.whitening import Whitening
from ldl_lit.objective import add
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.parameters import integer, number


class EDL(LinearEstimator):
    """A reconstruction of emotion distribution learning: a weighted Jeffrey divergence.

    Parameters
    ----------
    xi1 : float, default=0.5
        Reward for spreading the rows of theta. It is divided by n.
    xi2 : float, default=0.5
        Twice the ridge weight, on the features as given.
    threshold : float, default=0.7
        Smallest correlation at which two labels share their targets.
    max_iter : int, default=1000
        Most iterations. Reaching it gives a ConvergenceWarning.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
    intercept_ : ndarray of shape (c,)
        Zeros: the method has no intercept.
    n_iter_ : int
    """

    _rules = {"xi1": number(), "xi2": number(), "threshold": number(), "max_iter": integer(1)}

    def __init__(
        self, xi1: float = 0.5, xi2: float = 0.5, *, threshold: float = 0.7, max_iter: int = 1000
    ) -> None:
        self.xi1 = xi1
        self.xi2 = xi2
        self.threshold = threshold
        self.max_iter = max_iter

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        n = max(weights.sum(), 2)
        if 2 * self.xi1 > self.xi2 * n:
            raise ValueError("EDL's objective has no minimum unless xi1 / n is at most xi2 / 2.")
        design = Design(X, weights, intercept=False, standardize=False)
        loss = edl_loss(design.Z, D, label_weights(D, weights, self.threshold), weights)
        objective = add(loss, partial(edl_penalty, xi1=self.xi1, xi2=self.xi2, n=n))
        whitening = Whitening(design, D, self.xi2 / 4)  # this loss curves twice as much as KL
        start = np.zeros((D.shape[1], design.q))
        theta, n_iter, converged = whitening.minimize(objective, start, self.max_iter, tol=1e-6)
        self.coef_, self.intercept_ = design.coefficients(theta)
        self._report(n_iter, converged)
