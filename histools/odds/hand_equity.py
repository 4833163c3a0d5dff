"""Equity on one street of a hand that was played, with its boards and dead cards filled in."""

from collections.abc import Mapping

from histools.cards import HIDDEN
from histools.errors import HistoolsError
from histools.odds.equity import Equity, range_equity
from histools.odds.patterns import Pattern
from histools.odds.ranges import Range
from histools.odds.situations import LAST_STREET, THIRD, known_cards, last_card
from histools.referee.result import Replay
from histools.text import listed, suggestion


def street_equity(
    replay: Replay,
    street: int,
    ranges: Mapping[str, Pattern],
    *,
    viewer: int | None,
    seed: int = 0,
) -> tuple[list[Range], Equity]:
    """The hands of those who were dealt a street, from 3 to 7, and their equity as it was dealt.

    Only the viewer's down cards are used. Others hold their pattern in ``ranges``, or any cards.
    """
    number = street - THIRD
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
    return hands, range_equity(hands, replay.hand.game or "", dead, community=community, seed=seed)
