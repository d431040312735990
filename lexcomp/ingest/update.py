"""Bringing a draft's parts in line with its documents, tombstones and recipe, and committing it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lexcomp.errors import InputError
from lexcomp.ingest import recipes, redating, repeats
from lexcomp.ingest.consolidating import Consolidating
from lexcomp.ingest.counts import Ingested
from lexcomp.ingest.deletions import Deletions
from lexcomp.ingest.draft import Draft
from lexcomp.ingest.listed_pairs import unmatched
from lexcomp.ingest.migration import migrated
from lexcomp.ingest.phrase_list import list_phrases
from lexcomp.ingest.recipes import stored_recipe
from lexcomp.settings import Settings
from lexcomp.spark.tasks import Cluster
from lexcomp.store import derived, ledger, parquet, rejects
from lexcomp.store.commits import Overtaken, Store
from lexcomp.store.manifest import FORMAT, Manifest, Part
from lexcomp.store.pseudonyms import KEY_VARIABLE, Pseudonyms


@dataclass
class Update:
    store: Store  # which holds a lease
    settings: Settings
    cluster: Cluster
    result: Ingested  # filled in as the work goes
    undated: Settings | None = None  # what the files are read by, if their dates are not wanted

    def require_format(self) -> None:
        """Migrate an old store in a commit of its own, and start again from that version."""
        if migrated(self.store, self.cluster, self.settings) is not self.store:
            raise Overtaken

    @property
    def pseudonyms(self) -> Pseudonyms:
        pseudonyms = Pseudonyms(self.store.manifest.salt)
        if self.store.manifest.key_check not in ("", pseudonyms.check):
            raise InputError(f"{KEY_VARIABLE} is not what it was when this store was made, so authors wouldn't match.")
        return pseudonyms

    def commit(self, draft: Draft) -> Store:
        """If other runs commit meanwhile, the draft is carried over to their version, so that long work ends."""
        deletions = Deletions(draft.stones)
        while True:
            try:
                if not self.store.is_newest():
                    self.store = self.store.rebased()
                if self.store.manifest is not draft.base:
                    draft.rebase(self.store.manifest, ledger.sources(self.store), self.settings.text.posts)
                return self._commit(draft, deletions)
            except (_Late, FileNotFoundError):
                if self.store.is_newest():
                    raise

    def _commit(self, draft: Draft, deletions: Deletions) -> Store:
        old, posts = draft.base, self.settings.text.posts
        tables = old.tables | deletions.apply(draft, self.store, self.cluster)
        described = replace(old, tables=tables, roles=draft.all_roles(), format=FORMAT, **draft.described)
        store = replace(self.store, manifest=described)
        if not posts:
            self.result.files_replaced += redating.retire(draft, store, self.cluster)
        marks = {} if posts else repeats.mark(draft, store, self.cluster, self.result)
        recipe = recipes.known_recipe(old, self.settings)
        stage = Consolidating(store, self.settings, recipe, draft.withdrawn)
        stage.run(draft, marks, self.cluster)

        parts = draft.all_parts()
        recipe = recipe or recipes.seek_phrases(store, parts, self.settings, self.cluster)
        counted_before = {part.frequencies for part in old.parts} if recipe != stored_recipe(old) else set()
        stale = [part for part in parts if not part.frequencies or part.frequencies in counted_before]
        recounted = {part.documents: part for part in replace(stage, recipe=recipe).recount(stale, self.cluster)}
        parts = [recounted.get(part.documents, part) for part in parts]
        counted = (parquet.read(store.path(part.frequencies), ["word"]) for part in parts)
        self.result.pairs_unmatched = unmatched(store, parts, self.settings, recipe, counted)

        if draft.ledger != draft.base_ledger or "sources" not in tables:
            tables["sources"] = ledger.save(store, draft.ledger)
        if unread := rejects.save(
            store, draft.rejects, draft.ledger.values(), (self.undated or self.settings).text.posts
        ):
            tables["rejects"] = unread
        asked = self.settings.phrases
        phrases = [*map(list, recipe.phrases)] if asked.enabled or asked.refresh or asked.pairs is not None else None
        if deletions.units:
            derived.forget(store, deletions.units)  # first, so that no kill can leave a quotation behind
        manifest = replace(described, tables=tables, parts=parts, merge=[*map(list, recipe.merge)], phrases=phrases)
        try:
            committed = self.store.commit(manifest)
        except Overtaken:
            raise _Late from None
        if phrases is not None and phrases != old.phrases:
            self.result.phrases, self.result.phrases_file = len(phrases), list_phrases(self.store, phrases)
        self._count(old, parts)
        return committed

    def _count(self, old: Manifest, parts: list[Part]) -> None:
        result, before = self.result, {part.frequencies for part in old.parts}
        stored = sum(part.rows for part in parts) - sum(part.rows for part in old.parts)
        result.committed = True
        result.duplicates_added = sum(part.duplicates for part in parts) - sum(part.duplicates for part in old.parts)
        result.documents_added = stored - result.duplicates_added
        if self.settings.text.posts:
            result.repeats = max(result.documents_read - max(stored, 0), 0)
        result.units_written = len({part.unit for part in parts if part.frequencies not in before})


class _Late(Overtaken):
    """Another run took the version's number, though the draft may still be good."""
