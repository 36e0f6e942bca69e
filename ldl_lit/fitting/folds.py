"""The one place that decides which training rows are held out or sampled for tuning."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold


def folds(n: int, k: int, rng: np.random.Generator | None = None) -> list[Any]:
    """k masks that each hold out every k-th of n rows, after a shuffle if `rng` is given."""
    order = np.arange(n) if rng is None else rng.permutation(n)
    return [order % k == fold for fold in range(k)]


def stratified_folds(classes: Any, k: int) -> list[Any]:
    """k masks that each hold out an equal share of every class."""
    splits = StratifiedKFold(k).split(classes, classes)
    return [np.isin(np.arange(len(classes)), held) for _, held in splits]


def tuning_rows(n: int, enough: int) -> slice:
    """Evenly spaced rows, at most `enough` of them, on which to tell candidates apart."""
    return slice(0, None, 1 + n // enough)
