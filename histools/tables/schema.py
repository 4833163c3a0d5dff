"""The tables of a batch. ``docs/reference/tables.md`` defines every column."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import pyarrow as pa

_TEXT, _FLAG, _SMALL, _MONEY, _LINE = pa.string(), pa.bool_(), pa.int8(), pa.int64(), pa.int64()
_COUNT, TIME = pa.int64(), pa.timestamp("ms", "UTC")


def _table(**columns: pa.DataType) -> pa.Schema:
    """Every table begins with the key."""
    return pa.schema({"hand_key": pa.int64(), **columns})


HANDS = _table(
    site=_TEXT,
    hand_id=_TEXT,
    verdict=_TEXT,
    game=_TEXT,
    currency=_TEXT,
    tournament=_FLAG,
    no_limit=_FLAG,
    small_bet_cents=_MONEY,
    big_bet_cents=_MONEY,
    stakes_inferred=_FLAG,
    table_name=_TEXT,
    time=TIME,
    zone_known=_FLAG,
    dealt_in=_SMALL,
    pot_cents=_MONEY,
    rake_cents=_MONEY,
    rake_inferred=_FLAG,
    all_in_street=_SMALL,
    community=_TEXT,
    rules=_TEXT,
    file=_TEXT,
    line=_LINE,
    digest=pa.int64(),
    format=_TEXT,
    rules_toml=_TEXT,
    context=_TEXT,
    text=_TEXT,
)

PLAYERS = _table(
    seat=_SMALL,
    player=_TEXT,
    hero=_FLAG,
    anonymous=_FLAG,
    own=_FLAG,
    stack_cents=_MONEY,
    ante_cents=_MONEY,
    put_in_cents=_MONEY,
    won_cents=_MONEY,
    net_cents=_MONEY,
    last_street=_SMALL,
    showdown=_FLAG,
    high_share=pa.float64(),
    low_share=pa.float64(),
    board=_TEXT,
    cards=_TEXT,
    cards_in_order=_FLAG,
)

ACTIONS = _table(
    number=pa.int32(),
    line=_LINE,
    street=_SMALL,
    seat=_SMALL,
    action=_TEXT,
    added_cents=_MONEY,
    wager_cents=_MONEY,
    to_call_cents=_MONEY,
    pot_cents=_MONEY,
    stack_cents=_MONEY,
    bets=pa.int16(),
    bettor=_SMALL,
    live=_SMALL,
    behind=_SMALL,
    forced=_FLAG,
    can_raise=_FLAG,
    trails=_FLAG,
)

FINDINGS = _table(code=_TEXT, severity=_TEXT, line=_LINE, message=_TEXT)

DETAILS = _table(
    mixed=_FLAG,
    table_size=_COUNT,
    ante_cents=_MONEY,
    bring_in_cents=_MONEY,
    dead_antes=_FLAG,
    tournament_id=_TEXT,
    tournament_name=_TEXT,
    level=_COUNT,
    buy_in_cents=_MONEY,
    buy_in_currency=_TEXT,
)

IDLE_SEATS = _table(seat=_SMALL, player=_TEXT, stack_cents=_MONEY)

ANNOUNCEMENTS = _table(
    kind=_TEXT,
    player=_TEXT,
    amount_cents=_MONEY,
    currency=_TEXT,
    place=_COUNT,
    chips_cents=_MONEY,
    in_kind=_TEXT,
)

OTHER_HANDS = _table(
    site=_TEXT,
    hand_id=_TEXT,
    name=_TEXT,
    currency=_TEXT,
    tournament=_FLAG,
    small_bet_cents=_MONEY,
    big_bet_cents=_MONEY,
    table_name=_TEXT,
    time=TIME,
    zone_known=_FLAG,
    file=_TEXT,
    line=_LINE,
)

OTHER_PLAYERS = _table(
    seat=_SMALL, player=_TEXT, hero=_FLAG, anonymous=_FLAG, stack_cents=_MONEY, net_cents=_MONEY
)

# After the key, the fields of a TournamentRecord.
TOURNAMENTS = _table(
    site=_TEXT,
    tournament_id=_TEXT,
    player=_TEXT,
    kind=_TEXT,
    hand_id=_TEXT,
    name=_TEXT,
    game=_TEXT,
    has_stud=_FLAG,
    time=TIME,
    zone_known=_FLAG,
    currency=_TEXT,
    buy_in_cents=_MONEY,
    fee_cents=_MONEY,
    entrants=_COUNT,
    place=_COUNT,
    prize_cents=_MONEY,
    prize_currency=_TEXT,
    prize_in_kind=_TEXT,
    bounties_cents=_MONEY,
    entries=_COUNT,
    rebuys=_COUNT,
    add_ons=_COUNT,
    extras_cost_cents=_MONEY,
    finished=_FLAG,
)

# The fields of a Reading.
READINGS = _table(
    digest=pa.int64(),
    kind=_TEXT,
    site=_TEXT,
    hand_id=_TEXT,
    verdict=_TEXT,
    hero_seat=_SMALL,
    file=_TEXT,
    line=_LINE,
    format=_TEXT,
    rules=_TEXT,
    rules_toml=_TEXT,
    context=_TEXT,
    text=_TEXT,
    state=_TEXT,
    origin=_TEXT,
    commit=_COUNT,
)

# Other programs read these four, so they keep their columns and their meaning.
STUD_SCHEMAS = {"hands": HANDS, "players": PLAYERS, "actions": ACTIONS, "findings": FINDINGS}
# What the readings come to. All of it can be made anew from their text.
SCHEMAS = STUD_SCHEMAS | {
    "details": DETAILS,
    "idle_seats": IDLE_SEATS,
    "announcements": ANNOUNCEMENTS,
    "other_hands": OTHER_HANDS,
    "other_players": OTHER_PLAYERS,
    "tournaments": TOURNAMENTS,
}
ALL_SCHEMAS = SCHEMAS | {"readings": READINGS}

# One table for each of SCHEMAS.
Tables = dict[str, pa.Table]


def from_rows(rows: Sequence[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(pa.array(rows, pa.struct(list(schema))).flatten(), schema=schema)


def tuples(table: pa.Table) -> Iterator[Any]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def distinct(table: pa.Table) -> Iterator[Any]:
    return tuples(table.group_by(table.column_names, use_threads=False).aggregate([]))


def concatenate(parts: Sequence[Tables]) -> Tables:
    return {
        name: pa.concat_tables([schema.empty_table(), *(part[name] for part in parts)])
        for name, schema in SCHEMAS.items()
    }


def is_among(column: pa.ChunkedArray, values: Collection[Any]) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    is_arrow = isinstance(values, pa.Array | pa.ChunkedArray)
    return pc.is_in(column, values if is_arrow else pa.array(list(values), column.type))


def only(table: pa.Table, keys: Collection[int]) -> pa.Table:
    """The rows of these hands, in the table's order."""
    return table.filter(is_among(table["hand_key"], keys))


def without(table: pa.Table, keys: Collection[int]) -> pa.Table:
    """The rows of all hands but these."""
    if not (len(keys) and len(table)):
        return table
    import pyarrow.compute as pc

    return table.filter(pc.invert(is_among(table["hand_key"], keys)))
