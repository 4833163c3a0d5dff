"""A table's rake, which no one hand tells, from the hands in the store."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from histools.core.model import Hand
from histools.core.money import Money
from histools.query.view import View
from histools.rules.pots import Rake
from histools.store.batch import steady
from histools.store.store import Store
from histools.tables.reading_rows import hand_key

# So many hands tell a table's rake well enough.
_ENOUGH_FOR_RAKE = 300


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


class Rakes:
    """Each table's terms, as the newest hands at its site and stakes show them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._rakes: dict[RakeGroup, Rake] = {}

    def of(self, group: RakeGroup) -> Rake:
        if group.tournament:
            return Rake()
        if group not in self._rakes:
            self._rakes[group] = _newest_rake(self._view.store, group)
        return self._rakes[group]

    def of_hand(self, hand: Hand) -> Rake:
        return self.of_hands({hand_key(hand): hand}).popitem()[1]

    def of_hands(self, by_key: Mapping[int, Hand]) -> dict[int, Rake]:
        """A hand that has been judged keeps the rake that it had then, and so its values."""
        kept = kept_rakes(self._view, list(by_key))
        return {key: kept.get(key) or self.of(RakeGroup.of(hand)) for key, hand in by_key.items()}


@steady
def kept_rakes(view: View, keys: list[int]) -> dict[int, Rake]:
    """Of those of these hands that have been judged."""
    sql = view.sql()
    rows = sql.rows(f"""
        select hand_key, rake_basis_points, rake_cap_cents from {sql.kept()}
        where {sql.is_among("hand_key", keys)} and rake_cap_cents is not null""")
    return {key: Rake(*terms) for key, *terms in rows}


@steady
def _newest_rake(store: Store, group: RakeGroup) -> Rake:
    hands: list[tuple[Money, Money]] = []
    for batch in reversed(store.log()):
        rows = batch.read("hands", [*RakeGroup._fields, "verdict", "pot_cents", "rake_cents"])
        for name, value in {**group._asdict(), "verdict": "legal"}.items():
            rows = rows.filter(pc.equal(rows[name], pa.scalar(value)))
        hands += zip(rows["pot_cents"].to_pylist(), rows["rake_cents"].to_pylist(), strict=True)
        if len(hands) >= _ENOUGH_FOR_RAKE:
            break
    return Rake.seen_in(hands)
