"""Settings for `lexcomp check`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lexcomp.settings.section import Section


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int | float) else value


Integers = Annotated[tuple[int, ...], BeforeValidator(_listed)]
Numbers = Annotated[tuple[float, ...], BeforeValidator(_listed)]
Label = Annotated[str, BeforeValidator(str)]  # TOML reads a year as a number


class Checks(Section):
    seed: int = Field(0, ge=0, lt=2**63, description="The seed of every random draw.")
    permutations: int = Field(1000, ge=20, description="null: permutations for each of the two nulls.")
    resamples: int = Field(200, ge=20, description="stability: resamples of the corpus.")
    min_authors: int = Field(30, ge=2, description="stability: with fewer authors than this, documents are resampled.")
    start: Label | None = Field(
        None, description="simlex, frequency-bias: the span's first unit. Unset: the last span."
    )
    apsyn_contexts: int = Field(100, ge=1, description="simlex, frequency-bias: the contexts that APSyn compares.")
    band_words: int = Field(25, ge=1, description="frequency-bias: words drawn from each frequency band.")
    span: Integers = Field((), description="sweep: values of `targets.span`, such as 5,10.")
    min_change: Numbers = Field((), description="sweep: values of `targets.min_change`.")
    min_count: Integers = Field((), description="sweep: values of `targets.min_count`.")
    min_spread: Numbers = Field((), description="sweep: values of `targets.min_spread`.")
    max_peak: Numbers = Field((), description="sweep: values of `targets.max_peak`.")
    min_user_ratio: Numbers = Field((), description="sweep: values of `targets.min_user_ratio`.")
    min_vocabulary: Integers = Field((), description="sweep: values of `space.min_vocabulary`.")
    dimensions: Integers = Field((), description="sweep: values of `space.dimensions`.")
    window: Integers = Field((), description="sweep: values of `space.window`.")
    topic_window: Integers = Field((), description="sweep: values of `topic.window`.")
    topic_size: Integers = Field((), description="sweep: values of `topic.size`.")
