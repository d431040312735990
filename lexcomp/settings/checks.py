"""Settings for `lexcomp check`."""

from pydantic import Field

from lexcomp.settings.section import Section


class Checks(Section):
    seed: int = Field(0, ge=0, description="The seed of every random draw.")
