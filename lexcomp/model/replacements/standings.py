"""What became of every term that was searched, so that a user can learn why a word is no finding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from lexcomp.model.replacements.tables import Uses

_WHY = {
    "paired": "“{word}” is in a listed pair, with “{partner}”.",
    "spelling": "“{word}” is counted as a spelling of “{partner}”.",
    "mover": "“{word}” {moved} steadily, but no word clearly {other_way} in its contexts.",
    "weak": "“{word}” {moved}, and “{partner}” {other_way} in like contexts, but the evidence is too weak to list.",
    "unpartnered": "“{word}” {moved}, but no word that is used like it {other_way} enough at the same time.",
    "stable": "“{word}” neither rose nor fell by more than its ordinary ups and downs.",
}


def standings(
    terms: pd.DataFrame,
    kinds: pd.DataFrame,
    heads: np.ndarray,
    uses: Uses,
    listed: pd.DataFrame,
    moved: pd.DataFrame,
    movers: np.ndarray,
    chance: float,
) -> pd.DataFrame:
    """`log_change` is that of the window where the term moved most clearly, or of its best pair's."""
    movement, own = uses.movement, np.arange(len(heads))
    standing = np.full(len(own), "unpartnered", object)
    partner, window = own.copy(), np.abs(movement.z).argmax(axis=1)

    def pair_up(name: str, best_first: pd.DataFrame) -> None:
        both = best_first[["new", "old"]].to_numpy()
        term, first = np.unique(both, return_index=True)
        standing[term], partner[term] = name, both[:, ::-1].ravel()[first]
        window[term] = best_first.window.to_numpy()[first // 2]

    pair_up("weak", moved.sort_values("promise", ascending=False, kind="stable"))
    standing[(np.bitwise_or(*movement.directions()) == 0) | (np.abs(movement.z).max(axis=1) <= chance)] = "stable"
    pair_up("paired", listed)
    standing[movers] = "mover"
    standing[heads != own], partner[heads != own] = "spelling", heads[heads != own]
    table = pd.DataFrame(
        {
            "word": terms["name"],
            "lemma": terms.lemma,
            "count": terms["count"].astype(int),
            "standing": standing,
            "partner": np.where(partner == own, "", terms["name"].to_numpy()[partner]),
            "log_change": np.log(movement.after[own, window] / movement.before[own, window]).round(3),
        }
    )
    return table[kinds.searched].reset_index(drop=True)


def why(standing: Mapping[str, Any] | None, word: str, search: Mapping[str, Any]) -> str:
    """One sentence, from the word's row of the standings, or from None if it has none."""
    if standing is None:
        needed = f"a word or two-word phrase with {enough(search)}, and not ignored"
        return f"“{word}” was not searched: that takes {needed}."
    moved, other_way = ("rose", "fell") if standing["log_change"] > 0 else ("fell", "rose")
    return _WHY[standing["standing"]].format(word=word, partner=standing["partner"], moved=moved, other_way=other_way)


def enough(search: Mapping[str, Any], more: str = "") -> str:
    """What makes a term, from the search's summary."""
    return f"{search['floor']:,} uses{more}" + (f" by {until}" if (until := search.get("until")) else "")
