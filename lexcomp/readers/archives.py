"""Zip files. A split's bounds count members."""

from __future__ import annotations

import contextlib
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.readers import recognise, streams
from lexcomp.readers.contract import Split

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_DEPTH = 2  # a download may be a zip of zips, one for each decade
_NO_SOURCE = re.compile(r"(?:^|/)(?:_|\.[^/]|$)")  # hidden, or a folder


@contextlib.contextmanager
def members(file: File, settings: Settings) -> Iterator[list[File]]:
    """The files to read, which can be opened while the context lasts. Their URLs continue the zip's."""
    if isinstance(file, streams.Member) and file.url.lower().count(".zip/") >= _DEPTH:
        raise InputError(f"{file.url}: zips are nested too deeply. Unpack the outer one.")
    with streams.open_seekable(file) as stream, zipfile.ZipFile(stream) as archive:
        entries = [entry for entry in archive.infolist() if not _NO_SOURCE.search(entry.filename)]
        found = [streams.member(f"{file.url}/{entry.filename}", file.modified, archive, entry) for entry in entries]
        yield recognise.select(sorted(found), settings)[0]


def cut(whole: Split, found: list[File], every: int) -> list[Split]:
    splits: list[Split] = []
    start = size = 0
    for stop, member in enumerate(found, 1):
        size += streams.size(member)
        if size >= every or stop == len(found):
            splits.append(replace(whole, start=start, stop=stop, size=size))
            start, size = stop, 0
    return splits
