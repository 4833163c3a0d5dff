"""What a store tells about a hand from outside it: how its players play, and its table's rake."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from histools.core.model import Hand
from histools.core.money import Money
from histools.odds.outlook import Assumptions
from histools.odds.ranges.patterns import Pattern
from histools.odds.ranges.tendencies import RATES, Counts
from histools.query import derived_tables
from histools.query.predicate import ALWAYS
from histools.query.sql import Sql
from histools.query.view import View
from histools.rules.pots import Rake
from histools.store.batch import Batch
from histools.store.index import DerivedTables
from histools.store.notes import Name
from histools.store.store import Store
from histools.tables.reading_rows import hand_key

# So many hands tell a table's rake well enough.
_ENOUGH_FOR_RAKE = 300
_MOST_INDEXED_AT_ONCE = 25_000


class RakeGroup(NamedTuple):
    """Hands that are raked alike. The fields are columns of the hands table."""

    site: str
    currency: str
    tournament: bool
    small_bet_cents: Money
    big_bet_cents: Money

    @classmethod
    def of(cls, hand: Hand) -> "RakeGroup":
        return cls(hand.site, hand.currency, hand.tournament, hand.stakes.small, hand.stakes.big)


def is_quick_to_learn(store: Store) -> bool:
    """False if many hands would have to be indexed first, as after a large import."""
    log = store.log()
    if sum(batch.size for batch in log) <= _MOST_INDEXED_AT_ONCE:
        return True
    derived = DerivedTables(store, derived_tables.VERSIONS)
    return sum(b.size for b in log if derived.find(b, "totals") is None) <= _MOST_INDEXED_AT_ONCE


class Background:
    """Learns from all of a view's legal hands, whatever its filter, and remembers what it learnt.

    ``players`` are the only ones whose tendencies will be asked for.
    """

    def __init__(self, view: View, players: Collection[str] | None = None) -> None:
        self._view, self._rakes = view, Rakes(view.store)
        self._who = view.identities()
        if players is not None:
            players = {*players, *(name.player for name in self._who.meant(players))}
        rows = view.ask(lambda sql: _counts(sql, players), ALWAYS)
        self._own = {(row["game"], row["site"], row["name"]): row for row in rows}
        self._field = {
            game: _added([row for row in rows if row["game"] == game])
            for game in {row["game"] for row in rows}
        }

    def assumptions(
        self, hand: Hand, names: Collection[str], ranges: Mapping[str, Pattern]
    ) -> Assumptions:
        """A hand that has been judged keeps the rake that it had then, and so its values."""
        game, rake = hand.game or "", _kept_rake(self._view, hand_key(hand))
        rake = self._rakes.of(RakeGroup.of(hand)) if rake is None else rake
        counts = {name: self._counts_of(Name(hand.site, name), game) for name in names}
        return Assumptions(rake, self._field.get(game, {}), counts, ranges)

    def _counts_of(self, name: Name, game: str) -> Counts:
        rows = [row for each in self._who.person(name) if (row := self._own.get((game, *each)))]
        return _added(rows) if rows else {}


class Rakes:
    """Each table's terms, as the newest hands at its site and stakes show them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rakes: dict[RakeGroup, Rake] = {}

    def of(self, group: RakeGroup) -> Rake:
        if group.tournament:
            return Rake()
        if group not in self._rakes:
            self._rakes[group] = self._store.steadily(lambda log: _newest_rake(log, group))
        return self._rakes[group]


def _kept_rake(view: View, key: int) -> Rake | None:
    def question(sql: Sql) -> list[dict[str, int]]:
        rows: list[dict[str, int]] = sql.run(f"""
            select rake_basis_points, rake_cap_cents from {sql.kept()}
            where hand_key = {sql.bind(key)} and rake_cap_cents is not null limit 1""").to_pylist()
        return rows

    return next((Rake(*row.values()) for row in view.ask(question, ALWAYS)), None)


def _counts(sql: Sql, players: Collection[str] | None) -> list[dict[str, Any]]:
    """By game, site and name. All the players who are not wanted share the name None."""
    sums = ", ".join(f"sum({r}_{p})::bigint as {r}_{p}" for r in RATES for p in ("n", "of"))
    is_wanted = "not anonymous"
    if players is not None:
        is_wanted += f" and {sql.is_among('player', sorted(players))}"
    rows: list[dict[str, Any]] = sql.run(f"""
        select game, site, if({is_wanted}, player, null) as name, {sums}
        from {sql.table("totals")} where verdict = 'legal' group by all""").to_pylist()
    return rows


def _added(rows: list[dict[str, Any]]) -> Counts:
    return {
        r: (sum(row[f"{r}_n"] for row in rows), sum(row[f"{r}_of"] for row in rows)) for r in RATES
    }


def _newest_rake(log: list[Batch], group: RakeGroup) -> Rake:
    hands: list[tuple[Money, Money]] = []
    for batch in reversed(log):
        rows = batch.read("hands", [*RakeGroup._fields, "verdict", "pot_cents", "rake_cents"])
        for name, value in {**group._asdict(), "verdict": "legal"}.items():
            rows = rows.filter(pc.equal(rows[name], pa.scalar(value)))
        hands += zip(rows["pot_cents"].to_pylist(), rows["rake_cents"].to_pylist(), strict=True)
        if len(hands) >= _ENOUGH_FOR_RAKE:
            break
    return Rake.seen_in(hands)
