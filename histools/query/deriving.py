"""The derived tables of a batch. pandas works out all that is in them.

``seats`` has a row for each player in each hand, and ``decisions`` one for each action. Most seats
share their hundred small counts with many others, so each names its row of ``tallies`` instead.
``totals`` has the sums of both, for the questions that need nothing finer. ``luck`` has the cash
games' all-ins. Rows lie in sections, so that the engine can pass over those it does not need.
"""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.findings import WITHOUT_RESULT
from histools.query.columns import Columns, spaced_codes
from histools.query.fields import ACTION_FIELDS, STORED_OF_THE_HAND, Field
from histools.rules.games import FIRST_STREET, GAMES
from histools.stats import catalogue
from histools.stats.all_in import expected_nets
from histools.stats.facts import Facts, Ints, with_cash_apart
from histools.store.batch import Batch, empty_batch
from histools.store.derived import Sections
from histools.tables.dataframes import HAND_COLUMNS, to_pandas
from histools.tables.schema import TIME, only

# A row of ``seats`` is known by its batch's first commit and its place there.
_PLACE_BITS = 24
# Most players just fold on third street. Their rows are numbered apart from all others, so that a
# question about any other action never reads them.
_GAVE_UP = 1 << 60
# Fewer rows are quicker to read than to pass over.
_LEAST_TO_PART = 32_768
# The last section of seats, for the hands that statistics leave out.
_UNCOUNTED = 3 * len(GAMES)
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
# Raise a table's whenever the same batch would give it other rows. ``tests/query/test_index.py``
# fails until then, and stores make anew only the tables whose version has changed.
VERSIONS = {"seats": 1, "tallies": 1, "totals": 1, "decisions": 1, "luck": 1}


def version() -> Any:
    return VERSIONS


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


def first_commits(rows: Ints) -> Ints:
    """Of the batches that these rows of ``seats`` are in."""
    return (rows & (_GAVE_UP - 1)) >> _PLACE_BITS


def derive(batch: Batch, name: str) -> dict[str, Sections]:
    """The table of this name, and any other that comes with it."""
    hands = to_pandas(batch.read("hands", HAND_COLUMNS))
    is_read = ~hands["verdict"].isin(WITHOUT_RESULT)
    facts = Facts(
        hands[is_read], to_pandas(batch.read("players")), to_pandas(batch.read("actions"))
    )
    details, findings = batch.read("details"), to_pandas(batch.read("findings"))
    first_row = batch.span.first << _PLACE_BITS
    section, rows = _arrange(facts, first_row)
    if name == "luck":
        return {name: [_luck(facts, details, rows)]}
    columns = Columns(facts, details, findings, of_action=False)
    if name == "decisions":
        return {name: _decisions(Columns(facts, details, findings, of_action=True), columns, rows)}
    counts = catalogue.counts(facts)
    amounts = {name: counts.pop(name) for name in AMOUNTS}
    tally, tallies = _tallies(counts)
    stud = _computed(columns, STORED_OF_THE_HAND.values()) | amounts | {"tally": first_row + tally}
    seats = _plain(stud)
    rest = [_unreadable(hands[~is_read], findings), _other_games(batch, details)]
    seats = pa.concat_tables([seats, *(_conform(part, seats.schema) for part in rest)])
    unplayed = np.arange(len(rows), len(seats))
    rows = np.r_[rows, first_row + unplayed]
    section = np.r_[section, np.full(len(unplayed), _UNCOUNTED)]
    numbered = seats.drop_columns(_ONLY_IN_TOTALS).append_column("row", pa.array(rows))
    return {
        "seats": _in_sections(numbered, section, rows),
        "tallies": [pa.table({**_packed(tallies), "tally": first_row + np.arange(len(tallies))})],
        "totals": [_totals(seats, tallies, first_row)],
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


def _arrange(facts: Facts, first_row: int) -> tuple[Ints, Ints]:
    """Each seat's section and row. The owners come first, and the few illegal hands last."""
    seats = facts.seats
    gave_up = ~seats["hero"].to_numpy(bool) & (facts.seat("last_street") == FIRST_STREET)
    gave_up[facts.actor[~facts.did("fold", "bring-in")]] = False
    games = seats["game"].cat.codes.to_numpy(np.int64)
    section = (~seats["hero"].to_numpy(bool) + gave_up.astype(np.int64)) * len(GAMES) + games
    section[(facts.hands["verdict"] != "legal").to_numpy()[facts.hand_of_seat]] = _UNCOUNTED
    names = seats["player"].cat.reorder_categories(seats["player"].cat.categories.sort_values())
    places = np.argsort(np.lexsort([names.cat.codes.to_numpy(), section]))
    return section, first_row + places + gave_up * _GAVE_UP


def _in_sections(table: pa.Table, section: Ints, rows: Ints) -> Sections:
    order = np.lexsort([rows, section])
    table, starts = table.take(order), np.flatnonzero(np.diff(section[order])) + 1
    if len(table) < _LEAST_TO_PART:
        return [table]
    return [table.slice(start, end - start) for start, end in pairwise([0, *starts, len(table)])]


def _decisions(columns: Columns, of_seats: Columns, rows: Ints) -> Sections:
    """The owners' come first. Then third street's folds, its other actions, fourth's, the rest."""
    facts = columns.facts
    arrays = _computed(columns, ACTION_FIELDS.values())
    shared = _computed(of_seats, map(STORED_OF_THE_HAND.__getitem__, WITH_DECISIONS))
    arrays |= {name: values.take(facts.actor) for name, values in shared.items()}
    arrays |= {
        "row": rows[facts.actor],
        "number": columns.action("number"),
        "result_bb": columns.big_bets(facts.onward_cents),
    }
    is_later = facts.street > FIRST_STREET
    stage = np.where(is_later, 2 + (facts.street > FIRST_STREET + 1), ~facts.did("fold"))
    section = np.where(facts.is_owner[facts.actor], is_later, 2 + stage)
    return _in_sections(_plain(arrays), section, rows[facts.actor])


def _luck(facts: Facts, details: pa.Table, rows: Ints) -> pa.Table:
    """How many cents more each all-in brought than it was worth."""
    facts.note_dead_antes(details)
    facts.selected = facts.selected & ~facts.seat("tournament")
    cents = facts.seat("net_cents") - expected_nets(facts)
    return pa.table({"row": rows, "cents": cents}).filter(~np.isnan(cents))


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
    code = spaced_codes(findings, hands["hand_key"].tolist())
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
