"""All that is not an estimator, on a small and a large input: the best of a few calls."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from timeit import repeat
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from benchmarks.growth import synthetic
from ldl_lit import MeanDistribution, compare, datasets, evaluation, normalize, plots, tables
from ldl_lit.distributions import gaussian_labels
from ldl_lit.enhancement import binarize, propagate_labels
from ldl_lit.metrics import MEASURES
from ldl_lit.uncertainty import kl_floor

Calls = dict[str, Callable[[], Any]]


def seconds(call: Callable[[], Any]) -> float:
    """The best of three calls, or the first if that is long."""
    first = repeat(call, number=1, repeat=1)[0]
    return min([first, *repeat(call, number=1, repeat=2 * (first < 3))])


def _table(cases: dict[str, Calls]) -> pd.DataFrame:
    times = {case: {name: seconds(f) for name, f in calls.items()} for case, calls in cases.items()}
    return pd.DataFrame(times).rename_axis("call").reset_index()


def _on_arrays(n: int, c: int) -> Calls:
    X, D = synthetic(n, 24, c)
    calls: Calls = {name: partial(measure, D, D[::-1]) for name, measure in MEASURES.items()}
    return calls | {
        "normalize": partial(normalize, D),
        "gaussian_labels": partial(gaussian_labels, c * D[:, 0], np.arange(c), 2),
        "binarize": partial(binarize, D),
        "propagate_labels": partial(propagate_labels, X, binarize(D), width=3),
        "kl_floor": partial(kl_floor, D, 30),
    }


def measures() -> pd.DataFrame:
    """Seconds for the measures, and for the other functions of distributions."""
    shapes = [(300, 6), (30_000, 18), (300_000, 18), (30_000, 180)]
    return _table({f"{n} x {c}": _on_arrays(n, c) for n, c in shapes})


def _drawn(plot: Callable[..., Any], *arguments: Any) -> None:
    plot(*arguments)
    plt.savefig(BytesIO(), format="png")
    plt.close("all")


def _on_scores(n_sets: int, n_methods: int) -> Calls:
    """`compare` with the cheapest method shows the cost of all that is not a fit."""
    sets = {f"set {k}": synthetic(500, 10, 6) for k in range(n_sets)}
    methods = {f"method {k}": MeanDistribution() for k in range(n_methods)}
    run = partial(compare, methods, sets, progress=False)
    scores = run()
    scores["value"] *= np.random.default_rng(0).uniform(0.9, 1, len(scores))
    table, ranking = tables.ResultTable(scores), evaluation.friedman(scores)
    published = table.summary.drop(columns="rank")
    return {
        "compare": run,
        "ResultTable": partial(tables.ResultTable, scores),
        "ResultTable as HTML": table._repr_html_,
        "ResultTable.to_latex": table.to_latex,
        "PaperTable with tests": lambda: tables.PaperTable(scores, "kl", "method 0").to_latex(),
        "write_csv": partial(tables.write_csv, scores),
        "skill": partial(evaluation.skill, scores),
        "friedman": partial(evaluation.friedman, scores),
        "wilcoxon_holm": partial(evaluation.wilcoxon_holm, scores, "method 0"),
        "score_bars": partial(_drawn, plots.score_bars, scores, "set 0", "kl"),
        "overview": partial(_drawn, plots.overview, scores, published),
        "critical_difference": partial(
            _drawn, plots.critical_difference, ranking.ranks, ranking.critical_difference
        ),
    }


def reports() -> pd.DataFrame:
    """Seconds for `compare`, its tables and its plots, with ten splits and six measures."""
    plt.switch_backend("Agg")
    return _table({f"{s} sets x {m} methods": _on_scores(s, m) for s, m in [(2, 3), (16, 20)]})


def _simplex(D: Any) -> None:
    plots.simplex_points(plots.panels(simplex=1), {"rows": D})


def _on_rows(n: int) -> Calls:
    data = datasets.make_geng(n)
    makers = [name for name in datasets.__all__ if name.startswith("make_")]
    return {name: partial(getattr(datasets, name), n) for name in makers} | {
        "simplex_points": partial(_drawn, _simplex, data.target),
        "dots": partial(_drawn, lambda: plots.dots(plots.panels(), {"rows": data.data[:, :2]})),
    }


def teaching() -> pd.DataFrame:
    """Seconds for the teaching data, and for plots with a mark for each row."""
    plt.switch_backend("Agg")
    return _table({f"{n} rows": _on_rows(n) for n in (300, 30_000)})
