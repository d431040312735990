"""What chance achieves: the search for pairs that moved, run again with the documents' dates shuffled."""

import numpy as np
import pandas as pd

from lexcomp.machine import threaded
from lexcomp.model.replacements import loops
from lexcomp.model.replacements.scoring import moved
from lexcomp.model.replacements.tables import Uses
from lexcomp.model.replacements.timeline import LEAST_Z

SHUFFLES = 10
MARGIN = 1.25  # so few shuffles only come near the most that chance can do
STRONG = 0.25  # the least score: beating chance shows that shares moved, not that one word stands for the other
_FURTHER = 0.3  # the same after a word's best loser: a word that rose pairs with any neighbour that happened to fall
_CHUNK = 500  # terms


def chance(pairs: pd.DataFrame, uses: Uses) -> float:
    """The highest `z`, in any shuffle, of a pair that its contexts could at best have made strong.

    Which terms share a slot doesn't depend on the dates, so the candidates stay the same.
    """
    pairs = pairs[pairs.fit >= STRONG**3]
    terms, inverse = np.unique(pairs[["new", "old"]].to_numpy().ravel(), return_inverse=True)
    pairs = pairs.assign(new=inverse[::2], old=inverse[1::2])
    timeline, clumping = uses.timeline, uses.clumping[terms]
    random, in_order = np.random.default_rng(0), timeline.blocks[uses.dates[uses.order]].astype(np.uint8)
    blocks = np.empty((len(in_order), SHUFFLES), np.uint8)
    blocks[uses.order] = np.column_stack([in_order := random.permutation(in_order) for _ in range(SHUFFLES)])

    def by_block(some: np.ndarray) -> np.ndarray:
        found = [loops.grouped(*uses.holders(term), blocks, timeline.size) for term in some.tolist()]
        return np.reshape(found, (len(some), SHUFFLES, timeline.size))

    sums = np.concatenate([*threaded(by_block, np.array_split(terms, len(terms) // _CHUNK + 1))])

    def clearest(shuffle: int) -> float:
        sizes = np.bincount(blocks[:, shuffle], uses.lengths, timeline.size)
        found = moved(pairs, timeline.movement(sums[:, shuffle], sizes, clumping))
        return float(np.max(found.z[found.promise >= STRONG**3].to_numpy(), initial=LEAST_Z))

    return max(threaded(clearest, range(SHUFFLES)))


def with_strength(pairs: pd.DataFrame, chance: float) -> pd.DataFrame:
    """Best first. A pair that is flagged, or no more than chance, scores below every strong one."""
    score = pairs.score * np.where(pairs["flags"] == "", 1, 0.5)
    strong = (pairs.z > MARGIN * chance) & (score >= STRONG) & (pairs["flags"] == "")
    strong &= (score >= _FURTHER) | (score == score.where(strong).groupby(pairs.new).transform("max"))
    pairs = pairs.assign(score=score.round(4), strength=np.where(strong, "strong", "possible"))
    pairs = pairs.sort_values(["strength", "score", "new", "old"], ascending=[False, False, True, True])
    return pairs.assign(score=pairs.score.where(strong, pairs.score.clip(upper=STRONG - 1e-4)))
