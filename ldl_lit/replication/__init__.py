"""The experiments of chapter 14: who takes part, what is claimed, and what is reproduced."""

from ldl_lit.replication.accounting import ledger, ledger_table, published_rows
from ldl_lit.replication.entrants import (
    SWEPT,
    controls,
    original_recipes,
    slow_recipes,
    sweeps,
    swept_name,
    tuned_methods,
)
from ldl_lit.replication.judging import MARGIN, Claim, claims, claims_table, judge
from ldl_lit.replication.objective import judge_objective, objective_runs
from ldl_lit.replication.study import Study, joined, splits

__all__ = [
    "MARGIN",
    "SWEPT",
    "Claim",
    "Study",
    "claims",
    "claims_table",
    "controls",
    "joined",
    "judge",
    "judge_objective",
    "ledger",
    "ledger_table",
    "objective_runs",
    "original_recipes",
    "published_rows",
    "slow_recipes",
    "splits",
    "sweeps",
    "swept_name",
    "tuned_methods",
]
