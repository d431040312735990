"""Counting words by community. Pure functions of tables, which `counting` runs in Spark's tasks."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.slang.scores import FLOOR
from lexcomp.slang.words import occurrences

_ADDITIVE = ["count", "capitals", "passages", "speakers", "authors", "votes", "abbreviation_votes"]


def _sums(table: pa.Table, keys: list[str], names: list[str]) -> pa.Table:
    summed = table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in names])
    return summed.rename_columns({f"{name}_sum": name for name in names})


def tally(passages: pa.Table) -> pa.Table:
    """The counts of each community and word, in passages that hold all of their authors' text.

    A speaker is an author, or a passage that has none. One who uses a word in 1, 2, 4, 8... passages casts 1, 2, 3,
    4... votes for it, so that neither repetition nor one prolific account can make a word look common.
    """
    found = occurrences(passages["text"].combine_chunks())
    communities = passages["community"].combine_chunks().dictionary_encode()
    author = passages["author"].combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()
    speaker = np.where(author >= 0, author, -1 - np.arange(len(passages)))
    uses = pa.table(
        {
            "community": communities.indices.to_numpy()[found.passage],
            "speaker": speaker[found.passage],
            **{name: getattr(found, name) for name in ("word", "passage", "capitals", "abbreviation")},
        }
    )
    each = uses.group_by(["community", "word", "speaker"], use_threads=False).aggregate(
        [("passage", "count"), ("passage", "count_distinct"), ("capitals", "sum"), ("abbreviation", "sum")]
    )
    count, places = each["passage_count"].to_numpy(), each["passage_count_distinct"].to_numpy()
    votes = np.frexp(places)[1].astype(np.int64)
    columns = {
        "count": count,
        "capitals": each["capitals_sum"].cast(pa.int64()),
        "passages": places,
        "speakers": np.ones_like(count),
        "authors": (each["speaker"].to_numpy() >= 0).astype(np.int64),
        "votes": votes,
        "abbreviation_votes": votes * (2 * each["abbreviation_sum"].to_numpy().astype(np.int64) > count),
    }
    summed = _sums(
        pa.table({"community": each["community"], "word": each["word"]} | columns), ["community", "word"], _ADDITIVE
    )
    names = {"community": communities.dictionary.take(summed["community"]), "word": found.words.take(summed["word"])}
    return pa.table(names | {name: summed[name] for name in _ADDITIVE})


def community_sizes(counts: pa.Table) -> dict[str, int]:
    sizes = _sums(counts, ["community"], ["count"])
    return dict(zip(sizes["community"].to_pylist(), sizes["count"].to_pylist(), strict=True))


def candidates(counts: pa.Table, sizes: dict[str, int], ranked: list[str], min_count: int) -> pa.Table:
    """Add up all the tallies of some words, and set beside each candidate what the other communities make of it."""
    counts = _sums(counts, ["word", "community"], _ADDITIVE)
    counts = counts.sort_by([("community", "ascending")])  # a fixed order, for the sums of floats
    word = counts["word"].combine_chunks().dictionary_encode().indices.to_numpy()
    place = pc.index_in(counts["community"], pa.array(list(sizes), pa.string())).to_numpy()
    rate = counts["votes"].to_numpy() / np.array(list(sizes.values()))[place]
    own = {"count": counts["count"].to_numpy(), "communities": rate >= FLOOR, "roots": np.sqrt(rate)}
    for name, values in own.items():
        counts = counts.append_column(f"other_{name}", [np.bincount(word, values)[word] - values])
    return counts.filter((pc.field("count") >= min_count) & pc.field("community").isin(ranked))
