"""`read_dataset`: users' own files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from sklearn.utils import Bunch

from ldl_lit.datasets.bunch import bundle
from ldl_lit.datasets.columns import table_arrays
from ldl_lit.datasets.matrices import matrix_arrays
from ldl_lit.datasets.sheets import read_text_table, read_workbook_table
from ldl_lit.distributions import normalize

Names = str | Sequence[str | int] | None


def _listed(names: Names) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(map(str, names))


def read_dataset(
    path: str | PathLike[str],
    labels: Names = None,
    *,
    features: Names = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    decimal: Literal[".", ","] | None = None,
) -> Bunch:
    """Read a CSV, TSV, xlsx, npz or MATLAB file. Votes and percentages become distributions.

    Parameters
    ----------
    path : path
        The file. Its ending says what kind it is.
    labels : str, or sequence of str or int, optional
        A table's label columns, or the variable of an npz or MATLAB file (by default `labels`).
    features : str, or sequence of str or int, optional
        The feature columns or variables. By default a table's other columns, if none of them is
        text or an id, or the variable `features`.
    sheet : str, optional
        The sheet of a workbook, if several have the label columns.
    encoding : str, default="utf-8-sig"
        The encoding of a text file.
    decimal : {".", ","}, optional
        The decimal mark, needed only if the numbers leave it in doubt.

    Returns
    -------
    Bunch
        `data` (n, q), `target` (n, c), `name`, `feature_names` and `target_names`.
    """
    path, wanted, chosen = Path(path).expanduser(), _listed(labels), _listed(features)
    kind = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    try:
        if decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
        if kind in (".mat", ".npz"):
            X, amounts, *names = matrix_arrays(path, wanted or ["labels"], chosen or ["features"])
        elif kind not in (".csv", ".tsv", ".txt", ".xlsx", ".xlsm"):
            raise ValueError(
                "this kind of file is not read. Save it as csv, tsv, xlsx, npz or mat."
            )
        elif len(wanted) < 2:
            raise ValueError("name at least two label columns, as in labels=['joy', 'fear'].")
        else:
            table = (
                read_workbook_table(path, wanted, sheet)
                if kind.startswith(".xls")
                else read_text_table(path, wanted, encoding)
            )
            X, amounts, *names = table_arrays(table, wanted, chosen, decimal)
        return bundle(path.stem, X, normalize(amounts), *names)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
