"""Keep users' text as text in Markdown, LaTeX and spreadsheets."""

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
}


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
