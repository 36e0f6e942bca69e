"""Pictures of what `compare` returns."""

from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.plots.marks import mark, name_rows
from ldl_lit.plots.style import color, literal, panels
from ldl_lit.tables import summarize


def _fitting_range(table: pd.DataFrame, theirs: pd.Series) -> tuple[float, float]:
    """Room for the figures near the training mean's, which a far outlier would squash."""
    values = pd.concat([table["mean"], theirs]).dropna()
    spread = table["std"].fillna(0).median()
    if "Mean" in table.index:
        base = table["mean"]["Mean"]
        reach = 6 * (table["mean"] - base).abs().median() + 6 * spread
        values = values[(values - base).abs() <= reach]
    margin = 0.05 * np.ptp(values) + 2 * spread + 1e-9
    return values.min() - margin, values.max() + margin


def score_bars(
    scores: pd.DataFrame,
    dataset: str,
    measure: str,
    published: pd.DataFrame | None = None,
    *,
    ax: Any = None,
) -> Any:
    """Each method's mean and standard deviation on one data set, best first."""
    table = summarize(scores[(scores["dataset"] == dataset) & (scores["measure"] == measure)])
    table = table.sort_values("rank").set_index("method")
    theirs = pd.Series(dtype=float)
    if published is not None:
        match = published[(published["dataset"] == dataset) & (published["measure"] == measure)]
        theirs = match.set_index("method")["mean"].reindex(table.index).dropna()
    ax = ax or panels(height=1 + 0.3 * len(table), width=7.5)
    if len(finite := table[np.isfinite(table["mean"])]):
        ax.set_xlim(_fitting_range(finite, theirs))
    shift = 0.2 if len(theirs) else 0
    for y, (method, row) in enumerate(table.iterrows()):
        mark(ax, row["mean"], row["std"], y - shift, "o", color(method, y))
        if method in theirs:
            mark(ax, theirs[str(method)], 0, y + shift, "x", "black")
    if len(theirs):
        ax.plot([], [], "kx", label="published")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    if "Mean" in finite.index:
        ax.axvline(table["mean"]["Mean"], color=color("Mean"), linestyle="--", linewidth=1)
    name_rows(ax, table.index)
    ax.locator_params(axis="x", nbins=6)
    ax.set(xlabel=f"{literal(measure)}: mean ± std over splits", title=literal(dataset))
    return ax


def critical_difference(ranks: pd.Series, difference: float, *, ax: Any = None) -> Any:
    """Mean ranks; a black bar joins methods that lie within the critical difference."""
    ranks = ranks.sort_values()
    values = ranks.to_numpy()
    ax = ax or panels(height=1.4 + 0.28 * len(ranks), width=7.5)
    ends = np.searchsorted(values, values + difference, side="right") - 1
    groups = [(k, end) for k, end in enumerate(ends) if end > k and end not in ends[:k]]
    for level, (first, last) in enumerate(groups, start=1):
        ax.plot(values[[first, last]], [-0.2 - 0.5 * level] * 2, "k|-", linewidth=3, markersize=8)
    top = -0.8 - 0.5 * len(groups)
    ax.vlines(values, top, range(len(values)), color="#dddddd", zorder=0)
    ax.scatter(values, range(len(values)), c=[color(m, k) for k, m in enumerate(ranks.index)])
    name_rows(ax, ranks.index)
    ax.set(ylim=(len(values) - 0.4, top), xlim=(0.8, len(values) + 0.2))
    ax.set(xlabel="mean rank (1 is best)", title=f"Critical difference: {difference:.1f} ranks")
    return ax
