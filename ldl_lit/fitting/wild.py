"""Values far beyond all others in the training rows, such as a slip of units or a code of 9999."""

from typing import Any, NamedTuple

import numpy as np

from ldl_lit.fitting.storage import dense, order_statistics, stored, with_rows
from ldl_lit.validation import Array, Matrix

FEW = 3  # so many values can be wild on each side of a column; more are taken to be real
ENOUGH = 10  # a column needs so many values off its commonest to show what is usual


class Fences(NamedTuple):
    """Each column's usual range and median, and how far outside a value is wild in `columns`."""

    low: Array
    high: Array
    median: Array
    columns: Any
    reach: Array

    def excess(self, X: Matrix) -> Array:
        """For each row, its furthest step outside a usual range, in reaches."""
        excess, width = np.zeros(X.shape[0]), 1 + 10**6 // X.shape[0]
        for start in range(0, len(self.columns), width):
            k = self.columns[start : start + width]
            values = dense(X[:, k])
            steps = np.maximum(self.low[k] - values, values - self.high[k]) / self.reach[k]
            excess = np.maximum(excess, steps.max(axis=1))
        return excess

    def tame(self, X: Matrix) -> tuple[Matrix, Any]:
        """X with the unusual values of its wild rows set to their column's median; those rows."""
        rows = np.flatnonzero(self.excess(X) > 1)
        if not len(rows):
            return X, rows
        old = dense(X[rows])
        unusual = (old < self.low) | (old > self.high)
        return with_rows(X, rows, np.where(unusual, self.median, old)), rows


def find_fences(X: Matrix) -> Fences | None:
    """The fences of the columns that have wild values, if there are any.

    A column's usual range leaves out its few highest and lowest values. On a bell curve of 200
    values, wild is about 9 standard deviations from the centre. Long tails reach much further.
    """
    n = X.shape[0]
    if n < 8:
        return None
    X, ranks = stored(X), [0, min(FEW, max(n // 20, 1)), min(ENOUGH, n // 4), n // 4]
    ordered = order_statistics(X, [*ranks, n // 2, *(n - 1 - rank for rank in ranks[::-1])])
    least, low, inner_low, first, median, third, inner_high, high, most = ordered
    span = np.where(inner_high > inner_low, high - low, np.nan)
    tails = span / np.maximum(third - first, span / 11)
    reach = span * np.maximum(tails**2 / 6, 1.5 if n >= 20 else 5)
    size = np.maximum(-least, most)
    thin = np.isnan(span) & (median == 0) & (size > 0)
    if thin.sum() >= ENOUGH:  # rare words and categories are judged by their peers
        reach[thin] = 8 * np.quantile(size[thin], 0.9)
    furthest = np.maximum(low - least, most - high)
    if not np.any(furthest > reach):
        return None
    fences = Fences(low, high, median, np.flatnonzero(furthest > reach), reach)
    typical = np.sort(fences.excess(X))[-1 - max(FEW, n // 50)]
    if typical > 1:  # so many rows are far out that it is the table's nature
        reach = 10 * typical * reach
    columns = np.flatnonzero(furthest > reach)
    return fences._replace(columns=columns, reach=reach) if len(columns) else None
