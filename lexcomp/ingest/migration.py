"""Bringing a store of format 1 to format 2, part by part and in one commit."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from lexcomp import progress
from lexcomp.ingest import restoring, tables, tokenizing
from lexcomp.ingest.configuration import settings_for
from lexcomp.ingest.recipes import stored_recipe
from lexcomp.settings import Settings
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.store import documents, parquet
from lexcomp.store.commits import Store
from lexcomp.store.manifest import FORMAT, Part
from lexcomp.store.tokens import has_text
from lexcomp.text import languages
from lexcomp.text.lemmatize import no_tokens

_STAGE = "Upgrading the store"
_TASK_LOAD = 10_000_000


def migrated(store: Store, workers: Workers | None = None, settings: Settings | None = None) -> Store:
    """The store in today's format. With no workers, it is done in this process. `settings` may bring a tagset."""
    old = store.manifest
    if old.format == FORMAT:
        return store
    settings, fingerprints = settings or settings_for(old, {}), old.fingerprints
    if has_text(old):  # without it, the lemmas stay those of the old rules
        languages.require(settings.text)
        fingerprints = languages.fingerprints(settings.text)
    migrate, parts = partial(_migrate, store, settings), list[Part]()
    if workers is None:
        with progress.stage(_STAGE, len(old.parts)) as update:
            for done, part in enumerate(old.parts, 1):
                parts += migrate([part])
                update(done)
    elif loads := [part.load for part in old.parts]:
        groups = share_out(old.parts, loads, workers.tasks_for(sum(loads), _TASK_LOAD))
        parts = [part for group in workers.map(_STAGE, migrate, groups, store.scratch) for part in group]
    return store.commit(replace(old, format=FORMAT, fingerprints=fingerprints, parts=parts))


def _migrate(store: Store, settings: Settings, parts: list[Part]) -> list[Part]:
    """Each part keeps its documents, and which of them are duplicates."""
    text, recipe, found = settings.text, stored_recipe(store.manifest), []
    for part in parts:
        table = parquet.read(store.path(part.documents))
        if text.keep_text:
            pieces = [*tokenizing.analysed([restoring.restored(table, text, text.tokenized)], settings, Counter())]
        else:
            added = {"tokens": no_tokens(len(table)), "words": _words_at_least(table)}
            table = documents.having(restoring.completed(table, text), **added)
            pieces = [table.select(documents.SCHEMA.names).cast(documents.SCHEMA)]
        with parquet.Writer() as writer:
            table = documents.combine(pieces)
            found.append(tables.write_part(writer, store, table, recipe, text.posts, part.superseded))
    return found


def _words_at_least(table: pa.Table) -> np.ndarray:
    """All that a store without text knows of a document's length is where its last lemma stood."""
    lists = table["offsets"].combine_chunks()
    sizes = table["lemmas"].combine_chunks().value_lengths().to_numpy()
    placed = (sizes > 0) & lists.is_valid().to_numpy(False)
    words = sizes.astype(np.int32)
    words[placed] = lists.values.to_numpy()[lists.offsets.to_numpy()[1:][placed] - 1] + 1
    return np.maximum(words, sizes).astype(np.int32)
