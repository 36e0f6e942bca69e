"""The experiments of chapter 14: who takes part, what is claimed, and what is reproduced."""

from ldl_lit.replication.claims import MARGIN, claims, claims_table, judge
from ldl_lit.replication.entrants import (
    controls,
    original_recipes,
    slow_recipes,
    sweeps,
    tuned_methods,
)
from ldl_lit.replication.ledger import CAUSES, ledger, ledger_table, published_rows
from ldl_lit.replication.objective import judge_objective, objective_runs
from ldl_lit.replication.study import Study, splits

__all__ = [
    "CAUSES",
    "MARGIN",
    "Study",
    "claims",
    "claims_table",
    "controls",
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
    "tuned_methods",
]
