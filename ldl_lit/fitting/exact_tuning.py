"""Choose the kernel, its width and the ridge where every row is a landmark."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ldl_lit.fitting.exact import HeldOut, fit_exact, hold_out
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.kernels import Bumps, try_bumps
from ldl_lit.fitting.ridge import FEATURES_OFF, HIGH_LEVERAGE, raise_while_it_helps
from ldl_lit.kernel import bumps
from ldl_lit.maxent import maxent_predict
from ldl_lit.metrics import kl
from ldl_lit.refinements import l2_from_alpha
from ldl_lit.validation import Array

SAMPLE = 800  # up to so many rows, the errors of all ridges together cost little


class ExactTrial(NamedTuple):
    """A candidate with a promising ridge. `errors` is None if that is already the best one."""

    bumps: Bumps
    alpha: float
    leverage: float
    error: float
    errors: Array | None = None


def try_exactly(candidate: Bumps, examples: Examples) -> ExactTrial:
    """Take the ridge that suits a sample, and judge it on all rows."""
    D, weights, units = examples.D, examples.weights, examples.units
    rows = slice(None) if units.too_few else units.sample(SAMPLE)
    few = candidate.on(rows)
    trial = try_bumps(few, few.among, D[rows], weights[rows], units.take(rows))
    alpha = trial.regression.alpha
    if trial.design.n == len(D):
        return ExactTrial(candidate, alpha, trial.regression.leverage, trial.error)
    faint_signal = 10 * weights.mean()  # which all rows may show where the sample does not
    K = bumps(candidate.among, candidate.sigma)
    fit = hold_out(K, D, weights, units, min(alpha, faint_signal))
    error = float(np.average(fit.errors, weights=weights))
    return ExactTrial(candidate, fit.alpha, fit.leverage, error, fit.errors)


def _refined(K: Array, examples: Examples, best: HeldOut) -> HeldOut:
    """Halve or double the ridge while that helps; a constant unless safely lower."""
    D, weights, units = examples.D, examples.weights, examples.units
    start = best
    for factor in (0.5, 2.0):
        while True:
            fit = hold_out(K, D, weights, units, factor * best.alpha)
            if not weights @ fit.errors < (1 - 1e-4) * (weights @ best.errors):
                break
            best = fit
        if best is not start:
            break
    outside = 1 - units.totals(weights) / weights.sum()
    unit_means = np.column_stack([units.totals(weights * d) for d in D.T]) / weights.sum()
    baseline = np.sum((D - (examples.mean - unit_means) / outside[:, None]) ** 2, axis=1)
    if units.safely_lower(best.errors, baseline, weights):
        return best
    return HeldOut(FEATURES_OFF * weights.sum(), baseline, 0.0)


def _held_out_kl(l2: float, K: Array, examples: Examples) -> float:
    D, weights = examples.D, examples.weights
    P = np.empty(D.shape)
    for held in examples.units.folds(5):
        fit = fit_exact(K[np.ix_(~held, ~held)], D[~held], weights[~held], l2, 200, 1e-3)
        P[held] = maxent_predict(fit.coef, K[np.ix_(held, ~held)], fit.intercept)
    return kl(D, P, sample_weight=weights)


def choose_exact_l2(K: Array, examples: Examples, trial: ExactTrial) -> float:
    """The rule of `ridge.choose_l2`, for the kernel matrix K of a trial."""
    alpha, leverage = trial.alpha, trial.leverage
    if trial.errors is not None:
        alpha, _, leverage = _refined(K, examples, HeldOut(alpha, trial.errors, leverage))
    l2 = l2_from_alpha(alpha, examples.mean)
    if leverage < HIGH_LEVERAGE:
        return l2
    only_the_intercept = 100 * examples.weights.sum()
    return raise_while_it_helps(
        partial(_held_out_kl, K=K, examples=examples), l2, only_the_intercept
    )
