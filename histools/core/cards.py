"""Cards as small integers: ``rank * 4 + suit``, so that they sort in bring-in order."""

import re
from collections.abc import Iterable
from operator import itemgetter

Card = int
Cards = tuple[Card, ...]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
ACE = RANKS.index("A")
# With aces low, the ranks of eight and under are 0 to 7.
LOW_RANKS = 8
DECK = range(52)
HIDDEN = 52
# Adding these up counts each rank in three bits.
RANK_COUNTER = [1 << 3 * (card >> 2) for card in DECK]

NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "??")
_BY_NAME = {name: card for card, name in enumerate(NAMES)}
_HIDDEN_SPELLINGS = {"x", "xx", "h", "-", "null"}
_RUN_TOGETHER = re.compile(r"(?:10|\S)\S?")


def card(word: str) -> Card:
    """Read one card, or a placeholder for one that is face down."""
    found = _BY_NAME.get(word)
    if found is None:
        if word.lower() in _HIDDEN_SPELLINGS:
            return HIDDEN
        found = _BY_NAME.get(word[:-1].upper().replace("10", "T") + word[-1:].lower())
        if found is None:
            raise ValueError(f"'{word}' is not a card")
    return found


def parse_cards(text: str) -> Cards:
    """Read cards that stand apart, with or without brackets and commas: ``[As, Kd]``."""
    words = text.strip("[]").split()
    if len(words) > 1:
        try:
            cards: Cards = itemgetter(*words)(_BY_NAME)
        except KeyError:
            pass
        else:
            return cards
    return tuple(map(card, text.strip("[]").replace(",", " ").split()))


def parse_typed_cards(text: str) -> Cards:
    """Read cards as people type them, run together or not: ``AsKd 10h``."""
    return tuple(map(card, _RUN_TOGETHER.findall(text.replace(",", " "))))


def spell(cards: Iterable[Card]) -> str:
    return " ".join([NAMES[card] for card in cards])


def ace_low_rank(card: Card) -> int:
    """0 for an ace, 1 for a deuce, and so on to 12 for a king."""
    return ((card >> 2) + 1) % 13
