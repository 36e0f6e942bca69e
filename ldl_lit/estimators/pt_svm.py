"""PT-SVM, derived in chapter 11."""

from functools import partial
from itertools import combinations
from numbers import Integral
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ldl_lit.baselines import couple, draw_examples, platt
from ldl_lit.estimators.calibrated import CalibratedEstimator
from ldl_lit.fitting.design import shifted
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import stratified_folds
from ldl_lit.fitting.storage import cells_per_row, for_scikit_learn, medians, stored, stored_like
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import FLAG, integer, number
from ldl_lit.validation.sizes import Limit, paired_labels_limit

MAX_WHOLE_KERNEL = 4000  # up to this many examples, one matrix product beats SVC's own kernel
MOST_AUTOMATIC_DRAWS = 3600  # leaves room for the three that each rare label gets


def _inverse_variance(Z: Matrix) -> float:
    Z = sparse.csr_array(Z) if sparse.issparse(Z) else Z
    total = np.sum((Z**2).mean(axis=0) - Z.mean(axis=0) ** 2)
    return float(1 / total) if total > 1e-300 else 1.0


class PTSVM(CalibratedEstimator):
    """An RBF support vector classifier on drawn examples, with pairwise coupled probabilities.

    Parameters
    ----------
    C : float, default=1
        The classifier's penalty.
    gamma : float or "auto", default="auto"
        The kernel's coefficient, on the features as given. "auto" is 1 over their total variance.
    n_draws : int, "auto" or None, default="auto"
        Number of examples. None means n. "auto" is the literature's n c up to 1,000, and then n
        up to 3,600.
    calibrate : bool, default=True
        Tame wild rows, and pull the degrees towards the mean as far as held-out rows ask.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the draws.

    Attributes
    ----------
    calibration_ : `fitting.calibration.Calibration` or None
        Its factor `a` is 0 if the method could not be shown to beat the mean.
    members_ : list of PTSVM
        With `calibrate`, the fits on the folds, whose predictions are averaged. The attributes
        below are then theirs.
    drawn_labels_ : ndarray of shape (k,)
        The labels that occur.
    gamma_, n_draws_
        The settings used.
    svc_ : SVC
    curves_ : ndarray of shape (k (k - 1) / 2, 2)
        Platt's slope and intercept for each pair of labels.
    """

    _erratic = True
    _rules = {
        "calibrate": FLAG,
        "C": number(positive=True),
        "gamma": number(positive=True).also("auto"),
        "n_draws": integer(1).also("auto").also(None),
    }

    def __init__(
        self,
        C: float = 1.0,
        gamma: float | Literal["auto"] = "auto",
        *,
        n_draws: int | Literal["auto"] | None = "auto",
        calibrate: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.n_draws = n_draws
        self.calibrate = calibrate
        self.random_state = random_state

    def _n_draws(self, n: int, c: int) -> int:
        if self.n_draws == "auto":
            return max(min(n * c, 1000), min(n, MOST_AUTOMATIC_DRAWS))
        return self.n_draws or n

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        draws = Limit("drawn examples", self._n_draws(n, c), 10_000, 'Use n_draws="auto".')
        asked_for = isinstance(self.n_draws, Integral)
        return [paired_labels_limit(c, 100), draws._replace(most=50_000) if asked_for else draws]

    def _cells_per_row(self) -> int:
        form = self._predictors[0].form_
        return self.n_labels_**2 + MAX_WHOLE_KERNEL + cells_per_row(form)

    def _pair_scores(self, X: Matrix) -> Array:
        """The score for the first label of each pair that the classifier knows."""
        scores = self.svc_.decision_function(X)
        return scores if scores.ndim == 2 else -scores[:, None]

    def _fit_curves(self, X: Matrix, labels: Any, folds: list[Any]) -> Array:
        pairs = np.array(list(combinations(self.drawn_labels_, 2)))
        scores = np.zeros((len(labels), len(pairs)))
        for held in folds:
            known = np.isin(pairs, labels[~held]).all(axis=1)
            if known.any():
                self.svc_.fit(X[~held], labels[~held])
                scores[np.ix_(held, known)] = self._pair_scores(X[held])
        curves = []
        for column, (first, second) in zip(scores.T, pairs, strict=True):
            involved = (labels == first) | (labels == second)
            curves.append(platt(column[involved], labels[involved] == first))
        return np.array(curves)

    def _drawn_features(self, X: Matrix, rows: Any) -> Matrix:
        """The drawn rows, shifted, in the form on which the classifier is fastest."""
        X = stored(X)
        self.shift_ = medians(X)
        Z = shifted(X[rows], self.shift_)
        if len(rows) > MAX_WHOLE_KERNEL and (Z != 0).mean() < 0.1:
            Z = for_scikit_learn(sparse.csr_array(Z))
        self.form_ = Z[:1].copy()
        return Z

    def _fit_plain(self, examples: Examples) -> None:
        D, rng = examples.D, make_rng(self.random_state)
        self.n_draws_ = self._n_draws(*D.shape)
        counts = draw_examples(D, examples.weights, self.n_draws_, rng, at_least=3)
        cells = rng.permutation(np.repeat(np.arange(D.size), counts.ravel()))
        rows, labels = np.divmod(cells, D.shape[1])
        self.drawn_labels_ = np.unique(labels)
        Z = self._drawn_features(examples.X, rows)
        self.gamma_ = _inverse_variance(Z) if self.gamma == "auto" else self.gamma
        if len(self.drawn_labels_) < 2:
            return
        self.svc_ = SVC(C=self.C, gamma=self.gamma_, decision_function_shape="ovo", random_state=0)
        if len(labels) <= MAX_WHOLE_KERNEL:
            self.svc_.set_params(kernel=partial(rbf_kernel, gamma=self.gamma_))
        grouped = examples.groups is not None and examples.units.grouped
        folds = examples.units.take(rows).folds(3) if grouped else stratified_folds(labels, 3)
        self.curves_ = self._fit_curves(Z, labels, folds)
        self.svc_.fit(Z, labels)

    def _predict_plain(self, X: Matrix) -> Array:
        n, c = X.shape[0], len(self.drawn_labels_)
        R = np.zeros((n, c, c))
        if c > 1:
            Z = for_scikit_learn(stored_like(shifted(X, self.shift_), self.form_))
            slopes, intercepts = self.curves_.T
            chance = expit(self._pair_scores(Z) * slopes + intercepts)
            j, k = np.triu_indices(c, 1)
            R[:, j, k] = np.clip(chance, 1e-7, 1 - 1e-7)
            R[:, k, j] = 1 - R[:, j, k]
        P = np.zeros((n, self.n_labels_))
        P[:, self.drawn_labels_] = couple(R)
        return P
