"""Inputs are matched by position, so pandas labels that say otherwise are refused."""

from typing import Any

import pandas as pd

PANDAS = pd.DataFrame | pd.Series


def _mere_positions(names: pd.Index) -> bool:
    return names.equals(pd.RangeIndex(len(names)))


def _disagreement(first: pd.Index, second: pd.Index) -> str | None:
    """The first place where two equally long indexes contradict each other, in words."""
    if len(first) != len(second) or first.equals(second):
        return None
    if (_mere_positions(first) or _mere_positions(second)) and set(first) != set(second):
        return None
    for k, (a, b) in enumerate(zip(first, second, strict=True)):
        if pd.isna(a != b) or a != b:
            return f"at position {k}, {a!r} meets {b!r}"
    return None


def check_same_rows(**inputs: Any) -> None:
    """Raise if two of the inputs carry indexes that name different rows, or another order."""
    indexed = [(name, value.index) for name, value in inputs.items() if isinstance(value, PANDAS)]
    for k, (name, index) in enumerate(indexed):
        for other, other_index in indexed[:k]:
            if place := _disagreement(other_index, index):
                raise ValueError(
                    f"{other} and {name} have different indexes: {place}. Align them with "
                    f"{name}.loc[{other}.index], or use .to_numpy() to match rows by position."
                )


def label_names(distributions: Any) -> Any:
    """The columns of a DataFrame, the index of a Series that is one distribution, or None."""
    if isinstance(distributions, pd.Series):
        return distributions.index
    return getattr(distributions, "columns", None)


def check_same_labels(given: Any, expected: Any) -> None:
    """Raise if two lists of label names, either of which may be None, contradict each other."""
    if given is None or expected is None:
        return
    if place := _disagreement(pd.Index(list(given)), pd.Index(list(expected))):
        raise ValueError(
            f"The labels have different orders or names: {place}. Select them alike, as in "
            "D[labels], or use .to_numpy() to match them by position."
        )
