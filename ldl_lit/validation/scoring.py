"""A scikit-learn scorer that checks the names which a prediction, being an array, has lost."""

from collections.abc import Callable
from typing import Any

from sklearn.metrics._scorer import _Scorer
from sklearn.pipeline import Pipeline

from ldl_lit.validation.alignment import check_same_labels, check_same_rows, label_names


def check_scored(estimator: Any, X: Any, D: Any, sample_weight: Any) -> None:
    """Raise unless D has the rows of X, and the labels that the fitted estimator predicts."""
    while isinstance(estimator, Pipeline) or hasattr(estimator, "best_estimator_"):
        estimator = estimator[-1] if isinstance(estimator, Pipeline) else estimator.best_estimator_
    check_same_labels(label_names(D), getattr(estimator, "label_names_in_", None))
    check_same_rows(X=X, D=D, sample_weight=sample_weight)


class _CheckedScorer(_Scorer):
    # A search with several scorers calls this method directly, and not `__call__`.
    def _score(self, method_caller: Any, estimator: Any, X: Any, y_true: Any, **kwargs: Any) -> Any:
        check_scored(estimator, X, y_true, kwargs.get("sample_weight"))
        return super()._score(method_caller, estimator, X, y_true, **kwargs)


def checked_scorer(measure: Callable[..., Any], greater_is_better: bool) -> Any:
    """As scikit-learn's `make_scorer`, with `check_scored` before each score."""
    return _CheckedScorer(measure, 1 if greater_is_better else -1, {}, "predict")
