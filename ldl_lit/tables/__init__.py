"""Tables of results, their export, and the papers' published figures."""

from ldl_lit.tables.escaping import write_csv
from ldl_lit.tables.kept import kept_params, kept_predictions
from ldl_lit.tables.literature import impossible_cells, load_published
from ldl_lit.tables.paper import PaperTable
from ldl_lit.tables.results import ResultTable, summarize

__all__ = [
    "PaperTable",
    "ResultTable",
    "impossible_cells",
    "kept_params",
    "kept_predictions",
    "load_published",
    "summarize",
    "write_csv",
]
