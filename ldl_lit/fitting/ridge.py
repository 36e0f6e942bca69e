"""The one rule by which every estimator chooses its ridge from the training rows."""

from collections.abc import Callable, Iterator

import numpy as np

from ldl_lit.fitting.design import Design
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.objectives import base_rates, data_loss
from ldl_lit.fitting.regression import RidgeFit, ridge_path
from ldl_lit.fitting.solvers import Solver
from ldl_lit.maxent import entropy
from ldl_lit.refinements import l2_from_alpha
from ldl_lit.validation import Array

FEATURES_OFF = 1e8  # alphas are multiples of the summed squares of the features
SPACING = 10**0.25
CANDIDATES = SPACING ** np.arange(2, -29, -1)
HIGH_LEVERAGE = 0.25
PLATEAU = 1.01  # near a perfect fit the held-out loss is flat, and a small rise is no minimum


def _squared_misses(fit: RidgeFit) -> Array:
    return np.einsum("ij,ij->i", fit.misses, fit.misses)


def _walk(path: Iterator[RidgeFit], best: RidgeFit, weights: Array, small: float) -> RidgeFit:
    """The best fit on a path of falling alphas, which is left once it is well past the minimum."""
    least = weights @ _squared_misses(best)
    for fit in path:
        error = weights @ _squared_misses(fit)
        if error < (1 - 1e-4) * least:
            best, least = fit, error
        elif fit.alpha < min(best.alpha / 9, small):
            break
    return best


def best_regression(design: Design, D: Array, units: Units) -> tuple[RidgeFit, float]:
    """The best ridge regression of D and its held-out error; a constant unless safely lower."""
    Y = D if design.intercept else D - base_rates(design, D)
    size = float(design.column_squares @ design.penalized) or 1.0
    fits_are_dear = not design.has_gram
    candidates = CANDIDATES[::2] if fits_are_dear else CANDIDATES
    path = ridge_path(design, Y, size * np.append(FEATURES_OFF, candidates), units)
    constant = next(path)._replace(leverage=0.0)
    weights = design.weights[constant.rows]
    best = _walk(path, constant, weights, size / 1000)
    if fits_are_dear and best is not constant:
        skipped = best.alpha * np.array([SPACING, 1 / SPACING])
        best = _walk(ridge_path(design, Y, skipped, units), best, weights, 0)
    errors, baseline = _squared_misses(best), _squared_misses(constant)
    if not units.take(constant.rows).safely_lower(errors, baseline, weights):
        best, errors = constant, baseline
    return best, float(np.average(errors, weights=weights))


def raise_while_it_helps(held_out_kl: Callable[[float], float], l2: float, most: float) -> float:
    """Triple the ridge for as long as the held-out divergence does not rise, up to `most`."""
    best, least = l2, held_out_kl(l2)
    while l2 < most:
        l2 *= 3
        divergence = held_out_kl(l2)
        if divergence > PLATEAU * least:
            break
        if divergence <= least:
            best, least = l2, divergence
    return best


def _held_out_kl(design: Design, D: Array, units: Units) -> Callable[[float], float]:
    parts = [
        (design.take(~held), D[~held], data_loss(design.take(held), D[held]))
        for held in units.folds(design.n_folds)
    ]
    floor = design.weights @ entropy(D)

    def divergence(l2: float) -> float:
        fits = (loss(Solver(rest, Y, l2).fit_ridge(200, 1e-3).x)[0] for rest, Y, loss in parts)
        return float(sum(fits) - floor)

    return divergence


def choose_l2(design: Design, D: Array, units: Units, regression: RidgeFit | None = None) -> float:
    """The ridge weight of the KL loss. Pass the `best_regression` if you have it already.

    Least squares can ask for too little when it nearly passes through every row, so then its
    guess is checked on the real loss.
    """
    regression = regression or best_regression(design, D, units)[0]
    l2 = l2_from_alpha(regression.alpha, base_rates(design, D))
    if regression.leverage < HIGH_LEVERAGE:
        return l2
    only_the_intercept = 100 * design.column_squares.sum()
    return raise_while_it_helps(_held_out_kl(design, D, units), l2, only_the_intercept)
