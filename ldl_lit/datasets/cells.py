"""Read numbers as people type them, and refuse those that could mean two things."""

import re
from collections.abc import Callable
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


def _one_line(cell: Any) -> str:
    return cell.replace("\n", " ") if isinstance(cell, str) else ""


def joined_text(cells: pd.DataFrame) -> list[str]:
    """For each column that may hold text, a line for each cell."""
    columns = cells.select_dtypes(exclude=["number", "bool"]).to_numpy(dtype=object).T
    return ["\n".join(map(_one_line, column)) for column in columns]


def _evidence(columns: list[str], mark: str) -> Any:
    """In how many numbers of each column `mark` must be the decimal one, and may be grouping."""
    grouped = GROUPED.replace("MARK", f"[{mark}]") + r"\s?%?$"
    digits = rf"(\d|[^\w{mark}\n-](?=\d{{3}}))*"
    proof = rf"(?!{grouped})[-+\u2212]?{digits}[{mark}]\d+([eE].+)?\s?%?$"
    patterns = [re.compile(f"(?m)^{pattern}") for pattern in (proof, grouped)]
    return np.array([[len(p.findall(c)) if mark in c else 0 for c in columns] for p in patterns])


def _votes_in_thousands(votes: pd.DataFrame) -> list[str]:
    """Votes such as 1.234, if all others are whole numbers and some of them are not small."""
    text = "\n".join(map(str, votes.to_numpy().ravel()))
    pointed = re.findall(r"(?m)^.*\.(?!0$).*$", text)
    grouped = re.compile(GROUPED.replace("MARK", "[.]"))
    in_doubt = all(map(grouped.fullmatch, pointed)) and re.search(r"(?m)^\d{2,3}(\.0)?$", text)
    return pointed if in_doubt else []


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


class Cells:
    """The `raw` cells, their `values` as numbers or NaN, and masks of `gaps` and `not_numbers`."""

    def __init__(self, raw: pd.DataFrame, mark: str, proven: bool) -> None:
        self.raw = raw
        self._typed = ~raw.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(dtype=bool)
        self._cells = raw.loc[:, self._typed].to_numpy(dtype=object)
        values = np.empty(raw.shape)
        values[:, ~self._typed] = raw.loc[:, ~self._typed].to_numpy(dtype=float, na_value=np.nan)
        values[:, self._typed] = np.frompyfunc(_parser(mark, proven), 1, 1)(self._cells)
        self.values = pd.DataFrame(values, raw.index, raw.columns)
        unread = np.isnan(values)
        self.gaps = raw.isna().to_numpy() | self.matching(GAPS.__contains__, unread)
        self.not_numbers = ~np.isfinite(values) & ~self.gaps
        refuse(raw, self.matching(ERROR.match, unread), "a spreadsheet's error. Mend or clear it.")

    def matching(self, test: Callable[[str], Any], among: Any = True) -> Any:
        """A mask of the cells that are text and pass the test, `among` those of another mask."""
        mask = np.broadcast_to(among & self._typed, self.raw.shape).copy()
        cells = self._cells[mask[:, self._typed]]
        mask[mask] = [isinstance(cell, str) and bool(test(cell)) for cell in cells]
        return mask

    def refuse_bare_percentages(self, axis: int | None, among: Any = True) -> None:
        """Along this axis, 25 beside 75% is more likely 25% than 2500%."""
        percent = self.matching(lambda cell: cell.endswith("%"), among)
        bare = percent.any(axis=axis) & ~percent & (self.values.abs() > 0)
        refuse(self.raw, bare, "which has no % sign although its neighbours do.")
