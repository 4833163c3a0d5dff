"""CSV that a spreadsheet shows as it is, and never runs."""

import re
from typing import IO, Any

import pandas as pd

from histools.core.text import printable

# What makes a cell a formula, once spaces and whatever else cannot be seen are passed over.
_FORMULA_START = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b-\u200f\u2060\ufeff]*+[=+\-@＝＋－＠]")


def write_csv(table: pd.DataFrame, file: IO[str], *, header: bool = True) -> None:
    """Text that would be taken for a formula gets a leading apostrophe. Numbers are untouched.

    Control characters are replaced, as one could end the row or act on a terminal.
    """
    safe = table.rename(columns=_inert)
    for position, (_, values) in enumerate(table.items()):
        if values.dtype.kind in "OU" and _has_risky_text(values):
            cells = values.astype(object).map(_inert, na_action="ignore")
            safe.isetitem(position, cells.to_numpy())
    safe.to_csv(file, index=False, header=header, lineterminator="\n")


def _has_risky_text(values: "pd.Series[Any]") -> bool:
    return any(_inert(text) != text for text in {v for v in values.tolist() if isinstance(v, str)})


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA_START.match(value) else "") + printable(value)
