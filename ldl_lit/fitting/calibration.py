"""The one place that shrinks overconfident scores, judging by held-out rows."""

import numpy as np
from scipy.optimize import minimize

from ldl_lit.refinements import calibration_loss
from ldl_lit.validation import Array


def calibrate(
    fixed: Array, doubtful: Array, D: Array, weights: Array, intercept: bool
) -> tuple[float, Array]:
    """The a in [0, 1] and b (c) that minimise the KL of the scores ``fixed + a doubtful + b``."""
    c = D.shape[1]
    tables = [np.asfortranarray(table) for table in (fixed, doubtful, D)]
    x = minimize(
        calibration_loss,
        np.zeros(1 + c),
        args=(*tables, weights / weights.sum()),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, 1)] + [(None, None) if intercept else (0, 0)] * c,
        options={"ftol": 1e-13, "gtol": 1e-8},
    ).x
    return float(x[0]), x[1:]
