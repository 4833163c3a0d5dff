"""Equity on one street of a hand that was played, with its boards and dead cards filled in."""

from collections.abc import Mapping
from typing import NamedTuple

from histools.cards import HIDDEN, Card
from histools.errors import HistoolsError
from histools.odds.equity import Equity, range_equity
from histools.odds.patterns import Pattern
from histools.odds.ranges import Range
from histools.odds.situations import LAST_STREET, known_cards, last_card
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET
from histools.text import listed, suggestion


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
    if not any(replay.won):
        raise HistoolsError("This hand is not over, or cannot be replayed, so it has no equity.")
    street = street or FIRST_STREET + sorted(replay.last_street[p] for p in replay.dealt_in)[-2]
    number = street - FIRST_STREET
    live = [player for player in replay.dealt_in if replay.last_street[player] >= number]
    if not 0 <= number <= LAST_STREET or len(live) < 2:
        raise HistoolsError(f"This hand has no street {street}.")
    names = [replay.name(player) for player in live]
    for name in ranges.keys() - names:
        raise HistoolsError(
            f"On street {street} the players are {listed(names)}, not '{name}'."
            + suggestion(name, names)
        )
    hands = []
    for player, name in zip(live, names, strict=True):
        own = (
            known_cards(replay, player, number) if player == viewer and name not in ranges else None
        )
        hands.append(
            Range(name, own or replay.held(player, number, face_up=False), ranges.get(name))
        )
    folded = [player for player in replay.dealt_in if player not in live]
    dead = [card for player in folded for card in replay.boards[player] if card != HIDDEN]
    mucked = sum(replay.game.cards_by(replay.last_street[player]) for player in folded)
    community, _ = last_card(replay, number, mucked, len(live))
    equity = range_equity(hands, replay.hand.game or "", dead, community=community, seed=seed)
    return StreetEquity(street, hands, dead, None if community == HIDDEN else community, equity)
