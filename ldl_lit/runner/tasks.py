"""Run fits through joblib, keep what finishes, and report what does not."""

import warnings
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd
from joblib import Parallel, delayed, parallel_config
from sklearn.exceptions import FitFailedWarning
from tqdm.auto import tqdm

from ldl_lit.fitting.threads import one_thread
from ldl_lit.runner.cache import Cache, read, write
from ldl_lit.validation import Array, Matrix

Work = Callable[..., dict[str, float]]


class Task(NamedTuple):
    """One method on one split of one data set."""

    dataset: str
    method: str
    split: int
    estimator: Any
    X: Matrix
    D: Array
    train: Any
    test: Any

    @property
    def inputs(self) -> tuple[Any, ...]:
        """All that the scores depend on."""
        return self.estimator, self.X, self.D, self.train, self.test


def _attempt(number: int, work: Work, *inputs: Any) -> tuple[int, dict[str, Any]]:
    # One fit, one core. On a Dask worker a forest would otherwise add up its trees in any order.
    with (
        one_thread(),
        parallel_config("sequential"),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        try:
            values, error = work(*inputs), ""
        except Exception as failure:
            values, error = {}, f"{type(failure).__name__}: {failure}"
    notes = sorted({f"{w.category.__name__}: {w.message}" for w in caught})
    return number, {"values": values, "error": error, "warning": " ".join(notes)}


def _announce(scores: pd.DataFrame, column: str, verb: str, category: type[Warning]) -> None:
    fits = scores[scores[column] != ""].drop_duplicates(["dataset", "method", "split"])
    lines = [
        f"{fit['method']} on {fit['dataset']}, split {fit['split']}: {fit[column]}"
        for fit in fits.head(5).to_dict("records")
    ]
    if lines:
        head = f"{len(fits)} fit(s) {verb}; the {column!r} column has them all."
        warnings.warn("\n".join([head, *lines]), category, stacklevel=4)


def run_tasks(
    work: Work,
    tasks: list[Task],
    measures: Sequence[str],
    n_jobs: int | None,
    folder: str | PathLike[str] | None,
    progress: bool,
) -> pd.DataFrame:
    """The tidy table of ``work(*task.inputs)`` for all tasks, in their order."""
    cache = Cache(folder)
    entries = [cache.entry(work, *task.inputs) for task in tasks]
    outcomes = [read(entry) for entry in entries]
    todo = [i for i, outcome in enumerate(outcomes) if outcome is None]
    finished = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(
        delayed(_attempt)(i, work, *tasks[i].inputs) for i in todo
    )
    done = len(tasks) - len(todo)
    with tqdm(total=len(tasks), initial=done, unit="fit", disable=not progress) as bar:
        for i, outcome in finished:
            outcomes[i] = outcome
            if not outcome["error"]:
                write(entries[i], outcome)
            bar.update()
    scores = pd.DataFrame(
        {
            "dataset": task.dataset,
            "method": task.method,
            "split": task.split,
            "measure": measure,
            "value": outcome["values"].get(measure, float("nan")),
            "n_train": len(task.train),
            "n_test": len(task.test),
            "error": outcome["error"],
            "warning": outcome["warning"],
        }
        for task, outcome in zip(tasks, outcomes, strict=True)
        for measure in measures
    )
    _announce(scores, "error", "failed", FitFailedWarning)
    _announce(scores, "warning", "gave warnings", UserWarning)
    return scores
