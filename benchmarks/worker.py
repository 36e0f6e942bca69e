"""One contender in a process of its own: ``worker.py NAME DATA``. Each input line asks for a fit.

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
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
ENVIRONMENT = environ | ONE_THREAD | {"KERAS_BACKEND": "torch"}


class Logistic:
    """scikit-learn on the weighted one-hot expansion."""

    def fit(self, X: Any, D: Any) -> None:
        from sklearn.linear_model import LogisticRegression

        n, c = D.shape
        model = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-8, max_iter=10_000)
        model.fit(np.repeat(X, c, axis=0), np.tile(np.arange(c), n), sample_weight=D.ravel())
        self.predict = model.predict_proba


def make(name: str, seed: int) -> Any:
    """A fresh estimator: ``pyldl.X``, ``paper.X``, ``LogisticRegression`` or one of ours."""
    source, _, method = name.rpartition(".")
    if name == "LogisticRegression":
        return Logistic()
    if source == "pyldl":
        import pyldl.algorithms

        return getattr(pyldl.algorithms, method)(random_state=seed)
    import ldl_lit

    return ldl_lit.paper_methods()[method] if source == "paper" else getattr(ldl_lit, method)()


def save(folder: Path, **arrays: Any) -> Path:
    """Store X and D, and optionally X_test and D_test, for a worker."""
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


def serve(name: str, folder: Path) -> None:
    """Answer each line of standard input with the figures of one fit."""
    data = {
        p.stem: (sparse.load_npz if p.suffix == ".npz" else np.load)(p) for p in folder.iterdir()
    }
    for seed, _ in enumerate(sys.stdin):
        with redirect_stdout(sys.stderr):
            model, start = make(name, seed), time.perf_counter()
            model.fit(data["X"], data["D"])
            result = {"seconds": time.perf_counter() - start, "peak MB": peak_megabytes()}
            for label, suffix in [("training KL", ""), ("test KL", "_test")] * ("X_test" in data):
                P, D = np.asarray(model.predict(data["X" + suffix]), float), data["D" + suffix]
                result[label] = rel_entr(D, P / P.sum(axis=1, keepdims=True)).sum() / len(D)
        print(json.dumps(result), flush=True)


class Worker(subprocess.Popen):
    """The driver's handle on a worker."""

    def __init__(self, name: str, folder: Path, python: str = sys.executable) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        super().__init__([python, __file__, name, folder], env=ENVIRONMENT, text=True, **pipes)

    def fit(self) -> dict[str, float]:
        """Fit once."""
        print(file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]))
