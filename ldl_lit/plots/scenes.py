"""Schematic landscapes, in which each part covers exactly its share of the picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Polygon, Rectangle

# The colour of each part's area, and the colour and outline of the sign that is repeated on it.
PARTS = {
    "sky": ("#DCEEFB", "white", [(0, 0.3), (1, 0.3), (0.8, 0.6), (0.5, 0.7), (0.2, 0.55)]),
    "tree": ("#A6D8B9", "#117733", [(0.1, 0), (0.9, 0), (0.5, 1)]),
    "house": ("#D9D4D0", "#8C4A3A", [(0.1, 0), (0.9, 0), (0.9, 0.55), (0.5, 1), (0.1, 0.55)]),
    "water": ("#3D8FC6", "#BFE0F5", [(0, 0.3), (0.5, 0.6), (1, 0.3), (0.5, 0.45)]),
    "sand": ("#F2DDA4", "#D9B964", [(0, 0.3), (1, 0.3), (0.35, 0.6)]),
}
SIGN = 0.1


def _fill(ax: Any, part: str, corner: tuple[float, float], width: float, height: float) -> None:
    ground, ink, outline = PARTS[part]
    ax.add_patch(Rectangle(corner, width, height, facecolor=ground))
    size = min(SIGN, 0.8 * width, 0.8 * height)
    columns, rows = (max(int(side / (1.7 * SIGN)), 1) for side in (width, height))
    for column, row in np.ndindex(columns, rows):
        centre = np.add(corner, [(column + 0.5) * width / columns, (row + 0.5) * height / rows])
        ax.add_patch(Polygon(centre + size * (np.array(outline) - 0.5), facecolor=ink))


def scene(ax: Any, shares: Sequence[float], title: str = "") -> Any:
    """A landscape from the shares of sky, water, house, sand and tree, in that order."""
    sky, water, house, sand, tree = shares
    land, shore = house + tree, sand + water
    _fill(ax, "sand", (0, 0), 1, sand)
    _fill(ax, "water", (0, sand), 1, water)
    _fill(ax, "tree", (0, shore), tree / land, land)
    _fill(ax, "house", (tree / land, shore), house / land, land)
    _fill(ax, "sky", (0, shore + land), 1, sky)
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", title=title)
    ax.set_axis_off()
    return ax
