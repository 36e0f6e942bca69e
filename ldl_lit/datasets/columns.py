"""Turn a table's cells into features and label amounts, refusing whatever is in doubt."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.datasets.sheets import Table, key
from ldl_lit.validation import Array

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|uid|key)([\W_]|$)|^(row|no\.?|nr|#)$)|[a-z]I[dD]$"
)
SUMMARY = re.compile(r"(grand |sub-? ?)?(totals?|sum|average|mean):?")
GROUPED = r"[-+]?[1-9]\d{0,2}(?:MARK\d{3})+"  # 1,234 or 1.234
SPACED = re.compile(GROUPED.replace("MARK", r"\s") + r"([.,]\d+)?")  # 1 234


def _pick(cells: pd.DataFrame, names: list[str]) -> list[str]:
    """The headings that `names` refer to."""
    picked = []
    for name in names:
        matches = [str(h) for h in cells if key(h) == key(name)]
        matches = [h for h in matches if h == name] or matches
        if len(matches) != 1:
            count = f"{len(matches)} columns" if matches else "no column"
            raise ValueError(f"the header has {count} called {name!r}: {list(cells)}.")
        picked.append(matches[0])
    return picked


def _decimal_mark(cells: pd.DataFrame, point_may_group: bool) -> tuple[str, bool]:
    """The decimal mark, and whether the numbers prove it, so that the other mark is grouping."""
    typed = pd.Series([c for c in cells.to_numpy().ravel() if isinstance(c, str)], dtype=str)
    typed = typed.str.rstrip("% \u00a0")
    grouped = {mark: typed.str.fullmatch(GROUPED.replace("MARK", f"[{mark}]")) for mark in ".,"}
    for mark in ".,":
        if (typed.str.fullmatch(rf"[-+]?[\d.,]*[{mark}]\d+([eE].+)?") & ~grouped[mark]).any():
            return mark, True
    if point_may_group and grouped["."].any():
        raise ValueError(
            f"{typed[grouped['.']].iloc[0]!r} could be a decimal or a number of thousands. "
            'Pass decimal="." or decimal=",".'
        )
    return ".", False


def _numbers(column: pd.Series, mark: str, proven: bool) -> pd.Series:
    """The column as floats, with NaN for each cell that is not a number."""
    other = "," if mark == "." else "."
    grouped = re.compile(GROUPED.replace("MARK", f"[{other}]") + rf"([{mark}]\d*)?")

    def parse(cell: Any) -> float:
        if not isinstance(cell, str):
            return float(cell) if type(cell) in (int, float) else np.nan
        text = cell.replace("\u2212", "-").removesuffix("%").strip()
        if proven and grouped.fullmatch(text):
            text = text.replace(other, "")
        try:
            value = np.nan if other in text or "_" in text else float(text.replace(mark, "."))
        except ValueError:
            return np.nan
        return value / 100 if cell.endswith("%") else value

    return column.map(parse).astype(float)


def _refuse_summary_rows(cells: pd.DataFrame, amounts: Array) -> None:
    named = cells.iloc[-3:].map(lambda cell: bool(SUMMARY.fullmatch(key(cell)))).any(axis=1)
    rows = list(named.index[named])
    if len(amounts) > 3 and np.allclose(amounts[-1], amounts[:-1].sum(axis=0), atol=0):
        rows.append(cells.index[-1])
    if rows:
        raise ValueError(f"row {rows[0]} looks like a total, not an example. Delete it.")


def _refuse_non_features(cells: pd.DataFrame, values: pd.DataFrame) -> None:
    def is_id(name: str) -> bool:
        counts_rows = len(values) > 4 and (np.diff(np.sort(values[name])) == 1).all()
        return bool(ID_NAME.search(name) or name.startswith("Unnamed: ") or counts_rows)

    text = [str(name) for name in values if values[name].isna().all()]
    ids = [str(name) for name in values if name not in text and is_id(str(name))]
    if text or ids:
        kinds = [
            f"{name!r} holds no numbers (it starts with {cells[name].iloc[0]!r})" for name in text
        ]
        kinds += [f"{name!r} looks like an id" for name in ids]
        rest = [name for name in values if name not in text + ids]
        raise ValueError(
            f"column {' and column '.join(kinds)}. Say which columns are features, as in "
            f"features={rest}."
        )


def _refuse_bad_cell(cells: pd.DataFrame, bad: Any, problem: str) -> None:
    if np.any(bad):
        row, column = np.argwhere(np.asarray(bad))[0]
        cell = cells.iat[row, column]
        place = f"row {cells.index[row]}, column {cells.columns[column]!r}"
        if cell == "":
            raise ValueError(f"{place} is empty. Fill it in (0 for no votes) or delete the row.")
        hint = ' Pass decimal="," or "." if it is one.' if re.search(r"\d,\d", str(cell)) else ""
        raise ValueError(f"{place} holds {cell!r}, which {problem}.{hint}")


def table_arrays(
    table: Table, labels: list[str], features: list[str], decimal: str | None
) -> tuple[Array, Array, list[str], list[str]]:
    """X, the label amounts, and the names of their columns."""
    labels = _pick(table.cells, labels)
    chosen = _pick(table.cells, features or [str(h) for h in table.cells if h not in labels])
    used = chosen + labels
    if not chosen:
        raise ValueError("there is no column left to serve as a feature.")
    if twice := [name for name in used if used.count(name) > 1]:
        raise ValueError(f"column {twice[0]!r} is named twice among the features and labels.")
    cells = table.cells[used].map(lambda c: "".join(c.split()) if SPACED.fullmatch(str(c)) else c)
    style = (decimal, True) if decimal else _decimal_mark(cells, table.point_may_group)
    values = pd.DataFrame({name: _numbers(cells[name], *style) for name in used})
    amounts = values[labels].to_numpy()
    _refuse_summary_rows(table.cells, amounts)
    if not features:
        _refuse_non_features(cells, values[chosen])
    _refuse_bad_cell(cells, ~np.isfinite(values), "is not a finite number")
    _refuse_bad_cell(cells[labels], amounts < 0, "is a negative degree")
    for group in [labels, *([name] for name in chosen)]:
        percent = cells[group].map(lambda cell: str(cell).endswith("%")).to_numpy()
        bare = ~percent & (values[group].to_numpy() != 0) & percent.any()
        _refuse_bad_cell(cells[group], bare, "has no % sign although its neighbours do")
    if len(empty := cells.index[amounts.sum(axis=1) == 0]):
        raise ValueError(f"row {empty[0]} is all zero in the label columns. Delete it.")
    return np.array(values[chosen], order="C"), amounts, chosen, labels
