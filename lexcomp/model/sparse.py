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


def symmetric(pairs: Pairs, index: np.ndarray, size: int) -> sp.csr_array:
    """The full float32 matrix of some pairs. `index` gives each of their words its row, or -1 to leave it out."""
    first, second, index = (_read_only(array, np.int32) for array in (pairs.first, pairs.second, index))
    return _csr(_symmetric(first, second, _read_only(pairs.weight, np.int64), index, size), (size, size))


def add(matrices: Sequence[sp.csr_array], rows: np.ndarray, columns: np.ndarray, lower: bool = False) -> sp.csr_array:
    """`sum(matrices)[rows][:, columns]` in one pass, for matrices from `symmetric` or `add`. Indices are unsorted.

    With `lower`, only the cells under the matrices' diagonal. Of a matrix with sorted indices, no others are read.
    """
    index = np.full(matrices[0].shape[1], -1, np.int32)
    index[columns] = np.arange(len(columns))
    most = sum(int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum()) for matrix in matrices)
    # Addresses, because Numba compiles its own list type anew in every process.
    arrays = [
        (m.indptr.astype(np.int64), np.asarray(m.indices, np.int32), np.asarray(m.data, np.float32)) for m in matrices
    ]
    addresses = np.array([[array.ctypes.data for array in three] for three in arrays])
    ordered = np.array([lower and matrix.has_sorted_indices for matrix in matrices], bool)
    found = _add(addresses, ordered, _read_only(rows, np.int64), index, lower, min(most, len(rows) * len(columns)))
    return _csr(found, (len(rows), len(columns)))


def total(matrices: Sequence[sp.csr_array], inside: np.ndarray) -> float:
    """The sum of all cells whose row and column are both `inside`, a mask."""
    weight = inside.astype(np.float32)
    return sum(float(np.dot(matrix @ weight, inside.astype(float))) for matrix in matrices)


def keep_above_chance(matrix: sp.csr_array, rows: np.ndarray, columns: np.ndarray) -> sp.csr_array:
    """The cells of `matrix / outer(rows, columns)` that are above 1, in the place of a float32 matrix."""
    indices, indptr = np.asarray(matrix.indices, np.int32), matrix.indptr.astype(np.int64)
    return _csr(_above(matrix.data, indices, indptr, rows.astype(np.float32), columns.astype(np.float32)), matrix.shape)


def compile_loops() -> None:
    """Compile every loop now, or load it from Numba's cache."""
    both = np.arange(2)
    matrix = add([symmetric(Pairs(both[:1], both[1:], both[1:]), both, 2)], both, both)
    blocks = empty_blocks(2, 2)
    project_out(blocks[:1], Symmetric(matrix).times(*blocks))
    eigh(np.eye(2, dtype=np.float32))
    keep_above_chance(matrix, np.ones(2), np.ones(2))


def _read_only(array: np.ndarray, kind: type) -> np.ndarray:
    """One type for Numba, whether or not the array is Arrow's, so that a loop is compiled once."""
    view: np.ndarray = np.ascontiguousarray(array, kind).view()
    view.flags.writeable = False
    return view


def _csr(arrays: Any, shape: tuple[int, int]) -> sp.csr_array:
    data, indices, indptr = arrays
    return sp.csr_array((data, indices, indptr.astype(np.int32) if indptr[-1] < 2**31 else indptr), shape=shape)


@compiled
def _symmetric(first: Any, second: Any, weight: Any, index: Any, size: int) -> Any:
    ends = np.zeros(size + 2, np.int64)
    for k in range(len(first)):
        a, b = index[first[k]], index[second[k]]
        if a >= 0 and b >= 0:
            ends[a + 2] += 1
            ends[b + 2] += 1
    for row in range(2, size + 2):
        ends[row] += ends[row - 1]
    indices, data = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.float32)
    for k in range(len(first)):
        a, b = index[first[k]], index[second[k]]
        if a >= 0 and b >= 0:
            indices[ends[a + 1]], data[ends[a + 1]] = b, weight[k]
            indices[ends[b + 1]], data[ends[b + 1]] = a, weight[k]
            ends[a + 1] += 1
            ends[b + 1] += 1
    return data, indices, ends[:-1]


@instructions
def _pointer(typing: Any, address: Any) -> Any:
    return numba.types.voidptr(address), lambda _, builder, __, args: builder.inttoptr(args[0], cgutils.voidptr_t)


@compiled
def _add(addresses: Any, ordered: Any, rows: Any, index: Any, lower: bool, most: int) -> Any:
    indptr, indices, data = (
        np.zeros(len(rows) + 1, np.int64),
        np.empty(most + 1, np.int32),
        np.empty(most + 1, np.float32),
    )
    sums, seen = np.zeros(len(index), np.float32), np.empty(len(index) + 1, np.uint32)
    filled = np.uint64(0)
    for i in range(len(rows)):
        found = np.uint64(0)
        limit = rows[i] if lower else len(index)
        for m in range(len(addresses)):
            bounds = numba.carray(_pointer(addresses[m, 0]), rows[i] + 2, np.int64)
            start, stop = np.uint64(bounds[rows[i]]), np.uint64(bounds[rows[i] + 1])
            columns = numba.carray(_pointer(addresses[m, 1]), int(stop), np.uint32)
            values = numba.carray(_pointer(addresses[m, 2]), int(stop), np.float32)
            last = limit if ordered[m] else len(index)
            for k in range(start, stop):  # written with no branch that would be mispredicted
                column = columns[k]
                if column >= last:
                    break
                so_far = sums[column]
                seen[found] = column
                found += np.uint64(so_far == 0)
                sums[column] = so_far + values[k]
        for k in range(found):
            column = seen[k]
            indices[filled], data[filled] = index[column], sums[column]
            filled += np.uint64((index[column] >= 0) & (column < limit))
            sums[column] = 0
        indptr[i + 1] = filled
    return data[:filled], indices[:filled], indptr


@compiled
def _above(data: Any, indices: Any, indptr: Any, rows: Any, columns: Any) -> Any:
    ends, filled = np.zeros(len(indptr), np.int64), np.uint64(0)
    for row in range(len(rows)):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint32(indices[k])
            ratio = data[k] / (rows[row] * columns[column])
            data[filled], indices[filled] = ratio, column
            filled += np.uint64(ratio > 1)
        ends[row + 1] = filled
    return data[:filled], indices[:filled], ends
