"""The stud games, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from histools.core.cards import DECK, HIDDEN, Card, Cards, ace_low_rank, spell
from histools.rules import ranking
from histools.rules.ranking import Ranking

# Streets are numbered as in the seven-card games. So are Five-card Stud's, whatever their names.
FIRST_STREET = 3
LAST_STREET = 7
# The last face-up card is dealt on this street in every game.
LAST_BOARD_STREET = 6
OPEN_PAIR_STREET = 4

_ACE_LOW_ORDER = tuple(ace_low_rank(card) * 4 + (card & 3) for card in DECK)


@dataclass(frozen=True, slots=True)
class Game:
    # One ranking for each part of the pot. The first also ranks the boards.
    rankings: tuple[Ranking, ...]
    hole_cards: int = 2
    last_street: int = LAST_STREET
    lowball: bool = False
    # Each card's place when single cards are compared, by rank and then suit.
    card_order: tuple[int, ...] = tuple(DECK)
    # Whether a house may allow the big bet on the second street when a pair shows.
    open_pair: bool = False
    # What ``turn_order.board_value`` remembers, by the ranks of a board.
    board_values: dict[int, int] = field(default_factory=dict, compare=False, repr=False)

    def street_name(self, street: int) -> str:
        """As in ``4th``: a street is called after the number of cards that are held on it."""
        cards = self.cards_by(street)
        return {2: "2nd", 3: "3rd"}.get(cards, f"{cards}th")

    def cards_by(self, street: int) -> int:
        """How many cards each player holds on this street."""
        return self.hole_cards + 1 + street - FIRST_STREET

    def is_face_down(self, position: int) -> bool:
        return not self.hole_cards <= position < self.cards_by(LAST_BOARD_STREET)

    def describe(self, cards: Sequence[Card]) -> list[str]:
        """What five or more cards make, in words, for each part of the pot that they play for."""
        made = [rank for rank in self.rankings if rank(cards) != ranking.NO_LOW]
        return [ranking.describe(cards, rank) for rank in made]

    def as_rivals_see(self, board: Sequence[Card]) -> list[Card]:
        """A hand with these up-cards, in dealing order."""
        return [*[HIDDEN] * self.hole_cards, *board]


def up_cards_by(street: int) -> int:
    return (street if street < LAST_BOARD_STREET else LAST_BOARD_STREET) + 1 - FIRST_STREET


def community_card(cards_dealt: int, live: int) -> tuple[bool, bool]:
    """Whether a community card is required on the last street, and whether it is permitted."""
    undealt = len(DECK) - cards_dealt
    return undealt < live, undealt < live + 2


GAMES = {
    "stud": Game((ranking.high,), open_pair=True),
    "stud8": Game((ranking.high, ranking.eight_or_better)),
    "razz": Game((ranking.ace_to_five,), lowball=True, card_order=_ACE_LOW_ORDER),
    "razz27": Game((ranking.deuce_to_seven,), lowball=True),
    "stud5": Game((ranking.high,), hole_cards=1, last_street=LAST_BOARD_STREET),
}
# Where a player thinks of the ace as the lowest card.
ACE_LOW_GAMES = ("razz", "stud8")


def in_brackets(cards: Cards, game: Game) -> str:
    """As players write a hand: ``(As Kd) 7c 2h (x)``."""
    runs = groupby(enumerate(cards), key=lambda item: game.is_face_down(item[0]))
    parts = ((is_down, spell(card for _, card in run).replace("??", "x")) for is_down, run in runs)
    return " ".join(f"({text})" if is_down else text for is_down, text in parts)
