"""LaTeX tables in the style of the booktabs package."""

from collections.abc import Sequence

from ldl_lit.tables import escaping

TITLES = {
    "euclidean": "Euclidean",
    "sorensen": "Sørensen",
    "squared_chi2": "Squared χ²",
    "kl": "KL",
    "intersection": "Intersection",
    "fidelity": "Fidelity",
    "chebyshev": "Chebyshev",
    "clark": "Clark",
    "canberra": "Canberra",
    "cosine": "Cosine",
    "kendall": "Kendall's τ",
    "spearman": "Spearman's ρ",
    "top1": "Top-1",
    "earth_movers": "Earth mover's",
}
BOLD = r"\textbf{%s}"


def with_arrow(measure: str, greater_is_better: bool) -> str:
    """A measure's name, and which way is better."""
    return f"{measure} {'↑' if greater_is_better else '↓'}"


def heading(measure: str, greater_is_better: bool) -> str:
    """A measure as a paper would head its column."""
    return with_arrow(TITLES.get(measure, measure), greater_is_better)


def signed(numbers: str) -> str:
    """An escaped cell of numbers, with proper signs for minus and infinity."""
    return numbers.replace("-", "$-$").replace("inf", r"$\infty$")


def row(cells: Sequence[str]) -> str:
    """One line of cells that are already escaped."""
    return " & ".join(cells) + r" \\"


def tabular(
    head: Sequence[str],
    blocks: Sequence[Sequence[Sequence[str]]],
    over: str = "",
    notes: Sequence[str] = (),
) -> str:
    """Blocks of rows of escaped cells. The headings, a title over them and notes are plain."""
    lines = [
        r"% Needs \usepackage{booktabs}",
        rf"\begin{{tabular}}{{{'l' * len(head)}}}",
        r"\toprule",
    ]
    if over:
        lines.append(row(["", rf"\multicolumn{{{len(head) - 1}}}{{c}}{{{escaping.latex(over)}}}"]))
        lines.append(rf"\cmidrule(l){{2-{len(head)}}}")
    lines.append(row([escaping.latex(name) for name in head]))
    for block in filter(None, blocks):
        lines += [r"\midrule", *map(row, block)]
    lines.append(r"\bottomrule")
    for text in notes:
        note = rf"\footnotesize {escaping.latex(text)}"
        lines.append(row([rf"\multicolumn{{{len(head)}}}{{l}}{{{note}}}"]))
    return "\n".join([*lines, r"\end{tabular}", ""])
