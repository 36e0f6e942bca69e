"""The one place that shrinks overconfident scores, judging by held-out rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ldl_lit.fitting.examples import Examples
from ldl_lit.maxent import softmax
from ldl_lit.metrics import kl
from ldl_lit.refinements import calibration_loss, log_ratios
from ldl_lit.validation import Array, Matrix

FLOORS = (0.001, 0.03, 0.3)
ONE_FOLD_IS_ENOUGH = 50_000  # rows


def calibrate(
    fixed: Array, doubtful: Array, D: Array, weights: Array, intercept: bool
) -> tuple[float, Array]:
    """The a in [0, 1] and b (c) that minimise the KL of the scores ``fixed + a doubtful + b``."""
    c = D.shape[1]
    tables = [np.asfortranarray(table) for table in (fixed, doubtful, D)]
    x = minimize(
        calibration_loss,
        np.zeros(1 + c),
        args=(*tables, weights / weights.sum()),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, 1)] + [(None, None) if intercept else (0, 0)] * c,
        options={"ftol": 1e-13, "gtol": 1e-8},
    ).x
    return float(x[0]), x[1:]


class Calibration(NamedTuple):
    """Turns a method's degrees P into ``softmax(a log_ratios(P, mean, floor) + b)``."""

    mean: Array
    floor: float
    a: float
    b: Array

    def apply(self, P: Array) -> Array:
        """The calibrated degrees."""
        return softmax(self.a * log_ratios(P, self.mean, self.floor) + self.b)


def _fitted(floor: float, mean: Array, P: Array, D: Array, weights: Array) -> Calibration:
    # The mean joins as one more row, in case these rows happen to lack a rare label.
    doubtful = log_ratios(np.vstack([P, mean]), mean, floor)
    fixed = np.broadcast_to(np.log(mean), doubtful.shape)
    a, b = calibrate(fixed, doubtful, np.vstack([D, mean]), np.append(weights, weights.min()), True)
    return Calibration(mean, floor, a, np.log(mean) + b)


def calibrate_by_folds(
    examples: Examples,
    predict: Callable[[Examples, Matrix], Array],
    floors: tuple[float, ...] = FLOORS,
) -> Calibration:
    """Calibrate ``predict(training, X)``. Unless it then safely beats the mean, a is 0."""
    units, mean = examples.units, examples.mean
    constant = Calibration(mean, floors[0], 0.0, np.log(mean))
    if units.too_few:
        return constant
    masks = units.folds(3)
    if len(examples.D) > ONE_FOLD_IS_ENOUGH and not units.grouped:
        masks = masks[:1]
    judged, predictions = np.arange(0), []
    for held in masks:
        rows = np.flatnonzero(held)[units.take(held).sample(enough=3000)]
        predictions.append(predict(examples.take(~held), examples.X[rows]))
        judged = np.append(judged, rows)
    P, D, weights = np.vstack(predictions), examples.D[judged], examples.weights[judged]
    candidates = [_fitted(floor, mean, P, D, weights) for floor in floors]
    best = min(candidates, key=lambda fit: kl(D, fit.apply(P), sample_weight=weights))
    losses, baseline = (kl(D, fit.apply(P), per_row=True) for fit in (best, constant))
    return best if units.take(judged).safely_lower(losses, baseline, weights) else constant
