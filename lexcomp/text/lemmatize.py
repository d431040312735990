"""Documents to content lemmas: raw text, tagged tokens, or text that is lemmas already."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.settings import Settings
from lexcomp.text import cleaning
from lexcomp.text.lemmas import ADJACENT, AFTER_HOLE, CAPITAL, LISTS, Lemmas, pack, split, unpack
from lexcomp.text.lexicon import IS_HOLE, Entry, Lexicon
from lexcomp.text.posts import cleaned, text_keys
from lexcomp.text.trained import tag

OVERLONG = f"strings over {cleaning.MAX_STRING_BYTES:,} bytes"
_MOST_STRINGS = 1_000_000  # entries that a worker remembers


class Lemmatizer:
    def __init__(self, settings: Settings) -> None:
        self._text, self._lexicon = settings.text, Lexicon(settings)
        self._entries: dict[str | None, dict[str, Entry]] = {}

    def __call__(self, documents: pa.Table, dropped: Counter[str]) -> Iterator[pa.Table]:
        """The documents with `lemmas`, `flags`, `offsets` and `text_key` added: a table for each tagset among them."""
        tagsets = pc.unique(documents["tagset"]).to_pylist()
        for tagset in tagsets:
            table = documents
            if len(tagsets) > 1:
                table = table.filter(pc.field("tagset") == tagset if tagset else pc.field("tagset").is_null())
            strings, ids, bounds = unpack(table["tagged"] if tagset else split(table["text"]))
            added = {"tagged": pack(strings, ids, bounds) if tagset else pa.nulls(len(table), LISTS)}
            overlong = pc.greater(pc.binary_length(strings), cleaning.MAX_STRING_BYTES)
            if overlong.true_count:
                dropped[OVERLONG] += int(overlong.to_numpy(False).take(ids).sum())
                strings = pc.if_else(overlong, "_\t\t" if tagset else "", strings)
            bare = cleaned(strings) if self._text.posts and not tagset else strings
            added["text_key"] = text_keys(bare, ids, bounds) if self._text.posts else pa.nulls(len(table), pa.int64())
            if tagset:
                lemmas = self._expand(tagset, strings, ids, bounds)
            elif self._text.tokenized:
                lemmas = _as_given(strings, ids, bounds)
            elif self._text.pipeline:
                lemmas = self._in_context(bare, ids, bounds)
            else:
                lemmas = self._expand(None, bare, ids, bounds)
            kept = table.drop_columns(["tagged"])
            yield pa.table(dict(zip(kept.column_names, kept.columns, strict=True)) | added | lemmas.columns())

    def _in_context(self, strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> Lemmas:
        assert self._text.pipeline
        tokens, origins = tag(self._text.pipeline, strings, ids, bounds)
        tokens, ids, bounds = unpack(tokens)
        lemmas = self._expand("universal", tokens, ids, bounds)
        assert lemmas.offsets is not None
        offsets = origins[lemmas.offsets + bounds[lemmas.documents()]]
        return Lemmas(lemmas.words, lemmas.ids, lemmas.bounds, lemmas.flags, offsets)

    def _expand(self, tagset: str | None, strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> Lemmas:
        known = self._entries.setdefault(tagset, {})
        if len(known) > _MOST_STRINGS:
            known.clear()
        analyse: Callable[[str], Entry] = partial(self._lexicon.tagged, tagset) if tagset else self._lexicon.raw
        distinct = strings.dictionary_encode()  # cleaning makes many strings equal
        entries = [known.get(s) or known.setdefault(s, analyse(s)) for s in distinct.dictionary.to_pylist()]
        if len(entries) < len(strings):
            ids = distinct.indices.to_numpy().take(ids)
        return _gather(entries, ids, bounds)


def lemmatizer(settings: Settings) -> Lemmatizer:
    """A worker's lemmatizer. It outlives the task, and with it the loaded models and the strings it has seen."""
    return _lemmatizer(settings.model_dump_json(include={"text": True, "source": {"tagset"}}))


@lru_cache(maxsize=2)
def _lemmatizer(settings: str) -> Lemmatizer:
    return Lemmatizer(Settings.model_validate_json(settings))


def _as_given(strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> Lemmas:
    empty = pc.equal(strings, "")
    if empty.true_count:
        gone = np.flatnonzero(empty.to_numpy(False).take(ids))
        ids, bounds = np.delete(ids, gone), bounds - np.searchsorted(gone, bounds)
    flags = np.full(len(ids), ADJACENT, np.uint8)
    flags[bounds[bounds < len(ids)]] = 0
    return Lemmas(strings, ids, bounds, flags)


def _gather(entries: list[Entry], ids: np.ndarray, bounds: np.ndarray) -> Lemmas:
    """Replace each string of a stream by the lemmas of its entry."""
    lemmas, flags, endings = (list(map(itemgetter(field), entries)) for field in range(3))
    sizes = np.fromiter(map(len, lemmas), np.int32, len(entries))
    words = pa.array(list(chain.from_iterable(lemmas)), pa.string()).dictionary_encode()
    own_flags, ends = np.fromiter(chain.from_iterable(flags), np.uint8), np.array(endings, np.uint8)

    positions = np.flatnonzero((sizes > 0).take(ids))
    strings = ids.take(positions)
    before = ends.take(ids.take(positions - 1)) | np.uint8(CAPITAL)
    starts = np.searchsorted(positions, bounds)
    opens = starts[starts < len(positions)]
    before[opens[positions[opens] == bounds[: len(opens)]]] = CAPITAL
    pieces = (np.cumsum(sizes) - sizes).take(strings)

    several = np.flatnonzero((sizes > 1).take(strings))
    if len(several):  # few strings hold more than one lemma, so the others are inserted
        more = sizes.take(strings[several]) - 1
        at = np.repeat(several, more)
        nth = np.arange(len(at)) - np.repeat(np.cumsum(more) - more, more) + 1
        pieces, positions = np.insert(pieces, at + 1, pieces[at] + nth), np.insert(positions, at + 1, positions[at])
        before, starts = np.insert(before, at + 1, 0xFF), np.searchsorted(positions, bounds)
    found = own_flags.take(pieces) & before
    if (ends & IS_HOLE).any():
        after = np.searchsorted(positions, np.flatnonzero((ends & IS_HOLE > 0).take(ids)))
        found[after[after < len(found)]] |= AFTER_HOLE
    offsets = positions - np.repeat(bounds[:-1], np.diff(starts))
    return Lemmas(words.dictionary, words.indices.to_numpy().take(pieces), starts.astype(np.int64), found, offsets)
