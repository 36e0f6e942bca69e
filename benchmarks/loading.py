"""What comes before the first fit: the import, and the reading of a file."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, savemat

import ldl_lit
from benchmarks.calls import seconds
from benchmarks.growth import synthetic
from ldl_lit.datasets import read_dataset

LABELS = [f"label {j}" for j in range(6)]
IMPORTS = {
    "ldl_lit": "import ldl_lit",
    "scikit-learn's base class alone": "import sklearn.base",
    "scikit-learn's parts that BFGSLLD uses": (
        "import sklearn.base, sklearn.linear_model, sklearn.metrics, sklearn.model_selection"
    ),
}


def _import_time(statement: str) -> float:
    program = f"from time import perf_counter as now; t = now(); {statement}; print(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", program]))


def imports() -> pd.DataFrame:
    """Medians of alternating turns in fresh processes, with the bytecode that an install makes."""
    compileall.compile_dir(Path(ldl_lit.__file__).parent, quiet=1)
    turns = [{name: _import_time(line) for name, line in IMPORTS.items()} for _ in range(15)]
    medians = pd.DataFrame(turns).median().rename_axis("import")
    return pd.DataFrame(
        {"seconds": medians, "ours/this": medians["ldl_lit"] / medians}
    ).reset_index()


def _votes(n: int, q: int, digits: int) -> pd.DataFrame:
    (X, D), rng = synthetic(n, q, len(LABELS)), np.random.default_rng(1)
    votes = pd.DataFrame(rng.multinomial(rng.integers(10, 50, n), D), columns=LABELS)
    return pd.DataFrame(X.round(digits)).add_prefix("x").join(votes)


def _text_files() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any], dict[str, Any]]]:
    """A name, a table, the options of pandas, and ours."""
    long = _votes(200_000, 20, 4)
    yield "200 x 10", _votes(200, 10, 4), {}, {}
    yield "200,000 x 20", long, {}, {}
    yield "200,000 x 20, all digits", _votes(200_000, 20, 17), {}, {}
    yield "200,000 x 20, decimal commas", long, {"sep": ";", "decimal": ","}, {}
    yield "500 x 4,000", _votes(500, 4000, 4), {}, {}
    names = {"name": "song " + long.index.astype(str), "genre": np.where(long["x0"] > 0, "a", "b")}
    frame = {"index": "name", "as_frame": True}
    yield "200,000 x 20, with ids and text", long.assign(**names), {}, frame
    percent = long.assign(x0=long["x0"].astype(str) + " %", x1=long["x1"].map("{:,.1f}".format))
    percent.loc[0, "x1"] = "1,200.5"
    yield "200,000 x 20, read cell by cell", percent, {}, {}


def _races(folder: Path) -> Iterator[tuple[str, Any, Any]]:
    for name, table, theirs, ours in _text_files():
        table.to_csv(path := folder / "table.csv", index=False, **theirs)
        yield (
            name,
            partial(read_dataset, path, LABELS, **ours),
            partial(pd.read_csv, path, **theirs),
        )
    _votes(10_000, 20, 4).to_excel(path := folder / "table.xlsx", index=False)
    yield "10,000 x 20, xlsx", partial(read_dataset, path, LABELS), partial(pd.read_excel, path)
    X, D = synthetic(200_000, 20, 6)
    savemat(path := folder / "arrays.mat", {"features": X, "labels": D})
    yield "200,000 x 20, mat", partial(read_dataset, path), partial(loadmat, path)


def readers() -> pd.DataFrame:
    """`read_dataset` beside the plain reader of each format. A size is rows x features."""
    with TemporaryDirectory() as scratch:
        rows = [(name, *map(seconds, calls)) for name, *calls in _races(Path(scratch))]
    table = pd.DataFrame(rows, columns=["file", "our s", "plain s"])
    return table.assign(ratio=table["our s"] / table["plain s"])
