"""The truncated SVD of a symmetric matrix: its eigenpairs of largest magnitude, converged."""

import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh

from lexcomp.model.sparse import BLOCK, multiply

_TOLERANCE = 1e-4  # a residual's size against the smallest kept eigenvalue
_NULL = 1e-6  # eigenvalues this far below the largest are rounding noise


def truncated_svd(matrix: sp.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Signed values (k,) by falling magnitude and vectors (n, k), float32. k < rank if the matrix has no more."""
    size = matrix.shape[0]
    if size <= max(8 * rank, 200):
        values, vectors = np.linalg.eigh(matrix.toarray().astype(float))
    elif not matrix.nnz:
        values, vectors = np.zeros(0), np.zeros((size, 0))
    else:
        values, vectors = _block_lanczos(matrix, rank)
    kept = np.argsort(-abs(values), kind="stable")[:rank]
    kept = kept[abs(values[kept]) > _NULL * abs(values).max(initial=0)]
    return values[kept].astype(np.float32), vectors[:, kept].astype(np.float32, copy=False)


def _block_lanczos(matrix: sp.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Lanczos on BLOCK vectors at a time, with full reorthogonalisation and no restart.

    A block needs about twice the basis of a single vector, but costs one pass over the matrix instead of eight.
    """
    size, random = matrix.shape[0], np.random.default_rng(0)
    basis = np.empty((0, size), np.float32)  # one vector a row
    projected = np.zeros((0, 0), np.float32)  # basis @ matrix @ basis.T, lower triangle
    block = _orthonormal(random.standard_normal((BLOCK, size), np.float32), basis, 1, random)[0]
    done, goal, scale = 0, 6 * rank + 40, 0.0
    while True:
        goal = -(-goal // BLOCK) * BLOCK
        if goal + BLOCK > size:
            return np.linalg.eigh(matrix.toarray().astype(float))
        if goal > len(basis):
            basis = np.concatenate([basis[:done], np.empty((goal * 3 // 2 - done, size), np.float32)])
        projected = np.pad(projected, (0, goal + BLOCK - len(projected)))
        for start in range(done, goal, BLOCK):
            stop = start + BLOCK
            basis[start:stop] = block
            block = multiply(matrix, block.T).T.copy()
            recent = basis[max(start - BLOCK, 0) : stop]
            overlap = block @ recent.T
            block -= overlap @ recent
            projected[start:stop, start:stop] = overlap[:, -BLOCK:]
            scale = max(scale, float(abs(overlap).max()))
            block, projected[stop : stop + BLOCK, start:stop] = _orthonormal(block, basis[:stop], scale, random)
        done = goal
        values, vectors = eigh(projected[:done, :done], driver="evd", check_finite=False)
        residuals = np.linalg.norm(projected[done:, done - BLOCK : done] @ vectors[-BLOCK:], axis=0)
        kept = np.argsort(-abs(values))[:rank]
        smallest = max(abs(values[kept[-1]]), _NULL * abs(values[kept[0]]))
        # An unconverged value just outside the cut could still overtake one inside it.
        error = residuals[abs(values) + residuals >= abs(values[kept[-1]])].max() / smallest
        if error <= _TOLERANCE:
            return values[kept], basis[:done].T @ vectors[:, kept]
        goal = done + BLOCK + int(done * np.log10(error / _TOLERANCE) / 14)


def _orthonormal(
    block: np.ndarray, basis: np.ndarray, scale: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows `Q`, orthogonal to the basis and each other, and `R` with `R.T @ Q` the block's part outside the basis."""
    block = (block - (basis @ block.T).T @ basis).astype(float)
    squares, rotation = np.linalg.eigh(block @ block.T)
    lengths = np.sqrt(np.maximum(squares, 0))
    spent = lengths <= _NULL * scale
    rows = (rotation.T @ block / np.where(spent, 1, lengths)[:, None]).astype(np.float32)
    if lengths[0] < 1e-3 * scale:  # the matrix has low rank: go on from fresh directions
        rows[spent] = random.standard_normal((spent.sum(), rows.shape[1]))
        for _ in range(2):
            rows = np.linalg.qr((rows - (rows @ basis.T) @ basis)[::-1].T)[0].T[::-1]
    return rows, rows @ block.T
