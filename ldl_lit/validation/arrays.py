"""Turn what users pass into float arrays, or say where the first bad value is."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array

Array: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any  # a dense array, a SciPy sparse matrix or, at the public surface, a table
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None


def make_rng(seed: Seed) -> np.random.Generator:
    """A generator for `seed`. None gives fresh entropy, never NumPy's global state."""
    if isinstance(seed, np.random.RandomState):
        seed = int(seed.randint(2**31 - 1))
    return np.random.default_rng(seed)


def locate(row: int, column: int, source: object) -> str:
    """A position counted from 0, with the column's name if `source` has named columns."""
    names = getattr(source, "columns", None)
    suffix = "" if names is None else f" ({names[column]!r})"
    return f"row {row}, column {column}{suffix}"


def refuse_text(source: object, name: str) -> None:
    """Raise for the first cell of a rectangular table that is missing or not a number."""
    cells = np.asarray(source, dtype=object)
    if cells.ndim != 2:
        return
    for (row, column), cell in np.ndenumerate(cells):
        try:
            float(cell)
        except (TypeError, ValueError):
            where = locate(row, column, source)
            raise ValueError(f"{name} holds {cell!r} at {where}, which is not a number.") from None


def refuse_non_finite(table: Matrix, name: str, source: object) -> None:
    """Raise for the first NaN or infinity of a dense or sparse table."""
    values = table.data if sparse.issparse(table) else table
    if np.isfinite(values).all():
        return
    cells = sparse.coo_array(table)
    first = np.flatnonzero(~np.isfinite(cells.data))[0]
    kind = "NaN" if np.isnan(cells.data[first]) else "infinity"
    where = locate(cells.row[first], cells.col[first], source)
    raise ValueError(f"{name} contains {kind} at {where}. Fill it in or drop the row.")


def as_table(source: Matrix, name: str) -> Array:
    """`source` as a finite, dense float64 array with rows and at least two label columns."""
    try:
        table = np.asarray(source.toarray() if sparse.issparse(source) else source)
        table = table if np.iscomplexobj(table) else table.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        refuse_text(source, name)
        raise ValueError(f"{name} is not a table of numbers: {error}") from None
    if np.iscomplexobj(table):
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if table.ndim != 2:
        raise ValueError(
            f"{name} must be 2-D, with one column per label, but it is {table.ndim}-D. "
            "Class labels can be one-hot encoded first."
        )
    if table.shape[1] < 2:
        raise ValueError(f"{name} has a single label or none; a distribution needs at least 2.")
    if len(table) == 0:
        raise ValueError(f"{name} has no rows.")
    refuse_non_finite(table, name, source)
    return table


def check_features(X: Matrix, q: int | None = None) -> Array:
    """X as a finite, dense n x q array, stored column by column."""
    table = check_array(X, dtype=np.float64, order="F", ensure_all_finite=False, input_name="X")
    refuse_non_finite(table, "X", X)
    if q not in (None, table.shape[1]):
        raise ValueError(f"X has {table.shape[1]} features, but the model was fitted on {q}.")
    return table


def check_weights(sample_weight: ArrayLike | None, n: int) -> Array:
    """One finite, non-negative weight for each of `n` rows; all ones by default."""
    if sample_weight is None:
        return np.ones(n)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n} rows.")
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise ValueError(
            f"sample_weight is {weights[bad[0]]} at row {bad[0]}; "
            "weights must be finite and not negative."
        )
    if not weights.any():
        raise ValueError("sample_weight is all zero; at least one weight must be non-zero.")
    return weights
