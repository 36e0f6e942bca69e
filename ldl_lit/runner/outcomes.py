"""Run one fit, and record its failure and its warnings, whichever thread it is on."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from joblib import parallel_config

from ldl_lit.fitting.threads import one_thread
from ldl_lit.runner import identity
from ldl_lit.validation import Array


class Outcome(NamedTuple):
    """The measures of a fit, what else is kept of it, and a digest of the code that ran."""

    values: dict[str, float]
    fit_time: float = float("nan")
    predictions: Array | None = None
    params: dict[str, Any] | None = None
    measure_errors: dict[str, str] | None = None
    error: str = ""
    warning: str = ""
    code: str = ""


class _Switchboard:
    """Sends each warning to the fit whose thread raised it.

    The state of `warnings` belongs to the whole process. So the first fit to start changes it,
    and only the last to finish puts it back.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._restore = ExitStack()
        self._notes: dict[int, list[set[str]]] = {}

    def _connect(self) -> None:
        self._restore.enter_context(warnings.catch_warnings(action="always"))
        show_as_usual = warnings.showwarning

        def show(message: Any, category: type[Warning], *place: Any, **options: Any) -> None:
            if notes := self._notes.get(threading.get_ident()):
                notes[-1].add(f"{category.__name__}: {message}")
            else:
                show_as_usual(message, category, *place, **options)

        warnings.showwarning = show

    @contextmanager
    def listening(self) -> Iterator[set[str]]:
        """Collect the warnings of this thread."""
        thread = threading.get_ident()
        with self._lock:
            if not self._notes:
                self._connect()
            self._notes.setdefault(thread, []).append(set())
        try:
            yield self._notes[thread][-1]
        finally:
            with self._lock:
                self._notes[thread].pop()
                if not self._notes[thread]:
                    del self._notes[thread]
                if not self._notes:
                    self._restore.close()


_switchboard = _Switchboard()


def attempt(number: int, work: Callable[..., Outcome], *inputs: Any) -> tuple[int, Outcome]:
    """The outcome of ``work(*inputs)``, after the `number` that tells which task it was."""
    # One fit, one core. On a Dask worker a forest would otherwise add up its trees in any order.
    with one_thread(), parallel_config("sequential"), _switchboard.listening() as notes:
        try:
            outcome = work(*inputs)
        except Exception as failure:
            outcome = Outcome({}, error=f"{type(failure).__name__}: {failure}")
    return number, outcome._replace(warning=" ".join(sorted(notes)), code=identity.CODE_AS_LOADED)
