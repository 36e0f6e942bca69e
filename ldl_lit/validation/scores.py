"""Questions to a table of scores, as `compare` returns it or as a user has typed it."""

import numpy as np
import pandas as pd


def check_method(scores: pd.DataFrame, *names: str) -> None:
    """Raise unless the scores have these methods."""
    methods = list(scores["method"].unique())
    for name in names:
        if name not in methods:
            raise ValueError(f"These scores have no method {name!r}, only {methods}.")


def _stated(rows: pd.DataFrame) -> pd.DataFrame:
    columns = rows.reindex(columns=["greater_is_better", "perfect"])
    stated = columns.dropna(subset="greater_is_better").drop_duplicates()
    if len(stated) > 1:
        raise ValueError(
            f"These scores have two different measures called {rows['measure'].iloc[0]!r}."
        )
    return stated


def orientation(rows: pd.DataFrame, is_similarity: bool) -> tuple[bool, float]:
    """For the rows of one measure: whether greater is better, and the value with a loss of 0."""
    stated = _stated(rows)
    if stated.empty:
        return is_similarity, float(is_similarity)
    greater_is_better, perfect = stated.iloc[0]
    return bool(greater_is_better), float(np.nan_to_num(perfect))


def has_perfect_value(scores: pd.DataFrame, measure: str) -> bool:
    """Whether a share of this measure's loss means anything."""
    return not _stated(scores[scores["measure"] == measure])["perfect"].isna().any()
