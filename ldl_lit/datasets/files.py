"""`read_dataset`: users' own files."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from ldl_lit.datasets.bunch import bundle
from ldl_lit.datasets.columns import Wishes, split_table
from ldl_lit.datasets.matrices import matrix_arrays
from ldl_lit.datasets.sheets import PER_VOTE, read_workbook_table, through_pandas
from ldl_lit.datasets.texts import TextFile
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


def _unreadable(source: Path) -> ValueError:
    kind = source.suffix.lower()
    route = through_pandas(source, sep=None, engine="python")
    if kind in PANDAS_READERS:
        lines = {"lines": True} if kind == ".jsonl" else {}
        route = through_pandas(source, PANDAS_READERS[kind], **lines)
    return ValueError(f"only csv, tsv, txt, xlsx, npz and mat are read. If it is a table, {route}")


def _read_table(
    source: Path | pd.DataFrame, wishes: Wishes, sheet: str | None, encoding: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features and the label amounts."""
    if len(wishes.labels) < 2:
        raise ValueError(
            f"name at least two label columns, as in labels=['joy', 'fear']. {PER_VOTE}"
        )
    if isinstance(source, pd.DataFrame):
        return split_table(source, None, wishes)
    if source.suffix.lower() in (".xlsx", ".xlsm"):
        return split_table(read_workbook_table(source, wishes.labels, sheet), "", wishes)
    if source.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise _unreadable(source)
    file = TextFile(source, wishes.labels, encoding)
    with suppress(ValueError, csv.Error):  # an error must quote the cell as it was typed
        table = file.with_numbers(wishes.ids, wishes.as_frame, wishes.decimal)
        if table is not None:
            return split_table(table, file.sep, wishes)
    return split_table(file.as_typed(), file.sep, wishes)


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
    rows = slice(None) if voted.all() else voted
    votes = amounts[rows]
    D = normalize(votes) if len(votes) else votes
    totals: Any = pd.Series(votes.to_numpy().sum(axis=1), votes.index, name="total")
    if not as_frame:
        X = np.array(X, order="C") if isinstance(X, pd.DataFrame) else X
        D, totals = np.array(D, order="C"), np.array(totals)
    extras = {"unlabelled": X[~voted]} if keep else {}
    return bundle(name, X[rows], D, names, list(amounts), totals=totals, **extras)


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
            chosen = None if features is None else _listed(features)
            wishes = Wishes(wanted, chosen, _listed(index), as_frame, decimal, trust)
            X, amounts = _read_table(source, wishes, sheet, encoding)
            names = list(X.columns)
        return _bunch(file.stem, X, names, amounts, as_frame, unlabelled == "keep")
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
