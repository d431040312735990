"""The Jinja environment of every page. Pages extend `base.html`, which inlines the stylesheet."""

from typing import Any

import jinja2


def environment(*packages: str) -> jinja2.Environment:
    """Templates from the `templates` folder of each package, then from the report's own."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in (*packages, "lexcomp.report")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    return templates


def _number(value: Any, places: int = 0) -> str:
    import pandas as pd

    return "–" if pd.isna(value) else f"{value:,.{places}f}"
