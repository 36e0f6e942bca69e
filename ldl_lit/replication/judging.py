"""The papers' comparative claims, and their verdicts by the rule of chapter 13."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ldl_lit.datasets import YEAST
from ldl_lit.evaluation import mean_losses, pooled_gains, smallest_gain, verdict
from ldl_lit.replication.adapters import NO_NEGATIVE_PAIR
from ldl_lit.replication.entrants import SWEPT, swept_name
from ldl_lit.tables.grid import Bold, Grid

MARGIN = 0.005
SIMPLE = ["PT-Bayes", "PT-SVM", "AA-kNN"]
SEVEN = [*SIMPLE, "AA-BP", "IIS-LLD", "BFGS-LLD", "EDL"]
COLD = ("Yeast_cold",)


class Claim(NamedTuple):
    """That in each of the `pairs` the first method has the lower loss, pooled over `datasets`."""

    paper: str
    claim: str
    setting: str
    pairs: list[tuple[str, str]]
    datasets: Sequence[str] = YEAST


def _beats(method: str, rivals: list[str]) -> list[tuple[str, str]]:
    return [(method, rival) for rival in rivals]


def _cos_ldl_claims() -> Iterator[Claim]:
    suffixes = {"appendix's weights": "", "Eq. 7's weights": " (Eq. 7)", "tuned": " (tuned)"}
    for setting, suffix in suffixes.items():
        rivals = {
            "Q1: the Euclidean distance is better than the others": [f"inner_product{suffix}"],
            "Q2: label correlation helps on most sets": [f"No term{suffix}"],
            "Q3: the cosine suits better than Pearson's r": [f"LDLLC{suffix}"],
        }
        if setting != "tuned":
            rivals["It outperforms the eight other methods"] = [f"LDLLC{suffix}", *SEVEN]
            rivals["Of those, PT-Bayes, PT-SVM and AA-kNN"] = SIMPLE
        for claim, names in rivals.items():
            yield Claim("COS-LDL", claim, setting, _beats(f"COS-LDL{suffix}", names))


def _ldl_scl_claims() -> Iterator[Claim]:
    suffixes = {"our steps": "", "authors' steps": " (authors' steps)", "tuned": " (tuned)"}
    for setting, suffix in suffixes.items():
        rivals = {
            "Local correlation helps": [f"No codes{suffix}"],
            "It performs better than EDL": ["EDL (tuned)" if setting == "tuned" else "EDL"],
        }
        if setting != "tuned":
            rivals["It performs better than the seven other methods"] = SEVEN
            rivals["Of those, PT-Bayes, PT-SVM and AA-kNN"] = SIMPLE
        for claim, names in rivals.items():
            yield Claim("LDL-SCL", claim, setting, _beats(f"LDL-SCL{suffix}", names))


def _sweep_claims(steps: str) -> Iterator[Claim]:
    no_codes, *with_codes = (swept_name("m", m, steps) for m in SWEPT["m"])
    pairs = {"On cold, m = 0 is the worst": [(name, no_codes) for name in with_codes]}
    for k in (1, 2, 3):
        small, large = (swept_name(f"lambda{k}", value, steps) for value in (0.001, 1000))
        pairs[f"On cold, a large λ{k} hurts"] = [(small, large)]
    for claim, compared in pairs.items():
        yield Claim("LDL-SCL", claim, steps, compared, COLD)


def claims() -> list[Claim]:
    """Every claim that compares losses, once for each setting at which it is judged."""
    swept = [*_sweep_claims("our steps"), *_sweep_claims("authors' steps")]
    return [*_cos_ldl_claims(), *_ldl_scl_claims(), *swept]


def _judged(scores: pd.DataFrame, claim: Claim, measure: str) -> dict[str, Any]:
    names = {name for pair in claim.pairs for name in pair}
    rows = scores[scores["dataset"].isin(claim.datasets) & scores["method"].isin(names)]
    if absent := (names - set(rows["method"])) | (set(claim.datasets) - set(rows["dataset"])):
        raise ValueError(f"{claim.claim!r} needs the scores of {sorted(absent)}.")
    if rows["warning"].str.contains(NO_NEGATIVE_PAIR).any():
        raise ValueError(f"{claim.claim!r} cannot be judged on fits with no negative pair.")
    gains = np.column_stack([pooled_gains(rows, *pair, measure) for pair in claim.pairs])
    effect = smallest_gain(gains, rows["n_test"].mean() / rows["n_train"].mean())
    method, rival = claim.pairs[gains.mean(axis=0).argmin()]
    named = {"paper": claim.paper, "claim": claim.claim, "setting": claim.setting}
    outcome = {"verdict": verdict(effect, MARGIN), "method": method, "rival": rival}
    means = mean_losses(rows, measure)
    ahead = np.all([means[first] < means[second] for first, second in claim.pairs], axis=0)
    return named | effect._asdict() | outcome | {"ahead": ahead.sum(), "sets": len(means)}


def judge(scores: pd.DataFrame, claims: list[Claim], measure: str = "kl") -> pd.DataFrame:
    """A row for each claim, with its `gain`, `low`, `high` and `verdict`.

    `method` and `rival` are the pair that decides. All pairs favour the claim on `ahead` of `sets`.
    """
    scores = scores[scores["measure"] == measure]
    return pd.DataFrame(_judged(scores, claim, measure) for claim in claims)


def _lines(row: dict[Any, Any]) -> list[str]:
    digits = 2 if abs(row["gain"]) < 0.1 else 0
    gain, low, high = (f"{100 * row[key]:+.{digits}f}" for key in ["gain", "low", "high"])
    tally = [f"ahead on {row['ahead']:.0f} of {row['sets']:.0f}"] if row.get("sets", 0) > 1 else []
    return [Bold(row["verdict"]), f"{gain} [{low}, {high}]", *tally]


def claims_table(verdicts: pd.DataFrame) -> Grid:
    """For each paper, a row for each claim and a column for each setting. Gains are in percent."""
    blocks = []
    for paper, rows in verdicts.groupby("paper", sort=False):
        cells = {(row["claim"], row["setting"]): _lines(row) for row in rows.to_dict("records")}
        blocks.append((str(paper), cells))
    return Grid(blocks)
