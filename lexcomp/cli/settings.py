"""`lexcomp settings`."""

import json

from lexcomp.cli.wording import say, say_table
from lexcomp.settings.layers import described, presets


def settings() -> None:
    """List every setting with its default, and the presets."""
    rows = [(name, "" if default is None else json.dumps(default), meaning) for name, default, meaning in described()]
    say_table([("setting", "default", "meaning"), *rows])
    say(f"\nPresets: {', '.join(presets())}")
