"""Weigh several models by their held-out predictions, with chapter 12's pool."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from ldl_lit.fitting.examples import Examples
from ldl_lit.kernel import pool_loss, pool_scores
from ldl_lit.maxent import entropy, softmax
from ldl_lit.metrics import kl
from ldl_lit.objective import ridge
from ldl_lit.refinements import log_ratios
from ldl_lit.validation import Array

FLOOR = 1e-4  # no member can push a degree below this share of its mean
DOUBT = 10  # a move of 1 away from equal weights must gain as much as this many rows' whole KL


def _ratios(predictions: Sequence[Array], mean: Array) -> Array:
    return np.array([log_ratios(P, mean, FLOOR) for P in predictions])


class Pool(NamedTuple):
    """The mean distribution, and each member's weight."""

    mean: Array
    omega: Array

    def apply(self, predictions: Sequence[Array]) -> Array:
        """The pooled degrees, from each member's."""
        return softmax(pool_scores(self.omega, _ratios(predictions, self.mean), self.mean))


def fit_pool(predictions: Sequence[Array], examples: Examples, rows: Any, unproven: float) -> Pool:
    """The pool of some rows' held-out `predictions`.

    Unless it safely beats the mean, every member gets the weight `unproven`.
    """
    D, units, mean = examples.D[rows], examples.units.take(rows), examples.mean
    n = len(np.unique(units.copies))
    v = n * examples.weights[rows] / examples.weights[rows].sum()
    ratios, least = _ratios(predictions, mean), v @ entropy(D)
    alone = np.eye(len(predictions))
    equal = alone.mean(axis=0)
    best_alone = min(pool_loss(omega, ratios, mean, D, v)[0] for omega in alone)
    row_kl = max((best_alone - least) / n, 1e-12)

    def objective(omega: Array) -> tuple[float, Array]:
        loss, slope = pool_loss(omega, ratios, mean, D, v)
        doubt, pull = ridge(omega - equal, DOUBT)
        return (loss - least) / row_kl + doubt, slope / row_kl + pull

    bounds = [(0, None)] * len(equal)
    omega = minimize(objective, equal, jac=True, bounds=bounds, options={"ftol": 1e-12}).x
    fitted = Pool(mean, omega)
    losses = kl(D, fitted.apply(predictions), per_row=True)
    baseline = kl(D, np.tile(mean, (len(D), 1)), per_row=True)
    proven = units.safely_lower(losses, baseline, v)
    return fitted if proven else Pool(mean, np.full(len(omega), unproven))
