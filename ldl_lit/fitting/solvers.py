"""Fit the maximum-entropy model on a design: with a ridge, and from there with any penalty."""

from typing import NamedTuple

import numpy as np

from ldl_lit.fitting.design import Design
from ldl_lit.fitting.objectives import data_loss, feature_ridge, featureless_start, on_features
from ldl_lit.fitting.whitening import Whitening
from ldl_lit.objective import Objective, add
from ldl_lit.optimize import Solution, scipy_lbfgs
from ldl_lit.validation import Array, warn_if_stuck

STALL = 5  # a line search that needs this many evaluations has met a kink or a jump
CREEP = 20  # iterations


class Descent(NamedTuple):
    """Where a penalised fit ended, and its objective at the start and after each iteration."""

    theta: Array
    path: Array


class _Stalled(Exception):
    """Cuts a long line search short, at the lowest point that it has seen."""


class _Progress:
    """Records an objective's path, and sees when its descent stalls."""

    def __init__(self, objective: Objective, start: Array, share: float) -> None:
        self._objective = objective
        self.share = share
        self.evaluations = 0
        self.path = [objective(start)[0]]
        self.lowest, self.least = start, self.path[0]

    def objective(self, theta: Array) -> tuple[float, Array]:
        if self.share and self.evaluations >= STALL and self.least < self.path[-1]:
            raise _Stalled
        self.evaluations += 1
        value, gradient = self._objective(theta)
        if value < self.least:
            self.lowest, self.least = theta, value
        return value, gradient

    def stalled(self, value: float) -> bool:
        fall = self.path[0] - value
        struggled = self.evaluations >= STALL and self.path[-1] - value < self.share * fall
        crept = len(self.path) > CREEP and self.path[-CREEP] - value < self.share**2 * fall
        self.path.append(value)
        self.evaluations = 0
        return struggled or crept


class Solver:
    """The KL loss on a design, with the whitening that suits a ridge of weight `l2`."""

    def __init__(self, design: Design, D: Array, l2: float) -> None:
        self.design = design
        self.loss = data_loss(design, D)
        self.ridge = feature_ridge(design, l2)
        self.start = featureless_start(design, D)
        self.whitening = Whitening(design, D, l2)

    def add_loss(self, loss: Objective) -> None:
        """From now on, minimise this function of theta too."""
        self.loss = add(self.loss, loss)

    def fit_ridge(self, max_iter: int, tol: float, start: Array | None = None) -> Solution:
        """Minimise the loss and the ridge, by default from the model that ignores the features."""
        start = self.start if start is None else start
        return self.whitening.minimize(add(self.loss, self.ridge), start, max_iter, tol)

    def fit_centred(self, max_iter: int, tol: float, start: Array | None = None) -> Solution:
        """`fit_ridge`, shifted so that the rows of theta sum to 0. No prediction changes."""
        theta, n_iter, converged = self.fit_ridge(max_iter, tol, start)
        return Solution(theta - theta.mean(axis=0), n_iter, converged)

    def fit_start(self) -> Array:
        """The ridge fit, near enough to start from. Its rows sum to 0, so angles mean something."""
        return self.fit_centred(max_iter=1000, tol=1e-5).x

    def objective(self, penalty: Objective) -> Objective:
        """The loss plus a penalty on the features' weights, which brings its own ridge."""
        return add(self.loss, on_features(self.design, penalty))

    def descend(
        self, penalty: Objective, start: Array, max_iter: int, tol: float, stall: float = 0.0
    ) -> Descent:
        """Minimise the loss and a penalty on the features' weights, which may have kinks or jumps.

        There the gradient never falls below `tol`. The fit also ends when the line search fails,
        when a long one brings less than the share `stall` of the whole fall so far, or when many
        iterations together bring less than the square of that share.
        """
        progress = _Progress(self.objective(penalty), start, stall)
        theta, path = start, progress.path
        while (left := max_iter + 1 - len(path)) > 0:
            before = path[-1]
            try:
                run = self.whitening.minimize(
                    progress.objective, theta, left, tol, progress.stalled
                )
                theta = run.x
            except _Stalled:
                theta = progress.lowest
                if not progress.stalled(progress.least):
                    continue
            # A run resolves gains only relative to its first value, which a stiff penalty inflates.
            if abs(before) <= 10 * abs(path[-1]):
                break
        return Descent(theta, np.array(path))


def descend_plainly(
    design: Design, D: Array, penalty: Objective, start: Array, max_iter: int
) -> Descent:
    """As `Solver.descend`, but as the papers do: in the given coordinates, and to the very end."""
    objective = add(data_loss(design, D), on_features(design, penalty))
    value, gradient = objective(start)
    path = [value]

    def record(theta: Array, value: float) -> bool:
        path.append(value)
        return False

    theta = scipy_lbfgs(objective, start, max_iter, stop=record).x
    warn_if_stuck(start, theta, gradient)
    return Descent(theta, np.array(path))
