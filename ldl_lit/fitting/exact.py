"""The kernel model with every row a landmark: each step is one of chapter 12's regressions."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri

from ldl_lit.fitting.folds import Units
from ldl_lit.kernel import held_out_misses, kernel_loss, kernel_ridge, with_intercept
from ldl_lit.objective import curvature
from ldl_lit.optimize import wolfe_step
from ldl_lit.validation import Array

LIFT = 1e-10  # the least that is added to the kernel's diagonal, which equal rows make singular
# Weights that cancel between equal rows change no score, so long steps could inflate them unseen.
# A trace of a bump that each row has to itself makes them show in the loss.
OWN_BUMP = 1e-6


def _regression(K: Array, alpha: float, weights: Array) -> tuple[Array, Array]:
    """The matrix B of a weighted kernel ridge regression, and each row's ridge."""
    ridges = np.maximum(alpha / weights, LIFT)
    lifted = K.copy().T
    lifted[np.diag_indices(len(K))] += ridges * (1 + OWN_BUMP)
    root = cholesky(lifted, lower=True, overwrite_a=True, check_finite=False)
    return with_intercept(dtrtri(root, lower=True, overwrite_c=True)[0]), ridges


def _by_size(units: Units) -> list[Any]:
    """The row numbers of all units, as one table for each size of unit."""
    order = np.argsort(units.numbers, kind="stable")
    sizes = np.bincount(units.numbers)[units.numbers[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]


class HeldOut(NamedTuple):
    """A regression's ridge, each row's squared miss without its unit, and the mean leverage."""

    alpha: float
    errors: Array
    leverage: float


def hold_out(K: Array, D: Array, weights: Array, units: Units, alpha: float) -> HeldOut:
    """The kernel ridge regression of D, judged on each unit as if that had been left out."""
    B, ridges = _regression(K, alpha, weights)
    a, errors = kernel_ridge(B, D, ridges)[0], np.empty(len(D))
    for rows in _by_size(units):
        errors[rows] = np.sum(held_out_misses(B, a, rows) ** 2, axis=-1)
    return HeldOut(alpha, errors, 1 - np.mean(ridges * np.einsum("ij,ij->j", B, B)))


class ExactFit(NamedTuple):
    """The weights of the bumps (c x n), the intercept (c), and how the solver ended."""

    coef: Array
    intercept: Array
    n_iter: int
    converged: bool


def _along(step: Array, loss: Any, point: Array, move: Array) -> tuple[float, Array]:
    value, G = loss(*(point + step * move))
    return value, np.sum(G * move[1])


def fit_exact(K: Array, D: Array, weights: Array, l2: float, max_iter: int, tol: float) -> ExactFit:
    """Minimise `kernel_loss` by conjugate gradients, with the rough Newton step for a gradient."""
    mean = np.maximum(weights @ D / weights.sum(), 1e-12)
    kappa = curvature(mean)
    B, ridges = _regression(K, 2 * l2 / kappa, weights)
    loss = partial(kernel_loss, D=D, l2=l2, v=weights)
    point = np.array([np.zeros(D.shape), np.tile(np.log(mean), (len(D), 1))])  # a and S
    move, last_G, last_promise = np.zeros(point.shape), np.zeros(D.shape), np.inf
    goal = tol**2 * weights.sum()
    for n_iter in range(max_iter + 1):
        G = loss(*point)[1]
        newton = np.array(kernel_ridge(B, -G / (kappa * weights[:, None]), ridges))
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
    intercept = np.average(S - K @ a, axis=0, weights=weights)
    return ExactFit(a.T, intercept, n_iter, bool(promise <= goal))
