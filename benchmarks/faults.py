"""Dealers who cheat, to measure what an audit finds. Each of their hands is legal by itself.

Give one to ``simulate`` as its ``dealer``, as in ``Crooked(CardShort("As"))``.
"""

from dataclasses import dataclass, field
from typing import Any

from histools.core.cards import ACE, Card, card
from histools.rules.games import FIRST_STREET, GAMES
from histools.rules.observation import Observation
from histools.simulate.dealer import Dealer
from histools.simulate.players import Choice


class Fault:
    def before_deal(self, dealer: Dealer) -> None:
        """May change the deck, whose top is its end, and the stacks."""

    def overrule(self, dealer: Dealer, seen: Observation, choice: Choice) -> Choice:
        return choice


@dataclass
class Crooked:
    fault: Fault

    def __call__(self, *table: Any) -> Dealer:
        return _CrookedDealer(self.fault, *table)


class _CrookedDealer(Dealer):
    def __init__(self, fault: Fault, *table: Any) -> None:
        super().__init__(*table)
        self._fault = fault
        fault.before_deal(self)

    def decide(self, seen: Observation, feel: float) -> Choice:
        honest = super().decide(seen, feel)
        return self._fault.overrule(self, seen, honest)


@dataclass
class _Once(Fault):
    """Strikes in one hand, counting from 1."""

    hand: int
    _dealt: int = field(default=0, init=False)

    def is_due(self) -> bool:
        self._dealt += 1
        return self._dealt == self.hand


class StackChanged(_Once):
    """The largest stack loses a tenth between two hands."""

    def before_deal(self, dealer: Dealer) -> None:
        if self.is_due():
            stacks = dealer.stacks
            stacks[stacks.index(max(stacks))] -= max(stacks) // 10


@dataclass
class DeckReused(_Once):
    """One hand is dealt from the deck of the hand before, unshuffled."""

    _last: list[Card] = field(default_factory=list, init=False)

    def before_deal(self, dealer: Dealer) -> None:
        if self.is_due():
            dealer.deck = self._last
        self._last = list(dealer.deck)


@dataclass
class CardShort(Fault):
    """One card always lies at the bottom, which is as good as missing."""

    name: str

    def before_deal(self, dealer: Dealer) -> None:
        dealer.deck.remove(card(self.name))
        dealer.deck.insert(0, card(self.name))


@dataclass
class FavouredSeat(Fault):
    """In this share of the hands, one seat's door card is changed for an ace."""

    seat: int
    share: float

    def before_deal(self, dealer: Dealer) -> None:
        numbers, deck = [number for number, _ in dealer.seats], dealer.deck
        if self.seat in numbers and dealer.random.random() < self.share:
            door = -GAMES[dealer.game].cards_by(FIRST_STREET) * (numbers.index(self.seat) + 1)
            ace = deck.index(4 * ACE + dealer.random.randrange(4))
            deck[door], deck[ace] = deck[ace], deck[door]


def _are_alone(dealer: Dealer, seen: Observation, *names: str) -> bool:
    return {dealer.names[player] for player in seen.live} == set(names)


@dataclass
class SoftPair(Fault):
    """Two players never bet or raise once they are alone in a pot."""

    one: str
    other: str

    def overrule(self, dealer: Dealer, seen: Observation, choice: Choice) -> Choice:
        are_alone = _are_alone(dealer, seen, self.one, self.other)
        return "call" if choice == "bet" and are_alone else choice


@dataclass
class Dump(Fault):
    """In this share of their hands, two players raise the rest out. One then pays, and folds."""

    giver: str
    taker: str
    share: float
    _is_on: bool = field(default=False, init=False)

    def before_deal(self, dealer: Dealer) -> None:
        are_seated = self.giver in dealer.names and self.taker in dealer.names
        self._is_on = are_seated and dealer.random.random() < self.share

    def overrule(self, dealer: Dealer, seen: Observation, choice: Choice) -> Choice:
        name = dealer.names[seen.player]
        if not self._is_on or name not in (self.giver, self.taker):
            return choice
        if not _are_alone(dealer, seen, self.giver, self.taker):
            return "bet" if seen.street == FIRST_STREET else choice
        if name == self.taker:
            return "bet"
        return "fold" if seen.to_call and seen.street == seen.setup.rules.last_street else "call"
