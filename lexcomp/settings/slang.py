"""Settings for a community's own words."""

from typing import Literal

from pydantic import Field

from lexcomp.settings.section import Names, Section


class Slang(Section):
    min_count: int = Field(5, ge=1, description="Occurrences that a word needs in its community.")
    min_authors: int = Field(3, ge=1, description="A word used by fewer accounts than this ranks last.")
    communities: Names = Field((), description="Rank only these communities. The others still serve for comparison.")
    glossary: str | None = Field(None, description="A CSV file of `community` and `term`, to measure the scores by.")
    shift: bool = Field(False, description="Fine-tune a masked language model on each community.")
    model: str = Field("distilbert/distilroberta-base", description="A masked language model, by name or folder.")
    max_words: int = Field(500_000, ge=1000, description="A larger community is fine-tuned on a sample of this size.")
    epochs: int = Field(1, ge=1, description="Passes over a community's text.")
    learning_rate: float = Field(5e-5, gt=0, lt=1, description="AdamW's first rate. It falls in a line to zero.")
    batch_size: int = Field(8, ge=1, description="Blocks in one step.")
    block: int = Field(128, ge=16, description="Sub-word pieces in one block of text.")
    seed: int = Field(0, ge=0, description="The seed of the first fine-tuning.")
    seeds: int = Field(1, ge=1, description="Fine-tunings of each community. Two or more give their agreement.")
    device: str | None = Field(None, description="A torch device, such as cpu or cuda:1. Unset: a GPU if there is one.")
    precision: Literal["bf16", "fp32"] | None = Field(None, description="Unset: bf16 where the hardware has it.")
