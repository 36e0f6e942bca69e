"""Say so when an optimiser hands back its start as if that were a fit."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ldl_lit.validation.arrays import Array


def warn_if_stuck(start: Array, end: Array, gradient: Array) -> None:
    """Warn if a fit ended where it began, although the `gradient` there is not small."""
    if np.allclose(start, end, rtol=0, atol=1e-8) and np.abs(gradient).max() > 1e-2:
        warnings.warn(
            "L-BFGS could not leave its start, so nothing was fitted. The start may lie on a jump "
            "of the objective: try another start, or a weaker penalty.",
            ConvergenceWarning,
            stacklevel=4,
        )
