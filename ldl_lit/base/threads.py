"""Fits run on one thread."""

# NumPy and SciPy each bring their own pool of BLAS threads. An optimiser that alternates small
# calls to both makes the pools spin against each other, which is many times slower than one
# thread. One thread also makes a result independent of the number of cores.

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes longer than a small fit
_lock, _restore, _users = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP to one thread. The last concurrent user restores the BLAS limit."""
    global _users
    with _lock:
        if _users == 0:
            _restore.enter_context(_controller().select(user_api="blas").limit(limits=1))
        _users += 1
    try:
        with _controller().select(user_api="openmp").limit(limits=1):  # a per-thread setting
            yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _restore.close()
