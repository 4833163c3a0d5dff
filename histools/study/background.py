"""What a store tells about a hand from outside it: how its players play, and its table's rake."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from histools.model import Hand
from histools.money import Money
from histools.odds.outlook import Assumptions
from histools.odds.patterns import Pattern
from histools.odds.plays import RATES, Counts
from histools.odds.prices import Rake
from histools.query import deriving
from histools.query.predicate import ALWAYS
from histools.query.sql import Sql
from histools.query.view import View
from histools.store.batch import Batch
from histools.store.derived import DerivedTables
from histools.store.store import Store

# So many hands tell a table's rake well enough.
_ENOUGH_FOR_RAKE = 300
_MOST_INDEXED_AT_ONCE = 25_000


class Table(NamedTuple):
    """Hands that are raked alike. The fields are columns of the hands table."""

    site: str
    currency: str
    tournament: bool
    small_bet_cents: Money
    big_bet_cents: Money

    @classmethod
    def of(cls, hand: Hand) -> "Table":
        return cls(hand.site, hand.currency, hand.tournament, hand.stakes.small, hand.stakes.big)


def is_quick_to_learn(store: Store) -> bool:
    """False if many hands would have to be indexed first, as after a large import."""
    log = store.log()
    if sum(batch.size for batch in log) <= _MOST_INDEXED_AT_ONCE:
        return True
    derived = DerivedTables(store, deriving.version())
    return sum(b.size for b in log if derived.find(b, "totals") is None) <= _MOST_INDEXED_AT_ONCE


class Background:
    """Learns from all of a view's legal hands, whatever its filter, and remembers what it learnt.

    ``players`` are the only ones whose tendencies will be asked for.
    """

    def __init__(self, view: View, players: Collection[str] | None = None) -> None:
        self._store = view.store
        self._rakes: dict[Table, Rake] = {}
        # By game for the field, and by game, site and name for a player.
        self._counts: dict[tuple[str, ...], Counts] = {}
        for row in view.ask(lambda sql: _counts(sql, players), ALWAYS):
            who = () if row["player"] is None else (row["site"], row["player"])
            self._counts[row["game"], *who] = {r: (row[f"{r}_n"], row[f"{r}_of"]) for r in RATES}

    def assumptions(
        self, table: Table, game: str, names: Collection[str], ranges: Mapping[str, Pattern]
    ) -> Assumptions:
        counts = {name: self._counts.get((game, table.site, name), {}) for name in names}
        return Assumptions(self.rake(table), self._counts.get((game,), {}), counts, ranges)

    def rake(self, table: Table) -> Rake:
        if table.tournament:
            return Rake()
        if table not in self._rakes:
            self._rakes[table] = self._store.steadily(lambda log: _newest_rake(log, table))
        return self._rakes[table]


def _counts(sql: Sql, players: Collection[str] | None) -> list[dict[str, Any]]:
    sums = ", ".join(f"sum({r}_{p})::bigint as {r}_{p}" for r in RATES for p in ("n", "of"))
    wanted = "true" if players is None else sql.is_among("player", sorted(players))
    rows: list[dict[str, Any]] = sql.run(f"""
        with legal as (from {sql.table("totals")} where verdict = 'legal')
        select game, null as site, null as player, {sums} from legal group by game union all
        select game, site, player, {sums} from legal where not anonymous and {wanted} group by all
        """).to_pylist()
    return rows


def _newest_rake(log: list[Batch], table: Table) -> Rake:
    hands: list[tuple[Money, Money]] = []
    for batch in reversed(log):
        rows = batch.read("hands", [*Table._fields, "verdict", "pot_cents", "rake_cents"])
        for name, value in {**table._asdict(), "verdict": "legal"}.items():
            rows = rows.filter(pc.equal(rows[name], pa.scalar(value)))
        hands += zip(rows["pot_cents"].to_pylist(), rows["rake_cents"].to_pylist(), strict=True)
        if len(hands) >= _ENOUGH_FOR_RAKE:
            break
    return Rake.seen_in(hands)
