"""Telling documents apart by their text: a key for the same text, and MinHash for a text that was edited."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lexcomp.spark.shuffle import hashes
from lexcomp.text.lemmas import byte_strings, unpack

TELLING_WORDS = 20  # so much text doesn't coincide by chance
_BIN_BITS = 6
_LEAST_BINS = 16  # a document that fills fewer is too short to be known again once it is edited
_ALIKE = 0.7
_EMPTY = np.iinfo(np.uint64).max
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def text_keys(table: pa.Table) -> pa.Array:
    """A hash of each document's text without its whitespace, or of its tagged tokens."""
    keys = []
    for batch in table.select(["text", "tagged"]).to_batches():
        tagged, raw = batch["tagged"], batch["text"].is_valid().to_numpy(False).tolist()
        text, edges = byte_strings(pa.chunked_array([batch["text"]]))
        lines, ends = _token_bytes(tagged)
        for is_raw, (start, stop), (first, last) in zip(raw, pairwise(edges.tolist()), pairwise(ends), strict=True):
            data = text[start:stop].tobytes().translate(None, b" \t\r\n") if is_raw else lines[first:last]
            keys.append(xxhash.xxh3_64_intdigest(data))
    return pa.array(np.array(keys, np.uint64).view(np.int64))


def _token_bytes(tagged: pa.Array) -> tuple[memoryview, list[int]]:
    """The bytes of all tokens, and the bounds of the documents in them."""
    tokens, bounds = tagged.values, tagged.offsets.to_numpy()
    if not len(tokens):
        return memoryview(b""), [0] * len(bounds)
    edges = np.frombuffer(tokens.buffers()[1], np.int32, len(tokens) + 1, 4 * tokens.offset)
    return memoryview(tokens.buffers()[2]), edges[bounds].tolist()


def later_forms(tables: Iterable[pa.Table], edited: np.ndarray, current: np.ndarray) -> np.ndarray:
    """For each of the rows `edited`, the one among `current` that shares most of its runs of three lemmas, or -1."""
    wanted, found, start = np.union1d(edited, current), [], 0
    for table in tables:
        found.append(
            _signatures(table["lemmas"].take(wanted[(wanted >= start) & (wanted < start + len(table))] - start))
        )
        start += len(table)
    old, new = (np.concatenate(found)[np.searchsorted(wanted, rows)] for rows in (edited, current))
    votes = np.stack([pc.index_in(a, pa.array(b)).fill_null(-1) for a, b in zip(old.T, new.T, strict=True)], axis=1)
    votes[old == _EMPTY] = -1
    filled = (old != _EMPTY).sum(axis=1)
    # A row with most of the votes is also their median.
    best = np.sort(votes, axis=1)[np.arange(len(old)), -1 - filled // 2]
    either = ((old != _EMPTY) | (new[best] != _EMPTY)).sum(axis=1)
    alike = ((old == new[best]) & (old != _EMPTY)).sum(axis=1) >= _ALIKE * either
    return np.where((best >= 0) & alike & (filled >= _LEAST_BINS), current[best], -1)


def _signatures(lemmas: pa.ChunkedArray) -> np.ndarray:
    """For each document and each of some bins, the least hash of the runs of three lemmas that fall into the bin."""
    words, ids, bounds = unpack(lemmas)
    own, owner = hashes(words).take(ids), np.repeat(np.arange(len(lemmas)), np.diff(bounds))
    whole = owner[2:] == owner[:-2]
    runs = (((own[:-2] * _MIXER + own[1:-1]) * _MIXER + own[2:]) * _MIXER)[whole]
    found = np.full((len(lemmas), 1 << _BIN_BITS), _EMPTY, np.uint64)
    np.minimum.at(found, (owner[2:][whole], (runs >> np.uint64(64 - _BIN_BITS)).astype(np.int64)), runs)
    return found
