"""Refusing a file before Spark starts. Tasks hold every record to the same limits."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from itertools import islice

from lexcomp.errors import InputError
from lexcomp.ingest.sources import Found, too_many_rejects
from lexcomp.settings import Settings

_SMALL = 1 << 20
_BATCHES = 3  # a header, the records before a long one, and that one
_MOST_PACKED = 64  # times its size that a clean compressed file is taken to hold


def refuse_early(found: Sequence[Found], settings: Settings, dated: bool) -> None:
    """Reads a source that is one small file, or the start of the largest file if it could hold too long a record.

    A bad file of posts stops no run.
    """
    if not found or settings.text.posts:
        return
    from lexcomp import readers
    from lexcomp.readers import recognise, streams

    file, source = max(found, key=lambda one: one.file.size)[:2]
    alone = sum(one.source == source for one in found) == 1
    limit = min(settings.source.max_line_mb, settings.source.max_document_mb) * 2**20
    long = file.size * (_MOST_PACKED if streams.is_packed(file) else 1) > limit
    # The start of a file with an index is no cheaper than the rest.
    if recognise.is_binary(file) or not (long or (alone and file.size <= _SMALL)):
        return
    for split in readers.plan(file, settings, dated=dated and not long, split_bytes=sys.maxsize)[:1]:
        with contextlib.closing(readers.read(split, settings)) as batches:
            first = [*islice(batches, _BATCHES)]
        rejects = [reject for batch in first for reject in batch.rejects]
        records = len(rejects) + sum(len(batch.documents) + batch.dropped.total() for batch in first)
        if alone and len(first) < _BATCHES and (error := too_many_rejects(source, rejects, records, settings)):
            raise InputError(f"{error} Nothing was added.")
