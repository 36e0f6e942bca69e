"""Shared by tests/ and notebooks/: nothing downloads, and missing data skips (or fails, in CI)."""

import os
from functools import cache

import pytest

from ldl_lit.datasets import BENCHMARKS, fetch_dataset
from tests.course import LONG, NOTEBOOKS

os.environ["LDL_LIT_OFFLINE"] = "1"
os.environ.pop("LDL_LIT_TABLES", None)
# nbval reads no output while a cell runs, and over 1,000 unread redraws can stall its socket.
os.environ["TQDM_MININTERVAL"] = "60"
if "PYTEST_XDIST_WORKER" in os.environ:  # or idle threads spin on the other workers' cores
    os.environ["OMP_NUM_THREADS"] = "1"
LONG_NOTEBOOKS = [f"{path.parent.name}/{path.name}" for path in NOTEBOOKS if path.stem in LONG]
SOLUTIONS_ON_BENCHMARKS = [
    "solutions/07_*",
    "solutions/10_*",
    "solutions/14_*",
    "solutions/your_own_method*",
]


@cache
def missing_data():
    try:
        for name in filter(BENCHMARKS.get, BENCHMARKS):
            fetch_dataset(name)
    except FileNotFoundError as error:
        return str(error)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(map(item.path.match, LONG_NOTEBOOKS + SOLUTIONS_ON_BENCHMARKS)):
            item.add_marker(pytest.mark.data)
        if any(map(item.path.match, LONG_NOTEBOOKS)):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: not any(map(item.path.match, LONG_NOTEBOOKS)))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("data") and missing_data():
        if os.environ.get("CI", "").lower() == "true":
            pytest.fail(missing_data(), pytrace=False)
        pytest.skip(missing_data())
