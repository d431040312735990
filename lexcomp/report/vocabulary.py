"""The words that the page can look up: those that are frequent, and that many documents and authors use."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from lexcomp.analysis.corpus import Corpus, is_large
from lexcomp.analysis.stretches import Stretch, cell_rows, cells, of_forms
from lexcomp.machine import ahead
from lexcomp.model.usage import sum_of
from lexcomp.query.parts import Parts
from lexcomp.report.authorship import LEAST_AUTHORS, by_enough_authors
from lexcomp.report.steps import Steps
from lexcomp.text.lemmas import index_in
from lexcomp.text.numbering import Numbering
from lexcomp.text.tokens import Kind

LEAST_USES, LEAST_DOCUMENTS = 20, 5
_MOST_WORDS, _MOST_COUNTS, _MOST_FORMS = 30_000, 4_000_000, 200_000  # these bound the page's size


class Vocabulary(NamedTuple):
    words: list[str]  # the commonest first
    forms: list[list[tuple[str, int]]]  # each word's, with their uses
    counts: np.ndarray  # (words, steps)
    least_uses: int  # more than LEAST_USES if the page can't hold all such words


class _Tally(NamedTuple):
    lemmas: pa.Array
    forms: pa.Array
    by_step: sp.csr_array  # (lemmas, steps) uses
    by_form: sp.csr_array  # (lemmas, forms) uses
    documents: np.ndarray  # (forms,)
    authors: np.ndarray  # (forms,) at least so many; a document with no author stands for one of its own


def vocabulary(corpus: Corpus, steps: Steps, findings: Collection[str], ignored: Collection[str]) -> Vocabulary:
    """`findings` are named in the page anyway, so they are always kept."""
    parts = corpus.parts
    if not parts.all:
        return Vocabulary([], [], np.zeros((0, 0), int), LEAST_USES)
    room = min(_MOST_WORDS, _MOST_COUNTS // steps.size)
    least, common = _commonest(corpus, room, findings) if is_large(parts) else (LEAST_USES, None)
    tally = _tally(parts, steps, common)
    uses = tally.by_step.sum(axis=1)
    is_finding, is_ignored = (index_in(tally.lemmas, pa.array([*w], pa.string())) >= 0 for w in (findings, ignored))
    frequent = (uses >= least) & (tally.by_form @ (tally.documents >= LEAST_DOCUMENTS) > 0) & ~is_ignored
    least = _least(uses[frequent], room, least)
    shown = frequent & (uses >= least)
    doubtful = np.flatnonzero(shown & (tally.by_form @ (tally.authors >= LEAST_AUTHORS) == 0))
    shown[doubtful] = by_enough_authors(parts, tally.lemmas.take(doubtful))
    rows = np.flatnonzero(shown | is_finding)
    rows = rows[pc.sort_indices(tally.lemmas.take(rows)).to_numpy()]
    rows = rows[np.argsort(-uses[rows], kind="stable")]
    words = tally.lemmas.take(rows).to_pylist()
    return Vocabulary(words, _forms(tally.by_form[rows].tocoo(), tally.forms), tally.by_step[rows].toarray(), least)


def _least(uses: np.ndarray, room: int, floor: int) -> int:
    """The fewest uses at which no more than `room` words are left."""
    return max(floor, int(np.sort(uses)[-room - 1]) + 1) if len(uses) > room else floor


def _commonest(corpus: Corpus, room: int, findings: Collection[str]) -> tuple[int, pa.Array]:
    """The content words that have a chance of a place, so that a large corpus's rare ones are never tallied."""
    tables = (corpus.frequencies, corpus.names)
    words, uses = np.concatenate([one.words for one in tables]), np.concatenate([one.overall for one in tables])
    least = _least(uses, room, max(LEAST_USES, int(uses.min())))
    joined = [word for pair in corpus.parts.recipe.phrases for word in pair]  # the model counts these as one
    return least, pa.array([*words[uses >= least], *findings, *joined], pa.string())


def _forms(by_form: sp.coo_array, names: pa.Array) -> list[list[tuple[str, int]]]:
    table = pa.table({"row": by_form.row, "form": names.take(by_form.col), "uses": by_form.data})
    commonest = table.sort_by([("uses", "descending"), ("form", "ascending")]).slice(0, _MOST_FORMS)
    forms: list[list[tuple[str, int]]] = [[] for _ in range(by_form.shape[0])]
    for row, form, uses in zip(*commonest.to_pydict().values(), strict=True):
        forms[row].append((form, uses))
    return forms


def _tally(parts: Parts, steps: Steps, common: pa.Array | None) -> _Tally:
    def read(stretch: Stretch) -> pa.Table:
        table = stretch.table(parts)
        if common is None:
            return table
        return table.filter((table["kind"].to_numpy() != Kind.CONTENT) | (index_in(table["lemma"], common) >= 0))

    lemmas, forms = Numbering(), Numbering()
    by_form, tallies = sp.csr_array((0, 0), dtype=np.int64), np.zeros((3, 0), np.int64)
    by_step: dict[int, sp.csr_array] = {}  # by a stretch's first step: adding all to one table would be quadratic
    for stretch, table in zip(every := of_forms(parts), ahead(read, every), strict=True):
        lemma, form, rows = lemmas.of(table["lemma"]), forms.of(table["key"]), cell_rows(table)
        uses, first = cells(table, "count").astype(np.int64), int(steps.of(stretch.own[0].unit))
        own = sp.csr_array((uses, (lemma.take(rows), steps.of(cells(table, "unit")))), (len(lemmas), steps.size))
        by_step[first] = _added(by_step[first], own) if first in by_step else own
        uses = np.bincount(rows, uses, len(table)).astype(np.int64)
        by_form = _added(by_form, sp.csr_array((uses, (lemma, form)), (len(lemmas), len(forms))))
        documents, anonymous, in_one_part = tallies = np.pad(tallies, [(0, 0), (0, len(forms) - tallies.shape[1])])
        np.add.at(documents, form, table["documents"].to_numpy().astype(np.int64))
        np.add.at(anonymous, form, table["anonymous"].to_numpy().astype(np.int64))
        np.maximum.at(in_one_part, form, table["authors"].to_numpy().astype(np.int64))
    for own in by_step.values():
        own.resize((len(lemmas), steps.size))
    total = sum_of([*by_step.values()])
    return _Tally(lemmas.strings, forms.strings, total, by_form, documents, anonymous + in_one_part)


def _added(smaller: sp.csr_array, larger: sp.csr_array) -> sp.csr_array:
    smaller.resize(larger.shape)
    return smaller + larger
