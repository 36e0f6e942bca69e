"""Find the table in a text file or workbook: it starts at the row that names the labels."""

import csv
import io
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd


class Table(NamedTuple):
    """Cells under their headings, indexed by the row numbers that a spreadsheet would show."""

    cells: pd.DataFrame
    point_may_group: bool  # the file's style allows "1.234" to mean 1234


def key(name: object) -> str:
    """A heading without the differences that nobody means: case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _missing(row: Iterable[object], labels: list[str]) -> list[str]:
    headings = set(map(key, row))
    return [label for label in labels if key(label) not in headings]


def _no_header(rows: list[list[Any]], labels: list[str]) -> ValueError:
    nearest = min(rows, key=lambda row: (len(_missing(row, labels)), -len(row)), default=[])
    return ValueError(
        f"no row names the label columns {_missing(nearest, labels)}. "
        f"The likeliest header is {[str(cell)[:40] for cell in nearest[:30]]}."
    )


def _under_header(grid: pd.DataFrame, first_row: int) -> pd.DataFrame:
    """The grid below its first row, without empty rows or columns."""
    grid = grid.fillna("").map(lambda cell: cell.strip() if isinstance(cell, str) else cell)
    grid.index = pd.RangeIndex(first_row, first_row + len(grid))
    grid = grid.loc[(grid != "").any(axis=1), (grid != "").any(axis=0)]
    headings = [str(cell) or f"Unnamed: {k}" for k, cell in grid.iloc[0].items()]
    if len(grid) == 1:
        raise ValueError("there are no rows under the header.")
    return grid.iloc[1:].set_axis(headings, axis=1)


def read_text_table(path: Path, labels: list[str], encoding: str) -> Table:
    """The table of a CSV or TSV file, whichever separator its header uses."""
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError as error:
        raise ValueError(
            f"the text is not {encoding} ({error}). Save it as 'CSV UTF-8', or pass its "
            "encoding, such as encoding='cp1252' or encoding='utf-16'."
        ) from None
    if "\0" in text:
        raise ValueError(f"this is not {encoding} text. Save it as 'CSV UTF-8', or pass encoding=.")
    lines, tried = text.split("\n"), []
    for number, line in enumerate(lines[:100]):
        for sep in ",;\t|":
            tried.append(next(csv.reader([line], delimiter=sep, skipinitialspace=True), []))
            if not _missing(tried[-1], labels):
                grid = pd.read_csv(
                    io.StringIO("\n" * number + "\n".join(lines[number:])),
                    sep=sep,
                    skiprows=number,
                    header=None,
                    dtype=object,
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
                return Table(_under_header(grid, number + 1), sep == ";")
    raise _no_header(tried, labels)


def read_workbook_table(path: Path, labels: list[str], sheet: str | None) -> Table:
    """The table on the one sheet of an xlsx workbook that has the label columns."""
    try:
        grids = pd.read_excel(path, None, header=None, dtype=object, keep_default_na=False)
    except Exception as error:  # zipfile, XML and openpyxl each have their own errors
        raise ValueError(f"not a readable xlsx workbook ({error}).") from None
    if sheet is not None and sheet not in grids:
        raise ValueError(f"there is no sheet {sheet!r}, only {list(grids)}.")
    found: dict[str, tuple[pd.DataFrame, int]] = {}
    tried: list[list[Any]] = []
    for name, grid in grids.items():
        rows = grid.head(100).to_numpy().tolist() if sheet in (None, name) else []
        tried += rows
        headers = [number for number, row in enumerate(rows) if not _missing(row, labels)]
        if headers:
            found[name] = grid.iloc[headers[0] :], headers[0] + 1
    if len(found) > 1:
        raise ValueError(f"the sheets {list(found)} all have these labels. Choose with sheet=.")
    if not found:
        raise _no_header(tried, labels)
    return Table(_under_header(*found.popitem()[1]), False)
