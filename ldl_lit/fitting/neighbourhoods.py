"""Judge a kernel within small parts of the rows, since a bump matters most to rows near it."""

from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ldl_lit.fitting.exact import Regression
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.kernels import Bumps, distances
from ldl_lit.kernel import bumps
from ldl_lit.validation import Array, Matrix

PART = 250  # rows; k parts cost 1 / k^2 of one that holds them all
FEWEST_UNITS = 20
STEP = 3.0  # alpha is the mean weight times a power of this
POWERS = range(-12, 9)
FAINT_SIGNAL = 2  # above this power the error is too flat to start from


def _cut(Z: Matrix, rows: Any, k: int) -> list[Any]:
    if k == 1:
        return [rows]
    part = Z[rows]
    centred = part if sparse.issparse(part) else part - part.mean(axis=0)
    axis = randomized_svd(centred, 1, random_state=0)[2][0]
    ordered = rows[np.argsort(part @ axis, kind="stable")]
    first, second = np.split(ordered, [len(rows) * (k // 2) // k])
    return _cut(Z, first, k // 2) + _cut(Z, second, k - k // 2)


def neighbourhoods(Z: Matrix, examples: Examples) -> list[Any]:
    """Row numbers, cut again and again across their longest axis. Few units stay one part."""
    units = examples.units
    rows = np.argsort(units.places)
    parts = _cut(Z, rows, ceil(len(rows) / PART))
    enough = all(len(np.unique(units.numbers[part])) >= FEWEST_UNITS for part in parts)
    return parts if enough else [rows]


class LocalTrial(NamedTuple):
    """A candidate, its best alpha, and the mean squared miss of held-out rows there."""

    bumps: Bumps
    alpha: float
    error: float


def _vertex(below: float, at: float, above: float) -> tuple[float, float]:
    """Where within half a step the parabola through three values is lowest, and how low."""
    slope, bend = (above - below) / 2, above - 2 * at + below
    shift = float(np.clip(-slope / bend, -0.5, 0.5)) if bend > 0 else 0.0
    return shift, at + slope * shift + bend * shift**2 / 2


class LocalJudge:
    """Finds each candidate's ridge by regressions within the parts, from where the last ended."""

    def __init__(self, Z: Matrix, examples: Examples, parts: list[Any]) -> None:
        self._examples, self._parts = examples, parts
        self._among = cache(lambda kernel: [distances(kernel, Z[rows], Z[rows]) for rows in parts])
        squares = np.sum((examples.D - examples.mean) ** 2, axis=1)
        self._error_of_the_mean = np.average(squares, weights=examples.weights) + 1e-300
        self._power = 0

    def _log_error(self, kernels: list[Array], power: int) -> float:
        D, weights, units = self._examples.D, self._examples.weights, self._examples.units
        total = 1e-300
        for K, rows in zip(kernels, self._parts, strict=True):
            regression = Regression(K, weights.mean() * STEP**power, weights[rows])
            total += np.sum(weights[rows] @ regression.misses(D[rows], units.take(rows)) ** 2)
        return float(np.log(total / weights.sum()))

    def _worth(self, log_error: float) -> float:
        """What a weaker ridge must gain: it makes the fit, and its check on KL, much slower."""
        skill = 1 - np.exp(log_error) / self._error_of_the_mean
        return float(max(0.005 * skill, 1e-4))

    def __call__(self, candidate: Bumps) -> LocalTrial:
        kernels = [bumps(among, candidate.sigma) for among in self._among(candidate.kernel)]
        error = cache(lambda power: self._log_error(kernels, power))
        power = min(self._power, FAINT_SIGNAL)
        while power + 1 in POWERS and error(power + 1) < error(power) - 1e-4:
            power += 1
        while power - 1 in POWERS and error(power - 1) < error(power) - self._worth(error(power)):
            power -= 1
        self._power = power
        shift, least = _vertex(error(power - 1), error(power), error(power + 1))
        alpha = self._examples.weights.mean() * STEP ** (power + shift)
        return LocalTrial(candidate, alpha, float(np.exp(least)))
