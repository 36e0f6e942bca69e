"""COS-LDL, derived in chapters 06 and 07."""

from functools import partial
from typing import Literal

import numpy as np

from ldl_lit.correlation import DISTANCES, cosines
from ldl_lit.cos_ldl import balanced_lambda1, cos_ldl_penalty
from ldl_lit.estimators.linear import LinearEstimator
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.objectives import featureless_start
from ldl_lit.fitting.ridge import choose_l2
from ldl_lit.fitting.solvers import Descent, Solver, descend_plainly
from ldl_lit.maxent import entropy
from ldl_lit.objective import Objective
from ldl_lit.validation import Array, Seed, make_rng
from ldl_lit.validation.parameters import FLAG, choice, integer, number
from ldl_lit.validation.sizes import Limit, paired_labels_limit


class COSLDL(LinearEstimator):
    """COS-LDL (Zhang et al., 2020): the KL loss, a ridge, and a term that ties labels together.

    L-BFGS minimises the paper's Eq. 7, with the signs of the current theta at every evaluation.
    Eq. 7 jumps where a sign flips, so a stalled line search is a normal end.

    Parameters
    ----------
    lambda1 : float or "auto", default="auto"
        Weight of the correlation term, over all ordered pairs of labels. "auto" is
        `cos_ldl.balanced_lambda1` at the ridge fit, which suits the Euclidean distance.
    lambda2 : float or "auto", default="auto"
        Weight of the ridge. "auto" is the choice of `BFGSLLD`.
    distance : str, default="euclidean"
        The distance between rows of theta: a key of `correlation.DISTANCES`.
    fit_intercept : bool, default=True
        Give each label a constant score, free of both penalties. The paper has none.
    standardize : bool, default=True
        Tame wild rows, and let theta act on standardised features. The paper does neither.
    init : {"ridge", "identity", "uniform"}, default="ridge"
        "ridge" starts from the fit without the correlation term, and works in whitened
        coordinates. The others run plain L-BFGS to its very end, as `cos_ldl.fit_cos_ldl` does,
        from the identity matrix or from draws on [0, 1].
    max_iter : int, default=10000
        Most iterations. Reaching it gives a ConvergenceWarning.
    tol : float, default=0.01
        From "ridge", a long line search counts as stalled if it brings less than this share of
        the fall so far, and so do 20 iterations that together bring less than its square.
        Without a stall, the fit runs until the gradient vanishes.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the "uniform" start.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        Weights of the features, in the units of X.
    intercept_ : ndarray of shape (c,)
    signs_ : ndarray of shape (c, c)
        The ternary correlation of each pair of labels: -1, 0 or 1.
    lambda1_, lambda2_ : float
        The weights used. Passed as parameters, they give the same model.
    theta_ : ndarray of shape (c, q + 1), or (c, q) without an intercept
        The weights in the units of the objective. The last column is the intercept's.
    objective_path_ : ndarray of shape (n_iter + 1,)
        Eq. 7 at the start and after each iteration.
    n_iter_ : int

    Examples
    --------
    >>> from ldl_lit import COSLDL, datasets
    >>> data = datasets.make_global_correlation()
    >>> COSLDL().fit(data.data, data.target).signs_[0]
    array([ 1,  1,  1,  1, -1, -1, -1, -1])
    """

    _similarity = staticmethod(cosines)
    _rules = {
        "lambda1": number().also("auto"),
        "lambda2": number().also("auto"),
        "distance": choice(*DISTANCES),
        "fit_intercept": FLAG,
        "standardize": FLAG,
        "init": choice("ridge", "identity", "uniform"),
        "max_iter": integer(1),
        "tol": number(),
    }

    def __init__(
        self,
        lambda1: float | Literal["auto"] = "auto",
        lambda2: float | Literal["auto"] = "auto",
        *,
        distance: str = "euclidean",
        fit_intercept: bool = True,
        standardize: bool = True,
        init: Literal["ridge", "identity", "uniform"] = "ridge",
        max_iter: int = 10_000,
        tol: float = 0.01,
        random_state: Seed = 0,
    ) -> None:
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.distance = distance
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        return [*super()._limits(n, q, c), paired_labels_limit(c, 3000)]

    def _penalty(self) -> Objective:
        return partial(
            cos_ldl_penalty,
            lambda1=self.lambda1_,
            lambda2=self.lambda2_,
            distance=self.distance,
            similarity=self._similarity,
        )

    def _plain_start(self, design: Design, D: Array) -> Array:
        shape = D.shape[1], design.q
        start = featureless_start(design, D)
        drawn = self.init == "uniform"
        start[:, : design.q] = (
            make_rng(self.random_state).random(shape) if drawn else np.eye(*shape)
        )
        return start

    def _descend(self, design: Design, D: Array) -> Descent:
        if self.init == "ridge" or self.lambda1 == "auto":
            solver = Solver(design, D, self.lambda2_)
            ridge_fit = solver.fit_start()
        if self.lambda1 == "auto":
            self.lambda1_ = balanced_lambda1(ridge_fit[:, : design.q], self.lambda2_)
        else:
            self.lambda1_ = self.lambda1
        if self.init == "ridge":
            return solver.descend(self._penalty(), ridge_fit, self.max_iter, 1e-6, self.tol)
        start = self._plain_start(design, D)
        return descend_plainly(design, D, self._penalty(), start, self.max_iter)

    def _learn(self, examples: Examples) -> None:
        design, D = self._design(examples), examples.D
        if self.lambda2 == "auto":
            self.lambda2_ = choose_l2(design, D, examples.units)
        else:
            self.lambda2_ = self.lambda2
        self.theta_, path = self._descend(design, D)
        self.objective_path_ = path - design.weights @ entropy(D)
        self.signs_ = np.sign(self._similarity(self.theta_[:, : design.q])).astype(int)
        self.coef_, self.intercept_ = design.coefficients(self.theta_)
        n_iter = len(path) - 1
        self._report(n_iter, n_iter < self.max_iter)
