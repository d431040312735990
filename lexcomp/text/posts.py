"""Cleaning the strings of posts, and the key by which two posts have the same text."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lexcomp.text.cleaning import clean_post

ANY_LINK, ANY_MENTION = "https://t.co", "@name"


def anonymous(strings: pa.Array) -> pa.Array:
    """All strings that are one link made alike, and all that are one @name. They are most of a feed's strings."""
    links = pc.if_else(pc.match_substring_regex(strings, r"^https?://[^&]*$"), ANY_LINK, strings)
    return pc.if_else(pc.match_substring_regex(strings, r"^@\w+$"), ANY_MENTION, links)


def cleaned(strings: pa.Array) -> pa.Array:
    """Each string of `anonymous` unescaped, and without links and @names."""
    strings = pc.if_else(pc.is_in(strings, pa.array([ANY_LINK, ANY_MENTION])), "", strings)
    suspect = pc.match_substring_regex(strings, r"(?i)[&@＠/]|www\.")
    replacements = pa.array(map(clean_post, strings.filter(suspect).to_pylist()), pa.string())
    return pc.replace_with_mask(strings, suspect, replacements)


def text_keys(strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> pa.Array:
    """A 64-bit hash of each document's non-empty strings, in their order."""
    distinct = strings.dictionary_encode()
    hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, distinct.dictionary.cast(pa.binary()).to_pylist()), np.uint64)
    present = np.flatnonzero(pc.not_equal(strings, "").to_numpy(False).take(ids))
    starts = np.searchsorted(present, bounds)
    data = hashes.take(distinct.indices.to_numpy()).take(ids.take(present)).data
    keys = (xxhash.xxh3_64_intdigest(data[start:stop]) for start, stop in pairwise(starts.tolist()))
    return pa.array(np.fromiter(keys, np.uint64, len(bounds) - 1).view(np.int64))
