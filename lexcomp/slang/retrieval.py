"""How well each score finds the terms of a community's glossary. Glossaries only measure: they enter no score."""

import csv
import io
import unicodedata

import numpy as np
import pandas as pd

from lexcomp.errors import InputError
from lexcomp.settings.section import read_text

Glossary = dict[str, frozenset[str]]  # by lower-cased community

TOPS = (5, 10, 25)  # percent
FIGURES = ["average_precision", "reciprocal_rank", *(f"{n}_{top}" for top in TOPS for n in ("precision", "recall"))]


def read_glossary(path: str) -> Glossary:
    rows = csv.DictReader(io.StringIO(unicodedata.normalize("NFC", read_text(path)).lower(), newline=""))
    terms: dict[str, set[str]] = {}
    try:
        if not {"community", "term"} <= set(rows.fieldnames or ()):
            raise InputError(f"{path}, line 1: a glossary needs the columns community and term.")
        for row in rows:
            community, term = ((row[name] or "").strip() for name in ("community", "term"))
            if not community or not term:
                raise InputError(f"{path}, line {rows.line_num}: expected a community and a term.")
            terms.setdefault(community, set()).add(term)
    except csv.Error as error:
        raise InputError(f"{path}, line {rows.line_num}: {error}.") from None
    return {community: frozenset(listed) for community, listed in terms.items()}


def listed(words: pd.DataFrame, glossary: Glossary) -> np.ndarray:
    pairs = zip(words.community.str.lower(), words.word, strict=True)
    return np.array([word in glossary.get(community, ()) for community, word in pairs], bool)


def figures(score: pd.Series, is_listed: pd.Series) -> dict[str, float]:
    """Words that tie share the last of their ranks, so that their order can't flatter a score. No score ranks last."""
    ranks = score.rank(ascending=False, method="max", na_option="bottom")[is_listed]
    if ranks.empty:
        return dict.fromkeys(FIGURES, np.nan)
    result = {"average_precision": (ranks.rank(method="max") / ranks).mean(), "reciprocal_rank": 1 / ranks.min()}
    for top in TOPS:
        taken = -(-len(score) * top // 100)
        found = int((ranks <= taken).sum())
        result |= {f"precision_{top}": found / taken, f"recall_{top}": found / len(ranks)}
    return result


def evaluate(words: pd.DataFrame, scores: list[str], glossary: Glossary) -> pd.DataFrame:
    """A row for each community with a glossary and each score. `words` has the column `in_glossary`."""
    rows = []
    for community, own in words.groupby("community"):
        if terms := glossary.get(str(community).lower()):
            counted = {"community": community, "terms": len(terms), "scorable": int(own.in_glossary.sum())}
            rows += [counted | {"score": score} | figures(own[score], own.in_glossary) for score in scores]
    return pd.DataFrame(rows, columns=["community", "score", "terms", "scorable", *FIGURES])
