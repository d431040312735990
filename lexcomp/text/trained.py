"""Tags and lemmas in context, from a trained spaCy pipeline."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from lexcomp.errors import InputError
from lexcomp.text import cleaning

_STRINGS = 5000  # a long document goes through the pipeline in pieces, to bound its memory


@cache
def _load(name: str) -> Any:
    import spacy

    try:
        nlp = spacy.load(name, exclude=["parser", "ner", "senter"])
    except (OSError, ValueError) as error:
        raise InputError(f"text.pipeline: {name} can't be loaded where the tasks run: {str(error)[:200]}") from None
    nlp.max_length = _STRINGS * (cleaning.MAX_STRING_BYTES + 1)
    return nlp


def tag(pipeline: str, strings: pa.Array, ids: np.ndarray, bounds: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """Each document's tagged tokens; and for every token, which of its document's strings it came from."""
    forms = np.array([cleaning.LINK.sub("", cleaning.normalise(s)) for s in strings.to_pylist()], object)
    lengths = np.fromiter(map(len, forms), np.int64, len(forms)) + 1

    def pieces() -> Iterator[tuple[str, tuple[int, int, np.ndarray]]]:
        for document in range(len(bounds) - 1):
            own = ids[bounds[document] : bounds[document + 1]]
            for first in range(0, len(own), _STRINGS):
                piece = own[first : first + _STRINGS]
                yield " ".join(forms[piece]), (document, first, np.cumsum(lengths[piece]))

    tokens: list[list[str]] = [[] for _ in bounds[1:]]
    origins = [np.zeros(0, np.int64)]
    for parsed, (document, first, ends) in _load(pipeline).pipe(pieces(), as_tuples=True, batch_size=16):
        if len(parsed) and not (parsed.has_annotation("POS") and parsed.has_annotation("LEMMA")):
            raise InputError(f"text.pipeline: {pipeline} doesn't give both lemmas and Universal tags.")
        tokens[document] += [f"{token.text}\t{token.lemma_}\t{token.pos_}" for token in parsed]
        origins.append(first + np.searchsorted(ends, parsed.to_array("IDX").astype(np.int64), side="right"))
    return pa.array(tokens, pa.large_list(pa.string())), np.concatenate(origins)
