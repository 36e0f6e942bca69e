"""Run methods on shared splits, by the protocol of chapter 13."""

from collections.abc import Iterable, Sequence
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import KFold, ShuffleSplit, check_cv

from ldl_lit.estimators.mean import MeanDistribution
from ldl_lit.metrics import MEASURES, PAPER_MEASURES, get_scorer
from ldl_lit.runner.inputs import named_datasets, named_methods, take_rows
from ldl_lit.runner.tasks import Task, run_tasks
from ldl_lit.validation import Array, Matrix, check_distributions


def fit_and_measure(
    estimator: Any, X: Matrix, D: Array, train: Any, test: Any, measures: Sequence[str]
) -> dict[str, float]:
    """Fit a fresh copy on the training rows, and measure its predictions for the test rows."""
    model = clone(estimator, safe=False)
    model.fit(take_rows(X, train), D[train])
    P = model.predict(take_rows(X, test))
    return {name: MEASURES[name](D[test], P) for name in measures}


def shared_splits(cv: Any, X: Matrix, D: Array) -> list[tuple[Any, Any]]:
    """The (train, test) row numbers, drawn once so that every method sees the same ones."""
    if cv is None:
        cv = ShuffleSplit(10, test_size=0.2, random_state=0)
    elif isinstance(cv, int):
        cv = KFold(cv, shuffle=True, random_state=0)
    return [(np.arange(len(D))[a], np.arange(len(D))[b]) for a, b in check_cv(cv).split(X, D)]


def compare(
    methods: Any,
    datasets: Any,
    cv: Any = None,
    *,
    measures: Sequence[str] = PAPER_MEASURES,
    n_jobs: int | None = None,
    cache: str | PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Score every method on every data set, on shared splits, beside the training mean.

    Parameters
    ----------
    methods : dict of str to estimator, or list of estimators
        An unset `random_state` becomes 0.
    datasets : str, Bunch or (X, D), alone or in a list or dict
        A string names a benchmark. X has shape (n, q) and D has shape (n, c).
    cv : splitter, int or iterable of (train, test), optional
        A number gives that many shuffled folds. The default is ten 80/20 splits.
    measures : sequence of str, default=the papers' six
        Names from `metrics.MEASURES`.
    n_jobs : int, optional
        As in joblib. The result does not depend on it.
    cache : path, optional
        A folder in which finished fits are kept, so that a run can resume.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    DataFrame
        One row for each `dataset`, `method`, `split` and `measure`, with `value`, `n_train`,
        `n_test`, `error` and `warning`. A failed fit has its reason in `error` and NaN values.
    """
    measures = [measures] if isinstance(measures, str) else list(measures)
    for name in measures:
        get_scorer(name)  # refuses an unknown name before any work is done
    methods = named_methods(methods, Mean=MeanDistribution())
    cv = list(cv) if isinstance(cv, Iterable) else cv  # a generator serves every data set
    tasks = []
    for dataset, (X, target) in named_datasets(datasets).items():
        D = check_distributions(target, f"D of {dataset!r}")
        if np.shape(X)[0] != len(D):
            raise ValueError(f"{dataset!r} has {np.shape(X)[0]} rows of X but {len(D)} of D.")
        splits = shared_splits(cv, X, D)
        for method, estimator in methods.items():
            for split, (train, test) in enumerate(splits):
                tasks.append(Task(dataset, method, split, estimator, X, D, train, test))
    work = partial(fit_and_measure, measures=measures)
    return run_tasks(work, tasks, measures, n_jobs, cache, progress)
