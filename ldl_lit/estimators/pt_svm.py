"""PT-SVM, derived in chapter 11."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ldl_lit.baselines import couple, draw_examples, platt
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.folds import stratified_folds
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import integer, number

MAX_WHOLE_KERNEL = 4000  # up to this many examples, one matrix product beats SVC's own kernel


class PTSVM(LDLEstimator):
    """An RBF support vector classifier on drawn examples, with pairwise coupled probabilities.

    Parameters
    ----------
    C : float, default=1
        The classifier's penalty.
    gamma : float, default=0.01
        The kernel's coefficient, on the features as given.
    n_draws : int or None, default=None
        Number of examples. None means n, where the literature draws n c.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the draws.

    Attributes
    ----------
    drawn_labels_ : ndarray of shape (k,)
        The labels that occur.
    svc_ : SVC
    curves_ : ndarray of shape (k (k - 1) / 2, 2)
        Platt's slope and intercept for each pair of labels.
    """

    _keeps_sparse = False
    _rules = {
        "C": number(positive=True),
        "gamma": number(positive=True),
        "n_draws": integer(1).also(None),
    }

    def __init__(
        self,
        C: float = 1.0,
        gamma: float = 0.01,
        *,
        n_draws: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.n_draws = n_draws
        self.random_state = random_state

    def _pair_scores(self, X: Matrix) -> Array:
        return self.svc_.decision_function(X).reshape(X.shape[0], -1)

    def _fit_curves(self, X: Matrix, labels: Any) -> Array:
        pairs = list(combinations(self.drawn_labels_, 2))
        scores = np.zeros((len(labels), len(pairs)))
        for held in stratified_folds(labels, 3):
            self.svc_.fit(X[~held], labels[~held])
            scores[held] = self._pair_scores(X[held])
        curves = []
        for column, (first, second) in zip(scores.T, pairs, strict=True):
            involved = np.isin(labels, [first, second])
            curves.append(platt(column[involved], labels[involved] == first))
        return np.array(curves)

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        rng = make_rng(self.random_state)
        counts = draw_examples(D, weights, self.n_draws or len(D), rng, at_least=3)
        cells = rng.permutation(np.repeat(np.arange(D.size), counts.ravel()))
        rows, labels = np.divmod(cells, D.shape[1])
        self.drawn_labels_ = np.unique(labels)
        if len(self.drawn_labels_) < 2:
            return
        self.svc_ = SVC(C=self.C, gamma=self.gamma, decision_function_shape="ovo", random_state=0)
        self.shift_ = np.median(X, axis=0)  # squares lose their digits far from the origin
        X = X[rows] - self.shift_
        if len(labels) <= MAX_WHOLE_KERNEL:
            self.svc_.set_params(kernel=partial(rbf_kernel, gamma=self.gamma))
        elif np.mean(X != 0) < 0.1:
            X = sparse.csr_matrix(X)
        self.curves_ = self._fit_curves(X, labels)
        self.svc_.fit(X, labels)

    def _predict(self, X: Matrix) -> Array:
        c = len(self.drawn_labels_)
        R = np.zeros((len(X), c, c))
        if c > 1:
            slopes, intercepts = self.curves_.T
            chance = expit(self._pair_scores(X - self.shift_) * slopes + intercepts)
            j, k = np.triu_indices(c, 1)
            R[:, j, k] = np.clip(chance, 1e-7, 1 - 1e-7)
            R[:, k, j] = 1 - R[:, j, k]
        P = np.zeros((len(X), self.n_labels_))
        P[:, self.drawn_labels_] = couple(R)
        return P
