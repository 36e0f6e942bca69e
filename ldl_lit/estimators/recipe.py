"""Any way of learning, as an estimator that `compare` can copy."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from ldl_lit.validation import Array


class Recipe(BaseEstimator):
    """A function that learns, as an estimator. It suits models that scikit-learn cannot clone.

    It checks no input, and takes no weights.

    Parameters
    ----------
    learn : callable
        ``learn(X, D)`` gives an object with `predict`, or a function that predicts.

    Attributes
    ----------
    model_ : object
        What `learn` gave.
    """

    def __init__(self, learn: Callable[[Array, Array], Any]) -> None:
        self.learn = learn

    def fit(self, X: Array, y: Array) -> Self:
        """Follow the recipe."""
        self.model_ = self.learn(X, y)
        if not callable(getattr(self.model_, "predict", self.model_)):
            raise TypeError(f"learn(X, D) must return the fitted model, not {self.model_!r}.")
        return self

    def predict(self, X: Array) -> Array:
        """The distributions of new rows."""
        return np.asarray(getattr(self.model_, "predict", self.model_)(X))
