"""Local and mounted disks."""

import contextlib
import errno
import os
import uuid
from collections.abc import Iterable
from typing import Any

from lexcomp.files.contract import File

_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS, errno.EINVAL, errno.EXDEV)


def slashed(path: str) -> str:
    """Locations are compared as text, so Windows' take the separator of all the others."""
    return path.replace(os.sep, "/")


def stat(path: str) -> File | None:
    if not os.path.isfile(path):
        return None
    status = os.stat(path)
    return File(path, status.st_size, status.st_mtime_ns)


def walk(folder: str) -> list[File]:
    found = []
    for parent, _, children in os.walk(folder, followlinks=True, onerror=_unless_gone):
        for name in children:
            with contextlib.suppress(FileNotFoundError):  # deleted since the listing
                status = os.stat(path := os.path.join(parent, name))
                found.append(File(slashed(path), status.st_size, status.st_mtime_ns))
    return found


def _unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


def names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def read(path: str, start: int, length: int | None) -> bytes:
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(length)


def write(path: str, pieces: Iterable[Any], durable: bool, exclusive: bool) -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{uuid.uuid4().hex[:8]}")
    try:
        with open(draft, "wb") as file:
            file.writelines(pieces)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        (_link if exclusive else os.replace)(draft, path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, path) from None
    finally:
        delete([draft])
    if durable and os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def _link(draft: str, path: str) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in _NO_LINKS:
            raise
        why = (
            "this file system has no hard links, so it can't hold a store safely. Put the store on another disk, or "
            "give a mounted bucket by its URL; the sources and --out can stay"
        )
        raise OSError(errno.EOPNOTSUPP, why) from None


def delete(paths: Iterable[str]) -> None:
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            os.remove(path)
