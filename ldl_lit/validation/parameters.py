"""What values the parameters of an estimator or a plain fit may take."""

import math
from collections.abc import Callable
from inspect import signature
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np


class Rule(NamedTuple):
    """A test for a parameter, and the words that describe it in an error."""

    accepts: Callable[[Any], bool]
    wording: str

    def also(self, extra: str | None) -> "Rule":
        """The same rule with one special value allowed."""
        return Rule(lambda v: v == extra or self.accepts(v), f"{self.wording} or {extra!r}")

    def check(self, value: Any, name: str, owner: str) -> None:
        """Raise unless the parameter `name` of `owner` may have this value."""
        if not self.accepts(value):
            raise ValueError(f"{name} of {owner} must be {self.wording}, not {value!r}.")


def number(*, positive: bool = False, below: float = math.inf) -> Rule:
    """A finite real number from 0 (excluded if `positive`) up to `below`."""
    wording = "a number above 0" if positive else "a number of at least 0"
    return Rule(
        lambda v: isinstance(v, Real) and 0 <= float(v) < below and not (positive and v == 0),
        wording + (f" and below {below:g}" if below < math.inf else ""),
    )


def integer(low: int) -> Rule:
    """A whole number of at least `low`."""
    return Rule(
        lambda v: isinstance(v, Integral) and int(v) >= low, f"an integer of at least {low}"
    )


def choice(*options: object) -> Rule:
    """One of a few named options."""
    return Rule(lambda v: v in options, "one of " + ", ".join(map(repr, options)))


def takes(function: Any, *arguments: Any, **keywords: Any) -> bool:
    """Whether `function` can be called so, as far as its signature shows."""
    try:
        signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:  # compiled functions may have none
        pass
    return True


FLAG = choice(True, False)
SHARE = Rule(lambda v: number(positive=True).accepts(v) and v <= 1, "a number above 0, at most 1")

PLAIN_FIT_RULES = {
    "l2": Rule(lambda v: all(map(number().accepts, np.ravel(v))), "one or q numbers of at least 0"),
    "lambda1": number(),
    "lambda2": number(),
    "lambda3": number(),
    "m": integer(0),
    "mu": number(positive=True),
    "beta": number(positive=True, below=1),
    "directions": Rule(lambda v: isinstance(v, tuple), "ldl_scl.PAPER or ldl_scl.NEWTON"),
    "max_iter": integer(1),
    "tol": number(),
}
