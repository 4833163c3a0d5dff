"""An opponent's likely range: a weight for each pair of down cards, from how they have played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from histools.core.cards import DECK, Card, Cards
from histools.odds.evaluator import BITS, card_set
from histools.odds.ranges.matcher import Weights
from histools.odds.ranges.start_order import share_of_better_starts
from histools.odds.ranges.starts import CLASSES_OF, Ints, class_numbers
from histools.odds.ranges.tendencies import Play, Tendencies, later_actions, third_street_play
from histools.rules import ranking
from histools.rules.games import GAMES, LAST_BOARD_STREET, up_cards_by
from histools.rules.observation import Move

# Every pair of down cards.
FIRST, SECOND = np.triu_indices(len(DECK), 1)
_PAIR_SETS = BITS[FIRST] | BITS[SECOND]
_PAIR_NUMBERS = np.zeros((len(DECK), len(DECK)), np.intp)
_PAIR_NUMBERS[FIRST, SECOND] = _PAIR_NUMBERS[SECOND, FIRST] = np.arange(len(FIRST))
_CLASSES_SAID = 4
# A draw to a flush is played like a hand that is better than this share of the range.
_FOUR_FLUSH = 0.8


class Model(NamedTuple):
    """``benchmarks/likely.py --fit`` finds these on simulated players."""

    # How blurred the edge of a range is, in log-odds of the share of starts.
    blur: float = 0.4
    # The share of plays that are made with any cards.
    stray: float = 0.3
    # The share of the starts that are good enough for a stronger play, which make this one instead.
    slow: float = 0.8
    # How far a start is judged among those with its door card, and not among all.
    by_door: float = 0.1
    # The log of how much likelier a later action is with the best holding than with the worst.
    check: float = -0.5
    call: float = 1.0
    bet: float = 1.5
    raise_: float = 2.0
    # Not fitted. Real players' later bets tell less, and the full slopes predicted them no better.
    narrowing: float = 0.5


MODEL = Model()


@dataclass(frozen=True, eq=False)
class LikelyRange:
    game: str
    door: Card
    play: Play | None
    is_narrowed: bool
    # For each pair of FIRST and SECOND, from 0 to 1.
    pair_weights: Weights

    @property
    def places(self) -> list[int]:
        return [0, 1]

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights:
        if not cards.keys() >= {0, 1}:
            return np.ones(rows)
        return self.pair_weights[_PAIR_NUMBERS[cards[0], cards[1]]]

    def chances(self, seen: Sequence[Card]) -> Weights:
        """The chance of each pair of down cards, for somebody who has seen these cards."""
        weights: Weights = self.pair_weights * (_PAIR_SETS & card_set(seen) == 0)
        return weights / float(weights.sum())

    def classes(self, seen: Sequence[Card]) -> dict[str, float]:
        """The chance of each named starting hand, the likeliest first."""
        starts = np.column_stack([FIRST, SECOND, np.full(len(FIRST), self.door)])
        numbers, names = class_numbers(self.game, starts >> 2, starts & 3), CLASSES_OF[self.game]
        chances = np.bincount(numbers, self.chances(seen), len(names))
        return {names[n]: float(chances[n]) for n in np.argsort(-chances, kind="stable")}

    def words(self, seen: Sequence[Card]) -> str:
        """As in ``completed (...). Likely start: split pair AA-TT 45%; the rest 55%``."""
        if self.play is None and not self.is_narrowed:
            return "any cards"
        named = [item for item in self.classes(seen).items() if item[0] != "other"]
        said = [(name, round(100 * chance)) for name, chance in named[:_CLASSES_SAID]]
        said.append(("the rest", 100 - sum(percent for _, percent in said)))
        hands = "; ".join(f"{name} {percent}%" for name, percent in said if percent > 0)
        entry = self.play.words if self.play else "had a free look at fourth street"
        return f"{entry}. Likely start{', given later play' * self.is_narrowed}: {hands}"


def likely_range(
    game: str,
    player: int,
    hand: Cards,
    moves: Sequence[Move],
    tendencies: Tendencies,
    model: Model = MODEL,
) -> LikelyRange:
    """``hand`` is the player's as others see it, and ``moves`` are everyone's so far."""
    board = hand[2 : GAMES[game].cards_by(LAST_BOARD_STREET)]
    play = third_street_play(player, moves, tendencies)
    weights = np.ones(len(FIRST)) if play is None else _of_play(game, board[0], play, model)
    actions = later_actions(player, moves)
    slopes = {"check": model.check, "call": model.call, "bet": model.bet, "raise": model.raise_}
    start = weights
    for street, action in actions.items():
        standing = _standing(game, board[: up_cards_by(street)], start)
        weights = weights * np.exp(model.narrowing * slopes[action] * standing)
    return LikelyRange(game, board[0], play, bool(actions), weights / weights.max())


def _of_play(game: str, door: Card, play: Play, model: Model) -> Weights:
    """Those who make a play one time in five make it with about the best fifth of their starts."""
    among_door, among_all = (
        _log_odds(share_of_better_starts(game, same_door=same)[door, FIRST, SECOND])
        for same in (True, False)
    )
    weakness = model.by_door * among_door + (1 - model.by_door) * among_all

    def within(share: float) -> Weights:
        edge: Weights = np.exp((weakness - _log_odds(np.array(share))) / model.blur)
        return 1 / (1 + edge)

    chosen = within(play.stronger + play.rate)
    if play.stronger:
        chosen -= (1 - model.slow) * within(play.stronger)
    return (1 - model.stray) * chosen + model.stray * play.rate


def _log_odds(shares: Weights) -> Weights:
    shares = shares.clip(0.002, 0.998)
    log_odds: Weights = np.log(shares / (1 - shares))
    return log_odds


def _standing(game: str, board: Cards, weights: Weights) -> Weights:
    """For each pair of down cards, the share of the range that it is ahead of beside this board."""
    weights = weights * (_PAIR_SETS & card_set(board) == 0)
    standing = np.zeros(len(weights))
    for places in _places(game, board):
        level = np.bincount(places, weights) / weights.sum()
        standing = np.maximum(standing, (np.cumsum(level) - level / 2)[places])
    if game != "razz":
        standing = np.maximum(standing, _FOUR_FLUSH * (_most_suited(board) >= 4))
    return standing


def _most_suited(board: Cards) -> Ints:
    suits = np.arange(4)[:, None]
    showing = np.bincount([card & 3 for card in board], minlength=4)[:, None]
    most: Ints = (showing + (suits == FIRST & 3) + (suits == SECOND & 3)).max(axis=0)
    return most


@lru_cache(maxsize=2048)
def _places(game: str, board: Cards) -> list[Ints]:
    """For high and for low, the place of each pair of down cards among all, the worst being 0."""
    possible = _PAIR_SETS & card_set(board) == 0
    kinds = ((FIRST >> 2) * 13 + (SECOND >> 2)) * 2 + (_most_suited(board) >= 5)
    _, examples, alike = np.unique((kinds + 1) * possible, return_index=True, return_inverse=True)
    hands = [
        (*board, *pair)
        for pair in zip(FIRST[examples].tolist(), SECOND[examples].tolist(), strict=True)
    ]
    # A draw to a low counts, though it does not qualify yet.
    ranks = [r if r is ranking.high else ranking.ace_to_five for r in GAMES[game].rankings]
    return [
        np.unique(list(map(r, hands)), return_inverse=True)[1].astype(np.int16)[alike]
        for r in ranks
    ]
