"""Replacement candidates: pairs of a target and a word that it may have taken from, ranked by evidence."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lexcomp.model.evidence import Outcome
from lexcomp.model.frequencies import Frequencies, Spans

COLUMNS = ["word", "onset", "loser", "kind", "score", "similarity", "decrease_pct", "share_of_gain", "mirror", "flags"]
_KINDS = ("loser", "excluded", "rare")


def candidates(outcome: Outcome, frequencies: Frequencies, spans: Spans) -> Iterator[dict[str, Any]]:
    """The score multiplies four things, each from 0 to 1, so a pair must do well in all of them."""
    steps = [step for step in outcome["walk"] or () if step["role"] in _KINDS and step["pmw_change"] < 0]
    if not steps or outcome["pmw_change"] <= 0:
        return
    rows = np.searchsorted(frequencies.words, [outcome["word"], *(step["word"] for step in steps)])
    series = frequencies.pmw(rows, spans.both)
    for step, mirror in zip(steps, _mirror(series[0], series[1:]), strict=True):
        fall, paid = -step["pmw_change"] / step["pmw1"], -step["pmw_change"] / outcome["pmw_change"]
        yield {
            "loser": step["word"],
            "kind": step["role"],
            "score": max(step["similarity"], 0) * fall * min(paid, 1 / paid) ** 0.5 * max(mirror, 0),
            "similarity": step["similarity"],
            "decrease_pct": fall * 100,
            "share_of_gain": paid,
            "mirror": mirror,
        }


def ranked(pairs: list[dict[str, Any]], span: int) -> pd.DataFrame:
    table = pd.DataFrame(pairs, columns=COLUMNS).astype({"score": float})
    table = table[table.score > 0].assign(flagged=lambda t: t["flags"] != "")
    return table.sort_values(["flagged", "score"], ascending=[True, False], kind="stable", ignore_index=True)[COLUMNS]


def _mirror(target: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Minus the correlation of each row with the target's series."""
    target, others = target - target.mean(), others - others.mean(axis=1, keepdims=True)
    scale = np.linalg.norm(others, axis=1) * np.linalg.norm(target)
    return -np.divide(others @ target, scale, out=np.zeros(len(others)), where=scale > 0)
