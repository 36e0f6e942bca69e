"""Slips that leave a table readable but wrong: totals, mistyped shares, ids, a forgotten label."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.datasets.cells import joined_text
from ldl_lit.validation import Array

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|uid|key)([\W_]|$)|^(row|no\.?|nr|#)$)|[a-z]I[dD]$|^Unnamed: "
)
SUM_WORD = re.compile(r"\b(totals?|sum)\b")
ENOUGH_ROWS = 2000  # to see what holds in nine rows of ten
WAY_ROUND = "If it is as it should be, pass trust=True."


def _adds_up(amounts: Array, k: int) -> bool:
    """Whether row k is the sum of some rows next to it, or of all others."""
    runs = [np.cumsum(rows, axis=0) for rows in (amounts[:k][::-1], amounts[k + 1 :])]
    candidates = np.vstack([*runs, amounts.sum(axis=0) - amounts[k]])
    return bool(amounts[k].any() and np.isclose(candidates, amounts[k]).all(axis=1).any())


def _is_average(amounts: Array, k: int) -> bool:
    """Up to rounding, which for a few whole votes would prove nothing."""
    rounding = 0.051 if np.any(amounts[k] % 1) else 0.5 * (amounts[k].sum() >= 20)
    return np.allclose(np.delete(amounts, k, axis=0).mean(axis=0), amounts[k], atol=rounding)


def _named_totals(cells: list[str], amounts: Array) -> list[int]:
    """A word like "total" may be an honest value, so it needs its place or its arithmetic too."""
    rows = [k for k, cell in enumerate(cells) if re.fullmatch(r"grand total|.*sub-? ?total", cell)]
    ends = {0, *range(len(cells))[-3:]}
    plain = [k for k, cell in enumerate(cells) if cell in ("total", "totals")]
    rows += plain if len(plain) == 1 and plain[0] in ends else []
    rows += [k for k in ends if cells[k] in ("average", "mean") and _is_average(amounts, k)]
    named = [k for k, cell in enumerate(cells) if SUM_WORD.search(cell)][:20]
    telling = [k for k in named if cells[k].endswith("total") or amounts[k].sum() >= 20]
    summing = [k for k in telling if _adds_up(amounts, k)]
    return rows + (summing if 2 * len(summing) > len(named) else [])


def refuse_totals(table: pd.DataFrame, amounts: Array, X: Array) -> None:
    """A total shows by its name, or by arithmetic that can hardly be chance."""
    rows = []
    for text in map(str.lower, joined_text(table)):
        if len(table) > 2 and any(word in text for word in ["total", "sum", "average", "mean"]):
            rows += _named_totals([cell.strip(" :") for cell in text.split("\n")], amounts)
    whole = amounts.sum(axis=0)
    for row in np.flatnonzero(2 * amounts[:, whole.argmax()] > 0.99 * whole.max()):
        if not np.allclose(2 * amounts[row], whole):
            continue
        known = X[:, ~np.isnan(X).any(axis=0)]
        features_too = known[row].any() and np.allclose(2 * known[row], known.sum(axis=0))
        if amounts.any(axis=1).sum() > 3 and (features_too or amounts[row].sum() >= 20):
            rows.append(int(row))
    if rows:
        place = f"row {table.index[min(rows)]}"
        raise ValueError(f"{place} looks like a total, not an example. Delete it. {WAY_ROUND}")


def refuse_odd_share(amounts: Array, rows: Any) -> None:
    """Among shares or percentages, a row that is far from the whole is a typing mistake."""
    sums = amounts.sum(axis=1)
    sums, rows = sums[sums > 0], rows[sums > 0]
    for whole in [1, 100] if np.any(amounts != np.rint(amounts)) else [100]:
        miss = np.abs(sums / whole - 1)
        if np.any(miss > 0.101) and np.mean(miss < 0.021) >= 2 / 3:
            k = np.argmax(miss > 0.101)
            raise ValueError(
                f"the labels sum to {sums[k]:g} in row {rows[k]}, but to {whole} in most rows. "
                + WAY_ROUND
            )


def refuse_forgotten_label(amounts: Array, features: pd.DataFrame) -> None:
    """A share that is left among the features would give the answer away."""
    voted = np.flatnonzero(amounts.any(axis=1))
    voted = voted[:: 1 + len(voted) // ENOUGH_ROWS]
    sums, X = amounts[voted].sum(axis=1, keepdims=True), features.to_numpy()[voted]
    if len(X) < 3 or np.ptp(sums) <= 0.021 * sums.max():
        return
    whole, most = 1 if np.median(sums) <= 1 else 100, 0.9
    small = np.mean((X >= 0) & (sums + X <= 1.02 * whole), axis=0) >= most
    totals = np.nan_to_num(sums + np.column_stack([X, X[:, small].sum(axis=1)]))
    usual = np.median(totals, axis=0)
    room = np.minimum(0.011 * usual, np.mean(abs(sums - np.median(sums))) / 2)
    steady = np.mean(abs(totals - usual) < room, axis=0) >= most
    steady &= np.isclose(usual, whole, rtol=0.02) | (len(X) >= 8)
    steady &= np.mean(abs(sums - np.median(sums)) < room, axis=0) < most
    if steady.any():
        names = list(features.columns[steady[:-1] if steady[:-1].any() else small])
        raise ValueError(
            f"with {names}, the labels have the same sum in every row. Add that to labels=, since "
            "as a feature it gives the answer away, or say what is meant with features=."
        )


def refuse_non_features(X: pd.DataFrame, text: Any, text_is_kept: bool) -> None:
    """Text, and ids by their name or because they count the rows, are features only if named."""
    values = X.to_numpy()
    counts_rows = (len(X) > 4) & (values.max(axis=0) == values.min(axis=0) + len(X) - 1)
    ordered = np.sort(values[:, counts_rows], axis=0)
    counts_rows[counts_rows] = (ordered == ordered[0].round() + np.c_[: len(X)]).all(axis=0)
    is_id = ~text & (counts_rows | [bool(ID_NAME.search(str(name))) for name in X])
    words = text & (not text_is_kept)
    kinds = [f"{name!r} holds no numbers" for name in X.columns[words]]
    kinds += [f"{name!r} looks like an id" for name in X.columns[is_id]]
    if kinds:
        rest = X.columns[~words & ~is_id].tolist()
        way_out = f"Name the features, as in features={rest}" if rest else "No column is a feature"
        raise ValueError(
            f"column {' and column '.join(kinds)}. {way_out}. An id can be named in index=, and "
            "as_frame=True keeps text for you to encode."
        )
