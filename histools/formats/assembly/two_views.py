"""Joining two players' histories of one hand, each of which hides the other's cards."""

from collections.abc import Iterator
from dataclasses import astuple, replace
from itertools import zip_longest

from histools.core.cards import HIDDEN, Cards
from histools.core.events import (
    Act,
    Ante,
    Award,
    Deal,
    Located,
    Muck,
    Recap,
    Return,
    Show,
    StatedPot,
    Street,
)
from histools.core.model import Hand
from histools.rules.games import FIRST_STREET

_PUBLIC = (Ante, Street, Act, Return, Award, StatedPot)


class DisagreementError(Exception):
    """Two histories cannot be of the same hand. The message says in what they differ."""


def merge_views(first: Hand, second: Hand) -> Hand:
    """``first``, with the cards that only ``second`` knows. Its text and lines stay."""
    for subject, tell in _SEEN_BY_ALL.items():
        if tell(first) != tell(second):
            raise DisagreementError(subject)
    heroes = {*first.other_heroes, second.hero} - {first.hero}
    return replace(
        first,
        events=[*_with_deals_of(first, second), *_cards_turned_only_in(second, first)],
        other_heroes=tuple(sorted(hero for hero in heroes if hero is not None)),
    )


def _seats(hand: Hand) -> object:
    # Where seats are anonymous, each history names only its owner.
    return [(seat.number, hand.anonymous or seat.name, seat.stack) for seat in hand.seats]


def _play(hand: Hand) -> object:
    events = [(type(e), astuple(e)) for _, e in hand.events if isinstance(e, _PUBLIC)]
    return events, hand.other_nets


_SEEN_BY_ALL = {
    "the game or the stakes": lambda hand: (hand.game, hand.stakes, hand.currency),
    "the seats or the stacks": _seats,
    "the play or the payout": _play,
}


def _with_deals_of(first: Hand, second: Hand) -> Iterator[Located]:
    ours, theirs = _deals(first), _deals(second)
    street = FIRST_STREET - 1
    for line, event in first.events:
        if isinstance(event, Deal):
            known = theirs.get((street, event.player), ())
            event = Deal(event.player, _overlaid(event.cards, known))
        yield line, event
        if isinstance(event, Street):
            street = event.number
            for (dealt_on, player), cards in theirs.items():
                if dealt_on == street and (street, player) not in ours:
                    yield line, Deal(player, cards)


def _deals(hand: Hand) -> dict[tuple[int, int], Cards]:
    deals, street = {}, FIRST_STREET - 1
    for _, event in hand.events:
        if isinstance(event, Street):
            street = event.number
        elif isinstance(event, Deal):
            deals[street, event.player] = event.cards
    return deals


def _overlaid(ours: Cards, theirs: Cards) -> Cards:
    """Both end with the newest card, but may begin at different ones."""
    pairs = list(zip_longest(ours[::-1], theirs[::-1], fillvalue=HIDDEN))
    if any(HIDDEN not in pair and pair[0] != pair[1] for pair in pairs):
        raise DisagreementError("the cards dealt")
    return tuple(other if own == HIDDEN else own for own, other in reversed(pairs))


def _cards_turned_only_in(second: Hand, first: Hand) -> Iterator[Located]:
    """Mucked cards, for one, may be printed only for those who were at the showdown."""
    ours = _turned(first)
    for player, cards in _turned(second).items():
        own = {*ours.get(player, ())} - {HIDDEN}
        if own < {*cards} - {HIDDEN}:
            yield first.events[-1][0], Recap(player, cards)
        elif len(ours.get(player, ())) == len(cards) and not own >= {*cards} - {HIDDEN}:
            raise DisagreementError("the cards shown")


def _turned(hand: Hand) -> dict[int, Cards]:
    """The fullest list of each player's cards after the deal."""
    turned: dict[int, Cards] = {}
    for _, event in hand.events:
        if isinstance(event, Show | Muck | Recap) and event.cards:
            turned[event.player] = max(turned.get(event.player, ()), event.cards, key=len)
    return turned
