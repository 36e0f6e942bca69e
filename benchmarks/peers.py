"""Our fits beside the peers', and one pass beside its floor, on Yeast."""

import sys
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd

from benchmarks.worker import Worker, save
from ldl_lit.datasets import YEAST, load_dataset
from ldl_lit.fitting.threads import one_thread
from ldl_lit.objective import cross_entropy
from ldl_lit.replication import splits
from ldl_lit.validation import Array, check_examples

TWO = ["Yeast_alpha", "Yeast_cold"]
# Ours, the peer, what must be as good, and the number of splits.
RACES = [
    ("paper.BFGS-LLD", "pyldl.SA_BFGS", "training KL", 10),
    ("paper.BFGS-LLD", "LogisticRegression", "training KL", 10),
    ("LDLSCL", "pyldl.LDL_SCL", "test KL", 2),
    ("paper.IIS-LLD", "pyldl.SA_IIS", "training KL", 2),
    ("COSLDL", "pyldl.LDLLC", "test KL", 10),
    ("LDLLC", "pyldl.LDLLC", "test KL", 10),
]


def _turns(name: str, contenders: dict[str, str], n_splits: int) -> list[pd.DataFrame]:
    """Each contender's figures by split, from the Python given for it. A first turn is untimed."""
    data = load_dataset(name)
    train, test = zip(*splits(n_splits).split(data.data), strict=True)
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = save(Path(scratch) / name, X=data.data, D=data.target, train=train, test=test)
        workers = [stack.enter_context(Worker(who, folder, p)) for who, p in contenders.items()]
        fits = [[worker.fit(split) for worker in workers] for split in [0, *range(n_splits)]]
    return [pd.DataFrame(side) for side in zip(*fits[1:], strict=True)]


def race(python: str) -> pd.DataFrame:
    """Median times and mean errors over alternating turns."""
    rows = []
    for name, (ours, peer, quality, n_splits) in product(TWO, RACES):
        us, them = _turns(name, {ours: sys.executable, peer: python}, n_splits)
        ratios = them.median() / us.median()
        rows.append(
            {
                "set": name,
                "ours": ours,
                "peer": peer,
                "our ms": 1e3 * us["seconds"].median(),
                "peer ms": 1e3 * them["seconds"].median(),
                "ratio": ratios["seconds"],
                "after a wait": ratios["after a wait"],
                "judged by": quality,
                "ours/peer - 1": us[quality].mean() / them[quality].mean() - 1,
                "our MB": us["peak MB"].max(),
                "peer MB": them["peak MB"].max(),
            }
        )
    return pd.DataFrame(rows)


def trees() -> pd.DataFrame:
    """The kernel model and the pool beside 100 extra trees, on five splits of each Yeast set."""
    contenders = dict.fromkeys(["ExtraTrees", "KernelMaxEnt", "StackedLDL"], sys.executable)
    rows = []
    for name in YEAST:
        forest, kernel, pool = (side["seconds"].median() for side in _turns(name, contenders, 5))
        rows.append((name, forest, kernel / forest, pool / forest))
    return pd.DataFrame(rows, columns=["set", "trees s", "kernel/trees", "pool/trees"])


def _pass_and_floor(X: Array, D: Array) -> Array:
    X, D = check_examples(X, D)
    theta = np.random.default_rng(0).normal(size=(D.shape[1], X.shape[1])) / 10

    def whole() -> tuple[float, Array]:
        return cross_entropy(theta, X, D)

    def bare() -> Array:
        scores = theta @ X.T
        return np.exp(scores, out=scores) @ X

    with one_thread():
        turns = [[timeit(f, number=50) / 50 for f in (whole, bare)] for _ in range(41)]
    return 1e6 * np.median(turns, axis=0)


def floor() -> pd.DataFrame:
    """One loss and gradient, against two matrix products and one exponential."""
    rows = [
        (data.name, *_pass_and_floor(data.data, data.target)) for data in map(load_dataset, TWO)
    ]
    table = pd.DataFrame(rows, columns=["set", "pass µs", "floor µs"])
    return table.assign(ratio=table["pass µs"] / table["floor µs"])
