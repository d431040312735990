"""Readers of the formats in which platforms hand out posts."""

import re
from collections.abc import Iterator

from lexcomp.errors import InputError
from lexcomp.readers.contract import Batch, Split
from lexcomp.settings import Settings

FORMATS = ("twitter", "twarc-csv", "twitter-archive", "reddit", "bluesky")


def recognise(name: str, head: bytes) -> str | None:
    return None


def is_companion(name: str) -> bool:
    return bool(re.search(r"(note-tweet|tweet-headers)(-part\d+)?\.js$", name))


def splittable(format: str) -> bool:
    return format in ("twitter", "reddit", "bluesky")


def read(split: Split, settings: Settings) -> Iterator[Batch]:
    raise InputError(f"{split.file.url}: can't read {split.format}.")
