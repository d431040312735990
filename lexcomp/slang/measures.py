"""What a model makes of a text. Each measure is taken before and after fine-tuning, with the same masks."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from lexcomp.slang.blocks import Blocks, mask_at_random
from lexcomp.slang.language_model import LanguageModel

BATCH = 8
_MOST_MASKED = 0.2  # of a text's words
_MOST_USES = 20  # masked uses of one word


def _batches(blocks: Blocks) -> Iterator[Blocks]:
    return (blocks[first : first + BATCH] for first in range(0, len(blocks), BATCH))


def _losses(model: LanguageModel, batch: Blocks, pieces: np.ndarray, asked: np.ndarray) -> np.ndarray:
    logits, truth = model.predict(pieces, asked), model.tensor(batch.pieces[asked])
    return torch.nn.functional.cross_entropy(logits, truth, reduction="none").cpu().numpy()


def held_out_loss(model: LanguageModel, blocks: Blocks, rounds: int = 1) -> float:
    """The mean loss of a masked piece. Its exponential is the perplexity."""
    random, losses = np.random.default_rng(0), []
    with model.reading():
        for batch in [*_batches(blocks)] * rounds:
            losses.append(_losses(model, batch, *mask_at_random(batch, model.tokenizer, random)))
    return float(np.concatenate(losses).mean(dtype=float))


class Reading(NamedTuple):
    """One row a word."""

    last: np.ndarray  # the paper's word vector: the last layer, averaged over occurrences and pieces
    middle: np.ndarray  # the same from the middle layer
    loss: np.ndarray  # the mean loss of its pieces when the whole word is masked


def read_words(model: LanguageModel, blocks: Blocks, words: Sequence[str], update: Callable[[int], None]) -> Reading:
    word_of = blocks.index_in(words)
    masked = _uses_to_mask(word_of)
    sums = torch.zeros(2, len(words), model.network.config.hidden_size, dtype=torch.float64)
    loss = np.zeros(len(word_of))
    with model.reading():
        for done, batch in enumerate(_batches(blocks), 1):
            word, layers = word_of[batch.use], model.layers(batch.pieces)
            vectors = torch.stack([layers[-1], layers[len(layers) // 2]]).cpu()[:, torch.from_numpy(word >= 0)]
            sums.index_add_(1, torch.from_numpy(word[word >= 0]), vectors.double())
            if (asked := masked[batch.use]).any():
                pieces = np.where(asked, model.tokenizer.mask_token_id, batch.pieces)
                np.add.at(loss, batch.use[asked], _losses(model, batch, pieces, asked))
            update(done * BATCH)
    of_piece = word_of[blocks.use]
    last, middle = sums.numpy() / np.bincount(of_piece[of_piece >= 0], minlength=len(words)).clip(1)[:, None]
    asked_pieces = np.bincount(of_piece[masked[blocks.use]], minlength=len(words))
    total_loss = np.bincount(word_of[masked], loss[masked], minlength=len(words))
    return Reading(last, middle, total_loss / np.where(asked_pieces, asked_pieces, np.nan))


def _uses_to_mask(word_of: np.ndarray) -> np.ndarray:
    """Every word's first use, then every word's second, and so on, while enough context is left for one pass."""
    turn = pd.Series(word_of).groupby(word_of).cumcount().to_numpy()
    eligible = np.flatnonzero((word_of >= 0) & (turn < _MOST_USES))
    masked = np.zeros(len(word_of), bool)
    masked[eligible[np.argsort(turn[eligible], kind="stable")][: int(_MOST_MASKED * len(word_of))]] = True
    return masked


def shift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """1 - cosine, row by row."""
    with np.errstate(invalid="ignore"):
        return 1 - (before * after).sum(1) / np.linalg.norm(before, axis=1) / np.linalg.norm(after, axis=1)


def masked_word_f1(model: LanguageModel, blocks: Blocks, terms: frozenset[str]) -> float:
    """Mask every use of a term, and a tenth of the other words, so that the model can also guess a term wrongly.

    A guess is the likeliest piece at each of the word's places. Gives NaN where the text has no term.
    """
    is_term = blocks.index_in(sorted(terms)) >= 0
    if not is_term.any():
        return np.nan
    masked = is_term | np.append(np.random.default_rng(0).random(len(blocks.words)) < 0.1, False)
    uses, guesses = [], []
    with model.reading():
        for batch in _batches(blocks):
            if (asked := masked[batch.use]).any():
                logits = model.predict(np.where(asked, model.tokenizer.mask_token_id, batch.pieces), asked)
                uses.append(batch.use[asked])
                guesses.append(logits.argmax(1).cpu().numpy())
    use, starts = np.unique(np.concatenate(uses), return_index=True)
    guessed = [model.tokenizer.decode(ids).strip().lower() for ids in np.split(np.concatenate(guesses), starts[1:])]
    right = sum(
        guess == word and word in terms for guess, word in zip(guessed, blocks.words.take(use).to_pylist(), strict=True)
    )
    return float(2 * right / (is_term.sum() + sum(guess in terms for guess in guessed)))
