"""Arrows between points, and flow charts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ldl_lit.plots.style import panels

BOX_COLOURS = {"given": "#E8E8E8", "step": "#FFFFFF", "kept": "#BFE8D9"}
SCL_BOXES = {
    "D": (0, 3, "given", "training\nlabels $D$"),
    "k-means": (1, 3, "step", "k-means: centres $z_t$\nand the first codes"),
    "loop": (2, 3, "step", "rounds on Eq. 10:\nstep in θ, in $w$, in $C$;\nshrink μ"),
    "model": (3, 3, "kept", "weights\nθ and $w$"),
    "X": (0, 2, "given", "training\nfeatures $X$"),
    "C": (2, 2, "step", "a code $C_i$ for\neach training row"),
    "R": (1, 1.15, "kept", "regression from $X$ to $C$:\n$R$ and $R_0$"),
    "x": (0, 0, "given", "a new row $x$,\nwith no labels"),
    "code": (1, 0, "step", "predicted code\n$\\hat C = R x + R_0$"),
    "p": (3, 0, "step", "Eq. 1:\n$p$ = softmax(θ$x$ + $w \\hat C$)"),
}
SCL_ARROWS = [
    *[("D", "k-means", 0), ("k-means", "loop", 0), ("loop", "model", 0), ("loop", "C", 0)],
    *[("D", "loop", -0.22), ("X", "loop", 0.08), ("X", "R", 0), ("C", "R", 0)],
    *[("x", "code", 0), ("R", "code", 0), ("code", "p", 0), ("model", "p", 0), ("x", "p", 0.15)],
]


def arrows(ax: Any, tails: Any, moves: Any, color: str = "black", label: str = "") -> Any:
    """An arrow from each tail (k x 2) along its move (k x 2), in the units of the axes."""
    x, y = np.atleast_2d(tails).T
    look = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "dots", "width": 2}
    ax.quiver(x, y, *np.atleast_2d(moves).T, color=color, label=label, zorder=3, **look)
    return ax


def _flow(ax: Any, boxes: Mapping[str, Any], links: list[tuple[str, str, float]]) -> None:
    """Boxes as (x, y, kind, text), and links as (from, to, bend)."""
    frames = {}
    for name, (x, y, kind, text) in boxes.items():
        frame = {"boxstyle": "round,pad=0.45", "facecolor": BOX_COLOURS[kind], "edgecolor": "grey"}
        frames[name] = ax.text(x, y, text, ha="center", va="center", bbox=frame).get_bbox_patch()
    for start, end, bend in links:
        look = {"arrowstyle": "-|>", "color": "black", "connectionstyle": f"arc3,rad={bend}"}
        ends = {"patchA": frames[start], "patchB": frames[end]}
        ax.annotate("", boxes[end][:2], boxes[start][:2], arrowprops=look | ends)
    ax.set_axis_off()


def scl_flow(ax: Any = None) -> Any:
    """LDL-SCL from the training rows to the prediction for a new row."""
    ax = ax or panels(height=4.6, width=9.5)
    _flow(ax, SCL_BOXES, SCL_ARROWS)
    ax.axhline(0.55, color="grey", linestyle="--", linewidth=0.8)
    ax.text(-0.45, 0.62, "Training", weight="bold", va="bottom")
    ax.text(-0.45, 0.48, "Prediction", weight="bold", va="top")
    ax.set(xlim=(-0.45, 3.55), ylim=(-0.7, 3.7))
    return ax
