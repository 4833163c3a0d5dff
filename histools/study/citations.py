"""Where in its hands a leak shows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from histools.query.view import View
from histools.referee.result import Replay
from histools.stats.facts import Facts
from histools.stats.leaks import HABITS, Leak
from histools.stats.rates import Rate
from histools.tables.dataframes import to_pandas
from histools.tables.reading_rows import hand_entry
from histools.tables.rows import tabulate


class Citation(NamedTuple):
    leak: Leak
    key: int
    seat: int
    # The decision's place in ``Replay.steps``.
    action: int


def citations(
    view: View, leaks: Iterable[Leak], replays: Mapping[int, Replay]
) -> Iterator[Citation]:
    """For those of the leaks' hands that are among ``replays``, the costliest first."""
    leaks = list(leaks)
    numbers = {number for leak in leaks for number in leak.hand_ids}
    cited = [r for r in replays.values() if r.hand.hand_id in numbers and r.dealt_in]
    if not cited:
        return
    tables = tabulate(map(hand_entry, cited)).tables
    facts = Facts(*(to_pandas(tables[name]) for name in ("hands", "players", "actions")))
    view.identifier()(facts)
    site, player, number = (facts.seat(n)[facts.actor] for n in ("site", "player", "hand_id"))

    @cache
    def rate_of(habit: str) -> Rate:
        return HABITS[habit].measure(facts)

    for leak in leaks:
        rate = rate_of(leak.statistic)
        is_done_more = leak.rate > leak.field_rate
        spots = (rate.taken if is_done_more else rate.offered) & (site == leak.site)
        for wanted in leak.hand_ids:
            for row in np.flatnonzero(spots & (player == leak.player) & (number == wanted))[:1]:
                key, seat, place = facts.actions[["hand_key", "seat", "number"]].iloc[row]
                yield Citation(leak, int(key), int(seat), int(place) - 1)
