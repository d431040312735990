"""From targets to their outcomes: one pass over the text for topics, then each onset's space."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
import xxhash
from threadpoolctl import threadpool_limits

from lexcomp import progress
from lexcomp.analysis.corpus import is_large
from lexcomp.analysis.topics import observe_usage
from lexcomp.machine import cores, threaded
from lexcomp.model import outcomes, placebos
from lexcomp.model.frequencies import Change, Frequencies, Spans
from lexcomp.model.targets import Target
from lexcomp.model.usage import Question, Usage
from lexcomp.query.parts import Parts
from lexcomp.settings import Settings
from lexcomp.settings.fingerprint import fingerprint
from lexcomp.spark.shuffle import hashes
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.store import derived
from lexcomp.text.lemmas import index_in

if TYPE_CHECKING:
    from lexcomp.model.onset import Onset

R = TypeVar("R")
_ONSETS_A_TASK = 64  # a task first reads two whole spans, so it should go on to slide them a good way
# These settings act after an onset is solved, or only choose the words that its key lists anyway.
_AFTER_OR_BEFORE = (
    *("regression", "flags", "words.ignore", "words.names", "words.name_share"),
    *(f"targets.{key}" for key in ("min_change", "min_count", "min_spread", "max_peak", "min_user_ratio")),
)


class Outcomes(NamedTuple):
    table: pa.Table  # see lexcomp.model.outcomes
    keys: list[str]  # each onset's name in the cache
    reused: int


@dataclass(frozen=True)
class Study:
    """A corpus under one choice of settings, cut down to the words that can matter."""

    parts: Parts
    frequencies: Frequencies
    settings: Settings

    @classmethod
    def of(cls, parts: Parts, frequencies: Frequencies, settings: Settings, asked: Iterable[str] = ()) -> Study:
        wanted = frequencies.overall * outcomes.RARE_SHARE >= settings.min_vocabulary
        wanted[[row for word in asked if (row := frequencies.find(word)) is not None]] = True
        return cls(parts, frequencies.select(wanted), settings)

    @cached_property
    def words(self) -> pa.Array:
        return pa.array(self.frequencies.words, pa.string())

    @cached_property
    def _hashes(self) -> np.ndarray:
        return hashes(self.words)

    def questions(self, targets: Iterable[Target]) -> list[Question]:
        """One for each onset, in order."""
        by_onset = defaultdict(list)
        for target in targets:
            by_onset[target.spans].append(self.frequencies.find(target.word))
        floor, questions = self.settings.min_vocabulary, []
        for spans, rows in sorted(by_onset.items()):
            change, ids = Change(self.frequencies, spans), np.sort(np.array(rows))
            vocabulary = np.flatnonzero(change.count1 + change.count2 >= floor)
            questions.append(Question(spans, ids, vocabulary, placebos.choose(change, ids, floor)))
        return questions

    def outcomes(
        self,
        targets: Iterable[Target],
        workers: Workers,
        *,
        cache: bool = True,
        neighbours: bool = False,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Outcomes:
        """The outcomes, from the cache where an onset's inputs haven't changed. `neighbours` adds the full lists."""
        questions, store = self.questions(targets), self.parts.store
        columns = [name for name in outcomes.SCHEMA.names if neighbours or name not in outcomes.NEIGHBOURS]
        keys = [self._key(question) for question in questions]
        tables = {key: table for key in keys if cache and (table := derived.load(store, key, columns)) is not None}
        reused, pending = len(tables), [(key, q) for key, q in zip(keys, questions, strict=True) if key not in tables]
        if pending:
            workers.warm_up()
            meanwhile()
            usages = observe_usage(self.parts, self.words, [q for _, q in pending], self.settings.topic.window, workers)
            work = [(key if cache else None, q, usage) for (key, q), usage in zip(pending, usages, strict=True)]
            if is_large(self.parts) if (asked := self.settings.spark.distribute) is None else asked:
                groups = share_out(work, [1] * len(work), workers.tasks_for(len(work), _ONSETS_A_TASK))
                shares = [(self._within(group[0][1].spans, group[-1][1].spans), group) for group in groups]
                done = workers.map("Onsets", partial(_solve_share, columns), shares, store.scratch)
                solved = [table for group in done for table in group]
            else:
                solved = self._solve(columns, threaded, work)
            tables |= {key: table for (key, _), table in zip(pending, solved, strict=True)}
        schema = pa.schema(outcomes.SCHEMA.field(name) for name in columns)
        return Outcomes(pa.concat_tables([schema.empty_table(), *(tables[k].cast(schema) for k in keys)]), keys, reused)

    def each_onset(
        self, questions: Sequence[Question], function: Callable[[int, Onset], R], mapper: Callable = threaded
    ) -> list[R]:
        """`function(index, onset)` for each question, an onset a core. Only the units in reach are in memory."""
        from lexcomp.model.onset import Onset, words_needed

        needed = np.zeros(len(self.words), bool)
        for question in questions:
            needed |= words_needed(Change(self.frequencies, question.spans), self.settings.min_vocabulary)
            needed[question.targets] = True
        matrices = UnitMatrices(self, needed, 2 * max(q.spans.length for q in questions) + 2 * cores())

        def one(index: int) -> R:
            spans = questions[index].spans
            t1, t2 = matrices.around(spans)
            return function(index, Onset(self.frequencies, spans, t1, t2, self.settings))

        found = []
        with threadpool_limits(1), progress.stage("Onsets", len(questions)) as update:
            for result in mapper(one, range(len(questions))):
                found.append(result)
                update(len(found))
        return found

    def _solve(
        self, columns: list[str], mapper: Callable, work: list[tuple[str | None, Question, Usage]]
    ) -> list[pa.Table]:
        def solve(index: int, onset: Onset) -> pa.Table:
            key, question, usage = work[index]
            table = outcomes.as_table(onset.outcomes(question, usage), self.frequencies.words)
            if key:
                derived.save(self.parts.store, key, table)
            return table.select(columns)

        return self.each_onset([question for _, question, _ in work], solve, mapper)

    def _within(self, first: Spans, last: Spans) -> Study:
        """What a task needs for the onsets from one to another."""
        return replace(self, frequencies=self.frequencies.within(range(first.both.start, last.both.stop)))

    def _key(self, question: Question) -> str:
        spans, settings = question.spans, self.settings
        # Which words are masked depends on the whole store, and shows in the spans' words and totals.
        present = np.flatnonzero(self.frequencies.count(spans.both) * outcomes.RARE_SHARE >= settings.min_vocabulary)
        # The store's units lead the name, so that deleting a post drops only the onsets that counted it.
        first, last = settings.calendar.stored(spans.both[0])[0], settings.calendar.stored(spans.both[-1])[-1]
        return f"{first}_{last}-" + fingerprint(
            settings,
            spans,
            astuple(self.parts.recipe),
            [self.parts.key(part) for part in self.parts.within(spans.both)],
            self.frequencies.totals[self.frequencies.columns(spans.both)].tolist(),
            [xxhash.xxh3_128_hexdigest(self._hashes[rows].data) for rows in (question.targets, present)],
            settings.min_vocabulary,
            but=_AFTER_OR_BEFORE,
        )


def _solve_share(columns: list[str], share: tuple[Study, list[tuple[str | None, Question, Usage]]]) -> list[pa.Table]:
    return share[0]._solve(columns, map, share[1])


class UnitMatrices:
    """Each unit's co-occurrence among the needed words, as an upper triangle, held until the spans have slid past."""

    def __init__(self, study: Study, needed: np.ndarray, most: int) -> None:
        self._study, self._most = study, most
        self._ids, self._words = np.append(np.flatnonzero(needed), -1), study.words.filter(needed)
        self._held: dict[int, tuple[threading.Lock, list[sp.csr_array]]] = {}
        self._lock = threading.Lock()

    def around(self, spans: Spans) -> Iterator[list[sp.csr_array]]:
        """The matrices of `t1`, then those of `t2`."""
        for unit in self._study.frequencies.held(spans.both).tolist():
            self._get(unit, wait=False)  # leave a unit that another thread is reading, and read the next
        # The order of addition decides the rounding, so falling words take the units backwards, as they do time.
        return (self.of(span)[:: -1 if spans.falling else 1] for span in (spans.t1, spans.t2))

    def of(self, span: range) -> list[sp.csr_array]:
        return [self._get(unit, wait=True)[0] for unit in self._study.frequencies.held(span).tolist()]

    def _get(self, unit: int, wait: bool) -> list[sp.csr_array]:
        with self._lock:
            lock, slot = self._held.setdefault(unit, (threading.Lock(), []))
            while len(self._held) > self._most:
                del self._held[min(other for other in self._held if other != unit)]
        if lock.acquire(wait):
            try:
                if not slot:
                    slot.append(self._read(unit))
            finally:
                lock.release()
        return slot

    def _read(self, unit: int) -> sp.csr_array:
        from lexcomp.model import sparse

        study, total = self._study, None
        everything = np.arange(len(study.words))
        for part in study.parts.by_unit[unit]:
            words, pairs = study.parts.pairs(part, study.settings.space.window)
            matrix = sparse.triangle(pairs, self._ids[index_in(words, self._words)], len(everything))
            total = matrix if total is None else sparse.add([total, matrix], everything, everything)
        return total
