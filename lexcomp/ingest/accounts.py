"""The pseudonyms of the accounts that one task meets. Most post on many days, and are hashed once."""

import numpy as np
import pyarrow as pa

from lexcomp.store.pseudonyms import Pseudonyms
from lexcomp.text.numbering import Numbering


class Accounts:
    def __init__(self, pseudonyms: Pseudonyms, ranked: bool) -> None:
        self._pseudonyms, self._ranked, self._names = pseudonyms, ranked, Numbering()
        self._authors, self._ranks = np.zeros(0, np.int64), np.zeros(0, np.int16)

    def columns(self, accounts: pa.ChunkedArray) -> dict[str, pa.Array]:
        """`author` and `author_rank`."""
        places = pa.array(self._names.of(accounts.fill_null("")), mask=accounts.is_null().to_numpy())
        new = self._names.strings[len(self._authors) :].cast(pa.binary()).to_pylist()
        self._authors = np.append(self._authors, self._pseudonyms.authors(new))
        if self._ranked:
            self._ranks = np.append(self._ranks, self._pseudonyms.ranks(new))
        ranks = pa.array(self._ranks).take(places) if self._ranked else pa.nulls(len(places), pa.int16())
        return {"author": pa.array(self._authors).take(places), "author_rank": ranks}
