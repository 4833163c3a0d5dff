"""Tables as DataFrames."""

from typing import TYPE_CHECKING

import pyarrow as pa

from histools.tables.schema import HANDS

if TYPE_CHECKING:
    import pandas as pd

_BULKY = ("text", "context", "rules_toml", "format", "digest")
HAND_COLUMNS = [name for name in HANDS.names if name not in _BULKY]
_CATEGORIES = {
    *("site", "verdict", "game", "currency", "table_name", "rules", "file"),
    *("player", "action", "code", "severity"),
}


def categories_among(names: list[str]) -> list[str]:
    return [name for name in names if name in _CATEGORIES]


def to_pandas(table: pa.Table, *, read_only: bool = False) -> "pd.DataFrame":
    """A frame that will only be read can share the table's memory."""
    categories = categories_among(table.column_names)
    frame: pd.DataFrame = table.to_pandas(
        categories=categories, split_blocks=read_only, use_threads=False
    )
    return frame
