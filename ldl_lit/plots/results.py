"""Pictures of what `compare` returns."""

from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.plots.style import color, literal, panels
from ldl_lit.tables import summarize


def _name_rows(ax: Any, names: Any) -> None:
    ax.set_yticks(range(len(names)), map(literal, names))
    ax.set_ylim(len(names) - 0.4, -0.6)


def score_bars(
    scores: pd.DataFrame, dataset: str, measure: str, published: pd.DataFrame | None = None
) -> None:
    """Each method's mean and standard deviation on one data set, best first."""
    table = summarize(scores[(scores["dataset"] == dataset) & (scores["measure"] == measure)])
    table = table[np.isfinite(table["mean"])].sort_values("rank").set_index("method")
    ax, base = panels(height=1 + 0.28 * len(table), width=7.5), table["mean"].get("Mean")
    for k, (method, row) in enumerate(table.iterrows()):
        ax.errorbar(row["mean"], k, xerr=row["std"], fmt="o", color=color(method, k))
    if published is not None:
        match = published[(published["dataset"] == dataset) & (published["measure"] == measure)]
        theirs = match.set_index("method")["mean"].reindex(table.index)
        ax.plot(theirs, range(len(table)), "x", color="black", label="published")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    if base is not None:
        ax.axvline(base, color=color("Mean"), linestyle="--", linewidth=1)
        reach = 6 * (table["mean"] - base).abs().median() + 6 * table["std"].fillna(0).median()
        shown = np.concatenate([np.ravel(line.get_xdata()) for line in ax.lines]).astype(float)
        shown = shown[np.abs(shown - base) <= reach]
        margin = 0.05 * np.ptp(shown) + 2 * table["std"].fillna(0).median() + 1e-9
        ax.set_xlim(shown.min() - margin, shown.max() + margin)
        far = table["mean"][(table["mean"] - base).abs() > reach]
        table = table.rename({name: f"{name} (off scale: {v:.4g})" for name, v in far.items()})
    _name_rows(ax, table.index)
    ax.set(xlabel=f"{measure}: mean ± std over splits", title=literal(dataset))


def overview(scores: pd.DataFrame, published: pd.DataFrame, measure: str = "euclidean") -> None:
    """Ours (dots) and published (crosses), as % above the training mean's error, set by set."""
    table = summarize(scores[scores["measure"] == measure])
    ours = table.pivot(index="method", columns="dataset", values="mean")
    theirs = published[published["measure"] == measure]
    theirs = theirs.pivot(index="method", columns="dataset", values="mean")
    methods, datasets = (
        [m for m in table["method"].unique() if m != "Mean"],
        table["dataset"].unique(),
    )
    axes = np.atleast_1d(panels(len(datasets), rows=-(-len(datasets) // 4), height=3.2, width=10))
    for k, (ax, dataset) in enumerate(zip(axes, datasets, strict=True)):
        x, y = (
            100 * (source[dataset].reindex(methods) / ours[dataset]["Mean"] - 1)
            for source in (ours, theirs)
        )
        places = np.arange(len(methods))
        ax.hlines(places, x, y, color="#cccccc", zorder=1)
        ax.axvline(0, color=color("Mean"), linestyle="--", linewidth=1, label="training mean")
        ax.scatter(x, places, c=[color(m) for m in methods], zorder=3, label="ours")
        ax.scatter(y, places, marker="x", c="black", s=22, zorder=4, label="published")
        ax.set_xscale("symlog", linthresh=10, linscale=1.2)
        ax.set_xticks([-10, 0, 10, 100, 1000], ["-10", "0", "10", "100", "1000"], fontsize=9)
        ax.set(xlim=(-50, 1500), title=literal(dataset))
        _name_rows(ax, methods)
        ax.tick_params(labelleft=k % 4 == 0)
    figure = axes[0].figure
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
    )
    label = (
        f"{measure} error, % above that of the training mean (left is better; log scale past ±10)"
    )
    figure.supxlabel(label, fontsize=10)


def critical_difference(ranks: pd.Series, difference: float) -> None:
    """Mean ranks; a black bar joins methods that lie within the critical difference."""
    ranks = ranks.sort_values()
    values, ax = ranks.to_numpy(), panels(height=1.4 + 0.28 * len(ranks), width=7.5)
    ends = np.searchsorted(values, values + difference, side="right") - 1
    groups = [(k, end) for k, end in enumerate(ends) if end > k and end not in ends[:k]]
    for level, (first, last) in enumerate(groups, start=1):
        ax.plot(values[[first, last]], [-0.2 - 0.5 * level] * 2, "k|-", linewidth=3, markersize=8)
    top = -0.8 - 0.5 * len(groups)
    ax.vlines(values, top, range(len(values)), color="#dddddd", zorder=0)
    ax.scatter(values, range(len(values)), c=[color(m, k) for k, m in enumerate(ranks.index)])
    _name_rows(ax, ranks.index)
    ax.set(ylim=(len(values) - 0.4, top), xlim=(0.8, len(values) + 0.2))
    ax.set(xlabel="mean rank (1 is best)", title=f"Critical difference: {difference:.1f} ranks")
