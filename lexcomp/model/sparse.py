"""Compiled loops over sparse matrices, for the steps where SciPy's were most of the model's time."""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
import scipy.sparse as sp
from numba.core import cgutils

from lexcomp.model.blocks import Symmetric, eigh, empty_blocks, project_out
from lexcomp.model.compiled import compiled, instructions
from lexcomp.model.cooccurrence import Pairs


def triangle(pairs: Pairs, index: np.ndarray, size: int) -> sp.csr_array:
    """The upper triangle of some pairs' symmetric matrix, in float32.

    `index` gives each of their words its row, in the same order, or -1 to leave it out.
    """
    first, second, index = (_read_only(array, np.int32) for array in (pairs.first, pairs.second, index))
    found = _triangle(first, second, _read_only(pairs.weight, np.int64), index, size)
    return _csr([array.copy() for array in found], (size, size))  # without their spare room


def add(matrices: Sequence[sp.csr_array], rows: np.ndarray, columns: np.ndarray) -> sp.csr_array:
    """`sum(matrices)[rows][:, columns]` in one pass, for positive cells. Indices are unsorted."""
    index = np.full(matrices[0].shape[1], -1, np.int32)
    index[columns] = np.arange(len(columns))
    most = sum(int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum()) for matrix in matrices)
    # Addresses, because Numba compiles its own list type anew in every process.
    arrays = [*map(_arrays, matrices)]
    addresses = np.array([[array.ctypes.data for array in three] for three in arrays])
    found = _add(addresses, _read_only(rows, np.int64), index, min(most, len(rows) * len(columns)))
    return _csr(found, (len(rows), len(columns)))


def whole_rows(triangles: Sequence[sp.csr_array], rows: np.ndarray, columns: np.ndarray) -> sp.csr_array:
    """As `add`, for the symmetric matrices that some triangles stand for."""
    wanted = np.zeros(triangles[0].shape[0], bool)
    wanted[rows] = True
    mirrored = []
    for matrix in triangles if len(rows) else ():
        at = _places(np.asarray(matrix.indices, np.int32), wanted)
        some = matrix.data[at], matrix.indices[at], np.searchsorted(at, matrix.indptr)
        mirrored.append(_csr(some, matrix.shape).T.tocsr())
    return add([*triangles, *mirrored], rows, columns)


def total(triangles: Sequence[sp.csr_array], inside: np.ndarray) -> float:
    """The sum of the symmetric matrices' cells whose row and column are both `inside`, a mask."""
    weight = inside.astype(np.float32)
    return 2 * sum(float(np.dot(matrix @ weight, inside.astype(float))) for matrix in triangles)


def keep_above_chance(matrix: sp.csr_array, rows: np.ndarray, columns: np.ndarray) -> sp.csr_array:
    """The cells of `matrix / outer(rows, columns)` that are above 1, in the place of a float32 matrix."""
    return _csr(_above(*_arrays(matrix), rows.astype(np.float32), columns.astype(np.float32)), matrix.shape)


def compile_loops() -> None:
    """Compile every loop now, or load it from Numba's cache."""
    both = np.arange(2)
    matrix = whole_rows([triangle(Pairs(both[:1], both[1:], both[1:]), both, 2)], both, both)
    blocks = empty_blocks(2, 2)
    project_out(blocks[:1], Symmetric(matrix).times(*blocks))
    eigh(np.eye(2, dtype=np.float32))
    keep_above_chance(matrix, np.ones(2), np.ones(2))


def _read_only(array: np.ndarray, kind: type) -> np.ndarray:
    """One type for Numba, whether or not the array is Arrow's, so that a loop is compiled once."""
    view: np.ndarray = np.ascontiguousarray(array, kind).view()
    view.flags.writeable = False
    return view


def _arrays(matrix: sp.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)


def _csr(arrays: Any, shape: tuple[int, int]) -> sp.csr_array:
    data, indices, indptr = arrays
    return sp.csr_array((data, indices, indptr.astype(np.int32) if indptr[-1] < 2**31 else indptr), shape=shape)


@compiled
def _triangle(first: Any, second: Any, weight: Any, index: Any, size: int) -> Any:
    ends, filled = np.zeros(size + 1, np.int64), np.uint64(0)
    indices, data = np.empty(len(first) + 1, np.int32), np.empty(len(first) + 1, np.float32)
    for k in range(len(first)):
        a, b = index[np.uint32(first[k])], index[np.uint32(second[k])]
        indices[filled], data[filled] = b, weight[k]
        filled += np.uint64((a | b) >= 0)
        ends[a + 1] = filled
    ends[0] = 0
    for row in range(size):
        ends[row + 1] = max(ends[row + 1], ends[row])
    return data[:filled], indices[:filled], ends


@compiled
def _places(indices: Any, wanted: Any) -> Any:
    """`flatnonzero(wanted[indices])`, with no array between."""
    places, filled = np.empty(len(indices), np.int64), np.uint64(0)
    for k in range(len(indices)):
        if wanted[np.uint32(indices[k])]:
            places[filled] = k
            filled += np.uint64(1)
    return places[:filled]


@instructions
def _pointer(typing: Any, address: Any) -> Any:
    return numba.types.voidptr(address), lambda _, builder, __, args: builder.inttoptr(args[0], cgutils.voidptr_t)


@compiled
def _add(addresses: Any, rows: Any, index: Any, most: int) -> Any:
    indptr, indices, data = (
        np.zeros(len(rows) + 1, np.int64),
        np.empty(most + 1, np.int32),
        np.empty(most + 1, np.float32),
    )
    sums, seen = np.zeros(len(index), np.float32), np.empty(len(index) + 1, np.uint32)
    filled = np.uint64(0)
    for i in range(len(rows)):
        found = np.uint64(0)
        for m in range(len(addresses)):
            bounds = numba.carray(_pointer(addresses[m, 0]), rows[i] + 2, np.int64)
            start, stop = np.uint64(bounds[rows[i]]), np.uint64(bounds[rows[i] + 1])
            columns = numba.carray(_pointer(addresses[m, 1]), int(stop), np.uint32)
            values = numba.carray(_pointer(addresses[m, 2]), int(stop), np.float32)
            for k in range(start, stop):  # written with no branch that would be mispredicted
                column = columns[k]
                so_far = sums[column]
                seen[found] = column
                found += np.uint64(so_far == 0)
                sums[column] = so_far + values[k]
        for k in range(found):
            column = seen[k]
            indices[filled], data[filled] = index[column], sums[column]
            filled += np.uint64(index[column] >= 0)
            sums[column] = 0
        indptr[i + 1] = filled
    return data[:filled], indices[:filled], indptr


@compiled
def _above(indptr: Any, indices: Any, data: Any, rows: Any, columns: Any) -> Any:
    ends, filled = np.zeros(len(indptr), np.int64), np.uint64(0)
    for row in range(len(rows)):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint32(indices[k])
            ratio = data[k] / (rows[row] * columns[column])
            data[filled], indices[filled] = ratio, column
            filled += np.uint64(ratio > 1)
        ends[row + 1] = filled
    return data[:filled], indices[:filled], ends
