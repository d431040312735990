"""Object storage: S3 and its likes, Google's and Azure's."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from obstore import exceptions
from obstore.store import from_url

from lexcomp.errors import InputError
from lexcomp.files.contract import File, Passing

_AT_ONCE = 16  # requests; the time goes in waiting for answers
# The first pattern that matches the client's error names the cause.
_CAUSES = {
    r"empty path segment|illegal character": "a key there has `//`, `.` or `..` in it, which can't be read. Rename it",
    r"without LOCATION|PermanentRedirect|the region '|IllegalLocationConstraint": (
        "the bucket is in another region. Set AWS_REGION to the bucket's"
    ),
    r"InvalidContentType|corrupt message|HTTP request to an HTTPS": (
        "the endpoint has the wrong one of http:// and https://. Change it in AWS_ENDPOINT_URL"
    ),
    r"NoSuchBucket|ContainerNotFound": "there is no such bucket",
}


@cache
def _bucket(root: str) -> Any:
    options = _amazon() if root.startswith("s3") else {}
    # Plain HTTP is used only where the user's own endpoint asks for it.
    return from_url(root, client_options={"allow_http": True, "timeout": timedelta(minutes=10)}, **options)


def _amazon() -> dict[str, Any]:
    """The client reads the environment by itself. Profiles, with their roles and single sign-on, take botocore."""
    environment, options = os.environ.get, dict[str, Any]()
    endpoint = environment("AWS_ENDPOINT_URL_S3") or environment("AWS_ENDPOINT_URL") or environment("AWS_ENDPOINT")
    named = any(map(environment, ("AWS_PROFILE", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE")))
    if named or os.path.isdir(os.path.expanduser("~/.aws")):
        from botocore.exceptions import BotoCoreError
        from botocore.session import Session

        try:
            profile = (session := Session()).get_scoped_config()
            credentials = None if environment("AWS_SKIP_SIGNATURE") else session.get_credentials()
        except BotoCoreError as error:
            raise InputError(f"The AWS profile can't be used: {str(error).rstrip('.')}.") from None
        endpoint = endpoint or profile.get("endpoint_url")
        if "region" in profile and not (environment("AWS_REGION") or environment("AWS_DEFAULT_REGION")):
            options["region"] = profile["region"]
        if credentials:
            options["credential_provider"] = lambda: _current(credentials)
    if endpoint and not re.match(r"(?i)https?://", endpoint):
        raise InputError("The S3 endpoint must begin with https:// or http://. Change it in AWS_ENDPOINT_URL.")
    return options | ({"endpoint": endpoint} if endpoint else {})


def _current(credentials: Any) -> dict[str, Any]:
    key, secret, token, *_ = credentials.get_frozen_credentials()  # botocore renews them when they run out
    expires = datetime.now(UTC) + timedelta(minutes=10)
    return {"access_key_id": key, "secret_access_key": secret, "token": token, "expires_at": expires}


@contextlib.contextmanager
def _at(url: str) -> Iterator[tuple[Any, str]]:
    """The bucket and key of a URL. The client's errors are never quoted, as they can hold signed requests."""
    scheme, _, host, *key = url.split("/", 3)
    try:
        yield _bucket(f"{scheme}//{host}"), "".join(key)
    except exceptions.AlreadyExistsError:
        raise FileExistsError(url) from None
    except (exceptions.BaseError, ValueError) as error:
        if cause := next((cause for sign, cause in _CAUSES.items() if re.search(sign, str(error))), None):
            raise OSError(f"{url}: {cause}.") from None
        status = found[1] if (found := re.search(r"status code: (\d+)", str(error))) else ""
        denied = exceptions.PermissionDeniedError, exceptions.UnauthenticatedError
        if status in ("401", "403") or isinstance(error, denied):
            raise OSError(f"{url}: access was denied. Check the credentials or the profile.") from None
        why = f"answered {status}" if status else "could not be reached"
        kind = OSError if status.startswith(("3", "4")) and status not in ("408", "429") else Passing
        raise kind(f"{url}: the object store {why}. Check the bucket, endpoint and credentials.") from None


def stat(url: str) -> File | None:
    with _at(url) as (bucket, key), contextlib.suppress(FileNotFoundError):
        return _file(url, bucket.head(key)) if key else None
    return None


def _file(url: str, meta: Any) -> File:
    return File(url, meta["size"], int(meta["last_modified"].timestamp()) * 10**9)


def walk(folder: str) -> list[File]:
    with _at(folder) as (bucket, key):
        root = folder.removesuffix(key).rstrip("/")
        found = [_file(f"{root}/{meta['path']}", meta) for page in bucket.list(key or None) for meta in page]
    # A console's folder is an empty object `name/`. The client lists it as `name`, where there is nothing.
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        empty = pool.map(stat, {file.url for file in found if not file.size})
        return [file for file in found if file.size] + [file for file in empty if file and not file.size]


def names(folder: str) -> list[str]:
    """Object storage has no subfolders to name."""
    with _at(folder) as (bucket, key):
        paths = (meta["path"] for meta in bucket.list_with_delimiter(key)["objects"])
        return [path.rpartition("/")[2] for path in paths if path != key]


def read(url: str, start: int, length: int | None) -> bytes:
    with _at(url) as (bucket, key):
        if length is None:
            return bytes(bucket.get(key).bytes())[start:]
        return bytes(bucket.get_range(key, start=start, length=length)) if length else b""


def write(url: str, pieces: Iterable[Any], durable: bool, exclusive: bool) -> None:
    data = b"".join(pieces)
    in_parts = len(data) > 1 << 30  # a killed upload's parts stay behind, where no listing shows them
    with _at(url) as (bucket, key):
        bucket.put(key, data, mode="create" if exclusive else "overwrite", use_multipart=in_parts)


def delete(urls: Iterable[str]) -> None:
    def one(url: str) -> None:
        with contextlib.suppress(FileNotFoundError), _at(url) as (bucket, key):
            bucket.delete(key)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(one, urls))
