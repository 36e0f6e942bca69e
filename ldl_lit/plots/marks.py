"""Rows of marks on a fixed scale, where a mark that does not fit leaves a sign."""

from typing import Any

import numpy as np

from ldl_lit.plots.style import literal


def name_rows(ax: Any, names: Any) -> None:
    """One labelled row for each name, from the top."""
    ax.set_yticks(range(len(names)), map(literal, names))
    ax.set_ylim(len(names) - 0.4, -0.6)


def mark(ax: Any, x: float, spread: float, y: float, marker: str, color: str) -> None:
    """A mark with its error bar. Beyond the axis it is an arrow at the edge, with its value."""
    low, high = ax.get_xlim()
    if low <= x <= high:
        ax.plot([x - spread, x + spread], [y, y], color=color, linewidth=1)
        ax.plot(x, y, marker, color=color, markersize=4.5, clip_on=False)
        return
    edge, arrow, side, shift = (high, ">", "right", -6) if x > high else (low, "<", "left", 6)
    ax.plot(edge, y, arrow, color=color, markersize=5, clip_on=False)
    value = "failed" if np.isnan(x) else f"{x:.3g}" if abs(x) < 1000 else f"{x:,.0f}"
    place = {"xytext": (shift, 0), "textcoords": "offset points", "ha": side, "va": "center"}
    ax.annotate(value.replace("-", "−"), (edge, y), color=color, fontsize=8.5, **place)
