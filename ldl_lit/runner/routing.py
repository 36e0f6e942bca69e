"""Hand weights and groups to every part of a method that can use them."""

from collections.abc import Iterator
from inspect import signature
from numbers import Integral
from typing import Any

from sklearn import config_context
from sklearn.metrics import get_scorer
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from ldl_lit.validation import Array, Matrix


def _parts(value: Any) -> Iterator[Any]:
    """The estimators in a value, those of a Pipeline's steps and a search's grid included."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        yield value
        value = value.get_params(deep=False)
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def _routes(model: Any) -> bool:
    return isinstance(get_routing_for_object(model), MetadataRouter)


def _hold_groups_together(search: Any) -> None:
    if search.cv is None or isinstance(search.cv, Integral):
        search.cv = GroupKFold(search.cv or 5, shuffle=True, random_state=0)
    elif not get_routing_for_object(search.cv).consumes("split", ["groups"]):
        raise ValueError(
            f"The cv of {type(search).__name__} would split groups. Use a number or GroupKFold."
        )


def _ask_for(part: Any, names: list[str]) -> None:
    if hasattr(part, "set_fit_request"):
        known = signature(part.set_fit_request).parameters
        part.set_fit_request(**{n: has_fit_parameter(part, n) for n in names if n in known})
    if "groups" in names and hasattr(part, "cv") and _routes(part):
        _hold_groups_together(part)
    if "sample_weight" in names:
        scorer: Any = getattr(part, "scoring", None)
        if isinstance(scorer, str):
            scorer = part.scoring = get_scorer(scorer)
        for judge in (part, scorer):
            if hasattr(judge, "set_score_request"):
                judge.set_score_request(sample_weight=True)


def _takes(model: Any, name: str) -> bool:
    if _routes(model):
        return bool(get_routing_for_object(model).consumes("fit", [name]))
    return bool(has_fit_parameter(model, name))


def _predictor(model: Any) -> Any:
    """The step that makes the predictions, inside any pipelines and searches."""
    if isinstance(model, Pipeline):
        return _predictor(model[-1])
    is_search = hasattr(model, "refit") and hasattr(model, "estimator")
    return _predictor(model.estimator) if is_search else model


def fit_with(model: Any, X: Matrix, D: Array, weights: Any, groups: Any) -> None:
    """Fit a private copy. Weights must reach its predictor; groups matter only if it tunes."""
    given = {"sample_weight": weights, "groups": groups}
    given = {name: value for name, value in given.items() if value is not None}
    if not given:
        model.fit(X, D)
        return
    with config_context(enable_metadata_routing=True):
        for part in _parts(model):
            _ask_for(part, list(given))
        if weights is not None and not _takes(_predictor(model), "sample_weight"):
            raise TypeError(f"{type(_predictor(model)).__name__}.fit takes no sample_weight.")
        taken = {name: value for name, value in given.items() if _takes(model, name)}
        if _routes(model):
            model.fit(X, D, **taken)
            return
    model.fit(X, D, **taken)  # a method may use scikit-learn inside, and not expect routing
