"""AA-BP, derived in chapter 11."""

from functools import partial

import numpy as np

from ldl_lit.baselines import network, network_loss
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.folds import folds
from ldl_lit.fitting.objectives import base_rates
from ldl_lit.objective import Objective
from ldl_lit.optimize import scipy_lbfgs
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import integer


class AABP(LDLEstimator):
    """A three-layer network with a softmax output, trained on squared error by L-BFGS.

    Features are standardised, and the iterate that does best on a held-out fifth is kept.

    Parameters
    ----------
    n_hidden : int, default=60
        Number of hidden units.
    patience : int, default=20
        Iterations without a new best before training stops.
    max_iter : int, default=1000
        Most iterations. Reaching it gives a ConvergenceWarning.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the starting weights and the held-out rows.

    Attributes
    ----------
    parameters_ : ndarray of shape (n_hidden (q + 1) + c (n_hidden + 1),)
        All weights. `baselines.layers` takes them apart.
    n_iter_ : int
    """

    _rules = {"n_hidden": integer(1), "patience": integer(1), "max_iter": integer(1)}

    def __init__(
        self,
        n_hidden: int = 60,
        *,
        patience: int = 20,
        max_iter: int = 1000,
        random_state: Seed = 0,
    ) -> None:
        self.n_hidden = n_hidden
        self.patience = patience
        self.max_iter = max_iter
        self.random_state = random_state

    def _start_at_the_mean(self, design: Design, D: Array, rng: np.random.Generator) -> Array:
        n_inputs = design.q + 1
        first = rng.normal(0, n_inputs**-0.5, self.n_hidden * n_inputs)
        second = np.zeros((D.shape[1], self.n_hidden + 1))
        second[:, -1] = np.log(base_rates(design, D))
        return np.append(first, second)

    def _loss(self, design: Design, D: Array) -> Objective:
        return partial(network_loss, X=design.Z, D=D, n_hidden=self.n_hidden, v=design.weights)

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        rng = make_rng(self.random_state)
        design = Design(X, weights)
        self.shift_, self.scale_ = design.shift, design.scale
        self.parameters_ = self._start_at_the_mean(design, D, rng)
        held = folds(len(D), 5, rng)[-1]
        error = self._loss(design.take(held), D[held])
        least, waited = error(self.parameters_)[0], 0

        def stop(parameters: Array, value: float) -> bool:
            nonlocal least, waited
            waited += 1
            if (now := error(parameters)[0]) < least - 1e-7 * weights[held].sum():
                self.parameters_, least, waited = parameters, now, 0
            return waited >= self.patience

        loss = self._loss(design.take(~held), D[~held])
        n_iter = scipy_lbfgs(loss, self.parameters_, self.max_iter, stop=stop).n_iter
        self._report(n_iter, n_iter < self.max_iter)

    def _predict(self, X: Matrix) -> Array:
        Z = rescale(X, self.shift_, self.scale_, ones=True)
        return network(self.parameters_, Z, self.n_hidden)[1]
