"""A digest of each hand's play. Kept values go by it, so a corrected hand is judged again."""

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.store.batch import Batch
from histools.store.index import Sections

# Raise it whenever the same batch would give other rows.
VERSIONS = {"plays": 2}
# All that a judgement rests on or speaks of, and nothing of where or how the hand was saved.
_PLAY = {
    "hands": [
        *("verdict", "game", "currency", "tournament", "no_limit", "small_bet_cents"),
        *("big_bet_cents", "community", "rules", "digest"),
    ],
    "details": ["bring_in_cents", "dead_antes"],
    "players": ["seat", "own", "stack_cents", "ante_cents", "cards", "cards_in_order"],
    "actions": ["number", "street", "seat", "action", "added_cents", "can_raise"],
}


def derive(batch: Batch) -> dict[str, Sections]:
    """The table ``plays``, with each stud hand's key, first ``line`` and ``play``."""
    hands = batch.read("hands", ["hand_key", "line"])
    keys = hands["hand_key"].to_numpy()
    index, digests = pd.Index(keys), np.zeros(len(keys), np.uint64)
    for name, columns in _PLAY.items():
        table = batch.read(name, ["hand_key", *columns])
        # With a null in it, a column would be of another type and so hash otherwise.
        filled = {column: _without_nulls(table[column]) for column in table.column_names}
        rows = pd.util.hash_pandas_object(pd.DataFrame(filled), index=False).to_numpy()
        places = index.get_indexer(pd.Index(table["hand_key"].to_numpy()))
        np.add.at(digests, places[places >= 0], rows[places >= 0])
    return {"plays": [hands.append_column("play", pa.array(digests.view(np.int64)))]}


def _without_nulls(column: pa.ChunkedArray) -> object:
    if pa.types.is_string(column.type):
        return column.fill_null("").dictionary_encode().to_pandas()
    return column.cast(pa.int64()).fill_null(-1).to_numpy()
