"""The truncated SVD of a symmetric matrix: its eigenpairs of largest magnitude, converged."""

import math

import numpy as np
import scipy.sparse as sp

from lexcomp.model.blocks import BLOCK, Symmetric, eigh, empty_blocks, project_out

_TOLERANCE = 5e-5  # a residual's size against the smallest kept eigenvalue
_NULL = 1e-6  # eigenvalues this far below the largest are rounding noise
_ROWS = 512
_SQUARABLE = 50  # the largest eigenvalue over the smallest kept; beyond it, their squares outgrow float32


def truncated_svd(matrix: sp.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Signed values (k,) by falling magnitude and vectors (n, k), float32. k < rank if the matrix has no more.

    Only the upper triangle is read.
    """
    size = matrix.shape[0]
    if size <= max(8 * rank, 200):
        values, vectors = _dense(matrix)
    elif not matrix.nnz:
        values, vectors = np.zeros(0), np.zeros((size, 0))
    else:
        values, vectors = _iterated(matrix, rank)
    kept = np.argsort(-abs(values), kind="stable")[:rank]
    kept = kept[abs(values[kept]) > _NULL * abs(values).max(initial=0)]
    return values[kept].astype(np.float32), vectors[:, kept].astype(np.float32, copy=False)


def _dense(matrix: sp.csr_array) -> tuple[np.ndarray, np.ndarray]:
    return np.linalg.eigh(matrix.toarray().astype(float), "U")


def _iterated(matrix: sp.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The matrix's square has the same vectors and needs half the basis, whose upkeep grows with its square."""
    symmetric = Symmetric(matrix)
    for power in (2, 1):
        if (found := _block_lanczos(symmetric, power, rank)) is not None:
            # The square can't tell a value from its negative. The matrix itself can, within the vectors found.
            (given, image), projected = empty_blocks(2, symmetric.size), []
            for given[:] in np.split(found, found.shape[1] // BLOCK, axis=1):
                projected.append(found.T @ symmetric.times(given, image))
            values, rotation = np.linalg.eigh(np.hstack(projected).astype(float))
            return values, found @ rotation.astype(np.float32)
    return _dense(matrix)


def _block_lanczos(matrix: Symmetric, power: int, rank: int) -> np.ndarray | None:
    """Columns that span the leading eigenvectors and a few more; None if this power or the size doesn't allow it.

    Lanczos on a block at a time, with full reorthogonalisation and no restart.
    """
    random, size = np.random.default_rng(0), matrix.size
    # On a small matrix one look at the residuals costs as much as ten steps, so the first is meant to be the last.
    done, goal, scale = 0, _blocks(5 * (rank + BLOCK) * (1.5 if power == 1 else 1)), 0.0
    basis, between = empty_blocks(2 * goal, size), empty_blocks(1, size)[0]
    projected = np.zeros((0, 0), np.float32)  # basis.T @ matrix @ basis, lower triangle
    basis[0] = random.standard_normal((size, BLOCK), np.float32)
    _orthonormalise(basis[0], basis[:0], 1, random)
    while (goal + 1) * BLOCK <= size:
        if goal >= len(basis):
            basis, earlier = empty_blocks(2 * goal, size), basis[: done + 1]
            basis[: done + 1] = earlier
        projected = np.pad(projected, (0, (goal + 1) * BLOCK - len(projected)))
        cells = projected.reshape(goal + 1, BLOCK, goal + 1, BLOCK)
        for step in range(done, goal):
            block = matrix.times(basis[step] if power == 1 else matrix.times(basis[step], between), basis[step + 1])
            cells[step, :, step] = project_out(basis[max(step - 1, 0) : step + 1], block)[-1]
            scale = max(scale, float(abs(cells[step, :, step]).max()))
            cells[step + 1, :, step] = _orthonormalise(block, basis[: step + 1], scale, random)
        done = goal
        values, vectors = eigh(projected[:-BLOCK, :-BLOCK].copy())
        residuals = np.linalg.norm(cells[done, :, done - 1] @ vectors[-BLOCK:], axis=0)
        order = np.argsort(-abs(values))
        largest, smallest = abs(values[order[[0, rank - 1]]])
        if power > 1 and largest > _SQUARABLE**power * smallest:
            return None
        # An unconverged value just outside the cut could still overtake one inside it.
        error = residuals[abs(values) + residuals >= smallest].max() / max(smallest, _NULL * largest)
        if error <= _TOLERANCE:
            return _combined(basis[:done], vectors[:, order[: _blocks(rank + BLOCK // 2) * BLOCK]])
        goal = done + 1 + int(done * np.log10(error / _TOLERANCE) / 10)
    return None


def _combined(basis: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The blocks side by side, times the weights. A few rows are set side by side at a time, to stay in cache."""
    found = np.empty((basis.shape[1], weights.shape[1]), np.float32)
    for start in range(0, len(found), _ROWS):
        rows = basis[:, start : start + _ROWS].transpose(1, 0, 2)
        np.matmul(rows.reshape(len(rows), -1), weights, out=found[start : start + _ROWS])
    return found


def _blocks(vectors: float) -> int:
    return math.ceil(vectors / BLOCK)


def _orthonormalise(block: np.ndarray, basis: np.ndarray, scale: float, random: np.random.Generator) -> np.ndarray:
    """Turn a block into `Q`, orthonormal and outside the basis. Gives `R`, with `Q @ R` its part outside."""
    project_out(basis, block)
    outside = block.astype(float)
    squares, rotation = np.linalg.eigh(outside.T @ outside)
    lengths = np.sqrt(np.maximum(squares, 0))
    spent = lengths <= _NULL * scale
    block[:] = outside @ (rotation / np.where(spent, 1, lengths))
    if lengths[0] >= 1e-3 * scale:
        return (rotation * lengths).T
    # The matrix may have low rank: go on from fresh directions, and undo what rounding the scaling has magnified.
    block[:, spent] = random.standard_normal((len(block), spent.sum()))
    for _ in range(2):
        project_out(basis, block)
        block[:] = np.linalg.qr(block[:, ::-1])[0][:, ::-1]
    return block.T @ outside
