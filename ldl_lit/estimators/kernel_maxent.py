"""The kernel model, derived in chapter 12."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.exact_tuning import find_favourite, settle_ridge, solver_for
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.kernels import Bumps, Judged, Trial, choose_kernel, distances, try_bumps
from ldl_lit.fitting.ridge import choose_l2
from ldl_lit.fitting.solvers import Solver
from ldl_lit.fitting.storage import cells_per_row, stored_like
from ldl_lit.kernel import KERNELS, bumps
from ldl_lit.maxent import maxent_predict
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import choice, integer, number
from ldl_lit.validation.sizes import Limit

AFFORDABLE = 10**8  # rows times landmarks
ALL_ROWS = 3000  # up to here, every row as a landmark is about as quick as 1,000 of them
MOST_WEIGHTS = 1_000_000
TRACE_OF_RIDGE = 1e-12  # or the rounding errors between equal landmarks get huge weights
NO_RIDGE = 1e-9  # the fit on all rows solves with K + alpha I, which a weaker one leaves singular


class KernelMaxEnt(LDLEstimator):
    """The maximum-entropy model on kernel features: kernel logistic regression for degrees.

    Parameters
    ----------
    width : float or "auto", default="auto"
        The kernel's width, as a multiple of the mean distance between landmarks.
    kernel : {"auto", "laplacian", "gaussian"}, default="auto"
    l2 : float or "auto", default="auto"
        Weight of the ridge. Each "auto" is chosen on the training rows.
    n_components : int or "auto", default="auto"
        Most landmarks, M. Memory is 16 to 50 n M bytes. "auto" is every row, up to 3,000
        rows and a million for n c, and otherwise 1,000. Beyond 100,000 rows it is as many as fit
        into 1.6 GB, but at least 50.
    max_iter : int, default=10000
        Most iterations. Reaching it gives a ConvergenceWarning.
    random_state : int, Generator, RandomState or None, default=0
        Seed for the choice of landmarks, if they are not all rows.

    Attributes
    ----------
    width_, kernel_, l2_, n_components_
        The settings used. Passed as parameters, they give the same model.
    landmarks_ : {ndarray, sparse matrix} of shape (M, q)
        Standardised training rows.
    dual_coef_ : ndarray of shape (c, M)
        The weight of each landmark's bump.
    intercept_ : ndarray of shape (c,)
    held_out_prediction_ : ndarray of shape (n, c), or None
        For each training row with a weight above 0, the prediction of a kernel regression that
        never saw it. It is there only if tuning found that regression to stand in for the fit.
        It may hold zeros.
    n_iter_ : int
    """

    landmarks_: Matrix
    held_out_prediction_: Array | None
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

    def _n_landmarks(self, n: int, c: int) -> int:
        if self.n_components == "auto":
            all_rows = n <= ALL_ROWS and n * c <= MOST_WEIGHTS
            return n if all_rows else min(max(AFFORDABLE // n, 50), 1000, n)
        return min(self.n_components, n)

    def _tames(self) -> bool:
        return True

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        M, advice = self._n_landmarks(n, c), "Lower n_components, or use BFGSLLD."
        return [
            Limit("landmarks", M, 6000, advice),
            Limit("rows times landmarks", n * M, 3 * AFFORDABLE, advice),
            Limit("labels times landmarks", c * M, MOST_WEIGHTS, advice),
        ]

    def _cells_per_row(self) -> int:
        return self.n_labels_ + self.n_components_ + cells_per_row(self.landmarks_)

    def _search(self, judge: Callable[[Bumps], Judged], landmarks: Matrix) -> Judged:
        """The best of the kernels and widths that are left open."""
        kernels = list(KERNELS) if self.kernel == "auto" else [self.kernel]
        width = None if self.width == "auto" else self.width
        return choose_kernel(judge, landmarks, kernels, width)

    def _given_bumps(self) -> Bumps:
        return Bumps.on(self.landmarks_, self.kernel, float(self.width))

    def _keep(self, chosen: Bumps) -> None:
        self.kernel_, self.width_, self.sigma_ = chosen.kernel, chosen.width, chosen.sigma

    def _fit_on_all_rows(self, examples: Examples) -> tuple[int, bool]:
        favourite = None
        if "auto" in (self.kernel, self.width, self.l2):
            favourite = find_favourite(self._search, self.landmarks_, examples)
        chosen = favourite.bumps if favourite else self._given_bumps()
        self._keep(chosen)
        if favourite and self.l2 == "auto":
            solver, self.held_out_prediction_ = settle_ridge(favourite, examples)
        else:
            solver = solver_for(chosen, examples, float(self.l2))
        self.l2_ = solver.l2
        fit = solver.fit(self.max_iter, tol=1e-5)
        self.dual_coef_, self.intercept_ = fit.coef, fit.intercept
        return fit.n_iter, fit.converged

    def _try_landmarks(self, Z: Matrix, examples: Examples) -> Trial:
        rows = examples.units.sample(enough=4000)
        sample = examples.D[rows], examples.weights[rows], examples.units.take(rows)
        to_rows = cache(lambda kernel: distances(kernel, Z[rows], self.landmarks_))
        return self._search(
            lambda bumps: try_bumps(bumps, to_rows(bumps.kernel), *sample), self.landmarks_
        )

    def _fit_on_landmarks(self, Z: Matrix, examples: Examples) -> tuple[int, bool]:
        D, units = examples.D, examples.units
        trial = self._try_landmarks(Z, examples) if "auto" in (self.kernel, self.width) else None
        chosen = trial.bumps if trial else self._given_bumps()
        self._keep(chosen)
        if trial and trial.design.n == len(D):
            design, B, regression = trial.design, trial.B, trial.regression
        else:
            del trial
            features, B = chosen.features(Z)
            design, regression = Design(features, examples.weights, standardize=False), None
            del features
        self.l2_ = choose_l2(design, D, units, regression) if self.l2 == "auto" else self.l2
        l2 = max(self.l2_, TRACE_OF_RIDGE * examples.weights.mean())
        theta, n_iter, converged = Solver(design, D, l2).fit_ridge(self.max_iter, tol=1e-6)
        coef, self.intercept_ = design.coefficients(theta)
        self.dual_coef_ = coef @ B
        return n_iter, converged

    def _learn(self, examples: Examples) -> None:
        inputs, n = Design(examples.X, examples.weights), len(examples.D)
        self.shift_, self.scale_ = inputs.shift, inputs.scale
        self.held_out_prediction_ = None
        Z = inputs.Z[:, :-1]
        self.n_components_ = self._n_landmarks(n, self.n_labels_)
        order = make_rng(self.random_state).permutation(n)
        self.landmarks_ = Z if self.n_components_ == n else Z[order[: self.n_components_]]
        has_ridge = self.l2 == "auto" or self.l2 > NO_RIDGE * examples.weights.mean()
        if self.n_components_ == n and has_ridge:
            self._report(*self._fit_on_all_rows(examples))
        else:
            self._report(*self._fit_on_landmarks(Z, examples))

    def _predict(self, X: Matrix) -> Array:
        Z = rescale(stored_like(X, self.landmarks_), self.shift_, self.scale_)
        kernels = bumps(distances(self.kernel_, Z, self.landmarks_), self.sigma_)
        return maxent_predict(self.dual_coef_, kernels, self.intercept_)
