"""The one shape in which every data set is returned."""

from collections.abc import Sequence
from typing import Any

from sklearn.utils import Bunch

from ldl_lit.validation import Array, Matrix


def bundle(
    name: str,
    X: Matrix,
    D: Array,
    feature_names: Sequence[str] = (),
    target_names: Sequence[str] = (),
    **extras: Any,
) -> Bunch:
    """A Bunch with `name`, `data`, `target`, `feature_names` and `target_names`."""
    return Bunch(
        name=name,
        data=X,
        target=D,
        feature_names=list(feature_names) or [f"x{k + 1}" for k in range(X.shape[1])],
        target_names=list(target_names) or [f"y{j + 1}" for j in range(D.shape[1])],
        **extras,
    )
