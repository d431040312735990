"""Settings for reading sources."""

from pydantic import Field

from lexcomp.settings.section import Names, Section, Share


class Source(Section):
    format: str | None = Field(None, description="The format, if it isn't recognised.")
    text: str | None = Field(None, description="The column with the text.")
    date: str | None = Field(None, description="The column or attribute with the date.")
    author: str | None = Field(None, description="The column with the author.")
    id: str | None = Field(None, description="The column with the document's id.")
    community: str | None = Field(None, description="The column with the community.")
    languages: Names = Field((), description="Keep only posts marked with one of these languages.")
    places: Names = Field((), description="Keep only posts from these country codes or places.")
    max_rejected: Share = Field(0.01, description="The share of a file's records that may be unreadable.")
