"""Our skill beside the published one, and the verdicts on the papers' claims."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ldl_lit.evaluation import chance_gap
from ldl_lit.metrics import SIMILARITIES
from ldl_lit.plots.marks import mark, name_rows
from ldl_lit.plots.style import color, literal, panels
from ldl_lit.tables import summarize
from ldl_lit.tables.literature import PUBLISHED_SPLITS
from ldl_lit.validation import has_perfect_value, orientation

BAND = "#e4e4e4"
VERDICTS = {
    "supported": ("#0072B2", "o"),
    "contradicted": ("#D55E00", "X"),
    "too small to matter": ("#000000", "s"),
    "undecided": ("#999999", "D"),
}


Skills = dict[Any, tuple[float, float]]


def _skills(table: pd.DataFrame, measure: str, dataset: str, mean: float, perfect: float) -> Skills:
    """Each method's skill and standard deviation in percent, given the training mean's score."""
    rows = table[(table["measure"] == measure) & (table["dataset"] == dataset)]
    skill = 100 * (rows["mean"] - mean) / (perfect - mean)
    spread = 100 * rows.reindex(columns=["std"])["std"].fillna(0) / abs(perfect - mean)
    return dict(zip(rows["method"], zip(skill, spread, strict=True), strict=True))


def _skill_panel(ax: Any, ours: Skills, theirs: Skills, k: int) -> None:
    spread = np.array(ours["Mean"][1])
    chance = chance_gap(spread, k, spread, PUBLISHED_SPLITS)
    ax.axvspan(-chance, chance, color=BAND, linewidth=0)
    ax.axvline(0, color=color("Mean"), linestyle="--", linewidth=1)
    methods = [method for method in ours if method != "Mean"]
    for y, method in enumerate(methods):
        ax.axhline(y + 0.5, color="#eeeeee", linewidth=0.6, zorder=0)
        mark(ax, *ours[method], y - 0.2, "o", color(method, y))
        if method in theirs:
            mark(ax, *theirs[method], y + 0.22, "x", "black")
    name_rows(ax, methods)
    ax.locator_params(axis="x", nbins=5)


def _given(ax: Any, count: int) -> Any:
    axes = np.ravel(ax)
    if len(axes) != count:
        raise ValueError(f"This plot has {count} panels, so ax must hold {count} axes.")
    return axes


def _explain(axes: Any, keys: dict[str, Any], label: str) -> None:
    """The legend and label of a plot that does not own its figure."""
    axes[-1].legend(keys.values(), keys.keys(), fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    for ax in axes:
        ax.set_xlabel(label)


def overview(
    scores: pd.DataFrame, published: pd.DataFrame, measure: str = "euclidean", *, ax: Any = None
) -> Any:
    """Ours (dots) and published (crosses) as skill ± std over splits, on axes for each set."""
    scores = scores[scores["measure"] == measure]
    if not has_perfect_value(scores, measure):
        raise ValueError(f"Skill needs the best possible {measure}: give its Measure a `perfect`.")
    perfect = orientation(scores, measure in SIMILARITIES)[1]
    table = summarize(scores)
    means = table[table["method"] == "Mean"].set_index("dataset")["mean"].to_dict()
    ours, theirs = (
        {name: _skills(source, measure, str(name), mean, perfect) for name, mean in means.items()}
        for source in (table, published)
    )
    datasets, n_methods = table["dataset"].unique(), table["method"].nunique()
    rows = -(-len(datasets) // 4)
    height, width = 0.3 * n_methods + 0.9 / rows, 9 if len(datasets) > 1 else 7.5
    drawn_on = panels(len(datasets), rows=rows, height=height, width=width) if ax is None else ax
    axes = _given(drawn_on, len(datasets))
    ends = [skill + std for skills in ours.values() for skill, std in skills.values() if skill >= 0]
    reach = max([1, *ends])
    for panel, dataset in zip(axes, datasets, strict=True):
        panel.set(xlim=(-2 * reach, 1.4 * reach), title=literal(dataset))
        k = scores.loc[scores["dataset"] == dataset, "split"].nunique()
        _skill_panel(panel, ours[dataset], theirs[dataset], k)
        panel.tick_params(labelleft=ax is not None or panel.get_subplotspec().is_first_col())
    legend = {
        "ours ± std": Line2D([], [], marker="o", color=color("Mean")),
        "published ± std": Line2D([], [], marker="x", color="black"),
        "off the scale": Line2D([], [], marker="<", color="black", linestyle=""),
        "a constant could score this": Patch(color=BAND),
    }
    if ax is not None:
        _explain(axes, legend, f"skill in {literal(measure)}, %")
        return ax
    figure = axes[0].figure
    look = {"loc": "outside upper center", "ncols": 4, "frameon": False, "fontsize": 9}
    figure.legend(legend.values(), legend.keys(), **look)
    label = f"skill in {literal(measure)}: % of the training mean's loss removed (right is better)"
    figure.supxlabel(label, fontsize=10)
    return drawn_on


def _claim_panel(ax: Any, part: pd.DataFrame, claims: list[str], margin: float) -> None:
    ax.axvspan(-100 * margin, 100 * margin, color=BAND, linewidth=0)
    ax.axvline(0, color="black", linewidth=0.6)
    for row in part.to_dict("records"):
        shade, marker = VERDICTS[row["verdict"]]
        y = claims.index(row["claim"])
        ax.hlines(y, 100 * row["low"], 100 * row["high"], color=shade)
        ax.plot(100 * row["gain"], y, marker, color=shade, markersize=5)
    name_rows(ax, claims)
    ax.set_xscale("symlog", linthresh=1, linscale=1.3)
    ax.set_xticks([-100, -1, 0, 1, 100], ["−100", "−1", "0", "1", "100"])
    ax.set_xticks([-10, 10], [], minor=True)
    ax.set_title(literal(f"{part['paper'].iloc[0]}\n{part['setting'].iloc[0]}"), fontsize=10)
    ax.tick_params(labelsize=9.5, labelbottom=True)
    ax.grid(axis="y", color="#eeeeee")


def _claim_grid(heights: list[int], shape: tuple[int, int]) -> Any:
    spare = panels(height=1.7 + 0.24 * sum(heights), width=9.5)
    figure = spare.figure
    spare.remove()
    return figure.subplots(*shape, sharex=True, sharey="row", squeeze=False, height_ratios=heights)


def claim_intervals(verdicts: pd.DataFrame, margin: float, *, ax: Any = None) -> Any:
    """What `replication.judge` gives, on papers x settings axes, with a row for each claim."""
    papers = [rows for _, rows in verdicts.groupby("paper", sort=False)]
    heights = [rows["claim"].nunique() for rows in papers]
    shape = len(papers), max(rows["setting"].nunique() for rows in papers)
    drawn_on = _claim_grid(heights, shape) if ax is None else ax
    axes = _given(drawn_on, shape[0] * shape[1])
    for rows, row_of_axes in zip(papers, axes.reshape(shape), strict=True):
        for panel, (_, part) in zip(row_of_axes, rows.groupby("setting", sort=False), strict=False):
            _claim_panel(panel, part, list(rows["claim"].unique()), margin)
    keys = {name: Line2D([], [], color=c, marker=marker) for name, (c, marker) in VERDICTS.items()}
    if ax is not None:
        _explain(axes, keys, "gain, %")
        return ax
    figure = axes[0].figure
    figure.legend(
        keys.values(), keys, loc="outside upper right", ncols=4, frameon=False, fontsize=9.5
    )
    label = "gain in the claim's favour, %, and 95% interval (log scale past ±1; grey: the margin)"
    figure.supxlabel(label, fontsize=10, x=0.99, ha="right")
    return drawn_on
