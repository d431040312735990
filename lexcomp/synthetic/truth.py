"""The right answers for a generated corpus."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexcomp.synthetic.history import GLOSS, history
from lexcomp.synthetic.language import FRAMES
from lexcomp.synthetic.sampling import COLLOCATION
from lexcomp.synthetic.spec import CLAUSE, Spec


class Truth:
    """What was planted, and the expected count of every word. Neither needs the corpus to be drawn."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._history = history(spec)
        self.words = self._history.words
        self.units = range(spec.first_unit, spec.first_unit + spec.units)
        self.replacements = self._history.replacements
        self.distractors = self._history.distractors
        self._ids = {word: number for number, word in enumerate(self.words)}

    def counts(self, words: Sequence[str]) -> np.ndarray:
        """Expected occurrences, words by units."""
        return self._counts[:, [self._ids[word] for word in words]].T

    def log_change(self, words: Sequence[str], onset: int) -> np.ndarray:
        """The log change of the words' expected frequencies. Weighted over a target's topic, it is its advection."""
        step, span = onset - self.spec.first_unit, self.spec.span
        if not span <= step <= self.spec.units - span:
            raise ValueError(f"the spans around {onset} are not inside the corpus")
        counts, before, after = self.counts(words), slice(step - span, step), slice(step, step + span)
        growth = self._totals[after].sum() / self._totals[before].sum()
        return np.log(counts[:, after].sum(axis=1) / counts[:, before].sum(axis=1) / growth)

    @cached_property
    def _totals(self) -> np.ndarray:
        return self._counts.sum(axis=1)

    @cached_property
    def _counts(self) -> np.ndarray:
        past, spec, language = self._history, self.spec, self._history.language
        pools = language.probabilities(len(self.words))
        new, old = slice(spec.words, spec.words + spec.replacements), slice(past.first_loser, None)

        def from_topics(shares: np.ndarray) -> np.ndarray:
            use = np.zeros(pools.shape[0])
            use[: spec.topics], use[language.general] = shares * language.topical, shares.sum() * (1 - language.topical)
            return use @ pools

        counts = np.empty((spec.units, len(self.words)))
        for step in range(spec.units):
            heads = from_topics(past.ordinary[step])
            heads[spec.words : past.first_loser] = past.planted[step]
            heads[old] = heads[new] * (1 - past.adoption[step])
            heads[new] *= past.adoption[step]

            glosses = GLOSS * past.co_occurs * heads[new]
            places = 2 * heads  # beside each head, less those that a gloss takes
            places[new] -= glosses
            framed = np.bincount(past.frames.ravel(), np.repeat(places / FRAMES, FRAMES), pools.shape[0]) @ pools
            by_topic = 2 * (past.ordinary[step] + past.planted_by_topic(step))
            by_topic -= np.bincount(past.planted_topics[: spec.replacements], glosses, spec.topics)

            rates = (heads + COLLOCATION * framed + (1 - COLLOCATION) * from_topics(by_topic)) / CLAUSE
            rates[old] += glosses / CLAUSE
            for insertion in past.insertions:
                rates[insertion.word] += insertion.rates[step]
            counts[step] = rates * spec.lemmas_in(step)
        return counts
