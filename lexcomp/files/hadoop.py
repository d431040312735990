"""HDFS, through a client that needs no JVM. Arrow's rename replaces a file, so with it a race would lose commits."""

import contextlib
import uuid
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import hdfs_native

from lexcomp.files.contract import File, Passing


@cache
def _client(host: str) -> hdfs_native.Client:
    """Name services, Kerberos and, for `hdfs:///path`, the host come from HADOOP_CONF_DIR."""
    return hdfs_native.Client(f"hdfs://{host}" if host else None)


@contextlib.contextmanager
def _at(url: str) -> Iterator[tuple[hdfs_native.Client, str]]:
    host, _, path = url.removeprefix("hdfs://").partition("/")
    try:
        yield _client(host), f"/{path}"
    except (FileNotFoundError, FileExistsError) as error:
        raise type(error)(url) from None
    except (OSError, RuntimeError, ValueError) as error:
        if "FileNotFoundException" in (text := str(error)):
            raise FileNotFoundError(url) from None
        if "FileAlreadyExistsException" in text:
            raise FileExistsError(url) from None
        if "AccessControlException" in text or isinstance(error, PermissionError):
            raise OSError(f"{url}: access was denied. Check the user, or the Kerberos ticket.") from None
        first = text.partition("\n")[0][:200].rstrip(".")
        raise Passing(f"{url}: HDFS failed: {first}. Check the host, and HADOOP_CONF_DIR.") from None


def stat(url: str) -> File | None:
    with contextlib.suppress(FileNotFoundError), _at(url) as (client, path):
        status = client.get_file_info(path)
        return None if status.isdir else File(url, status.length, status.modification_time * 10**6)
    return None


def _listed(folder: str, recursive: bool) -> list[File]:
    with contextlib.suppress(FileNotFoundError), _at(folder) as (client, path):
        root, found = folder.removesuffix(path), client.list_status(path, recursive)
        return [File(root + one.path, one.length, one.modification_time * 10**6) for one in found if not one.isdir]
    return []


def walk(folder: str) -> list[File]:
    return _listed(folder, recursive=True)


def names(folder: str) -> list[str]:
    return [file.url.rpartition("/")[2] for file in _listed(folder, recursive=False)]


def read(url: str, start: int, length: int | None) -> bytes:
    with _at(url) as (client, path), client.read(path) as file:
        length = min(file.size if length is None else length, file.size - start)
        return file.read_range(start, length) if length > 0 else b""


def write(url: str, pieces: Iterable[Any], durable: bool, exclusive: bool) -> None:
    folder, _, name = url.rpartition("/")
    draft = f"{folder}/.{name}.{uuid.uuid4().hex[:8]}"
    try:
        with _at(draft) as (client, source), client.create(source) as file:
            file.write(b"".join(pieces))
        with _at(url) as (client, path):
            client.rename(source, path, overwrite=not exclusive)
    except OSError:
        with contextlib.suppress(OSError):
            delete([draft])
        raise


def delete(urls: Iterable[str]) -> None:
    for url in urls:
        with contextlib.suppress(FileNotFoundError), _at(url) as (client, path):
            client.delete(path)
