"""Time and memory as the data grows. Each case is fitted in a fresh process."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

import ldl_lit
from benchmarks.worker import SHORT, Worker, save
from ldl_lit import plots
from ldl_lit.datasets import load_dataset
from ldl_lit.validation import Array, Matrix

LINEAR = ["BFGSLLD", "COSLDL", "LDLSCL"]
BENDING = ["KernelMaxEnt", "ForestLDL", "StackedLDL"]
NOT_ON_PLAIN_DATA = ["LDLEstimator", "Recipe", "IncompleteMaxEnt"]
ESTIMATORS = [
    name
    for name in ldl_lit.__all__
    if hasattr(getattr(ldl_lit, name), "fit") and name not in NOT_ON_PLAIN_DATA
]
SHAPES = {
    "small": (200, 10, 4),
    "usual": (2465, 24, 18),
    "rows x10": (24_650, 24, 18),
    "features x10": (2465, 240, 18),
    "labels x10": (2465, 24, 180),
}


def synthetic(n: int, q: int, c: int, density: float | None = None) -> tuple[Matrix, Array]:
    """Scores with a linear signal and as much noise; dense features share a common factor."""
    rng = np.random.default_rng(0)
    if density:
        X = sparse.random_array((n, q), density=density, rng=rng, format="csr")
    else:
        X = rng.normal(size=(n, q)) + rng.normal(size=(n, 1))
    signal = X @ rng.normal(size=(q, c))
    return X, softmax(0.3 * (signal / signal.std() + rng.normal(size=(n, c))), axis=1)


def measure(case: str, X: Matrix, D: Array, methods: list[str]) -> Iterator[dict[str, Any]]:
    size = (X.data.nbytes + X.indices.nbytes if sparse.issparse(X) else X.nbytes) + D.nbytes
    with TemporaryDirectory() as scratch:
        folder = save(Path(scratch) / "data", X=X, D=D)
        for method in methods:
            with Worker(method, folder) as worker:
                fits = [worker.fit()]
                fits += [worker.fit() for _ in range(2 if fits[0]["seconds"] < SHORT else 0)]
            figures = pd.DataFrame(fits).median().to_dict()
            yield {"case": case, "method": method, "input MB": size / 1e6, **figures}


def _with_gaps(D: Array) -> Array:
    return np.where(np.random.default_rng(0).random(D.shape) < 0.4, np.nan, D)


def estimators() -> pd.DataFrame:
    """Every estimator on a small table, on Yeast-alpha's shape, and on ten times each side."""
    rows = []
    for case, shape in SHAPES.items():
        X, D = synthetic(*shape)
        methods = [name for name in ESTIMATORS if (name, case) != ("PTSVM", "labels x10")]
        rows += [*measure(case, X, D, methods)]
        rows += [*measure(case, X, _with_gaps(D), ["IncompleteMaxEnt"])]
    return pd.DataFrame(rows)


def growth(figure: Path) -> pd.DataFrame:
    """Up to a hundred times Yeast-alpha's rows."""
    sizes = [2465, 24_650, 246_500]
    table = pd.DataFrame(
        row for n in sizes for row in measure(f"{n} rows", *synthetic(n, 24, 18), LINEAR + BENDING)
    )
    for ax, column in zip(plots.panels(2), ["seconds", "peak MB"], strict=True):
        curves = {method: rows[column] for method, rows in table.groupby("method", sort=False)}
        axes = {"xscale": "log", "yscale": "log", "xlabel": "rows", "ylabel": column}
        plots.lines(ax, sizes, curves, marker="o", **axes)
    plt.savefig(figure)
    return table


def large() -> pd.DataFrame:
    """The largest shapes that users are likely to bring."""
    movie = load_dataset("Movie")
    return pd.DataFrame(
        [
            *measure("Human Gene's shape", *synthetic(30_542, 36, 68), LINEAR),
            *measure("Movie, dense", movie.data, movie.target, LINEAR),
            *measure("Movie, sparse", sparse.csr_array(movie.data), movie.target, LINEAR),
            *measure("a million rows", *synthetic(1_000_000, 24, 18), LINEAR[:1]),
            *measure("50,000 sparse features", *synthetic(10_000, 50_000, 6, 1e-3), LINEAR),
        ]
    )
