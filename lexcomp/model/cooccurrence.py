"""Counting co-occurrence in a stream of word ids. A word at distance d weighs 1/d."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp


class Pairs(NamedTuple):
    """Each unordered pair once, `first < second`, sorted."""

    first: np.ndarray
    second: np.ndarray
    weight: np.ndarray


def weights(window: int) -> np.ndarray:
    """1/d for each distance, scaled to whole numbers so that sums are exact in any order. PPMI cancels the scale."""
    return math.lcm(*range(1, window + 1)) // np.arange(1, window + 1)


def padded(ids: np.ndarray, starts: np.ndarray, window: int, gap: int) -> np.ndarray:
    """The ids with `window` gaps at both ends and at each of `starts`, so that no window crosses an edge."""
    edges = np.concatenate([[0], starts[(starts > 0) & (starts < len(ids))], [len(ids)]])
    lengths = np.full(2 * len(edges) - 1, window)
    lengths[1::2] = np.diff(edges)
    stream = np.full(len(ids) + window * len(edges), gap, np.int32)
    stream[np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)] = ids
    return stream


def runs(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return np.flatnonzero(new)


def count_pairs(stream: np.ndarray, size: int, window: int) -> Pairs:
    """Pairs within `window` in a padded stream of ids below `size`, whose gaps are `size`."""
    word_bits, distance_bits = size.bit_length(), (window - 1).bit_length()
    ids = stream.astype(np.uint32 if 2 * word_bits + distance_bits <= 32 else np.uint64)
    length = max(len(ids) - window, 0)
    keys = np.empty((window, length), ids.dtype)
    for distance, key in enumerate(keys, 1):
        left, right = ids[:length], ids[distance : distance + length]
        np.minimum(left, right, out=key)
        key <<= word_bits
        key |= np.maximum(left, right)
    first, second, weight = _weighed(keys, word_bits)
    real = (second != size) & (first != second)
    return Pairs(first[real], second[real], weight[real])


def _weighed(keys: np.ndarray, low_bits: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From a row of keys for each distance: the high and low part of each distinct key, and its weight."""
    window, bits = len(keys), (len(keys) - 1).bit_length()
    keys <<= bits
    keys |= np.arange(window, dtype=keys.dtype)[:, None]
    keys = keys.ravel()
    keys.sort()  # one vectorised sort beats any hash table here
    total = weights(window).take(keys.astype(np.uint8) & ((1 << bits) - 1))
    keys >>= bits
    ends = np.flatnonzero(np.append(keys[1:] != keys[:-1], len(keys) > 0))
    weight, keys = np.diff(np.cumsum(total, out=total).take(ends), prepend=0), keys.take(ends)
    return (keys >> low_bits).astype(np.int32), (keys & ((1 << low_bits) - 1)).astype(np.int32), weight


def count_distinct(ids: np.ndarray, bounds: np.ndarray, authors: np.ndarray | None, size: int) -> list[np.ndarray]:
    """For each word, the documents that use it; and, if each document's author is given, their distinct authors."""
    index = np.int32 if len(ids) < 1 << 31 else np.int64
    table = sp.csr_array((np.ones(len(ids), bool), ids.astype(index), bounds.astype(index)), (len(bounds) - 1, size))
    order = None if authors is None else np.argsort(authors)
    by_word = (table if order is None else table[order]).tocsc()  # which keeps the documents' order
    found, used = [], np.flatnonzero(np.diff(by_word.indptr))
    for owners in [by_word.indices] if authors is None else [by_word.indices, authors[order].take(by_word.indices)]:
        new = np.ones(len(owners) + 1, bool)
        np.not_equal(owners[1:], owners[:-1], out=new[1:-1])
        new[by_word.indptr] = True
        found.append(np.zeros(size, np.int64))
        found[-1][used] = np.add.reduceat(new[:-1], by_word.indptr[used], dtype=index)
    return found


def contexts(
    stream: np.ndarray, positions: np.ndarray, owners: np.ndarray, shape: tuple[int, int], window: int
) -> sp.csr_array:
    """Weighted context words around some positions of a padded stream, added into the row of each one's owner.

    The gaps are `shape[1]`.
    """
    word_bits, distances = shape[1].bit_length(), np.arange(1, window + 1)[:, None]
    kind = np.uint32 if word_bits + shape[0].bit_length() + window.bit_length() <= 32 else np.uint64
    keys: Any = stream.take(np.hstack([positions - distances, positions + distances])).astype(kind)
    keys |= np.tile(owners << word_bits, 2).astype(kind)
    rows, columns, weight = _weighed(keys, word_bits)
    bounds = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=np.int32)).astype(np.int32)
    kept = columns < shape[1]
    bounds[1:] -= np.cumsum(np.bincount(rows[~kept], minlength=shape[0]), dtype=np.int32)
    return sp.csr_array((weight[kept].astype(float), columns[kept], bounds), shape=shape)


def masses(stream: np.ndarray, vocabularies: np.ndarray, window: int) -> np.ndarray:
    """`N`, the sum of the whole matrix, for each row of `vocabularies`: (vocabularies, ids and the gap) of bool.

    The matrix is never built. Positions become bits, so that one AND tests 64 pairs.
    """
    distances = range(1, window + 1)
    different = [_bits(stream[:-d] != stream[d:], len(stream)) for d in distances]
    found = []
    for inside in _memberships(stream, vocabularies):
        following = np.roll(inside, -1)
        pairs = [
            np.bitwise_count(inside & (inside >> d | following << 64 - d) & different[d - 1]).sum(dtype=np.int64)
            for d in distances
        ]
        found.append(2 * float(np.dot(pairs, weights(window).astype(float))))
    return np.array(found)


def _memberships(stream: np.ndarray, vocabularies: np.ndarray) -> Iterator[np.ndarray]:
    index = stream.astype(np.intp)
    for first in range(0, len(vocabularies), 8):
        eight = vocabularies[first : first + 8]
        member = np.packbits(eight, axis=0, bitorder="little")[0].take(index)
        for bit in range(len(eight)):
            yield _bits(member & (1 << bit), len(stream))


def _bits(flags: np.ndarray, length: int) -> np.ndarray:
    packed = np.packbits(flags, bitorder="little")
    return np.pad(packed, (0, (length // 64 + 2) * 8 - len(packed))).view("<u8")
