"""The first Spark stage: read splits, lemmatize their documents and stage them by unit."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lexcomp import readers
from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.ingest import origins
from lexcomp.ingest.accounts import Accounts
from lexcomp.ingest.configuration import with_own
from lexcomp.ingest.resemblance import text_keys
from lexcomp.ingest.restoring import restored
from lexcomp.ingest.staging import Chunk, Stager
from lexcomp.ingest.undating import undated
from lexcomp.readers import archives
from lexcomp.readers.contract import Batch, Reject, Split
from lexcomp.settings import Settings
from lexcomp.spark.executor import is_retried
from lexcomp.store import documents
from lexcomp.store.ledger import Own
from lexcomp.store.pseudonyms import Pseudonyms
from lexcomp.text.lemmatize import lemmatizer, no_tokens

_BATCH_BYTES, _POSTS_BYTES = 12 << 20, 32 << 20  # posts have more distinct strings, which each batch must look up


class Assigned(NamedTuple):
    source: int
    split: Split
    file: File  # the split's file, or the zip that this is in
    own: Own


@dataclass
class Tally:
    """What became of one file's records."""

    documents: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    rejects: list[Reject] = field(default_factory=list)
    units: set[int] = field(default_factory=set)
    dates: dict[str, origins.Dated] = field(default_factory=dict)
    deleted_posts: list[str] = field(default_factory=list)
    deleted_authors: list[int] = field(default_factory=list)
    error: str | None = None

    @property
    def records(self) -> int:
        dropped = sum(count for reason, count in self.dropped.items() if not reason.startswith("token"))
        return self.documents + dropped + len(self.rejects) + len(self.deleted_posts) + len(self.deleted_authors)

    def add(self, other: Tally) -> None:
        self.documents += other.documents
        if other.dropped:
            self.dropped += other.dropped
        self.rejects += other.rejects
        self.units |= other.units
        for origin, dated in other.dates.items():
            origins.add(self.dates, origin, dated)
        self.deleted_posts += other.deleted_posts
        self.deleted_authors += other.deleted_authors
        self.error = self.error or other.error


@dataclass
class Staged:
    chunks: list[Chunk]
    tallies: dict[int, Tally]  # by source id
    dropped: Counter[str]  # strings, not records


@dataclass(frozen=True)
class Tokenizing:
    settings: Settings
    pseudonyms: Pseudonyms
    scratch: str
    forgotten: frozenset[str] = frozenset()  # the made ids among the tombstones
    undated: Settings | None = None  # what the files are read by, if their dates are not wanted

    def read(self, work: list[Assigned]) -> Staged:
        tallies = {one.source: Tally() for one in work}
        runs = groupby(work, lambda one: (one.own, one.source if self.settings.text.posts else None))
        read = (table for _, run in runs for table in self._unless_bad(list(run), tallies))
        return self._stage(self._pseudonymous(_tallied(t, tallies) for t in _regroup(read, self.settings)), tallies)

    def documents(self, split: Split, tally: Tally) -> Iterator[pa.Table]:
        """One split's documents, as `analysed` takes them."""
        read = self._read([(0, split)], self.settings, {0: tally})
        return self._pseudonymous(_tallied(table, {0: tally}) for table in read)

    def redo(self, was_tokenized: bool, stored: list[Chunk]) -> Staged:
        """Stage stored documents again, from their text."""
        tables = (restored(chunk.read(), self.settings.text, was_tokenized) for chunk in stored)
        return self._stage((documents.having(t, duplicate=np.zeros(len(t), bool)) for t in tables), {})

    def _unless_bad(self, work: list[Assigned], tallies: dict[int, Tally]) -> Iterator[pa.Table]:
        """A bad file of posts fails alone, so `work` is then one file's."""
        try:
            yield from self._read(self._opened(work), with_own(self.undated or self.settings, work[0].own), tallies)
        except (InputError, OSError) as error:
            if not self.settings.text.posts or is_retried(error):
                raise
            tallies[work[0].source].error = str(error)

    def _opened(self, work: list[Assigned]) -> Iterator[tuple[int, Split]]:
        """Each split with its source. A zip is opened once for all its members."""
        for file, run in groupby(work, lambda one: one.file):
            if not archives.is_zip(file):
                yield from ((one.source, one.split) for one in run)
                continue
            by_url = defaultdict(list)
            for one in run:
                by_url[one.split.file.url].append(one)
            for member in archives.unpacked(file, self.undated or self.settings, only=by_url):
                yield from ((one.source, replace(one.split, file=member)) for one in by_url.pop(member.url, ()))
            if by_url:
                raise InputError(f"{file.url}: the file changed while it was being read. Run again.")

    def _read(
        self, splits: Iterable[tuple[int, Split]], settings: Settings, tallies: dict[int, Tally]
    ) -> Iterator[pa.Table]:
        for batch, owners in readers.read_together(splits, settings):
            table = batch.documents
            if isinstance(owners, int):
                self._account(batch, tallies[owners])
            sources = np.full(len(table), owners)
            if self.settings.text.posts and (retweets := table["retweet"].fill_null(False).to_numpy()).any():
                for source, count in zip(*np.unique(sources[retweets], return_counts=True), strict=True):
                    tallies[source].dropped["retweet"] += int(count)
                table, sources = table.filter(~retweets), sources[~retweets]
            if len(table):
                table = table.append_column("source", pa.array(sources))
                yield undated(table, self.settings) if self.undated else table

    def _account(self, batch: Batch, tally: Tally) -> None:
        tally.rejects += batch.rejects
        tally.dropped += batch.dropped
        if self.settings.text.posts:
            tally.deleted_posts += map(self.pseudonyms.post_id, batch.deleted_posts)
            tally.deleted_authors += map(self.pseudonyms, batch.deleted_accounts)
        elif notices := len(batch.deleted_posts) + len(batch.deleted_accounts):
            tally.dropped["deletion notice, which needs text.posts"] += notices

    def _stage(self, tables: Iterator[pa.Table], tallies: dict[int, Tally]) -> Staged:
        stager, dropped = Stager(self.scratch, self.settings.text.posts), Counter[str]()
        for table in analysed(tables, self.settings, dropped):
            stager.add(table)
        return Staged(stager.finish(), tallies, dropped)

    def _pseudonymous(self, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        accounts = Accounts(self.pseudonyms, ranked=self.settings.text.posts)
        return (self._with_ids(documents.having(table, **accounts.columns(table["author"]))) for table in tables)

    def _with_ids(self, table: pa.Table) -> pa.Table:
        ids = {name: self.pseudonyms.post_ids(table[name]) for name in ("id", "original_id")}
        size = pc.binary_length(table["text"]).fill_null(0).cast(pa.int64())
        table = documents.having(table, duplicate=np.zeros(len(table), bool), size=size, **ids)
        if self.settings.text.posts and table["id"].null_count:
            made = _made_ids(table, "author_rank")
            if self.forgotten:  # format 1 made them from the pseudonym, and its tombstones must go on holding
                old = _made_ids(table, "author")
                made = pc.if_else(pc.is_in(old, pa.array(self.forgotten)), old, made)
            table = documents.having(table, id=pc.coalesce(table["id"], made))
        return table


def analysed(tables: Iterable[pa.Table], settings: Settings, dropped: Counter[str]) -> Iterator[pa.Table]:
    """Documents as the store holds them. What it mustn't keep is gone before anything is written."""
    text, lemmatize = settings.text, lemmatizer(settings)
    for table in _regroup(tables, settings):
        for done in lemmatize(table if text.posts else documents.having(table, text_key=text_keys(table)), dropped):
            hidden = {} if text.keep_text else {"tokens": no_tokens(len(done))}
            if text.tokenized or not text.keep_text:  # tokenized text is its lemmas
                hidden["text"] = pa.nulls(len(done), pa.large_string())
            yield documents.having(done, **hidden).select(documents.SCHEMA.names)


def _tallied(table: pa.Table, tallies: dict[int, Tally]) -> pa.Table:
    groups = table.group_by(["source", "dated_by", "unit"], use_threads=False)
    for row in groups.aggregate([([], "count_all"), ("date", "min"), ("date", "max")]).to_pylist():
        tally = tallies[row["source"]]
        tally.documents += row["count_all"]
        tally.units.add(row["unit"])
        origins.add(tally.dates, row["dated_by"], origins.Dated(row["count_all"], row["date_min"], row["date_max"]))
    return table


def _made_ids(table: pa.Table, author: str) -> pa.Array:
    """For posts that come with no id: their time, and a hash of author and text."""
    rows = zip(*(table[name].to_pylist() for name in ("time", author, "text")), strict=True)
    return pa.array(f"{time:+019}-{xxhash.xxh3_64_hexdigest(f'{who} {text}'.encode())}" for time, who, text in rows)


def _regroup(tables: Iterable[pa.Table], settings: Settings) -> Iterator[pa.Table]:
    """Tables of about one size, so that small files share the cost of a batch and large ones stay bounded."""
    held, size, enough = [], 0, _POSTS_BYTES if settings.text.posts else _BATCH_BYTES
    for table in tables:
        # Tagged text has three times the bytes for the same words.
        weight = table.nbytes - table["tagged"].nbytes * 2 // 3
        pieces = -(-weight // (2 * enough))
        for batch in table.to_batches(-(-len(table) // pieces)) if pieces > 1 else [table]:
            held.append(pa.table(batch))
            if (size := size + weight * len(batch) // max(len(table), 1)) >= enough:
                yield pa.concat_tables(held)
                held, size = [], 0
    if held:
        yield pa.concat_tables(held)
