"""The Spark stage that reads the text once for every onset's topic rows and evidence."""

from collections import defaultdict
from functools import partial

import numpy as np
import pyarrow as pa

from lexcomp.machine import ahead
from lexcomp.model.usage import Passage, Question, Usage, observe
from lexcomp.query.parts import Parts
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.store.manifest import Part
from lexcomp.text.lemmas import Lemmas, index_in

_TASK_TOKENS = 30_000_000
_PENDING = 16  # a task adds up an onset's answers whenever it holds this many


def read_text(parts: Parts, part: Part, words: pa.Array) -> Passage:
    """A part's tokens as ids into `words`."""
    return as_text(part.unit, *parts.read(part, ["author"], ordered=False), words)


def as_text(unit: int, lemmas: Lemmas, table: pa.Table, words: pa.Array) -> Passage:
    ids = index_in(lemmas.words, words, missing=len(words)).take(lemmas.ids)
    authors: np.ndarray = table["author"].fill_null(0).to_numpy()
    return Passage(unit, ids, len(words), lemmas.starts(), lemmas.bounds, authors)


def observe_usage(
    parts: Parts, words: pa.Array, questions: list[Question], window: int, workers: Workers
) -> list[Usage]:
    """The answer to each question."""
    units = sorted({unit for question in questions for unit in question.spans.both})
    needed = [part for unit in units for part in parts.by_unit.get(unit, ())]
    sizes = [part.tokens for part in needed]
    work = [
        (group, {i: q for i, q in enumerate(questions) if any(part.unit in q.spans.both for part in group)})
        for group in share_out(needed, sizes, workers.tasks_for(sum(sizes), _TASK_TOKENS))
    ]
    answers = workers.map("Reading topics", partial(_observe, parts, words, window), work, parts.store.scratch)
    return [Usage.total([found[index] for found in answers if index in found]) for index in range(len(questions))]


def _observe(
    parts: Parts, words: pa.Array, window: int, work: tuple[list[Part], dict[int, Question]]
) -> dict[int, Usage]:
    group, questions = work
    found: dict[int, list[Usage]] = defaultdict(list)
    for text in ahead(partial(read_text, parts, words=words), group):
        asked = {index: question for index, question in questions.items() if text.unit in question.spans.both}
        for index, usage in zip(asked, observe(text, [*asked.values()], window), strict=True):
            found[index].append(usage)
            if len(found[index]) > _PENDING:
                found[index] = [Usage.total(found[index])]
    return {index: Usage.total(usages) for index, usages in found.items()}
