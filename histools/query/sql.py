"""Predicates as SQL. Nothing that a user wrote is ever part of the text: it is bound."""

import glob
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from string import Formatter
from typing import Any

import pyarrow as pa

from histools.query import kinds
from histools.query.database import Database
from histools.query.derived_tables import TOTALS_BY, WITH_DECISIONS, packing
from histools.query.fields import OWNER, Field
from histools.query.filters import Filter
from histools.query.identity import Identities, Labels
from histools.query.periods import DAY, local_sql
from histools.query.predicate import (
    ALWAYS,
    All,
    Clause,
    Comparison,
    Not,
    Predicate,
    all_of,
    conditions,
    fields_in,
    has_clause,
)
from histools.stats.facts import UNKNOWN_CURRENCY
from histools.store.batch import empty_batch
from histools.store.notes import Name
from histools.store.owners import in_tournaments
from histools.store.values import VALUES, WHOLE_HAND
from histools.tables.schema import tuples

SESSION_GAP_MINUTES = 30
GAP_MS = SESSION_GAP_MINUTES * 60_000
BEGINNING = -(2**62)
# Up to so many values stand in a query one by one, which lets it pass over parts of a file.
_FEW_VALUES = 30
_IN_EVERY_TABLE = {*TOTALS_BY, "own_cards", "you", "stakes", "table_size"}
_IN_DECISIONS = {*_IN_EVERY_TABLE, *WITH_DECISIONS}
_SELDOM_NARROWS = {"anonymous", "verdict"}
_NAMES_A_PLAYER = {"player", "rival", "bettor"}
_OF_THE_PERSON = {"anonymous", "player", "you"}
SAW_FOURTH_STREET = "{t}.last_street >= 4"
# The fields that name others in the hand: what must hold of the player, and what of the other.
_OTHER_PLAYERS = {
    "opponent": ("true", "true"),
    "against": (SAW_FOURTH_STREET, SAW_FOURTH_STREET.format(t="o")),
    "won_from": ("{t}.net_cents > 0", "o.net_cents < 0"),
    "lost_to": ("{t}.net_cents < 0", "o.net_cents > 0"),
}
NAME_PLAYERS = {*_NAMES_A_PLAYER, *_OTHER_PLAYERS}


def is_in_totals(predicate: Predicate, by: Sequence[Field] = ()) -> bool:
    """Whether these need only the columns that every derived table has, the totals too."""
    return _names(fields_in(predicate), by) <= _IN_EVERY_TABLE and not has_clause(predicate)


def _is_plain(predicate: Predicate) -> bool:
    """Whether one column of seats decides it, with no further statement."""
    if not isinstance(predicate, Comparison):
        return False
    field = predicate.field
    return bool(field.compute) and not isinstance(field.kind, kinds.Cards | kinds.Members)


def _part(labels: Labels, place: int) -> dict[Name, str]:
    return {name: label[place] for name, label in labels.items() if label[place] != name[place]}


def _names(*fields: Iterable[Field]) -> set[str]:
    return {field.name for field in chain(*fields)}


class Sql:
    """Statements on the store as it was at one moment, for a function that is ``steady``.

    In them ``s`` is a row of seats or totals, and ``d`` a decision. ``about`` holds of every row
    that they are about, and narrows what their parts must read. ``chosen`` tells how names are
    joined.
    """

    def __init__(self, database: Database, chosen: Filter, about: Predicate) -> None:
        self._database, self._chosen, self.about = database, chosen, about
        self._log, self._notes = database.store.log(), database.notes
        self.spans = [batch.span for batch in self._log]
        self._files = cache(partial(database.files, self._log or [empty_batch()]))
        self._before_values = cache(partial(database.prepare_values, chosen))
        self._whose = all_of(filter(is_in_totals, conditions(about)))
        self._plain = all_of([self._whose, *filter(_is_plain, conditions(about))])
        # Where a caller says so, a rate's hands are looked for only among those.
        self.is_about_judged_hands = False
        self._values: dict[str, Any] = {}
        self._arrays: dict[str, pa.Table] = {}
        self._paths: set[Path] = set()
        self.prepare(fields_in(about))

    def run(self, statement: str) -> pa.Table:
        return self._database.run(statement, self._values, self._arrays, self._paths)

    def rows(self, statement: str) -> list[Any]:
        """The answer as tuples."""
        return list(tuples(self.run(statement)))

    def records(self, statement: str) -> list[dict[str, Any]]:
        return list(self.run(statement).to_pylist())

    def value(self, statement: str) -> Any:
        return self.run(statement)[0][0].as_py()

    def bind(self, value: Any) -> str:
        name = f"v{len(self._values)}"
        self._values[name] = value
        return f"${name}"

    def relation(self, table: pa.Table) -> str:
        """For more values than are worth binding one by one."""
        name = f"given_{len(self._arrays)}"
        self._arrays[name] = table
        return name

    def table(self, name: str, *, judged: bool = False) -> str:
        """``judged`` passes over the batches in which no hand is judged yet."""
        paths = self._files(name)
        if judged:
            paths = [paths[place] for place in self._judged_batches] or paths[:1]
        self._paths.update(paths)
        # DuckDB would take a bracket in a folder's name for a wildcard.
        patterns = [glob.escape(str(path)) for path in paths]
        return f"read_parquet({self.bind(patterns)}, hive_partitioning = false)"

    @cached_property
    def _judged_batches(self) -> list[int]:
        """By their places in the log. The newest hands are judged first, and lie in few."""
        state, places = self._database.judged_batches
        if state != (now := (self.spans, self._files("values"))):
            kept = f"select play from {self.table('values')} where number = {WHOLE_HAND}"
            plays = f"from {self.table('plays')} where play in ({kept})"
            found = self.rows(f"select distinct file_index {plays} order by 1") if now[1] else []
            places = [place for (place,) in found]
            self._database.judged_batches = now, places
        return places

    def seats(self, predicate: Predicate | None = None) -> str:
        """The FROM and WHERE of the rows ``s`` that it is about, or else of which this is true."""
        return f"{self.table('seats')} s where {self.where(predicate or self.about)}"

    def fewest_rows(self) -> str:
        """As ``seats``, but from the totals if they can tell."""
        table = self.table("totals" if is_in_totals(self.about) else "seats")
        return f"{table} s where {self.where(self.about)}"

    def kept(self) -> str:
        """The engine's kept rows for the hands as they are now, and none for what they were."""
        if not self._files("values"):
            return self.relation(VALUES.empty_table())
        plays = self.table("plays", judged=True)
        # Lines are kept from the hand's first, since a hand may move within its file.
        return f"""(
            select v.* replace (v.line + p.line as line)
            from {self.table("values")} v join {plays} p on v.play = p.play)"""

    def judged_seats(self) -> str:
        """As ``seats``, for those that have been judged. ``j`` is the hand's kept row."""
        return self._judged(self.about, f"j.number = {WHOLE_HAND}")

    def judged_decisions(self, predicate: Predicate | None = None) -> str:
        """As ``seats``, with a row for each kept decision ``j``."""
        return self._judged(predicate or self.about, f"j.number > {WHOLE_HAND}")

    def _judged(self, predicate: Predicate, wanted: str) -> str:
        return (
            f"{self.kept()} j join {self.table('seats', judged=True)} s "
            f"on j.hand_key = s.hand_key and j.seat = s.seat "
            f"where {wanted} and {self.where(predicate)}"
        )

    def tallies(self, condition: str = "true", named_in: str | None = None) -> str:
        """With a column for each count, or only for those in some SQL: planning all is slow."""
        counts = (
            f'({word} >> {bit}) & 65535 as "{name}"'
            for name, (word, bit) in packing().items()
            if named_in is None or f'"{name}"' in named_in
        )
        table = self.table("tallies", judged=self.is_about_judged_hands)
        return f"(select tally, {', '.join(counts)} from {table} where {condition})"

    def hands_by_name(self, whose: Predicate) -> Counter[Name]:
        rows = self.rows(f"""
            select s.site, s.player, coalesce(sum(s.hands), 0)::bigint from {self.table("totals")} s
            where not s.anonymous and {self.where(whose)} group by all""")
        return Counter({Name(site, player): hands for site, player, hands in rows})

    @cached_property
    def identities(self) -> Identities:
        notes, owners = self._database.people.players(), cache(self._owners)
        return Identities(notes, owners, aliases=self._chosen.aliases)

    def _owners(self) -> Counter[Name]:
        spans, owners = self._database.owners
        if spans != self.spans:
            owners = self.hands_by_name(Comparison(OWNER, "=", (True,)))
            owners.update({Name(*each): 0 for batch in self._log for each in in_tournaments(batch)})
            self._database.owners = self.spans, owners
        return owners

    @cached_property
    def labels(self) -> tuple[Labels, Labels]:
        """For a named currency and for an unknown one, which two sites need not share."""
        if self._chosen.apart == "player":
            return {}, {}
        by_site = self.identities.labels_by_site()
        is_by_site = self._chosen.apart == "site"
        return by_site if is_by_site else self.identities.labels(self._chosen.sites), by_site

    # Conditions

    def where(self, predicate: Predicate, seats: str = "s") -> str:
        """``seats`` is the table that has the hand's fields."""
        if isinstance(predicate, Comparison):
            return self._comparison(predicate, "d" if predicate.field.of_action else seats)
        if isinstance(predicate, Clause):
            return f"{seats}.row in (select d.row from {self.decisions(predicate)[0]})"
        if isinstance(predicate, Not):
            return f"not coalesce({self.where(predicate.inner, seats)}, false)"
        joint, empty = (" and ", "true") if isinstance(predicate, All) else (" or ", "false")
        return f"({joint.join(self.where(part, seats) for part in predicate.parts) or empty})"

    def prepare(self, fields: Iterable[Field]) -> None:
        """For a question that turns on these fields, before any of the engine's is read."""
        if any(field.judged for field in fields):
            self._before_values()

    @cached_property
    def _narrowing(self) -> Predicate:
        return all_of(p for p in self._whose.parts if _names(fields_in(p)) - _SELDOM_NARROWS)

    def decisions_with(self, fields: Iterable[Field]) -> str:
        """The table ``d``, with those of these fields that the engine's kept values give."""
        decisions = f"{self.table('decisions')} d"
        if not (judged := sorted(_names(f for f in fields if f.judged and f.of_action))):
            return decisions
        columns = ", ".join(f'j."{name}"' for name in judged)
        kept = f"select s.row, j.number, {columns} from {self.judged_decisions(self._narrowing)}"
        return (
            f"(select d.*, {columns} from {decisions} left join ({kept}) j using (row, number)) d"
        )

    def decisions(
        self, clause: Clause, of_hand: Predicate = ALWAYS, by: Sequence[Field] = ()
    ) -> tuple[str, str]:
        """The FROM and WHERE of a clause's actions, and the table there with the hand's fields."""
        fields = (*fields_in(clause), *fields_in(of_hand), *by)
        self.prepare(fields)
        source, seats, narrowing = self.decisions_with(fields), "d", self._narrowing
        tests = [self.where(narrowing, "d")]
        if not _names(field for field in fields if not field.of_action) <= _IN_DECISIONS:
            source, seats = f"{self.table('seats')} s join {source} on d.row = s.row", "s"
            tests.append(self.where(narrowing))
        if clause.street is not None:
            tests.append(f"d.street = {self.bind(clause.street)}")
        tests += [self.where(clause.inner, seats), self.where(of_hand, seats)]
        return f"{source} where {' and '.join(tests)}", seats

    def _comparison(self, comparison: Comparison, table: str) -> str:
        field, operator, values = comparison.field, comparison.operator, comparison.values
        if isinstance(field.kind, kinds.Members):
            tests = " or ".join(self._has_member(field, value, table) for value in values)
            return f"({tests})" if operator == "=" else f"not coalesce({tests}, false)"
        if field.name == "session":
            began = " or ".join(
                field.kind.compare("o.start", operator, v, self.bind) for v in values
            )
            # A day allows for any clock's offset.
            since = min(v.start for v in values) - DAY - GAP_MS if operator == "=" else BEGINNING
            slots = f"select o.slot from ({self.sessions(since)}) o where {began}"
            return f"({table}.time >= {self.bind(since)} and {self.slot(table)} in ({slots}))"
        column = self.column(field, table)
        if isinstance(field.kind, kinds.Cards):
            return self.is_among(column, self._fitting(field, field.kind, values[0]))
        if isinstance(field.kind, kinds.Flag) and len(values) == 1:
            return column if values[0] == (operator == "=") else f"(not {column})"
        if field.name in _NAMES_A_PLAYER:
            return f"{'not' * (operator == '!=')} {self._is_called(table, column, values)}"
        if operator == "=" and type(field.kind) in (kinds.Kind, kinds.Word):
            return self.is_among(column, list(values))
        return (
            f"({' or '.join(field.kind.compare(column, operator, v, self.bind) for v in values)})"
        )

    def is_among(self, column: str, values: Any) -> str:
        if len(values) > _FEW_VALUES:
            given = self.relation(pa.table({"value": pa.array(values)}))
            return f"{column} in (select value from {given})"
        places = ", ".join(self.bind(value) for value in pa.array(values).to_pylist())
        return f"{column} in ({places})" if places else "false"

    def _is_called(self, table: str, column: str, typed: Sequence[str]) -> str:
        called, meant = self.is_among(column, list(typed)), self.identities.meant({*typed})
        if not meant:
            return called
        # The first test by itself lets the database pass over parts of a file.
        is_named = self.is_among(column, sorted({*typed, *(name.player for name in meant)}))
        return f"({is_named} and ({called} or {self._is_one_of(table, column, meant)}))"

    def _is_one_of(self, table: str, column: str, names: Iterable[Name]) -> str:
        at_site = defaultdict(list)
        for site, player in sorted(names):
            at_site[site].append(player)
        tests = (
            f"{table}.site = {self.bind(site)} and {self.is_among(column, players)}"
            for site, players in at_site.items()
        )
        return f"({' or '.join(tests) or 'false'})"

    def _fitting(self, field: Field, kind: kinds.Cards, pattern: Any) -> Any:
        """The pattern is tried on each holding that occurs, and those that fit are bound."""
        table = self.table("decisions" if field.of_action else "seats")
        column, wanted = self.column(field, "s"), self._whose if field.of_action else self._plain
        found = self.run(
            f"select distinct {column} as code from {table} s "
            f"where {column} is not null and {self.where(wanted)}"
        )
        return kind.fitting(pattern, found["code"].to_numpy())

    def _has_member(self, field: Field, value: str, table: str) -> str:
        if field.name == "tag":
            keys = [key for key, note in self._notes.hands().items() if value in note.tags]
            return self.is_among(f"{table}.hand_key", keys)
        if field.name == "code":
            wanted = f" {value} " if "/" in value else f" {value}/"
            return f"contains({table}.code, {self.bind(wanted)})"
        own, other = _OTHER_PLAYERS[field.name]
        theirs = f"{self._is_called('o', 'o.player', [value])} and not o.anonymous and {other}"
        hands = f"select o.hand_key from {self.table('seats')} o where {theirs}"
        is_them = self._is_called(table, f"{table}.player", [value])
        return f"({table}.hand_key in ({hands}) and not {is_them} and {own.format(t=table)})"

    # Values

    def column(self, field: Field, table: str = "s") -> str:
        special: dict[str, Callable[[str], str]] = {
            "you": self._you,
            "noted": self._noted,
            "session": self._session,
            "whole_hand": self._whole_hand,
            "tallies": lambda _: self.tallies(named_in=field.template),
        }
        slots = {name for _, name, _, _ in Formatter().parse(field.template) if name in special}
        return field.template.format(t=table, **{name: special[name](table) for name in slots})

    def group(self, field: Field, table: str = "s") -> str:
        """What rows are grouped by. A row with several tags, say, is in the group of each."""
        self.prepare([field])
        if field.name in _NAMES_A_PLAYER:
            return self._name_of(table, self.column(field, table))
        if not isinstance(field.kind, kinds.Members):
            return field.kind.group(self.column(field, table))
        if field.name == "code":
            members = f"string_split(nullif(trim({table}.code), ''), ' ')"
        elif field.name == "tag":
            notes = self._notes.hands()
            keys = pa.array(notes, pa.int64())
            lists = pa.array([note.tags or None for note in notes.values()], pa.list_(pa.string()))
            tags = self.relation(pa.table({"hand_key": keys, "tags": lists}))
            members = f"(select o.tags from {tags} o where o.hand_key = {table}.hand_key)"
        else:
            own, other = _OTHER_PLAYERS[field.name]
            members = (
                f"(select list({self._name_of('o', 'o.player')}) from {self.table('seats')} o "
                f"where o.hand_key = {table}.hand_key and o.seat != {table}.seat "
                f"and not o.anonymous and {other} and {own.format(t=table)})"
            )
        return f"coalesce({members}, [null])"

    def who(self, table: str = "s") -> tuple[str, str]:
        """The site and the name that a row is reported under."""
        site, player = (
            [
                self._by_name(table, _part(labels, place), f"{table}.{part}")
                for labels in self.labels
            ]
            for place, part in enumerate(Name._fields)
        )

        def either(named: str, unknown: str) -> str:
            is_unknown = f"{table}.currency = '{UNKNOWN_CURRENCY}'"
            return named if named == unknown else f"if({is_unknown}, {unknown}, {named})"

        return either(*site), either(*player)

    def _name_of(self, table: str, column: str) -> str:
        """The name that the person in this column goes under."""
        names = {name: person[0].player for name, person in self.identities.people.items()}
        return self._by_name(table, names, column, column)

    def _by_name(
        self, table: str, values: Mapping[Name, str], otherwise: str, column: str = ""
    ) -> str:
        column = column or f"{table}.player"
        cases = "".join(
            f" when {column} = {self.bind(player)} and {table}.site = {self.bind(site)} "
            f"then {self.bind(value)}"
            for (site, player), value in values.items()
        )
        return f"case{cases} else {otherwise} end" if cases else otherwise

    def _you(self, table: str) -> str:
        if self.identities.knows_only_the_files:
            return f"{table}.hero"
        column, names = f"{table}.player", self.identities.yours
        is_named = self.is_among(column, sorted({name.player for name in names}))
        return f"({is_named} and {self._is_one_of(table, column, names)})"

    def _whole_hand(self, table: str) -> str:
        """The FROM and WHERE of a seat's kept row ``w``."""
        is_own = f"w.hand_key = {table}.hand_key and w.seat = {table}.seat"
        return f"{self.kept()} w where w.number = {WHOLE_HAND} and {is_own}"

    def _noted(self, table: str) -> str:
        return self.is_among(f"{table}.hand_key", list(self._notes.hands()))

    def _person(self, table: str) -> str:
        firsts = {name: person[0].in_full for name, person in self.identities.people.items()}
        return self._by_name(table, firsts, f"{table}.site || ':' || {table}.player")

    def _session(self, table: str) -> str:
        began = local_sql("o.start", "o.slot.zoned")
        return f"(select {began} from ({self.sessions()}) o where o.slot = {self.slot(table)})"

    def slot(self, table: str) -> str:
        """One person's half-hour. No gap fits within it, so all its hands share a sitting."""
        number = f"if({table}.anonymous, null, floor({table}.time / {GAP_MS})::bigint)"
        return f"{{'person': {self._person(table)}, 'zoned': {table}.zone_known, 'n': {number}}}"

    def sessions(self, since: int = BEGINNING) -> str:
        """For each slot, when its sitting began. A person's names sit together, in whatever game.

        Only hands from ``since`` on are read, so a start within a gap of that may be too late.
        """
        people = all_of(p for p in self._whose.parts if _names(fields_in(p)) <= _OF_THE_PERSON)
        in_order = (
            "over (partition by slot.person, slot.zoned order by slot.n rows unbounded preceding)"
        )
        return f"""
            select slot, slot.person as person, max(begins) {in_order} as start from (
                select *, if(since - lag(until) {in_order} < {GAP_MS}, null, since) as begins from (
                    select {self.slot("s")} as slot, min(s.time) as since, max(s.time) as until
                    from {self.table("seats")} s
                    where s.time >= {self.bind(since)} and not s.anonymous and {self.where(people)}
                    group by all))"""
