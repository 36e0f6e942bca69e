"""Per-split scores as a table of mean ± std (rank)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.evaluation import merge_ties
from ldl_lit.metrics import SIMILARITIES
from ldl_lit.tables import escaping, latex
from ldl_lit.tables.files import Exportable, markdown_table
from ldl_lit.tables.grid import Bold, Grid
from ldl_lit.validation import orientation
from ldl_lit.validation.scores import distinct_scores

KEYS = ["dataset", "method", "measure"]


def _ranks(losses: pd.Series) -> pd.Series:
    """Ties share the better rank. Where no loss is finite, nobody has a rank."""
    return merge_ties(losses).rank(method="min") if np.isfinite(losses).any() else losses * np.nan


def directions(scores: pd.DataFrame) -> dict[Any, bool]:
    """For each measure of the scores, whether greater is better."""
    measures = scores.groupby("measure", sort=False)
    return {name: orientation(rows, name in SIMILARITIES)[0] for name, rows in measures}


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
    values = distinct_scores(scores).groupby(KEYS, sort=False)["value"]
    with np.errstate(invalid="ignore"):  # an infinite KL has no standard deviation
        table = values.agg(mean=lambda v: v.to_numpy().mean(), std="std").reset_index()
    table["std"] = table["std"].where(np.isfinite(table["mean"]))
    loss = table["mean"].mask(table["measure"].map(directions(scores)).astype(bool), -table["mean"])
    table["rank"] = loss.groupby([table["dataset"], table["measure"]]).transform(_ranks)
    return table


class ResultTable(Exportable):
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
        self._greater = directions(scores)
        if published is not None:
            theirs = published.filter([*KEYS, "mean", "broken"])
            self.summary = self.summary.merge(
                theirs.rename(columns={"mean": "published"}), on=KEYS, how="left"
            )

    def _with_arrow(self, measure: str) -> str:
        return latex.with_arrow(measure, self._greater[measure])

    def _parts(self, entry: dict[Any, Any]) -> tuple[str, str, str, str]:
        """The mean, and if there are any its spread, its rank and the published figure."""
        mean, std, rank, theirs = (entry.get(key) for key in ["mean", "std", "rank", "published"])
        digits, dagger = self.decimals, "†" * bool(entry.get("broken"))
        return (
            f"{mean:.{digits}f}" if pd.notna(mean) else "failed",
            f"± {std:.{digits}f}" if pd.notna(std) else "",
            f"({rank:.0f})" if pd.notna(rank) else "",
            f"[{theirs:.{digits}f}{dagger}]" if pd.notna(theirs) else "",
        )

    def _cell(self, entry: dict[Any, Any], escape: Callable[[Any], str], bold: str) -> str:
        *ours, theirs = self._parts(entry)
        text = escape(" ".join(filter(None, ours)))
        return f"{bold % text if entry['rank'] == 1 else text} {escape(theirs)}".rstrip()

    def _lines(self, entry: dict[Any, Any], n_columns: int) -> list[str]:
        """A cell's lines: the more columns share the page, the shorter they are."""
        mean, spread, rank, theirs = self._parts(entry)
        lines = [f"{mean} {spread} {rank}", theirs]
        if n_columns > 3:
            lines = [f"{mean} {rank}", spread, theirs]
        first, *rest = (" ".join(line.split()) for line in lines)
        return [Bold(first) if entry["rank"] == 1 else first, *filter(None, rest)]

    def _rows(self, escape: Callable[[Any], str], bold: str) -> list[list[str]]:
        measures = list(self.summary["measure"].unique())
        rows = [[escape(name) for name in ["dataset", "method", *map(self._with_arrow, measures)]]]
        for names, group in self.summary.groupby(["dataset", "method"], sort=False):
            cells = {e["measure"]: self._cell(e, escape, bold) for e in group.to_dict("records")}
            rows.append([*map(escape, names), *(cells.get(name, "") for name in measures)])
        return rows

    def _grid(self, summary: pd.DataFrame, blocks: str, columns: str) -> Grid:
        summary = summary.assign(measure=summary["measure"].map(self._with_arrow))
        n_columns, laid_out = summary[columns].nunique(), []
        for heading, group in summary.groupby(blocks, sort=False):
            entries = group.to_dict("records")
            cells = {(e["method"], e[columns]): self._lines(e, n_columns) for e in entries}
            laid_out.append((str(heading), cells))
        return Grid(laid_out)

    def view(self, *, measure: str | None = None, dataset: str | None = None) -> Grid:
        """One measure across the data sets, or one data set across the measures."""
        if (measure is None) == (dataset is None):
            raise ValueError("Name either a measure or a dataset.")
        key, name, across = ("measure", measure, "dataset")
        if measure is None:
            key, name, across = ("dataset", dataset, "measure")
        rows = self.summary[self.summary[key] == name]
        if rows.empty:
            raise ValueError(
                f"There is no {key} {name!r}, only {list(self.summary[key].unique())}."
            )
        return self._grid(rows, key, across)

    def __repr__(self) -> str:
        head, *body = self._rows(str, "%s")
        return pd.DataFrame(body, columns=head).to_string(index=False)

    def _repr_html_(self) -> str:
        return self._grid(self.summary, "dataset", "measure")._repr_html_()

    def _markdown(self) -> str:
        head, *body = self._rows(escaping.markdown, "**%s**")
        return markdown_table(head, body)

    def _latex(self) -> str:
        blocks: dict[str, list[list[str]]] = {}
        for dataset, method, *cells in self._rows(escaping.latex, latex.BOLD)[1:]:
            block = blocks.setdefault(dataset, [])
            block.append(["" if block else dataset, method, *map(latex.signed, cells)])
        measures = self.summary["measure"].unique()
        headings = [latex.heading(name, self._greater[name]) for name in measures]
        return latex.tabular(["Data set", "Method", *headings], list(blocks.values()))
