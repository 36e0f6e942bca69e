"""Plumbing shared by the estimators: types, input checks and the layout of the feature matrix."""

from ldl_lit.base.arrays import (
    Array,
    Matrix,
    Seed,
    as_table,
    check_weights,
    locate,
    make_rng,
)
from ldl_lit.base.design import Design, rescale
from ldl_lit.base.distances import manhattan, squared_euclidean
from ldl_lit.base.estimator import CheckedEstimator
from ldl_lit.base.rules import FLAG, choice, integer, number
from ldl_lit.base.threads import one_thread

__all__ = [
    "FLAG",
    "Array",
    "CheckedEstimator",
    "Design",
    "Matrix",
    "Seed",
    "as_table",
    "check_weights",
    "choice",
    "integer",
    "locate",
    "make_rng",
    "manhattan",
    "number",
    "one_thread",
    "rescale",
    "squared_euclidean",
]
