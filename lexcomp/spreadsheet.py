"""CSV files that a spreadsheet opens safely."""

import pandas as pd

from lexcomp import files

_FORMULA = r"^(?=[=+\-@\t\r])"


def write_csv(table: pd.DataFrame, url: str) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. The BOM tells Excel it is UTF-8."""
    text = table.select_dtypes(["object", "string", "category"]).columns
    safe = table.assign(**{name: table[name].astype("string").str.replace(_FORMULA, "'", regex=True) for name in text})
    files.write(url, safe.to_csv(index=False, lineterminator="\n", float_format="%.10g").encode("utf-8-sig"))
