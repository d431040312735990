"""A text file is one document, dated by its path or by a metadata table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lexcomp.readers import columns, paths, streams, undated
from lexcomp.readers.contract import Reject, Split
from lexcomp.readers.rows import Rows, strings

if TYPE_CHECKING:
    from lexcomp.settings import Settings


def plan(whole: Split, head: bytes, settings: Settings, every: int, given: Mapping[str, Any]) -> list[Split]:
    date = None
    if whole.dated and "date" not in given:
        date = paths.required(whole.file, settings, apart=False)
        if not (settings.source.format or settings.source.date_pattern):
            undated.check_one_text(whole.file.url, head, date)
    columns.check_filters(whole.file.url, (), settings, given)
    return [replace(whole, date=date, dated_by_path=True)]


def rows(split: Split, settings: Settings) -> Iterator[Rows]:
    limit = int(settings.source.max_document_mb * 2**20)
    data = bytearray()
    for piece in streams.decoded(split.file, settings):
        data += piece
        if len(data) > limit:
            break
    reason = streams.too_large(settings) if len(data) > limit else None
    try:
        text = "" if reason else data.decode().removeprefix("\ufeff")
    except UnicodeError:
        reason = streams.NOT_DECODED
    if reason:
        yield Rows({}, list, [Reject(split.file.url, 1, reason)])
        return
    values = {
        "id": streams.stem(split.file),
        "date": split.date,
        "text": text.replace("\r\n", "\n").replace("\r", "\n"),
    }
    yield Rows({role: strings([value]) for role, value in values.items()}, lambda: [1])
