"""Find the table in a text file or workbook: it starts at the row that names the labels."""

import csv
import io
import re
import unicodedata
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

PER_VOTE = (
    "With one row for each vote, count them first: table.pivot_table(index=[ID, *FEATURES], "
    "columns=LABEL, aggfunc='size', fill_value=0).reset_index()"
)


def key(name: object) -> str:
    """A heading without the differences that nobody means: case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def through_pandas(path: Path, options: str = "", kind: str = "csv") -> str:
    """The sentence that sends a file this way."""
    return f"Pass pd.read_{kind}({str(path)!r}{options}) in place of the path."


def _missing(row: list[Any], labels: list[str]) -> list[str]:
    headings = set(map(key, row))
    return [label for label in labels if key(label) not in headings]


def _no_header(rows: list[list[Any]], labels: list[str], advice: str = "") -> ValueError:
    nearest = min(rows, key=lambda row: (len(_missing(row, labels)), -len(row)), default=[])
    return ValueError(
        f"no row names the label columns {_missing(nearest, labels)}. The likeliest header is "
        f"{[str(cell)[:40] for cell in nearest[:30]]}. {PER_VOTE if nearest[1:] else advice}"
    )


def _under_header(grid: Any, above: list[list[Any]], labels: list[str]) -> pd.DataFrame:
    """The rows below the first, numbered as a spreadsheet would, without empty rows or columns."""
    strip: Any = np.frompyfunc(lambda cell: cell.strip() if isinstance(cell, str) else cell, 1, 1)
    cells = strip(pd.DataFrame(grid, dtype=object).to_numpy(dtype=object, na_value=""))
    filled = cells != ""
    table = pd.DataFrame(cells, range(len(above) + 1, len(above) + 1 + len(cells)), dtype=object)
    table = table.loc[filled.any(axis=1), filled.any(axis=0)]
    headings = [str(cell) or f"Unnamed: {k}" for k, cell in table.iloc[0].items()]
    numeric = [name for name in headings if re.fullmatch(r"[-+]?[\d.,]+", name)]
    follows_a_row = any(sum(cell != "" for cell in row) >= len(headings) for row in above)
    if set(labels) <= set(numeric) and (len(numeric) > len(labels) or follows_a_row):
        raise ValueError(
            f"row {len(above) + 1} has {labels}, but looks like an example and not a header. Read "
            "the file with pandas, with header=None if it has no header, and pass the DataFrame."
        )
    return table.iloc[1:].set_axis(headings, axis=1).rename_axis("row")


def _parse(path: Path, text: str, sep: str, skipped: int) -> pd.DataFrame:
    unquoted = through_pandas(path, f", sep={sep!r}, quoting=3, skiprows={skipped}")
    as_text: dict[str, Any] = {"dtype": object, "na_filter": False, "skip_blank_lines": False}
    try:
        source = io.StringIO("\n" * skipped + text)
        grid = pd.read_csv(
            source, sep=sep, skiprows=skipped, header=None, skipinitialspace=True, **as_text
        )
    except pd.errors.ParserError as error:
        if "EOF inside string" in str(error):
            raise ValueError(f"a quotation mark is never closed. {unquoted}") from None
        raise ValueError(
            f"the rows differ in length ({str(error).split('error: ')[-1].strip()}). If they all "
            f"start with a row name, as R writes them, pandas copes. "
            f"{through_pandas(path, f', sep={sep!r}')}"
        ) from None
    if len(grid) < text.rstrip("\n").count("\n") + 1:
        number = re.compile(rf"[{sep}\n] *[\d.,%]+ *[{sep}\n]")
        for row, cells in enumerate(grid.to_numpy(), skipped + 1):
            if any(
                "\n" in c and c.count(sep) >= len(cells) - 1 and number.search(c) for c in cells
            ):
                raise ValueError(f"a quotation mark in row {row} swallows later rows. {unquoted}")
    return grid


def read_text_table(path: Path, labels: list[str], encoding: str) -> tuple[pd.DataFrame, str]:
    """The table of a CSV or TSV file, and the separator that its header uses."""
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f"this is not {encoding} text. Save it as 'CSV UTF-8', or pass its encoding, such as "
            "encoding='cp1252' or encoding='utf-16'."
        )
    tried: dict[str, list[list[str]]] = {sep: [] for sep in ",;\t|"}
    for number, line in enumerate(text.split("\n", 100)[:100]):
        for sep, above in tried.items():
            row = [line]
            with suppress(csv.Error):  # with the wrong separator, a long line is one huge field
                row = next(csv.reader(row, delimiter=sep, skipinitialspace=True), [])
            if not _missing(row, labels):
                grid = _parse(path, text.split("\n", number)[-1], sep, number)
                return _under_header(grid, above, labels), sep
            above.append(row)
    raise _no_header(sum(tried.values(), []), labels, through_pandas(path, r", sep=r'\s+'"))


def read_workbook_table(path: Path, labels: list[str], sheet: str | None) -> pd.DataFrame:
    """The table on the one sheet of an xlsx workbook that has the label columns."""
    from openpyxl import load_workbook  # slow to import; pandas would turn #DIV/0! into a gap

    grids = {}
    try:
        with closing(load_workbook(path, read_only=True, data_only=True)) as book:
            for page in book.worksheets:
                page.reset_dimensions()
                grids[page.title] = [["" if c is None else c for c in row] for row in page.values]
    except Exception as error:  # zipfile, XML and openpyxl each have their own errors
        raise ValueError(f"not a readable xlsx workbook ({error}).") from None
    if sheet is not None and sheet not in grids:
        raise ValueError(f"there is no sheet {sheet!r}, only {list(grids)}.")
    tops = {name: rows[:100] for name, rows in grids.items() if sheet in (None, name)}
    headers = {
        name: k
        for name in tops
        for k, row in [*enumerate(tops[name])][::-1]
        if not _missing(row, labels)
    }
    if len(headers) > 1:
        raise ValueError(f"the sheets {list(headers)} all have these labels. Choose with sheet=.")
    if not headers:
        raise _no_header(sum(tops.values(), []), labels)
    name, k = headers.popitem()
    return _under_header(grids[name][k:], grids[name][:k], labels)
