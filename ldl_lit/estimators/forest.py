"""The forest, derived in chapter 12."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import Design, rescale
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.pooling import Pool, fit_pool
from ldl_lit.fitting.storage import for_scikit_learn
from ldl_lit.kernel import grow_tree
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.parameters import SHARE, integer
from ldl_lit.validation.sizes import Limit


def _for_trees(Z: Matrix) -> Matrix:
    """Z in single precision, where a value beyond its range is as good as infinite."""
    with np.errstate(over="ignore"):
        return for_scikit_learn(Z).astype(np.float32)


def _left_out(units: Units, rng: np.random.Generator) -> Iterator[Any]:
    """For tree after tree, a third of the rows. Every three trees leave each row out once."""
    while True:
        yield from units.folds(3, rng)


class ForestLDL(LDLEstimator):
    """Extremely randomised trees on the degrees, calibrated on the rows that each tree left out.

    Each tree learns from two thirds of the rows. No predicted degree is 0, so KL is finite.

    Parameters
    ----------
    n_estimators : int, default=100
        Number of trees, at least 3.
    min_samples_leaf : int, default=2
        Fewest rows in a leaf. A row and its accidental copies count as one.
    max_features : float, default=1/3
        The share of the features that are tried at each cut.
    max_samples : int, default=20000
        Most rows for one tree, which bounds the forest's time and memory.
    random_state : int, Generator, RandomState or None, default=0
        Seed of the trees' rows and cuts.

    Attributes
    ----------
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
        "min_samples_leaf": integer(1),
        "max_features": SHARE,
        "max_samples": integer(1),
    }

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        min_samples_leaf: int = 2,
        max_features: float = 1 / 3,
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

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        leaves = self.n_estimators * min(n, self.max_samples) // self.min_samples_leaf
        advice = "Use a ForestLDL with a lower max_samples, or use BFGSLLD."
        return [Limit("leaves times labels", leaves * c, 250_000_000, advice)]

    def _cells_per_row(self) -> int:
        return 4 * self.n_labels_

    def _grow(self, Z: Matrix, examples: Examples) -> Array:
        """Grow the trees, and give each row's average over those that left it out."""
        D, units, rng = (
            np.ascontiguousarray(examples.D),
            examples.units,
            make_rng(self.random_state),
        )
        first_copies = np.unique(units.copies, return_index=True)[1]
        v = np.bincount(units.copies, examples.weights / examples.weights.mean())
        totals, counts = np.zeros(D.shape), np.zeros((len(D), 1))
        settings = self.min_samples_leaf, float(self.max_features)
        for held in islice(_left_out(units, rng), self.n_estimators):
            drawn = rng.permutation(first_copies[~held[first_copies]])[: self.max_samples]
            seed = int(rng.integers(2**31))
            tree = grow_tree(Z[drawn], D[drawn], seed, *settings, v[units.copies[drawn]])
            totals[held] += tree.predict(Z[held], check_input=False)
            counts[held] += 1
            self.trees_.append(tree)
        return totals / counts

    def _learn(self, examples: Examples) -> None:
        design, n = Design(examples.X, examples.weights), len(examples.D)
        self.shift_, self.scale_ = design.shift, design.scale
        self.trees_: list[Any] = []
        if examples.units.too_few:
            self.pool_, average = Pool(examples.mean, np.zeros(1)), np.tile(examples.mean, (n, 1))
        else:
            average = self._grow(_for_trees(design.Z[:, :-1]), examples)
            judged = examples.units.sample(enough=20_000)
            self.pool_ = fit_pool([average[judged]], examples, judged, unproven=0.0)
        self.oob_prediction_ = self.pool_.apply([average])
        shares = sum((tree.feature_importances_ for tree in self.trees_), np.zeros(design.q))
        self.feature_importances_ = shares / (shares.sum() or 1)

    def _predict(self, X: Matrix) -> Array:
        Z = _for_trees(rescale(X, self.shift_, self.scale_))
        average = np.zeros((X.shape[0], self.n_labels_))
        for tree in self.trees_:
            average += tree.predict(Z, check_input=False) / len(self.trees_)
        return self.pool_.apply([average])
