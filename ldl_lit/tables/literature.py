"""The papers' published tables, with their misprints as printed."""

from importlib.resources import files

import pandas as pd

PUBLISHED_SPLITS = 10
_FILES = {
    "cos_ldl": "cos_ldl_method_tables.csv",
    "cos_ldl_distances": "cos_ldl_distance_table.csv",
    "ldl_scl": "ldl_scl_journal_tables.csv",
}


def load_published(source: str = "cos_ldl") -> pd.DataFrame:
    """Published figures, one row for each `table`, `dataset`, `method` and `measure`.

    "cos_ldl" is Tables 7 to 12 and "cos_ldl_distances" Table 6 of H.-R. Zhang, Y.-T. Huang,
    Y.-Y. Xu and F. Min, IEEE Access 8, 63961-63970, 2020.

    "ldl_scl" is Tables 3 to 8 of X. Jia, Z. Li, X. Zheng, W. Li and S.-J. Huang, IEEE TKDE 33(4),
    2021, doi:10.1109/TKDE.2019.2943337, with three missing decimal points restored. Its
    GD-LDL-SCL is the AAAI 2018 algorithm, but with tuned parameters and ten 80/20 splits.

    Parameters
    ----------
    source : {"cos_ldl", "cos_ldl_distances", "ldl_scl"}, default="cos_ldl"

    Returns
    -------
    DataFrame
    """
    if source not in _FILES:
        raise ValueError(f"Unknown source {source!r}. Choose from {', '.join(_FILES)}.")
    with (files("ldl_lit.tables") / "published" / _FILES[source]).open() as file:
        return pd.read_csv(file).rename(columns={"distance": "method"})


def impossible_cells(published: pd.DataFrame, decimals: int = 4) -> pd.DataFrame:
    """The published figures, with the identities of chapter 02 that each takes part in breaking.

    The new column `broken` is empty where all is well. Rounding to `decimals` is allowed for.
    An identity ties two cells together, and cannot say which of them is the misprint.

    Parameters
    ----------
    published : DataFrame
        As from `load_published`.
    decimals : int, default=4

    Returns
    -------
    DataFrame
        The same rows, with the column `broken`.
    """
    wide = published.pivot(index=["dataset", "method"], columns="measure", values="mean")
    half = 0.5 * 10.0**-decimals + 1e-12
    sums = wide["sorensen"] + wide["intersection"]
    least_kl = 2 * (wide["sorensen"] - half) ** 2
    failures = {
        "sum": (("sorensen", "intersection"), (sums - 1).abs() > 2 * half),
        "Pinsker": (("sorensen", "kl"), wide["kl"] + half < least_kl),
    }
    broken = [
        ", ".join(
            name
            for name, (measures, fails) in failures.items()
            if measure in measures and fails[dataset, method]
        )
        for dataset, method, measure in published[["dataset", "method", "measure"]].to_numpy()
    ]
    return published.assign(broken=broken)
