"""Per-split scores as a table of mean ± std (rank)."""

import html
from collections.abc import Callable
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.evaluation import merge_ties
from ldl_lit.metrics import SIMILARITIES
from ldl_lit.tables import escaping

KEYS = ["dataset", "method", "measure"]


def _ranks(losses: pd.Series) -> pd.Series:
    """Ties share the better rank. Where no loss is finite, nobody has a rank."""
    return merge_ties(losses).rank(method="min") if np.isfinite(losses).any() else losses * np.nan


def summarize(scores: pd.DataFrame) -> pd.DataFrame:
    """`mean`, `std` (n - 1) and `rank` over splits. A method with a failed split gets NaN.

    Parameters
    ----------
    scores : DataFrame
        What `compare` returned.

    Returns
    -------
    DataFrame
        One row for each data set, method and measure.
    """
    values = scores.groupby(KEYS, sort=False)["value"]
    with np.errstate(invalid="ignore"):  # an infinite KL has no standard deviation
        table = values.agg(mean=lambda v: v.to_numpy().mean(), std="std").reset_index()
    table["std"] = table["std"].where(np.isfinite(table["mean"]))
    loss = table["mean"].where(~table["measure"].isin(SIMILARITIES), -table["mean"])
    table["rank"] = loss.groupby([table["dataset"], table["measure"]]).transform(_ranks)
    return table


class ResultTable:
    """The result of `compare` as mean ± std (rank), best in bold. Ranks use unrounded means.

    Parameters
    ----------
    scores : DataFrame
        What `compare` returned.
    published : DataFrame, optional
        Figures to show in square brackets beside ours, as from `load_published`. A dagger marks
        those that `impossible_cells` has flagged.
    decimals : int, default=4
        Digits after the point.

    Attributes
    ----------
    summary : DataFrame
        What `summarize` gives, with the published figures beside it.
    """

    def __init__(
        self, scores: pd.DataFrame, published: pd.DataFrame | None = None, decimals: int = 4
    ) -> None:
        self.summary, self.decimals = summarize(scores), decimals
        if published is not None:
            theirs = published.filter([*KEYS, "mean", "broken"])
            self.summary = self.summary.merge(
                theirs.rename(columns={"mean": "published"}), on=KEYS, how="left"
            )

    def _cell(self, entry: dict[Any, Any], escape: Callable[[Any], str], bold: str) -> str:
        text, digits = "failed", self.decimals
        if pd.notna(entry["mean"]):
            spread = f" ± {entry['std']:.{digits}f}" if pd.notna(entry["std"]) else ""
            rank = f" ({entry['rank']:.0f})" if pd.notna(entry["rank"]) else ""
            text = escape(f"{entry['mean']:.{digits}f}{spread}{rank}")
        if entry["rank"] == 1:
            text = bold % text
        if pd.notna(entry.get("published")):
            text += " " + escape(
                f"[{entry['published']:.{digits}f}{'†' * bool(entry.get('broken'))}]"
            )
        return text

    def _rows(self, escape: Callable[[Any], str], bold: str) -> list[list[str]]:
        measures = list(self.summary["measure"].unique())
        arrows = [f"{name} {'↑' if name in SIMILARITIES else '↓'}" for name in measures]
        rows = [[escape(name) for name in ["dataset", "method", *arrows]]]
        for names, group in self.summary.groupby(["dataset", "method"], sort=False):
            cells = {e["measure"]: self._cell(e, escape, bold) for e in group.to_dict("records")}
            rows.append([*map(escape, names), *(cells.get(name, "") for name in measures)])
        return rows

    def __repr__(self) -> str:
        head, *body = self._rows(str, "%s")
        return pd.DataFrame(body, columns=head).to_string(index=False)

    def _repr_html_(self) -> str:
        def escape(text: Any) -> str:  # a cell may wrap only before its published figure
            return html.escape(str(text)).replace(" ± ", "&nbsp;±&nbsp;").replace(" (", "&nbsp;(")

        head, *body = self._rows(escape, "<b>%s</b>")
        lines = ['<table class="dataframe tex2jax_ignore mathjax_ignore">']
        for dataset, rows in groupby(body, key=lambda row: row[0]):  # each with its own headings
            lines.append(f"<tr><th>{'</th><th>'.join([dataset, *head[2:]])}</th></tr>")
            lines += [f"<tr><td>{'</td><td>'.join(row[1:])}</td></tr>" for row in rows]
        return "\n".join([*lines, "</table>"])

    def to_markdown(self, path: str | PathLike[str] | None = None) -> str:
        """The table in Markdown, also written to `path` if one is given."""
        head, *body = self._rows(escaping.markdown, "**%s**")
        rows = [head, ["---"] * len(head), *body]
        return _deliver("".join(f"| {' | '.join(row)} |\n" for row in rows), path)

    def to_latex(self, path: str | PathLike[str] | None = None) -> str:
        """The table as a LaTeX `tabular`, which needs no package."""
        rows = self._rows(escaping.latex, r"\textbf{%s}")
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        opening = r"\begin{tabular}{" + "l" * len(rows[0]) + "}"
        lines = [opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""]
        return _deliver("\n".join(lines), path)

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        """The unrounded numbers as CSV, one row for each data set, method and measure."""
        return escaping.write_csv(self.summary, path)

    def save(self, stem: str | PathLike[str]) -> None:
        """Write all three forms, as `stem` with .csv, .md and .tex added."""
        self.to_csv(f"{stem}.csv")
        self.to_markdown(f"{stem}.md")
        self.to_latex(f"{stem}.tex")


def _deliver(text: str, path: str | PathLike[str] | None) -> str:
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text
