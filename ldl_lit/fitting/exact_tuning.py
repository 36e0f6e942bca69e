"""Choose the kernel, its width and the ridge where every row is a landmark."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ldl_lit.distributions import normalize
from ldl_lit.fitting.exact import ExactSolver
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.kernels import Bumps, try_bumps
from ldl_lit.fitting.neighbourhoods import LocalJudge, neighbourhoods
from ldl_lit.fitting.ridge import FEATURES_OFF, HIGH_LEVERAGE, raise_while_it_helps
from ldl_lit.maxent import maxent_predict, softmax
from ldl_lit.metrics import kl
from ldl_lit.objective import curvature
from ldl_lit.refinements import l2_from_alpha
from ldl_lit.validation import Array, Matrix

FEW_ROWS = 800  # below, the errors of all ridges together cost little
MISLED = 1.01  # all rows should do better than parts, unless the signal lies between the parts
NEARLY_QUADRATIC = 0.05
FLAT = 0.05  # the KL of the mean, below which softmax is nearly linear over the degrees

#: ``search(judge, landmarks)`` gives the judge's best trial of the open candidates.
Search = Callable[[Callable[[Bumps], Any], Matrix], Any]


class Favourite(NamedTuple):
    """The best candidate, at its regression's ridge. On few rows `misses` is not needed."""

    bumps: Bumps
    solver: ExactSolver
    leverage: float
    misses: Array | None = None


def solver_for(chosen: Bumps, examples: Examples, l2: float) -> ExactSolver:
    """The solver for a kernel on all rows."""
    return ExactSolver(chosen.matrix(), examples.D, examples.weights, l2)


def _held_out_kl(l2: float, K: Array, examples: Examples) -> float:
    D, weights = examples.D, examples.weights
    P = np.empty(D.shape)
    for held in examples.units.folds(5):
        fit = ExactSolver(K[np.ix_(~held, ~held)], D[~held], weights[~held], l2).fit(200, 1e-3)
        P[held] = maxent_predict(fit.coef, K[np.ix_(held, ~held)], fit.intercept)
    return kl(D, P, sample_weight=weights)


def _checked_on_kl(solver: ExactSolver, examples: Examples) -> ExactSolver:
    """The rule of `ridge.choose_l2`: the same solver, or one with a stronger ridge."""
    divergence = partial(_held_out_kl, K=solver.K, examples=examples)
    l2 = raise_while_it_helps(divergence, solver.l2, most=100 * examples.weights.sum())
    return solver if l2 == solver.l2 else ExactSolver(solver.K, solver.D, solver.weights, l2)


def _is_nearly_quadratic(solver: ExactSolver) -> bool:
    """Whether the mean's KL is small, and a rough Newton step in free scores removes nearly all."""
    D, mean = solver.D, np.broadcast_to(solver.mean / solver.mean.sum(), solver.D.shape)
    stepped = softmax(np.log(mean) + (D - mean) / curvature(solver.mean))
    after, before = (kl(D, P, sample_weight=solver.weights) for P in (stepped, mean))
    return bool(before < FLAT and after < NEARLY_QUADRATIC * before)


def _errors_of_the_mean(examples: Examples) -> Array:
    """Each row's squared distance from the mean of the rows outside its unit."""
    D, weights, units = examples.D, examples.weights, examples.units
    outside = 1 - units.totals(weights) / weights.sum()
    unit_means = np.column_stack([units.totals(weights * d) for d in D.T]) / weights.sum()
    return np.sum((D - (examples.mean - unit_means) / outside[:, None]) ** 2, axis=1)


def _best_on_few_rows(search: Search, Z: Matrix, examples: Examples) -> Favourite:
    D, weights, units = examples.D, examples.weights, examples.units
    trial = search(lambda candidate: try_bumps(candidate, candidate.among, D, weights, units), Z)
    solver = solver_for(trial.bumps, examples, l2_from_alpha(trial.regression.alpha, examples.mean))
    return Favourite(trial.bumps, solver, trial.regression.leverage)


def _best_on_parts(search: Search, Z: Matrix, examples: Examples, parts: list[Any]) -> Favourite:
    yardstick = Z[examples.units.sample(enough=500)]  # for the mean distance
    best, alpha, promised = search(LocalJudge(Z, examples, parts), yardstick)
    chosen = Bumps.on(Z, best.kernel, best.width)
    solver = solver_for(chosen, examples, l2_from_alpha(alpha, examples.mean))
    misses = solver.regression.misses(examples.D, examples.units)
    error = np.average(np.sum(misses**2, axis=1), weights=examples.weights)
    if len(parts) == 1 or error <= MISLED * promised:
        return Favourite(chosen, solver, solver.regression.leverage, misses)
    del chosen, solver
    return _best_on_parts(search, Z, examples, [np.concatenate(parts)])


def find_favourite(search: Search, Z: Matrix, examples: Examples) -> Favourite:
    """The best candidate for a regression on the standardised features Z."""
    if len(examples.D) < FEW_ROWS or examples.units.too_few:
        return _best_on_few_rows(search, Z, examples)
    return _best_on_parts(search, Z, examples, neighbourhoods(Z, examples))


def settle_ridge(favourite: Favourite, examples: Examples) -> tuple[ExactSolver, Array | None]:
    """The solver with a safe ridge, and its held-out predictions if they come at no cost."""
    _, solver, leverage, misses = favourite
    D, weights = examples.D, examples.weights
    if misses is not None:
        errors = np.sum(misses**2, axis=1)
        if not examples.units.safely_lower(errors, _errors_of_the_mean(examples), weights):
            l2 = l2_from_alpha(FEATURES_OFF * weights.sum(), examples.mean)
            return ExactSolver(solver.K, D, weights, l2), None
        if _is_nearly_quadratic(solver):  # so the regression speaks for the KL fit
            return solver, normalize(np.maximum(D - misses, 0))
    if leverage >= HIGH_LEVERAGE:
        solver = _checked_on_kl(solver, examples)
    return solver, None
