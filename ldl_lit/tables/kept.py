"""What `compare` kept of each fit, as plain tables."""

import pandas as pd

from ldl_lit.validation.scores import FIT


def _fits(scores: pd.DataFrame, column: str, option: str) -> pd.DataFrame:
    if column not in scores:
        raise ValueError(f"These scores have no {column}. Run compare with {option}=True.")
    fits = scores.dropna(subset=column).drop_duplicates(FIT)
    if any(isinstance(kept, str) for kept in fits[column]):
        raise ValueError(f"A file has turned the {column} into text. Unpack them before saving.")
    return fits


def kept_predictions(scores: pd.DataFrame, dataset: str, method: str) -> pd.DataFrame:
    """One method's predictions for the test rows of one data set.

    Parameters
    ----------
    scores : DataFrame
        What ``compare(..., keep_predictions=True)`` returned.
    dataset, method : str

    Returns
    -------
    DataFrame
        The columns are the labels' positions in D. The index is the `split`, and the `row`'s
        position in the data set. Failed fits are absent.
    """
    fits = _fits(scores, "predictions", "keep_predictions")
    fits = fits[(fits["dataset"] == dataset) & (fits["method"] == method)]
    if fits.empty:
        raise ValueError(f"These scores have no predictions of {method!r} on {dataset!r}.")
    parts = map(pd.DataFrame, fits["predictions"], fits["test_rows"])
    return pd.concat(parts, keys=list(fits["split"]), names=["split", "row"])


def kept_params(scores: pd.DataFrame) -> pd.DataFrame:
    """The parameters that each fit chose.

    Parameters
    ----------
    scores : DataFrame
        What ``compare(..., keep_params=True)`` returned.

    Returns
    -------
    DataFrame
        A column for each parameter. The index is the `dataset`, `method` and `split` of each fit
        that chose any.
    """
    fits = _fits(scores, "params", "keep_params").set_index(FIT)["params"]
    chose = fits[fits.map(len) > 0]
    return pd.DataFrame(list(chose), chose.index)
