"""Chapter 04's loss with a penalty or a loss of the user's own."""

import warnings
from functools import partial
from typing import Literal

import numpy as np

from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.fitting.calibration import calibrate
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import own_loss
from ldl_lit.fitting.solvers import Solver
from ldl_lit.objective import Objective, add, numerical_gradient, ridge
from ldl_lit.optimize import Solution
from ldl_lit.ranking import RowLoss
from ldl_lit.validation import Array
from ldl_lit.validation.parameters import Rule, number, takes
from ldl_lit.validation.terms import checked_loss, checked_penalty


def _check_gradient(term: Objective, theta: Array, name: str) -> None:
    """Compare slopes along a few directions, a little way off any kink that theta lies on."""
    offset, *directions = np.random.default_rng(0).normal(size=(4, *theta.shape))
    point = theta + 0.01 * offset

    def value_along(steps: Array) -> float:
        return term(point + np.tensordot(steps, directions, axes=1))[0]

    value, gradient = term(point)
    claimed = np.tensordot(directions, gradient, axes=2)
    measured = numerical_gradient(value_along, np.zeros(3), h=1e-7)
    rounding = 1e-7 * abs(value)
    if np.linalg.norm(claimed - measured) > 0.01 * np.linalg.norm(measured) + rounding:
        warnings.warn(
            f"The {name} disagrees with finite differences of its value, so the fit "
            "may be wrong. Check it with ldl_lit.objective.gradient_error.",
            stacklevel=5,
        )


class PenalizedMaxEnt(BFGSLLD):
    """The maximum-entropy model with a ridge, and your own penalty, loss or both.

    It minimises the summed KL loss plus ``l2 |theta|^2`` plus your terms, starting from the fit of
    `BFGSLLD`. They may have kinks or jumps. L-BFGS then ends where its line search stalls, which is
    only near a minimum, and it does not make single weights exactly 0. A derivative that disagrees
    with finite differences gives a warning.

    Parameters
    ----------
    penalty : callable, optional
        ``penalty(theta)`` takes the weights of the standardised features, of shape (c, q) and
        without the intercept. It gives a value and its gradient, of shape (c, q).
    loss : callable, optional
        ``loss(P, D)`` takes predicted and true distributions, of shape (n, c). It gives each row's
        extra loss, of shape (n,), and that loss's derivative by P, of shape (n, c). It sees blocks
        of rows, so a row's loss must depend on that row alone.
    loss_weight : float, default=1.0
        The factor of a row's extra loss beside its KL. `sample_weight` multiplies both.
    l2 : float or "auto", default="auto"
        Weight of the ridge. "auto" is the choice of `BFGSLLD`, made without your terms. On data
        where that switches the features off, a penalty has nothing to act on.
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

    _rules = BFGSLLD._rules | {
        "penalty": Rule(
            lambda f: f is None or takes(f, "theta"),
            "a function of theta (one of P and D is a loss=)",
        ),
        "loss": Rule(
            lambda f: f is None or takes(f, "P", "D"),
            "a function of P and D (one of theta is a penalty=)",
        ),
        "loss_weight": number(),
    }

    def __init__(
        self,
        penalty: Objective | None = None,
        *,
        loss: RowLoss | None = None,
        loss_weight: float = 1.0,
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
        self.loss = loss
        self.loss_weight = loss_weight

    def _solve(self, design: Design, D: Array) -> Solution:
        solver = Solver(design, D, self.l2_)
        start = solver.fit_start()
        penalty: Objective = partial(ridge, l2=self.l2_)
        if self.penalty is not None:
            theirs = partial(checked_penalty, self.penalty)
            _check_gradient(theirs, start[:, : design.q], "penalty's gradient")
            penalty = add(theirs, penalty)
        if self.loss is not None:
            loss, few = partial(checked_loss, self.loss), slice(None, None, 1 + len(D) // 200)
            _check_gradient(own_loss(design.take(few), D[few], loss, 1), start, "loss's derivative")
            solver.add_loss(own_loss(design, D, loss, self.loss_weight))
        theta, path = solver.descend(penalty, start, self.max_iter, self.tol)
        candidates = [theta, solver.start]
        if design.intercept:  # a stall at a kink stops the intercept too
            shift = calibrate(design.Z @ theta.T, np.zeros(D.shape), D, design.weights, True)[1]
            candidates.insert(0, theta + np.outer(shift, 1 - design.penalized))
        objective = solver.objective(penalty)
        theta = min(candidates, key=lambda candidate: objective(candidate)[0])
        self.theta_ = theta[:, : design.q]
        n_iter = len(path) - 1
        return Solution(theta, n_iter, n_iter < self.max_iter)
