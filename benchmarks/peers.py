"""Our fits beside the peers', and one pass beside its floor, on 80% of two Yeast sets."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks.worker import Worker, save
from ldl_lit.datasets import load_dataset
from ldl_lit.fitting.threads import one_thread
from ldl_lit.objective import cross_entropy
from ldl_lit.validation import Array, check_examples

# Ours, the peer, what must be as good, and the number of timed turns.
RACES = [
    ("paper.BFGS-LLD", "pyldl.SA_BFGS", "training KL", 21),
    ("paper.BFGS-LLD", "LogisticRegression", "training KL", 11),
    ("LDLSCL", "pyldl.LDL_SCL", "test KL", 3),
    ("paper.IIS-LLD", "pyldl.SA_IIS", "training KL", 3),
    ("COSLDL", "pyldl.LDLLC", "test KL", 11),
    ("LDLLC", "pyldl.LDLLC", "test KL", 11),
]


def yeast() -> Iterator[tuple[str, dict[str, Array]]]:
    for name in ["Yeast_alpha", "Yeast_cold"]:
        data = load_dataset(name)
        parts = train_test_split(data.data, data.target, test_size=0.2, random_state=0)
        yield name, dict(zip(["X", "X_test", "D", "D_test"], parts, strict=True))


def race(python: str) -> pd.DataFrame:
    """Medians over alternating turns, after one untimed turn each."""
    rows = []
    for name, arrays in yeast():
        with TemporaryDirectory() as scratch:
            folder = save(Path(scratch) / name, **arrays)
            for ours, peer, quality, turns in RACES:
                with Worker(ours, folder) as us, Worker(peer, folder, python) as them:
                    fits = [(us.fit(), them.fit()) for _ in range(1 + turns)][1:]
                a, b = (pd.DataFrame(side).median() for side in zip(*fits, strict=True))
                rows.append(
                    {
                        "set": name,
                        "ours": ours,
                        "peer": peer,
                        "our ms": 1e3 * a["seconds"],
                        "peer ms": 1e3 * b["seconds"],
                        "ratio": b["seconds"] / a["seconds"],
                        "judged by": quality,
                        "our KL": a[quality],
                        "ours/peer - 1": a[quality] / b[quality] - 1,
                        "our MB": a["peak MB"],
                        "peer MB": b["peak MB"],
                    }
                )
    return pd.DataFrame(rows)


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
    rows = [(name, *_pass_and_floor(arrays["X"], arrays["D"])) for name, arrays in yeast()]
    table = pd.DataFrame(rows, columns=["set", "pass µs", "floor µs"])
    return table.assign(ratio=table["pass µs"] / table["floor µs"])
