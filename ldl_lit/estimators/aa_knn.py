"""AA-kNN, derived in chapter 11."""

import numpy as np

from ldl_lit.baselines import knn_predict
from ldl_lit.estimators.calibrated import CalibratedEstimator
from ldl_lit.fitting.design import shifted
from ldl_lit.fitting.examples import Examples
from ldl_lit.fitting.storage import cells_per_row, medians, stored, stored_like
from ldl_lit.validation import Array, Matrix
from ldl_lit.validation.parameters import FLAG, integer


class AAkNN(CalibratedEstimator):
    """The mean distribution of the k nearest training rows, on the features as given.

    With `sample_weight`, it is their weighted mean.

    Parameters
    ----------
    k : int, default=5
        Number of neighbours. All rows are used if there are fewer.
    calibrate : bool, default=True
        Tame wild rows, and pull the degrees towards the mean as far as held-out rows ask.
        A row and its accidental copies then count as one neighbour.

    Attributes
    ----------
    calibration_ : `fitting.calibration.Calibration` or None
        Its factor `a` is 0 if the method could not be shown to beat the mean.
    rows_ : {ndarray, sparse matrix} of shape (n, q)
        The training features, less `shift_`.
    distributions_ : ndarray of shape (n, c)
    weights_ : ndarray of shape (n,)
    """

    _rules = {"calibrate": FLAG, "k": integer(1)}

    def __init__(self, k: int = 5, *, calibrate: bool = True) -> None:
        self.k = k
        self.calibrate = calibrate

    def _cells_per_row(self) -> int:
        k = min(self.k, len(self.weights_))
        return k * self.n_labels_ + cells_per_row(self.rows_)

    def _fit_plain(self, examples: Examples) -> None:
        if self.calibrate:
            examples = examples.without_copies()
            # Among equally near rows the first ones count, which is unfair in a sorted table.
            shuffle = np.random.default_rng(0).permutation(len(examples.D))
            examples = examples.take(np.argsort(shuffle[examples.units.places]))
        X = stored(examples.X)
        self.shift_ = medians(X)
        self.rows_ = shifted(X, self.shift_)
        self.distributions_, self.weights_ = examples.D.copy(), examples.weights.copy()

    def _predict_plain(self, X: Matrix) -> Array:
        Z = shifted(stored_like(X, self.rows_), self.shift_)
        votes = self.weights_[:, None] * self.distributions_
        totals = knn_predict(self.rows_, votes, Z, min(self.k, len(votes)))
        return totals / totals.sum(axis=1, keepdims=True)
