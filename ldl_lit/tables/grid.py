"""Cells of a few short lines each, laid out to fit a narrow page."""

import html
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ldl_lit.tables import escaping
from ldl_lit.tables.files import markdown_table

Cells = Mapping[tuple[Any, Any], Sequence[str]]
Row = list[Sequence[str]]


class Bold(str):
    """A line to be shown in bold."""


def _html_line(line: str) -> str:
    text = html.escape(line).replace(" ", "&nbsp;")
    return f"<b>{text}</b>" if isinstance(line, Bold) else text


def _html_name(name: str) -> str:
    return html.escape(name).replace("_", "_<wbr>")


def _markdown_line(line: str) -> str:
    return f"**{escaping.markdown(line)}**" if isinstance(line, Bold) else escaping.markdown(line)


class Grid:
    """Blocks, each with a heading and cells by (row, column). In HTML only names may wrap."""

    def __init__(self, blocks: Sequence[tuple[str, Cells]]) -> None:
        self.blocks = blocks

    def _laid_out(self) -> Iterator[tuple[list[str], dict[str, Row]]]:
        for heading, cells in self.blocks:
            rows = dict.fromkeys(row for row, _ in cells)
            columns = dict.fromkeys(column for _, column in cells)
            body = {str(row): [cells.get((row, column), []) for column in columns] for row in rows}
            yield [heading, *map(str, columns)], body

    def __repr__(self) -> str:
        texts = []
        for head, body in self._laid_out():
            rows = [[name, *map(" ".join, row)] for name, row in body.items()]
            texts.append(pd.DataFrame(rows, columns=head).to_string(index=False))
        return "\n\n".join(texts)

    def _repr_html_(self) -> str:
        lines = ['<table class="dataframe tex2jax_ignore mathjax_ignore">']
        for head, body in self._laid_out():
            lines.append(f"<tr><th>{'</th><th>'.join(map(_html_name, head))}</th></tr>")
            for name, row in body.items():
                cells = ["<br>".join(map(_html_line, cell)) for cell in row]
                lines.append(f"<tr><td>{'</td><td>'.join([_html_name(name), *cells])}</td></tr>")
        return "\n".join([*lines, "</table>"])

    def to_markdown(self) -> str:
        """One Markdown table for each block."""
        texts = []
        for head, body in self._laid_out():
            rows = []
            for name, row in body.items():
                cells = ["<br>".join(map(_markdown_line, cell)) for cell in row]
                rows.append([escaping.markdown(name), *cells])
            texts.append(markdown_table(list(map(escaping.markdown, head)), rows))
        return "\n".join(texts)
