"""One player's stack between two hands, and whatever may explain a change in it."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from histools.audit.timeline import Timeline
from histools.core.model import PLAUSIBLE_RAKE_PERCENT
from histools.core.money import WHOLE, Money
from histools.store.notes import Name

_SELLS_CHIPS = re.compile(r"re-?buy|add-?on|re-?entry|recave|\bR ?[+&/] ?A\b|\(R\)", re.IGNORECASE)
# Chips are sold in round amounts.
_LOT = 100 * WHOLE
_MOST_PURCHASES = 8


class Carry(NamedTuple):
    # Rows of ``Timeline.seats``, and their hands.
    before: int
    after: int
    earlier: int
    later: int
    player: int
    left: Money
    starts: Money

    @property
    def change(self) -> Money:
        return self.starts - self.left


class Carries:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.seats = timeline, timeline.seats

    def between(self, before: int, after: int) -> Carry:
        seats = self.seats
        left, starts = seats.stack[before] + seats.net[before], seats.stack[after]
        fields = before, after, seats.hand[before], seats.hand[after], seats.player[after]
        return Carry(*map(int, (*fields, left, starts)))

    def is_explained(self, carry: Carry) -> bool:
        """In a cash game, any rise may be a top-up."""
        if abs(carry.change) <= self.leeway(carry):
            return True
        if not self._later("tournament", carry):
            return -carry.change <= self._unstated_rake(carry)
        bought = self.bought(carry)
        stated = [chips for chips in bought if chips is not None][:_MOST_PURCHASES]
        # A purchase that is announced in one hand may count from the next.
        sums = {sum(some) for n in range(len(stated)) for some in combinations(stated, n + 1)}
        return carry.change in sums or (carry.change > 0 and None in bought)

    def may_be_sold(self, chips: Money, carry: Carry) -> bool:
        """Not every site announces its rebuys."""
        title = f"{self._later('tournament_name', carry)} {self._later('table_name', carry)}"
        is_lot = chips > 0 and not chips % _LOT
        return is_lot and not self.bought(carry) and bool(_SELLS_CHIPS.search(title))

    def leeway(self, carry: Carry) -> Money:
        """What the record cannot tell. A table's smallest chip is at most its ante."""
        if not carry.change:
            return 0
        seats, ante = self.seats, max(int(self._earlier("ante_cents", carry)), 0)
        if seats.idle[carry.before] and carry.change == -ante:
            # They anted, and left before the deal.
            return ante
        if self._later("site", carry) != "phh":
            return 0
        is_paid = seats.is_paid[self.timeline.seats_of(carry.earlier)]
        if seats.is_paid[carry.before] and is_paid.sum() > 1:
            # PHH halves a pot exactly, which real chips cannot.
            return ante or int(self._earlier("bring_in_cents", carry))
        rises = (
            self._later(column, carry) > self._earlier(column, carry)
            for column in ("level", "big_bet_cents", "ante_cents")
        )
        if self._later("tournament", carry) and any(rises):
            # Between levels, the smallest chips are raced off.
            return max(int(self._later("ante_cents", carry)) - 1, 0)
        return 0

    def bought(self, carry: Carry) -> list[Money | None]:
        """The chips of each purchase that either hand announces, where it says."""
        hands = carry.earlier, carry.later
        return [chips for hand in hands for chips in self._purchases.get((hand, carry.player), ())]

    def _unstated_rake(self, carry: Carry) -> Money:
        if not (self._earlier("computed", carry) and self.seats.is_paid[carry.before]):
            return 0
        return int(self._earlier("pot_cents", carry)) * PLAUSIBLE_RAKE_PERCENT // 100

    def _earlier(self, column: str, carry: Carry) -> Any:
        return self.timeline.value(column, carry.earlier)

    def _later(self, column: str, carry: Carry) -> Any:
        return self.timeline.value(column, carry.later)

    @cached_property
    def _purchases(self) -> dict[tuple[int, int], list[Money | None]]:
        timeline, found = self.timeline, defaultdict(list)
        rows = timeline.rows_of(timeline.purchases["hand_key"].to_numpy())
        for row, told in zip(rows.tolist(), timeline.purchases.to_pylist(), strict=True):
            name = Name(timeline.value("site", row), told["player"])
            found[row, timeline.players.number(name)].append(told["chips_cents"])
        return found
