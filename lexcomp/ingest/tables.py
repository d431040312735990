"""The tables counted from a part's documents: word frequencies, and pairs within two words."""

import uuid
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.ingest.duplicates import id_ranges
from lexcomp.model.cooccurrence import Pairs, count_distinct, count_pairs, padded
from lexcomp.store import documents, parquet
from lexcomp.store.commits import Store
from lexcomp.store.manifest import Part
from lexcomp.text.lemmas import CAPITAL, MID_SENTENCE, Lemmas
from lexcomp.text.recipe import Recipe
from lexcomp.text.tokens import Tokens

WINDOW = 2
_TYPE_ENCODINGS = dict.fromkeys(("key", "form", "lemma"), "DELTA_BYTE_ARRAY")


def frequency_table(lemmas: Lemmas, authors: pa.ChunkedArray | None) -> pa.Table:
    size = len(lemmas.words)
    holding, using = _spread(lemmas.ids, lemmas.bounds, authors, size)
    kinds = np.bincount(lemmas.ids * np.int64(4) + ((lemmas.flags >> 1) & 3), minlength=4 * size).reshape(size, 4)
    mid, capital = MID_SENTENCE >> 1, CAPITAL >> 1
    return pa.table(
        {
            "word": lemmas.words,
            "count": kinds.sum(axis=1),
            "documents": holding,
            "mid_sentence": kinds[:, mid] + kinds[:, mid | capital],
            "capitals": kinds[:, mid | capital].copy(),
            "authors": using,
        }
    )


def _spread(ids: np.ndarray, bounds: np.ndarray, authors: pa.ChunkedArray | None, size: int) -> list[pa.Array]:
    """Each word's documents and authors. A document with no known author stands for an author of its own."""
    if authors is None:
        return [*map(pa.array, count_distinct(ids, bounds, None, size)), pa.nulls(size, pa.int64())]
    known = authors.combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()
    author = np.where(known < 0, len(known) + np.arange(len(known)), known).astype(np.int32)
    return [*map(pa.array, count_distinct(ids, bounds, author, size))]


def type_table(tokens: Tokens, authors: pa.ChunkedArray) -> pa.Table:
    """The types with their counts. A key's documents and authors stand in its first row in use, so that they add up."""
    keys, counts = tokens.types["key"].combine_chunks().dictionary_encode(), tokens.counts()
    key, first = keys.indices.to_numpy(), np.zeros(len(counts), np.int64)
    first[(used := np.flatnonzero(counts))[np.unique(key[used], return_index=True)[1]]] = 1
    known = authors if authors.null_count < len(authors) else None
    spread = _spread(key.take(tokens.ids), tokens.bounds, known, len(keys.dictionary))
    holding, using = (pc.multiply(column.take(key), first) for column in spread)
    return documents.having(tokens.types, count=counts, documents=holding, authors=using)


def pair_table(lemmas: Lemmas, window: int = WINDOW) -> Pairs:
    size = len(lemmas.words)
    return count_pairs(padded(lemmas.ids, lemmas.starts(), window, size), size, window)


def write_part(
    writer: parquet.Writer, store: Store, table: pa.Table, recipe: Recipe | None, posts: bool, superseded: int = 0
) -> Part:
    """Store some documents of one unit. With no recipe yet, the tables are left for `count_part`."""
    unit = table["unit"][0].as_py()
    suffix = f"{unit}-{uuid.uuid4().hex[:12]}.parquet"
    name, types = f"{store.run}/documents-{suffix}", f"{store.run}/types-{suffix}"
    tokens = documents.write(writer, store.path(name), table)
    counted = documents.counted(table.select(["lemmas", "flags", "duplicate", "author", "words"]))
    counts = type_table(tokens.filter(~table["duplicate"].to_numpy()), counted["author"])
    writer.write(store.path(types), counts, use_dictionary=False, column_encoding=_TYPE_ENCODINGS)
    part = Part(
        *(unit, name, "", "", len(table), len(table) - len(counted), 0, documents.load(table), superseded),
        ids=id_ranges(table) if posts else {},
        types=types,
        words=pc.sum(counted["words"], min_count=0).as_py(),
        columns=documents.fields(table),
    )
    return part if recipe is None else count_part(writer, store, part, counted, recipe, posts)


def count_part(writer: parquet.Writer, store: Store, part: Part, table: pa.Table, recipe: Recipe, posts: bool) -> Part:
    lemmas = recipe.apply(Lemmas.of(table))
    suffix = f"{part.unit}-{uuid.uuid4().hex[:12]}.parquet"
    frequencies, pairs = f"{store.run}/frequencies-{suffix}", f"{store.run}/pairs-{suffix}"
    counts = frequency_table(lemmas, table["author"] if posts else None)
    writer.write(store.path(frequencies), counts, use_dictionary=False)
    writer.write(
        store.path(pairs),
        pa.table(pair_table(lemmas)._asdict()),
        use_dictionary=False,
        column_encoding="DELTA_BINARY_PACKED",
        compression="lz4",
    )
    return replace(part, frequencies=frequencies, pairs=pairs, tokens=len(lemmas.ids))
