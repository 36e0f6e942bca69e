"""AA-kNN, derived in chapter 11."""

from typing import Self

import numpy as np
from scipy import sparse

from ldl_lit.baselines import knn_predict
from ldl_lit.estimators.base import LDLEstimator
from ldl_lit.fitting.design import rescale
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.parameters import integer


class AAkNN(LDLEstimator):
    """The mean distribution of the k nearest training rows, on the features as given.

    Parameters
    ----------
    k : int, default=5
        Number of neighbours. All rows are used if there are fewer.

    Attributes
    ----------
    rows_ : {ndarray, sparse matrix} of shape (n, q)
        The training features, less `shift_`.
    distributions_ : ndarray of shape (n, c)
    """

    _rules = {"k": integer(1)}

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: Matrix, y: Matrix = None, *, D: Matrix = None) -> Self:  # type: ignore[override]
        """Store the examples. There is no sum over rows, and so no `sample_weight`.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n, q)
        y, D : array-like of shape (n, c)
            The distributions, under either name.

        Returns
        -------
        self
        """
        return super().fit(X, y, D=D)

    def _shifted(self, X: Matrix) -> Matrix:
        Z = rescale(X, self.shift_, np.ones(X.shape[1]))
        return Z if sparse.issparse(Z) else np.ascontiguousarray(Z)

    def _fit(self, X: Matrix, D: Array, weights: Array) -> None:
        # Distances are computed from squares, which lose their digits far from the origin.
        self.shift_ = np.zeros(X.shape[1]) if sparse.issparse(X) else np.median(X, axis=0)
        self.rows_ = self._shifted(X)
        self.distributions_ = D.copy()

    def _predict(self, X: Matrix) -> Array:
        k = min(self.k, len(self.distributions_))
        return knn_predict(self.rows_, self.distributions_, self._shifted(X), k)
