"""The kernel model with every row a landmark: each step is one of chapter 12's regressions."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri

from ldl_lit.fitting.blocks import small_blocks
from ldl_lit.fitting.folds import Units
from ldl_lit.kernel import at_right_angles, held_out_misses, kernel_loss, kernel_ridge
from ldl_lit.objective import curvature
from ldl_lit.optimize import wolfe_step
from ldl_lit.validation import Array

LIFT = 1e-10  # the least that is added to the kernel's diagonal, which equal rows make singular
# Weights that cancel between equal rows change no score, so long steps could inflate them unseen.
# A trace of a bump that each row has to itself makes them show in the loss.
OWN_BUMP = 1e-6


def _by_size(units: Units) -> list[Any]:
    """The row numbers of all units, as one table for each size of unit."""
    order = np.argsort(units.numbers, kind="stable")
    sizes = np.bincount(units.numbers)[units.numbers[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]


class Regression:
    """A weighted kernel ridge regression: its matrix B, and each row's ridge."""

    def __init__(self, K: Array, alpha: float, weights: Array) -> None:
        self.ridges = np.maximum(alpha / weights, LIFT)
        lifted = K.copy().T
        lifted[np.diag_indices(len(K))] += self.ridges * (1 + OWN_BUMP)
        root = cholesky(lifted, lower=True, overwrite_a=True, check_finite=False)
        self.B = dtrtri(root, lower=True, overwrite_c=True)[0]
        z = self.B.sum(axis=1)
        for columns in small_blocks(len(K), len(K)):  # `with_intercept`, with no second n x n array
            self.B[:, columns] = at_right_angles(self.B[:, columns], z)

    def misses(self, D: Array, units: Units) -> Array:
        """By how much it would miss each row of D, had that row's unit been left out."""
        a, misses = kernel_ridge(self.B, D, self.ridges)[0], np.empty(D.shape)
        for sets in _by_size(units):
            for some in small_blocks(len(sets), len(D) * sets.shape[1]):
                misses[sets[some]] = held_out_misses(self.B, a, sets[some])
        return misses

    @property
    def leverage(self) -> float:
        """The mean share of a row's fit that comes from its own target."""
        return float(1 - np.mean(self.ridges * np.einsum("ij,ij->j", self.B, self.B)))


class ExactFit(NamedTuple):
    """The weights of the bumps (c x n), the intercept (c), and how the solver ended."""

    coef: Array
    intercept: Array
    n_iter: int
    converged: bool


def _along(step: Array, loss: Any, point: Array, move: Array) -> tuple[float, Array]:
    value, G = loss(*(point + step * move))
    return value, np.sum(G * move[1])


class ExactSolver:
    """`kernel_loss` with one ridge, and the `regression` that gives its rough Newton steps."""

    def __init__(self, K: Array, D: Array, weights: Array, l2: float) -> None:
        self.K, self.D, self.weights, self.l2 = K, D, weights, l2
        self.mean = np.maximum(weights @ D / weights.sum(), 1e-12)
        self.kappa = curvature(self.mean)
        self.regression = Regression(K, 2 * l2 / self.kappa, weights)

    def _newton(self, G: Array) -> Array:
        targets = -G / (self.kappa * self.weights[:, None])
        return np.array(kernel_ridge(self.regression.B, targets, self.regression.ridges))

    def fit(self, max_iter: int, tol: float) -> ExactFit:
        """Conjugate gradients, with the rough Newton step for a gradient."""
        D, weights = self.D, self.weights
        loss = partial(kernel_loss, D=D, l2=self.l2, v=weights)
        point = np.array([np.zeros(D.shape), np.tile(np.log(self.mean), (len(D), 1))])  # a and S
        move, last_G, last_promise = np.zeros(point.shape), np.zeros(D.shape), np.inf
        goal = tol**2 * weights.sum()
        for n_iter in range(max_iter + 1):
            G = loss(*point)[1]
            newton = self._newton(G)
            promise = -np.sum(G * newton[1])
            if promise <= goal or n_iter == max_iter:
                break
            polak_ribiere = np.sum((last_G - G) * newton[1]) / last_promise
            move = newton + max(polak_ribiere, 0) * move
            if np.sum(G * move[1]) >= 0:
                move = newton
            line = partial(_along, loss=loss, point=point, move=move)
            step = wolfe_step(line, np.zeros(()), np.ones(()), c2=0.1)
            if step == 0:
                break
            point, last_G, last_promise = point + step * move, G, promise
        a, S = point
        intercept = np.average(S - self.K @ a, axis=0, weights=weights)
        return ExactFit(a.T, intercept, n_iter, bool(promise <= goal))
