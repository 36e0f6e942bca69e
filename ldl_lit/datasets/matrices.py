"""Features and labels from the variables of an npz or MATLAB file. Nothing is unpickled."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ldl_lit.datasets.slips import WAY_ROUND, refuse_odd_share
from ldl_lit.fitting.storage import dense
from ldl_lit.validation import Array, Matrix, check_amounts
from ldl_lit.validation.arrays import refuse_non_finite


def _variables(path: Path, names: list[str]) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        with path.open("rb") as file:
            stored = (
                loadmat(file, spmatrix=False) if path.suffix.lower() == ".mat" else np.load(file)
            )
            present = [key for key in stored if not key.startswith("__")]
            found = {name: stored[name] for name in names if name in present}
    except NotImplementedError:
        raise ValueError(
            "this is a MATLAB v7.3 file. Re-save it in MATLAB with save('name.mat', '-v7')."
        ) from None
    except Exception as error:  # each parser has its own family of errors for a damaged file
        raise ValueError(f"not a {path.suffix} file of numeric arrays ({error}).") from None
    for name in names:
        if name not in found:
            raise ValueError(
                f"there is no variable {name!r}, only {present}. "
                "Name yours with features= and labels=."
            )
        if found[name].dtype.kind not in "biuf" or found[name].ndim not in (1, 2):
            raise ValueError(f"the variable {name!r} is not a matrix of real numbers.")
    return found


def _side_by_side(parts: dict[str, Any]) -> tuple[Matrix, list[str]]:
    names = [
        name if part.shape[1] == 1 else f"{name}[{k}]"
        for name, part in parts.items()
        for k in range(part.shape[1])
    ]
    if any(map(sparse.issparse, parts.values())):
        return sparse.hstack(
            [sparse.csr_array(p, dtype=float) for p in parts.values()], "csr"
        ), names
    return np.ascontiguousarray(np.hstack(list(parts.values())), dtype=float), names


def _refuse_transposed(X: Matrix, amounts: Array) -> None:
    n, c = amounts.shape
    rows_whole, columns_whole = (np.ptp(s) < 0.02 * s.max() for s in map(amounts.sum, (1, 0)))
    if X.shape[1] == c >= n and (columns_whole > rows_whole or c > 2 * n and not rows_whole):
        raise ValueError(
            f"this would be {n} examples with {c} features and {c} labels. Is it transposed? "
            f"Each variable needs one row per example. {WAY_ROUND}"
        )


def matrix_arrays(
    path: Path, labels: list[str], features: list[str], as_frame: bool, trust: bool
) -> tuple[Matrix, list[str], pd.DataFrame]:
    """X, the names of its columns, and the label amounts."""
    if shared := set(labels) & set(features):
        raise ValueError(f"{shared.pop()!r} cannot be both a feature and a label.")
    found = _variables(path, features + labels)
    found = {name: part[:, None] if part.ndim == 1 else part for name, part in found.items()}
    if len({part.shape[0] for part in found.values()}) > 1:
        shapes = ", ".join(f"{name} is {part.shape}" for name, part in found.items())
        raise ValueError(f"each variable needs one row per example, but {shapes}. Transpose?")
    X, feature_names = _side_by_side({name: found[name] for name in features})
    amounts, label_names = _side_by_side({name: found[name] for name in labels})
    amounts = dense(amounts)
    amounts[np.isnan(amounts).all(axis=1)] = 0
    check_amounts(amounts + ~amounts.any(axis=1, keepdims=True), "labels")
    if not trust:
        _refuse_transposed(X, amounts)
        refuse_odd_share(amounts, np.arange(len(amounts)))
    if as_frame:
        X = pd.DataFrame(dense(X), columns=feature_names)
    else:
        refuse_non_finite(X, "features", X)
    return X, feature_names, pd.DataFrame(amounts, columns=label_names)
