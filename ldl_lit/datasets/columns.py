"""Turn a table's cells into features and label amounts, refusing whatever is in doubt."""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ldl_lit.datasets import slips
from ldl_lit.datasets.cells import Cells, are_numbers, decimal_mark, refuse
from ldl_lit.datasets.sheets import PER_VOTE, key

DIGITS_AND_COMMAS = re.compile(r"\d{1,3}(,\d{3})+")
WHOLE_NUMBER = re.compile(r"0|[1-9]\d{0,17}")
NONE_OR_UNKNOWN = (
    "Write 0 only if the label got none. If its degree is unknown, leave the gap, read the file "
    "with pandas, and give ldl_lit.IncompleteMaxEnt the labels as shares of each row's full total."
)


class Wishes(NamedTuple):
    """The arguments of `read_dataset` that say how to understand a table."""

    labels: list[str]
    features: list[str] | None
    ids: list[str]
    as_frame: bool
    decimal: str | None
    trust: bool


def _pick(table: pd.DataFrame, names: list[str], advice: str = "") -> list[Any]:
    """The headings that `names` refer to."""
    by_key, picked = defaultdict(list), []
    for heading in table.columns.tolist() if names else []:
        by_key[key(heading)].append(heading)
    for name in names:
        matches = [h for h in by_key[key(name)] if h == name] or by_key[key(name)]
        if len(matches) != 1:
            count = f"{len(matches)} columns" if matches else "no column"
            raise ValueError(f"the header has {count} called {name!r}: {list(table)[:50]}.{advice}")
        picked.append(matches[0])
    if twice := [name for name, count in Counter(picked).items() if count > 1]:
        raise ValueError(f"column {twice[0]!r} is named twice.")
    return picked


def _row_ids(table: pd.DataFrame, index: list[Any], from_file: bool) -> pd.Index:
    """The `index` columns. A file's whole numbers become such, unless a leading 0 would be lost."""
    ids = table[index].copy()
    for name in index if from_file else []:
        if all(map(WHOLE_NUMBER.fullmatch, map(str, ids[name].to_numpy()))):
            ids[name] = ids[name].astype("int64")
    return ids.set_index(index).index if index else table.index


def _label_amounts(labels: Cells) -> pd.DataFrame:
    """The votes, with zeros in the rows that have none."""
    refuse(labels.raw, labels.not_numbers, "which is not a finite number.")
    refuse(labels.raw, labels.values < 0, "which is a negative degree.")
    voted = (labels.values > 0).to_numpy().any(axis=1, keepdims=True)
    refuse(labels.raw, labels.gaps & voted, f"beside other votes. {NONE_OR_UNKNOWN}")
    labels.refuse_bare_percentages(axis=None)
    return labels.values.fillna(0)


def _text_columns(features: Cells, as_frame: bool, from_file: bool) -> Any:
    """A mask. Elsewhere a cell that is not a number is a mistake."""
    numbers = len(features.raw) - np.count_nonzero(np.isnan(features.values.to_numpy()), axis=0)
    if not as_frame:
        return numbers == 0
    if not from_file:
        return ~are_numbers(features.raw)
    codes = features.matching(lambda cell: cell[:1] == "0" and cell[1:].isdigit()).any(axis=0)
    unreadable = features.matching(DIGITS_AND_COMMAS.fullmatch, features.not_numbers)
    words = features.not_numbers & ~unreadable
    return codes | (numbers + unreadable.sum(axis=0) < words.sum(axis=0))


def _feature_table(features: Cells, named: bool, as_frame: bool, from_file: bool) -> pd.DataFrame:
    """Numbers, and with `as_frame` also text and gaps. Unless `named`, ids are refused."""
    raw, X = features.raw, features.values
    text = _text_columns(features, as_frame, from_file)
    if not named:
        slips.refuse_non_features(X, text, as_frame)
    advice = "as_frame=True keeps text and gaps."
    if as_frame:
        advice = "For a category, read the file with pandas and pass the DataFrame."
    wrong = features.not_numbers & ~text if as_frame else features.not_numbers | features.gaps
    refuse(raw, wrong, f"which is not a finite number. {advice}")
    features.refuse_bare_percentages(axis=0, among=~text)
    if as_frame and not from_file:
        return raw
    if not text.any():
        return X
    words = raw.loc[:, text]
    return pd.concat([X.loc[:, ~text], words.astype(str).where(words != "")], axis=1)[raw.columns]


def split_table(
    table: pd.DataFrame, sep: str | None, wishes: Wishes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features and the label amounts of a table. Its `sep` is None if it is not a file's."""
    labels, features, index, as_frame, decimal, trust = wishes
    named, from_file = features is not None, sep is not None
    targets, ids = _pick(table, labels, f" {PER_VOTE}"), _pick(table, index)
    others = [str(heading) for heading in table if heading not in targets + ids]
    chosen = _pick(table, (others if features is None else features) + labels)[: -len(labels)]
    if not chosen or table.empty:
        raise ValueError("there are no rows." if chosen else "no column is a feature.")
    style = (decimal, True) if decimal else decimal_mark(table[chosen + targets], targets, sep)
    amounts, cells = _label_amounts(Cells(table[targets], *style)), Cells(table[chosen], *style)
    if not trust:
        slips.refuse_totals(table, amounts.to_numpy(), cells.values.to_numpy())
    X = _feature_table(cells, named, as_frame, from_file)
    if not (trust or named):
        slips.refuse_forgotten_label(amounts.to_numpy(), cells.values)
    if not trust:
        slips.refuse_odd_share(amounts.to_numpy(), table.index)
    rows = _row_ids(table, ids, from_file)
    return X.set_axis(rows), amounts.set_axis(rows)
