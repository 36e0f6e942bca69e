"""Compare an attempt with the answer, and with the mistakes that are easy to make."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]


class Verdict(NamedTuple):
    """Whether an attempt passed, and what to tell its author."""

    passed: bool
    message: str


def _run(function: Function, arguments: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):
        result = function(*deepcopy(arguments))
    return None if result is None or result is ... else np.asarray(result, dtype=float)


def _same(a: Any, b: Any) -> bool:
    return bool(a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-7))


def _show(value: Any) -> str:
    if callable(value):
        return str(value.__name__)
    return " ".join(np.array2string(np.asarray(value), precision=4, separator=", ").split())


class Exercise(NamedTuple):
    """Test arguments, the answer, a general hint, and known mistakes by their explanations."""

    cases: list[tuple[Any, ...]]
    answer: Function
    hint: str
    mistakes: dict[str, Function] | None = None

    def _diagnose(self, got: Any, wanted: Any, arguments: tuple[Any, ...]) -> str:
        for explanation, mistake in (self.mistakes or {}).items():
            if _same(got, _run(mistake, arguments)):
                return explanation
        if got.shape != wanted.shape:
            return f"Your result has shape {got.shape}, but it should have shape {wanted.shape}."
        if not np.isfinite(got[np.isfinite(wanted)]).all():
            return f"Your result contains NaN or infinity. {self.hint}"
        return self.hint

    def judge(self, attempt: Function) -> Verdict:
        """Try the attempt on each case, and explain the first that it gets wrong."""
        for arguments in self.cases:
            call = f"{attempt.__name__}({', '.join(map(_show, arguments))})"
            try:
                got = _run(attempt, arguments)
            except Exception as error:
                problem = f"{type(error).__name__}: {error}"
                return Verdict(False, f"Not yet. {self.hint}\n{call} raised {problem}")
            if got is None:
                return Verdict(False, f"Not attempted yet: {attempt.__name__} returns nothing.")
            if not _same(got, wanted := _run(self.answer, arguments)):
                evidence = f"{call} gave {_show(got)}, not {_show(wanted)}."
                return Verdict(
                    False, f"Not yet. {self._diagnose(got, wanted, arguments)}\n{evidence}"
                )
        return Verdict(True, "Correct.")
