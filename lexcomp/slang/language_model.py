"""A masked language model, on the best device and precision at hand."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import transformers

from lexcomp.errors import InputError
from lexcomp.settings.slang import Slang


class LanguageModel:
    def __init__(self, settings: Slang) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = _device(settings.device)
        self.precision = settings.precision or ("bf16" if _has_bf16(self.device) else "fp32")
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(settings.model)
            # On a CPU, plain attention over short blocks is quicker than the fused kernel.
            attention = "eager" if self.device.type == "cpu" else None
            network = transformers.AutoModelForMaskedLM.from_pretrained(settings.model, attn_implementation=attention)
        except (OSError, ValueError) as error:
            raise InputError(
                f"slang.model: can't load {settings.model} as a masked language model. Give a name on the Hugging Face "
                f"Hub, or a folder. ({str(error).splitlines()[0][:160]})"
            ) from None
        if not self.tokenizer.is_fast or self.tokenizer.mask_token_id is None:
            raise InputError(f"slang.model: {settings.model} needs a tokenizer with offsets and a mask token.")
        if settings.block > self.tokenizer.model_max_length:
            raise InputError(f"slang.block: {settings.model} reads {self.tokenizer.model_max_length} pieces at most.")
        # Dropout stays off in training too: it is slow on a CPU, and an epoch or two leaves little to overfit.
        self.network = network.to(self.device, torch.float32).eval()

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Wrap a whole pass in this, so that the weights are cast to bf16 once."""
        with torch.no_grad(), self.autocast():
            yield

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, device=self.device)

    def _inputs(self, pieces: np.ndarray) -> dict[str, torch.Tensor]:
        padding = pieces == self.tokenizer.pad_token_id
        return {"input_ids": self.tensor(pieces)} | ({"attention_mask": self.tensor(~padding)} if padding.any() else {})

    def layers(self, pieces: np.ndarray) -> tuple[torch.Tensor, ...]:
        """The embeddings, then each hidden layer: (blocks, pieces, width) each."""
        return self.network.base_model(**self._inputs(pieces), output_hidden_states=True).hidden_states

    def predict(self, pieces: np.ndarray, asked: np.ndarray) -> torch.Tensor:
        """Logits at the positions where `asked` is true: (positions, vocabulary).

        The output layer is half of a small model's work, so it is shown only those positions.
        """

        def keep_asked(module: Any, inputs: Any, output: Any) -> Any:
            output.last_hidden_state = output.last_hidden_state[self.tensor(asked)][None]
            return output

        with self.network.base_model.register_forward_hook(keep_asked):
            return self.network(**self._inputs(pieces)).logits[0].float()

    def weights(self) -> dict[str, torch.Tensor]:
        """Each parameter once, though the output layer may share the embeddings."""
        return {name: parameter.detach().cpu() for name, parameter in self.network.named_parameters()}

    def set_weights(self, weights: dict[str, torch.Tensor]) -> None:
        with torch.no_grad():
            for name, parameter in self.network.named_parameters():
                parameter.copy_(weights[name])


def _device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError):
        raise InputError(f"slang.device: torch can't use {name or 'the GPU'} here. Try slang.device=cpu.") from None
    return device


def _has_bf16(device: torch.device) -> bool:
    """Only native instructions count: emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
