"""Checks for a formula about distributions and the numbers of votes drawn from them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ldl_lit.fitting.blocks import row_by_row
from ldl_lit.validation.alignment import check_same_rows
from ldl_lit.validation.arrays import Array, Matrix, as_rows, as_vector, check_weights
from ldl_lit.validation.decorators import mean_of_rows, named_after
from ldl_lit.validation.labels import check_distributions


def takes_totals(formula: Callable[[Array, Array], Array]) -> Callable[..., Any]:
    """Check the input of a formula that gives one value for each row, and average its result."""

    def checked(
        P: Matrix,
        totals: ArrayLike,
        *,
        per_row: bool = False,
        sample_weight: ArrayLike | None = None,
    ) -> Any:
        """
        Parameters
        ----------
        P : array-like of shape (n, c) or (c,)
            The true distributions. A model's predictions can stand in; the vote shares cannot.
        totals : int or array-like of shape (n,)
            The number of independent votes in each row.
        per_row : bool, default=False
            Give each row's value in place of their mean.
        sample_weight : array-like of shape (n,), optional
            Weights of the rows in the mean.

        Returns
        -------
        float or ndarray of shape (n,)
        """
        table = check_distributions(as_rows(P), "P")
        n, votes = len(table), as_vector(totals, "totals")
        if np.ndim(totals) and len(votes) != n:
            raise ValueError(f"Mismatched lengths: P has {n} rows but totals has {len(votes)}.")
        if len(bad := np.flatnonzero((votes < 0.5) | ~np.isclose(votes, votes.round()))):
            raise ValueError(
                f"totals is {votes[bad[0]]:g} at position {bad[0]}, which is no number of votes."
            )
        check_same_rows(P=P, totals=totals, sample_weight=sample_weight)
        values = row_by_row(formula, table, np.broadcast_to(votes.round(), n))
        return values if per_row else mean_of_rows(values, check_weights(sample_weight, n))

    return named_after(formula, checked)
