"""Simulated players: who they are, and how they choose."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import Literal, NamedTuple

from histools.core.cards import LOW_RANKS, Card, Cards, ace_low_rank
from histools.rules import ranking
from histools.rules.games import FIRST_STREET
from histools.rules.observation import AGGRESSIVE, Action, Observation

Choice = Literal["fold", "call", "bet"]


class Style(NamedTuple):
    # The strengths, from 0 to 1, that it takes to enter a pot, to stay in it, and to bet.
    enters: float
    stays: float
    bets: float
    bluffs: float


class Player(NamedTuple):
    name: str
    style: Style


STYLES = {
    "solid": Style(0.46, 0.42, 0.52, 0.10),
    "rock": Style(0.58, 0.52, 0.68, 0.02),
    "station": Style(0.22, 0.22, 0.74, 0.03),
    "maniac": Style(0.26, 0.32, 0.40, 0.26),
    "chaser": Style(0.36, 0.27, 0.60, 0.06),
    "timid": Style(0.32, 0.56, 0.70, 0.02),
}
HERO = Player("Hero", Style(0.36, 0.34, 0.54, 0.10))

_MOODS = [
    "Quiet",
    "Lucky",
    "Rusty",
    "Sleepy",
    "Brisk",
    "Salty",
    "Mellow",
    "Foggy",
    "Plucky",
    "Dusty",
    "Jolly",
    "Wily",
    "Stoic",
]
_ANIMALS = [
    "Otter",
    "Heron",
    "Badger",
    "Lynx",
    "Newt",
    "Finch",
    "Moose",
    "Gecko",
    "Walrus",
    "Stoat",
    "Bison",
]


def make_players(count: int, random: Random) -> list[Player]:
    pairs = list(product(_MOODS, _ANIMALS))
    random.shuffle(pairs)
    styles = list(STYLES.values())
    players = []
    for index in range(count):
        lap, place = divmod(index, len(pairs))
        name = random.choice(("", "", "_", " ")).join(pairs[place]) + (str(lap) if lap else "")
        players.append(Player(name, styles[index % len(styles)]))
    return players


def choose(style: Style, seen: Observation, feel: float, random: Random) -> Choice:
    """``feel`` is the hand's ``strength``."""
    feel += random.uniform(-0.08, 0.08)
    bets = seen.bets
    if feel > style.bets + 0.14 * bets or (not bets and random.random() < style.bluffs):
        return "bet"
    is_first = seen.street == FIRST_STREET
    needed = style.enters + 0.09 * bets if is_first else style.stays + 0.06 * bets
    return "call" if not seen.to_call or feel > needed else "fold"


def action_for(choice: Choice, seen: Observation, feel: float) -> Action:
    """The nearest that the rules allow. A strong hand takes the larger of two sizes."""
    *_, passive = (action for action in seen.legal if action.kind not in AGGRESSIVE)
    if passive.kind == "bring-in":
        if choice == "bet" and feel > 0.65:
            return Action("complete", min(seen.setup.stakes.small, seen.stacks[seen.player]))
        return passive
    if choice == "bet" and (bets := [action for action in seen.legal if action.kind in AGGRESSIVE]):
        return bets[-1 if feel > 0.6 else 0]
    return Action("fold") if choice == "fold" else passive


def strength(seen: Observation) -> float:
    """A rough feel for a hand, from 0 to 1, lowered by the most frightening board."""
    game = seen.setup.rules
    cards = seen.cards + seen.shared
    rivals = [seen.boards[player] for player in seen.live if player != seen.player]
    if game.lowball:
        own = _low_strength(cards)
        return own - max(0.0, max(map(_low_board, rivals)) - 0.6) * 0.3
    own = _high_strength(cards)
    if len(game.rankings) == 2:
        own = max(own - 0.04, _low_strength(cards) - 0.05)
    return own - max(0.0, max(map(_high_strength, rivals)) - 0.42) * 0.6


# The same boards are judged by every player, at every turn of a street.
@lru_cache(maxsize=256)
def _high_strength(cards: Cards) -> float:
    value = ranking.high(cards)
    kind, top = ranking.category(value), ranking.top_rank(value) / 12
    made = (0.08 + 0.26 * top, 0.46 + 0.24 * top, 0.68 + 0.14 * top)[kind] if kind < 3 else 0.9
    late = max(len(cards) - 4, 0) * (0.05 if kind < 2 else 0.02)
    suited = max(map([card & 3 for card in cards].count, range(4)))
    draws = 3 <= len(cards) < 7 and suited >= min(len(cards), 4)
    return max(made - late, 0.55 * draws)


def _low_strength(cards: Sequence[Card]) -> float:
    # By fifth street one bad card can be spared, and by seventh two.
    needed = (3, 3, 4, 4, 5)[max(len(cards) - 3, 0)]
    ranks = sorted(set(map(ace_low_rank, cards)))
    top = ranks[needed - 1] if len(ranks) >= needed else 12
    return min(1.0, 1.12 - top * 0.082) + (0.05 if len(cards) > 3 else 0.0)


def _low_board(board: Sequence[Card]) -> float:
    return len({rank for rank in map(ace_low_rank, board) if rank < LOW_RANKS}) / len(board)
