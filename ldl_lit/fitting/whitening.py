"""L-BFGS in whitened coordinates, as the extra "From derivation to estimator" derives it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ldl_lit.baselines import inverse_root
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import base_rates
from ldl_lit.objective import Objective, curvature, rough_hessian
from ldl_lit.optimize import Solution, scipy_lbfgs
from ldl_lit.refinements import stretch, whitened
from ldl_lit.validation import Array

PAYS = 0.2  # a plain step must leave no more than this share of the gradient


class _Point(NamedTuple):
    theta: Array
    value: float
    gradient: Array  # whitened
    length: float


class Whitening:
    """The coordinates in which the KL loss with a ridge of weight `l2` has a Hessian near I.

    Each row of the variable is stretched to suit its label, unless `by_label` is false.
    """

    def __init__(self, design: Design, D: Array, l2: float, by_label: bool = True) -> None:
        p = base_rates(design, D)
        ridges = l2 * design.penalized
        if design.has_gram:
            self.B = inverse_root(rough_hessian(design.gram, p, ridges))
        else:
            diagonal = curvature(p) * design.column_squares + 2 * ridges
            self.B = sparse.diags_array((diagonal + 1e-300) ** -0.5, format="csr")
        self.r = stretch(self.B, p, ridges) if by_label else 1.0
        self.total_weight = design.weights.sum()

    def direction(self, gradient: Array, *context: object) -> Array:
        """Minus the gradient, times the inverse of the rough Hessian."""
        return -gradient @ self.B.T @ self.B

    def _at(self, objective: Objective, theta: Array) -> _Point:
        value, gradient = whitened(objective, theta, self.B, self.r)(np.zeros(theta.shape))
        return _Point(theta, value, gradient, float(np.linalg.norm(gradient)))

    def _stepped(self, at: _Point) -> Array:
        return at.theta - (self.r * at.gradient) @ self.B

    def minimize(
        self,
        objective: Objective,
        start: Array,
        max_iter: int,
        tol: float,
        watch: Callable[[float], bool] | None = None,
    ) -> Solution:
        """Run until the whitened gradient is below `tol` per row, or `watch(value)` is true.

        Where the whitening is nearly exact, L-BFGS has no curvature to learn, and on small data
        its set-up would cost as much as its steps. So plain steps come first, while they pay.
        """
        goal = tol * np.sqrt(self.total_weight)
        at, n_plain = self._at(objective, start), 0
        while watch is None and at.length > goal and n_plain < max_iter:
            ahead = self._at(objective, self._stepped(at))
            if not (ahead.value <= at.value and ahead.length < PAYS * at.length):
                break
            at, n_plain = ahead, n_plain + 1
        if at.length <= goal:  # after steps that paid, one more needs no pass over the data
            return Solution(self._stepped(at) if n_plain else start, n_plain, True)
        if n_plain == max_iter:
            return Solution(at.theta, n_plain, False)
        theta, n_iter, converged = self._lbfgs(objective, at, max_iter - n_plain, goal, watch)
        return Solution(theta, n_plain + n_iter, converged)

    def _lbfgs(
        self,
        objective: Objective,
        at: _Point,
        max_iter: int,
        goal: float,
        watch: Callable[[float], bool] | None,
    ) -> Solution:
        start, first_value, first_gradient, length = at
        # SciPy's first trial step is 1 long. In these units, that is the Newton step.
        in_units = whitened(objective, start, self.B, length * self.r)

        def scaled(U: Array) -> tuple[float, Array]:
            value, gradient = in_units(U) if U.any() else (first_value, length * first_gradient)
            return (value - first_value) / length**2, gradient / length**2

        def stop(U: Array, value: float) -> bool:
            return watch is not None and watch(first_value + value * length**2)

        rounding = 1e-15 * min(1, abs(first_value) / length**2)
        U, n_iter, converged = scipy_lbfgs(
            scaled,
            np.zeros(start.shape),
            max_iter,
            goal / length,
            ftol=rounding,
            stop=stop if watch else None,
        )
        return Solution(start + (length * self.r * U) @ self.B, n_iter, converged)
