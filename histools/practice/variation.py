"""The same hand in another picture: other suits, other seats and other names."""

from itertools import permutations
from random import Random
from typing import TypeVar

from histools.core.cards import HIDDEN, SUITS, Card
from histools.practice.opponents import NAMES
from histools.practice.picture import YOU
from histools.practice.record import Record

Item = TypeVar("Item")

_AS_THEY_ARE, *_OTHER_SUITS = permutations(range(len(SUITS)))


def varied(hand: Record, you: int, random: Random) -> Record:
    """Suits and seats break ties, so only those are taken that leave the order of play as it is."""
    count, followed = len(hand.names), len(hand.table().moves)
    names = random.sample(NAMES, count)
    names[you] = YOU
    named = hand._replace(names=tuple(names), opener=None)
    for suits in [*random.sample(_OTHER_SUITS, len(_OTHER_SUITS)), _AS_THEY_ARE]:
        for shift in (random.randrange(1, count), 0):
            other = _shifted(_in_suits(named, suits, random), shift)
            if len(other.table().moves) == followed:
                return other
    raise AssertionError("A hand is in turn as it is.")


def _in_suits(hand: Record, suits: tuple[int, ...], random: Random) -> Record:
    """The first down cards change places too."""

    def changed(card: Card) -> Card:
        return card if card == HIDDEN else card & ~3 | suits[card & 3]

    hole = hand.setup.rules.hole_cards
    mixed = ((*random.sample(own[:hole], len(own[:hole])), *own[hole:]) for own in hand.cards)
    return hand._replace(
        cards=tuple(tuple(map(changed, own)) for own in mixed),
        community=None if hand.community is None else changed(hand.community),
    )


def _shifted(hand: Record, shift: int) -> Record:
    """Everyone moves round the table by so many seats."""
    setup, count = hand.setup, len(hand.names)

    def moved(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return items[count - shift :] + items[: count - shift]

    sat_out = tuple((player + shift) % count for player in setup.sat_out)
    return hand._replace(
        setup=setup._replace(stacks=moved(setup.stacks), antes=moved(setup.antes), sat_out=sat_out),
        names=moved(hand.names),
        cards=moved(hand.cards),
        moves=tuple(move._replace(player=(move.player + shift) % count) for move in hand.moves),
    )
