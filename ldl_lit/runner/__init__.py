"""Plumbing behind `compare`: naming its inputs, running fits in parallel, and the cache."""

from ldl_lit.runner.inputs import named_datasets, named_methods, take_rows
from ldl_lit.runner.tasks import Task, run_tasks

__all__ = ["Task", "named_datasets", "named_methods", "run_tasks", "take_rows"]
