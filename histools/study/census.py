"""What the chosen hands are, and which of them have the biggest pots."""

from typing import NamedTuple

import pandas as pd

from histools.formats.limits import SEATS
from histools.query.periods import local_sql
from histools.query.view import View
from histools.store.batch import steady

_BIGGEST_POTS = 10


class Census(NamedTuple):
    # For each site, game, currency and kind of game, the most played first: the hands, the first
    # and last time, the least and most stakes, and whether any lack a zone or stated stakes.
    kinds: pd.DataFrame
    # Their keys, the largest in big bets first.
    biggest_pots: list[int]
    # In all that was imported, whatever the filter.
    other_games: int
    files_without_hands: int

    @property
    def hands(self) -> int:
        return int(self.kinds["hands"].sum())


@steady
def take_census(view: View) -> Census:
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    rows = sql.seats()
    dated = f"(select s.*, {local_sql('s.time', 's.zone_known')} as local from {rows}) s"
    kinds = f"""
        select s.site, s.game, s.currency, s.tournament, count(distinct s.hand_key) as hands,
            epoch_ms(min(s.local)) as first, epoch_ms(max(s.local)) as last,
            min(s.small_bet) as least_small, min(s.big_bet) as least_big,
            max(s.small_bet) as most_small, max(s.big_bet) as most_big,
            bool_or(s.time is not null and not s.zone_known) as zoneless,
            bool_or(contains(s.code, 'inferred-stakes')) as stakes_inferred
        from {dated} group by all order by hands desc, s.site, s.game, s.currency"""
    largest = f"order by s.final_pot_bb desc, s.hand_key limit {_BIGGEST_POTS * SEATS}"
    pots = sql.run(f"select s.hand_key from {rows} {largest}")
    sources = view.store.sources().values()
    return Census(
        sql.run(kinds).to_pandas(),
        list(dict.fromkeys(pots["hand_key"].to_pylist()))[:_BIGGEST_POTS],
        sum(source.verdicts.get("skipped", 0) for source in sources),
        sum(source.passed_over for source in sources),
    )
