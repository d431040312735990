"""Compiling a loop with Numba."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

instructions: Any = intrinsic  # callers leave out the first argument


def compiled(function: Callable[..., Any]) -> Any:
    """Without the GIL, and cached on disk where some folder can be written to."""
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # a read-only installation and no home, as on many clusters
        return numba.njit(nogil=True)(function)


@instructions
def prefetch(typing: Any, address: Any) -> Any:
    """Start to bring an address into the cache. It need not be a valid one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        write_prefetch(builder, builder.inttoptr(args[0], cgutils.voidptr_t))
        return context.get_dummy_value()

    return numba.void(address), generate


def write_prefetch(builder: Any, pointer: Any) -> None:
    given = [builder.bitcast(pointer, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))]  # to read, as data
    kind = ir.FunctionType(ir.VoidType(), [one.type for one in given])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given)
