"""One contender in a process of its own: ``worker.py NAME DATA``. Each input line asks for a fit,
on all rows or on the split with that number.

It runs in either environment, so it imports the contender's package only when asked.
"""

import json
import resource
import subprocess
import sys
import time
from contextlib import redirect_stdout
from os import environ
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SHORT = 2  # seconds
ENVIRONMENT = environ | ONE_THREAD | {"KERAS_BACKEND": "torch"}


class Logistic:
    """scikit-learn on the weighted one-hot expansion."""

    def fit(self, X: Any, D: Any) -> None:
        from sklearn.linear_model import LogisticRegression

        n, c = D.shape
        model = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-8, max_iter=10_000)
        model.fit(np.repeat(X, c, axis=0), np.tile(np.arange(c), n), sample_weight=D.ravel())
        self.predict = model.predict_proba


def _smoothness(theta: Any) -> tuple[float, Any]:
    steps = np.diff(theta, axis=0)
    return np.sum(steps**2), -2 * np.diff(steps, axis=0, prepend=0, append=0)


def make(name: str, seed: int) -> Any:
    """A fresh estimator: ``pyldl.X``, ``paper.X``, one of scikit-learn's, or one of ours."""
    source, _, method = name.rpartition(".")
    if name == "LogisticRegression":
        return Logistic()
    if name == "ExtraTrees":
        from sklearn.ensemble import ExtraTreesRegressor

        return ExtraTreesRegressor(min_samples_leaf=5, max_features=1 / 3, random_state=seed)
    if source == "pyldl":
        import pyldl.algorithms

        return getattr(pyldl.algorithms, method)(random_state=seed)
    import ldl_lit

    if source == "paper":
        return ldl_lit.paper_methods()[method]
    needs = {"ConformalLDL": [ldl_lit.BFGSLLD()], "PenalizedMaxEnt": [_smoothness]}
    return getattr(ldl_lit, method)(*needs.get(method, []))


def save(folder: Path, **arrays: Any) -> Path:
    """Store X and D, and optionally the splits' `train` and `test` rows, for a worker."""
    folder.mkdir()
    for name, array in arrays.items():
        if sparse.issparse(array):
            sparse.save_npz(folder / name, array)
        else:
            np.save(folder / name, array)
    return folder


def peak_megabytes() -> float:
    """This process's peak resident memory. Linux's getrusage would include the parent's."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _timed(model: Any, X: Any, D: Any) -> dict[str, float]:
    start = time.perf_counter()
    model.fit(X, D)
    return {"seconds": time.perf_counter() - start, "peak MB": peak_megabytes()}


def _kl(model: Any, X: Any, D: Any) -> float:
    P = np.asarray(model.predict(X), float)
    return rel_entr(D, P / P.sum(axis=1, keepdims=True)).sum() / len(D)


def _on_all_rows(name: str, data: dict[str, Any]) -> dict[str, float]:
    model = make(name, 0)
    figures = _timed(model, data["X"], data["D"])
    return figures | {"predict s": timeit(lambda: model.predict(data["X"]), number=1)}


def _on_split(name: str, data: dict[str, Any], split: int) -> dict[str, float]:
    """A short fit is repeated at once, since the wait for its turn has emptied the caches."""
    training, test = ([data[k][data[part][split]] for k in "XD"] for part in ("train", "test"))
    model, again = make(name, split), make(name, split)
    first = _timed(model, *training)
    figures = _timed(again, *training) if first["seconds"] < SHORT else first
    errors = {"training KL": _kl(model, *training), "test KL": _kl(model, *test)}
    return figures | errors | {"after a wait": first["seconds"]}


def serve(name: str, folder: Path) -> None:
    """Answer each line of standard input with the figures of one fit."""
    data = {
        p.stem: (sparse.load_npz if p.suffix == ".npz" else np.load)(p) for p in folder.iterdir()
    }
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            split = json.loads(line)
            result = _on_all_rows(name, data) if split is None else _on_split(name, data, split)
        print(json.dumps(result), flush=True)


class Worker(subprocess.Popen):
    """The driver's handle on a worker."""

    def __init__(self, name: str, folder: Path, python: str = sys.executable) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        super().__init__([python, __file__, name, folder], env=ENVIRONMENT, text=True, **pipes)

    def fit(self, split: int | None = None) -> dict[str, float]:
        """The figures of one fit."""
        print(json.dumps(split), file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]))
