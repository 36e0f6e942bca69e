"""Run fits through joblib, keep what finishes, and report what does not."""

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.exceptions import FitFailedWarning
from tqdm.auto import tqdm

from ldl_lit.fitting.threads import one_thread
from ldl_lit.runner.cache import Cache
from ldl_lit.runner.inputs import Dataset
from ldl_lit.runner.outcomes import Outcome, attempt
from ldl_lit.runner.routing import fit_with


def fit_and_measure(
    estimator: Any,
    data: Dataset,
    train: Any,
    test: Any,
    measures: dict[str, Any],
    config: dict[str, Any],
) -> dict[str, float]:
    """Fit a fresh copy under scikit-learn's `config`, and measure it on the test rows."""
    X, D, weights, _ = data.take(test)
    with config_context(**config):
        model = clone(estimator, safe=False)
        fit_with(model, *data.take(train))
        P = model.predict(X)
    return {name: measure(D, P, sample_weight=weights) for name, measure in measures.items()}


class Task(NamedTuple):
    """One method on one split of one data set."""

    dataset: str
    method: str
    split: int
    estimator: Any
    data: Dataset
    train: Any
    test: Any

    @property
    def inputs(self) -> tuple[Any, ...]:
        """All that the scores depend on, but for the measures and scikit-learn's settings."""
        return self.estimator, self.data, self.train, self.test


def _as_they_finish(calls: Iterable[Any], n_jobs: int | None) -> Iterable[tuple[int, Outcome]]:
    """The results of delayed calls. Some backends can give them only when all have finished."""
    streams = get_active_backend()[0].supports_return_generator
    form = "generator_unordered" if streams else "list"
    return Parallel(n_jobs, return_as=form, batch_size=1)(calls)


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
    tasks: list[Task],
    measures: dict[str, Any],
    n_jobs: int | None,
    folder: str | PathLike[str] | None,
    progress: bool,
) -> pd.DataFrame:
    """The tidy table of `fit_and_measure` for all tasks, in their order."""
    cache, config = Cache(folder), get_config()
    entries = [cache.entry(*task.inputs, measures, config) for task in tasks]
    stored = (cache.read(entry, list(measures)) for entry in entries)
    outcomes = {i: outcome for i, outcome in enumerate(stored) if outcome}
    calls = [
        delayed(attempt)(i, fit_and_measure, *task.inputs, measures, config)
        for i, task in enumerate(tasks)
        if i not in outcomes
    ]
    bar = tqdm(total=len(tasks), initial=len(outcomes), unit="fit", disable=not progress)
    with bar, one_thread():  # or the first of several threads to finish would lift the limit
        for i, outcome in _as_they_finish(calls, n_jobs):
            outcomes[i] = outcome
            cache.write(entries[i], outcome)
            bar.update()
    cache.complain()
    scores = pd.DataFrame(
        {
            "dataset": task.dataset,
            "method": task.method,
            "split": task.split,
            "measure": measure,
            "value": outcomes[i].values.get(measure, float("nan")),
            "n_train": len(task.train),
            "n_test": len(task.test),
            "error": outcomes[i].error,
            "warning": outcomes[i].warning,
        }
        for i, task in enumerate(tasks)
        for measure in measures
    )
    _announce(scores, "error", "failed", FitFailedWarning)
    _announce(scores, "warning", "gave warnings", UserWarning)
    return scores
