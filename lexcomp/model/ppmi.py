"""Positive pointwise mutual information, with unigram shares as the marginals."""

import numpy as np
import scipy.sparse as sp


def ppmi(counts: sp.csr_array, mass: float, row_shares: np.ndarray, column_shares: np.ndarray) -> sp.csr_array:
    """`max(0, log2(C / N / (p(w) p(c))))` for some rows of `C`, in their precision. Overwrites `counts`."""
    if counts.nnz:
        values = counts.data
        values /= np.repeat((mass * row_shares).astype(values.dtype), np.diff(counts.indptr))
        values /= column_shares.astype(values.dtype).take(counts.indices)
        np.log2(np.maximum(values, 1, out=values), out=values)
        counts.eliminate_zeros()
    return counts
