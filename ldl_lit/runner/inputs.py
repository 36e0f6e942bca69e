"""The forms in which `compare` takes methods and data sets."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import Bunch

from ldl_lit.datasets import load_dataset
from ldl_lit.validation import Matrix


def _by_name(pairs: list[tuple[str, Any]], kind: str) -> dict[str, Any]:
    names = [name for name, _ in pairs]
    if not names:
        raise ValueError(f"There are no {kind} to compare.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"Two {kind} are called {name!r}. Pass a dict with distinct names.")
    return dict(pairs)


def _seeded(estimator: Any) -> Any:
    """A copy with each unset seed fixed: a worker's global generator must not matter."""
    estimator = clone(estimator, safe=False)
    params = estimator.get_params() if hasattr(estimator, "get_params") else {}
    unset = [k for k, v in params.items() if k.split("__")[-1] == "random_state" and v is None]
    return estimator.set_params(**dict.fromkeys(unset, 0)) if unset else estimator


def named_methods(methods: Any, **always: Any) -> dict[str, Any]:
    """Seeded copies of the estimators by name, followed by those in `always`."""
    if not isinstance(methods, Mapping):
        listed = [methods] if hasattr(methods, "fit") else methods
        methods = _by_name([(type(m).__name__, m) for m in listed], "methods")
    for name, estimator in always.items():
        if not isinstance(methods.get(name, estimator), type(estimator)):
            raise ValueError(f"The name {name!r} is kept for {type(estimator).__name__}.")
    return {name: _seeded(estimator) for name, estimator in {**methods, **always}.items()}


def named_datasets(datasets: Any) -> dict[str, tuple[Matrix, Matrix]]:
    """(X, D) by name, from benchmark names, Bunches or pairs, alone or in a list or dict."""
    is_pair = isinstance(datasets, tuple) and not isinstance(datasets[0], str | Bunch | tuple)
    if is_pair or isinstance(datasets, str | Bunch):
        datasets = [datasets]
    pairs = []
    items = datasets.items() if isinstance(datasets, Mapping) else ((None, d) for d in datasets)
    for name, item in items:
        data = load_dataset(item) if isinstance(item, str) else item
        X, D = (data.data, data.target) if isinstance(data, Bunch) else data
        if not hasattr(X, "iloc"):
            X = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
        pairs.append((getattr(data, "name", "data") if name is None else name, (X, D)))
    return _by_name(pairs, "data sets")


def take_rows(X: Matrix, rows: Any) -> Matrix:
    """Rows by position. A DataFrame stays one, for pipelines that pick columns by name."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
