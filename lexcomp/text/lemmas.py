"""A batch of documents as arrays of lemma ids, and its form in Arrow."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# The bits of a lemma's flags.
ADJACENT = 1  # nothing stood between it and the lemma before
CAPITAL = 2
MID_SENTENCE = 4
AFTER_HOLE = 8  # redacted text stood before it

LISTS = pa.large_list(pa.dictionary(pa.int32(), pa.string()))


@dataclass(frozen=True)
class Lemmas:
    words: pa.Array  # (words,) distinct strings
    ids: np.ndarray  # (tokens,) int32, into `words`
    bounds: np.ndarray  # (documents + 1,) int64
    flags: np.ndarray  # (tokens,) uint8
    places: np.ndarray | None = None  # (tokens,) where each stands among all tokens, if it was taken from them

    @classmethod
    def of(cls, table: pa.Table) -> Lemmas:
        """From the columns that `columns` makes."""
        words, ids, bounds = unpack(table["lemmas"])
        return cls(words, ids, bounds, byte_strings(table["flags"])[0])

    def columns(self) -> dict[str, pa.Array]:
        size = len(self.bounds) - 1
        buffers = [None, pa.py_buffer(self.bounds), pa.py_buffer(self.flags)]
        return {
            "lemmas": pack(self.words, self.ids, self.bounds),
            "flags": pa.Array.from_buffers(pa.large_binary(), size, buffers),
        }

    def starts(self) -> np.ndarray:
        """Where windows break: at each document and after each hole."""
        places = np.sort(np.concatenate([self.bounds, np.flatnonzero(self.flags & AFTER_HOLE > 0)]))
        return places[np.diff(places, prepend=-1) > 0]

    def documents(self) -> np.ndarray:
        """Each token's document."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))

    def renamed(self, words: pa.Array) -> Lemmas:
        """The same tokens under new names, one for each old word. Equal names merge; all end in code point order."""
        used = np.zeros(len(words), bool)
        used[self.ids] = True
        distinct, places = words.filter(used).dictionary_encode(), np.zeros(len(words), np.int32)
        order = pc.sort_indices(distinct.dictionary).to_numpy()
        places[used] = inverse(order).take(distinct.indices)
        return replace(self, words=distinct.dictionary.take(order), ids=places.take(self.ids))


def inverse(order: np.ndarray) -> np.ndarray:
    """Where each item stands in an order."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places


def byte_strings(column: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of a large_binary column, and the bounds of its rows in them."""
    packed = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if not len(packed):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    edges = np.frombuffer(packed.buffers()[1], np.int64, len(packed) + 1, 8 * packed.offset)
    return np.frombuffer(packed.buffers()[2] or b"", np.uint8)[edges[0] : edges[-1]], edges - edges[0]


def index_in(words: pa.Array, vocabulary: pa.Array, missing: int = -1) -> np.ndarray:
    return pc.index_in(words, vocabulary).fill_null(missing).to_numpy()


def pack(words: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> pa.Array:
    values = pa.DictionaryArray.from_arrays(ids.astype(np.int32, copy=False), words, safe=False)
    return pa.LargeListArray.from_arrays(bounds, values)


def only(ids: np.ndarray, bounds: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ids and bounds of some of the lists."""
    sizes = np.diff(bounds)
    return ids[np.repeat(kept, sizes)], np.concatenate([[0], np.cumsum(sizes[kept])])


def unpack(lists: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct strings, ids and bounds of lists of strings, plain or dictionary-encoded. Null lists are empty."""
    values = pc.list_flatten(lists if isinstance(lists, pa.ChunkedArray) else pa.chunked_array([lists]))
    bounds = np.concatenate([[0], np.cumsum(pc.list_value_length(lists).fill_null(0).to_numpy(), dtype=np.int64)])
    if not len(values):
        return pa.array([], pa.string()), np.zeros(0, np.int32), bounds
    chunks = [chunk for chunk in values.dictionary_encode().chunks if len(chunk)]
    if len(chunks) == 1 or not pa.types.is_dictionary(values.type):  # encoding gives all chunks one dictionary
        ids = chunks[0].indices.to_numpy() if len(chunks) == 1 else np.concatenate([c.indices for c in chunks])
        return chunks[-1].dictionary.cast(pa.string()), ids, bounds
    # Arrow's own way to unify dictionaries is many times slower.
    merged = pa.concat_arrays([chunk.dictionary for chunk in chunks]).dictionary_encode()
    places = np.split(merged.indices.to_numpy(), np.cumsum([len(chunk.dictionary) for chunk in chunks[:-1]]))
    ids = np.concatenate([own.take(chunk.indices.to_numpy()) for own, chunk in zip(places, chunks, strict=True)])
    return merged.dictionary.cast(pa.string()), ids, bounds


def compact(lists: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The same lists in one piece, with a dictionary of only the strings that they use."""
    words, ids, bounds = unpack(lists)
    used = np.zeros(len(words), bool)
    used[ids] = True
    if used.all():
        return pack(words, ids, bounds)
    return pack(words.filter(used), (np.cumsum(used, dtype=np.int32) - 1).take(ids), bounds)
