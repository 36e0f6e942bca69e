"""LDL-LRR, derived in the extra "Your own method"."""

from functools import partial
from typing import Literal

from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import own_loss
from ldl_lit.fitting.solvers import Solver
from ldl_lit.optimize import Solution
from ldl_lit.ranking import ranking_loss
from ldl_lit.validation import Array
from ldl_lit.validation.parameters import number
from ldl_lit.validation.sizes import Limit, paired_labels_limit


class LDLLRR(BFGSLLD):
    """LDL-LRR (Jia et al., 2023): the KL loss, a ridge, and a loss for labels in the wrong order.

    L-BFGS starts from the fit of `BFGSLLD`, which is the control: ``loss_weight=0`` gives that.

    Parameters
    ----------
    loss_weight : float, default=0.1
        Weight of a row's ranking loss beside its KL. The paper averages the ranking loss over the
        n rows and sums the KL, so its lambda is n times this.
    l2 : float or "auto", default="auto"
        Weight of the ridge: half the paper's beta. "auto" is the choice of `BFGSLLD`.
    gamma : float, default=100.0
        How sharply a pair's loss turns where its predicted degrees cross. Below 700.
    fit_intercept, standardize, max_iter, tol
        As in `BFGSLLD`.

    Attributes
    ----------
    coef_, intercept_, l2_, n_iter_
        As in `BFGSLLD`.

    Examples
    --------
    >>> from ldl_lit import LDLLRR, datasets
    >>> data = datasets.make_maxent(n=200, c=4)
    >>> LDLLRR().fit(data.data, data.target).predict(data.data[:2]).shape
    (2, 4)
    """

    _rules = BFGSLLD._rules | {"loss_weight": number(), "gamma": number(positive=True, below=700)}

    def __init__(
        self,
        loss_weight: float = 0.1,
        l2: float | Literal["auto"] = "auto",
        *,
        gamma: float = 100.0,
        fit_intercept: bool = True,
        standardize: bool = True,
        max_iter: int = 10_000,
        tol: float = 1e-6,
    ) -> None:
        super().__init__(
            l2, fit_intercept=fit_intercept, standardize=standardize, max_iter=max_iter, tol=tol
        )
        self.loss_weight = loss_weight
        self.gamma = gamma

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        return [*super()._limits(n, q, c), paired_labels_limit(c, 1000)]

    def _solve(self, design: Design, D: Array) -> Solution:
        solver = Solver(design, D, self.l2_)
        start = solver.fit_start()
        solver.add_loss(
            own_loss(design, D, partial(ranking_loss, gamma=self.gamma), self.loss_weight)
        )
        return solver.fit_ridge(self.max_iter, self.tol, start)
