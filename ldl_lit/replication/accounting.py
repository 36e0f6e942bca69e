"""Every published row as reproduced, explained or unexplained."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.evaluation import chance_gap
from ldl_lit.tables import impossible_cells, load_published
from ldl_lit.tables.grid import Grid
from ldl_lit.tables.literature import PUBLISHED_SPLITS

CAUSES = {
    "IIS-LLD": ["IIS-LLD (toolbox)"],
    "AA-BP": ["AA-BP (toolbox)"],
    "PT-Bayes": ["PT-Bayes (toolbox)"],
    "LDL-SCL": ["LDL-SCL (authors' steps)", "LDL-SCL (tuned)"],
}


def published_rows() -> pd.DataFrame:
    """COS-LDL's Tables 7 to 12, and as LDL-SCL the tuned GD-LDL-SCL of its journal version."""
    journal = load_published("ldl_scl").query("method == 'GD-LDL-SCL'").assign(method="LDL-SCL")
    return impossible_cells(pd.concat([load_published("cos_ldl"), journal], ignore_index=True))


def _within_chance(ours: pd.Series, row: Mapping[Any, Any], rounding: float) -> bool:
    spread = ours.std() if len(ours) > 1 else row["std"]
    chance = chance_gap(np.array(spread), len(ours), row["std"], PUBLISHED_SPLITS)
    return bool(abs(ours.mean() - row["mean"]) <= chance + rounding)


def _entry(
    values: pd.DataFrame, row: Mapping[Any, Any], causes: Sequence[str], rounding: float
) -> dict[str, Any]:
    """`values` has a row for each split and a column for each method."""
    ours = values[row["method"]].dropna()
    reruns = pd.Series(dtype=float)
    for name in filter(values.__contains__, causes):
        rerun = values[name].dropna()  # it may have fewer splits, whose luck the ratio removes
        reruns[name] = ours.mean() * rerun.mean() / ours.loc[rerun.index].mean()
    left = (reruns - row["mean"]).abs()
    cause = left.idxmin() if len(left) else ""
    if _within_chance(ours, row, rounding):
        status = "reproduced"
    elif left.min() < abs(ours.mean() - row["mean"]) / 2:
        status = "explained"
    else:
        status = "unexplained"
    return {
        "dataset": row["dataset"],
        "method": row["method"],
        "published": row["mean"],
        "ours": ours.mean(),
        "status": status,
        "mean_passes": _within_chance(values["Mean"].dropna(), row, rounding),
        "rerun": cause,
        "rerun_value": reruns.get(cause, np.nan),
    }


def ledger(
    scores: pd.DataFrame, published: pd.DataFrame, measure: str = "euclidean", decimals: int = 4
) -> pd.DataFrame:
    """The `status` of each published row whose data set and method are in the scores.

    It is "reproduced" within `evaluation.chance_gap` and rounding to `decimals`; `mean_passes`
    says whether the training mean is that close too. It is "explained" if one of the method's
    `CAUSES` removes more than half of the gap, and otherwise "unexplained".
    """
    rounding, entries = 0.5 * 10.0**-decimals, []
    published = published[published["measure"] == measure]
    for dataset, rows in scores[scores["measure"] == measure].groupby("dataset", sort=False):
        values = rows.pivot(index="split", columns="method", values="value")
        theirs = published[(published["dataset"] == dataset) & published["method"].isin(values)]
        for row in theirs.to_dict("records"):
            entries.append(_entry(values, row, CAUSES.get(row["method"], []), rounding))
    return pd.DataFrame(entries)


def ledger_table(entries: pd.DataFrame) -> Grid:
    """Each status by its initial, with ° where the mean passes too, and ours against theirs."""
    cells = {}
    for row in entries.to_dict("records"):
        hollow = row["status"] != "unexplained" and row["mean_passes"]
        initial = row["status"][0].upper() + "°" * hollow
        gap = round(100 * (row["ours"] / row["published"] - 1))
        cells[row["method"], row["dataset"]] = [f"{initial} {gap:+}%"]
    return Grid([("", cells)])
