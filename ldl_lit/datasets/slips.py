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
SUMMARY_WORD = re.compile(r"(?i)(total|sum|average|mean)s?\b")
PLAIN_TOTAL = re.compile(r"(?i)(grand |sub-? ?)?totals?:?")


def _sums_up(amounts: Array, k: int) -> bool:
    """Whether row k is the sum of some rows next to it, or the sum or mean of all others."""
    others = np.delete(amounts, k, axis=0)
    runs = [np.cumsum(rows, axis=0)[1:] for rows in (others[:k][::-1], others[k:])]
    candidates = np.vstack([*runs, others.sum(axis=0), others.mean(axis=0)])
    rounding = 0.0 if np.all(amounts[k] % 1 == 0) else 0.01
    return bool(np.isclose(candidates, amounts[k], rtol=rounding).all(axis=1).any())


def _named_totals(column: Any, amounts: Array) -> list[int]:
    """A word like "average" may be an honest value, so most rows that have it must add up."""
    short = ((k, cell) for k, cell in enumerate(map(str, column)) if cell.count(" ") < 4)
    named = [k for k, cell in short if SUMMARY_WORD.search(cell)][:20]
    if named in ([0], [len(column) - 1]) and PLAIN_TOTAL.fullmatch(column[named[0]]):
        return named
    summing = [k for k in named if amounts[k].any() and _sums_up(amounts, k)]
    return summing if 2 * len(summing) >= len(named) else []


def refuse_totals(table: pd.DataFrame, amounts: Array, X: Array) -> None:
    """A total shows by a name and its arithmetic, or by arithmetic that cannot be chance."""
    rows, text = [], table.select_dtypes(exclude=["number", "bool"])
    for k, lines in enumerate(joined_text(text)):
        if len(table) > 2 and any(map(lines.lower().count, ["total", "sum", "average", "mean"])):
            rows += _named_totals(text.iloc[:, k].tolist(), amounts)
    for row in np.flatnonzero(np.isclose(2 * amounts, amounts.sum(axis=0)).all(axis=1)):
        features_too = X[row].any() and np.allclose(2 * X[row], X.sum(axis=0))
        if len(table) > 3 and (features_too or amounts[row].sum() >= 20):
            rows.append(int(row))
    if rows:
        place = f"row {table.index[min(rows)]}"
        raise ValueError(f"{place} looks like a total, not an example. Delete it.")


def refuse_odd_share(amounts: Array, rows: Any) -> None:
    """Among shares or percentages, a row that is far from the whole is a typing mistake."""
    sums = amounts.sum(axis=1)
    sums, rows = sums[sums > 0], rows[sums > 0]
    for whole in [1, 100] if np.any(amounts % 1) else [100]:
        miss = np.abs(sums / whole - 1)
        if np.any(miss > 0.101) and np.mean(miss < 0.021) >= 2 / 3:
            k = np.argmax(miss > 0.101)
            raise ValueError(
                f"the labels sum to {sums[k]:g} in row {rows[k]}, but to {whole} in most rows. If "
                "that is meant, read the file with pandas and ldl_lit.normalize its labels first."
            )


def refuse_forgotten_label(amounts: Array, features: pd.DataFrame) -> None:
    """A share that is left among the features would give the answer away."""
    voted = amounts.any(axis=1)
    sums, X = amounts[voted].sum(axis=1, keepdims=True), features.to_numpy()[voted]
    if len(X) < 3 or np.ptp(sums) <= 0.021 * sums.max():
        return
    whole = 1 if sums.max() <= 1 else 100
    small = np.all((X >= 0) & (sums + X <= 1.02 * whole), axis=0)
    totals = sums + np.column_stack([X, X[:, small].sum(axis=1)])
    steady = np.ptp(totals, axis=0) < np.minimum(0.021 * totals[0], np.ptp(sums) / 4)
    steady &= np.isclose(totals[0], whole, rtol=0.02) | (len(X) >= 8)
    if steady.any():
        names = list(features.columns[steady[:-1] if steady[:-1].any() else small])
        raise ValueError(
            f"with {names}, the labels have the same sum in every row. Add that to labels=, since "
            "as a feature it gives the answer away, or say what is meant with features=."
        )


def refuse_non_features(X: pd.DataFrame, text: Any, text_is_kept: bool) -> None:
    """Text, and ids by their name or because they count the rows, are features only if named."""
    ordered = np.sort(X.to_numpy(), axis=0)
    counts_rows = (len(X) > 4) & (ordered == ordered[0].round() + np.c_[: len(X)]).all(axis=0)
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
