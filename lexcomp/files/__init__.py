"""Disks, object storage and HDFS behind one small interface. A missing file raises FileNotFoundError."""

from __future__ import annotations

import contextlib
import fnmatch
import glob
import io
import os
import re
import uuid
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from itertools import groupby
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from lexcomp.errors import InputError
from lexcomp.files import disk
from lexcomp.files.contract import File, Passing

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["File", "Passing"]

_SYSTEMS = dict.fromkeys(("s3", "s3a", "gs", "az", "abfs", "abfss"), "buckets") | {"hdfs": "hadoop"}
_GLOB = re.compile(r"[*?\[]")


def _system(url: str) -> Any:
    return import_module(f"lexcomp.files.{_SYSTEMS[url.partition(':')[0]]}") if is_remote(url) else disk


def is_remote(url: str) -> bool:
    return "://" in url


def absolute(location: str | os.PathLike[str]) -> str:
    """A location that means the same in every task, whatever its working directory."""
    location = os.fspath(location)
    if not is_remote(location):
        return disk.slashed(os.path.abspath(os.path.expanduser(location)))
    parts = urlsplit(location)
    if parts.scheme == "file":
        return disk.slashed(os.path.abspath(unquote(parts.path)))
    if parts.scheme not in _SYSTEMS:
        raise InputError(f"Can't use {parts.scheme}:// URLs. Give a path, or one of: {', '.join(_SYSTEMS)}.")
    if not parts.netloc and parts.scheme != "hdfs":
        raise InputError(f"{location}: name a bucket, as in {parts.scheme}://bucket/folder.")
    if parts.password:
        raise InputError(f"Keep credentials out of {parts.scheme}:// URLs: lexcomp takes them from the environment.")
    return parts.scheme + location[len(parts.scheme) :].rstrip("/")


def stat(url: str) -> File | None:
    """The file at a URL; None for a folder or nothing."""
    return _system(url).stat(url)


def walk(folder: str) -> list[File]:
    """Every file below a folder, sorted by name."""
    return sorted(_system(folder).walk(folder))


def names(folder: str) -> list[str]:
    """The names in a folder, from one listing. Only a disk's subfolders are among them."""
    return _system(folder).names(folder)


def find(source: str | os.PathLike[str]) -> list[File]:
    """The files that a file, folder or glob names. Names that start with `.` or `_` are skipped inside folders."""
    url = absolute(source)
    if file := stat(url):
        return [file]
    if (magic := _GLOB.search(url)) and not os.path.isdir(url):
        if is_remote(url):
            below = _visible(url[: magic.start()].rpartition("/")[0])
            found = [f for f in below if _matches(f.url.split("/"), url.split("/"))]
        else:
            found = sorted({f for path in glob.glob(url, recursive=True) for f in find(path)})
        if not found:
            raise InputError(f"{source}: no file matches this pattern.")
        return found
    found = _visible(url)
    if not found and not os.path.isdir(url):
        raise InputError(f"{source}: no such file or folder.")
    return found


def _matches(path: list[str], pattern: list[str]) -> bool:
    """As on a disk: only `**` crosses folders, and a folder that matches brings its files."""
    if not (path and pattern):
        return not pattern
    if pattern[0] == "**":
        return _matches(path, pattern[1:]) or _matches(path[1:], pattern)
    return fnmatch.fnmatchcase(path[0], pattern[0]) and _matches(path[1:], pattern[1:])


def _visible(folder: str) -> list[File]:
    return [file for file in walk(folder) if not re.search(r"/[._]", file.url[len(folder) :])]


def read(url: str, start: int = 0, length: int | None = None) -> bytes:
    return _system(url).read(url, start, length)


class _RemoteReader(io.RawIOBase):
    def __init__(self, file: File) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._file.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = read(self._file.url, self._position, max(0, min(len(buffer), self._file.size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def open_file(url: str) -> IO[bytes]:
    """A seekable binary stream."""
    if not is_remote(url):
        return open(url, "rb")
    if not (file := stat(url)):
        raise FileNotFoundError(url)
    return io.BufferedReader(_RemoteReader(file), 1 << 20)


def write(url: str, *pieces: bytes | pa.Buffer, durable: bool = True, exclusive: bool = False) -> None:
    """Write a whole file or nothing. With `exclusive`, raise FileExistsError rather than replace one."""
    if exclusive and is_remote(url):
        require_exclusive(url.rpartition("/")[0])
    _system(url).write(url, pieces, durable, exclusive)


@cache
def require_exclusive(folder: str) -> None:
    """Refuse a place where racing runs would lose commits: some servers take a conditional write and ignore it."""
    system, url = _system(folder), f"{folder}/.probe-{uuid.uuid4().hex}"
    try:
        system.write(url, [b"1"], False, True)
        with contextlib.suppress(FileExistsError):
            system.write(url, [b"2"], False, True)
            raise OSError(f"{folder}: this object store ignores If-None-Match, so it can't hold a store. Upgrade it.")
    except OSError as error:
        raise (type(error)(error.errno, error.strerror, folder) if error.filename else error) from None
    finally:
        delete([url])


def delete(urls: Iterable[str]) -> None:
    for system, own in groupby(urls, _system):
        system.delete(own)


def delete_empty(folders: Iterable[str]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):  # not empty, or not local
            os.rmdir(folder)
