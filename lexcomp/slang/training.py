"""Fine-tuning as a masked language model: seeded, and able to go on from a checkpoint."""

import contextlib
import ctypes
import io
import platform
import time
from collections.abc import Callable, Iterator

import numpy as np
import torch

from lexcomp import files
from lexcomp.settings.slang import Slang
from lexcomp.slang.blocks import Blocks, mask_at_random
from lexcomp.slang.language_model import LanguageModel

CHECKPOINT_SECONDS = 300.0


def steps(blocks: Blocks, settings: Slang) -> int:
    return settings.epochs * -(-len(blocks) // settings.batch_size)


@contextlib.contextmanager
def _reusing_memory() -> Iterator[None]:
    """glibc hands each large gradient back to the system, and faulting it in again takes a fifth of a step."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc, trim_threshold, mmap_threshold, mmap_max = ctypes.CDLL(None), -1, -3, -4  # from malloc.h
    libc.mallopt(mmap_max, 0)
    libc.mallopt(trim_threshold, 2**31 - 1)
    try:
        yield
    finally:  # the values at which glibc's own tuning settles
        libc.mallopt(mmap_max, 65536)
        libc.mallopt(mmap_threshold, 32 << 20)
        libc.mallopt(trim_threshold, 64 << 20)
        libc.malloc_trim(0)


@_reusing_memory()
def fine_tune(
    model: LanguageModel,
    blocks: Blocks,
    settings: Slang,
    seed: int,
    checkpoint: str | None = None,
    update: Callable[[int], None] = lambda done: None,
) -> None:
    """AdamW with a falling rate and clipped gradients, as Hugging Face's `Trainer` has them by default.

    Each step's batch and masks follow from the seed and the step alone, so a resumed run ends with the same weights.
    """
    parameters = list(model.network.parameters())
    optimizer = torch.optim.AdamW(parameters, settings.learning_rate, weight_decay=0, fused=True)
    total, first, saved = steps(blocks, settings), 0, time.monotonic()
    if checkpoint and files.stat(checkpoint):
        state = load(checkpoint)
        model.set_weights(state["weights"])
        optimizer.load_state_dict(state["optimizer"])
        first = state["step"]
    for step in range(first, total):
        epoch, place = divmod(step, total // settings.epochs)
        order = np.random.default_rng([seed, 0, epoch]).permutation(len(blocks))
        batch = blocks[order[place * settings.batch_size :][: settings.batch_size]]
        pieces, asked = mask_at_random(batch, model.tokenizer, np.random.default_rng([seed, 1, step]))
        if asked.any():
            with model.autocast():
                logits = model.predict(pieces, asked)
            torch.nn.functional.cross_entropy(logits, model.tensor(batch.pieces[asked])).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / total)
            optimizer.step()
            optimizer.zero_grad()
        if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            save({"weights": model.weights(), "optimizer": optimizer.state_dict(), "step": step + 1}, checkpoint)
            saved = time.monotonic()
        update(step + 1)


def save(state: dict, url: str) -> None:
    torch.save(state, buffer := io.BytesIO())
    files.write(url, buffer.getbuffer())


def load(url: str) -> dict:
    return torch.load(io.BytesIO(files.read(url)), map_location="cpu", weights_only=True)
