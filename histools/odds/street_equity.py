"""Equity on one street of a hand that was played, with its boards and dead cards filled in."""

from collections.abc import Mapping
from typing import NamedTuple

from histools.core.cards import HIDDEN, Card
from histools.core.errors import HistoolsError
from histools.core.text import listed, suggestion
from histools.odds.equity import Equity, range_equity
from histools.odds.prices import is_paid
from histools.odds.ranges.hand_range import Range
from histools.odds.ranges.patterns import Pattern
from histools.referee.observations import at_the_deal
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET, LAST_STREET


class StreetEquity(NamedTuple):
    street: int
    hands: list[Range]
    dead: list[Card]
    # One that has been dealt.
    community: Card | None
    equity: Equity


def street_equity(
    replay: Replay,
    street: int | None,
    ranges: Mapping[str, Pattern],
    *,
    viewer: int | None,
    seed: int = 0,
) -> StreetEquity:
    """The hands of those who were dealt a street, from 3 to 7, and their equity as it was dealt.

    The street is by default the last. Only the viewer's down cards are used. Others hold
    their pattern in ``ranges``, or any cards.
    """
    if not is_paid(replay):
        raise HistoolsError("This hand is not over, or cannot be replayed, so it has no equity.")
    street = street or sorted(replay.last_street[p] for p in replay.dealt_in)[-2]
    live = [player for player in replay.dealt_in if replay.last_street[player] >= street]
    if not FIRST_STREET <= street <= LAST_STREET or len(live) < 2:
        raise HistoolsError(f"This hand has no street {street}.")
    names = [replay.name(player) for player in live]
    for name in ranges.keys() - names:
        raise HistoolsError(
            f"On street {street} the players are {listed(names)}, not '{name}'."
            + suggestion(name, names)
        )
    seen = at_the_deal(replay, street, live[0] if viewer is None or viewer not in live else viewer)
    hands: list[Range] = []
    dead: list[Card] = []
    for place, player in enumerate(replay.dealt_in):
        name = replay.name(player)
        if player not in live:
            dead += [card for card in seen.boards[place] if card != HIDDEN]
        elif player == viewer and name not in ranges and seen.knows_cards:
            hands.append(Range(name, seen.cards))
        else:
            hands.append(Range(name, seen.shown(place), ranges.get(name)))
    equity = range_equity(hands, replay.hand.game or "", dead, community=seen.last_card, seed=seed)
    return StreetEquity(street, hands, dead, seen.community, equity)
