"""The base class of the baselines that predict degrees directly, and calibrate them afterwards."""

from copy import copy
from typing import ClassVar, Self

import numpy as np

from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.calibration import Calibration, calibrate_by_folds
from ldl_lit.fitting.examples import Examples
from ldl_lit.validation import Array, Matrix


class CalibratedEstimator(LDLEstimator):
    """An estimator whose plain predictions are pulled towards the mean if `calibrate` is set.

    A subclass writes ``_fit_plain(examples)`` and ``_predict_plain(X)``.
    """

    calibrate: bool
    calibration_: Calibration | None
    members_: list[Self]

    # A new fit of an erratic method is too unlike those on the folds for their calibration to
    # hold. It predicts with the average of those very fits.
    _erratic: ClassVar[bool] = False

    def _fit_plain(self, examples: Examples) -> None:
        raise NotImplementedError

    def _predict_plain(self, X: Matrix) -> Array:
        raise NotImplementedError

    def _tames(self) -> bool:
        return self.calibrate

    @property
    def _predictors(self) -> list[Self]:
        return self.members_ or [self]

    def _fit_member(self, training: Examples) -> Self:
        member = copy(self)
        member.calibration_, member.members_ = None, []
        member._fit_plain(training)
        return member

    def _learn(self, examples: Examples) -> None:
        self.calibration_, self.members_ = None, []

        def predict_held_out(training: Examples, X: Matrix) -> Array:
            member = self._fit_member(training)
            if self._erratic:
                self.members_.append(member)
            return member._predict_in_blocks(X)

        if self.calibrate:
            self.calibration_ = calibrate_by_folds(examples, predict_held_out)
        if not self.members_:
            self._fit_plain(examples)

    def _predict(self, X: Matrix) -> Array:
        if self.calibration_ is None:
            return self._predict_plain(X)
        plain = (member._predict_plain(X) for member in self._predictors)
        return np.mean([self.calibration_.apply(P) for P in plain], axis=0)
