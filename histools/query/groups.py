"""Breaking results down by fields. In SQL the groups are the columns g0, g1 and so on."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from histools.query import kinds
from histools.query.fields import FIELDS
from histools.query.filters import Names, names
from histools.query.language import field_named
from histools.query.predicate import Clause, Comparison, conditions
from histools.query.sql import Sql

# A hand without one of these says nothing of the player, and so gets no group.
_LEFT_OUT_IF_UNKNOWN = ("door", "starting_hand")
_FIRST_CHOICE = Clause(3, Comparison(FIELDS["action"], "!=", ("bring-in",)))


class Groups:
    def __init__(self, by: Names = None, given: Sequence[str] = ()) -> None:
        """``given`` are the names that the rows are broken down by anyway."""
        fields = dict.fromkeys(map(field_named, names(by)))
        self.fields = [field for field in fields if field.name not in given]

    @property
    def columns(self) -> list[str]:
        return [f"g{place}" for place in range(len(self.fields))]

    def of_hands(self, sql: Sql, columns: str, table: str) -> str:
        """A statement for the rows of a table that ``sql`` is about, with columns and groups.

        A field of the action is taken at the first one that the predicate's first clause is true
        of, or else at the player's first choice.
        """
        source = f"{sql.table(table)} s"
        if any(field.of_action for field in self.fields):
            clauses = (part for part in conditions(sql.about) if isinstance(part, Clause))
            judged = [field for field in self.fields if field.judged and field.of_action]
            actions = sql.decisions(next(clauses, _FIRST_CHOICE), by=judged)[0]
            is_first = "d.number = min(d.number) over (partition by d.row)"
            source += (
                f" left join (select d.* from {actions} qualify {is_first}) d on d.row = s.row"
            )
        return self.of_rows(sql, columns, f"{source} where {sql.where(sql.about)}")

    def of_rows(self, sql: Sql, columns: str, rows: str, seats: str = "s") -> str:
        """``rows`` are a FROM and a WHERE, in which ``seats`` has the hand's fields."""
        groups = list(zip(self.columns, self.fields, strict=True))
        values = "".join(
            f", {sql.group(f, 'd' if f.of_action else seats)} as {g}" for g, f in groups
        )
        statement = f"select {columns}{values} from {rows}"
        for column, field in groups:
            if isinstance(field.kind, kinds.Members):
                statement = f"select * replace (unnest({column}) as {column}) from ({statement})"
            elif field.name in _LEFT_OUT_IF_UNKNOWN:
                statement = f"select * from ({statement}) where {column} is not null"
        return statement

    def labelled(
        self, table: pd.DataFrame, before: Sequence[str], after: Sequence[str] = ()
    ) -> pd.DataFrame:
        """In the groups' natural order, between the other keys, and under their names."""
        table, places = table.copy(), []
        for column, field in zip(self.columns, self.fields, strict=True):
            values = table[column].tolist()
            distinct = sorted({*values} - {None}, key=field.kind.place)
            order = {value: place for place, value in enumerate([*distinct, None])}
            labels = {value: field.kind.label(value) for value in distinct} | {None: field.blank}
            table[f"{column} place"] = [order[value] for value in values]
            table[column] = _column([labels[value] for value in values], table.index)
            places.append(f"{column} place")
        table = table.sort_values([*before, *places, *after], ignore_index=True, kind="stable")
        # A field such as net_bb may be one of the table's own columns too.
        titles = ["by_" * (field.name in table) + field.name for field in self.fields]
        return table.drop(columns=places).rename(
            columns=dict(zip(self.columns, titles, strict=True))
        )


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _column(labels: list[Any], index: "pd.Index[Any]") -> "pd.Series[Any]":
    # pandas would make floats of whole numbers to find room for a None.
    is_plain = None not in labels and not any(isinstance(label, str) for label in labels[:1])
    return pd.Series(labels, index, dtype=None if is_plain and labels else object)


def to_frame(table: pa.Table) -> pd.DataFrame:
    """An answer from the database, with its groups' values as Python has them."""
    groups = [name for name in table.column_names if re.fullmatch(r"g\d+", name)]
    frame: pd.DataFrame = table.drop_columns(groups).to_pandas()
    for name in groups:
        values = pd.Series([_hashable(value) for value in table[name].to_pylist()], dtype=object)
        frame.insert(table.column_names.index(name), name, values)
    return frame
