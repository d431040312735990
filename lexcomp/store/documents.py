"""Documents as the store holds them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.store import parquet
from lexcomp.text.lemmas import LISTS, byte_strings, compact, only, pack, unpack
from lexcomp.text.tokens import TYPES, Kind, Tokens

METADATA = pa.map_(pa.string(), pa.string())  # as the readers give it; importing them would slow every query
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("original_id", pa.string()),
        ("author", pa.int64()),  # a pseudonym
        ("author_rank", pa.int16()),  # breaks ties between copies of a post, whatever the salt
        ("unit", pa.int32()),
        ("time", pa.int64()),
        ("date", pa.string()),
        ("metadata", METADATA),
        ("source", pa.int64()),  # the file it came from; 0 for posts, which outlive their files
        ("text", pa.large_string()),
        ("tagset", pa.string()),
        ("tokens", LISTS),  # empty where the lemmas stand for them; on disk, numbers of rows in the part's types
        ("words", pa.int32()),
        ("lemmas", LISTS),
        ("flags", pa.large_binary()),
        ("size", pa.int64()),  # bytes of text, so that a whole post outranks a truncated copy
        ("text_key", pa.int64()),
        ("duplicate", pa.bool_()),
    ]
)


def having(table: pa.Table, **columns: pa.Array | pa.ChunkedArray | np.ndarray) -> pa.Table:
    """The table with some columns added or replaced."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def combine(tables: Sequence[pa.Table]) -> pa.Table:
    """One table, each of whose dictionaries holds only what its rows use."""
    table = pa.concat_tables(tables)
    for name in {"lemmas", "tokens"} & {*table.column_names}:
        table = table.set_column(table.schema.get_field_index(name), name, compact(table[name]))
    return table.combine_chunks()  # a stream would repeat the dictionaries' work for every chunk of any column


def filtered(table: pa.Table, kept: np.ndarray) -> pa.Table:
    """Some of the rows. Arrow would pick the words of their lists one by one."""
    if kept.all():
        return table
    mask, columns = pa.array(kept), []
    for column in table.columns:
        if column.type == LISTS:
            words, ids, bounds = unpack(column)
            columns.append(pack(words, *only(ids, bounds, kept)))
        else:
            columns.append(column.filter(mask))
    return pa.table(columns, table.column_names)


def load(table: pa.Table) -> int:
    """How much work some documents are: their lemmas, unless the text is far longer than they suggest."""
    return max(pc.sum(pc.binary_length(table["flags"]), min_count=0).as_py(), table.nbytes // 64)


def write(writer: parquet.Writer, url: str, table: pa.Table) -> Tokens:
    """Give back the tokens, as the file's numbers mean nothing without their types."""
    tokens = _tokens(table).sorted()
    ids = tokens.ids.astype(_id_type(tokens.types))
    offsets = tokens.bounds * ids.itemsize
    if not len(pc.list_flatten(table["tokens"])):
        offsets = np.zeros_like(offsets)
    packed = pa.Array.from_buffers(pa.large_binary(), len(table), [None, pa.py_buffer(offsets), pa.py_buffer(ids)])
    table = table.set_column(SCHEMA.get_field_index("tokens"), "tokens", packed)
    names = ["lemmas.list.element", "metadata.key_value.key", "metadata.key_value.value", "tagset", "source", "unit"]
    level = 2 if ids.itemsize == 2 else 1  # the higher saves a tenth of narrow numbers, and little of wide ones
    writer.write(url, table, use_dictionary=names, compression_level={"tokens": level})
    return tokens


def _tokens(table: pa.Table) -> Tokens:
    """Where a document has no tokens of its own, its lemmas stand for them."""
    lists = table["tokens"]
    lacking = (pc.list_value_length(lists).to_numpy() == 0) & (pc.binary_length(table["flags"]).to_numpy() > 0)
    if not lacking.any():
        return Tokens.of(lists)
    plain = _lemmas_as_tokens(*unpack(table["lemmas"]))
    if not len(pc.list_flatten(lists)):
        return plain
    both = pa.chunked_array([*lists.chunks, plain.lists()])
    return Tokens.of(compact(both.take(np.arange(len(table)) + lacking * len(table))))


def _lemmas_as_tokens(words: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> Tokens:
    from lexcomp.text.tokenizer import fold

    accented = pc.invert(pc.string_is_ascii(words))
    folded = pa.array(map(fold, words.filter(accented).to_pylist()), pa.string())
    same = (pa.repeat(value, len(words)) for value in (int(Kind.CONTENT), True, "", ""))
    columns = [pc.replace_with_mask(pc.ascii_lower(words), accented, folded), words, words, *same]
    return Tokens(pa.table(columns, TYPES.names).cast(TYPES), ids, bounds)


def _id_type(types: pa.Table) -> np.dtype:
    return np.dtype("<u2" if len(types) <= 1 << 16 else "<i4")


def decoded(column: pa.ChunkedArray, types: pa.Table) -> Tokens:
    """The stored `tokens` column."""
    kind, (data, offsets) = _id_type(types), byte_strings(column)
    return Tokens(types, data.view(kind), offsets // kind.itemsize)


def read(url: str, types: str) -> pa.Table:
    """A whole file in SCHEMA; or, with no types, a file of format 1 as it is."""
    table = parquet.read(url)
    if not types:
        return table
    lists = decoded(table["tokens"], parquet.read(types, TYPES.names)).lists()
    return table.set_column(SCHEMA.get_field_index("tokens"), "tokens", lists).cast(SCHEMA)


def field(table: pa.Table, name: str) -> pa.ChunkedArray:
    """One column of the documents' metadata."""
    return pc.map_lookup(table["metadata"], name, "first")


def fields(table: pa.Table) -> list[str]:
    """The names of the documents' metadata."""
    entries = table["metadata"].cast(pa.list_(pa.struct([METADATA.key_field, METADATA.item_field])))
    return sorted(pc.unique(pc.struct_field(pc.list_flatten(entries), 0)).to_pylist())


def read_counted(url: str, columns: Sequence[str] = ()) -> pa.Table:
    """The documents that count, with their lemmas and flags and any further columns."""
    return counted(parquet.read(url, ["lemmas", "flags", "duplicate", *columns]))


def counted(table: pa.Table) -> pa.Table:
    return filtered(table, ~table["duplicate"].to_numpy())
