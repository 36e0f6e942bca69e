"""What the long notebooks share: their data, their splits, and where their results go."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.model_selection import ShuffleSplit

from ldl_lit.datasets import fetch_dataset
from ldl_lit.runner import compare
from ldl_lit.tables import ResultTable, write_csv

TEST_OVER_TRAIN = 20 / 80


class MissingData(FileNotFoundError):
    """Jupyter shows this as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def splits(k: int = 10) -> ShuffleSplit:
    """The first k of the 80/20 splits. Sets of one length all get the same ones."""
    return ShuffleSplit(k, test_size=0.2, random_state=0)


def joined(*runs: pd.DataFrame) -> pd.DataFrame:
    """Several runs on the same splits as one, with the training mean once."""
    scores = pd.concat(runs, ignore_index=True)
    return scores.drop_duplicates(["dataset", "method", "split", "measure"])


def _require(names: Iterable[str]) -> None:
    try:
        for name in names:
            fetch_dataset(name)
    except FileNotFoundError as error:
        raise MissingData(
            f"This notebook needs the benchmark data.\n{error}\nThen run it again. To get its "
            "stored results back, choose File > Reload Notebook from Disk without saving."
        ) from None


class Study:
    """Runs comparisons. Missing data or an unusable folder is an error before any fit.

    Parameters
    ----------
    datasets : iterable of str
        The benchmarks that are needed.
    n_jobs : int
        As in `compare`.
    folder : path, optional
        Where tables are saved, and finished fits are kept so that a run can resume.
    """

    def __init__(
        self, datasets: Iterable[str], n_jobs: int, folder: str | PathLike[str] | None = None
    ) -> None:
        self.datasets, self.n_jobs = list(datasets), n_jobs
        self.folder = Path(folder).expanduser() if folder else None
        _require(self.datasets)
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, methods: Any, datasets: Any = None, cv: Any = None) -> pd.DataFrame:
        """As `compare`, but a failed fit is an error, and warnings stay in their column."""
        cache = self.folder / "fits" if self.folder else None
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\d+ fit\(s\) ")
            scores = compare(
                methods, datasets or self.datasets, cv or splits(), n_jobs=self.n_jobs, cache=cache
            )
        if scores["error"].any():
            fit = scores[scores["error"] != ""].iloc[0]
            raise RuntimeError(f"{fit['method']} failed on {fit['dataset']}: {fit['error']}")
        return scores

    def save(self, **tables: ResultTable | pd.DataFrame) -> None:
        """Write each table to the folder under its keyword, if there is a folder."""
        if self.folder is None:
            return
        for name, table in tables.items():
            if isinstance(table, ResultTable):
                table.save(self.folder / name)
            else:
                write_csv(table, self.folder / f"{name}.csv")
