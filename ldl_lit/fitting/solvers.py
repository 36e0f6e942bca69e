"""Fit the maximum-entropy model on a design: with a ridge, and from there with any penalty."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import data_loss, feature_ridge, featureless_start, on_features
from ldl_lit.fitting.whitening import Whitening
from ldl_lit.objective import Objective, add
from ldl_lit.optimize import Solution, scipy_lbfgs
from ldl_lit.validation import Array

PATIENCE = 5  # evaluations over which a penalised fit measures its progress


class Descent(NamedTuple):
    """Where a penalised fit ended, and its objective at the start and after each iteration."""

    theta: Array
    path: Array


class _Progress:
    """An objective's value after each iteration, and how many evaluations had been spent."""

    def __init__(self, objective: Objective, start: Array, tol: float) -> None:
        self._objective = objective
        self.tol = tol
        self.evaluations = 0
        self.path = [objective(start)[0]]
        self.spent = [0]

    def objective(self, theta: Array) -> tuple[float, Array]:
        self.evaluations += 1
        return self._objective(theta)

    def ended(self, value: float) -> bool:
        self.path.append(value)
        self.spent.append(self.evaluations)
        earlier = max(bisect_right(self.spent, self.evaluations - PATIENCE) - 1, 0)
        return self.path[earlier] - value < self.tol * (self.path[0] - value)


class Solver:
    """The KL loss on a design, with the whitening that suits a ridge of weight `l2`."""

    def __init__(self, design: Design, D: Array, l2: float) -> None:
        self.design = design
        self.loss = data_loss(design, D)
        self.ridge = feature_ridge(design, l2)
        self.start = featureless_start(design, D)
        self.whitening = Whitening(design, D, l2)

    def fit_ridge(self, max_iter: int, tol: float) -> Solution:
        """Minimise the loss and the ridge, from the model that ignores the features."""
        return self.whitening.minimize(add(self.loss, self.ridge), self.start, max_iter, tol)

    def fit_start(self) -> Array:
        """The ridge fit, near enough to start from. Its rows sum to 0, so angles mean something."""
        theta = self.fit_ridge(max_iter=1000, tol=1e-5).x
        return theta - theta.mean(axis=0)

    def descend(self, penalty: Objective, start: Array, max_iter: int, tol: float) -> Descent:
        """Minimise the loss and a penalty on the features' weights, which may have kinks or jumps.

        There the gradient never vanishes, and the line search stalls. So the fit also ends when
        its last evaluations gained less than a share `tol` of all that it has gained.
        """
        progress = _Progress(add(self.loss, on_features(self.design, penalty)), start, tol)
        theta = self.whitening.minimize(progress.objective, start, max_iter, 1e-7, progress.ended).x
        return Descent(theta, np.array(progress.path))


def descend_plainly(
    design: Design, D: Array, penalty: Objective, start: Array, max_iter: int
) -> Descent:
    """As `Solver.descend`, but as the papers do: in the given coordinates, and to the very end."""
    objective = add(data_loss(design, D), on_features(design, penalty))
    path = [objective(start)[0]]

    def record(theta: Array, value: float) -> bool:
        path.append(value)
        return False

    theta = scipy_lbfgs(objective, start, max_iter, stop=record).x
    return Descent(theta, np.array(path))
