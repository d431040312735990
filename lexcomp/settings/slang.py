"""Settings for a community's own words."""

from pydantic import Field

from lexcomp.settings.section import Section


class Slang(Section):
    min_count: int = Field(5, ge=1, description="Occurrences that a word needs in its community.")
