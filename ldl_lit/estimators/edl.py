"""EDL, as chapter 11 reconstructs it."""

from functools import partial
from typing import Literal

import numpy as np

from ldl_lit.baselines import edl_loss, edl_penalty, label_weights
from ldl_lit.estimators.linear import LinearEstimator
from ldl_lit.fitting.calibration import calibrate_by_folds
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.objectives import featureless_start, on_features
from ldl_lit.fitting.ridge import choose_l2
from ldl_lit.fitting.whitening import Whitening
from ldl_lit.maxent import maxent_predict
from ldl_lit.objective import add
from ldl_lit.optimize import Solution
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.parameters import FLAG, integer, number
from ldl_lit.validation.sizes import Limit, paired_labels_limit

XI2_PER_L2 = 4  # this loss curves twice as much as KL, and the ridge weight is xi2 / 2


class EDL(LinearEstimator):
    """A reconstruction of emotion distribution learning: a weighted Jeffrey divergence.

    Parameters
    ----------
    xi1 : float or "auto", default="auto"
        Reward for spreading the rows of theta. It is divided by n, the sum of the row weights.
        "auto" is the published 0.5, adjusted so that the unit of the weights does not matter.
    xi2 : float or "auto", default="auto"
        Twice the ridge weight. "auto" follows the choice of `BFGSLLD`; the published one is 0.5.
    threshold : float, default=0.7
        Smallest correlation at which two labels share their targets.
    fit_intercept : bool, default=True
        Give each label a constant score. The published method has none.
    standardize : bool, default=True
        Tame wild rows, and let theta act on standardised features.
    calibrate : bool, default=True
        Shrink the weights, and fit an intercept, on held-out predictions.
    max_iter : int, default=1000
        Most iterations. Reaching it gives a ConvergenceWarning.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        Weights of the features, calibrated, in the units of X.
    intercept_ : ndarray of shape (c,)
    xi1_, xi2_ : float
        The weights used. Passed as parameters, they give the same model.
    n_iter_ : int
    """

    _rules = {
        "xi1": number().also("auto"),
        "xi2": number().also("auto"),
        "threshold": number(),
        "fit_intercept": FLAG,
        "standardize": FLAG,
        "calibrate": FLAG,
        "max_iter": integer(1),
    }

    def __init__(
        self,
        xi1: float | Literal["auto"] = "auto",
        xi2: float | Literal["auto"] = "auto",
        *,
        threshold: float = 0.7,
        fit_intercept: bool = True,
        standardize: bool = True,
        calibrate: bool = True,
        max_iter: int = 1000,
    ) -> None:
        self.xi1 = xi1
        self.xi2 = xi2
        self.threshold = threshold
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.calibrate = calibrate
        self.max_iter = max_iter

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        return [*super()._limits(n, q, c), paired_labels_limit(c, 3000)]

    def _choose_weights(self, design: Design, examples: Examples, n: float) -> None:
        unit = design.weights.mean()
        self.xi1_ = 0.5 * unit * (n / max(design.n, 2)) if self.xi1 == "auto" else self.xi1
        least_xi2 = 2 * self.xi1_ / n
        if self.xi2 == "auto":
            l2 = choose_l2(design, examples.D, examples.units)
            self.xi2_ = max(XI2_PER_L2 * l2, 2 * least_xi2)
        else:
            self.xi2_ = self.xi2
        if self.xi2_ < least_xi2:
            raise ValueError("EDL's objective has no minimum unless xi1 / n is at most xi2 / 2.")

    def _solve(self, design: Design, D: Array, n: float) -> Solution:
        W = label_weights(D, design.weights, self.threshold)
        penalty = partial(edl_penalty, xi1=self.xi1_, xi2=self.xi2_, n=n)
        objective = add(edl_loss(design.Z, D, W, design.weights), on_features(design, penalty))
        whitening = Whitening(design, D, self.xi2_ / XI2_PER_L2)
        return whitening.minimize(objective, featureless_start(design, D), self.max_iter, tol=1e-6)

    def _learn(self, examples: Examples) -> None:
        design, n = self._design(examples), max(examples.weights.sum(), 2)
        self._choose_weights(design, examples, n)
        theta, n_iter, converged = self._solve(design, examples.D, n)
        self.coef_, self.intercept_ = design.coefficients(theta)

        def predict_held_out(training: Examples, X: Matrix) -> Array:
            part = self._design(training)
            coef, intercept = part.coefficients(self._solve(part, training.D, n).x)
            return maxent_predict(coef, X, intercept)

        if self.calibrate:  # without a floor, the calibrated model is still linear
            mean, _, a, b = calibrate_by_folds(examples, predict_held_out, floors=(0.0,))
            self.coef_ = a * self.coef_
            self.intercept_ = a * (self.intercept_ - np.log(mean)) + b
        self._report(n_iter, converged)
