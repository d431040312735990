"""Compiling a loop with Numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic

instructions: Any = intrinsic  # callers leave out the first argument


def compiled(function: Callable[..., Any]) -> Any:
    """Without the GIL, and cached on disk where some folder can be written to."""
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # a read-only installation and no home, as on many clusters
        return numba.njit(nogil=True)(function)
