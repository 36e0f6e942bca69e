"""Ridge regressions with held-out predictions, by whichever way the size of a problem allows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import Ridge

from ldl_lit.fitting.design import Design
from ldl_lit.fitting.folds import Units
from ldl_lit.refinements import leave_one_out
from ldl_lit.validation import Array


class RidgeFit(NamedTuple):
    """A ridge regression, and by how much it `misses` the targets of held-out `rows`."""

    alpha: float
    coef: Array
    rows: Any
    misses: Array
    leverage: float = 1.0  # its mean over the rows; 1 if it is not known


def _principal_axes(design: Design) -> tuple[Array, Array]:
    """`(s, V)` with ``V' gram V = diag(s)``. The intercept keeps the last direction to itself."""
    q, total = design.q, design.weights.sum()
    centre = design.gram[-1, :q] / total * design.intercept
    s, V = np.linalg.eigh(design.gram[:q, :q] - total * np.outer(centre, centre))
    if design.intercept:
        s = np.append(s, total)
        V = np.block([[V, np.zeros((q, 1))], [-centre @ V, 1]])
    return np.maximum(s, 0), V


def by_rows(design: Design, Y: Array, alphas: Array, units: Units) -> Iterator[RidgeFit]:
    """Exact predictions for each row without it and its copies, from one eigendecomposition."""
    s, V = _principal_axes(design)
    rows = units.sample(enough=20_000)
    U, moments = design.Z[rows] @ V, design.moments(Y) @ V
    ridges = np.outer(alphas, design.penalized)
    with_copies = units.totals(design.weights)[rows]
    fits = leave_one_out(U, np.asfortranarray(Y[rows]), s, moments, ridges, with_copies)
    for alpha, (coef, misses, leverage) in zip(alphas, fits, strict=True):
        yield RidgeFit(alpha, coef @ V.T, rows, misses, leverage.mean())


def _conjugate_gradients(design: Design, Y: Array, alpha: float) -> Array:
    model = Ridge(alpha, fit_intercept=design.intercept, solver="sparse_cg", tol=1e-3)
    model.fit(design.Z[:, : design.q], Y, sample_weight=design.weights)
    coef = model.coef_.reshape(Y.shape[1], -1)
    return np.column_stack([coef, model.intercept_]) if design.intercept else coef


def _coefficients(design: Design, Y: Array, alphas: Array) -> Iterator[Array]:
    if not design.has_gram:
        return (_conjugate_gradients(design, Y, alpha) for alpha in alphas)
    s, V = _principal_axes(design)
    moments = design.moments(Y) @ V
    return (moments / (s + alpha * design.penalized) @ V.T for alpha in alphas)


def by_folds(design: Design, Y: Array, alphas: Array, units: Units) -> Iterator[RidgeFit]:
    """Predictions from a few folds for each alpha, for groups or where q x q is too large."""
    masks = units.folds(design.n_folds)
    held_out = [design.Z[held] for held in masks]
    paths = [_coefficients(design.take(~held), Y[~held], alphas) for held in masks]
    for alpha, *coefs in zip(alphas, *paths, strict=True):
        misses = np.zeros(Y.shape)
        for held, Z, coef in zip(masks, held_out, coefs, strict=True):
            misses[held] = Y[held] - Z @ coef.T
        yield RidgeFit(alpha, np.mean(coefs, axis=0), slice(None), misses)


def ridge_path(design: Design, Y: Array, alphas: Array, units: Units) -> Iterator[RidgeFit]:
    """A regression of Y (n x k) for each alpha. With too few rows to hold out, it is a constant."""
    if units.too_few:
        coef = design.mean(Y)[:, None] * (1 - design.penalized)
        misses = Y - design.Z @ coef.T
        return (RidgeFit(alpha, coef, slice(None), misses, 0.0) for alpha in alphas)
    path = by_rows if design.has_gram and not units.grouped else by_folds
    return path(design, Y, alphas, units)
