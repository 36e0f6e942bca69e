"""Dense or sparse is decided by the numbers, so that the container cannot change a model."""

from typing import Any

import numpy as np
from scipy import sparse

from ldl_lit.validation import Array, Matrix


def _suits_sparse(X: Matrix) -> bool:
    cells = X.shape[0] * X.shape[1]
    if cells <= 10**6:
        return False
    filled = np.count_nonzero(X.data if sparse.issparse(X) else X)
    return bool(filled < (0.05 if cells < 5 * 10**7 else 0.3) * cells)


def dense(X: Matrix) -> Array:
    """X as an ordinary array."""
    return X.toarray() if sparse.issparse(X) else X


def stored(X: Matrix) -> Matrix:
    """X as a private CSR array if it is large and mostly zeros, and otherwise dense."""
    if not _suits_sparse(X):
        return dense(X)
    X = sparse.csr_array(X, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def stored_like(X: Matrix, model: Matrix) -> Matrix:
    """X in the same form as `model`."""
    return sparse.csr_array(X) if sparse.issparse(model) else dense(X)


def with_rows(X: Matrix, rows: Any, values: Array) -> Matrix:
    """A copy of X in which these rows have other values."""
    if not sparse.issparse(X):
        X = X.copy()
        X[rows] = values
        return X
    sources = np.arange(X.shape[0])
    sources[rows] = X.shape[0] + np.arange(len(rows))
    return sparse.vstack([X, sparse.csr_array(values)], format="csr")[sources]


def for_scikit_learn(X: Matrix) -> Matrix:
    """X row by row, or with the 32-bit indices that compiled distances need."""
    if not sparse.issparse(X):
        return np.ascontiguousarray(X)
    X = sparse.csr_matrix(X, copy=True)
    return sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)


def cells_per_row(X: Matrix) -> int:
    """How many numbers are held for an average row."""
    return 1 + (X.nnz // max(X.shape[0], 1) if sparse.issparse(X) else X.shape[-1])


def order_statistics(X: Matrix, ranks: list[int]) -> Array:
    """``np.sort(X, axis=0)[ranks]``, with neither a dense nor a sorted copy of all of X."""
    n, q = X.shape
    if not sparse.issparse(X):
        width = 1 + 10**6 // n
        parts = [np.sort(X[:, k : k + width].T.copy())[:, ranks] for k in range(0, q, width)]
        return np.vstack(parts).T
    X = sparse.csc_array(X)
    filled = np.diff(X.indptr)
    columns = np.repeat(np.arange(q), filled)
    values = np.append(X.data[np.lexsort((X.data, columns))], 0.0)
    negative = np.bincount(columns[X.data < 0], minlength=q)
    rank = np.array(ranks)[:, None]
    after_zeros = rank - (n - filled)
    place = X.indptr[:-1] + np.where(rank < negative, rank, after_zeros)
    return values[np.where((rank < negative) | (after_zeros >= negative), place, -1)]


def medians(X: Matrix) -> Array:
    """The middle value of each column. Subtracting it leaves a sparse column sparse."""
    n = X.shape[0]
    return order_statistics(X, [(n - 1) // 2, n // 2]).mean(axis=0)
