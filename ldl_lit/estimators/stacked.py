"""The pool of a linear model, a kernel model and a forest, derived in chapter 12."""

from typing import Any

import numpy as np
from sklearn.base import clone

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.estimators.bfgs_lld import BFGSLLD
from ldl_lit.estimators.forest import ForestLDL
from ldl_lit.estimators.kernel_maxent import KernelMaxEnt
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.folds import Units
from ldl_lit.fitting.pooling import Pool, fit_pool
from ldl_lit.validation import Array, Matrix, Seed, make_rng
from ldl_lit.validation.sizes import Limit

ENOUGH = 2000  # held-out rows, to find three weights
EQUAL = 1 / 3  # KL is convex in the scores, so equal shares are as safe as the average member


def _fitted(model: LDLEstimator, examples: Examples) -> LDLEstimator:
    return model.fit(examples.X, examples.D, examples.weights, groups=examples.groups)


def _folds(units: Units) -> list[tuple[Any, Any]]:
    """A mask of training rows, and the numbers of judged rows, for as many folds as are needed."""
    masks = units.enough_folds(10 if len(units.numbers) <= 1000 else 5, ENOUGH)
    return [(~held, np.flatnonzero(held)[units.take(held).sample(2 * ENOUGH)]) for held in masks]


def _by_refits(model: LDLEstimator, examples: Examples, folds: list[tuple[Any, Any]]) -> Array:
    """The judged rows' predictions by fits with the settings that the model chose."""
    refit = clone(model).set_params(**model._choices())
    return np.vstack(
        [
            _fitted(refit, examples.take(training)).predict(examples.X[judged])
            for training, judged in folds
        ]
    )


class StackedLDL(LDLEstimator):
    """`BFGSLLD`, `KernelMaxEnt` and `ForestLDL`, weighed by their held-out predictions.

    Use it when you do not know which kind of model suits your data. The prediction is the training
    mean times each member's ratio to that mean, raised to the member's weight, and normalised.

    Parameters
    ----------
    random_state : int, Generator, RandomState or None, default=0
        Seed of the forest, and of the kernel model's landmarks.

    Attributes
    ----------
    members_ : dict of str to estimator
        "linear", "kernel" and "forest", each fitted to all rows with its default settings.
    weights_ : dict of str to float
        Their weights, which are not negative and need not sum to 1. All are 1/3 if the fitted
        ones could not be shown to beat the mean.

    Examples
    --------
    >>> from ldl_lit import StackedLDL, datasets
    >>> data = datasets.make_maxent(n=200, c=4)
    >>> model = StackedLDL().fit(data.data, data.target)
    >>> max(model.weights_, key=model.weights_.get)
    'linear'
    """

    def __init__(self, *, random_state: Seed = 0) -> None:
        self.random_state = random_state

    def _members(self, seed: int = 0) -> dict[str, LDLEstimator]:
        return {
            "linear": BFGSLLD(),
            "kernel": KernelMaxEnt(random_state=seed),
            "forest": ForestLDL(random_state=seed),
        }

    def _limits(self, n: int, q: int, c: int) -> list[Limit]:
        advice = "Use one of its members alone: BFGSLLD, KernelMaxEnt or ForestLDL."
        limits = (limit for member in self._members().values() for limit in member._limits(n, q, c))
        return [limit._replace(advice=advice) for limit in limits]

    def _tames(self) -> bool:
        return True

    def _cells_per_row(self) -> int:
        return 8 * self.n_labels_

    def _weigh(self, examples: Examples) -> Pool:
        linear, kernel, forest = self.members_.values()
        if examples.units.too_few:
            return Pool(examples.mean, np.full(3, EQUAL))
        folds = _folds(examples.units)
        rows = np.concatenate([judged for _, judged in folds])
        known = kernel.held_out_prediction_
        held_out = [
            _by_refits(linear, examples, folds),
            _by_refits(kernel, examples, folds) if known is None else known[rows],
            forest.oob_prediction_[rows],
        ]
        return fit_pool(held_out, examples, rows, unproven=EQUAL)

    def _learn(self, examples: Examples) -> None:
        members = self._members(seed=int(make_rng(self.random_state).integers(2**31)))
        self.members_ = {name: _fitted(model, examples) for name, model in members.items()}
        self.pool_ = self._weigh(examples)
        self.weights_ = dict(zip(members, self.pool_.omega.tolist(), strict=True))

    def _predict(self, X: Matrix) -> Array:
        return self.pool_.apply([member._predict_in_blocks(X) for member in self.members_.values()])
