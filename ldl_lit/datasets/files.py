"""`read_dataset`: users' own files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from ldl_lit.datasets.bunch import bundle
from ldl_lit.datasets.columns import split_table
from ldl_lit.datasets.matrices import matrix_arrays
from ldl_lit.datasets.sheets import PER_VOTE, read_text_table, read_workbook_table, through_pandas
from ldl_lit.distributions import normalize
from ldl_lit.validation import Matrix
from ldl_lit.validation.parameters import choice

Names = str | int | Sequence[str | int] | None
PANDAS_READERS = {".xls": "excel", ".ods": "excel", ".dta": "stata", ".jsonl": "json"}
PANDAS_READERS |= {f".{kind}": kind for kind in ["json", "parquet", "feather", "xml"]}


def _listed(names: Any) -> list[str]:
    if names is None:
        return []
    return list(map(str, names if np.iterable(names) and not isinstance(names, str) else [names]))


def _table(
    source: Any, labels: list[str], sheet: str | None, encoding: str
) -> tuple[pd.DataFrame, str | None]:
    """The cells, and their separator: empty for a workbook, and None for a DataFrame."""
    if len(labels) < 2:
        raise ValueError(
            f"name at least two label columns, as in labels=['joy', 'fear']. {PER_VOTE}"
        )
    if isinstance(source, pd.DataFrame):
        return source, None
    kind = source.suffix.lower()
    if kind in (".xlsx", ".xlsm"):
        return read_workbook_table(source, labels, sheet), ""
    if kind in (".csv", ".tsv", ".txt"):
        return read_text_table(source, labels, encoding)
    route = through_pandas(source, sep=None, engine="python")
    if kind in PANDAS_READERS:
        lines = {"lines": True} if kind == ".jsonl" else {}
        route = through_pandas(source, PANDAS_READERS[kind], **lines)
    raise ValueError(f"only csv, tsv, txt, xlsx, npz and mat are read. If it is a table, {route}")


def _bunch(
    name: str, X: Matrix, names: list[Any], amounts: Any, as_frame: bool, keep: bool
) -> Bunch:
    voted = amounts.to_numpy().any(axis=1)
    if not (keep or voted.all()):
        empty = amounts.index[~voted].tolist()
        listed = ", ".join(map(str, empty[:10])) + " and more" * (len(empty) > 10)
        raise ValueError(
            f"{len(empty)} of {len(voted)} rows have no votes ({amounts.index.name or 'row'} "
            f'{listed}). Pass unlabelled="keep" to get them apart, for prediction.'
        )
    votes = amounts[voted]
    D, totals = normalize(votes) if len(votes) else votes, votes.sum(axis=1).rename("total")
    if not as_frame:
        X = np.array(X, order="C") if isinstance(X, pd.DataFrame) else X
        D, totals = np.array(D, order="C"), np.array(totals)
    extras = {"unlabelled": X[~voted]} if keep else {}
    return bundle(name, X[voted], D, names, list(amounts), totals=totals, **extras)


def read_dataset(
    path: str | PathLike[str] | pd.DataFrame,
    labels: Names = None,
    *,
    features: Names = None,
    index: Names = None,
    as_frame: bool = False,
    unlabelled: Literal["raise", "keep"] = "raise",
    trust: bool = False,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    decimal: Literal[".", ","] | None = None,
) -> Bunch:
    """Read a table or a file of matrices. Votes and percentages become distributions.

    Parameters
    ----------
    path : path or DataFrame
        A CSV, TSV, xlsx, npz or MATLAB file, known by its ending, or whatever pandas has read.
    labels : str, or sequence of str or int, optional
        A table's label columns, or the variable of an npz or MATLAB file (by default `labels`).
    features : str, or sequence of str or int, optional
        The feature columns or variables. By default a table's other columns, or `features`.
    index : str or sequence of str, optional
        A table's id columns. By default the sheet's row numbers, or a DataFrame's own index.
    as_frame : bool, default=False
        Give pandas objects with that index, and keep categories, text and gaps in `data`.
    unlabelled : {"raise", "keep"}, default="raise"
        What to do with rows whose labels are all empty or 0.
    trust : bool, default=False
        Skip the checks for totals, mistyped shares, a forgotten label and transposed matrices.
    sheet : str, optional
        The sheet of a workbook, if several have the label columns.
    encoding : str, default="utf-8-sig"
        The encoding of a text file.
    decimal : {".", ","}, optional
        The decimal mark, needed only if the numbers leave it in doubt.

    Returns
    -------
    Bunch
        `data` (n, q), `target` (n, c), `totals` (n,) with each row's sum of votes, `name`,
        `feature_names` and `target_names`. With "keep", `unlabelled` has those rows' features.
    """
    choice(None, ".", ",").check(decimal, "decimal", "read_dataset")
    choice("raise", "keep").check(unlabelled, "unlabelled", "read_dataset")
    source = path if isinstance(path, pd.DataFrame) else Path(path).expanduser()
    file, wanted = source if isinstance(source, Path) else Path("DataFrame"), _listed(labels)
    if source is file and not file.is_file():
        raise FileNotFoundError(f"There is no file {file}.")
    try:
        if file.suffix.lower() in (".mat", ".npz"):
            if index is not None:
                raise ValueError("index= names a column of a table, and this file holds matrices.")
            X, names, amounts = matrix_arrays(
                file, wanted or ["labels"], _listed(features) or ["features"], as_frame, trust
            )
        else:
            table, sep = _table(source, wanted, sheet, encoding)
            chosen, ids = None if features is None else _listed(features), _listed(index)
            X, amounts = split_table(table, sep, wanted, chosen, ids, as_frame, decimal, trust)
            names = list(X.columns)
        return _bunch(file.stem, X, names, amounts, as_frame, unlabelled == "keep")
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
