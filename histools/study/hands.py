"""Lists of hands, and finding one by its name."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.core.errors import HistoolsError
from histools.core.model import Hand
from histools.core.money import decimal_if_known, plain
from histools.query import kinds
from histools.query.fields import STREETS
from histools.query.language import field_named
from histools.query.sql import Sql
from histools.query.view import View
from histools.store.batch import steady
from histools.store.notes import HandRef
from histools.store.readings import find_readings, label
from histools.study.luck import LUCK_CENTS, luck_joins
from histools.study.people import one_person
from histools.tables.reading_rows import Reading

# Hand numbers are text, so of two that differ in length the longer is the later.
NEWEST_FIRST = "time desc nulls last, length(hand_id) desc, hand_id desc"
# A list that is sorted by this has it as a column.
LUCK = "card_luck"
_MOST_CHOICES = 10
_COLUMNS = """
    s.hand_key, s.hand_id, s.time, s.zone_known, coalesce(s.game, s.other_game) as game, s.currency,
    s.small_bet, s.big_bet, s.cards, s.board, s.rival, s.rival_board, s.showdown, s.net_cents,
    s.net_bb, s.verdict"""


class Page(NamedTuple):
    hands: pd.DataFrame
    # How long the whole list is.
    total: int


def list_hands(
    view: View,
    sort: str | None = None,
    top: int | None = None,
    *,
    skip: int = 0,
    verdicts: Sequence[str] = (),
) -> pd.DataFrame:
    return page_of_hands(view, sort, top, skip=skip, verdicts=verdicts).hands


@steady
def page_of_hands(
    view: View,
    sort: str | None = None,
    top: int | None = None,
    *,
    skip: int = 0,
    verdicts: Sequence[str] = (),
) -> Page:
    """A row for each chosen player in each hand: the newest first, or the largest by a field.

    ``sort`` may end in ``:asc``. ``top`` and ``skip`` give one page of the list.
    """
    sql = view.sql(view.filter.predicate(verdicts=verdicts))
    value, direction = _order(sql, sort)
    order = f"sorted_by {direction} nulls last, {NEWEST_FIRST}, row"
    seats, chosen, total = f"{sql.table('seats')} s", in_list(sql, view), None
    columns = _COLUMNS
    if is_by_luck(sort):
        seats += luck_joins(sql, sql.about)
        columns += f", {LUCK_CENTS} as {LUCK}"
    if top:
        # Having sorted only what it must, the database reads the other columns for one page.
        ((total, rows),) = sql.rows(f"""
            with matches as materialized (
                select s.row, s.time, s.hand_id, {value} as sorted_by
                from {seats} where {chosen})
            select (select count(*) from matches) as total, (
                select list(row) from (select row from matches order by {order}
                limit {sql.bind(top)} offset {sql.bind(skip)})) as rows""")
        chosen = sql.is_among("s.row", rows or [])
    lines = ", ".join(f"s.line_{name}" for name in STREETS.values())
    page = f"""
        select s.site, s.player, concat_ws(' / ', {lines}) as line,
            {columns}, s.row, {value} as sorted_by from {seats} where {chosen}"""
    rows = sql.run(f"select * from ({page}) order by {order}")
    return Page(_for_users(view, rows), len(rows) if total is None else total)


def in_list(sql: Sql, view: View) -> str:
    """What holds of a list's rows ``s``. Listed once, a hand has its owner's or winner's."""
    if view.filter.rows != "hands":
        return sql.where(sql.about)
    first = "arg_max(s.row, s.hero::int * 1e15 + coalesce(s.net_cents, 0) * 10 - s.seat)"
    return f"s.row in (select {first} from {sql.seats()} group by s.hand_key)"


def is_by_luck(sort: str | None) -> bool:
    return (sort or "").partition(":")[0] == LUCK


def _order(sql: Sql, sort: str | None) -> tuple[str, str]:
    name, _, direction = (sort or "date").partition(":")
    if direction not in ("", "asc", "desc"):
        raise HistoolsError(f"A list is sorted by {name}, {name}:asc or {name}:desc.")
    if is_by_luck(sort):
        return f"{LUCK_CENTS} / s.big_bet", direction or "desc"
    field = field_named({"time": "date"}.get(name, name))
    if field.of_action or isinstance(field.kind, kinds.Members):
        raise HistoolsError(
            f"A hand can have several values of {field.name}, so it gives no order."
        )
    is_label = not isinstance(field.kind, kinds.Flag) and "<" not in field.kind.operators
    sql.prepare([field])
    value = field.kind.sortable(sql.column(field), sql.bind)
    return value, direction or ("asc" if is_label else "desc")


def _for_users(view: View, found: pa.Table) -> pd.DataFrame:
    notes, keys = view.database.notes.hands(), found["hand_key"].to_pylist()
    written = [notes.get(key) for key in keys]
    bets = zip(found["small_bet"].to_pylist(), found["big_bet"].to_pylist(), strict=True)
    columns = {
        **{name: found[name] for name in ("site", "hand_id")},
        "time": found["time"].cast(pa.timestamp("ms", "UTC")),
        **{name: found[name] for name in ("zone_known", "game", "currency")},
        "stakes": pa.array(
            [big and f"{plain(small)}/{plain(big)}" for small, big in bets], pa.string()
        ),
        "player": found["player"],
        **{name: spelt(found[name]) for name in ("cards", "board")},
        "rival": found["rival"],
        "rival_board": spelt(found["rival_board"]),
        **{name: found[name] for name in ("line", "showdown", "net_bb", "verdict")},
        "tags": pa.array([", ".join(note.tags) if note else "" for note in written], pa.string()),
        "note": pa.array([note.text if note else "" for note in written], pa.string()),
        "label": pa.array(map(label, keys), pa.string(), size=len(keys)),
    }
    table: pd.DataFrame = pa.table(columns).to_pandas()
    table.insert(list(table).index("net_bb"), "net", _money(found["net_cents"]))
    return table.assign(**{LUCK: _money(found[LUCK])}) if LUCK in found.column_names else table


def _money(cents: pa.ChunkedArray) -> "pd.Series[Any]":
    return pd.Series(list(map(decimal_if_known, cents.to_pylist())), dtype=object)


def spelt(codes: pa.ChunkedArray) -> pa.Array:
    """Packed cards as text, which is empty where none is known."""
    known = pc.is_valid(codes).to_numpy(zero_copy_only=False)
    return pa.array(
        np.where(known, kinds.spell_packed(codes.fill_null(0).to_numpy()), ""), pa.string()
    )


@steady
def count_rows(view: View) -> int:
    """How long the whole list is."""
    sql = view.sql(view.filter.predicate())
    return int(sql.value(f"select count(*) from {sql.table('seats')} s where {in_list(sql, view)}"))


def newest_hand(view: View) -> str:
    """The label of your newest stud hand, or else of anybody's."""
    for chosen in (one_person(view.narrowed(hero=True)), view):
        found = list_hands(chosen.narrowed(include_illegal=True), top=1)
        if len(found):
            return str(found["label"].iloc[0])
    raise HistoolsError("There is no stud hand with a named player yet.")


def find_hand(view: View, name: str) -> HandRef:
    """By its number, its unique label, or "last". The view's sites narrow the search."""
    name = newest_hand(view) if name == "last" else name.removeprefix("#")
    readings = find_readings(view.store, [name])
    sites = view.filter.sites
    found = {r.hand_key: r for r in readings if r.in_use and r.site in (sites or [r.site])}
    if not found:
        raise HistoolsError(f"There is no hand {name} in the store.")
    if len(found) > 1:
        raise several_named(name, found)
    (reading,) = found.values()
    return HandRef(reading.hand_key, reading.site, reading.hand_id)


def several_named(name: str, by_key: Mapping[int, Hand | Reading]) -> HistoolsError:
    choices = [f"  {label(key)}  {h.site}, {h.file}:{h.line}" for key, h in by_key.items()]
    opening = f"{len(choices)} hands have the number {name}. Name one by its label:"
    return HistoolsError("\n".join([opening, *choices[:_MOST_CHOICES]]))
