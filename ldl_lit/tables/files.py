"""What the tables share when they are written out."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from ldl_lit.tables import escaping

Target = str | PathLike[str] | None


def markdown_table(head: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    """A table of cells that are already escaped."""
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *body])


def _deliver(text: str, path: Target) -> str:
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text


class Exportable:
    """A table with the forms CSV, Markdown and LaTeX."""

    summary: pd.DataFrame

    def _markdown(self) -> str:
        raise NotImplementedError

    def _latex(self) -> str:
        raise NotImplementedError

    def to_markdown(self, path: Target = None) -> str:
        """The table in Markdown, also written to `path` if one is given."""
        return _deliver(self._markdown(), path)

    def to_latex(self, path: Target = None) -> str:
        """The table as a LaTeX `tabular`, which needs the booktabs package."""
        return _deliver(self._latex(), path)

    def to_csv(self, path: Target = None) -> str:
        """The unrounded numbers as CSV, one row for each data set, method and measure."""
        return escaping.write_csv(self.summary, path)

    def save(self, stem: str | PathLike[str]) -> None:
        """Write all three forms, as `stem` with .csv, .md and .tex added."""
        self.to_csv(f"{stem}.csv")
        self.to_markdown(f"{stem}.md")
        self.to_latex(f"{stem}.tex")
