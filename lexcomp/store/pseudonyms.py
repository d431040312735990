"""Accounts never reach the store: only keyed hashes of them do."""

import hashlib
import os
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lexcomp.settings import Settings
from lexcomp.store.manifest import Manifest

KEY_VARIABLE = "LEXCOMP_AUTHOR_KEY"


def written(pseudonym: int) -> str:
    return f"anon-{pseudonym % 2**64:016x}"


def _hashes(accounts: list[bytes], key: bytes) -> np.ndarray:
    keyed, digests = hashlib.blake2b(key=key, digest_size=8), []
    for account in accounts:
        (own := keyed.copy()).update(account)
        digests.append(own.digest())
    return np.frombuffer(b"".join(digests), ">i8").astype(np.int64)


class Pseudonyms:
    def __init__(self, salt: str) -> None:
        self._key = hashlib.blake2b((salt + os.environ.get(KEY_VARIABLE, "")).encode()).digest()
        self._secret = os.environ.get(KEY_VARIABLE, "").encode()

    def __call__(self, account: str) -> int:
        return int(_hashes([account.encode("utf-8", "surrogatepass")], self._key)[0])

    @property
    def check(self) -> str:
        return f"{self('') % 2**64:016x}"

    def as_written(self, account: str) -> str:
        """An account's pseudonym as text. Nobody, and what is a pseudonym already, stay as they are."""
        return account if re.fullmatch("(anon-[0-9a-f]{16})?", account) else written(self(account))

    def authors(self, names: list[bytes]) -> np.ndarray:
        return _hashes(names, self._key)

    def ranks(self, names: list[bytes]) -> np.ndarray:
        """An order of authors that is the same under any salt, to break ties. Its 15 bits name nobody."""
        if self._secret:
            ranks = _hashes(names, hashlib.blake2b(b"rank " + self._secret).digest())
        else:  # whoever has the store can test a guess anyway, so a fast hash gives nothing away
            ranks = np.fromiter(map(xxhash.xxh3_64_intdigest, names), np.uint64)
        return (ranks & 0x7FFF).astype(np.int16)

    def post_id(self, given: str) -> str:
        """A Bluesky URI names its account. Its record key goes first, since that grows with time."""
        if not given.startswith("at://"):
            return given
        account, _, path = given.removeprefix("at://").partition("/")
        return f"{path.rpartition('/')[2]}/{self(account) % 2**64:016x}"

    def post_ids(self, ids: pa.ChunkedArray) -> pa.Array:
        ids = ids.combine_chunks()
        named = pc.starts_with(ids, "at://").fill_null(False)
        if not named.true_count:
            return ids
        return pc.replace_with_mask(ids, named, pa.array(map(self.post_id, ids.filter(named).to_pylist()), pa.string()))


def hiding_authors(settings: Settings, manifest: Manifest) -> Settings:
    """The settings with pseudonyms for the authors that `corpus.where` names."""
    columns = {*map(str.lower, manifest.roles.get("author", ()))} - {*map(str.lower, manifest.columns)}
    corpus = settings.corpus.with_pseudonyms(columns | {"author"}, Pseudonyms(manifest.salt).as_written)
    return settings.model_copy(update={"corpus": corpus})
