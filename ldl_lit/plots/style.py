"""One look for every figure, and one colour for each method."""

from typing import Any

import matplotlib.pyplot as plt
import mpltern  # noqa: F401  (registers the "ternary" projection)

# Okabe and Ito's colour-blind-safe palette, extended with colours from Paul Tol's.
CYCLE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#332288", "#999933"]
METHODS = {
    "Mean": "#666666",
    "BFGS-LLD": "#0072B2",
    "IIS-LLD": "#56B4E9",
    "COS-LDL": "#D55E00",
    "LDLLC": "#E69F00",
    "LDL-SCL": "#009E73",
    "EDL": "#999933",
    "PT-Bayes": "#882255",
    "PT-SVM": "#AA4499",
    "AA-kNN": "#44AA99",
    "AA-BP": "#CC79A7",
    "KernelMaxEnt": "#332288",
    "Extra trees": "#117733",
    "ForestLDL": "#117733",
    "StackedLDL": "#000000",
    "LDL-LRR": "#CC6677",
}


def color(name: object, position: int = 0) -> str:
    """The method's own colour if `name` is a method, else the next of the general cycle."""
    return METHODS.get(str(name).split(" (")[0], CYCLE[position % len(CYCLE)])


def literal(name: object) -> str:
    """A name that matplotlib will show as it is: not as mathematics, and not hidden."""
    text = str(name).replace("$", r"\$")
    return " " + text if text.startswith("_") else text


def panels(
    n: int = 1, *, simplex: int = 0, rows: int = 1, height: float = 3.3, width: float | None = None
) -> Any:
    """A new figure's `n` axes, of which the first `simplex` are triangles. One comes alone."""
    columns = -(-n // rows)
    size = width or min(2 + 3.6 * columns, 10), height * rows
    figure = plt.figure(figsize=size, dpi=84, layout="constrained")
    axes = []
    for k in range(n):
        axes.append(
            figure.add_subplot(rows, columns, k + 1, projection="ternary" if k < simplex else None)
        )
        if k >= simplex:
            axes[-1].spines[["top", "right"]].set_visible(False)
    return axes if n > 1 else axes[0]
