"""Fits run on one thread."""

# NumPy and SciPy each bring their own pool of BLAS threads. An optimiser that alternates small
# calls to both makes the pools spin against each other, which is many times slower than one
# thread. One thread also makes a result independent of the number of cores.

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes longer than a small fit


def one_thread() -> AbstractContextManager[object]:
    """Limit BLAS and OpenMP to one thread for the length of a `with` block."""
    return _controller().limit(limits=1)
