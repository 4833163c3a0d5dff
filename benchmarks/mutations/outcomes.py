"""What the cards in a text decide, worked out by brute force and apart from the referee."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from benchmarks.mutations.history import RANKS, History

# The kind of hand, from 0 for a high card, and then its ranks in the order in which they count.
Value = tuple[int, ...]

_KINDS = {(2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7}
_EIGHT = 7
_SHOWS = r"""(?i)\bshow(?:s|ed|down)\b|"SHOWN?"| sm \S|net: .*%"""
_FOLDS = r"""(?i)\bfolds?\b|type="0"| f["']"""


def _value(cards: Sequence[str], *, ace_low: bool = False) -> Value:
    counts = Counter((RANKS.index(card[0]) + ace_low) % 13 for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    kind = _KINDS.get(tuple(counts[rank] for rank in ranks if counts[rank] > 1), 0)
    if len(ranks) == 5 and not ace_low:
        ranks = [3, 2, 1, 0, -1] if ranks == [12, 3, 2, 1, 0] else ranks
        straight, flush = ranks[0] - ranks[4] == 4, len({card[1] for card in cards}) == 1
        kind = 8 if straight and flush else 5 if flush else 4 if straight else 0
    return (kind, *ranks)


def _fives(cards: Sequence[str]) -> Iterable[Sequence[str]]:
    return combinations(cards, min(len(cards), 5))


class Outcomes:
    def __init__(self, history: History) -> None:
        self.history = history
        head = " ".join(statement.text for statement in history.having("head"))
        code = re.search(r'(?:multi|" )gametype="(\d+)"(?!.*multi)', head)
        self.razz = bool(re.search(r"Razz|'FR'", head) or (code and code[1] in ("46", "47", "49")))
        self.ace_low = "2-7 Razz" not in head
        self.split = bool(
            re.search(r"(?i)hi.?lo|h/l|F7S/8", head) or (code and code[1] in ("42", "43", "45"))
        )

    def cards(self, player: str, *roles: str) -> list[str]:
        statements = self.history.having(
            *roles or ("deal", "show", "muck", "summary"), player=player
        )
        return list(dict.fromkeys(card for statement in statements for card in statement.cards))

    def board(self, player: str) -> list[str]:
        deals = self.history.having("deal", player=player)
        first = len(deals[0].cards) if deals else 0
        # The older Winning format deals card by card.
        holes = 2 * first if self.history.form == "winning_2016" else max(first - 1, 0)
        return self.cards(player, "deal")[holes : holes + 4]

    def strength(self, cards: Sequence[str]) -> Value:
        """Greater is better: the high hand, or in Razz the low."""
        if not self.razz:
            return max(map(_value, _fives(cards)))
        return tuple(-n for n in min(_value(five, ace_low=self.ace_low) for five in _fives(cards)))

    def low(self, cards: Sequence[str]) -> Value:
        """Greater is better, and empty is none."""
        best = min(_value(five, ace_low=True) for five in _fives(cards))
        return tuple(-n for n in best) if self.split and best[:2] <= (0, _EIGHT) else ()

    def _door(self, card: str) -> Value:
        """Greater is nearer to bringing in."""
        rank, suit = (RANKS.index(card[0]) + (self.razz and self.ace_low)) % 13, ord(card[1])
        return (rank, suit) if self.razz else (-rank, -suit)

    def openers(self) -> list[set[str]]:
        """For each up-card, whose boards may ask them to act first."""
        boards = {player: self.board(player) for player in self.history.players}

        def best(size: int) -> set[str]:
            shown = [player for player, board in boards.items() if len(board) >= size]
            if size == 1:
                return _best(shown, lambda player: self._door(boards[player][0]))
            return _best(shown, lambda player: self.strength(boards[player][:size]))

        return [best(size) for size in range(1, 5)]

    def contenders(self) -> list[str]:
        history = self.history
        # iPoker lists the cards of those who reach the showdown, and has no word for it.
        return [
            player
            for player in history.players
            if len(self.cards(player)) >= 5
            and not history.says(_FOLDS, player, "action")
            and (history.form == "ipoker" or history.says(_SHOWS, player, "show", "summary"))
        ]

    def winners(self) -> list[set[str]]:
        """Of each half: among all who show, and among those who are not all-in."""
        everyone = self.contenders()
        with_chips = [player for player in everyone if not self.history.is_all_in(player)]
        hands = {player: self.cards(player) for player in everyone}
        halves = []
        for players in (everyone, with_chips):
            high = _best(players, lambda player: self.strength(hands[player]))
            halves += [high, _best(players, lambda player: self.low(hands[player])) or high]
        return halves


def _best(players: list[str], value: Callable[[str], Value]) -> set[str]:
    top = max(map(value, players), default=())
    return {player for player in players if top and value(player) == top}
