"""`compare`: naming its inputs, running fits in parallel, and the cache."""

from ldl_lit.runner.comparison import compare

__all__ = ["compare"]
