"""Check what a user's own penalty or loss returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ldl_lit.validation.arrays import Array


def checked_penalty(penalty: Callable[..., Any], theta: Array) -> tuple[float, Array]:
    """``penalty(theta)``, which must be a finite number and a gradient of theta's shape."""
    result = penalty(theta.copy())
    if not isinstance(result, tuple | list) or len(result) != 2 or np.ndim(result[0]) != 0:
        raise ValueError("penalty(theta) must return two things: a number and its gradient.")
    value, gradient = float(result[0]), np.asarray(result[1], dtype=float)
    if gradient.shape != theta.shape:
        raise ValueError(
            f"The penalty's gradient has shape {gradient.shape}, but theta has {theta.shape}."
        )
    if not (np.isfinite(value) and np.isfinite(gradient).all()):
        raise ValueError(
            "The penalty or its gradient is NaN or infinite. Is there a 0/0, or can the "
            "penalty fall without limit?"
        )
    return value, gradient


def checked_loss(loss: Callable[..., Any], P: Array, D: Array) -> tuple[Array, Array]:
    """``loss(P, D)``, which must be a finite value for each row and a derivative of P's shape."""
    result = loss(P.copy("K"), D.copy("K"))
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise ValueError("loss(P, D) must return two things: each row's loss, and its derivative.")
    losses, Q = (np.asarray(part, dtype=float) for part in result)
    if (losses.shape, Q.shape) != ((len(P),), P.shape):
        raise ValueError(
            f"loss(P, D) must return a loss for each row, of shape {(len(P),)}, and the derivative "
            f"by P, of shape {P.shape}. It returned the shapes {losses.shape} and {Q.shape}."
        )
    if not (np.isfinite(losses).all() and np.isfinite(Q).all()):
        raise ValueError(
            "The loss or its derivative is NaN or infinite. Does it take the logarithm of a true "
            "degree of 0, or divide by one?"
        )
    return losses, Q
