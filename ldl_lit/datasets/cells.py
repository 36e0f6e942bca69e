"""Read numbers as people type them, and refuse those that could mean two things."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

GAPS = {"", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "None", "-", ".", "?"}
ERROR = re.compile(r"#(N/?[AV]$|[A-Z/0]+[!?]$)")  # such as #N/A and #DIV/0!
GROUPED = r"[-+]?[1-9]\d{0,2}(?:MARK\d{3})+"  # 1,234 or 1.234
SPACED = re.compile(GROUPED.replace("MARK", r"\s") + r"([.,]\d+)?")  # 1 234
TRUTH = {"true": 1.0, "false": 0.0}


def are_numbers(table: pd.DataFrame) -> Any:
    """A mask of the columns whose type is a number's."""
    dtypes = table.dtypes.tolist()
    verdicts = {dtype: pd.api.types.is_numeric_dtype(dtype) for dtype in set(dtypes)}
    return np.array([verdicts[dtype] for dtype in dtypes], dtype=bool)


def _one_line(cell: Any) -> str:
    return cell.replace("\n", " ") if isinstance(cell, str) else ""


def _joined(column: Any) -> str:
    with suppress(TypeError):  # some cells are no text
        if (text := "\n".join(column)).count("\n") < len(column):
            return text
    return "\n".join(map(_one_line, column))


def joined_text(cells: pd.DataFrame) -> list[str]:
    """For each column that may hold text, a line for each cell."""
    columns = cells.select_dtypes(exclude=["number", "bool"]).to_numpy(dtype=object).T
    return [_joined(column.tolist()) for column in columns]


def _evidence(columns: list[str], mark: str) -> Any:
    """In how many numbers of each column `mark` must be the decimal one, and may be grouping."""
    grouped = GROUPED.replace("MARK", f"[{mark}]") + r"\s?%?$"
    digits = rf"(\d|[^\w{mark}\n-](?=\d{{3}}))*"
    proof = rf"(?!{grouped})[-+\u2212]?{digits}[{mark}]\d+([eE].+)?\s?%?$"
    patterns = [re.compile(f"(?m)^{pattern}") for pattern in (proof, grouped)]
    return np.array([[len(p.findall(c)) if mark in c else 0 for c in columns] for p in patterns])


def _votes_in_thousands(votes: pd.DataFrame) -> list[str]:
    """Votes such as 1.234, if all others are whole numbers and some of them are not small."""
    grouped = re.compile(GROUPED.replace("MARK", "[.]"))
    for rows in (votes.iloc[:100], votes):  # the first rows mostly settle it
        text = "\n".join(map(str, pd.unique(rows.to_numpy().ravel("K"))))
        pointed = re.findall(r"(?m)^.*\.(?!0$).*$", text)
        if not all(map(grouped.fullmatch, pointed)):
            return []
    return pointed if re.search(r"(?m)^\d{2,3}(\.0)?$", text) else []


def decimal_mark(cells: pd.DataFrame, labels: list[Any], sep: str | None) -> tuple[str, bool]:
    """The decimal mark, and whether the numbers prove it, so that the other mark is grouping."""
    columns = joined_text(cells)
    (points, by_points), (commas, by_commas) = (_evidence(columns, mark) for mark in ".,")
    mark, proofs, grouped = (",", commas, by_points)
    if points.any():
        mark, proofs, grouped = (".", points, by_commas)
    if proofs.any():
        one_stray_comma = mark == "," and proofs.sum() == 1 and grouped.any()
        outvoted = np.all(grouped[proofs > 0] > proofs[proofs > 0])
        in_doubt = one_stray_comma or outvoted
    else:
        in_doubt = grouped.any() and sep in (";", "\t", "|")
    doubts = [] if commas.any() and mark == "," else _votes_in_thousands(cells[labels])
    if in_doubt:
        pattern = GROUPED.replace("MARK", "[,]" if mark == "." else "[.]")
        doubts = re.findall(rf"(?m)^{pattern}(?=\s?%?$)", columns[grouped.argmax()])
    if doubts:
        raise ValueError(
            f"{doubts[0]!r} could be a decimal or a number of thousands. "
            'Pass decimal="." or decimal=",".'
        )
    return (mark, True) if proofs.any() else (".", False)


def _parser(mark: str, proven: bool) -> Callable[[Any], float]:
    other = "," if mark == "." else "."
    grouped = re.compile(GROUPED.replace("MARK", f"[{other}]") + rf"([{mark}]\d*)?")

    def parse(cell: Any) -> float:
        if not isinstance(cell, str):
            return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else np.nan
        text = cell.replace("\u2212", "-").removesuffix("%").strip()
        if not text.isascii() or " " in text:
            text = "".join(text.split()) if SPACED.fullmatch(text) else text
        if proven and other in text and grouped.fullmatch(text):
            text = text.replace(other, "")
        try:
            value = np.nan if other in text or "_" in text else float(text.replace(mark, "."))
        except ValueError:
            return TRUTH.get(text.lower(), np.nan)
        return value / 100 if cell.endswith("%") else value

    return parse


def refuse(cells: pd.DataFrame, bad: Any, problem: str) -> None:
    """Raise for the first of the `bad` cells."""
    if np.any(bad):
        row, column = np.argwhere(np.asarray(bad))[0]
        cell = cells.iloc[:, column].tolist()[row]
        holds = "is empty" if pd.isna(cell) is True or str(cell) == "" else f"holds {cell!r}"
        hint = ' Pass decimal="," or "." if it is one.' if re.search(r"\d,\d", str(cell)) else ""
        place = f"row {cells.index[row]}, column {cells.columns.tolist()[column]!r}"
        raise ValueError(f"{place} {holds}, {problem}{hint}")


def _distinct(column: Any) -> tuple[Any, Any]:
    """Each cell's number among the distinct cells, and those."""
    if pd.api.types.infer_dtype(column, skipna=False) == "string":
        return pd.factorize(column)
    return np.arange(len(column)), column


class Cells:
    """The `raw` cells, their `values` as numbers or NaN, and masks of `gaps` and `not_numbers`."""

    def __init__(self, raw: pd.DataFrame, mark: str, proven: bool) -> None:
        self.raw = raw
        typed = ~are_numbers(raw)
        columns = raw.loc[:, typed].to_numpy(dtype=object).T
        self._typed = dict(zip(np.flatnonzero(typed), map(_distinct, columns), strict=True))
        values = numbers = raw.loc[:, ~typed].to_numpy(dtype=float, na_value=np.nan)
        if self._typed:
            values, parse = np.empty(raw.shape, order="F"), _parser(mark, proven)
            values[:, ~typed] = numbers
            for k, (codes, cells) in self._typed.items():
                values[:, k] = np.fromiter(map(parse, cells), float)[codes]
        self.values = pd.DataFrame(values, raw.index, raw.columns, copy=False)
        self.gaps = self.not_numbers = ~np.isfinite(values)
        if self.gaps.any():
            unread = np.isnan(values)
            self.gaps = raw.isna().to_numpy() | self.matching(GAPS.__contains__, unread)
            self.not_numbers = self.not_numbers & ~self.gaps
            errors = self.matching(ERROR.match, unread)
            refuse(raw, errors, "a spreadsheet's error. Mend or clear it.")

    def matching(self, test: Callable[[str], Any], among: Any = True) -> Any:
        """A mask of the cells that are text and pass the test, `among` those of another mask."""
        mask, among = np.zeros(self.raw.shape, bool, "F"), np.broadcast_to(among, self.raw.shape)
        for k, (codes, cells) in self._typed.items():
            passes = np.zeros(len(cells), bool)
            passes[codes[among[:, k]]] = True
            passes[passes] = [isinstance(cell, str) and bool(test(cell)) for cell in cells[passes]]
            mask[:, k] = passes[codes] & among[:, k]
        return mask

    def refuse_bare_percentages(self, axis: int | None, among: Any = True) -> None:
        """Along this axis, 25 beside 75% is more likely 25% than 2500%."""
        percent = self.matching(lambda cell: cell.endswith("%"), among)
        if percent.any():
            bare = percent.any(axis=axis) & ~percent & (self.values.abs() > 0)
            refuse(self.raw, bare, "which has no % sign although its neighbours do.")
