"""python-ldl's newer methods beside our defaults, through `compare`: ``rivals.py RESULT.csv``.

It runs in the peers' environment, which has both packages.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.worker import ENVIRONMENT
from ldl_lit import LDLLRR, Recipe, StackedLDL, compare, replication
from ldl_lit.tables import summarize

THEIRS = ["LDSVR", "LDL_LRR", "LDL_DPA"]
SETS = ["Yeast_alpha", "Yeast_cold", "SJAFFE", "SBU_3DFE", "Natural_Scene", "emotion6", "SCUT_FBP"]


def _learn(name: str, X: Any, D: Any) -> Any:
    import pyldl.algorithms

    return getattr(pyldl.algorithms, name)(random_state=0).fit(X, D)


def _scores() -> pd.DataFrame:
    methods = {"StackedLDL": StackedLDL(), "LDLLRR": LDLLRR()}
    for name in THEIRS:
        methods[f"pyldl.{name}"] = make_pipeline(StandardScaler(), Recipe(partial(_learn, name)))
    compare(methods, "SJAFFE", replication.splits(1), progress=False)  # imports, and warms up
    return compare(methods, SETS, measures=["kl", "kendall"])


def rivals(python: str) -> pd.DataFrame:
    """Mean test errors and the median fit time on `compare`'s default splits."""
    with TemporaryDirectory() as scratch:
        result = Path(scratch) / "scores.csv"
        subprocess.run([python, "-m", "benchmarks.rivals", result], env=ENVIRONMENT, check=True)
        scores = pd.read_csv(result)
    fits = scores.groupby(["dataset", "method"], sort=False)
    means = summarize(scores).pivot(index=["dataset", "method"], columns="measure", values="mean")
    return fits["fit_time"].median().to_frame("seconds").join(means).reset_index()


if __name__ == "__main__":
    _scores().to_csv(sys.argv[1], index=False)
