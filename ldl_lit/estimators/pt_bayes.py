"""PT-Bayes, derived in chapter 11."""

import numpy as np

from ldl_lit.baselines import bayes_score, draw_examples, fit_gaussian
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.maxent import softmax
from ldl_lit.validation import Array, Matrix, Seed
from ldl_lit.validation.parameters import integer, number


class PTBayes(LDLEstimator):
    """One Gaussian for each label's drawn examples, combined by Bayes' rule.

    Parameters
    ----------
    n_draws : int or None, default=None
        Number of examples. None means n c.
    reg : float, default=1e-6
        Added to each variance, in standardised units, so that covariances can be inverted.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the draws.

    Attributes
    ----------
    gaussians_ : dict of int to `baselines.Gaussian`
        One for each label that occurs, on standardised features.
    """

    _keeps_sparse = False
    _rules = {"n_draws": integer(1).also(None), "reg": number(positive=True)}

    def __init__(
        self, n_draws: int | None = None, *, reg: float = 1e-6, random_state: Seed = 0
    ) -> None:
        self.n_draws = n_draws
        self.reg = reg
        self.random_state = random_state

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        design = Design(X, weights)
        self.shift_, self.scale_ = design.shift, design.scale
        Z = rescale(X, self.shift_, self.scale_)
        counts = draw_examples(D, weights, self.n_draws or D.size, self.random_state)
        occurring = np.flatnonzero(counts.any(axis=0))
        self.gaussians_ = {j: fit_gaussian(Z, counts[:, j], self.reg) for j in occurring}

    def _predict(self, X: Matrix) -> Array:
        Z = np.clip(rescale(X, self.shift_, self.scale_), -1e100, 1e100)  # squares stay finite
        scores = np.full((len(Z), self.n_labels_), -np.inf)
        for j, gaussian in self.gaussians_.items():
            scores[:, j] = bayes_score(gaussian, Z)
        return softmax(scores)
