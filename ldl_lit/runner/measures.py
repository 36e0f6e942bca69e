"""The measures of a comparison: the package's, by name, and the user's own."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ldl_lit.metrics import MEASURES, SIMILARITIES, get_scorer
from ldl_lit.validation import Array, Matrix, check_pair, check_weights, checked_scorer
from ldl_lit.validation.decorators import mean_of_rows
from ldl_lit.validation.parameters import FLAG, Rule, takes

FINITE = Rule(lambda v: isinstance(v, int | float | np.number) and np.isfinite(v), "a number")


@dataclass(frozen=True)
class Measure:
    """A measure of your own, for `compare`.

    Parameters
    ----------
    function : callable
        ``function(D, P)`` takes the true and the predicted distributions, both of shape (n, c). It
        gives a value for each row, or one number for all. Where rows have weights, one that gives
        a number must take them as `sample_weight`.
    greater_is_better : bool
    name : str, optional
        Its name in the scores. The default is the function's.
    perfect : float, optional
        The best possible value. Only skill and gains need it, which are shares of the way there.
        If smaller is better and no value is negative, it is taken to be 0.

    Attributes
    ----------
    label : str
        Its name in the scores.
    scorer : callable
        For the `scoring` of scikit-learn's searches.

    Examples
    --------
    >>> from ldl_lit import BFGSLLD, Measure, compare, datasets
    >>> def first_miss(D, P):
    ...     return abs(D - P)[:, 0]
    >>> mine = Measure(first_miss, greater_is_better=False)
    >>> scores = compare([BFGSLLD()], datasets.make_maxent(), measures=["kl", mine], progress=False)
    >>> list(scores["measure"].unique())
    ['kl', 'first_miss']
    """

    function: Callable[..., Any]
    _: KW_ONLY
    greater_is_better: bool
    name: str | None = None
    perfect: float | None = None

    def __post_init__(self) -> None:
        Rule(callable, "a function of D and P").check(self.function, "function", "Measure")
        FLAG.check(self.greater_is_better, "greater_is_better", "Measure")
        FINITE.also(None).check(self.perfect, "perfect", "Measure")
        if not self.label or self.label == "<lambda>":
            raise ValueError("This function has no name of its own. Give Measure a name.")

    @property
    def label(self) -> str:
        """Its name in the scores."""
        return str(self.name or getattr(self.function, "__name__", ""))

    @property
    def scorer(self) -> Any:
        """The same measure for the `scoring` of scikit-learn's searches."""
        return checked_scorer(self.__call__, self.greater_is_better)

    def __call__(self, d_true: Matrix, d_pred: Matrix, sample_weight: Array | None = None) -> float:
        """The value for all rows together."""
        if self.function in MEASURES.values():
            return float(self.function(d_true, d_pred, sample_weight=sample_weight))
        D, P = check_pair(d_true, d_pred)
        values = np.asarray(self.function(D.copy(), P.copy()), dtype=float)
        if values.shape == (len(D),):
            value = mean_of_rows(values, check_weights(sample_weight, len(D)))
        elif values.shape != ():
            raise ValueError(
                f"It must give one number, or one for each of the {len(D)} rows, "
                f"but gave the shape {values.shape}."
            )
        elif sample_weight is None:
            value = float(values)
        elif takes(self.function, D, P, sample_weight=sample_weight):
            value = float(self.function(D.copy(), P.copy(), sample_weight=sample_weight))
        else:
            raise TypeError("With weights, give a value for each row, or take sample_weight.")
        if np.isnan(value):
            raise ValueError("It gave NaN.")
        return value

    def perfect_beside(self, values: Sequence[float]) -> float:
        """The best possible value, or NaN if it is unknown or one of these values is better."""
        if self.function in MEASURES.values() and self.perfect is not None:
            return self.perfect
        if self.perfect is None and self.greater_is_better:
            return np.nan
        perfect, sign = self.perfect or 0.0, 1 if self.greater_is_better else -1
        return np.nan if any(sign * (value - perfect) > 1e-9 for value in values) else perfect


def _as_measure(given: Any) -> Measure:
    if isinstance(given, Measure):
        if given.label in MEASURES:
            raise ValueError(f"The name {given.label!r} is taken. Give your Measure another name.")
        return given
    if callable(given) and given not in MEASURES.values():
        raise TypeError(
            "State the direction of your measure: "
            "pass ldl_lit.Measure(function, greater_is_better=True or False)."
        )
    name = given.__name__ if callable(given) else given
    get_scorer(name)  # refuses an unknown name before any work is done
    greater = name in SIMILARITIES
    return Measure(MEASURES[name], greater_is_better=greater, name=name, perfect=float(greater))


def named_measures(measures: Any) -> dict[str, Measure]:
    """The measures by name, from names and `Measure` objects, alone or in a list."""
    if isinstance(measures, dict) and any(map(callable, measures.values())):
        raise TypeError("Pass measures as a list, and name your own by ldl_lit.Measure(name=...).")
    named: dict[str, Measure] = {}
    for given in [measures] if isinstance(measures, str) or callable(measures) else measures:
        measure = _as_measure(given)
        if named.setdefault(measure.label, measure) != measure:
            raise ValueError(f"Two measures are called {measure.label!r}. Give each its own name.")
    if not named:
        raise ValueError(f"measures is empty. Choose from {', '.join(MEASURES)}.")
    return named
