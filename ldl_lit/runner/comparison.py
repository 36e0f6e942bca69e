"""Run methods on shared splits, by the protocol of chapter 13."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import pandas as pd

from ldl_lit.estimators.mean import MeanDistribution
from ldl_lit.metrics import PAPER_MEASURES
from ldl_lit.runner.inputs import named_datasets, named_methods
from ldl_lit.runner.measures import Measure, named_measures
from ldl_lit.runner.splits import check_fits_all, reusable, shared_splits
from ldl_lit.runner.tasks import Report, Task, run_tasks


def compare(
    methods: Any,
    datasets: Any,
    cv: Any = None,
    *,
    groups: Any = None,
    sample_weight: Any = None,
    measures: Sequence[str | Measure] = PAPER_MEASURES,
    keep_predictions: bool = False,
    keep_params: bool = False,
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
    groups : array-like of shape (n,), or a dict of them by data set, optional
        Rows with the same value stay together, in the splits and in each method's own tuning.
    sample_weight : array-like of shape (n,), or a dict of them by data set, optional
        Weights of the rows, in every fit and in the measures.
    measures : sequence of str or Measure, default=the papers' six
        Names from `metrics.MEASURES`, and measures of your own.
    keep_predictions : bool, default=False
        Add the columns `predictions` and `test_rows`, which `tables.kept_predictions` unpacks.
    keep_params : bool, default=False
        Add the column `params`, which `tables.kept_params` unpacks: what a search chose, and what
        our estimators chose for each "auto".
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
        `n_test`, `error`, `warning`, `fit_time` in seconds, the measure's `greater_is_better` and
        `perfect`, and `split_key`, a checksum of the test rows. A failed fit has its reason in
        `error` and NaN values.
    """
    report = Report(named_measures(measures), keep_predictions, keep_params)
    methods = named_methods(methods, Mean=MeanDistribution())
    datasets = named_datasets(datasets, sample_weight, groups)
    cv = reusable(cv)
    check_fits_all(cv, {name: len(data.D) for name, data in datasets.items()})
    tasks = []
    for name, data in datasets.items():
        splits = shared_splits(cv, data.X, data.D, data.groups)
        for method, estimator in methods.items():
            for split, (train, test) in enumerate(splits):
                tasks.append(Task(name, method, split, estimator, data, train, test))
    return run_tasks(tasks, report, n_jobs, cache, progress)
