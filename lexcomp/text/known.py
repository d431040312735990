"""The tokens of the strings that a worker has met, so that it analyses each string, and each type, once."""

import threading
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.text.lemmas import pack
from lexcomp.text.numbering import Numbering
from lexcomp.text.strings import Strings, numbered
from lexcomp.text.tokens import Tokens, type_rows

_MOST_STRINGS = 1_000_000


class Known:
    """`analyse` gives a string's types, as `token_type` makes them, each followed by a line break."""

    def __init__(self, analyse: Callable[[str], str]) -> None:
        self._analyse, self._lock = analyse, threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._strings, self._types, self._lemmas = Numbering(), Numbering(), Numbering()
        self._edges, self._values = np.zeros(1, np.int32), np.zeros(0, np.int32)  # each string's types
        self._table, self._matches = self._rows(0), dict[str, np.ndarray]()

    def tokens(self, strings: Strings) -> tuple[Tokens, pa.Array]:
        """The tokens, and the same as lists. Their types are all that are known, with only some of the columns."""
        with self._lock:
            if len(self._strings) > _MOST_STRINGS:
                self._forget()
            try:
                rows = self._strings.of(strings.distinct)
                self._learn(self._strings.strings[len(self._edges) - 1 :])
            except BaseException:
                self._forget()  # a worker outlives a task that failed
                raise
            ids, bounds = strings.expanded(self._edges[rows], np.diff(self._edges)[rows], self._values)
            lemmas = pa.DictionaryArray.from_arrays(self._table["lemma"].to_numpy(), self._lemmas.strings, safe=False)
            table = self._table.drop_columns("lemma").append_column("lemma", lemmas)
            return Tokens(table, ids, bounds, self._matches), pack(self._types.strings, ids, bounds)

    def _learn(self, strings: pa.Array) -> None:
        if not len(strings):
            return
        lines = pa.array(map(self._analyse, strings.to_pylist()), pa.string())
        edges, values = numbered(pc.split_pattern(lines, "\n"), self._types)
        self._edges = np.concatenate([self._edges, len(self._values) + edges[1:]])
        self._values = np.concatenate([self._values, values])
        self._table = pa.concat_tables([self._table, self._rows(len(self._table))]).combine_chunks()

    def _rows(self, first: int) -> pa.Table:
        rows = type_rows(self._types.strings[first:])
        return rows.select(["key", "form", "kind"]).append_column("lemma", pa.array(self._lemmas.of(rows["lemma"])))
