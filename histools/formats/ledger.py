"""Turns the many ways of writing amounts into the one that events use."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from histools.cards import Cards
from histools.model import (
    Act,
    Ante,
    Award,
    Event,
    Hand,
    Recap,
    Return,
    Show,
    Street,
    Total,
    unmatched,
)
from histools.money import Money


class Put(NamedTuple):
    """Chips put in, before it is known how they change the player's wager.

    ``amount`` is what is added, the wager on this street (total), the wagers of the whole hand
    (hand), or one of the first two, named in order of likelihood. A verb of None is a call or
    a bet, whichever the amount makes it. ``also`` is a second figure: the addition or increase.
    """

    player: int
    verb: Literal["call", "bet"] | None
    amount: Money
    measure: Literal["added", "total", "hand", "added-or-total", "total-or-added"]
    all_in: bool = False
    also: Money | None = None


class Net(NamedTuple):
    """A player's result, from a history that states no payouts."""

    player: int
    amount: Money
    shown: Cards = ()


Draft = Event | Put | Net
Drafts = list[tuple[int, Draft]]


class Ledger:
    """Rewrites ``drafts`` into ``hand.events``, keeping count of what each player put in."""

    def __init__(self, hand: Hand, drafts: Iterable[tuple[int, Draft]]) -> None:
        self.hand = hand
        self.put_in = [0] * len(hand.seats)
        self.nets: list[tuple[int, Net]] = []
        self._antes = [0] * len(hand.seats)
        self._wagers = [0] * len(hand.seats)
        self._street = 0
        hand.events = []
        for line, draft in drafts:
            if isinstance(draft, Net):
                self.nets.append((line, draft))
            else:
                event = self._act(draft) if isinstance(draft, Put) else draft
                self._count(event)
                hand.events.append((line, event))

    def _count(self, event: Event) -> None:
        if isinstance(event, Street):
            self._wagers, self._street = [0] * len(self._wagers), event.number
        elif isinstance(event, Ante):
            self.put_in[event.player] += event.amount
            self._antes[event.player] += event.amount
        elif isinstance(event, Act) and event.amount:
            added = event.amount - (0 if event.verb == "call" else self._wagers[event.player])
            self._wagers[event.player] += added
            self.put_in[event.player] += added

    def _act(self, put: Put) -> Act:
        player, amount = put.player, put.amount
        wager, high = self._wagers[player], max(self._wagers)
        earlier = self.put_in[player] - self._antes[player] - wager
        totals = {"added": wager + amount, "total": amount, "hand": amount - earlier}
        readings = [totals[measure] for measure in put.measure.split("-or-")]
        total = next((t for t in readings if self._is_whole_bet(player, t)), readings[0])
        if put.verb == "call" or (put.verb is None and total <= high):
            return Act(player, "call", total - wager, put.all_in)
        by = None if put.also in (None, total - wager) else put.also
        return Act(player, "bet", total, put.all_in, by)

    def _is_whole_bet(self, player: int, total: Money) -> bool:
        stakes, stack = self.hand.stakes, self.hand.seats[player].stack
        size = stakes.small if self._street < 2 else stakes.big
        all_in = self.put_in[player] - self._wagers[player] + total == stack
        return all_in or total - max(self._wagers) == size or max(self._wagers) < total == size

    def return_uncalled(self, *, paid_with_winnings: bool, counted_in_pot: bool = False) -> None:
        """Add the return of an uncalled bet, unless the history prints one."""
        events = self.hand.events
        owner, amount = unmatched(self.put_in)
        if not amount or any(isinstance(event, Return) for _, event in events):
            return
        left = amount
        for index, (line, event) in reversed(list(enumerate(events))):
            if paid_with_winnings and isinstance(event, Award) and event.player == owner:
                taken = min(left, event.amount)
                events[index] = (line, Award(owner, event.amount - taken))
                left -= taken
            elif paid_with_winnings and isinstance(event, Recap) and event.player == owner:
                events[index] = (line, replace(event, won=event.won and event.won - amount))
            elif counted_in_pot and isinstance(event, Total) and event.pot is not None:
                events[index] = (line, Total(event.pot - amount, event.rake))
        bets = [i for i, (_, event) in enumerate(events) if isinstance(event, Act | Ante)]
        after = max(bets[-1], next((i for i, (_, e) in enumerate(events) if type(e) is Street), 0))
        returned = amount - left if paid_with_winnings else amount
        events.insert(after + 1, (events[after][0], Return(owner, returned)))

    def pay_nets(self) -> None:
        """Add the payouts that the players' results imply."""
        self.return_uncalled(paid_with_winnings=False)
        owner, uncalled = unmatched(self.put_in)
        self.hand.events += [(line, Show(n.player, n.shown)) for line, n in self.nets if n.shown]
        for line, net in self.nets:
            won = net.amount + self.put_in[net.player] - (uncalled if net.player == owner else 0)
            if won:
                self.hand.events.append((line, Award(net.player, won)))
