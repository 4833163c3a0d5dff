"""CSV that a spreadsheet shows as it is, and never runs."""

from typing import IO

import pandas as pd

# What makes a cell a formula, once any leading spaces are passed over.
_FORMULA_START = r"\s*[=+\-@＝＋－＠\t\r]"


def write_csv(table: pd.DataFrame, file: IO[str], *, header: bool = True) -> None:
    """Text that would be taken for a formula gets a leading apostrophe. Numbers are untouched."""
    safe = {}
    for name in table.columns:
        values = table[name].astype(object) if table[name].dtype == "category" else table[name]
        if pd.api.types.infer_dtype(values) == "string":
            risky = values.astype("string").str.match(_FORMULA_START, na=False)
            safe[name] = values.mask(risky, "'" + values.astype("string"))
    table.assign(**safe).to_csv(file, index=False, header=header, lineterminator="\n")
