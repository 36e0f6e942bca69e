"""Fits run on one thread."""

# NumPy and SciPy each bring their own pool of BLAS threads. An optimiser that alternates small
# calls to both makes the pools spin against each other, which is many times slower than one
# thread. One thread also makes a result independent of the number of cores.

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes longer than a small fit


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP to one thread for the length of a `with` block."""
    # A pool that is already at 1 is left alone. Fits that overlap in several Python threads
    # would otherwise restore each other's limit, and leave the whole process with it.
    sizes = [(pool, pool.num_threads or 1) for pool in _controller().lib_controllers]
    limited = [(pool, size) for pool, size in sizes if size > 1]
    try:
        for pool, _ in limited:
            pool.set_num_threads(1)
        yield
    finally:
        for pool, size in limited:
            pool.set_num_threads(size)
