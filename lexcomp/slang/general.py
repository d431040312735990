"""How common words are in the general language, from wordfreq (Speer 2022)."""

import pandas as pd
import pyarrow as pa
import wordfreq

from lexcomp.slang.words import occurrences


def knows(language: str) -> bool:
    return language in wordfreq.available_languages()


def rates(words: pd.Series, language: str) -> pd.Series:
    """wordfreq's entries are split as our text is. Otherwise the *didn* of *didn't* would look like a new word."""
    entries = wordfreq.get_frequency_dict(language)
    found = occurrences(pa.array(list(entries), pa.large_string()))
    table = pa.table({"word": found.words.take(found.word), "rate": pa.array(entries.values()).take(found.passage)})
    rate = table.group_by("word", use_threads=False).aggregate([("rate", "sum")]).to_pandas().set_index("word").rate_sum
    return words.str.casefold().map(rate).astype(float).fillna(0.0)
