"""What a reader waits for: parallel comparisons, redraws and whole notebooks."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from timeit import timeit
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import psutil

from ldl_lit import compare, paper_methods
from ldl_lit.plots.explorer import Explorer

COLUMNS = ["notebook", "seconds", "peak MB"]
NOTEBOOKS = sorted(Path("notebooks").glob("*.ipynb")) + sorted(
    Path("notebooks").glob("extras/*.ipynb")
)


def parallel() -> pd.DataFrame:
    """The papers' methods on two Yeast sets. The two workers' start-up is included."""

    def seconds(n_jobs: int) -> float:
        sets = ["Yeast_alpha", "Yeast_cold"]
        return timeit(
            lambda: compare(paper_methods(), sets, n_jobs=n_jobs, progress=False), number=1
        )

    one, two = seconds(1), seconds(2)
    return pd.DataFrame([{"1 job, s": one, "2 jobs, s": two, "ratio": one / two}])


def _redraws(explorer: Explorer) -> list[float]:
    """Seconds for a redraw at the ends and the middle of each control."""
    times = []
    for control in explorer.controls.values():
        for index in {0, len(control.options) // 2, len(control.options) - 1}:
            control.index = index
            times.append(timeit(explorer.redraw, number=1))
    return times


def explorers() -> pd.DataFrame:
    """Run each chapter here up to its explorer, and then move the controls."""
    plt.switch_backend("Agg")
    rows = []
    for path in NOTEBOOKS:
        code = [c.source for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]
        for last in [k for k, cell in enumerate(code) if "plots.explore(" in cell]:
            names: dict[str, Any] = {"__name__": "__main__", "print": lambda *_: None}
            exec("\n".join(code[:last]).replace("plt.show()", "plt.close('all')"), names)
            times = _redraws(eval(code[last], names))
            rows.append(
                {"notebook": path.stem, "median s": np.median(times), "slowest s": max(times)}
            )
    return pd.DataFrame(rows)


def _run(path: Path, env: dict[str, str]) -> tuple[float, float]:
    start, peak = time.perf_counter(), 0
    command = [Path(sys.executable).with_name("jupyter"), "execute", path]
    with psutil.Popen(command, env=os.environ | env, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in process.children(recursive=True)))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{path} failed.")
    return time.perf_counter() - start, peak / 1e6


def notebooks() -> pd.DataFrame:
    """Each notebook from cold, with the memory of the kernel and its workers."""
    return pd.DataFrame([(path.stem, *_run(path, {})) for path in NOTEBOOKS], columns=COLUMNS)


def one_core() -> pd.DataFrame:
    """The long notebooks as on Binder, one fit at a time. They run side by side."""
    long = [path for path in NOTEBOOKS if "N_JOBS" in path.read_text("utf-8")]
    env = {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "1"}
    with ThreadPoolExecutor() as pool:
        rows = list(pool.map(lambda path: (path.stem, *_run(path, env)), long))
    return pd.DataFrame(rows, columns=COLUMNS)
