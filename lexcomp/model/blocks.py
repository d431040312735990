"""The arithmetic of the SVD, on blocks of vectors: most of the model's time.

A block is (size, BLOCK) float32, so that each of its rows is one cache line.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import scipy.sparse as sp
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features

from lexcomp.model.compiled import compiled, instructions

BLOCK = 16
_RUN = 8  # cells of one row that are multiplied together, with no branch between them
_STRIP = 1024  # columns whose rows of both blocks stay in cache
_ROW = ir.VectorType(ir.FloatType(), BLOCK)
_TILE = 128  # rows of two blocks that stay in the nearest cache
_SUMS = 8 if "+avx512f" in get_host_cpu_features() else 4  # rows that are added up at once: what the registers hold
_FUSED = ("contract",)


def empty_blocks(count: int, size: int) -> np.ndarray:
    room = np.empty((count * size + 1) * BLOCK, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: count * size * BLOCK].reshape(count, size, BLOCK)


class Symmetric:
    """A symmetric float32 matrix, laid out to be multiplied many times. Only its upper triangle is read."""

    def __init__(self, matrix: sp.csr_array) -> None:
        self.size = matrix.shape[0]
        kind = np.zeros(0, np.uint16 if self.size <= 1 << 16 else np.uint32)  # less to stream from memory
        self._runs = _runs(matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), matrix.data, kind)

    def times(self, block: np.ndarray, out: np.ndarray) -> np.ndarray:
        out[:] = 0
        _multiply(*self._runs, block, out)
        return out


def project_out(basis: np.ndarray, block: np.ndarray) -> np.ndarray:
    """Take from a block its part along each of some orthonormal blocks, and give their overlaps with it."""
    overlaps = np.zeros((len(basis), BLOCK, BLOCK), np.float32)
    _project_out(basis, block, overlaps)
    return overlaps


@compiled
def eigh(lower: Any) -> Any:
    """In float32, which NumPy's would widen, and without the GIL, which SciPy's holds."""
    return np.linalg.eigh(lower)


@compiled
def _runs(indptr: Any, indices: Any, data: Any, kind: Any) -> Any:
    """The upper triangle, strip by strip, as runs that are filled up with zeros."""
    size = len(indptr) - 1
    places = np.zeros((size, size // _STRIP + 2), np.int64)  # the last column takes the lower triangle
    last = size // _STRIP + 1
    for row in range(size):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            places[row, np.uint32(indices[k] // _STRIP if indices[k] >= row else last)] += 1
    total = 0
    for strip in range(last):
        for row in range(size):
            places[row, strip], total = total, total + -(-places[row, strip] // _RUN) * _RUN
    rows = np.zeros(total // _RUN + 1, kind.dtype)
    columns, values = np.empty(total + 1, kind.dtype), np.zeros(total + 1, np.float32)
    for cell in range(total + 1):
        columns[cell] = min(cell & _RUN - 1, size - 1)
    for row in range(size):
        places[row, last] = total
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            upper = indices[k] >= row
            own = np.uint32(indices[k] // _STRIP if upper else last)
            at = np.uint64(places[row, own])
            places[row, own] += upper
            rows[at // np.uint64(_RUN)], columns[at] = row, indices[k]
            values[at] = data[k] * np.float32(0.5) if indices[k] == row else data[k]
    return rows[:-1], columns, values


@compiled
def _multiply(rows: Any, columns: Any, values: Any, block: Any, out: Any) -> None:
    for run in range(len(rows)):
        _add_run(np.int64(rows[run]), run * _RUN, columns, values, block, out)


@compiled
def _project_out(basis: Any, block: Any, overlaps: Any) -> None:
    for index in range(len(basis)):
        for start in range(0, len(block), _TILE):
            _overlap(min(_TILE, len(block) - start), basis[index, start:], block[start:], overlaps[index])
        _subtract(len(block), basis[index], overlaps[index], block)


class _Code:
    """Writes vector instructions, which Numba doesn't find by itself."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def at(self, array: Any, index: Any, plus: int = 0) -> Any:
        return self.builder.gep(array, [self.builder.add(index, index.type(plus))])

    def row(self, block: Any, index: Any) -> Any:
        index = ir.IntType(64)(index) if isinstance(index, int) else index
        return self.builder.gep(self.builder.bitcast(block, _ROW.as_pointer()), [index])

    def load(self, address: Any) -> Any:
        return self.builder.load(address, align=min(4, getattr(address.type.pointee, "width", 32) // 8))

    def store(self, value: Any, address: Any) -> None:
        self.builder.store(value, address, align=4)

    def spread(self, address: Any) -> Any:
        one = self.builder.insert_element(_ROW(ir.Undefined), self.load(address), cgutils.int32_t(0))
        return self.builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, BLOCK)(None))

    def add_product(self, total: Any, a: Any, b: Any) -> Any:
        return self.builder.fadd(total, self.builder.fmul(a, b, flags=_FUSED), flags=_FUSED)


def _generator(write: Callable[..., None]) -> Callable[..., Any]:
    """Calls `write` with a `_Code`, and each array as the address of its data."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = (
            context.make_array(kind)(context, builder, one).data if isinstance(kind, numba.types.Array) else one
            for kind, one in zip(signature.args, args, strict=True)
        )
        write(_Code(builder), *given)
        return context.get_dummy_value()

    return generate


@instructions
def _add_run(typing: Any, row: Any, start: Any, columns: Any, values: Any, block: Any, out: Any) -> Any:
    """For each cell of a run, `out[row] += value * block[column]`, and the same with row and column exchanged."""

    def write(code: _Code, row: Any, start: Any, columns: Any, values: Any, block: Any, out: Any) -> None:
        own, total = code.load(code.row(block, row)), _ROW(None)
        for cell in range(_RUN):
            column = code.builder.zext(code.load(code.at(columns, start, cell)), row.type)
            value, other = code.spread(code.at(values, start, cell)), code.row(out, column)
            total = code.add_product(total, value, code.load(code.row(block, column)))
            code.store(code.add_product(code.load(other), value, own), other)
        code.store(code.builder.fadd(code.load(code.row(out, row)), total), code.row(out, row))

    return numba.types.void(row, start, columns, values, block, out), _generator(write)


@instructions
def _overlap(typing: Any, size: Any, left: Any, right: Any, out: Any) -> Any:
    """`out += left.T @ right`. BLAS would spend longer packing so narrow a block than multiplying it."""

    def write(code: _Code, size: Any, left: Any, right: Any, out: Any) -> None:
        for first in range(0, BLOCK, _SUMS):
            lanes = range(first, first + _SUMS)
            sums = [cgutils.alloca_once_value(code.builder, code.load(code.row(out, lane))) for lane in lanes]
            with cgutils.for_range(code.builder, size) as loop:
                own, start = code.load(code.row(right, loop.index)), code.builder.mul(loop.index, size.type(BLOCK))
                for lane, total in zip(lanes, sums, strict=True):
                    code.store(code.add_product(code.load(total), code.spread(code.at(left, start, lane)), own), total)
            for lane, total in zip(lanes, sums, strict=True):
                code.store(code.load(total), code.row(out, lane))

    return numba.types.void(size, left, right, out), _generator(write)


@instructions
def _subtract(typing: Any, size: Any, left: Any, weights: Any, out: Any) -> Any:
    """`out -= left @ weights`."""

    def write(code: _Code, size: Any, left: Any, weights: Any, out: Any) -> None:
        def some(rows: list[Any]) -> None:
            sums = [code.load(code.row(out, row)) for row in rows]
            starts = [code.builder.mul(row, size.type(BLOCK)) for row in rows]
            for lane in range(BLOCK):
                weight = code.builder.fneg(code.load(code.row(weights, lane)))
                for k, start in enumerate(starts):
                    sums[k] = code.add_product(sums[k], code.spread(code.at(left, start, lane)), weight)
            for row, total in zip(rows, sums, strict=True):
                code.store(total, code.row(out, row))

        whole = code.builder.and_(size, size.type(-_SUMS))
        with cgutils.for_range_slice(code.builder, size.type(0), whole, size.type(_SUMS)) as (row, _):
            some([code.builder.add(row, size.type(k)) for k in range(_SUMS)])
        with cgutils.for_range_slice(code.builder, whole, size, size.type(1)) as (row, _):
            some([row])

    return numba.types.void(size, left, weights, out), _generator(write)
