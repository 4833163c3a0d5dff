"""A range that is clicked together: what each click does to its text, and how many hands it has."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from histools.core.cards import NAMES, RANKS
from histools.odds.evaluator import CARDS
from histools.odds.ranges.hand_range import Range, Weigher, WideHoldings, count_out, typed_range
from histools.odds.ranges.matcher import Weights
from histools.odds.ranges.patterns import DOWN
from histools.odds.ranges.starts import CLASSES_OF, Ints

PERCENTAGES = tuple(f"{share}%" for share in (5, 10, 15, 20, 30, 40, 50, 75))
# For each row of ranks, the pattern that a rank stands for.
BY_RANK = {"Buried pair": "{0}{0}", "Split pair": "{0}*{0}", "Any down card": "{0}*"}
# Without their commas, which mean nothing in a name and would part it here.
CLASS_PATTERNS = {
    game: {name: name.replace(",", "") for name in names[:-1]} for game, names in CLASSES_OF.items()
}

_UP_CARD = f"[{RANKS}][cdhs]?"
_BOARD = rf"((?:\s*{_UP_CARD})+)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"\(([^()]*)\)\s*(?::\s*\*\*)?{_BOARD}",
        rf"([^,]*?)\s*:\s*\*\*{_BOARD}",
        rf"()\*\*{_BOARD}",
        r"\(([^()]*)\)()",
    )
]
_TWO_CARDS = re.compile(rf"(?:{_UP_CARD}|\*){{2}}[-+]?")
_COMMA = re.compile(r",(?![^(\[{]*[)\]}])")


class Picks(NamedTuple):
    """Either a plain list of ``cards``, or any one of the ``parts`` under the ``board``."""

    cards: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    board: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str) -> "Picks":
        """Whatever was typed and cannot be clicked stays as a part."""
        text = text.strip()
        if (typed := typed_range(text)).weigher is None:
            return cls(cards=tuple(NAMES[card] for card in typed.seen))
        found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
        parts, board = found.groups() if found else (text, "")
        each = filter(None, map(str.strip, _COMMA.split(parts)))
        return cls((), tuple(each), tuple(re.findall(_UP_CARD, board)))

    @property
    def text(self) -> str:
        parts, board = ", ".join(self.parts), " ".join(self.board)
        if not board:
            # In parentheses, two cards are the down cards and no plain list.
            is_list = parts and typed_range(parts).weigher is None
            return f"({parts})" if is_list else parts or " ".join(self.cards)
        if not parts:
            return f"** {board}"
        if all(map(_TWO_CARDS.fullmatch, self.parts)):
            return f"({parts}) {board}"
        return f"({parts}):**{board}" if self.parts[1:] else f"{parts}:**{board}"

    def with_part(self, part: str) -> "Picks":
        """Or without it, if it is there. One percentage takes another's place."""
        _, parts, board = self._as_range()
        kept = [p for p in parts if not (p != part and {p, part} <= {*PERCENTAGES})]
        return Picks((), _toggled(kept, part), board)

    def with_door(self, rank: str) -> "Picks":
        _, parts, board = self._as_range()
        return Picks((), parts, () if board[:1] == (rank,) else (rank, *board[1:]))

    def with_card(self, card: str) -> "Picks":
        """A range's cards are its board. The first gives a door of its rank a suit."""
        if not (self.parts or self.board):
            return Picks(_toggled(self.cards, card)[:CARDS])
        if self.board[:1] == (card[0],):
            return self._replace(board=(card, *self.board[1:]))
        return self._replace(board=_toggled(self.board, card)[: CARDS - DOWN])

    def _as_range(self) -> "Picks":
        """A lone card is taken for the door."""
        if len(self.cards) < DOWN:
            return Picks((), self.parts, self.board or self.cards)
        return Picks((), ("".join(self.cards[:DOWN]),), self.cards[DOWN:])


def _toggled(items: Iterable[str], item: str) -> tuple[str, ...]:
    items = tuple(items)
    return tuple(each for each in items if each != item) if item in items else (*items, item)


class _Unweighted(NamedTuple):
    weigher: Weigher

    @property
    def places(self) -> list[int]:
        return self.weigher.places

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights:
        return np.ceil(self.weigher.weights(cards, rows, game))


def count_holdings(range_: Range, game: str, gone: int = 0) -> int | None:
    """The ways to deal the cards that it speaks of, down cards in no order. None if too many."""
    weigher = range_.weigher and _Unweighted(range_.weigher)
    found = count_out(range_._replace(weigher=weigher), game, gone)
    return None if isinstance(found, WideHoldings) else int(found.weights.sum())
