"""Lines, bars, dots and images. Extra keywords go to `Axes.set`: xlabel, title and so on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ldl_lit.plots.style import color, literal

DASHES = ["-", "--", "-.", (0, (1, 1))]
MARKERS = "os^Dv<>p"


def _finish(ax: Any, settings: dict[str, Any]) -> None:
    ax.set(**settings)
    entries = len(ax.get_legend_handles_labels()[1])
    if entries > 1:
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if entries > 4 else {}
        ax.legend(fontsize=9, framealpha=0.85, edgecolor="none", **beside)


def lines(
    ax: Any,
    x: Any,
    curves: Mapping[Any, Any],
    *,
    at: float | None = None,
    marker: str = "",
    **settings: Any,
) -> Any:
    """Named curves over `x` (None counts from 0). A number is a level line; `at` marks one x."""
    for k, (name, y) in enumerate(curves.items()):
        look = {"label": literal(name), "color": color(name, k), "linestyle": DASHES[k % 4]}
        if np.ndim(y) == 0:
            ax.axhline(y, **look)
        else:
            ax.plot(np.arange(len(y)) if x is None else x, y, marker=marker, markersize=4, **look)
    if at is not None:
        ax.axvline(at, color="black", linewidth=0.8)
    _finish(ax, settings)
    return ax


def bars(ax: Any, names: Sequence[Any], groups: Mapping[Any, Any], **settings: Any) -> Any:
    """One bar for each name in each group. A lone group is coloured by method, if they are."""
    width, places = 0.8 / len(groups), np.arange(len(names))
    for k, (group, heights) in enumerate(groups.items()):
        shade = [color(name) for name in names] if len(groups) == 1 else color(group, k)
        ax.bar(places - 0.4 + (k + 0.5) * width, heights, width, label=literal(group), color=shade)
    slanted = {"rotation": 30, "ha": "right"} if sum(len(str(n)) for n in names) > 30 else {}
    ax.set_xticks(places, map(literal, names), **slanted)
    ax.margins(y=0.3 if len(groups) > 1 else 0.05)  # room for the legend
    _finish(ax, settings)
    return ax


def dots(ax: Any, groups: Mapping[Any, Any], *, joined: bool = False, **settings: Any) -> Any:
    """Named sets of points, each k x 2, joined in order on request."""
    for k, (name, points) in enumerate(groups.items()):
        x, y = np.atleast_2d(points).T
        look = {
            "label": literal(name),
            "color": color(name, k),
            "markersize": 9 if len(x) == 1 else 4,
        }
        ax.plot(x, y, MARKERS[k % 8] + "-" * joined, **look)
    _finish(ax, settings)
    return ax


def contours(
    ax: Any, f: Callable[[Any], float], xlim: tuple[float, float], ylim: tuple[float, float]
) -> Any:
    """Grey level lines of a function of two variables, closer together near its minimum."""
    x, y = np.linspace(*xlim, 45), np.linspace(*ylim, 45)
    heights = np.array([[f(np.array([a, b])) for a in x] for b in y])
    levels = np.unique(np.quantile(heights, np.linspace(0.2, 0.97, 9) ** 2))
    ax.contour(x, y, heights, levels, colors="#bbbbbb", linewidths=0.8, linestyles="solid")
    ax.set(xlim=xlim, ylim=ylim)
    return ax


def heatmap(ax: Any, matrix: Any, *, limit: float | None = None, **settings: Any) -> Any:
    """A matrix with positive entries in red and negative ones in blue, and its colour bar."""
    limit = limit or float(np.abs(matrix).max()) or 1.0
    image = ax.imshow(
        matrix, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest"
    )
    ax.figure.colorbar(image, ax=ax, shrink=0.8)
    ax.locator_params(integer=True)
    ax.set(**settings)
    return ax


def table_heatmap(ax: Any, table: Any, unit: str, **settings: Any) -> Any:
    """A `heatmap` of a DataFrame, with the names of its rows and columns, and its unit."""
    heatmap(ax, table.to_numpy(), **settings)
    ax.set_xticks(range(table.shape[1]), map(literal, table.columns), rotation=30, ha="right")
    ax.set_yticks(range(len(table)), [literal(str(name)[:45]) for name in table.index])
    ax.images[-1].colorbar.set_label(unit)
    return ax


def picture(ax: Any, pixels: Any, **settings: Any) -> Any:
    """A square picture from a flat list of grey levels, or of three-label distributions."""
    side = round(len(pixels) ** 0.5)
    if np.ndim(pixels) == 1:
        ax.imshow(np.reshape(pixels, (side, side)), cmap="gray_r")
        ax.set_axis_off()
    else:  # red, green and blue, with the contrast raised around the uniform distribution
        colours = np.clip(0.5 + 2.5 * (np.reshape(pixels, (side, side, 3)) - 1 / 3), 0, 1)
        ax.imshow(colours, origin="lower", extent=(-1, 1, -1, 1), interpolation="nearest")
        ax.set(xlabel="feature 1", ylabel="feature 2", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(**settings)
    return ax
