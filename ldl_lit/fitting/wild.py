"""Training rows with values far beyond all others, such as a slip of units or a code like 9999."""

from typing import Any

import numpy as np
from scipy import sparse

from ldl_lit.fitting.storage import dense, order_statistics, stored, with_rows
from ldl_lit.validation import Array, Matrix

FEW = 3  # so many values can be wild on each side of a column; more are taken to be real


def _reach(span: Array, middle_half: Array) -> Array:
    """How far outside a usual range of length `span` a value is wild. Long tails reach further."""
    span = np.where(span > 0, span, np.nan)  # nothing is wild beside a constant
    tails = span / np.maximum(middle_half, span / 11)
    return span * np.maximum(tails**2 / 6, 1.5)


def _standing_out(excess: Array) -> Any:
    """The rows beyond reach. If there are many, that is this table's nature, and few stand out."""
    many = max(FEW, len(excess) // 50)
    typical = np.sort(excess)[-1 - many]
    return np.flatnonzero(excess > (10 * typical if typical > 1 else 1))


def tame(X: Matrix) -> tuple[Matrix, Any]:
    """X with the unusual values of its wild rows set to their column's median, and those rows.

    A column's usual range leaves out its few highest and lowest values. A row is wild if it has a
    value far outside that range: on a bell curve of 200 values, about 9 standard deviations from
    the centre, and in a column of incomes much more.
    """
    n = X.shape[0]
    if n < 20:
        return X, np.arange(0)
    X, few = stored(X), min(FEW, n // 20)
    ranks = [0, few, n // 4, n // 2, n - 1 - n // 4, n - 1 - few, n - 1]
    least, low, first, median, third, high, most = order_statistics(X, ranks)
    reach = _reach(high - low, third - first)
    suspects = np.flatnonzero((least < low - reach) | (most > high + reach))
    if not len(suspects):
        return X, suspects
    excess, columns = np.zeros(n), X.tocsc() if sparse.issparse(X) else X
    for k in suspects:
        values = dense(columns[:, [k]]).ravel()
        excess = np.maximum(excess, np.maximum(low[k] - values, values - high[k]) / reach[k])
    rows = _standing_out(excess)
    old = dense(X[rows])
    return with_rows(X, rows, np.where((old < low) | (old > high), median, old)), rows
