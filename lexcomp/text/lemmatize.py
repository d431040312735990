"""Documents to tokens and content lemmas: raw text, tagged tokens, or text that is lemmas already."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.settings import Settings
from lexcomp.text import cleaning, headlines, posts
from lexcomp.text.known import Known
from lexcomp.text.lemmas import ADJACENT, Lemmas, pack, unpack
from lexcomp.text.lexicon import Lexicon
from lexcomp.text.repairs import repaired
from lexcomp.text.strings import Strings, split
from lexcomp.text.tokens import Tokens
from lexcomp.text.trained import tag

OVERLONG = f"strings over {cleaning.MAX_STRING_BYTES:,} bytes"


class Lemmatizer:
    def __init__(self, settings: Settings) -> None:
        self._text, self._lexicon = settings.text, Lexicon(settings)
        self._known: dict[str, Known] = {}

    def __call__(self, documents: pa.Table, dropped: Counter[str]) -> Iterator[pa.Table]:
        """A table for each tagset among the documents, with `tokens`, `words`, `lemmas`, `flags` and `text_key`.

        Tokenized text gets no `tokens`, as they would only repeat its lemmas.
        """
        tagsets = pc.unique(documents["tagset"]).to_pylist()
        for tagset in tagsets:
            table = documents
            if len(tagsets) > 1:
                table = table.filter(pc.field("tagset") == tagset if tagset else pc.field("tagset").is_null())
            strings = Strings(*unpack(table["tagged"])) if tagset else self._strings(table["text"])
            overlong = pc.greater(pc.binary_length(strings.distinct), cleaning.MAX_STRING_BYTES)
            if overlong.true_count:
                dropped[OVERLONG] += int(overlong.to_numpy(False).take(strings.ids).sum())
                strings = strings.replaced(_alone(pc.if_else(overlong, "…\t\t" if tagset else "", strings.distinct)))
            keys = table["text_key"] if "text_key" in table.column_names else pa.nulls(len(table), pa.int64())
            if self._text.posts and tagset:
                keys = posts.text_keys(*strings)
            elif self._text.posts:
                alike = strings._replace(distinct=posts.anonymous(strings.distinct))
                keys = posts.text_keys(posts.cleaned(alike.distinct), *strings[1:])
                strings = strings if self._text.tokenized or self._text.pipeline else alike
            if self._text.tokenized and not tagset:
                lemmas = _as_given(*strings)
                lists, words = no_tokens(len(table)), np.diff(lemmas.bounds)
            else:
                tokens, lists = self._tokens(tagset, strings)
                by_case = not (tagset or self._text.pipeline)
                lemmas, words = tokens.lemmas(capitals=by_case), tokens.words()
                if by_case:
                    lemmas = headlines.discounted(lemmas, tokens, self._text.language)
            kept = table.drop_columns(["tagged"])
            added = {"tokens": lists, "words": words.astype(np.int32), "text_key": keys} | lemmas.columns()
            yield pa.table(dict(zip(kept.column_names, kept.columns, strict=True)) | added)

    def _strings(self, texts: pa.ChunkedArray) -> Strings:
        return split(pa.chunked_array([repaired(chunk, self._text) for chunk in texts.chunks], texts.type))

    def _tokens(self, tagset: str | None, strings: Strings) -> tuple[Tokens, pa.Array]:
        if tagset:
            return self._by(tagset, partial(self._lexicon.tagged, tagset)).tokens(strings)
        if self._text.pipeline:
            tagged = tag(self._text.pipeline, *strings, self._text.posts)
            return self._by("in context", self._lexicon.in_context).tokens(Strings(*unpack(tagged)))
        return self._by("raw", self._lexicon.raw).tokens(strings)

    def _by(self, name: str, analyse: Callable[[str], str]) -> Known:
        return self._known.get(name) or self._known.setdefault(name, Known(analyse))


def lemmatizer(settings: Settings) -> Lemmatizer:
    """A worker's lemmatizer. It outlives the task, and with it the loaded models and the strings it has seen."""
    return _lemmatizer(settings.model_dump_json(include={"text": True, "source": {"tagset"}}))


@lru_cache(maxsize=2)
def _lemmatizer(settings: str) -> Lemmatizer:
    return Lemmatizer(Settings.model_validate_json(settings))


def no_tokens(documents: int) -> pa.Array:
    return pack(pa.array([], pa.string()), np.zeros(0, np.int32), np.zeros(documents + 1, np.int64))


def _alone(strings: pa.Array) -> pa.Array:
    """Each string as a list of one."""
    return pa.ListArray.from_arrays(np.arange(len(strings) + 1, dtype=np.int32), strings)


def _as_given(strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> Lemmas:
    flags = np.full(len(ids), ADJACENT, np.uint8)
    flags[bounds[bounds < len(ids)]] = 0
    return Lemmas(strings, ids, bounds, flags)
