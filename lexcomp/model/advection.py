"""A target's topic, and advection: how much that topic rose."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.model.ppmi import ppmi


class Topic(NamedTuple):
    words: np.ndarray  # ids, by falling PPMI
    weights: np.ndarray


def find_topic(target: int, contexts: sp.csr_array, mass: float, count: np.ndarray, floor: int, size: int) -> Topic:
    """The context words of highest PPMI. `contexts` is the target's row of `C` over both spans, (1, words)."""
    inside = count >= floor
    shares = count / max(count[inside].sum(), 1)
    usable = inside[contexts.indices] & (contexts.indices != target)
    row = sp.csr_array((contexts.data[usable], contexts.indices[usable], [0, usable.sum()]), shape=contexts.shape)
    row = ppmi(row, mass or 1, shares[[target]], shares)
    order = np.lexsort((row.indices, -row.data.round(9)))[:size]  # ids are in code point order
    return Topic(row.indices[order], row.data[order])


def advection(topic: Topic, log_change: np.ndarray) -> float | None:
    """The PPMI-weighted mean log change of the topic words."""
    return float(np.average(log_change[topic.words], weights=topic.weights)) if len(topic.words) else None
