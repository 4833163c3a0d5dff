"""Replaying stored hands from the text that was kept."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from histools.formats.reading import read_piece
from histools.formats.splitting import Piece
from histools.referee.replay import replay
from histools.referee.result import Replay
from histools.rules.house_file import club_house
from histools.rules.houses import HOUSES, House
from histools.store.store import Store

KEPT_COLUMNS = [
    "hand_key",
    "verdict",
    "format",
    "file",
    "line",
    "text",
    "context",
    "rules",
    "rules_toml",
]


def replay_kept(rows: list[dict[str, Any]], house: House | None = None) -> Iterator[Replay]:
    """``rows`` have KEPT_COLUMNS. Without a house, each is judged by the same rules as before."""
    for row in rows:
        cut_off = row["verdict"] == "unreadable"
        piece = Piece(row["format"], row["file"], row["line"], row["text"], row["context"], cut_off)
        for hand in read_piece(piece):
            yield replay(hand, house or _stored_house(row["rules"], row["rules_toml"]))


@lru_cache(maxsize=16)
def _stored_house(name: str, toml: str | None) -> House:
    return HOUSES[name] if toml is None else club_house(name, toml)


def find_stored(
    store: Store, *, keys: Collection[int] = (), hand_ids: Collection[str] = ()
) -> Iterator[tuple[int, Replay]]:
    """The hands with one of these keys or numbers, each with its key."""

    def wanted(hands: pa.Table) -> pa.Table:
        by_key = pc.is_in(hands["hand_key"], pa.array(keys, pa.int64()))
        by_number = pc.is_in(hands["hand_id"], pa.array(hand_ids, pa.string()))
        return hands.filter(pc.or_(by_key, by_number))

    for batch in store.read({"hands": [*KEPT_COLUMNS, "hand_id"]}, wanted):
        for row in batch["hands"].to_pylist():
            for result in replay_kept([row]):
                yield row["hand_key"], result
