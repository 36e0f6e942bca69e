"""What values an estimator's parameters may take."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple


class Rule(NamedTuple):
    """A test for a parameter, and the words that describe it in an error."""

    accepts: Callable[[Any], bool]
    wording: str

    def also(self, extra: str | None) -> "Rule":
        """The same rule with one special value allowed."""
        return Rule(lambda v: v == extra or self.accepts(v), f"{self.wording} or {extra!r}")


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


FLAG = choice(True, False)
