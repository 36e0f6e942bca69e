"""Work through a large table in blocks, so small that their temporaries stay in the cache."""

from collections.abc import Callable
from typing import Any

import numpy as np

CELLS = 40_000


def small_blocks(n: int, cells_each: int) -> list[slice]:
    """Consecutive blocks of n rows or columns."""
    size = 1 + CELLS // cells_each
    return [slice(start, start + size) for start in range(0, n, size)]


def row_by_row(formula: Callable[..., Any], *tables: Any) -> Any:
    """The values of a formula that gives one for each row of the tables."""
    blocks = small_blocks(*tables[0].shape)
    if len(blocks) == 1:
        return formula(*tables)
    parts = ([np.asfortranarray(table[rows]) for table in tables] for rows in blocks)
    return np.concatenate([formula(*part) for part in parts])
