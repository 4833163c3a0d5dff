"""The four tables. ``docs/store.md`` defines every column."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

# Tables number the betting rounds from third street on.
FIRST_STREET = 3

_KEY = ("hand_key", pa.int64())
_TEXT, _FLAG, _SMALL, _MONEY, _LINE = pa.string(), pa.bool_(), pa.int8(), pa.int64(), pa.int64()

HANDS = pa.schema(
    [
        _KEY,
        ("site", _TEXT),
        ("hand_id", _TEXT),
        ("verdict", _TEXT),
        ("game", _TEXT),
        ("currency", _TEXT),
        ("tournament", _FLAG),
        ("no_limit", _FLAG),
        ("small_bet_cents", _MONEY),
        ("big_bet_cents", _MONEY),
        ("stakes_inferred", _FLAG),
        ("table_name", _TEXT),
        ("time", pa.timestamp("ms", "UTC")),
        ("zone_known", _FLAG),
        ("dealt_in", _SMALL),
        ("pot_cents", _MONEY),
        ("rake_cents", _MONEY),
        ("rake_inferred", _FLAG),
        ("all_in_street", _SMALL),
        ("community", _TEXT),
        ("rules", _TEXT),
        ("file", _TEXT),
        ("line", _LINE),
        ("digest", pa.int64()),
        ("format", _TEXT),
        ("rules_toml", _TEXT),
        ("context", _TEXT),
        ("text", _TEXT),
    ]
)

PLAYERS = pa.schema(
    [
        _KEY,
        ("seat", _SMALL),
        ("player", _TEXT),
        ("hero", _FLAG),
        ("anonymous", _FLAG),
        ("own", _FLAG),
        ("stack_cents", _MONEY),
        ("ante_cents", _MONEY),
        ("put_in_cents", _MONEY),
        ("won_cents", _MONEY),
        ("net_cents", _MONEY),
        ("last_street", _SMALL),
        ("showdown", _FLAG),
        ("high_share", pa.float64()),
        ("low_share", pa.float64()),
        ("board", _TEXT),
        ("cards", _TEXT),
        ("cards_in_order", _FLAG),
    ]
)

ACTIONS = pa.schema(
    [
        _KEY,
        ("number", pa.int32()),
        ("line", _LINE),
        ("street", _SMALL),
        ("seat", _SMALL),
        ("action", _TEXT),
        ("added_cents", _MONEY),
        ("wager_cents", _MONEY),
        ("to_call_cents", _MONEY),
        ("pot_cents", _MONEY),
        ("stack_cents", _MONEY),
        ("bets", pa.int16()),
        ("bettor", _SMALL),
        ("live", _SMALL),
        ("behind", _SMALL),
        ("forced", _FLAG),
        ("can_raise", _FLAG),
        ("trails", _FLAG),
    ]
)

FINDINGS = pa.schema(
    [_KEY, ("code", _TEXT), ("severity", _TEXT), ("line", _LINE), ("message", _TEXT)]
)

SCHEMAS = {"hands": HANDS, "players": PLAYERS, "actions": ACTIONS, "findings": FINDINGS}


class Tables(NamedTuple):
    hands: pa.Table
    players: pa.Table
    actions: pa.Table
    findings: pa.Table


def concatenate(parts: Iterable[Tables]) -> Tables:
    empty = [schema.empty_table() for schema in SCHEMAS.values()]
    return Tables(*map(pa.concat_tables, zip(empty, *parts, strict=True)))


def without(table: pa.Table, keys: Iterable[int]) -> pa.Table:
    """The rows of all hands but these."""
    if not (unwanted := list(keys)):
        return table
    import pyarrow.compute as pc

    return table.filter(pc.invert(pc.is_in(table["hand_key"], pa.array(unwanted, pa.int64()))))
