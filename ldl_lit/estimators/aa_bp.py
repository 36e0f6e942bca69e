"""AA-BP, derived in chapter 11."""

from functools import partial

import numpy as np

from ldl_lit.baselines import network, network_loss
from ldl_lit.estimators.calibrated import CalibratedEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.objectives import base_rates, in_blocks
from ldl_lit.objective import Objective
from ldl_lit.optimize import scipy_lbfgs
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import FLAG, integer
from ldl_lit.validation.sizes import Limit


class AABP(CalibratedEstimator):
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
    calibrate : bool, default=True
        Tame wild rows, and pull the degrees towards the mean as far as held-out rows ask.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the starting weights and the held-out rows.

    Attributes
    ----------
    calibration_ : `fitting.calibration.Calibration` or None
        Its factor `a` is 0 if the method could not be shown to beat the mean.
    n_iter_ : int
    members_ : list of AABP
        With `calibrate`, the fits on the folds, whose predictions are averaged. The attributes
        below are then theirs.
    used_ : ndarray of shape (k,)
        The features that vary.
    parameters_ : ndarray of shape (n_hidden (k + 1) + c (n_hidden + 1),)
        All weights. `baselines.layers` takes them apart.
    """

    _erratic = True
    _rules = {
        "calibrate": FLAG,
        "n_hidden": integer(1),
        "patience": integer(1),
        "max_iter": integer(1),
    }

    def __init__(
        self,
        n_hidden: int = 60,
        *,
        patience: int = 20,
        max_iter: int = 1000,
        calibrate: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_hidden = n_hidden
        self.patience = patience
        self.max_iter = max_iter
        self.calibrate = calibrate
        self.random_state = random_state

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        advice = "Lower n_hidden, or use BFGSLLD."
        return [
            Limit("labels", c, 3000, "Use BFGSLLD."),
            Limit("weights", self.n_hidden * (q + c), 5_000_000, advice),
        ]

    def _cells_per_row(self) -> int:
        return self.n_labels_ + self.n_hidden + 2 * np.count_nonzero(self._predictors[0].shift_)

    def _start_at_the_mean(self, design: Design, D: Array, rng: np.random.Generator) -> Array:
        n_inputs = design.q + 1
        first = rng.normal(0, n_inputs**-0.5, self.n_hidden * n_inputs)
        second = np.zeros((D.shape[1], self.n_hidden + 1))
        second[:, -1] = np.log(base_rates(design, D))
        return np.append(first, second)

    def _loss(self, design: Design, D: Array) -> Objective:
        return in_blocks(partial(network_loss, n_hidden=self.n_hidden), design, D, design.weights)

    def _fit_plain(self, examples: Examples) -> None:
        X, D, weights = examples.X, examples.D, examples.weights / examples.weights.mean()
        rng = make_rng(self.random_state)
        self.used_ = np.flatnonzero(Design(X, weights).scale)
        design = Design(X[:, self.used_], weights)
        self.shift_, self.scale_ = design.shift, design.scale
        self.parameters_ = self._start_at_the_mean(design, D, rng)
        self.n_iter_ = 0
        if examples.units.too_few:
            return
        held = examples.units.folds(5, rng)[-1]
        error = self._loss(design.take(held), D[held])
        least, waited = error(self.parameters_)[0], 0

        def stop(parameters: Array, value: float) -> bool:
            nonlocal least, waited
            waited += 1
            if (now := error(parameters)[0]) < least - 1e-7 * weights[held].sum():
                self.parameters_, least, waited = parameters, now, 0
            return waited >= self.patience

        loss = self._loss(design.take(~held), D[~held])
        self.n_iter_ = scipy_lbfgs(loss, self.parameters_, self.max_iter, stop=stop).n_iter

    def _learn(self, examples: Examples) -> None:
        super()._learn(examples)
        n_iter = max(member.n_iter_ for member in self._predictors)
        self._report(n_iter, n_iter < self.max_iter)

    def _predict_plain(self, X: Matrix) -> Array:
        Z = rescale(X[:, self.used_], self.shift_, self.scale_, ones=True)
        return network(self.parameters_, Z, self.n_hidden)[1]
