"""The derived tables of a batch. pandas works out all that is in them.

``seats`` has a row for each player in each hand, and ``decisions`` one for each action. Most seats
share their hundred small counts with many others, so each names its row of ``tallies`` instead.
``totals`` has the sums of both, for the questions that need nothing finer.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.query.columns import Columns
from histools.query.fields import ACTION_FIELDS, STORED_OF_THE_HAND, Field
from histools.stats import catalogue
from histools.stats.facts import Facts, Ints, with_cash_apart
from histools.store.batch import Batch, empty_batch
from histools.tables.dataframes import HAND_COLUMNS, to_pandas
from histools.tables.schema import TIME, only

# A row of ``seats`` is known by its batch's first commit and its place there.
ROW_BITS = 24
# In all three tables, so that a question about a few players reads little of any.
TOTALS_BY = (
    *("hero", "anonymous", "own", "site", "player", "game"),
    *("currency", "verdict", "tournament", "small_bet", "big_bet", "dealt_in"),
)
# Most questions about an action name the door card, which would otherwise take a join.
WITH_DECISIONS = (*TOTALS_BY, "door")
# The catalogue's counts that are too varied to share, as a row ``s`` of seats gives them. Working
# three of them out again is quicker than reading them.
AMOUNTS = {
    "net_cents": "s.net_cents",
    "showdown_net_cents": "if(s.showdown, s.net_cents, 0)",
    "non_showdown_net_cents": "if(s.showdown, 0, s.net_cents)",
    "net_bb": "s.net_bb",
    "bb_squared": "s.net_bb * s.net_bb",
}
_ONLY_IN_TOTALS = [name for name, value in AMOUNTS.items() if value != f"s.{name}"]
# Counts of 16 bits lie four to a column, as reading a column costs the same whatever its width.
_COUNTS_PER_WORD = 4
_DEFINED_IN = {
    "query": ("columns", "deriving", "fields", "kinds"),
    "stats": ("cards_seen", "catalogue", "facts", "lines", "rates", "standing", "starting_hands"),
    "odds": ("plays", "starts"),
    "rules": ("games", "ranking"),
}


@cache
def version() -> int:
    """A checksum of the code that defines them, which nobody can forget to raise."""
    checksum = 0
    for package, modules in _DEFINED_IN.items():
        for module in modules:
            checksum = zlib.crc32(
                (files(f"histools.{package}") / f"{module}.py").read_bytes(), checksum
            )
    return checksum


@cache
def count_names() -> list[str]:
    """The catalogue's counts, in its order."""
    nothing = empty_batch()
    tables = (to_pandas(nothing.read(name)) for name in ("hands", "players", "actions"))
    return list(catalogue.counts(Facts(*tables)))


def packing() -> dict[str, tuple[str, int]]:
    """For each count in ``tallies``, its column and its lowest bit there."""
    names = [name for name in count_names() if name not in AMOUNTS]
    return {
        name: (f"word_{place // _COUNTS_PER_WORD}", 16 * (place % _COUNTS_PER_WORD))
        for place, name in enumerate(names)
    }


def derive(batch: Batch, name: str) -> dict[str, pa.Table]:
    """The table of this name, and any other that comes with it."""
    hands = to_pandas(batch.read("hands", HAND_COLUMNS))
    is_read = hands["verdict"] != "unreadable"
    facts = Facts(
        hands[is_read], to_pandas(batch.read("players")), to_pandas(batch.read("actions"))
    )
    details, findings = batch.read("details"), to_pandas(batch.read("findings"))
    columns = Columns(facts, details, findings, of_action=False)
    order, first_row = _order(facts), batch.span.first << ROW_BITS
    if name == "decisions":
        of_actions = Columns(facts, details, findings, of_action=True)
        return {name: _decisions(of_actions, columns, order, first_row)}
    counts = catalogue.counts(facts)
    amounts = {name: counts.pop(name) for name in AMOUNTS}
    tally, tallies = _tallies(counts)
    stud = _computed(columns, STORED_OF_THE_HAND.values()) | amounts | {"tally": first_row + tally}
    seats = _plain(stud).take(order)
    rest = [_unreadable(hands[~is_read], findings), _other_games(batch, details)]
    seats = pa.concat_tables([seats, *(_conform(part, seats.schema) for part in rest)])
    rows = pa.array(first_row + np.arange(len(seats)))
    return {
        "seats": seats.drop_columns(_ONLY_IN_TOTALS).append_column("row", rows),
        "tallies": pa.table({**_packed(tallies), "tally": first_row + np.arange(len(tallies))}),
        "totals": _totals(seats, tallies, first_row),
    }


def _tallies(counts: dict[str, Any]) -> tuple[Ints, pa.Table]:
    """The distinct rows of counts, and for each seat which of them is its own."""
    matrix = np.array(list(counts.values()), np.int16).T.copy()
    rows = pa.Array.from_buffers(
        pa.binary(matrix.strides[0]), len(matrix), [None, pa.py_buffer(matrix)]
    )
    places = rows.dictionary_encode().indices.to_numpy().astype(np.int64)
    distinct = matrix[np.unique(places, return_index=True)[1]]
    return places, pa.table(dict(zip(counts, distinct.T.astype(np.int32), strict=True)))


def _packed(tallies: pa.Table) -> dict[str, Ints]:
    words: dict[str, Ints] = {}
    for name, (word, shift) in packing().items():
        words[word] = words.get(word, 0) | tallies[name].to_numpy().astype(np.int64) << shift
    return words


def _totals(seats: pa.Table, tallies: pa.Table, first_row: int) -> pa.Table:
    rows = seats.select([*TOTALS_BY, *AMOUNTS])
    counts = tallies.take(pc.subtract(seats["tally"], first_row))
    for name in counts.column_names:
        rows = rows.append_column(name, counts[name])
    sums = [(name, "sum") for name in (*AMOUNTS, *counts.column_names)]
    totals = rows.group_by(TOTALS_BY, use_threads=False).aggregate(sums)
    return totals.rename_columns([name.removesuffix("_sum") for name in totals.column_names])


def _order(facts: Facts) -> Ints:
    """The owners' rows come first, by game, and the few illegal hands last."""
    seats = facts.seats
    names = seats["player"].cat.reorder_categories(seats["player"].cat.categories.sort_values())
    is_illegal = (facts.hands["verdict"] != "legal").to_numpy()[facts.hand_of_seat]
    keys = (names.cat.codes, seats["game"].cat.codes, ~seats["hero"], is_illegal)
    return np.lexsort([np.asarray(key) for key in keys])


def _decisions(columns: Columns, of_seats: Columns, order: Ints, first_row: int) -> pa.Table:
    facts = columns.facts
    row_of_seat = np.empty(len(order), np.int64)
    row_of_seat[order] = first_row + np.arange(len(order))
    rows = row_of_seat[facts.actor]
    arrays = _computed(columns, ACTION_FIELDS.values())
    shared = _computed(of_seats, map(STORED_OF_THE_HAND.__getitem__, WITH_DECISIONS))
    arrays |= {name: values.take(facts.actor) for name, values in shared.items()}
    arrays |= {
        "row": rows,
        "number": columns.action("number"),
        "result_bb": columns.big_bets(facts.onward_cents),
    }
    return _plain(arrays).take(np.argsort(rows, kind="stable"))


def _computed(columns: Columns, fields: Iterable[Field]) -> dict[str, Any]:
    return {field.name: field.compute(columns) for field in fields if field.compute}


def _plain(arrays: dict[str, Any]) -> pa.Table:
    """With the same types whichever values a batch happens to have."""
    table = pa.table(arrays)
    for place, column in enumerate(table.schema):
        kind = column.type
        if pa.types.is_dictionary(kind) or pa.types.is_null(kind) or pa.types.is_large_string(kind):
            table = table.set_column(place, column.name, table[place].cast(pa.string()))
    return table


def _unreadable(hands: pd.DataFrame, findings: pd.DataFrame) -> pd.DataFrame:
    """A row for each, though it has no players, so that it can be counted and found."""
    codes = findings.drop_duplicates("hand_key").set_index("hand_key")["code"].astype(str)
    code = " " + hands["hand_key"].map(codes).astype(object) + " "
    return with_cash_apart(hands).assign(hero=False, anonymous=True, code=code)


def _other_games(batch: Batch, details: pa.Table) -> pd.DataFrame:
    hands = batch.read("other_hands")
    hands = with_cash_apart(_nullable(hands)).rename(columns={"name": "other_game"})
    hands = hands.merge(_nullable(only(details, hands["hand_key"].tolist())), on="hand_key")
    rows = _nullable(batch.read("other_players")).merge(hands, on="hand_key")
    return rows.assign(
        verdict="skipped", dealt_in=rows.groupby("hand_key")["seat"].transform("size")
    )


def _nullable(table: pa.Table) -> pd.DataFrame:
    """Money must not pass through a float to make room for a null."""
    frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True)
    return frame


def _conform(rows: pd.DataFrame, schema: pa.Schema) -> pa.Table:
    """With nulls for all that these rows do not tell."""
    rows = rows.rename(columns={"small_bet_cents": "small_bet", "big_bet_cents": "big_bet"})
    arrays = []
    for column in schema:
        if column.name not in rows or rows.empty:
            arrays.append(pa.nulls(len(rows), column.type))
            continue
        values = pa.array(rows[column.name])
        arrays.append((values.cast(TIME) if column.name == "time" else values).cast(column.type))
    return pa.table(arrays, schema=schema)
