"""Equalization: how far down its neighbours a target must go before their losses pay for its gain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

REACHED = 1 - 1e-12  # of the gain: an exact replacement must not miss by rounding


class Equalization(NamedTuple):
    range: float
    rank: int  # of the last neighbour, from 1
    leftover: float
    max_decrease_pct: float
    losers: np.ndarray  # positions among the neighbours


def equalize(
    gain: float, similarity: np.ndarray, pmw_change: np.ndarray, pmw_before: np.ndarray
) -> Equalization | None:
    """Walk down neighbours sorted by falling similarity. None if all their losses don't reach the gain."""
    lost = np.cumsum(np.maximum(-pmw_change, 0))
    last = int(np.searchsorted(lost, gain * REACHED))
    if last == len(lost):
        return None
    losers = np.flatnonzero(pmw_change[: last + 1] < 0)
    return Equalization(
        range=1 - float(similarity[last]) / float(similarity[0]),
        rank=last + 1,
        leftover=max(float(lost[last] - gain) / gain, 0.0),
        max_decrease_pct=float((-pmw_change[losers] / pmw_before[losers]).max() * 100),
        losers=losers,
    )


def min_edit_distance(word: str, neighbours: Sequence[str] | np.ndarray) -> float:
    return min(OSA.normalized_distance(word, neighbour) for neighbour in neighbours)
