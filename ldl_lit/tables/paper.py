"""One measure as a paper prints it: with significance marks, mean ranks and tests."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.evaluation import mean_losses, merge_ties, outcomes, wilcoxon_holm, win_tie_loss
from ldl_lit.tables import escaping, latex
from ldl_lit.tables.files import Exportable, markdown_table
from ldl_lit.tables.grid import Bold, Grid
from ldl_lit.tables.results import directions, summarize
from ldl_lit.validation.parameters import number

MARKS = {1: "•", -1: "◦"}
Rows = list[tuple[str, list[str]]]


def _p_value(p: float) -> str:
    return "failed" if pd.isna(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _check_complete(scores: pd.DataFrame, needs_test: bool) -> None:
    n_splits = scores.groupby(["dataset", "method"])["split"].nunique().unstack(fill_value=0)
    for dataset, counts in n_splits.iterrows():
        if counts.min() < counts.max():
            raise ValueError(
                f"{counts.idxmin()!r} was not run on all splits of {dataset!r}, so it has no fair "
                "rank. Run it, or leave one of the two out of the scores."
            )
        if needs_test and counts.min() < 2:
            raise ValueError("Significance marks need at least two splits. Leave `method` out.")


class PaperTable(Exportable):
    """One measure, with a row for each data set, a column for each method, and their mean ranks.

    The best of a row is bold. In the mean ranks, ties share their ranks and a failed fit is last.

    Parameters
    ----------
    scores : DataFrame
        What `compare` returned.
    measure : str, default="kl"
    method : str, optional
        Your method. A rival gets • where yours is significantly better, and ◦ where it is worse,
        by the corrected t-test of that cell alone. Two more rows give `evaluation.win_tie_loss`,
        and over several data sets `evaluation.wilcoxon_holm`.
    alpha : float, default=0.05
        Level of the t-tests.
    decimals : int, default=4
    std : bool, default=True
        Show the standard deviation over the splits.

    Attributes
    ----------
    summary : DataFrame
        What `summarize` gives, and with a `method` its `outcome` against that row: 1, 0 or -1.
    mean_ranks : Series
    tests : DataFrame or None
        For each rival, the counts and p-values of the last two rows.
    """

    def __init__(
        self,
        scores: pd.DataFrame,
        measure: str = "kl",
        method: str | None = None,
        *,
        alpha: float = 0.05,
        decimals: int = 4,
        std: bool = True,
    ) -> None:
        number(positive=True, below=1).check(alpha, "alpha", "PaperTable")
        means = mean_losses(scores, measure)
        scores = scores[scores["measure"] == measure]
        _check_complete(scores, needs_test=method is not None)
        self.method, self.alpha, self.decimals, self.std = method, alpha, decimals, std
        self.title = latex.heading(measure, directions(scores)[measure])
        self.summary = summarize(scores)
        self.mean_ranks = means.apply(merge_ties, axis=1).rank(axis=1, na_option="bottom").mean()
        self.tests = None
        if method is not None:
            signs = outcomes(scores, method, measure, alpha).stack()
            self.summary = self.summary.join(
                pd.DataFrame({"outcome": signs}), on=["dataset", "method"]
            )
            counts = win_tie_loss(scores, method, measure, alpha)
            self.tests = counts.join(wilcoxon_holm(scores, method, measure))

    def _cell(self, entry: dict[Any, Any]) -> str:
        if pd.isna(entry["mean"]):
            return "failed"
        parts = [f"{entry['mean']:.{self.decimals}f}"]
        if self.std and pd.notna(entry["std"]):
            parts.append(f"± {entry['std']:.{self.decimals}f}")
        text = " ".join([*parts, MARKS.get(entry.get("outcome", 0), "")]).rstrip()
        return Bold(text) if entry["rank"] == 1 else text

    def _blocks(self) -> tuple[list[str], Rows, Rows]:
        """The names of the methods, the rows of the data sets, and the rows beneath them."""
        methods, body = list(self.mean_ranks.index), []
        for dataset, group in self.summary.groupby("dataset", sort=False):
            entries = {entry["method"]: entry for entry in group.to_dict("records")}
            body.append((str(dataset), [self._cell(entries[name]) for name in methods]))
        foot = [("Mean rank", [f"{rank:.2f}" for rank in self.mean_ranks])]
        if self.tests is not None:
            rivals = self.tests.to_dict("index")
            counts = {
                name: "{wins}/{ties}/{losses}".format_map(row) for name, row in rivals.items()
            }
            foot.append(("Win/tie/loss", [counts.get(name, "") for name in methods]))
            if len(body) > 1:
                p = {name: _p_value(row["p_holm"]) for name, row in rivals.items()}
                foot.append(("Wilcoxon-Holm p", [p.get(name, "") for name in methods]))
        return list(map(str, methods)), body, foot

    @property
    def notes(self) -> list[str]:
        """What the marks mean, as sentences for a caption."""
        notes = []
        if self.method is not None:
            test = f"corrected t-test, level {self.alpha:g}"
            notes.append(f"•/◦: {self.method} is significantly better/worse ({test}).")
        if not np.isfinite(self.summary["mean"]).all():
            notes.append("A failed or infinite score ranks last, and gets no t-test.")
        return notes

    def _grid(self) -> Grid:
        methods, body, foot = self._blocks()
        cells = {}
        for k, (name, row) in enumerate(body + foot):
            for method, cell in zip(methods, row, strict=True):
                lines = cell.replace(" ±", "\n±").splitlines()
                unique = name + " " * (k >= len(body))  # a data set may be called "Mean rank"
                cells[unique, method] = [type(cell)(line) for line in lines]
        return Grid([(self.title, cells)])

    def __repr__(self) -> str:
        return "\n".join([repr(self._grid()), *self.notes])

    def _repr_html_(self) -> str:
        return self._grid()._repr_html_() + "".join(map(escaping.html_note, self.notes))

    def _markdown(self) -> str:
        methods, body, foot = self._blocks()
        head = [escaping.markdown(name) for name in [self.title, *methods]]
        table = markdown_table(head, _escaped(body + foot, escaping.markdown, "**%s**"))
        return table + "".join(f"\n{escaping.markdown(note)}\n" for note in self.notes)

    def _latex(self) -> str:
        methods, *blocks = self._blocks()
        escaped = [
            [[name, *map(latex.signed, cells)] for name, *cells in rows]
            for rows in (_escaped(block, escaping.latex, latex.BOLD) for block in blocks)
        ]
        return latex.tabular(["Data set", *methods], escaped, over=self.title, notes=self.notes)


def _escaped(rows: Rows, escape: Callable[[Any], str], bold: str) -> list[list[str]]:
    return [
        [escape(name), *(bold % escape(c) if isinstance(c, Bold) else escape(c) for c in cells)]
        for name, cells in rows
    ]
