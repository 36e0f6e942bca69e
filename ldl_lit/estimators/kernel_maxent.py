"""The kernel model, derived in chapter 12."""

from typing import Literal

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.kernels import Bumps, choose_kernel, distances
from ldl_lit.fitting.regression import RidgeFit
from ldl_lit.fitting.ridge import choose_l2
from ldl_lit.fitting.solvers import Solver
from ldl_lit.fitting.storage import cells_per_row, stored_like
from ldl_lit.kernel import KERNELS, bumps
from ldl_lit.maxent import maxent_predict
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import choice, integer, number
from ldl_lit.validation.sizes import Limit

AFFORDABLE = 10**8  # rows times landmarks


class KernelMaxEnt(LDLEstimator):
    """The maximum-entropy model on Nystroem features: kernel logistic regression for degrees.

    Parameters
    ----------
    width : float or "auto", default="auto"
        The kernel's width, as a multiple of the mean distance between landmarks.
    kernel : {"auto", "laplacian", "gaussian"}, default="auto"
    l2 : float or "auto", default="auto"
        Weight of the ridge. Each "auto" is chosen on the training rows.
    n_components : int or "auto", default="auto"
        Most landmarks, M. Memory is about 16 n M bytes. "auto" is 1,000, and beyond 100,000 rows
        as many as fit into 1.6 GB, but at least 50.
    max_iter : int, default=10000
        Most iterations. Reaching it gives a ConvergenceWarning.
    random_state : int, Generator, RandomState or None, default=0
        Seed for the choice of landmarks.

    Attributes
    ----------
    width_, kernel_, l2_, n_components_
        The settings used. Passed as parameters, they give the same model.
    landmarks_ : {ndarray, sparse matrix} of shape (M, q)
        Standardised training rows.
    dual_coef_ : ndarray of shape (c, M)
        The weight of each landmark's bump.
    intercept_ : ndarray of shape (c,)
    n_iter_ : int
    """

    _rules = {
        "width": number(positive=True).also("auto"),
        "kernel": choice("auto", *KERNELS),
        "l2": number().also("auto"),
        "n_components": integer(1).also("auto"),
        "max_iter": integer(1),
    }

    def __init__(
        self,
        width: float | Literal["auto"] = "auto",
        *,
        kernel: str = "auto",
        l2: float | Literal["auto"] = "auto",
        n_components: int | Literal["auto"] = "auto",
        max_iter: int = 10_000,
        random_state: Seed = 0,
    ) -> None:
        self.width = width
        self.kernel = kernel
        self.l2 = l2
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state

    def _n_landmarks(self, n: int) -> int:
        if self.n_components == "auto":
            return min(max(AFFORDABLE // n, 50), 1000, n)
        return min(self.n_components, n)

    def _tames(self) -> bool:
        return True

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        M, advice = self._n_landmarks(n), "Lower n_components, or use BFGSLLD."
        return [
            Limit("landmarks", M, 6000, advice),
            Limit("rows times landmarks", n * M, 3 * AFFORDABLE, advice),
            Limit("labels times landmarks", c * M, 1_000_000, advice),
        ]

    def _cells_per_row(self) -> int:
        return self.n_labels_ + self.n_components_ + cells_per_row(self.landmarks_)

    def _design(self, Z: Matrix, examples: Examples) -> tuple[Design, Array, RidgeFit | None]:
        """The design of all rows and its matrix B, with its best regression if that is known."""
        marks, D, weights = self.landmarks_, examples.D, examples.weights
        width = None if self.width == "auto" else self.width
        trial = None
        if self.kernel == "auto" or width is None:
            kernels = list(KERNELS) if self.kernel == "auto" else [self.kernel]
            rows = examples.units.sample(enough=4000)
            units = examples.units.take(rows)
            trial = choose_kernel(Z[rows], marks, D[rows], weights[rows], units, kernels, width)
            chosen = trial.bumps
        else:
            chosen = Bumps(self.kernel, width, marks, distances(self.kernel, marks, marks))
        self.kernel_, self.width_, self.sigma_ = chosen.kernel, chosen.width, chosen.sigma
        if trial and trial.design.n == len(D):
            return trial.design, trial.B, trial.regression
        features, B = chosen.features(Z)
        return Design(features, weights, standardize=False), B, None

    def _learn(self, examples: Examples) -> None:
        X, D, weights = examples.X, examples.D, examples.weights
        inputs = Design(X, weights)
        self.shift_, self.scale_ = inputs.shift, inputs.scale
        Z = inputs.Z[:, :-1]
        self.n_components_ = self._n_landmarks(len(D))
        self.landmarks_ = Z[make_rng(self.random_state).permutation(len(D))[: self.n_components_]]
        design, B, regression = self._design(Z, examples)
        if self.l2 == "auto":
            self.l2_ = choose_l2(design, D, examples.units, regression)
        else:
            self.l2_ = self.l2
        theta, n_iter, converged = Solver(design, D, self.l2_).fit_ridge(self.max_iter, tol=1e-6)
        coef, self.intercept_ = design.coefficients(theta)
        self.dual_coef_ = coef @ B
        self._report(n_iter, converged)

    def _predict(self, X: Matrix) -> Array:
        Z = rescale(stored_like(X, self.landmarks_), self.shift_, self.scale_)
        kernels = bumps(distances(self.kernel_, Z, self.landmarks_), self.sigma_)
        return maxent_predict(self.dual_coef_, kernels, self.intercept_)
