"""The arithmetic of the SVD, on blocks of vectors: most of the model's time.

A block is (size, BLOCK) float32, so that each of its rows is one cache line.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numba
import numpy as np
import scipy.sparse as sp
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features

from lexcomp.model.compiled import compiled, instructions, write_prefetch

BLOCK = 16
_RUN = 8  # cells of one row that are multiplied together, with no branch between them; `_add_run` needs 8
_STRIP = 1024  # columns whose rows of both blocks stay in cache; their offsets in bytes fit in 16 bits
_ROW = ir.VectorType(ir.FloatType(), BLOCK)
_ROW_BYTES = 4 * BLOCK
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
        self._runs = _runs(matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), matrix.data)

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
def _runs(indptr: Any, indices: Any, data: Any) -> Any:
    """The upper triangle, strip by strip, as runs that are filled up with zeros.

    Gives where each strip starts; and the runs' rows, offsets and values, with one run to spare.
    """
    size = len(indptr) - 1
    last = -(-size // _STRIP)  # this strip takes the lower triangle
    places, starts, total = np.zeros((size, last + 1), np.uint32), np.zeros(last + 1, np.int64), np.int64(0)
    for row in range(size):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            places[row, np.uint32(indices[k] // _STRIP if indices[k] >= row else last)] += np.uint32(1)
    rows = np.zeros(len(indices) // _RUN + np.count_nonzero(places) + 1, np.uint32)
    for strip in range(last):
        for row in range(size):
            first, total = total, total + -(-np.int64(places[row, strip]) // _RUN)
            rows[first:total], places[row, strip] = row, first * _RUN
        starts[strip + 1] = total
    offsets, values = np.zeros((total + 1) * _RUN, np.uint16), np.zeros((total + 1) * _RUN, np.float32)
    for cell in range(starts[last - 1] * _RUN):  # zeros go to different columns, so that none waits for another
        offsets[cell] = (cell & _RUN - 1) * _ROW_BYTES
    for row in range(size):
        places[row, last] = total * _RUN
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint32(indices[k])
            own = np.uint32(column // _STRIP if column >= row else last)
            at, places[row, own] = places[row, own], places[row, own] + np.uint32(column >= row)
            offsets[at] = column % _STRIP * _ROW_BYTES
            values[at] = data[k] * np.float32(0.5) if column == row else data[k]
    return starts, rows, offsets.view(np.uint64), values


@compiled
def _multiply(starts: Any, rows: Any, offsets: Any, values: Any, block: Any, out: Any) -> None:
    """Each run's places are read during the run before, or its reads would wait to learn where that one writes."""
    following, one = (rows[0], offsets[0], offsets[1]), np.uint64(1)
    for strip in range(len(starts) - 1):
        for run in range(np.uint64(starts[strip]) + one, np.uint64(starts[strip + 1]) + one):
            (row, low, high), following = following, (rows[run], offsets[run << one], offsets[run << one | one])
            _add_run(np.int64(row), strip * _STRIP, low, high, np.int64(run - one) * _RUN, values, block, out)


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

    def past(self, address: Any, offset: Any) -> Any:
        """The address so many bytes further on."""
        further = self.builder.gep(self.builder.bitcast(address, cgutils.voidptr_t), [offset])
        return self.builder.bitcast(further, address.type)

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
def _add_run(
    typing: Any, row: Any, first: Any, low: Any, high: Any, start: Any, values: Any, block: Any, out: Any
) -> Any:
    """For each cell of a run, `out[row] += value * block[column]`, and the same with row and column exchanged.

    `low` and `high` each hold four offsets from the column `first`.
    """

    def write(code: _Code, row: Any, first: Any, low: Any, high: Any, start: Any, values: Any, *blocks: Any) -> None:
        builder, (block, out) = code.builder, blocks
        own, total = code.load(code.row(block, row)), _ROW(None)
        for cell, (four, shift) in enumerate(product((low, high), range(0, 64, 16))):
            offset = builder.and_(builder.lshr(four, four.type(shift)), four.type(0xFFFF))
            value, (source, other) = (
                code.spread(code.at(values, start, cell)),
                (code.past(code.row(one, first), offset) for one in blocks),
            )
            total = code.add_product(total, value, code.load(source))
            code.store(code.add_product(code.load(other), value, own), other)
        code.store(builder.fadd(code.load(code.row(out, row)), total), code.row(out, row))

    return numba.types.void(row, first, low, high, start, values, block, out), _generator(write)


@instructions
def _overlap(typing: Any, size: Any, left: Any, right: Any, out: Any) -> Any:
    """`out += left.T @ right`. BLAS would spend longer packing so narrow a block than multiplying it."""

    def write(code: _Code, size: Any, left: Any, right: Any, out: Any) -> None:
        for first in range(0, BLOCK, _SUMS):
            lanes = range(first, first + _SUMS)
            sums = [cgutils.alloca_once_value(code.builder, code.load(code.row(out, lane))) for lane in lanes]
            with cgutils.for_range(code.builder, size) as loop:
                own, start = code.load(code.row(right, loop.index)), code.builder.mul(loop.index, size.type(BLOCK))
                # Each pass fetches its share of the next tile.
                later = code.builder.add(
                    code.builder.mul(loop.index, size.type(_SUMS)), size.type(_TILE * (BLOCK + first))
                )
                for block in (left, right):
                    write_prefetch(code.builder, code.at(block, later))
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
