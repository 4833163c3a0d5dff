"""The decisions that match a filter, with every field that could have been asked about."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from histools.core.money import decimal
from histools.query import kinds
from histools.query.fields import FIELDS, RATE_FIELDS, Field
from histools.query.language import parse_clause
from histools.query.predicate import All, AnyOf, Clause, Predicate, fields_in
from histools.query.searches import all_searches
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.lines import ACTIONS
from histools.store.batch import steady
from histools.store.readings import key_of
from histools.study.hands import spelt
from histools.study.judgements.kept import kept_decisions
from histools.study.review import as_option
from histools.tables.schema import TIME

KEY = ["hand_key", "number"]
_NULLABLE = {pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}


@steady
def study_table(view: View, spot: str | None = None) -> pd.DataFrame:
    """A row for each action that the filter's clauses are true of, or else ``spot``, in order.

    The view must have been narrowed to the spot. The engine's columns have what is kept.
    """
    clause = None if spot is None else parse_clause(spot, all_searches(view.database.notes))[0]
    of_hand = [field for field in FIELDS.values() if not field.of_action]
    of_action = [field for field in FIELDS.values() if field.of_action]
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    seats = sql.run(f"""
        select s.row, s.hand_key, s.seat, s.time, s.zone_known, {_values(sql, of_hand, "s")}
        from {sql.seats()}""")
    actions = sql.run(f"""
        select d.row, d.number, d.result_bb, {_values(sql, of_action, "d")}
        from {_matching(sql, clause or sql.about, of_action)}""")
    table = _for_users(actions).merge(_for_users(seats), on="row")
    table["step"] = table["number"] - 1
    table = table.merge(values := _engine_values(view), "left", KEY)
    # Hand numbers are text, so of two that differ in length the longer is the later.
    table["digits"] = table["hand_id"].str.len()
    table = table.sort_values(["time", "digits", "hand_id", *KEY], ignore_index=True)
    fields = [name for name in FIELDS if name not in RATE_FIELDS]
    first = [*KEY, "step", "seat", "time", "zone_known"]
    return table[[*first, *fields, *values.columns.drop(KEY), "result_bb", *RATE_FIELDS]]


def _engine_values(view: View) -> pd.DataFrame:
    """Beside the list of options, a column for each action, which is easier to compute with."""
    kept = kept_decisions(view, [*KEY, "margin_bb", "why", "options"])
    options = [list(map(as_option, each)) for each in kept["options"].to_pylist()]
    table: pd.DataFrame = kept.drop_columns("options").to_pandas()
    for action in (name for name in ACTIONS if name != "bring-in"):
        # An open pair allows two sizes of one action.
        values = ([o["value_bb"] for o in each if o["action"] == action] for each in options)
        table[f"{action}_value_bb"] = pd.Series([max(v, default=None) for v in values], dtype=float)
    return table.assign(options=pd.Series(options, dtype=object))


def keyed(table: pd.DataFrame) -> pd.DataFrame:
    """With the key that joins the tables, from a hand's ``label``."""
    return table.assign(hand_key=pd.Series(map(key_of, table["label"]), table.index, "int64"))


@steady
def are_matching(view: View, actions: pd.DataFrame) -> Any:
    """For each of these actions, whether the filter chooses it."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    found = sql.run(f"select s.hand_key, d.number from {_matching(sql, sql.about)}").to_pandas()
    return pd.MultiIndex.from_frame(actions[KEY]).isin(pd.MultiIndex.from_frame(found))


def _matching(sql: Sql, asking: Predicate, shown: Iterable[Field] = ()) -> str:
    """The FROM and WHERE of the chosen players' actions that ``asking`` is about."""
    decisions = sql.decisions_with([*fields_in(asking), *shown])
    rows = f"{decisions} join {sql.table('seats')} s on d.row = s.row"
    return f"{rows} where {sql.where(sql.about)} and {_asks_for(sql, asking) or 'true'}"


def _asks_for(sql: Sql, predicate: Predicate) -> str | None:
    """Which actions of a player make it true. None if it asks for none, and so is about all."""
    if isinstance(predicate, Clause):
        on_street = f" and d.street = {sql.bind(predicate.street)}" if predicate.street else ""
        return f"({sql.where(predicate.inner)}{on_street})"
    if not isinstance(predicate, All | AnyOf):
        return None
    asked = [(part, _asks_for(sql, part)) for part in predicate.parts]
    if not any(test for _, test in asked):
        return None
    if isinstance(predicate, All):
        return f"({' or '.join(test for _, test in asked if test)})"
    return f"({' or '.join(f'{sql.where(part)} and {test or True}' for part, test in asked)})"


def _values(sql: Sql, fields: Iterable[Field], table: str) -> str:
    """Dates and the fields with several members have values only as groups."""

    def value(field: Field) -> str:
        is_grouped = isinstance(field.kind, kinds.When | kinds.Members)
        return sql.group(field, table) if is_grouped else sql.column(field, table)

    return ", ".join(f'{value(field)} as "{field.name}"' for field in fields)


def _for_users(rows: pa.Table) -> pd.DataFrame:
    columns = {
        name: _column(FIELDS[name].kind, rows[name]) if name in FIELDS else rows[name].to_pandas()
        for name in rows.column_names
    }
    if "time" in columns:
        columns["time"] = rows["time"].cast(TIME).to_pandas()
    return pd.DataFrame(columns)


def _column(kind: kinds.Kind, values: pa.ChunkedArray) -> Any:
    """As the values are typed in an expression."""
    if isinstance(kind, kinds.Cards):
        return spelt(values).to_pandas().replace("", None)
    if isinstance(kind, kinds.Members):
        members = (sorted(filter(None, each)) for each in values.to_pylist())
        return pd.Series(list(members), dtype=object)
    if isinstance(kind, kinds.Word):
        is_ordered = isinstance(kind, kinds.OrderedWord)
        words = pd.Categorical(values.to_pylist(), pd.Index(kind.choices), ordered=is_ordered)
        return words if is_ordered else words.remove_unused_categories()
    if isinstance(kind, kinds.Amount | kinds.Rank | kinds.When | kinds.Stakes):
        label = decimal if isinstance(kind, kinds.Amount) else kind.label
        return pd.Series([v if v is None else label(v) for v in values.to_pylist()], dtype=object)
    if pa.types.is_integer(values.type):
        values = values.cast(pa.int64())
    return values.to_pandas(types_mapper=_NULLABLE.get)
