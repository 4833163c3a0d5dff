"""A decision as a player would tell it: "Razz, fifth street, facing a bet with two bad cards"."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from histools.core.cards import ACE, HIDDEN, LOW_RANKS, RANKS, Cards, ace_low_rank
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import Observation

_TEN, _NINE = RANKS.index("T"), RANKS.index("9")
# Where an ace counts 1.
_SEVEN_LOW, _NINE_LOW = 7, 9


class Situation(NamedTuple):
    game: str
    street: int
    # Whether there is a completion, bet or raise to match.
    facing: bool
    # One of HOLDINGS. None where the cards are not known, or the engine does not play the game.
    holding: str | None


class _Hand:
    """The player's cards, beside the boards of those who are still in."""

    def __init__(self, seen: Observation) -> None:
        self.cards: Cards = seen.cards + seen.shared
        self.street, self.board = seen.street, seen.boards[seen.player]
        self.rivals = [
            seen.boards[p] for p in seen.live if p != seen.player and HIDDEN not in seen.boards[p]
        ]
        self.high = ranking.high(self.cards)
        self.made, self.rank = ranking.category(self.high), ranking.top_rank(self.high)

    def lows(self, top: int = LOW_RANKS) -> int:
        """How many different ranks it has, up to this one."""
        return len({rank for rank in map(ace_low_rank, self.cards) if rank < top})

    def leads(self, rank: ranking.Ranking) -> bool:
        """Whether no board is better than the player's."""
        return all(rank(board) <= rank(self.board) for board in self.rivals)

    @property
    def is_beaten(self) -> bool:
        """Whether a board shows a pair or better that the whole hand does not beat."""
        best = max(map(ranking.high, self.rivals), default=0)
        return best > self.high and ranking.category(best) >= ranking.PAIR

    @property
    def has_top_pair(self) -> bool:
        return all(card >> 2 <= self.rank for board in self.rivals for card in board)

    @property
    def draws(self) -> bool:
        """To a flush, or to a straight that is open at both ends."""
        needed, ranks = min(self.street, 4), {card >> 2 for card in self.cards}
        suited = max(Counter(card & 3 for card in self.cards).values())
        runs = (range(low, low + needed) for low in range(ACE + 1 - needed))
        return self.street < LAST_STREET and (suited >= needed or any(map(ranks.issuperset, runs)))


# The first that is true names the hand.
_Names = dict[str, Callable[[_Hand], bool]]

_STUD_STARTS: _Names = {
    "three of a kind or better": lambda h: h.made >= ranking.TRIPS,
    "a pair that no up-card tops": lambda h: h.made == ranking.PAIR and h.has_top_pair,
    "a pair below an up-card": lambda h: h.made == ranking.PAIR,
    "three to a flush or straight": lambda h: h.draws,
    "three high cards": lambda h: min(h.cards) >> 2 >= _TEN,
    "just the best door card": lambda h: h.leads(ranking.high),
    "no pair and no draw": lambda h: True,
}
_STUD: _Names = {
    "a hand beaten on board": lambda h: h.is_beaten and not h.draws,
    "three of a kind or better": lambda h: h.made >= ranking.TRIPS,
    "two pair": lambda h: h.made == ranking.TWO_PAIR,
    "a flush or straight draw": lambda h: h.draws,
    "one pair": lambda h: h.made == ranking.PAIR and h.street == LAST_STREET,
    "a pair that no up-card tops": lambda h: h.made == ranking.PAIR and h.has_top_pair,
    "a pair below an up-card": lambda h: h.made == ranking.PAIR,
    "no pair and no draw": lambda h: True,
}
_HI_LO_STARTS: _Names = {
    "three of a kind or better": lambda h: h.made >= ranking.TRIPS,
    "three cards to an eight": lambda h: h.lows() == 3,
    "a high pair": lambda h: h.made == ranking.PAIR and h.rank >= _NINE,
    "a low pair": lambda h: h.made == ranking.PAIR,
    "three to a flush or straight": lambda h: h.draws,
    "two low cards and a high one": lambda h: h.lows() == 2,
    "no pair and no draw": lambda h: True,
}
_HI_LO: _Names = {
    "a made low": lambda h: h.lows() >= 5,
    "four cards to an eight": lambda h: h.lows() == 4 and h.street < LAST_STREET,
    "three of a kind or better": lambda h: h.made >= ranking.TRIPS,
    "two pair": lambda h: h.made == ranking.TWO_PAIR,
    "a flush or straight draw": lambda h: h.draws,
    "one pair and no low": lambda h: h.made == ranking.PAIR,
    "only three low cards": lambda h: h.lows() == 3 and h.street < LAST_STREET - 1,
    "no pair and no low": lambda h: True,
}
_RAZZ_STARTS: _Names = {
    "three cards to an eight": lambda h: h.lows() == 3,
    "three cards to a nine": lambda h: h.lows(_NINE_LOW) == 3,
    "just the best door card": lambda h: h.leads(ranking.ace_to_five),
    "one bad card": lambda h: h.lows() == 2,
    "two bad cards or more": lambda h: True,
}
_RAZZ: _Names = {
    "a made seven or better": lambda h: h.lows(_SEVEN_LOW) >= 5,
    "a made eight": lambda h: h.lows() >= 5,
    "a made nine": lambda h: h.lows(_NINE_LOW) >= 5,
    "a ten or worse": lambda h: h.street == LAST_STREET,
    "four cards to an eight": lambda h: h.lows() == 4,
    "one bad card": lambda h: h.street - h.lows() == 1,
    "two bad cards or more": lambda h: True,
}
_NAMES = {
    "stud": (_STUD_STARTS, _STUD),
    "stud8": (_HI_LO_STARTS, _HI_LO),
    "razz": (_RAZZ_STARTS, _RAZZ),
}
HOLDINGS = tuple({name: None for both in _NAMES.values() for names in both for name in names})


def situation_of(seen: Observation) -> Situation:
    facing = seen.bettor is not None and seen.to_call > 0
    return Situation(seen.setup.game, seen.street, facing, next(_holdings(seen), None))


def _holdings(seen: Observation) -> Iterator[str]:
    if seen.knows_cards and seen.setup.game in _NAMES:
        names, hand = _NAMES[seen.setup.game][seen.street > FIRST_STREET], _Hand(seen)
        yield from (name for name, fits in names.items() if fits(hand))
