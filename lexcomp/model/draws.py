"""Random draws that follow from content and a seed, so that no order, partition or pseudonym can change them."""

import numpy as np
import xxhash

_STEP = np.uint64(0x9E3779B97F4A7C15)
_POISSON = np.cumsum(np.exp(-1) / np.cumprod([1, *range(1, 12)]))  # the distribution function, for a mean of 1


def word_keys(words: list[str] | np.ndarray) -> np.ndarray:
    return np.fromiter((xxhash.xxh3_64_intdigest(word.encode()) for word in words), np.uint64, len(words))


def document_keys(keys: np.ndarray, bounds: np.ndarray, unit: int) -> np.ndarray:
    """A key for each document, from its unit and its tokens' keys. Sums wrap around."""
    sums = np.zeros(len(keys) + 1, np.uint64)
    np.cumsum(keys, out=sums[1:])
    return mix(mix(np.diff(sums[bounds])) + np.uint64(unit % 2**64))


def add_keys(owners: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct owners, and the sum of each one's keys."""
    distinct, which = np.unique(owners, return_inverse=True)
    sums = np.zeros(len(distinct), np.uint64)
    np.add.at(sums, which, keys)
    return distinct, sums


def mix(keys: np.ndarray) -> np.ndarray:
    """The output function of SplitMix64."""
    keys = (keys ^ (keys >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> 27)) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> 31)


def uniform(keys: np.ndarray, seed: int, draw: np.ndarray | int = 0) -> np.ndarray:
    """A number in [0, 1) for each key and each number of a draw; the two broadcast."""
    start = mix(keys ^ mix(np.array([seed], np.uint64) + _STEP))
    return (mix(start + (np.atleast_1d(draw).astype(np.uint64) + 1) * _STEP) >> 11) * 2.0**-53


def times_drawn(keys: np.ndarray, seed: int, resamples: int) -> np.ndarray:
    """The Poisson bootstrap: how often each key is in each resample, (keys, resamples)."""
    return np.searchsorted(_POISSON, uniform(keys[:, None], seed, np.arange(resamples))).astype(np.float32)
