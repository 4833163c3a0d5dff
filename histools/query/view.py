"""A store seen through a filter: the package's own access to the chosen hands."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES
from histools.core.progress import no_display
from histools.core.text import suggestion
from histools.query.database import Database
from histools.query.derived_tables import first_commits
from histools.query.filters import Filter, is_one_of
from histools.query.groups import Groups, to_frame
from histools.query.identity import Identities, Labels
from histools.query.predicate import ALWAYS, Not, Predicate, all_of
from histools.query.sql import Sql, is_in_totals
from histools.referee.result import Replay
from histools.stats.facts import UNKNOWN_CURRENCY, Facts
from histools.store import readings
from histools.store.batch import Batch, ReplacedError, Span, empty_batch, steady
from histools.store.notes import Name, site_names
from histools.tables.dataframes import HAND_COLUMNS, to_pandas
from histools.tables.schema import only

Answer = TypeVar("Answer")

STUD_VERDICTS = ("legal", "illegal", "unreadable", "unfinished")
# The columns of the actions that statistics use.
_ACTION_FACTS = [
    *("hand_key", "street", "seat", "action", "added_cents", "stack_cents"),
    *("bets", "bettor", "behind", "forced", "can_raise", "trails"),
]


class Labelled(NamedTuple):
    facts: Facts
    # The group of each selected row of ``seats``, indexed by that row, which may be in several.
    groups: pd.DataFrame


class View:
    def __init__(self, database: Database, chosen: Filter | None = None, doing: str = "") -> None:
        self.database, self.store, self._doing = database, database.store, doing
        self.filter = chosen or Filter()

    def narrowed(self, **changes: Any) -> "View":
        return View(self.database, replace(self.filter, **changes), self._doing)

    def metered(self, doing: str) -> "View":
        """Each pass over its hands shows how far it is, on the database's display."""
        return View(self.database, self.filter, doing)

    def with_no_values(self) -> "View":
        return View(self.database.with_no_values(), self.filter, self._doing)

    def where(self, *predicates: Predicate) -> "View":
        return self.narrowed(expressions=(*self.filter.expressions, *predicates))

    def without(self, is_unwanted: Callable[[Predicate], bool]) -> "View":
        """With these conditions taken out of its expressions."""
        parts = all_of(self.filter.expressions).parts
        return self.narrowed(expressions=tuple(filterfalse(is_unwanted, parts)))

    def identities(self) -> Identities:
        return self.sql().identities

    @steady
    def labels(self) -> Labels:
        return self.sql().labels[0]

    def names_behind(self) -> Callable[[str, str], Name]:
        """From the site and player of a row of figures, to a real name of that person."""
        who = self.identities()
        names = {label: name for name, label in self.labels().items()}
        return lambda *label: who.person(names.get(Name(*label), Name(*label)))[0]

    def chooser(self) -> Callable[[tuple[str, str | None]], bool]:
        """Whether the filter chooses the player at a site, for results that have no hands.

        A summary that names nobody is taken for that of the chosen owner at its site.
        """
        chosen, who = self.filter, self.identities()
        typed, meant, yours = {*chosen.players}, who.meant(chosen.players), {*who.yours}

        def chooses(name: tuple[str, str | None]) -> bool:
            site, player = name
            if player is None and (typed or (chosen.hero and who.has_said_who)):
                return any(chooses(owner) for owner in {*who.owners, *yours} if owner.site == site)
            is_named = not typed or player in typed or name in meant
            return is_named and (not chosen.hero or player is None or name in yours)

        return chooses

    def of_you_unless_chosen(self) -> "View":
        return self if self.filter.chooses_players else self.narrowed(hero=True)

    def sql(self, about: Predicate = ALWAYS) -> Sql:
        return Sql(self.database, self.filter, about)

    # Batch by batch

    def facts(self, *, whole_field: bool = False, every_column: bool = False) -> Iterator[Facts]:
        batches = self.labelled(Groups(), whole_field=whole_field, every_column=every_column)
        return (batch.facts for batch in batches)

    def labelled(
        self,
        groups: Groups,
        *,
        whole_field: bool = False,
        pooled: bool = False,
        every_column: bool = False,
    ) -> Iterator[Labelled]:
        """There is always at least one, if only an empty one.

        ``whole_field`` keeps the hands that the chosen players had no part in, and ``pooled``
        selects anonymous seats too, unless the filter chooses players.
        """
        chosen = self.filter
        everyone = replace(chosen, players=(), hero=False)
        predicate = (everyone if whole_field else chosen).predicate(anonymous_too=True)

        def statement(sql: Sql) -> str:
            selected = "true" if pooled and not whole_field else sql.where(chosen.subject)
            columns = f"s.row, s.hand_key, s.seat, {selected} as selected"
            return groups.of_hands(sql, columns, "seats")

        identify = self.identifier()

        def load(batch: Batch, rows: pa.Table) -> Labelled:
            hands = to_pandas(only(batch.read("hands", HAND_COLUMNS), rows["hand_key"]))
            actions = batch.read("actions", None if every_column else _ACTION_FACTS)
            facts = Facts(hands, to_pandas(batch.read("players")), to_pandas(actions))
            facts.note_dead_antes(batch.read("details", ["hand_key", "dead_antes"]))
            identify(facts)
            return _select(facts, to_frame(rows), groups)

        return self._walk(statement, predicate, load)

    @steady
    def identifier(self) -> Callable[[Facts], None]:
        """Gives seats the names of their rows, and marks the user's as the hero's."""
        labels = self.sql().labels
        return partial(_identify, {*self.your_names()}, labels)

    def rows(
        self, *names: str, hand_columns: Sequence[str] = HAND_COLUMNS, any_verdict: bool = False
    ) -> Iterator[dict[str, pa.Table]]:
        """The chosen hands' rows of the hands table and of the named ones, for every player."""
        columns: Mapping[str, Sequence[str] | None] = {
            "hands": hand_columns,
            **dict.fromkeys(names),
        }
        return self.batches(
            lambda batch, keys: {n: only(batch.read(n, c), keys) for n, c in columns.items()},
            STUD_VERDICTS if any_verdict else (),
        )

    def replays(self) -> Iterator[tuple[int, Replay]]:
        """The chosen hands, read again from their text, each with its key."""
        for replays in self.batches(readings.replay_batch):
            yield from replays

    def batches(
        self, load: Callable[[Batch, pa.Array], Answer], verdicts: Sequence[str] = ()
    ) -> Iterator[Answer]:
        """What ``load`` makes of each batch and the keys of its chosen hands.

        With the verdict ``skipped``, those include the hands of mixed games' other games.
        """
        predicate = self.filter.predicate(verdicts=verdicts, anonymous_too=True)

        def statement(sql: Sql) -> str:
            return f"select min(s.row) as row, s.hand_key from {sql.seats()} group by s.hand_key"

        return self._walk(
            statement, predicate, lambda b, rows: load(b, rows["hand_key"].combine_chunks())
        )

    def _walk(
        self,
        statement: Callable[[Sql], str],
        about: Predicate,
        load: Callable[[Batch, pa.Table], Answer],
    ) -> Iterator[Answer]:
        """The database chooses rows once, and again only if a writer has replaced a batch since."""
        chosen: dict[Span, pa.Table] = {}

        @steady
        def choose() -> pa.Table:
            sql = self.sql(about)
            rows = sql.run(statement(sql))
            commits = first_commits(rows["row"].to_numpy())
            order = np.argsort(commits, kind="stable")
            rows, commits = rows.take(order), commits[order]
            for span in sql.spans:
                start, end = np.searchsorted(commits, [span.first, span.first + 1])
                chosen[span] = rows.slice(start, end - start)
            return rows.slice(0, 0)

        def visit(batch: Batch) -> list[tuple[Answer, int]]:
            if batch.span not in chosen:
                choose()
            if batch.span not in chosen:
                raise ReplacedError(batch.path, "has been replaced")
            rows = chosen[batch.span]
            return [(load(batch, rows), len(rows))] if len(rows) else []

        nothing, is_empty = choose(), True
        display = self.database.display if self._doing else no_display
        with display(self._doing, sum(map(len, chosen.values()))) as progress:
            for answer, size in chain.from_iterable(self.store.walk(visit)):
                is_empty = False
                yield answer
                progress(size)
        if is_empty:
            yield load(empty_batch(), nothing)

    # At once

    @steady
    def count(self, predicate: Predicate) -> int:
        """How many hands have a player of whom this is true."""
        if is_in_totals(predicate) and not self.has(predicate):
            return 0
        sql = self.sql(predicate)
        return int(sql.value(f"select count(distinct s.hand_key) from {sql.seats()}"))

    def is_empty(self) -> bool:
        return not self.has(self.filter.predicate(anonymous_too=True))

    @steady
    def has(self, predicate: Predicate) -> bool:
        sql = self.sql(predicate)
        return bool(sql.rows(f"select 1 from {sql.fewest_rows()} limit 1"))

    def left_out(self) -> Counter[str]:
        """How many of the chosen hands do not count, by verdict."""
        counts: Counter[str] = Counter()
        others = [verdict for verdict in STUD_VERDICTS if verdict not in self.filter.verdicts]
        if others and self.has(is_one_of("verdict", *others)):
            for verdict in others:
                counts[verdict] = self.count(self._may_be_chosen(verdict))
        return +counts

    def _may_be_chosen(self, verdict: str) -> Predicate:
        """A hand that was not read to its end has no players or play to go by."""
        chosen = self.filter
        if verdict == "illegal":
            return chosen.predicate(verdicts=[verdict], anonymous_too=True)
        flags = Filter(sites=chosen.sites, since=chosen.since, until=chosen.until).situation
        other_games = [game for game in GAME_NAMES if game not in (chosen.games or GAME_NAMES)]
        may_fit = Not(is_one_of("game", *other_games))
        return all_of([is_one_of("verdict", verdict), flags, may_fit])

    @steady
    def names(self, predicate: Predicate = ALWAYS) -> list[Name]:
        """Everyone in the store with a real name, or those of whom this is true."""
        sql = self.sql(predicate)
        rows = f"{sql.table('totals')} s where not s.anonymous and {sql.where(predicate)}"
        found = sql.rows(f"select distinct s.site, s.player from {rows} order by all")
        return list(map(Name._make, found))

    @steady
    def your_names(self) -> list[Name]:
        return self.identities().yours

    def check_players(self, wanted: Sequence[str]) -> None:
        """Raise for a name that is not in the store, with the nearest that are."""
        if why := self.unknown_player(wanted):
            raise HistoolsError(why)

    def unknown_player(self, wanted: Iterable[str]) -> str:
        """A sentence on the first of these that is in no hand and owns no summary, if any."""
        names = {*self.names(), *self.identities().owners}
        known = {text for name in names for text in (name.player, name.in_full)}
        for typed in (text for text in wanted if text not in known):
            site, player = Name.parse(typed) or ("", typed)
            nearest = suggestion(player, (n.player for n in names if site in ("", n.site)))
            where = f" at {site_names(site)}" if site else ""
            return f"No player{where} is called '{player}'.{nearest}"
        return ""


def _identify(you: set[Name], labels: tuple[Labels, Labels], facts: Facts) -> None:
    seats = facts.seats
    sites, players = seats["site"].cat, seats["player"].cat
    codes = sites.codes.to_numpy(np.int64) * len(players.categories) + players.codes.to_numpy()
    places, distinct = pd.factorize(codes)
    site_of, player_of = np.divmod(distinct, max(len(players.categories), 1))
    names = list(map(Name, sites.categories[site_of], players.categories[player_of]))
    is_named = ~facts.seat("anonymous")
    seats["hero"] = np.array([name in you for name in names], bool)[places] & is_named
    if any(labels):
        labelled = [each.get(name, name) for each in labels for name in names]
        places = places + len(names) * (seats["currency"] == UNKNOWN_CURRENCY).to_numpy(bool)
        for part, column in enumerate(Name._fields):
            seats[column] = pd.Categorical([label[part] for label in labelled]).take(places)


def _select(facts: Facts, rows: pd.DataFrame, groups: Groups) -> Labelled:
    hands = pd.Index(facts.hands["hand_key"]).get_indexer(pd.Index(rows["hand_key"]))
    rows = rows[hands >= 0]
    rows.index = pd.Index(facts.rows_of(hands[hands >= 0], rows["seat"].to_numpy()))
    selected = rows[rows["selected"].to_numpy(bool)]
    facts.matching, facts.selected = np.zeros((2, len(facts.seats)), bool)
    facts.matching[rows.index] = facts.selected[selected.index] = True
    return Labelled(facts, selected[groups.columns])
