"""Questions to a table of scores, as `compare` returns it or as a user has typed it."""

import numpy as np
import pandas as pd

FIT = ["dataset", "method", "split"]


def check_method(scores: pd.DataFrame, *names: str) -> None:
    """Raise unless the scores have these methods."""
    methods = list(scores["method"].unique())
    for name in names:
        if name not in methods:
            raise ValueError(f"These scores have no method {name!r}, only {methods}.")


def distinct_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores without the repeats that joining runs makes, as of the training mean."""
    if scores[["dataset", "method"]].isna().any(axis=None):
        raise ValueError(
            "A method or data set has no name. If it was called None or NA and came from a CSV "
            "file, read that with keep_default_na=False and na_values=['']."
        )
    keys = scores.filter([*FIT, "measure"]).assign(value=scores["value"].round(12))
    return scores[~keys.duplicated().to_numpy()]


def paired_scores(scores: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The rows of one measure: one for each fit, and on the same splits for all methods."""
    rows = distinct_scores(scores[scores["measure"] == measure])
    if rows.empty:
        names = list(scores["measure"].unique())
        raise ValueError(f"These scores have no measure {measure!r}, only the names {names}.")
    if "split_key" in rows:
        kinds = rows.groupby(["dataset", "split"])["split_key"].transform("nunique").to_numpy()
        if len(mixed := rows[kinds > 1]):
            raise ValueError(
                f"The methods were run on different splits of {mixed['dataset'].iloc[0]!r}, so "
                "they cannot be paired. Give every run the same cv."
            )
    if len(twice := rows[rows.duplicated(FIT).to_numpy()]):
        dataset, method, split = twice[FIT].iloc[0]
        raise ValueError(
            f"{method!r} has two different scores on {dataset!r}, split {split}. Runs that are "
            "joined need the same data and splits, and different names for different methods."
        )
    return rows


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
