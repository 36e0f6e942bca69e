"""Keep users' text as text in HTML, Markdown, LaTeX and spreadsheets."""

import html
import re
from os import PathLike
from typing import Any

import pandas as pd

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, [ and * would be read as its arguments
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "↓": r"$\downarrow$",
    "↑": r"$\uparrow$",
    "†": r"\dag{}",
    "•": r"$\bullet$",
    "◦": r"$\circ$",
    "²": "$^2$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LATEX |= {
    letter: f"$\\{name}$"
    for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)
}


def html_note(text: str) -> str:
    """`text` as a paragraph in which a notebook typesets no mathematics."""
    return f'\n<p class="tex2jax_ignore mathjax_ignore">{html.escape(text)}</p>'


def markdown(text: object) -> str:
    """`text` as one cell of a Markdown table."""
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(str(text).split()))


def latex(text: object) -> str:
    """`text` as one cell of a LaTeX table."""
    return " ".join(str(text).split()).translate(str.maketrans(_LATEX))


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if is_formula else cell


def write_csv(frame: pd.DataFrame, path: str | PathLike[str] | None = None) -> str:
    """`frame` as CSV, without its index, and written to `path` if one is given.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    frame : DataFrame
    path : path, optional

    Returns
    -------
    str
    """
    safe = frame.map(_inert).rename(columns=_inert)
    if path is not None:
        safe.to_csv(path, index=False, encoding="utf-8-sig")  # the mark tells Excel it is UTF-8
    return safe.to_csv(index=False)
