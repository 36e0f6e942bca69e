"""IIS-LLD, derived in chapter 11."""

from typing import Literal

from ldl_lit.baselines import iis, iis_rule
from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import featureless_start
from ldl_lit.optimize import Solution
from ldl_lit.validation import Array
from ldl_lit.validation.parameters import FLAG


class IISLLD(BFGSLLD):
    """The model of `BFGSLLD`, fitted by improved iterative scaling.

    Parameters
    ----------
    l2, fit_intercept, standardize, max_iter
        As in `BFGSLLD`.
    momentum : bool, default=True
        Take each step from a point a little ahead. The optimum is the same.
    tol : float, default=1e-5
        Stop when a step promises a fall of less than ``tol^2`` per row.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
    intercept_ : ndarray of shape (c,)
    l2_ : float
    n_iter_ : int
    """

    _rules = BFGSLLD._rules | {"momentum": FLAG}

    def __init__(
        self,
        l2: float | Literal["auto"] = "auto",
        *,
        fit_intercept: bool = True,
        standardize: bool = True,
        momentum: bool = True,
        max_iter: int = 10_000,
        tol: float = 1e-5,
    ) -> None:
        super().__init__(
            l2, fit_intercept=fit_intercept, standardize=standardize, max_iter=max_iter, tol=tol
        )
        self.momentum = momentum

    def _solve(self, design: Design, D: Array) -> Solution:
        rule = iis_rule(design.Z, D, self.l2_ * design.penalized, design.weights)
        iterates = iis(rule, featureless_start(design, D), self.momentum)
        goal = self.tol**2 * design.weights.sum()
        n_iter, converged = 0, False
        while n_iter < self.max_iter and not converged:
            theta, fall = next(iterates)
            n_iter += 1
            converged = bool(fall <= goal)
        return Solution(theta - theta.mean(axis=0), n_iter, converged)
