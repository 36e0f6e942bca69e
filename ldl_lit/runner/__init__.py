"""`compare`: naming its inputs, running fits in parallel, and the cache."""

from ldl_lit.runner.comparison import compare
from ldl_lit.runner.measures import Measure

__all__ = ["Measure", "compare"]
