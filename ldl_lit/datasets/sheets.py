"""Find the table among rows of cells: it starts at the row that names the labels."""

import re
import unicodedata
from contextlib import closing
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


def missing_labels(row: list[Any], labels: list[str]) -> list[str]:
    headings = set(map(key, row))
    return [label for label in labels if key(label) not in headings]


def no_header(rows: Rows, labels: list[str], advice: str = "") -> ValueError:
    nearest = min(rows, key=lambda row: (len(missing_labels(row, labels)), -len(row)), default=[])
    return ValueError(
        f"no row names the label columns {missing_labels(nearest, labels)}. The likeliest header "
        f"is {[str(cell)[:40] for cell in nearest[:30]]}. {PER_VOTE if nearest[1:] else advice}"
    )


def _cells(rows: Rows) -> pd.DataFrame:
    width = max(map(len, rows))
    cells = [[c.strip() if isinstance(c, str) else c for c in row] for row in rows]
    return pd.DataFrame([row + [""] * (width - len(row)) for row in cells], dtype=object)


def _without_empty(header: list[Any], body: pd.DataFrame) -> pd.DataFrame:
    """The body under its headings, without its empty rows and unnamed empty columns."""
    filled, text = np.ones(body.shape, dtype=bool, order="F"), (body.dtypes == "object").to_numpy()
    filled[:, text] = body.loc[:, text].to_numpy() != ""
    headings = [str(cell) or f"Unnamed: {k}" for k, cell in enumerate(header)]
    rows = np.flatnonzero(filled.any(axis=1))
    columns = np.flatnonzero(filled.any(axis=0) | np.array([cell != "" for cell in header]))
    return body.set_axis(headings, axis=1).iloc[rows, columns]


def from_rows(rows: Rows, above: Rows, labels: list[str]) -> pd.DataFrame:
    cells = _cells(rows)
    return under_header(cells.iloc[0].tolist(), cells.iloc[1:], above, labels)


def under_header(
    header: list[Any], body: pd.DataFrame, above: Rows, labels: list[str]
) -> pd.DataFrame:
    """The table, with its rows numbered as a spreadsheet would."""
    first = len(above) + 1
    numbers = pd.RangeIndex(first + 1, first + 1 + len(body), name="row")
    table = _without_empty(header, body.set_axis(numbers))
    headings = table.columns.tolist()
    numeric = [name for name in headings if re.fullmatch(r"[-+]?[\d.,]+", name)]
    a_scale = all(map(str.isdigit, numeric)) and set(np.diff(list(map(int, numeric)))) <= {1, -1}
    like_data = len(numeric) == len(headings) or (len(numeric) > len(labels) and not a_scale)
    follows_a_row = any(sum(cell != "" for cell in row) >= len(headings) for row in above)
    if set(labels) <= set(numeric) and (like_data or follows_a_row):
        raise ValueError(
            f"row {first} has {labels}, but looks like an example and not a header. Read the "
            "file with pandas, with header=None if it has no header, and pass the DataFrame."
        )
    return table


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
        for k in (k for k, row in enumerate(rows) if not missing_labels(row, labels)):
            headers.setdefault(name, k)
    if len(headers) > 1:
        raise ValueError(f"the sheets {list(headers)} all have these labels. Choose with sheet=.")
    if not headers:
        raise no_header(sum(tops.values(), []), labels)
    name, k = headers.popitem()
    return from_rows(grids[name][k:], grids[name][:k], labels)
