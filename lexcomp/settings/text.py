"""Settings that turn documents into words (METHOD section 1)."""

from typing import Literal

from pydantic import Field, field_validator

from lexcomp.settings.section import PairList, Section, Share, WordList
from lexcomp.units import Unit


class Text(Section):
    """Fixed for a store, since a change would look like language change. `ingest --rebuild` changes them."""

    language: str = Field("en", description="The language of raw text, as an ISO code.")
    unit: Unit = Field("year", description="The calendar unit: year, month, week or day.")
    timezone: str = Field("UTC", description="The zone in which a time falls on a day.")
    tokenized: bool = Field(False, description="The text is lemmas: split on spaces; change, mask and drop nothing.")
    posts: bool = Field(False, description="Documents are posts: clean, de-duplicate and count authors.")
    min_length: int = Field(3, ge=1, description="The shortest lemma kept.")
    stop_list: WordList | None = Field(None, description="A file of words to drop, in place of the built-in list.")
    pipeline: str | None = Field(None, description="A trained spaCy pipeline, by name or path, for lemmas in context.")
    keep_text: bool = Field(True, description="Store the text, for example sentences and `--rebuild`.")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        from zoneinfo import ZoneInfo

        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError("expected a zone such as UTC or Europe/London") from None
        return name


class Words(Section):
    merge: PairList = Field((), description="A file of two columns: a word, and the word to count it as.")
    ignore: WordList = Field((), description="A file of words to mask.")
    names: Literal["mask", "keep"] | None = Field(None, description="Mask or keep names. Unset: only posts keep them.")
    name_share: Share = Field(0.9, description="A name has more than this share of mid-sentence uses in capitals.")


class Phrases(Section):
    enabled: bool = Field(False, description="Find two-word units and join them.")
    pairs: PairList | None = Field(None, description="A file of two-word units to join, in place of those found.")
    refresh: bool = Field(False, description="Search again, in a store that already has its list.")
    block: int = Field(20, ge=1, description="Years in each block that is searched.")
    min_count: int = Field(100, ge=2, description="Times that a pair must be adjacent in a block.")
    min_pmi: float = Field(7, description="The pair's least PMI, in bits.")
