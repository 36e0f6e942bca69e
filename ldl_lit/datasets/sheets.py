"""Find the table in a text file or workbook: it starts at the row that names the labels."""

import csv
import re
import unicodedata
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Rows = list[list[Any]]
PER_VOTE = (
    "With one row for each vote, count them first: pd.get_dummies(table[LABEL])"
    ".groupby([table[c] for c in [ID, *FEATURES]], dropna=False).sum().reset_index()"
)


def key(name: object) -> str:
    """A heading without the differences that nobody means: case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def through_pandas(path: Path, kind: str = "csv", **options: Any) -> str:
    """The advice that sends a file this way."""
    arguments = [repr(str(path)), *(f"{name}={value!r}" for name, value in options.items())]
    return f"pass pd.read_{kind}({', '.join(arguments)}) in place of the path."


def _missing(row: list[Any], labels: list[str]) -> list[str]:
    headings = set(map(key, row))
    return [label for label in labels if key(label) not in headings]


def _no_header(rows: Rows, labels: list[str], advice: str = "") -> ValueError:
    nearest = min(rows, key=lambda row: (len(_missing(row, labels)), -len(row)), default=[])
    return ValueError(
        f"no row names the label columns {_missing(nearest, labels)}. The likeliest header is "
        f"{[str(cell)[:40] for cell in nearest[:30]]}. {PER_VOTE if nearest[1:] else advice}"
    )


def _under_header(rows: Rows, above: Rows, labels: list[str]) -> pd.DataFrame:
    """The rows below the first, numbered as a spreadsheet would, without empty rows or columns."""
    width, first = max(map(len, rows)), len(above) + 1
    cells = [[c.strip() if isinstance(c, str) else c for c in row] for row in rows]
    padded = [row + [""] * (width - len(row)) for row in cells]
    table = pd.DataFrame(padded, range(first, first + len(rows)), dtype=object)
    filled = table.to_numpy() != ""
    table = table.loc[filled.any(axis=1), filled.any(axis=0)]
    headings = [str(cell) or f"Unnamed: {k}" for k, cell in table.iloc[0].items()]
    numeric = [name for name in headings if re.fullmatch(r"[-+]?[\d.,]+", name)]
    a_scale = all(map(str.isdigit, numeric)) and set(np.diff(list(map(int, numeric)))) <= {1, -1}
    like_data = len(numeric) == len(headings) or (len(numeric) > len(labels) and not a_scale)
    follows_a_row = any(sum(cell != "" for cell in row) >= len(headings) for row in above)
    if set(labels) <= set(numeric) and (like_data or follows_a_row):
        raise ValueError(
            f"row {first} has {labels}, but looks like an example and not a header. Read the "
            "file with pandas, with header=None if it has no header, and pass the DataFrame."
        )
    return table.iloc[1:].set_axis(headings, axis=1).rename_axis("row")


def _could_be_rows(lines: list[str], sep: str, places: list[int]) -> bool:
    """Whether two of these lines, read without quotes, have votes in the labels' places."""
    rows = [row for line in lines if len(row := line.split(sep)) > max(places)]
    return sum(all(re.fullmatch(r'[\d.,%"\s]*', row[k]) for k in places) for row in rows) > 1


def _records(path: Path, lines: list[str], labels: list[str], **form: Any) -> Rows:
    """The rows from the header on. `form` has pandas' `sep`, `skiprows` and `encoding`."""
    sep, lines = form["sep"], lines[form["skiprows"] :]
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    rows = [header := next(reader)]
    places = [k for k, name in enumerate(header) if key(name) in map(key, labels)]
    start = reader.line_num
    with suppress(csv.Error):  # a field without end
        for row in reader:
            spanned = lines[start : reader.line_num]
            if len(spanned) > 1 and _could_be_rows(spanned, sep, places):
                break
            if "".join(row[len(header) :]).strip():
                advice = f" If every row starts with a name, {through_pandas(path, **form)}"
                raise ValueError(
                    f"row {form['skiprows'] + len(rows) + 1} has {len(row)} cells, but the header "
                    f"has {len(header)}.{advice if len(rows) == 1 else ''}"
                )
            rows.append(row)
            start = reader.line_num
        else:
            return rows
    raise ValueError(
        f"a quotation mark in row {form['skiprows'] + len(rows) + 1} seems to swallow later rows. "
        f"If quotation marks are just text, {through_pandas(path, **form, quoting=3)} "
        "If the cell is meant to be so long, do the same without quoting=3."
    )


def read_text_table(path: Path, labels: list[str], encoding: str) -> tuple[pd.DataFrame, str]:
    """The table of a CSV or TSV file, and the separator that its header uses."""
    try:
        with path.open(encoding=encoding) as file:
            lines = [line.removeprefix("\ufeff") for line in file]
    except (UnicodeError, LookupError):
        lines = ["\0"]
    if any("\0" in line for line in lines):
        raise ValueError(
            f"this is not {encoding} text. Save it as 'CSV UTF-8', or pass its encoding, such as "
            "encoding='cp1252' or encoding='utf-16'."
        )
    tried: dict[str, Rows] = {sep: [] for sep in ",;\t|"}
    for number, line in enumerate(lines[:100]):
        for sep, above in tried.items():
            row, ahead = [line], lines[number : number + 100]
            with suppress(csv.Error):  # with the wrong separator, a long line is one huge field
                row = next(csv.reader(ahead, delimiter=sep, skipinitialspace=True))
            if not _missing(row, labels):
                rows = _records(path, lines, labels, sep=sep, skiprows=number, encoding=encoding)
                return _under_header(rows, above, labels), sep
            above.append(row)
    spaces = "If spaces separate the cells, " + through_pandas(path, sep=r"\s+", encoding=encoding)
    raise _no_header(sum(tried.values(), []), labels, spaces)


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
    headers: dict[str, int] = {}
    for name, rows in tops.items():
        for k in (k for k, row in enumerate(rows) if not _missing(row, labels)):
            headers.setdefault(name, k)
    if len(headers) > 1:
        raise ValueError(f"the sheets {list(headers)} all have these labels. Choose with sheet=.")
    if not headers:
        raise _no_header(sum(tops.values(), []), labels)
    name, k = headers.popitem()
    return _under_header(grids[name][k:], grids[name][:k], labels)
