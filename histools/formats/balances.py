"""The results of a hand of another game, which are kept only if its chips balance."""

from collections.abc import Container

from histools.formats.wagers import Wagers
from histools.model import PLAUSIBLE_RAKE_PERCENT, Award, Hand, Return
from histools.money import Money


def keep_other_nets(hand: Hand, dealt: Container[int], rake: Money | None = None) -> None:
    """Turn the hand's events into each dealt player's net, and drop them.

    A rake that is not stated is what the payouts leave, if that is a usual part of the pot.
    """
    wagers, paid, returned = Wagers(hand), [0] * len(hand.seats), [0] * len(hand.seats)
    for _, event in hand.events:
        wagers.follow(event)
        if isinstance(event, Award | Return):
            (paid if isinstance(event, Award) else returned)[event.player] += event.amount
    hand.events = []
    pot = sum(wagers.put_in) - sum(returned)
    shortfall = pot - sum(paid)
    usual = 0 if hand.tournament else pot * PLAUSIBLE_RAKE_PERCENT // 100 + 1
    balanced = 0 <= shortfall <= usual if rake is None else shortfall == rake
    if balanced and min(paid) >= 0:
        nets = (
            won + back - put for won, back, put in zip(paid, returned, wagers.put_in, strict=True)
        )
        hand.other_nets = {p: net for p, net in enumerate(nets) if net or p in dealt}
