"""Chapter 12's features as a design, and the search for a kernel and its width."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ldl_lit.fitting.blocks import small_blocks
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.regression import RidgeFit
from ldl_lit.fitting.ridge import best_regression
from ldl_lit.fitting.storage import for_scikit_learn, stored_like
from ldl_lit.kernel import KERNELS, bumps, nystroem
from ldl_lit.validation import Array, Matrix

BLOCK_ROWS = 20_000


def distances(kernel: str, Z: Matrix, landmarks: Matrix) -> Array:
    """The kernel's distances from n rows to M landmarks, each dense or sparse: n x M."""
    return KERNELS[kernel](for_scikit_learn(stored_like(Z, landmarks)), for_scikit_learn(landmarks))


class Bumps(NamedTuple):
    """A kernel on some landmarks, with a width in units of their mean distance."""

    kernel: str
    width: float
    landmarks: Matrix
    among: Array

    @property
    def sigma(self) -> float:
        """The width in the units of the distances."""
        return float(self.width * (self.among.mean() or 1))

    @classmethod
    def on(cls, landmarks: Matrix, kernel: str, width: float) -> "Bumps":
        """With the distances among the landmarks worked out."""
        return cls(kernel, width, landmarks, distances(kernel, landmarks, landmarks))

    def matrix(self) -> Array:
        """The kernel among the landmarks."""
        K, sigma = np.empty(self.among.shape), self.sigma
        for rows in small_blocks(len(K), len(K)):
            K[rows] = bumps(self.among[rows], sigma)
        return K

    def features(self, Z: Matrix) -> tuple[Array, Array]:
        """The Nystroem features of the rows of Z, and their matrix B."""
        n = Z.shape[0]
        features = np.empty((n, len(self.among)))
        for start in range(0, n, BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            to_rows = distances(self.kernel, Z[rows], self.landmarks)
            features[rows], B = nystroem(to_rows, self.among, self.sigma)
        return features, B


class Trial(NamedTuple):
    """A candidate, its design and matrix B, and the best ridge regression on it."""

    bumps: Bumps
    design: Design
    B: Array
    regression: RidgeFit
    error: float


def try_bumps(candidate: Bumps, to_rows: Array, D: Array, weights: Array, units: Units) -> Trial:
    """The best ridge regression on the features of rows with these distances to the landmarks."""
    features, B = nystroem(to_rows, candidate.among, candidate.sigma)
    design = Design(features, weights, standardize=False)
    return Trial(candidate, design, B, *best_regression(design, D, units))


class _Judged(Protocol):
    @property
    def bumps(self) -> Bumps: ...
    @property
    def error(self) -> float: ...


Judged = TypeVar("Judged", bound=_Judged)


def choose_kernel(
    judge: Callable[[Bumps], Judged], landmarks: Matrix, kernels: list[str], width: float | None
) -> Judged:
    """The kernel, and then the width unless it is given, with the least held-out error."""
    among = cache(lambda kernel: distances(kernel, landmarks, landmarks))

    def attempt(kernel: str, width: float) -> Judged:
        return judge(Bumps(kernel, width, landmarks, among(kernel)))

    best = min((attempt(kernel, width or 0.5) for kernel in kernels), key=lambda trial: trial.error)
    if width is not None:
        return best
    narrower = attempt(best.bumps.kernel, 0.25)
    best, factor = (narrower, 0.5) if narrower.error < best.error else (best, 2.0)
    del narrower
    while 1 / 16 < best.bumps.width < 16:
        trial = attempt(best.bumps.kernel, factor * best.bumps.width)
        if trial.error > best.error:
            break
        best = trial
    return best
