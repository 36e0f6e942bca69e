"""Chapter 04's loss with a penalty of the user's own."""

import warnings
from typing import Literal

import numpy as np

from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.fitting.calibration import calibrate
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.solvers import Solver
from ldl_lit.objective import Objective, add, numerical_gradient, ridge
from ldl_lit.optimize import Solution
from ldl_lit.validation import Array
from ldl_lit.validation.parameters import Rule


class PenalizedMaxEnt(BFGSLLD):
    """The maximum-entropy model with a ridge and your own penalty.

    It minimises the summed KL loss plus ``l2 |theta|^2`` plus ``penalty(theta)``, starting from
    the fit of `BFGSLLD`. The penalty may have kinks or jumps. L-BFGS then ends where its line
    search stalls, which is only near a minimum, and it does not make single weights exactly 0.

    Parameters
    ----------
    penalty : callable
        ``penalty(theta)`` takes the weights of the standardised features, of shape (c, q) and
        without the intercept. It gives a value and its gradient, of shape (c, q). A gradient that
        disagrees with finite differences gives a warning.
    l2 : float or "auto", default="auto"
        Weight of the ridge. "auto" is the choice of `BFGSLLD`, made without the penalty. On data
        where that switches the features off, the penalty has nothing to act on.
    fit_intercept, standardize, max_iter, tol
        As in `BFGSLLD`.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        Weights of the features, in the units of X.
    intercept_ : ndarray of shape (c,)
    theta_ : ndarray of shape (c, q)
        The same weights as the penalty sees them.
    l2_ : float
    n_iter_ : int

    Examples
    --------
    Ask neighbouring labels to have similar weights:

    >>> import numpy as np
    >>> from ldl_lit import PenalizedMaxEnt, datasets
    >>> def smooth(theta):
    ...     steps = np.diff(np.eye(len(theta)), axis=0)
    ...     return np.sum((steps @ theta) ** 2), 2 * steps.T @ steps @ theta
    >>> data = datasets.make_maxent(q=5, c=4)
    >>> PenalizedMaxEnt(smooth).fit(data.data, data.target).theta_.shape
    (4, 5)
    """

    _rules = BFGSLLD._rules | {"penalty": Rule(callable, "a function of theta")}

    def __init__(
        self,
        penalty: Objective,
        *,
        l2: float | Literal["auto"] = "auto",
        fit_intercept: bool = True,
        standardize: bool = True,
        max_iter: int = 10_000,
        tol: float = 1e-7,
    ) -> None:
        super().__init__(
            l2, fit_intercept=fit_intercept, standardize=standardize, max_iter=max_iter, tol=tol
        )
        self.penalty = penalty

    def _checked_penalty(self, theta: Array) -> tuple[float, Array]:
        result = self.penalty(theta.copy())
        if not isinstance(result, tuple | list) or len(result) != 2 or np.ndim(result[0]) != 0:
            raise ValueError("penalty(theta) must return two things: a number and its gradient.")
        value, gradient = float(result[0]), np.asarray(result[1], dtype=float)
        if gradient.shape != theta.shape:
            raise ValueError(
                f"The penalty's gradient has shape {gradient.shape}, but theta has {theta.shape}."
            )
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            raise ValueError(
                "The penalty or its gradient is NaN or infinite. Is there a 0/0, or can the "
                "penalty fall without limit?"
            )
        return value, gradient

    def _check_gradient(self, theta: Array) -> None:
        """Compare slopes along a few directions, a little way off any kink that theta lies on."""
        offset, *directions = np.random.default_rng(0).normal(size=(4, *theta.shape))
        point = theta + 0.01 * offset

        def value_along(steps: Array) -> float:
            return self._checked_penalty(point + np.tensordot(steps, directions, axes=1))[0]

        value, gradient = self._checked_penalty(point)
        claimed = np.tensordot(directions, gradient, axes=2)
        measured = numerical_gradient(value_along, np.zeros(3), h=1e-7)
        rounding = 1e-7 * abs(value)
        if np.linalg.norm(claimed - measured) > 0.01 * np.linalg.norm(measured) + rounding:
            warnings.warn(
                "The penalty's gradient disagrees with finite differences of its value, so the fit "
                "may be wrong. Check it with ldl_lit.objective.gradient_error.",
                stacklevel=5,
            )

    def _solve(self, design: Design, D: Array) -> Solution:
        solver = Solver(design, D, self.l2_)
        start = solver.fit_start()
        self._check_gradient(start[:, : design.q])
        penalty = add(self._checked_penalty, lambda theta: ridge(theta, self.l2_))
        theta, path = solver.descend(penalty, start, self.max_iter, self.tol)
        if design.intercept:  # a stall at a kink stops the intercept too
            scores = design.Z @ theta.T
            theta[:, -1] += calibrate(scores, np.zeros(D.shape), D, design.weights, True)[1]
        objective = solver.objective(penalty)
        theta = min(theta, solver.start, key=lambda candidate: objective(candidate)[0])
        self.theta_ = theta[:, : design.q]
        n_iter = len(path) - 1
        return Solution(theta, n_iter, n_iter < self.max_iter)
