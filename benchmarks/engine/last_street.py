"""An independent count of seventh street, holding by holding, at the rules' own table.

It shares only the replies with the engine: it asks how each holding would play, one at a time.
"""

from collections.abc import Mapping
from itertools import permutations
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.positions import table_at
from histools.core.cards import DECK, Cards
from histools.engine.last_street import FOLDS_ALLOWED
from histools.engine.position import position_of
from histools.engine.styles import FIELD, WHIM
from histools.engine.valuation import Analysis
from histools.odds.ranges.starts import Ints
from histools.rules.observation import Action, Observation
from histools.rules.table import Table

# A table for each of the opponent's holdings, with the chance of each style beside it.
_Worlds = list[tuple[Table, NDArray[np.float64]]]


class Listed:
    """A range of these holdings alone, each as likely as the next."""

    def __init__(self, holdings: list[Cards]) -> None:
        self.holdings, self.places = holdings, [0, 1, 6]

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> NDArray[np.float64]:
        orders = [a * 4096 + b * 64 + c for held in self.holdings for a, b, c in permutations(held)]
        return np.isin(cards[0] * 4096 + cards[1] * 64 + cards[6], orders).astype(np.float64)


def some_holdings(seen: Observation, count: int, random: Random) -> Listed:
    unseen = [card for card in DECK if card not in seen.seen]
    return Listed(sorted({tuple(sorted(random.sample(unseen, 3))) for _ in range(count)}))


def counted_values(seen: Observation, listed: Listed) -> dict[Action, float]:
    (rival,) = seen.rivals
    hands = ((a, b, *seen.boards[rival], c) for a, b, c in listed.holdings)
    share = FIELD / len(listed.holdings)
    worlds = [(table_at(seen, {rival: hand}), share) for hand in hands]
    sunk = seen.put_in[seen.player]
    nets = {action: _net(_after(worlds, action), seen.player) for action in seen.legal}
    return {action: (net + sunk) / seen.setup.stakes.big for action, net in nets.items()}


def _net(worlds: _Worlds, player: int) -> float:
    table = worlds[0][0]
    if table.is_over:
        return sum(each.returns()[player] * float(chances.sum()) for each, chances in worlds)
    if table.to_act == player:
        return max(_net(_after(worlds, action), player) for action in table.legal)
    analyses = [Analysis(position_of(each.observe())) for each, _ in worlds]
    replies = [[_reply(analysis, style) for style in range(len(FIELD))] for analysis in analyses]
    if (seen := table.observe()).bets > 1:
        _limit_folds(seen, [chances for _, chances in worlds], replies)
    net = 0.0
    for action in table.legal:
        weighed = [
            (each, chances * [reply.get(action, 0) for reply in by_style])
            for (each, chances), by_style in zip(worlds, replies, strict=True)
        ]
        net += _net(_after(weighed, action), player)
    return net


def _reply(analysis: Analysis, style: int) -> dict[Action, float]:
    chances = analysis.chances(style)
    return {action: (own + WHIM) / (1 + WHIM * len(chances)) for action, own in chances.items()}


def _limit_folds(
    seen: Observation, chances: list[NDArray[np.float64]], replies: list[list[dict[Action, float]]]
) -> None:
    """The engine's one rule for replies: nobody folds to a raise so often that any cards profit."""
    fold, call = seen.legal[:2]
    risked = 2 * call.added
    folds = np.average([[reply[fold] for reply in each] for each in replies], weights=chances)
    kept = min(FOLDS_ALLOWED * risked / seen.pot / max(folds, 1e-30), 1)
    for reply in (reply for each in replies for reply in each):
        reply[call] += (1 - kept) * reply[fold]
        reply[fold] *= kept


def _after(worlds: _Worlds, action: Action) -> _Worlds:
    later = [(table.copy(), chances) for table, chances in worlds]
    for table, _ in later:
        table.apply(action)
    return later
