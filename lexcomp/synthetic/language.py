"""A made-up language: its words, their topics, and the company they keep.

Every word is general or belongs to one topic, and is in one class of that pool. Text is a row of clauses, each a
head with a word on either side. A head draws those words from its own few classes, its frames, or else from the
topic in hand. Heads with the same frames are synonyms.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from lexcomp.synthetic.spec import Spec

FRAMES = 3
_TOPICAL_FRAMES = 2  # of a topical head; the others are general
_TOPICAL_WORDS = 0.7
_ZIPF_OFFSET = 50  # content words are what is left below the function words
_SLOTS_A_WORD = 40

_SYLLABLES = [c + v for c in "b d f g k l m n p r s t v z br dr fl gr kl pl sk sn st tr".split() for v in "aeiou"]  # noqa: SIM905
_ENDINGS = "bfkpvz"  # no English inflection ends so, and a lemmatizer leaves the word alone


def spell(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct pronounceable words of two or three syllables."""
    words: dict[str, None] = {}
    while len(words) < count:
        parts = rng.choice(_SYLLABLES, (3, count))
        parts[2, rng.random(count) < 0.6] = ""
        words |= dict.fromkeys((parts[0] + parts[1] + parts[2] + rng.choice(list(_ENDINGS), count)).tolist())
    return list(words)[:count]


@dataclass(frozen=True)
class Language:
    """Pools are numbered: the topics, then the general words, then the classes."""

    general: int  # the pool of general words
    topic_sizes: np.ndarray  # each topic's share of all text, before drift
    pool_of: np.ndarray  # each word's topic, or `general`
    class_pools: np.ndarray  # the pool that each class is a part of
    class_sizes: np.ndarray
    slots: np.ndarray  # the words of each pool in turn, repeated by frequency, so that a draw is one look-up
    bounds: np.ndarray  # where each pool starts in `slots`

    @property
    def topical(self) -> float:
        """The share of text that is drawn from the topic in hand."""
        return float(self.topic_sizes.sum())

    def draw(self, rng: np.random.Generator, pools: np.ndarray) -> np.ndarray:
        """One word from each of these pools."""
        offsets = rng.random(len(pools)) * np.diff(self.bounds)[pools]
        return self.slots[self.bounds[pools] + offsets.astype(np.int64)]

    def probabilities(self, words: int) -> sp.csr_array:
        """What `draw` does, as a matrix of pools by words."""
        sizes = np.diff(self.bounds)
        pools = np.repeat(np.arange(len(sizes)), sizes)
        return sp.csr_array((1 / sizes[pools], (pools, self.slots)), shape=(len(sizes), words))

    def frames(self, rng: np.random.Generator, pools: np.ndarray) -> np.ndarray:
        """Frames for heads of these pools. Classes are chosen by their size, which keeps the text Zipfian."""
        wanted = np.where(np.arange(FRAMES) < _TOPICAL_FRAMES, pools[:, None], self.general)
        frames = np.empty_like(wanted)
        for pool in np.unique(wanted):
            classes, places = np.flatnonzero(self.class_pools == pool), wanted == pool
            weights = self.class_sizes[classes]
            frames[places] = rng.choice(classes, places.sum(), p=weights / weights.sum())
        return frames + self.general + 1


def invent(spec: Spec, rng: np.random.Generator) -> Language:
    weights = 1 / (np.arange(spec.words) + _ZIPF_OFFSET)
    weights /= weights.sum()

    breadth = 1 / (np.arange(spec.topics) + spec.topics / 4)
    pool_of = rng.choice(spec.topics, spec.words, p=breadth / breadth.sum())
    # The commonest words are general, and the rarer a word, the likelier it is to have a topic.
    pool_of[rng.random(spec.words) > _TOPICAL_WORDS * (1 - weights / weights[0])] = spec.topics
    pool_of[-spec.topics :] = np.arange(spec.topics)  # no topic is empty

    pools = [np.flatnonzero(pool_of == pool) for pool in range(spec.topics + 1)]
    classes = [
        part for pool in pools for part in np.array_split(rng.permutation(pool), -(-len(pool) // spec.class_size))
    ]
    repeats = np.rint(weights * spec.words * _SLOTS_A_WORD).astype(int)
    slots = [np.repeat(members, repeats[members]) for members in pools + classes]
    return Language(
        general=spec.topics,
        topic_sizes=np.bincount(pool_of, weights)[: spec.topics],
        pool_of=pool_of,
        class_pools=pool_of[[members[0] for members in classes]],
        class_sizes=np.array([weights[members].sum() for members in classes]),
        slots=np.concatenate(slots).astype(np.int32),
        bounds=np.cumsum([0, *map(len, slots)]),
    )
