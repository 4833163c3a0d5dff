"""Following the chips through a hand's events, trusting every amount."""

from histools.core.events import Act, Ante, Event, Street
from histools.core.model import Hand
from histools.core.money import Money
from histools.rules.games import FIRST_STREET


class Wagers:
    """Lists run parallel to ``hand.seats``."""

    def __init__(self, hand: Hand) -> None:
        self._seats = hand.seats
        self.street = FIRST_STREET
        self.antes = [0] * len(hand.seats)
        self.on_street = [0] * len(hand.seats)
        # Antes and every street's wagers together.
        self.put_in = [0] * len(hand.seats)

    @property
    def high(self) -> Money:
        return max(self.on_street)

    def left(self, player: int) -> Money:
        return self._seats[player].stack - self.put_in[player]

    def follow(self, event: Event) -> Money:
        """Returns the chips that the event puts in."""
        if isinstance(event, Street):
            self.street, self.on_street = event.number, [0] * len(self.on_street)
        elif isinstance(event, Ante):
            self.antes[event.player] += event.amount
            self.put_in[event.player] += event.amount
            return event.amount
        elif isinstance(event, Act) and event.amount:
            added = event.amount - (0 if event.verb == "call" else self.on_street[event.player])
            self.on_street[event.player] += added
            self.put_in[event.player] += added
            return added
        return 0
