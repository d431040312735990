"""`python -m scripts.settings_page` rewrites the tables of docs/settings.md from the settings themselves."""

import json
from itertools import groupby
from pathlib import Path

from lexcomp.settings.layers import described

PAGE = Path(__file__).parents[1] / "docs/settings.md"
_HEADING = "## Every setting\n"


def page() -> str:
    text = PAGE.read_text("utf-8").partition(_HEADING)[0] + _HEADING
    for section, settings in groupby(described(), lambda setting: setting[0].partition(".")[0]):
        text += f"\n### `[{section}]`\n\n| key | default | meaning |\n|---|---|---|\n"
        for name, default, meaning in settings:
            shown = "" if default in (None, (), {}) else f"`{json.dumps(default)}`"
            text += f"| `{name.partition('.')[2]}` | {shown} | {meaning} |\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
