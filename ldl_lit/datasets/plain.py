"""Let pandas read the rows of a text file, where no number in them could mean two things."""

import csv
import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

CLEAR_DECIMAL = r"(?m)^[-+]?(0MARK\d\d+|\d+MARK([1-9]|\d\d|\d{4,}))$"  # neither 1.234 nor 3.0
CLEAR = {mark: re.compile(CLEAR_DECIMAL.replace("MARK", f"[{mark}]")) for mark in ".,"}
DEPENDS_ON_THE_MARK = {".": re.compile(r",\d"), ",": re.compile(r"[.,]\d")}


class Layout(NamedTuple):
    """A file's separator, its first lines, its shape, and the places of labels and of ids."""

    sep: str
    sample: list[str]
    shape: tuple[int, int]
    votes: list[int]
    ids: list[int]


def _parsed(read: Callable[..., pd.DataFrame], mark: str, text: set[int]) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        types = dict.fromkeys(text, object) or None
        return read(decimal=mark, dtype=types, header=None, na_filter=False, skipinitialspace=True)


def _tidied(table: pd.DataFrame, text: list[int], mark: str) -> pd.DataFrame | None:
    """With all numbers in one block of floats, and the text stripped."""
    words = {k: list(map(str.strip, table[k].to_numpy(dtype=object))) for k in text}
    if any(DEPENDS_ON_THE_MARK[mark].search("\n".join(cells)) for cells in words.values()):
        return None
    parts = table.drop(columns=text) if text else table
    numbers = pd.DataFrame(parts.to_numpy(dtype=float), columns=parts.columns, copy=False)
    return numbers.join(pd.DataFrame(words, dtype=object))[table.columns] if text else numbers


def plain_rows(
    read: Callable[..., pd.DataFrame], layout: Layout, decimal: str | None
) -> pd.DataFrame | None:
    """The rows, in columns of floats or of text, or None if they need more care.

    `read` is `pandas.read_csv` on those rows. The first lines show the decimal mark. Where that
    could also be grouping, a column with decimals stays text unless those lines clear it.
    """
    rows = csv.reader(layout.sample, delimiter=layout.sep, skipinitialspace=True)
    samples = ["\n".join(column) for column in zip(*rows, strict=False)]
    mark = "," if layout.sep != "," and any(map(CLEAR[","].search, samples)) else "."
    if decimal not in (None, mark) or len(samples) != layout.shape[1]:
        return None
    suspects = layout.votes if layout.sep == "," else range(len(samples))
    in_doubt = {k for k in suspects if not CLEAR[mark].search(samples[k])}
    table = _parsed(read, mark, {*layout.ids, *(k for k in in_doubt if mark in samples[k])})
    if table.shape != layout.shape:
        return None
    kinds = enumerate(dtype.kind for dtype in table.dtypes)
    text = [k for k, kind in kinds if kind == "O" or (kind == "f" and k in in_doubt)]
    if any(pd.api.types.infer_dtype(table[k]) != "string" for k in text):
        table = _parsed(read, mark, set(text))
    return _tidied(table, text, mark)
