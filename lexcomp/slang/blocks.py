"""Text as a masked language model reads it: blocks of sub-word pieces, each piece traced to its word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lexcomp.slang.words import WORD

MASKED_SHARE = 0.15


@dataclass(frozen=True)
class Blocks:
    pieces: np.ndarray  # (blocks, length) ids
    is_text: np.ndarray  # (blocks, length): false for separators and padding
    use: np.ndarray  # (blocks, length): which occurrence of a word the piece belongs to, or -1
    words: pa.Array  # the lower-cased word of each occurrence

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.pieces[rows], self.is_text[rows], self.use[rows], self.words)

    def index_in(self, words: Sequence[str]) -> np.ndarray:
        """For each occurrence, its word's place in `words`, or -1. One more -1 at the end serves `use == -1`."""
        found = pc.index_in(self.words, pa.array(words, pa.string())).fill_null(-1)
        return np.append(found.to_numpy(), -1)


def pack(texts: Sequence[str], tokenizer: Any, length: int) -> Blocks:
    """Documents end to end, with a separator between them, cut into blocks so that nothing is spent on padding."""
    # With a space in front, a word that opens a post gets the same pieces as anywhere else.
    texts = [" " + text for text in texts]
    encoded = tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True)
    pieces, uses, words = [], [], list[str]()
    for text, ids, offsets in zip(texts, encoded["input_ids"], encoded["offset_mapping"], strict=True):
        matches = list(regex.finditer(WORD, text))
        starts, ends = np.array([(-1, -1), *(match.span() for match in matches)]).T
        last_character = np.array(offsets, np.int64).reshape(-1, 2)[:, 1] - 1
        match = np.searchsorted(starts, last_character, side="right") - 1
        uses += [np.where(last_character < ends[match], len(words) + match - 1, -1), np.array([-1])]
        pieces += [np.array([*ids, tokenizer.sep_token_id])]
        words += [match[0] for match in matches]
    ids = _cut(np.concatenate(pieces), length, tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    use = _cut(np.concatenate(uses), length, -1, -1, -1)
    return Blocks(ids, ~np.isin(ids, tokenizer.all_special_ids), use, pc.utf8_lower(pa.array(words, pa.string())))


def _cut(stream: np.ndarray, length: int, first: int, last: int, padding: int) -> np.ndarray:
    rows = np.pad(stream, (0, -len(stream) % (length - 2)), constant_values=padding).reshape(-1, length - 2)
    return np.pad(rows, ((0, 0), (1, 1)), constant_values=((0, 0), (first, last)))


def mask_at_random(blocks: Blocks, tokenizer: Any, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """BERT's masking: of the pieces asked about, 80% are hidden, 10% replaced and 10% left. Gives (pieces, asked)."""
    text = np.flatnonzero(blocks.is_text)
    # The same number in every batch, so that the CPU's matrix kernels are compiled once.
    number = int(blocks.pieces.size * MASKED_SHARE) if len(text) > 0.8 * blocks.pieces.size else None
    chosen = random.permutation(text)[: number or max(1, int(len(text) * MASKED_SHARE))]
    pieces, asked = blocks.pieces.copy(), np.zeros_like(blocks.is_text)
    asked.flat[chosen] = True
    hidden, replaced, _ = np.split(chosen, [round(0.8 * len(chosen)), round(0.9 * len(chosen))])
    pieces.flat[hidden] = tokenizer.mask_token_id
    pieces.flat[replaced] = random.integers(tokenizer.vocab_size, size=len(replaced))
    return pieces, asked
