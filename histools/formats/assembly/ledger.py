"""Turns the many ways of writing amounts into the one that events use."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from histools.core.cards import Cards
from histools.core.events import (
    Act,
    Ante,
    Award,
    Event,
    Muck,
    Recap,
    Return,
    Show,
    StatedPot,
    Street,
)
from histools.core.model import Hand, unmatched
from histools.core.money import Money
from histools.formats.assembly.wagers import Wagers


class Put(NamedTuple):
    """Chips put in, before it is known how they change the player's wager.

    ``amount`` is what is added, the wager on this street (total), the wagers of the whole hand
    (hand), or one of the first two, named in order of likelihood. A verb of None is a call or
    a bet, whichever the amount makes it. ``also`` is a second figure: the addition or increase.
    ``over`` is the bet that the line says it raises, and ``raises`` is as in ``Act``.
    """

    player: int
    verb: Literal["call", "bet"] | None
    amount: Money
    measure: Literal["added", "total", "hand", "added-or-total", "total-or-added"]
    all_in: bool = False
    also: Money | None = None
    over: Money | None = None
    raises: bool | None = None


class Net(NamedTuple):
    """A player's result, from a history that states no payouts."""

    player: int
    amount: Money
    shown: Cards = ()


class Label(NamedTuple):
    """A street's heading, in a history whose streets are told by the deals."""

    number: int


Draft = Event | Put | Net | Label
Drafts = list[tuple[int, Draft]]


def paid_in_summary(drafts: Drafts) -> Drafts:
    """With the payouts that the summary gives, if the play has none."""
    if any(isinstance(draft, Award) for _, draft in drafts):
        return drafts
    recaps = [(line, draft) for line, draft in drafts if isinstance(draft, Recap)]
    return drafts + [(line, Award(recap.player, recap.won)) for line, recap in recaps if recap.won]


def without_mucks_of_folded(drafts: Drafts) -> Drafts:
    """For sites that say of a player who has folded, too, that they show no cards."""
    folded = {d.player for _, d in drafts if isinstance(d, Act) and d.verb == "fold"}
    return [
        (line, d)
        for line, d in drafts
        if not (isinstance(d, Muck) and d.player in folded and not d.cards)
    ]


class Ledger:
    """Rewrites ``drafts`` into ``hand.events``, keeping count of what each player put in."""

    def __init__(self, hand: Hand, drafts: Iterable[tuple[int, Draft]]) -> None:
        self.hand = hand
        self._wagers = Wagers(hand)
        self.put_in = self._wagers.put_in
        self.nets: list[tuple[int, Net]] = []
        hand.events = []
        for line, draft in drafts:
            if isinstance(draft, Net):
                self.nets.append((line, draft))
            elif not isinstance(draft, Label):
                event = self._act(draft) if isinstance(draft, Put) else draft
                self._wagers.follow(event)
                hand.events.append((line, event))

    def _act(self, put: Put) -> Act:
        player, amount, wagers = put.player, put.amount, self._wagers
        wager, high = wagers.on_street[player], wagers.high
        earlier = wagers.put_in[player] - wagers.antes[player] - wager
        totals = {"added": wager + amount, "total": amount, "hand": amount - earlier}
        readings = [totals[measure] for measure in put.measure.split("-or-")]
        total = next((t for t in readings if self._is_whole_bet(player, t)), readings[0])
        if put.verb == "call" or (put.verb is None and total <= high):
            return Act(player, "call", total - wager, put.all_in)
        by = None if put.also in (None, total - wager) else put.also
        if put.over is not None:
            by = total - put.over
        return Act(player, "bet", total, put.all_in, by, put.raises)

    def _is_whole_bet(self, player: int, total: Money) -> bool:
        wagers = self._wagers
        size = self.hand.stakes.bet_on(wagers.street)
        all_in = total - wagers.on_street[player] == wagers.left(player)
        return all_in or total - wagers.high == size or wagers.high < total == size

    def return_uncalled(self, *, paid_with_winnings: bool, counted_in_pot: bool = False) -> None:
        """Add the return of an uncalled bet, unless the history prints one."""
        events = self.hand.events
        owner, amount = unmatched(self.put_in)
        if not amount or any(isinstance(event, Return) for _, event in events):
            return
        left = amount
        # It comes with the last side pot, where the history names the pots.
        places = sorted(range(len(events)), key=lambda i: getattr(events[i][1], "side_pot", 0) or 0)
        for index in reversed(places):
            line, event = events[index]
            if paid_with_winnings and isinstance(event, Award) and event.player == owner:
                taken = min(left, event.amount)
                events[index] = (line, replace(event, amount=event.amount - taken))
                left -= taken
            elif paid_with_winnings and isinstance(event, Recap) and event.player == owner:
                won, put_in = (total and total - amount for total in (event.won, event.put_in))
                events[index] = (line, replace(event, won=won, put_in=put_in))
            elif counted_in_pot and isinstance(event, StatedPot) and event.pot is not None:
                events[index] = (line, StatedPot(event.pot - amount, event.rake))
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
