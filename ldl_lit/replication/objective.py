"""LDL-SCL's two claims about its objective: that it settles in ten rounds, and is convex."""

from typing import Any

import numpy as np
import pandas as pd

from ldl_lit.datasets import load_dataset
from ldl_lit.evaluation import smallest_gain, verdict
from ldl_lit.fitting.threads import one_thread
from ldl_lit.ldl_scl import fit_ldl_scl, yardsticks
from ldl_lit.local import Problem, State, cluster_labels, evaluate
from ldl_lit.recipes import authors_ldl_scl
from ldl_lit.replication.judging import MARGIN
from ldl_lit.replication.study import TEST_OVER_TRAIN, splits
from ldl_lit.validation import Array

SETTLED = 0.9  # the share of the whole fall that must be over by round 10


def _room_under_chord(X: Array, D: Array, end: State) -> float:
    """Between a fit and its rescaled twin, a convex Eq. 9 would leave no less than 0."""
    problem = Problem(X, D, cluster_labels(D, 5)[0])
    twin = end._replace(w=end.w * 10, C=end.C / 10)
    middle = end._replace(w=(end.w + twin.w) / 2, C=(end.C + twin.C) / 2)
    entropy, _ = yardsticks(problem)
    at_middle, *at_ends = (evaluate(problem, s).value - entropy for s in (middle, end, twin))
    return float(np.mean(at_ends) / at_middle - 1)


def objective_runs() -> pd.DataFrame:
    """For each training part of alpha and cold, Eq. 10 by round under both kinds of step."""
    rows = []
    for name in ["Yeast_alpha", "Yeast_cold"]:
        data = load_dataset(name)
        for split, (train, _) in enumerate(splits().split(data.data)):
            X, D = data.data[train], data.target[train]
            with one_thread():
                ours, theirs = fit_ldl_scl(X, D, 5).run, authors_ldl_scl(X, D).run
            paths = {"our steps": ours.path[::3], "authors' steps": theirs.path}
            room = _room_under_chord(X, D, ours.state)
            rows.append({"dataset": name, "split": split, "room": room, **paths})
    return pd.DataFrame(rows)


def _judged(claim: str, setting: str, gains: pd.Series, split: pd.Series) -> dict[str, Any]:
    effect = smallest_gain(gains.groupby(split).mean().to_numpy(dtype=float), TEST_OVER_TRAIN)
    named = {"paper": "LDL-SCL", "claim": claim, "setting": setting}
    return named | effect._asdict() | {"verdict": verdict(effect, MARGIN)}


def judge_objective(runs: pd.DataFrame) -> pd.DataFrame:
    """The two claims in the form that `judge` gives, from what `objective_runs` returned."""
    rows = []
    for steps in ["our steps", "authors' steps"]:
        fallen = runs[steps].map(lambda path: (path[0] - path[10]) / (path[0] - path[-1]))
        claim = "Eq. 10 settles in ten rounds (90% of its fall)"
        rows.append(_judged(claim, steps, fallen - SETTLED, runs["split"]))
    rows.append(_judged("Eq. 9 is convex", "our steps", runs["room"], runs["split"]))
    return pd.DataFrame(rows)
