"""The forest, derived in chapter 12."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn import config_context

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.pooling import Pool, fit_pool
from ldl_lit.fitting.storage import for_scikit_learn
from ldl_lit.kernel import grow_tree
from ldl_lit.metrics import kl
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import SHARE, integer
from ldl_lit.validation.sizes import Limit

FEW_ROWS = 1000  # beyond, leaves of one row cost much memory and seldom gain
FEW_FEATURES = 100


def _for_trees(Z: Matrix) -> Matrix:
    """Z in single precision, where a value beyond its range is as good as infinite."""
    with np.errstate(over="ignore"):
        return for_scikit_learn(Z).astype(np.float32)


def _without_unit(weights: Array) -> Array:
    """With a mean of 1, and nine digits: the last ones depend on the unit, and would break ties."""
    digits, exponents = np.frexp(weights / weights.mean())
    return np.ldexp(digits.round(9), exponents)


def _left_out(units: Units, rng: np.random.Generator) -> Iterator[Any]:
    """For tree after tree, a third of the rows. Every three trees leave each row out once."""
    while True:
        yield from units.folds(3, rng)


class _Forest(NamedTuple):
    leaf: int
    trees: list[Any]
    pool: Pool
    out_of_bag: Array


class ForestLDL(LDLEstimator):
    """Extremely randomised trees on the degrees, calibrated on the rows that each tree left out.

    Each tree learns from two thirds of the rows. No predicted degree is 0, so KL is finite.

    Parameters
    ----------
    n_estimators : int, default=100
        Number of trees, at least 3.
    min_samples_leaf : int or "auto", default="auto"
        Fewest rows in a leaf. A row and its accidental copies count as one. "auto" is 2, or on up
        to 1,000 rows whichever of 1 and 2 has the lower out-of-bag KL.
    max_features : float or "auto", default="auto"
        The share of the features that are tried at each cut. "auto" is up to 100 of them, but at
        least a third.
    max_samples : int, default=20000
        Most rows for one tree, which bounds the forest's time and memory.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the trees' rows and cuts.

    Attributes
    ----------
    min_samples_leaf_, max_features_
        The settings used. Passed as parameters, they give the same model.
    trees_ : list of ExtraTreeRegressor
        They take standardised features. There are none if the rows are too few to leave any out.
    pool_ : `fitting.pooling.Pool`
        Its one weight `omega` sharpens the trees' average if above 1, and blunts it if below.
        It is 0 if the trees could not be shown to beat the mean.
    oob_prediction_ : ndarray of shape (n, c)
        For each training row with a weight above 0, the prediction of the trees that never saw it.
        They are a third of the forest, so it is somewhat worse than that of a new row.
    feature_importances_ : ndarray of shape (q,)
        Each feature's average share of a tree's fall in squared error on its own rows.

    Examples
    --------
    >>> from ldl_lit import ForestLDL, datasets
    >>> data = datasets.make_local_correlation(n=200)
    >>> int(ForestLDL().fit(data.data, data.target).feature_importances_.argmax())
    0
    """

    _rules = {
        "n_estimators": integer(3),
        "min_samples_leaf": integer(1).also("auto"),
        "max_features": SHARE.also("auto"),
        "max_samples": integer(1),
    }

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        min_samples_leaf: int | Literal["auto"] = "auto",
        max_features: float | Literal["auto"] = "auto",
        max_samples: int = 20_000,
        random_state: Seed = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_samples = max_samples
        self.random_state = random_state

    def _tames(self) -> bool:
        return True

    def _leaf_sizes(self, n: int) -> list[int]:
        if self.min_samples_leaf == "auto":
            return [2, 1] if n <= FEW_ROWS else [2]
        return [self.min_samples_leaf]

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        leaves = self.n_estimators * min(n, self.max_samples) // min(self._leaf_sizes(n))
        advice = "Use a ForestLDL with a lower max_samples, or use BFGSLLD."
        return [Limit("leaves times labels", leaves * c, 250_000_000, advice)]

    def _cells_per_row(self) -> int:
        return 4 * self.n_labels_

    def _grow(self, Z: Matrix, examples: Examples, leaf: int, seed: int) -> _Forest:
        D, units = np.ascontiguousarray(examples.D), examples.units
        if units.too_few:
            constant = Pool(examples.mean, np.zeros(1))
            return _Forest(leaf, [], constant, constant.apply([D]))
        first_copies = np.unique(units.copies, return_index=True)[1]
        v = np.bincount(units.copies, _without_unit(examples.weights))[units.copies]
        totals, counts = np.zeros(D.shape), np.zeros((len(D), 1))
        rng, trees = np.random.default_rng(seed), []
        for held in islice(_left_out(units, rng), self.n_estimators):
            drawn = rng.permutation(first_copies[~held[first_copies]])[: self.max_samples]
            cuts = int(rng.integers(2**31))
            trees.append(grow_tree(Z[drawn], D[drawn], cuts, leaf, self.max_features_, v[drawn]))
            rows = np.flatnonzero(held)
            totals[rows] += trees[-1].predict(Z[rows], check_input=False)
            counts[rows] += 1
        average, judged = totals / counts, units.sample(enough=20_000)
        pool = fit_pool([average[judged]], examples, judged, unproven=0.0)
        return _Forest(leaf, trees, pool, pool.apply([average]))

    def _learn(self, examples: Examples) -> None:
        D, weights = examples.D, examples.weights
        design = Design(examples.X, weights)
        self.shift_, self.scale_ = design.shift, design.scale
        affordable = min(max(FEW_FEATURES / design.q, 1 / 3), 1)
        self.max_features_ = float(affordable if self.max_features == "auto" else self.max_features)
        Z, seed = _for_trees(design.Z[:, :-1]), int(make_rng(self.random_state).integers(2**31))
        forests = (self._grow(Z, examples, leaf, seed) for leaf in self._leaf_sizes(len(D)))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            best = min(forests, key=lambda forest: kl(D, forest.out_of_bag, sample_weight=weights))
        self.min_samples_leaf_, self.trees_, self.pool_, self.oob_prediction_ = best
        shares = sum((tree.feature_importances_ for tree in self.trees_), np.zeros(design.q))
        self.feature_importances_ = shares / (shares.sum() or 1)

    def _predict(self, X: Matrix) -> Array:
        Z = _for_trees(rescale(X, self.shift_, self.scale_))
        average = np.zeros((X.shape[0], self.n_labels_))
        for tree in self.trees_:
            average += tree.predict(Z, check_input=False) / len(self.trees_)
        return self.pool_.apply([average])
