"""PT-Bayes, derived in chapter 11."""

from typing import Literal

import numpy as np

from ldl_lit.baselines import bayes_score, draw_examples, fit_gaussian
from ldl_lit.estimators.calibrated import CalibratedEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.storage import dense
from ldl_lit.maxent import softmax
from ldl_lit.validation import Array, Matrix, Seed
from ldl_lit.validation.parameters import FLAG, integer, number
from ldl_lit.validation.sizes import Limit


class PTBayes(CalibratedEstimator):
    """One Gaussian for each label's drawn examples, combined by Bayes' rule.

    Parameters
    ----------
    n_draws : int or None, default=None
        Number of examples. None means n c.
    reg : float or "auto", default="auto"
        Added to each variance, in standardised units, so that covariances can be inverted. "auto"
        is q / n, since a covariance is the less certain the more features there are for each row.
    calibrate : bool, default=True
        Tame wild rows, and pull the degrees towards the mean as far as held-out rows ask.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the draws.

    Attributes
    ----------
    calibration_ : `fitting.calibration.Calibration` or None
        Its factor `a` is 0 if the method could not be shown to beat the mean.
    members_ : list of PTBayes
        With `calibrate`, the fits on the folds, whose predictions are averaged. The attributes
        below are then theirs.
    reg_ : float
    gaussians_ : dict of int to `baselines.Gaussian`
        One for each label that occurs, on standardised features.
    """

    _erratic = True
    _rules = {
        "calibrate": FLAG,
        "n_draws": integer(1).also(None),
        "reg": number(positive=True).also("auto"),
    }

    def __init__(
        self,
        n_draws: int | None = None,
        *,
        reg: float | Literal["auto"] = "auto",
        calibrate: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_draws = n_draws
        self.reg = reg
        self.calibrate = calibrate
        self.random_state = random_state

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        advice = "Use fewer features, for example through TruncatedSVD, or use BFGSLLD."
        return [
            Limit("features", q, 5000, advice),
            Limit("covariances (labels times features squared)", c * q * q, 110_000_000, advice),
            Limit("dense cells (rows times features)", n * q, 100_000_000, advice),
        ]

    def _cells_per_row(self) -> int:
        return self.n_labels_ + self.n_features_in_

    def _standardized(self, X: Matrix) -> Array:
        return rescale(dense(X), self.shift_, self.scale_)

    def _fit_plain(self, examples: Examples) -> None:
        X, D, weights = examples.X, examples.D, examples.weights
        design = Design(X, weights)
        self.shift_, self.scale_ = design.shift, design.scale
        Z = self._standardized(X)
        self.reg_ = Z.shape[1] / len(Z) if self.reg == "auto" else self.reg
        counts = draw_examples(D, weights, self.n_draws or D.size, self.random_state)
        occurring = np.flatnonzero(counts.any(axis=0))
        self.gaussians_ = {j: fit_gaussian(Z, counts[:, j], self.reg_) for j in occurring}

    def _predict_plain(self, X: Matrix) -> Array:
        Z = np.clip(self._standardized(X), -1e100, 1e100)  # squares stay finite
        scores = np.full((len(Z), self.n_labels_), -np.inf)
        for j, gaussian in self.gaussians_.items():
            scores[:, j] = bayes_score(gaussian, Z)
        return softmax(scores)
