"""Find the header and separator of a CSV or TSV file, and read the rows below."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.datasets.plain import Layout, plain_rows
from ldl_lit.datasets.sheets import (
    Rows,
    from_rows,
    key,
    missing_labels,
    no_header,
    through_pandas,
    under_header,
)

TOP = 100  # lines in which the header may start
SAMPLE = 20  # lines


def _places(header: list[str], names: list[str]) -> list[int]:
    wanted = set(map(key, names))
    return [k for k, name in enumerate(header) if key(name) in wanted]


def _may_hold_codes(text: str, sep: str) -> bool:
    """Whether a cell seems to start like 01001. A regular expression is slower than the reading."""
    characters = np.frombuffer(text.encode(), np.uint8)
    second_digits = characters[2:] - ord("0") <= 9
    before = characters[:-2][(characters[1:-1] == ord("0")) & second_digits]
    return bool(set(before.tobytes()) & set(f'{sep}\t\n "'.encode()))


def _could_be_rows(lines: list[str], sep: str, places: list[int]) -> bool:
    """Whether two of these lines, read without quotes, have votes in the labels' places."""
    rows = [row for line in lines if len(row := line.split(sep)) > max(places)]
    return sum(all(re.fullmatch(r'[\d.,%"\s]*', row[k]) for k in places) for row in rows) > 1


def _records(path: Path, lines: list[str], labels: list[str], **form: Any) -> Rows:
    """The rows from the header on. `form` has pandas' `sep`, `skiprows` and `encoding`."""
    sep, lines = form["sep"], lines[form["skiprows"] :]
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    rows = [header := next(reader)]
    places = _places(header, labels)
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


class TextFile:
    """A file whose `header` names the labels, with its `sep` and the rows `above` it."""

    def __init__(self, path: Path, labels: list[str], encoding: str) -> None:
        self.path, self.labels, self.encoding = path, labels, encoding
        try:
            self.text = path.read_text(encoding)
        except (UnicodeError, LookupError):
            self.text = "\0"
        if "\0" in self.text:
            raise ValueError(
                f"this is not {encoding} text. Save it as 'CSV UTF-8', or pass its encoding, such "
                "as encoding='cp1252' or encoding='utf-16'."
            )
        self.header, self.sep, self.above = self._find_header()

    def _lines(self, start: int = 0) -> Iterator[str]:
        lines = islice(re.finditer(r".*\n|.+", self.text), start, None)
        return (line[0].removeprefix("\ufeff") for line in lines)

    def _find_header(self) -> tuple[list[str], str, Rows]:
        tried: dict[str, Rows] = {sep: [] for sep in ",;\t|"}
        for number, line in enumerate(islice(self._lines(), TOP)):
            for sep, above in tried.items():
                row, ahead = [line], islice(self._lines(number), TOP)
                with suppress(csv.Error):  # with the wrong separator, a long line is one huge field
                    row = next(csv.reader(ahead, delimiter=sep, skipinitialspace=True))
                if not missing_labels(row, self.labels):
                    return row, sep, above
                above.append(row)
        spaces = through_pandas(self.path, sep=r"\s+", encoding=self.encoding)
        advice = f"If spaces separate the cells, {spaces}"
        raise no_header(sum(tried.values(), []), self.labels, advice)

    def as_typed(self) -> pd.DataFrame:
        """The table, with every cell as text."""
        form = {"sep": self.sep, "skiprows": len(self.above), "encoding": self.encoding}
        rows = _records(self.path, list(self._lines()), self.labels, **form)
        return from_rows(rows, self.above, self.labels)

    def with_numbers(
        self, ids: list[str], keep_codes: bool, decimal: str | None
    ) -> pd.DataFrame | None:
        """The table with its plain columns as numbers, which is far quicker, if that is safe."""
        text, header, start = self.text, self.header, len(self.above) + 1
        if "\ufeff" in text or "\n" in "".join(header):
            return None
        if keep_codes and _may_hold_codes(text, self.sep):
            return None
        ending = text[-TOP:]
        last_breaks = len(ending) - len(ending.rstrip("\n"))
        n_rows = text.count("\n") - last_breaks + 1 - start
        # Reading in chunks, pandas 2 drops the extra cells of a row that starts a chunk.
        no_extra_cells = text.count(self.sep) == (n_rows + 1) * (len(header) - 1)
        form = {"sep": self.sep, "skiprows": start, "encoding": self.encoding}
        read: Any = partial(pd.read_csv, self.path, low_memory=no_extra_cells, **form)
        sample, shape = list(islice(self._lines(start), SAMPLE)), (n_rows, len(header))
        votes = _places(header, self.labels)
        layout = Layout(self.sep, sample, shape, votes, _places(header, ids) if ids else [])
        if n_rows < 1 or (body := plain_rows(read, layout, decimal)) is None:
            return None
        return under_header([name.strip() for name in header], body, self.above, self.labels)
