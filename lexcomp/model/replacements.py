"""Replacement candidates: pairs of a target and a word that it may have taken from, ranked by evidence."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lexcomp.model.evidence import Outcome
from lexcomp.model.frequencies import Frequencies, Spans
from lexcomp.model.outcomes import ORDINARY

_NAMES = {"word": str, "onset": str, "loser": str, "kind": str}
_EVIDENCE = dict.fromkeys(("score", "similarity", "decrease_pct", "share_of_gain", "mirror", "lead"), float)
_COLUMNS = _NAMES | _EVIDENCE | {"place": int, "best": bool, "flags": str}
# By a step's role. A nearer word that falls by chance ends the walk, so the first few past its end count too.
_KINDS = {"loser": "loser", "excluded": "excluded", "rare": "rare", "topic": "excluded", "beyond": "beyond"}
_LEAST = 0.01  # no factor is lower, so that one of them can't erase what the others say


def candidates(outcome: Outcome, frequencies: Frequencies, spans: Spans) -> Iterator[dict[str, Any]]:
    """The score multiplies things that each run up to 1, so a pair must do well in all of them."""
    walk = outcome["walk"] or ()
    steps = [(n, step) for n, step in enumerate(walk, 1) if step["role"] in _KINDS and step["pmw_change"] < 0]
    if not steps or outcome["pmw_change"] <= 0:
        return
    rows = np.searchsorted(frequencies.words, [outcome["word"], *(step["word"] for _, step in steps)])
    series, ordinary = frequencies.pmw(rows, spans.both), walk[:ORDINARY][-1]["similarity"]
    for (place, step), mirror in zip(steps, _mirror(series[0], series[1:]), strict=True):
        fall, paid = -step["pmw_change"] / step["pmw1"], -step["pmw_change"] / outcome["pmw_change"]
        # A cosine alone says little: every country is close to every other.
        lead = (step["similarity"] - ordinary) / max(1 - ordinary, _LEAST)
        yield {
            "loser": step["word"],
            "kind": _KINDS[step["role"]],
            "score": max(lead, _LEAST) * fall * max(mirror, _LEAST) * (min(paid, 1 / paid) / place) ** 0.5,
            "similarity": step["similarity"],
            "decrease_pct": fall * 100,
            "share_of_gain": paid,
            "mirror": mirror,
            "lead": lead,
            "place": place,
        }


def ranked(pairs: list[dict[str, Any]], span: int) -> pd.DataFrame:
    """Unflagged targets first; among them the `best` pairs first; then by score.

    A pair is `best` if neither word has a higher score with another word at an overlapping onset, since one fall
    can't pay for many rises. A target's own candidates stay in the order of their scores.
    """
    pairs = sorted(pairs, key=lambda pair: -pair["score"])
    seen: set[str] = set()
    claims: dict[str, list[int]] = defaultdict(list)
    for pair in pairs:
        onset, claimed = pair["onset_unit"], claims[pair["loser"]]
        pair["best"] = pair["word"] not in seen and all(abs(onset - other) >= span for other in claimed)
        seen.add(pair["word"])
        claimed.append(onset)
    pairs.sort(key=lambda pair: (bool(pair["flags"]), not pair["best"]))
    return pd.DataFrame(pairs, columns=list(_COLUMNS)).astype(_COLUMNS)


def _mirror(target: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Minus the correlation of each row with the target's series."""
    target, others = target - target.mean(), others - others.mean(axis=1, keepdims=True)
    scale = np.linalg.norm(others, axis=1) * np.linalg.norm(target)
    return -np.divide(others @ target, scale, out=np.zeros(len(others)), where=scale > 0)
