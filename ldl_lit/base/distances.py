"""Distances between the rows of two matrices, each of them dense or sparse."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances

from ldl_lit.base.arrays import Array, Matrix


def manhattan(A: Matrix, B: Matrix) -> Array:
    """``sum |a - b|`` for every row a of A and b of B."""
    if not (sparse.issparse(A) or sparse.issparse(B)):
        return cdist(np.ascontiguousarray(A), np.ascontiguousarray(B), "cityblock")
    # Rebuilt from their parts, the matrices get the 32-bit indices that scikit-learn needs.
    pair = [sparse.csr_matrix(M, copy=True) for M in (A, B)]
    return manhattan_distances(
        *(sparse.csr_matrix((M.data, M.indices, M.indptr), M.shape) for M in pair)
    )


def squared_euclidean(A: Matrix, B: Matrix) -> Array:
    """``sum (a - b)^2`` for every row a of A and b of B."""
    return euclidean_distances(A, B, squared=True)
