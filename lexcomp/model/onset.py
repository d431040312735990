"""Everything that the model says about the targets of one onset."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from lexcomp.lazy import lazy
from lexcomp.model import variants
from lexcomp.model.advection import Topic, advection, find_topic
from lexcomp.model.equalization import equalize, min_edit_distance
from lexcomp.model.frequencies import Change, Frequencies, Spans
from lexcomp.model.lsa import Space, Span
from lexcomp.model.outcomes import ORDINARY, RARE_SHARE
from lexcomp.model.rivals import AROUND, RIVALS, rivalry
from lexcomp.model.targets import criteria
from lexcomp.model.usage import Question, Usage
from lexcomp.settings import Settings

_SHARP_FALL = -1  # a rare neighbour has a log change of this or less
_MOST_RARE = 10
_CARRIED = 0.5  # the share of a target's log change beyond which drift explains its rise


def words_needed(change: Change, floor: int) -> np.ndarray:
    """A mask of the words whose co-occurrence an onset uses, its targets aside."""
    return (change.count1 >= floor) | (change.count2 >= floor) | _rare(change, floor)


def _rare(change: Change, floor: int) -> np.ndarray:
    return (change.count1 < floor) & (change.count1 * RARE_SHARE >= floor) & (change.log <= _SHARP_FALL)


@dataclass
class Onset:
    """`matrices1` and `matrices2` hold the co-occurrence of each unit of `t1` and `t2`."""

    frequencies: Frequencies
    spans: Spans
    matrices1: Sequence[sp.csr_array]
    matrices2: Sequence[sp.csr_array]
    settings: Settings

    @lazy
    def change(self) -> Change:
        return Change(self.frequencies, self.spans)

    @lazy
    def t1(self) -> Span:
        return Span(self.matrices1, self.change.count1, self.settings.min_vocabulary)

    @lazy
    def t2(self) -> Span:
        return Span(self.matrices2, self.change.count2, self.settings.min_vocabulary)

    @lazy
    def space(self) -> Space:
        return Space.of(self.t1, self.settings.space.dimensions)

    @lazy
    def widespread(self) -> np.ndarray:
        """Which words of the space occur in enough units of `t1` to be neighbours."""
        return self.frequencies.spread(self.spans.t1)[self.space.vocabulary] >= self.settings.space.min_spread

    def narrowed(self, settings: Settings) -> Onset:
        """The same spans, floor and window under other settings with no more dimensions. The SVD is not redone."""
        other = replace(self, settings=settings)
        other.change, other.t1, other.t2 = self.change, self.t1, self.t2
        other.space = self.space.leading(settings.space.dimensions)
        return other

    def place(self, words: np.ndarray) -> np.ndarray:
        """Unit vectors of words as they are used in `t2`, in the space of `t1`."""
        return self.space.fold_in(self.t2.rows(words, self.space.vocabulary))

    def topic(self, target: int, contexts: sp.csr_array, mass: float) -> Topic:
        count = self.change.count1 + self.change.count2
        return find_topic(target, contexts, mass, count, self.settings.min_vocabulary, self.settings.topic.size)

    def neighbours(self, target: int, vector: np.ndarray, topic: Topic) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Word ids by falling cosine, their cosines, and which of them are topic words and so not walked."""
        similarity = self.space.vectors @ vector
        order = np.flatnonzero(self.widespread & (self.space.vocabulary != target))
        order = order[np.argsort(-similarity[order], kind="stable")]
        words = self.space.vocabulary[order]
        return words, similarity[order], np.isin(words, topic.words)

    def outcomes(self, question: Question, usage: Usage) -> list[dict[str, Any]]:
        """A record for each target, with the fields of `lexcomp.model.outcomes.SCHEMA`."""
        found, words = self._measures(question.targets, usage), question.words
        placed = {
            word: (vector, self.topic(word, usage.contexts[row : row + 1], usage.mass))
            for row, (word, vector) in enumerate(zip(words.tolist(), self.place(words), strict=True))
        }
        for target, placebos, outcome in zip(question.targets.tolist(), question.placebos, found, strict=True):
            vector, topic = placed[target]
            outcome["advection"] = advection(topic, self.change.log)
            outcome["topic_words"] = [
                {"word": self.frequencies.words[word], "ppmi": weight, "log_change": self.change.log[word]}
                for word, weight in zip(*topic, strict=True)
            ]
            outcome |= self._equalization(target, vector, topic)
            if outcome["advection"] is None:
                outcome.setdefault("reason", "it has no topic words")
            # A word that its topic alone carried up took nothing from anyone, whatever the need.
            if outcome.get("rival_drift", 0) > _CARRIED * self.change.log[target]:
                outcome["rival_excess"] = None
            outcome["placebos"] = [self._placebo(word, *placed[word], self.change.pmw[target]) for word in placebos]
        return found

    def _placebo(self, word: int, vector: np.ndarray, topic: Topic, gain: float) -> dict[str, Any]:
        """A steady word, walked as if it had its target's gain."""
        change = self.change
        record = {"word": self.frequencies.words[word], "count1": change.count1[word], "count2": change.count2[word]}
        record |= {"log_change": change.log[word], "advection": advection(topic, change.log)}
        words, similarities, excluded = self.neighbours(word, vector, topic)
        neighbours, similarity = words[~excluded], similarities[~excluded]
        if not len(neighbours) or similarity[0] <= 0:
            return record
        found = equalize(gain, similarity, change.pmw[neighbours], change.pmw1[neighbours]) if gain > 0 else None
        record |= {"nearest_similarity": similarity[0], "equalization_range": found.range if found else None}
        return record | self._rivalry(words, similarities, np.zeros_like(excluded))  # a steady word is in no news

    def _rivalry(self, neighbours: np.ndarray, similarity: np.ndarray, in_the_news: np.ndarray) -> dict[str, Any]:
        if len(near := neighbours[: RIVALS + AROUND]) < RIVALS + AROUND:
            return {}
        counts = self.frequencies.series(near, self.spans.t1)
        totals = self.frequencies.totals[self.frequencies.columns(self.spans.t1)]
        if not (found := rivalry(similarity, self.change.log[near], counts, totals, in_the_news)):
            return {}
        measures = {f"rival_{name}": value for name, value in found._asdict().items()}
        return measures | {"rivals": " ".join(self.frequencies.words[near[:RIVALS]])}

    def _measures(self, targets: np.ndarray, usage: Usage) -> list[dict[str, Any]]:
        change, spans = self.change, self.spans
        values = {c.setting: c.value for c in criteria(self.frequencies, spans, change, targets, self.settings.targets)}
        uses = np.maximum(change.count2[targets], 1)
        by_unit = np.sort(self.frequencies.series(targets, spans.t2), axis=1)
        columns = {
            "word": self.frequencies.words[targets],
            "count1": change.count1[targets],
            "count2": change.count2[targets],
            "log_change": change.log[targets],
            "pmw_change": change.pmw[targets],
            "peak_z": values["max_peak"],
            "top_author_share": np.where(usage.top_author() > 0, usage.top_author() / uses, None),
            "top_document_share": usage.top_document / uses,
            "top_two_units_share": by_unit[:, -2:].sum(axis=1) / uses,
            "documents_after": usage.documents,
        }
        if "min_user_ratio" in values:
            columns["user_ratio"] = values["min_user_ratio"]
        if self.settings.space.dissemination:
            columns["dissemination"] = variants.dissemination(self.t2, targets)
        shared = {"onset": spans.onset, "tokens1": change.tokens1, "tokens2": change.tokens2}
        shared |= {"vocabulary_size": len(self.space.vocabulary), "dimensions": self.space.basis.shape[1]}
        return [shared | dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _equalization(self, target: int, vector: np.ndarray, topic: Topic) -> dict[str, Any]:
        if not vector.any():
            return {"reason": "it shares no context with the other span"}
        words, similarities, excluded = self.neighbours(target, vector, topic)
        neighbours, similarity = words[~excluded], similarities[~excluded]
        if not len(neighbours):
            return {"reason": "no word is left to be its neighbour"}
        if similarity[0] <= 0:
            return {"reason": "no neighbour has a positive cosine"}
        first, gain = neighbours[: self.settings.space.edit_neighbours], self.change.pmw[target]
        outcome = {
            "nearest": self.frequencies.words[neighbours[0]],
            "nearest_similarity": similarity[0],
            "min_edit_distance": min_edit_distance(self.frequencies.words[target], self.frequencies.words[first]),
            "neighbours": neighbours,
            "similarity": similarity,
        } | self._rivalry(words, similarities, excluded)
        if self.settings.space.semantic_change:
            outcome["semantic_change"] = variants.semantic_change(self.space, self.t2, first)
        found = (
            equalize(gain, similarity, self.change.pmw[neighbours], self.change.pmw1[neighbours]) if gain > 0 else None
        )
        if found:
            outcome |= {"equalization_range": found.range, "equalization_rank": found.rank}
            outcome |= {"leftover": found.leftover, "max_decrease_pct": found.max_decrease_pct}
        else:
            outcome["reason"] = "its neighbours' changes don't add up to its own" if gain > 0 else "it gained nothing"

        # The walk as it is shown: to the last neighbour, or past it to the end of the first few.
        walked = np.flatnonzero(~excluded)
        last = walked[found.rank - 1] if found else -1
        end = max(last, walked[: max(len(first), ORDINARY)][-1])
        roles = np.where(excluded, "excluded", np.where(self.change.pmw[words] < 0, "loser", "passed"))[: end + 1]
        roles = np.where(np.arange(end + 1) > last, np.where(excluded[: end + 1], "topic", "beyond"), roles)
        steps = [*zip(words, similarities, roles, strict=False), *self._rare_steps(vector, similarities[end], target)]
        outcome["walk"] = [self._step(*step) for step in sorted(steps, key=lambda step: -step[1])]
        return outcome

    def _rare_steps(self, vector: np.ndarray, least: float, target: int) -> list[tuple[int, float, str]]:
        words, vectors = self._rare_fallers
        similarity = vectors @ vector
        close = [i for i in np.argsort(-similarity, kind="stable")[:_MOST_RARE] if similarity[i] >= max(least, 1e-6)]
        return [(words[i], similarity[i], "rare") for i in close if words[i] != target]

    @lazy
    def _rare_fallers(self) -> tuple[np.ndarray, np.ndarray]:
        words = np.flatnonzero(_rare(self.change, self.settings.min_vocabulary))
        return words, self.space.fold_in(self.t1.rows(words, self.space.vocabulary))

    def _step(self, word: int, similarity: float, role: str) -> dict[str, Any]:
        pmw = {"pmw1": self.change.pmw1[word], "pmw_change": self.change.pmw[word]}
        return {"word": self.frequencies.words[word], "similarity": similarity, "role": str(role)} | pmw
