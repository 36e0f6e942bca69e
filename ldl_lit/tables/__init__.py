"""Tables of results, their export, and the papers' published figures."""

from ldl_lit.tables.escaping import write_csv
from ldl_lit.tables.literature import impossible_cells, load_published
from ldl_lit.tables.results import ResultTable, summarize

__all__ = ["ResultTable", "impossible_cells", "load_published", "summarize", "write_csv"]
