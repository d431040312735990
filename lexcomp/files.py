"""Local paths and object-storage URLs behind one small interface. A missing file raises FileNotFoundError."""

from __future__ import annotations

import contextlib
import fnmatch
import glob
import io
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import IO, TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from lexcomp.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

_SCHEMES = ("s3", "s3a", "gs", "az", "abfs", "abfss")
_GLOB = re.compile(r"[*?\[]")


class File(NamedTuple):
    url: str
    size: int
    modified: int  # nanoseconds since 1970


def is_remote(url: str) -> bool:
    return "://" in url


def absolute(location: str | os.PathLike[str]) -> str:
    """A location that means the same in every task, whatever its working directory."""
    location = os.fspath(location)
    if not is_remote(location):
        return os.path.abspath(os.path.expanduser(location))
    parts = urlsplit(location)
    if parts.scheme == "file":
        return os.path.abspath(unquote(parts.path))
    if parts.scheme not in _SCHEMES:
        raise InputError(f"Can't use {parts.scheme}:// URLs. Give a path, or one of: {', '.join(_SCHEMES)}.")
    if not parts.netloc:
        raise InputError(f"{location}: name a bucket, as in {parts.scheme}://bucket/folder.")
    if parts.password:
        raise InputError(f"Keep credentials out of {parts.scheme}:// URLs: lexcomp takes them from the environment.")
    return location.rstrip("/")


@cache
def _bucket(root: str) -> Any:
    from datetime import timedelta

    from obstore.store import from_url

    endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
    return from_url(root, client_options={"allow_http": endpoint.startswith("http:"), "timeout": timedelta(minutes=10)})


@contextlib.contextmanager
def _remote(url: str) -> Iterator[tuple[Any, str]]:
    """The bucket and key of a URL. The client's errors are cut short, as they can quote signed requests."""
    from obstore import exceptions

    scheme, _, host, *key = url.split("/", 3)
    try:
        yield _bucket(f"{scheme}//{host}"), "".join(key)
    except exceptions.AlreadyExistsError:
        raise FileExistsError(url) from None
    except (exceptions.PermissionDeniedError, exceptions.UnauthenticatedError):
        raise OSError(f"{url}: access was denied. Check the credentials in the environment.") from None
    except exceptions.BaseError as error:
        cause = re.search(r"status code: (\d+[\w ]*)", str(error))
        why = f"answered {cause[1].strip()}" if cause else "could not be reached"
        raise OSError(f"{url}: the object store {why}. Check the bucket, endpoint and credentials.") from None


def stat(url: str) -> File | None:
    """The file at a URL; None for a folder or nothing."""
    if is_remote(url):
        with _remote(url) as (bucket, key), contextlib.suppress(FileNotFoundError):
            return _remote_file(url, bucket.head(key)) if key else None
        return None
    if not os.path.isfile(url):
        return None
    status = os.stat(url)
    return File(url, status.st_size, status.st_mtime_ns)


def _remote_file(url: str, meta: Any) -> File:
    return File(url, meta["size"], int(meta["last_modified"].timestamp()) * 10**9)


def walk(folder: str) -> list[File]:
    """Every file below a folder, sorted by name."""
    if is_remote(folder):
        with _remote(folder) as (bucket, key):
            root = folder.removesuffix(key).rstrip("/")
            return sorted(_remote_file(f"{root}/{m['path']}", m) for page in bucket.list(key or None) for m in page)
    found = []
    for parent, _, names in os.walk(folder, followlinks=True, onerror=_unless_gone):
        for name in names:
            with contextlib.suppress(FileNotFoundError):  # deleted since the listing
                status = os.stat(path := os.path.join(parent, name))
                found.append(File(path, status.st_size, status.st_mtime_ns))
    return sorted(found)


def names(folder: str) -> list[str]:
    """The names in a folder, from one listing. Object storage has no subfolders to name."""
    if is_remote(folder):
        with _remote(folder) as (bucket, key):
            return [meta["path"].rpartition("/")[2] for meta in bucket.list_with_delimiter(key)["objects"]]
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def _unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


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
    return [file for file in walk(folder) if not re.search(r"[/\\][._]", file.url[len(folder) :])]


def read(url: str, start: int = 0, length: int | None = None) -> bytes:
    if is_remote(url):
        with _remote(url) as (bucket, key):
            if length is None:
                return bytes(bucket.get(key).bytes())[start:]
            return bytes(bucket.get_range(key, start=start, length=length)) if length else b""
    with open(url, "rb") as file:
        file.seek(start)
        return file.read(length)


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


def write(url: str, data: bytes | pa.Buffer, *, durable: bool = True, exclusive: bool = False) -> None:
    """Write a whole file or nothing. With `exclusive`, raise FileExistsError rather than replace one."""
    if is_remote(url):
        if exclusive:
            _require_exclusive(url.rpartition("/")[0])
        _put(url, data, exclusive)
        return
    folder, name = os.path.split(url)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{uuid.uuid4().hex[:8]}")
    try:
        with open(draft, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        (os.link if exclusive else os.replace)(draft, url)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, url) from None
    finally:
        delete([draft])
    if durable and os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def _put(url: str, data: bytes | pa.Buffer, exclusive: bool) -> None:
    in_parts = len(data) > 1 << 30  # a killed upload's parts stay behind, where no listing shows them
    with _remote(url) as (bucket, key):
        bucket.put(key, bytes(data), mode="create" if exclusive else "overwrite", use_multipart=in_parts)


@cache
def _require_exclusive(folder: str) -> None:
    """Some servers accept a conditional write and ignore its condition. There, racing runs would lose commits."""
    _put(url := f"{folder}/.probe-{uuid.uuid4().hex}", b"1", exclusive=True)
    try:
        with contextlib.suppress(FileExistsError):
            _put(url, b"2", exclusive=True)
            raise OSError(f"{folder}: this object store ignores If-None-Match, so it can't hold a store. Upgrade it.")
    finally:
        delete([url])


def delete(urls: Iterable[str]) -> None:
    remote = []
    for url in urls:
        if is_remote(url):
            remote.append(url)
        else:
            with contextlib.suppress(FileNotFoundError):
                os.remove(url)
    if remote:
        with ThreadPoolExecutor(16) as pool:  # the time goes in waiting for answers
            list(pool.map(_delete_remote, remote))


def _delete_remote(url: str) -> None:
    with contextlib.suppress(FileNotFoundError), _remote(url) as (bucket, key):
        bucket.delete(key)


def delete_empty(folders: Iterable[str]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):  # not empty, or not local
            os.rmdir(folder)
