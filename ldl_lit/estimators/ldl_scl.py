"""LDL-SCL, derived in chapters 08 to 10."""

from typing import Literal

import numpy as np

from ldl_lit.estimators.linear import LinearEstimator
from ldl_lit.fitting.calibration import calibrate
from ldl_lit.fitting.design import Design
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.objectives import featureless_start
from ldl_lit.fitting.regression import ridge_path
from ldl_lit.fitting.ridge import best_regression, choose_l2
from ldl_lit.fitting.whitening import Whitening
from ldl_lit.ldl_scl import NEWTON, PAPER, Run, alternate, paper_start
from ldl_lit.local import Problem, State, cluster_labels
from ldl_lit.validation import Array, Matrix, Seed
from ldl_lit.validation.parameters import FLAG, choice, integer, number


class LDLSCL(LinearEstimator):
    """LDL-SCL (Zheng, Jia and Li, 2018): alternating minimisation of Eq. 10, then regressed codes.

    Parameters
    ----------
    m : int, default=5
        Number of clusters in label space, and length of a code. It is lowered to the number of
        distinct distributions.
    lambda1 : float or "auto", default="auto"
        Weight of the ridge on theta. "auto" is the choice of `BFGSLLD`; the paper has 0.001.
    lambda2 : float or "auto", default="auto"
        Weight of the ridge on w. "auto" is the paper's 0.001, times the mean row weight.
    lambda3 : float, default=0.001
        Weight of the locality term.
    mu : float, default=1
        First weight of the barrier.
    beta : float, default=0.1
        Factor by which `mu` shrinks each round.
    solver : {"newton", "gradient"}, default="newton"
        "gradient" takes the paper's steps from all ones. "newton" takes faster ones from the
        model that predicts the mean.
    code_ridge : float or "auto", default="auto"
        Ridge weight of the code regressors. "auto" is the best for a regression of the
        distributions; the paper has 0.
    calibrate : bool, default=True
        Shrink the regressed codes, and refit the intercept, on held-out predictions.
    fit_intercept : bool, default=True
        Give each label a constant score. The paper has none.
    standardize : bool, default=True
        Tame wild rows, and let theta act on standardised features. The paper does neither.
    max_iter : int, default=2000
        Most rounds. Reaching it gives a ConvergenceWarning.
    tol : float or None, default=1e-3
        Stop when a round lowers Eq. 10 by less than this share of the mean's KL loss. None plans
        exactly `max_iter` rounds, with no warning.
    random_state : int, Generator, RandomState or None, default=0
        Seed of k-means.

    Attributes
    ----------
    coef_ : ndarray of shape (c, q)
        The whole predictor's weights, those of the regressed codes included, in the units of X.
    intercept_ : ndarray of shape (c,)
    w_ : ndarray of shape (c, m)
    codes_ : ndarray of shape (n, m)
        The codes of the training rows.
    centres_ : ndarray of shape (m, c)
    code_coef_ : ndarray of shape (m, q)
        With `code_intercept_`, of shape (m,), the code regressors.
    lambda1_, lambda2_, code_ridge_ : float
        The weights used. Passed as parameters, they give the same model.
    objective_path_ : ndarray of shape (3 n_iter + 1,)
        Eq. 10 at the start and after each update. `state_` and `mu_` are its last arguments.
    n_iter_ : int
    """

    _rules = {
        "m": integer(0),
        "lambda1": number().also("auto"),
        "lambda2": number().also("auto"),
        "lambda3": number(),
        "mu": number(positive=True),
        "beta": number(positive=True, below=1),
        "solver": choice("newton", "gradient"),
        "code_ridge": number().also("auto"),
        "calibrate": FLAG,
        "fit_intercept": FLAG,
        "standardize": FLAG,
        "max_iter": integer(1),
        "tol": number().also(None),
    }

    def __init__(
        self,
        m: int = 5,
        *,
        lambda1: float | Literal["auto"] = "auto",
        lambda2: float | Literal["auto"] = "auto",
        lambda3: float = 0.001,
        mu: float = 1.0,
        beta: float = 0.1,
        solver: Literal["newton", "gradient"] = "newton",
        code_ridge: float | Literal["auto"] = "auto",
        calibrate: bool = True,
        fit_intercept: bool = True,
        standardize: bool = True,
        max_iter: int = 2000,
        tol: float | None = 1e-3,
        random_state: Seed = 0,
    ) -> None:
        self.m = m
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.lambda3 = lambda3
        self.mu = mu
        self.beta = beta
        self.solver = solver
        self.code_ridge = code_ridge
        self.calibrate = calibrate
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _choose_ridges(self, design: Design, centred: Design, D: Array, units: Units) -> None:
        regression = None
        if self.code_ridge == "auto":
            regression = best_regression(centred, D, units)[0]
            self.code_ridge_ = float(regression.alpha)
        else:
            self.code_ridge_ = self.code_ridge
        known = regression if design is centred else None
        if self.lambda1 == "auto":
            self.lambda1_ = choose_l2(design, D, units, known)
        else:
            self.lambda1_ = self.lambda1
        self.lambda2_ = 0.001 * design.weights.mean() if self.lambda2 == "auto" else self.lambda2

    def _alternate(self, design: Design, D: Array) -> Run:
        self.centres_, members = cluster_labels(D, self.m, design.weights, self.random_state)
        lambdas = self.lambda1_ * design.penalized, self.lambda2_, self.lambda3
        problem = Problem(design.Z, np.asfortranarray(D), self.centres_, *lambdas, design.weights)
        theta, w, C = paper_start(members, D.shape[1], design.Z.shape[1])
        mean_model = featureless_start(design, D)
        if self.solver == "newton":
            start = State(mean_model, np.zeros(w.shape), C)
            directions = NEWTON._replace(for_theta=Whitening(design, D, self.lambda1_).direction)
        else:
            start = State(np.where(design.penalized, theta, mean_model), w, C)
            directions = PAPER
        tol = -np.inf if self.tol is None else self.tol
        return alternate(problem, start, self.mu, self.beta, directions, self.max_iter, tol)

    def _regress_codes(self, design: Design, centred: Design, D: Array, units: Units) -> Array:
        """Fit the code regressors. Returns what calibration adds to the intercept."""
        solvable = 1e-13 * centred.column_squares.max()
        alphas = np.array([max(self.code_ridge_, solvable)])
        fit = next(ridge_path(centred, self.codes_, alphas, units))
        self.code_coef_, self.code_intercept_ = centred.coefficients(fit.coef)
        if not self.calibrate:
            return np.zeros(D.shape[1])
        average, rows = centred.mean(self.codes_), fit.rows
        fixed = design.Z[rows] @ self.state_.theta.T + self.w_ @ average
        doubtful = (self.codes_[rows] - fit.misses - average) @ self.w_.T
        share, b = calibrate(fixed, doubtful, D[rows], centred.weights[rows], self.fit_intercept)
        self.code_coef_ *= share
        self.code_intercept_ = average + share * (self.code_intercept_ - average)
        return b

    def _learn(self, examples: Examples) -> None:
        X, D, weights = examples.X, examples.D, examples.weights
        design = centred = Design(X, weights, standardize=self.standardize)
        if not self.fit_intercept:
            design = Design(X, weights, intercept=False, standardize=self.standardize)
        self._choose_ridges(design, centred, D, examples.units)
        self.state_, self.mu_, self.objective_path_, converged = self._alternate(design, D)
        theta, self.w_, self.codes_ = self.state_
        correction = self._regress_codes(design, centred, D, examples.units)
        coef, intercept = design.coefficients(theta)
        self.coef_ = coef + self.w_ @ self.code_coef_
        self.intercept_ = intercept + self.w_ @ self.code_intercept_ + correction
        self._report(len(self.objective_path_) // 3, converged or self.tol is None)

    def predict_codes(self, X: Matrix) -> Array:
        """Regress the code of each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n, q)

        Returns
        -------
        ndarray of shape (n, m)
            Entries may be negative.
        """
        return self._new_features(self._check_new(X)) @ self.code_coef_.T + self.code_intercept_
