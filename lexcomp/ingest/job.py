"""Adding documents to a store. With nothing new it returns before Spark or the array libraries load."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.ingest import limits, sources
from lexcomp.ingest.configuration import settings_for, to_store
from lexcomp.ingest.counts import Ingested
from lexcomp.ingest.sources import Found, Frame, Location, Stamps
from lexcomp.settings import Layer, Settings
from lexcomp.spark.tasks import Cluster
from lexcomp.store import ledger
from lexcomp.store.commits import Store, attempt
from lexcomp.store.ledger import SourceFile

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def ingest(
    locations: Sequence[Location] | Frame,
    store: Location,
    chosen: Layer,
    *,
    rebuild: bool = False,
    refusal: str | None = None,
    session: SparkSession | None = None,
    meanwhile: Callable[[], None] = lambda: None,
    undated: Settings | None = None,
) -> Ingested:
    """With a `refusal`, that message is raised instead of replacing documents. `meanwhile` runs while Spark starts.

    For a store that only compares communities, the files are read by the settings `undated`, all into one unit.
    """
    paths, frame = ([], locations) if isinstance(locations, Frame) else (locations, None)
    job = _Job(paths, frame, chosen, rebuild, refusal, session, meanwhile, undated)
    return attempt(store, job.run, create=bool(locations))


@dataclass(frozen=True)
class _Job:
    paths: Sequence[Location]
    frame: Frame | None
    chosen: Layer
    rebuild: bool
    refusal: str | None
    session: SparkSession | None
    meanwhile: Callable[[], None]
    undated: Settings | None

    def run(self, store: Store) -> Ingested:
        manifest, known = store.manifest, ledger.sources(store)
        settings = settings_for(manifest, self.chosen, rebuild=self.rebuild)
        stamps = Stamps(settings, self.chosen, store, known)
        store.sweep()
        found, passed_over = sources.find(self.paths, settings, store.url, lambda file: stamps.path(file.url) in known)
        result, new = Ingested(manifest.version, files_passed_over=passed_over), []
        for one in found:
            if not stamps.is_known(stamp := stamps(one)):
                new.append((one, stamp))
            elif error := known[stamp.path].error:
                result.files_failed[one.file.url] = error.replace("{file}", one.file.url)
            else:
                result.files_unchanged += 1
        remembered = to_store(manifest, self.chosen, settings)
        same_tables = not manifest.version or (remembered == manifest.settings and not settings.phrases.refresh)
        if new or self.frame or self.rebuild or not same_tables:
            with store.lease(), self._naming_the_frame(store, result):
                store = self._update(store, settings, known, stamps, new, result)
        elif manifest.version:
            store.collect_garbage()  # what a run killed just after its commit left behind
        if not store.manifest.version and result.files_failed:
            raise InputError(next(iter(result.files_failed.values())))
        return finished(result, store)

    def _update(
        self,
        store: Store,
        settings: Settings,
        known: dict[str, SourceFile],
        stamps: Stamps,
        unknown: list[tuple[Found, SourceFile]],
        result: Ingested,
    ) -> Store:
        cluster = Cluster(settings.spark, self.session)
        if not any(source.own for source in known.values()):  # or a file may have settings of its own
            sizes = {source.size for source in known.values()}  # a file that was only moved is not judged again
            if not any(found.file.size in sizes for found, _ in unknown):
                limits.refuse_early([found for found, _ in unknown], self.undated or settings, not self.undated)
        if len(unknown) > 200 or sum(found.file.size for found, _ in unknown) > 1 << 20:
            cluster.warm_up()  # a small source is checked first, so that a mistake shows at once
        from lexcomp.ingest import changes, probing, undating

        new = [probing.New(*one) for one in unknown]
        if self.frame:
            pieces, content = self.frame.write(f"{store.staging}/frame", cluster)
            found = Found(File(path := self.frame.path, 0, 0), path)
            new.append(probing.New(found, stamps(found)._replace(content=content), tuple(pieces)))
        probes = probing.probe(new, known, stamps, self.undated or settings, cluster, store.scratch, not self.undated)
        if self.undated:
            new = [*map(undating.known_by_name, new, probes)]
        changed = changes.changes(new, probes, known, stamps, settings.text.posts)
        if changed.retired and self.refusal:
            raise InputError(self.refusal)
        if changed.reads:
            cluster.warm_up()
            self.meanwhile()
        from lexcomp.ingest.reading import read
        from lexcomp.ingest.update import Update

        update = Update(store, settings, cluster, result, self.undated)
        draft = read(update, changed, known, to_store(store.manifest, self.chosen, settings), self.rebuild)
        return update.commit(draft) if draft else store

    @contextlib.contextmanager
    def _naming_the_frame(self, store: Store, result: Ingested) -> Iterator[None]:
        """Messages speak of the frame, not of the files that it was written to."""

        def named(message: str) -> str:
            piece = re.escape(f"{store.staging}/frame/") + r"\S*?\.parquet"
            return re.sub(piece, self.frame.path, message) if self.frame else message

        try:
            yield
        except InputError as error:
            error.args = (named(str(error)),)
            raise
        result.files_failed = {url: named(error) for url, error in result.files_failed.items()}


def finished(result: Ingested, store: Store) -> Ingested:
    result.version = store.manifest.version
    result.documents = sum(part.rows - part.duplicates for part in store.manifest.parts)
    result.lemmas = sum(part.tokens for part in store.manifest.parts)
    return result
