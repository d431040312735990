"""The shuffle: Arrow tables pass from task to task through files, without entering the JVM.

A task writes its tables to one file, sorted by key. On object storage every range that is read costs a request, so
`gathered` first moves small pieces of one key next to each other.
"""

from __future__ import annotations

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from lexcomp import files
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers

_FILE_BYTES = 128 << 20
_LOCAL_FILE_BYTES = 16 << 20  # a disk doesn't mind small files, and memory that is used again is cheaper
_REQUEST_BYTES = 1 << 20  # a range of this size is worth a request of its own
_FAN_IN = 16  # sorted runs that one round of gathering makes into one


class Piece(NamedTuple):
    """One table, as a range of a file."""

    key: int
    url: str
    start: int
    length: int


class Writer:
    def __init__(self, folder: str, compression: str | None = None) -> None:
        self._folder, self._options = folder, pa.ipc.IpcWriteOptions(compression=compression)
        self._held: list[tuple[int, pa.Buffer]] = []
        self._size, self._most = 0, _FILE_BYTES if files.is_remote(folder) else _LOCAL_FILE_BYTES
        self._pieces: list[Piece] = []

    def add(self, key: int, table: pa.Table) -> None:
        self._held.append((key, data := self._serialised(table)))
        self._size += len(data)
        if self._size > self._most:
            self.finish()

    def _serialised(self, table: pa.Table) -> pa.Buffer:
        def written(sink: pa.NativeFile) -> pa.NativeFile:
            with pa.ipc.new_stream(sink, table.schema, options=self._options) as writer:
                writer.write_table(table)
            return sink

        if self._options.compression:
            return written(pa.BufferOutputStream()).getvalue()
        # Measuring first costs nothing, and spares a growing buffer its copies.
        written(pa.FixedSizeBufferWriter(data := pa.allocate_buffer(written(pa.MockOutputStream()).size())))
        return data

    def finish(self) -> list[Piece]:
        """A piece for each table so far, in the order in which they were added."""
        if self._held:
            self._pieces += _write(self._folder, self._held)
            self._held, self._size = [], 0
        return self._pieces


def _write(folder: str, tables: Sequence[tuple[int, pa.Buffer]]) -> list[Piece]:
    url, pieces, start = f"{folder}/shuffled-{uuid.uuid4().hex}.arrows", {}, 0
    for index in sorted(range(len(tables)), key=lambda index: tables[index][0]):
        key, data = tables[index]
        pieces[index] = Piece(key, url, start, len(data))
        start += len(data)
    files.write(url, *(tables[index][1] for index in pieces), durable=False)
    return [pieces[index] for index in range(len(tables))]


def hashes(strings: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The same on every machine, so that what is sampled by it doesn't depend on how the work was divided."""
    return np.fromiter(map(xxhash.xxh3_64_intdigest, strings.cast(pa.large_binary()).to_pylist()), np.uint64)


def divided(table: pa.Table, keys: np.ndarray) -> Iterator[tuple[int, pa.Table]]:
    """Each key with its rows, in their order."""
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        table, keys = table.take(order), keys[order]
    edges = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist(), len(keys)] if len(keys) else []
    return ((int(keys[first]), table.slice(first, last - first)) for first, last in pairwise(edges))


def scatter(table: pa.Table, keys: np.ndarray, folder: str) -> list[Piece]:
    """Write a piece for each key among a table's rows."""
    writer = Writer(folder, "lz4")
    for key, rows in divided(table, keys):
        writer.add(key, rows)
    return writer.finish()


def read(pieces: Sequence[Piece]) -> list[pa.Table]:
    return [pa.ipc.open_stream(data).read_all() for data in _fetch(pieces)]


def _fetch(pieces: Sequence[Piece]) -> list[pa.Buffer]:
    """Each piece's bytes, with one request for pieces that lie next to each other."""
    ranges: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece[1:]):
        if ranges and (last := ranges[-1][-1]).url == piece.url and last.start + last.length == piece.start:
            ranges[-1].append(piece)
        else:
            ranges.append([piece])

    def fetch(run: list[Piece]) -> dict[Piece, pa.Buffer]:
        data = pa.py_buffer(files.read(run[0].url, run[0].start, sum(piece.length for piece in run)))
        return {piece: data.slice(piece.start - run[0].start, piece.length) for piece in run}

    with ThreadPoolExecutor(_FAN_IN) as pool:  # on object storage, the time goes in waiting for answers
        each = pool.map if pieces and files.is_remote(pieces[0].url) else map
        found = {piece: data for fetched in each(fetch, ranges) for piece, data in fetched.items()}
    return [found[piece] for piece in pieces]


def gathered(pieces: Sequence[Piece], workers: Workers, folder: str) -> list[Piece]:
    """The same pieces, moved until reading them key by key takes requests in proportion to their bytes."""
    pieces = list(pieces)
    if not files.is_remote(folder):
        return pieces
    numbers = {url: number for number, url in enumerate(dict.fromkeys(piece.url for piece in pieces))}
    runs = [numbers[piece.url] for piece in pieces]  # the pieces of one run are sorted by key
    fair = sum(piece.length for piece in pieces) / _REQUEST_BYTES + 2 * (len(numbers) + len({p.key for p in pieces}))
    while len({(piece.key, piece.url) for piece in pieces}) > fair and any(runs):
        runs, members, moves = [run // _FAN_IN for run in runs], defaultdict(list), []
        for index in sorted(range(len(pieces)), key=lambda index: pieces[index].key):
            members[runs[index]].append(index)
        for indexes in members.values():
            lengths = [pieces[index].length for index in indexes]
            moves += share_out(indexes, lengths, sum(lengths) // _FILE_BYTES + 1)
        work, emptied = [[pieces[index] for index in move] for move in moves], {piece.url for piece in pieces}
        for move, moved in zip(moves, workers.map("Gathering", partial(_move, folder), work, folder), strict=True):
            for index, piece in zip(move, moved, strict=True):
                pieces[index] = piece
        files.delete(emptied)
    return pieces


def _move(folder: str, pieces: list[Piece]) -> list[Piece]:
    return _write(folder, [(piece.key, data) for piece, data in zip(pieces, _fetch(pieces), strict=True)])


def by_key(written: Iterable[Iterable[Piece]], workers: Workers, folder: str) -> dict[int, list[Piece]]:
    """What some tasks wrote, as the next stage reads it."""
    found = defaultdict(list)
    for piece in gathered([piece for pieces in written for piece in pieces], workers, folder):
        found[piece.key].append(piece)
    return dict(sorted(found.items()))


def table_of(pieces: Sequence[Piece]) -> pa.Table:
    return pa.concat_tables(read(pieces)).combine_chunks()
