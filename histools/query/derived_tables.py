"""The derived tables of a batch. pandas works out all that is in them.

``seats`` has a row for each player in each hand, and ``decisions`` one for each action. Most seats
share their hundred small counts with many others, so each names its row of ``tallies`` instead.
``totals`` has the sums of both, for the questions that need nothing finer. ``luck`` has the cash
games' all-ins, and ``tournament_luck`` the tournaments', which are many and seldom asked for. Rows
lie in sections, so that the database can pass over those it does not need.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.core.findings import WITHOUT_RESULT
from histools.query.columns import Columns, spaced_codes
from histools.query.fields import ACTION_FIELDS, STORED_OF_THE_HAND, Field
from histools.rules.games import FIRST_STREET, GAMES
from histools.stats import catalogue
from histools.stats.all_in import expected_nets
from histools.stats.facts import Facts, Ints, with_cash_apart
from histools.stats.tally import first_of_each
from histools.store.batch import Batch, empty_batch
from histools.store.index import Sections
from histools.tables.dataframes import HAND_COLUMNS, to_pandas
from histools.tables.schema import ACTIONS, TIME, only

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
_HAND_FACTS = [name for name in HAND_COLUMNS if name not in ("file", "line", "rules")]
_ONLY_FOR_DECISIONS = ["number", "to_call_cents", "pot_cents", "live"]
_ACTION_FACTS = [n for n in ACTIONS.names if n not in (*_ONLY_FOR_DECISIONS, "line", "wager_cents")]
_WORDS = pa.dictionary(pa.int32(), pa.string())
# Raise a table's whenever the same batch would give it other rows. ``tests/query/test_index.py``
# fails until then, and stores make anew only the tables whose version has changed.
VERSIONS = {"seats": 1, "tallies": 1, "totals": 1, "decisions": 2, "luck": 1, "tournament_luck": 1}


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
    if name in ("luck", "tournament_luck"):
        return {name: [_luck(batch, in_tournaments=name != "luck")]}
    hands = to_pandas(batch.read("hands", _HAND_FACTS))
    is_read = ~hands["verdict"].isin(WITHOUT_RESULT)
    wanted = _ACTION_FACTS + _ONLY_FOR_DECISIONS * (name == "decisions")
    players = to_pandas(batch.read("players", categories=["player"]), read_only=True)
    steps = batch.read("actions", wanted, categories=["action"])
    actions = to_pandas(steps.drop_columns("trails"), read_only=True)
    # Flags with nulls among them would each become a Python object.
    actions["trails"] = pd.arrays.ArrowExtensionArray(steps["trails"])
    facts = Facts(hands[is_read], players, actions)
    details, findings = batch.read("details"), to_pandas(batch.read("findings"))
    first_row = batch.span.first << _PLACE_BITS
    section, rows = _arrange(facts, first_row)
    columns = Columns(facts, details, findings, of_action=False)
    if name == "decisions":
        return {name: _decisions(Columns(facts, details, findings, of_action=True), columns, rows)}
    counts = catalogue.counts(facts)
    amounts = {name: counts.pop(name) for name in AMOUNTS}
    tally, tallies = _tallies(counts)
    fields = dict(_computed(columns, STORED_OF_THE_HAND.values()))
    seats = _plain(fields | amounts | {"tally": first_row + tally})
    rest = [_unreadable(hands[~is_read], findings), _other_games(batch, details)]
    seats = _extended(seats, [part for part in rest if len(part)])
    unplayed = np.arange(len(rows), len(seats))
    rows = np.r_[rows, first_row + unplayed]
    section = np.r_[section, np.full(len(unplayed), _UNCOUNTED)]
    numbered = seats.drop_columns(_ONLY_IN_TOTALS).append_column("row", pa.array(rows))
    order = _order(section, rows)
    return {
        "seats": _parted(_taken(numbered, order), section[order]),
        "tallies": [
            pa.table({**_packed(tallies), "tally": first_row + np.arange(len(tallies["hands"]))})
        ],
        "totals": [_totals(seats, counts)],
    }


def _tallies(counts: dict[str, Any]) -> tuple[Ints, dict[str, Any]]:
    """The distinct rows of counts, and for each seat which of them is its own."""
    # The counts with a # follow from the others, and flags go eight to a byte.
    telling = [values for name, values in counts.items() if "#" not in name]
    flags = np.packbits([values for values in telling if values.dtype == bool], axis=0)
    matrix = np.array([*flags, *(v for v in telling if v.dtype != bool)], np.int16).T.copy()
    rows = pa.Array.from_buffers(
        pa.binary(matrix.strides[0]), len(matrix), [None, pa.py_buffer(matrix)]
    )
    places = rows.dictionary_encode().indices.to_numpy().astype(np.int64)
    examples = first_of_each(places)
    return places, {name: values[examples] for name, values in counts.items()}


def _packed(tallies: dict[str, Any]) -> dict[str, Ints]:
    words: dict[str, Ints] = {}
    for name, (word, shift) in packing().items():
        words[word] = words.get(word, 0) | tallies[name].astype(np.int64) << shift
    return words


def _totals(seats: pa.Table, counts: dict[str, Any]) -> pa.Table:
    """``counts`` are of the first seats, which are those of stud that was played."""
    keys = seats.select(TOTALS_BY)
    codes = (pc.dictionary_encode(key.combine_chunks()).indices.fill_null(-1) for key in keys)
    frame = pd.DataFrame(dict(enumerate(code.to_numpy() for code in codes)), copy=False)
    groups = np.asarray(frame.groupby(list(frame), sort=False).ngroup(), np.int64)
    firsts = first_of_each(groups)
    amounts = seats.select(list(AMOUNTS)).append_column("group", pa.array(groups))
    sums = amounts.group_by("group", use_threads=False).aggregate([(n, "sum") for n in AMOUNTS])
    sums, totals = sums.sort_by("group"), keys.take(firsts)
    columns = {name: totals[name] for name in TOTALS_BY} | {n: sums[f"{n}_sum"] for n in AMOUNTS}
    for name, values in counts.items():
        # Most counts are 0.
        rows = np.flatnonzero(values != 0)
        total = np.bincount(groups[rows], values[rows], len(firsts)).astype(np.int64)
        columns[name] = pa.array(total, mask=firsts >= len(values))
    return pa.table(columns)


def _arrange(facts: Facts, first_row: int) -> tuple[Ints, Ints]:
    """Each seat's section and row. The owners come first, and the few illegal hands last."""
    seats = facts.seats
    gave_up = ~seats["hero"].to_numpy(bool) & (facts.seat("last_street") == FIRST_STREET)
    gave_up[facts.actor[~facts.did("fold", "bring-in")]] = False
    games = seats["game"].cat.codes.to_numpy(np.int64)
    section = (~seats["hero"].to_numpy(bool) + gave_up.astype(np.int64)) * len(GAMES) + games
    section[(facts.hands["verdict"] != "legal").to_numpy()[facts.hand_of_seat]] = _UNCOUNTED
    names = seats["player"].cat.reorder_categories(seats["player"].cat.categories.sort_values())
    order = np.lexsort([names.cat.codes.to_numpy(), section.astype(np.int8)])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return section, first_row + places + gave_up * _GAVE_UP


def _order(section: Ints, rows: Ints) -> Ints:
    """By section and row. Keys of a byte or two are sorted without comparisons."""
    low, high = rows.astype(np.uint8), (rows >> 8).astype(np.uint16)
    return np.lexsort((low, high, rows >= _GAVE_UP, section.astype(np.int8)))


def _parted(table: pa.Table, section: Ints) -> Sections:
    if len(table) < _LEAST_TO_PART:
        return [table]
    starts = np.flatnonzero(np.diff(section)) + 1
    return [table.slice(start, end - start) for start, end in pairwise([0, *starts, len(table)])]


def _decisions(columns: Columns, of_seats: Columns, rows: Ints) -> Sections:
    """The owners' come first. Then third street's folds, its other actions, fourth's, the rest."""
    facts = columns.facts
    is_later = facts.street > FIRST_STREET
    stage = np.where(is_later, 2 + (facts.street > FIRST_STREET + 1), ~facts.did("fold"))
    section = np.where(facts.is_owner[facts.actor], is_later, 2 + stage)
    order = _order(section, rows[facts.actor])
    actors = facts.actor[order]
    shared = map(STORED_OF_THE_HAND.__getitem__, WITH_DECISIONS)
    # Each column is put in order as it is made, so that the table is never held twice.
    arrays = {
        **{name: _taken(each, order) for name, each in _computed(columns, ACTION_FIELDS.values())},
        **{name: _taken(each, actors) for name, each in _computed(of_seats, shared)},
        "row": rows[actors],
        "number": _taken(columns.action("number"), order),
        "result_bb": _taken(columns.big_bets(facts.onward_cents), order),
    }
    return _parted(_plain(arrays), section[order])


def _taken(values: Any, rows: Ints) -> Any:
    return pc.take(values, rows, boundscheck=False)


def _luck(batch: Batch, *, in_tournaments: bool) -> pa.Table:
    """How many cents more each all-in brought than it was worth."""
    hands = batch.read("hands", _HAND_FACTS)
    is_of_kind = pc.equal(hands["tournament"], in_tournaments)
    hands = hands.filter(pc.and_(hands["all_in_street"].is_valid(), is_of_kind))
    players = only(batch.read("players"), hands["hand_key"])
    facts = Facts(*map(to_pandas, (hands, players, ACTIONS.empty_table())))
    facts.note_dead_antes(batch.read("details", ["hand_key", "dead_antes"]))
    cents = facts.seat("net_cents") - expected_nets(facts)
    seats = {name: facts.seat(name) for name in ("hand_key", "seat")}
    return pa.table({**seats, "cents": cents}).filter(~np.isnan(cents))


def _computed(columns: Columns, fields: Iterable[Field]) -> Iterator[tuple[str, Any]]:
    return ((field.name, field.compute(columns)) for field in fields if field.compute)


def _plain(arrays: dict[str, Any]) -> pa.Table:
    """With the same types in Parquet, whichever values a batch happens to have."""
    table = pa.table(arrays)
    for place, column in enumerate(table.schema):
        kind = column.type
        if pa.types.is_dictionary(kind):
            words = pa.dictionary(kind.index_type, pa.string())
            table = table.set_column(place, column.name, table[place].cast(words))
        elif pa.types.is_null(kind) or pa.types.is_large_string(kind):
            table = table.set_column(place, column.name, table[place].cast(pa.string()))
    return table


def _unreadable(hands: pd.DataFrame, findings: pd.DataFrame) -> pd.DataFrame:
    """A row for each, though it has no players, so that it can be counted and found."""
    code = spaced_codes(findings, hands["hand_key"].tolist())
    return with_cash_apart(hands).assign(hero=False, anonymous=True, code=code)


def _other_games(batch: Batch, details: pa.Table) -> pd.DataFrame:
    if not len(hands := batch.read("other_hands")):
        return pd.DataFrame()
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


def _extended(table: pa.Table, parts: list[pd.DataFrame]) -> pa.Table:
    if not parts:
        return table
    # With room for any number of new words.
    schema = pa.schema(
        column.with_type(_WORDS) if pa.types.is_dictionary(column.type) else column
        for column in table.schema
    )
    whole = pa.concat_tables([table.cast(schema), *(_conform(part, schema) for part in parts)])
    return whole.unify_dictionaries().combine_chunks()


def _conform(rows: pd.DataFrame, schema: pa.Schema) -> pa.Table:
    """With nulls for all that these rows do not tell."""
    rows = rows.rename(columns={"small_bet_cents": "small_bet", "big_bet_cents": "big_bet"})
    arrays = []
    for column in schema:
        if column.name not in rows:
            arrays.append(pa.nulls(len(rows), column.type))
            continue
        values = pa.array(rows[column.name])
        if column.type == _WORDS:
            values = values.cast(pa.string()).dictionary_encode()
        arrays.append((values.cast(TIME) if column.name == "time" else values).cast(column.type))
    return pa.table(arrays, schema=schema)
