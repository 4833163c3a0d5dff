"""What a flaw loses, what review says that it costs, and what following review wins back.

Each action counts as often as the flawed player takes it.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmarks.review.hands import Played, play
from benchmarks.review.players import Flaw, seated, with_flaw
from benchmarks.review.truth import PLAYS, Figures, dealt_again, true_values
from histools.engine.arena import Arena, Floats, Ints
from histools.engine.features import scene_of
from histools.engine.network import Network
from histools.engine.position import Position, positions_of
from histools.engine.strategies import verdicts_on
from histools.engine.valuation import Analysis, valuations
from histools.study.judgements.judge import judgement_of

_AT_ONCE = 30
_HANDS_FOR_EACH = 10
# As shares of the pot, beside what the quick look says is lost.
_FOR_A_CHANGE, _FOR_ANY = 0.08, 0.004
_SELDOM = 0.004
_NAMES = list("ABCDEFGH")


class Sample(NamedTuple):
    """By decision, its part of each figure, in big bets per 100 hands."""

    street: Figures
    loses: Figures
    claimed: Figures
    worth: Figures
    # Its part of the decisions flagged in 100 hands.
    flagged: Figures


def measure(
    network: Network,
    game: str,
    flaw: Flaw,
    others: Flaw,
    count: int,
    seed: int,
    *,
    true_cards: bool,
) -> Sample:
    """``network`` plays the seats. The engine that reviews is the one that is shipped."""
    random, hands = np.random.default_rng(seed), count * _HANDS_FOR_EACH
    played = play(game, seated(network, flaw, others), hands, seed)
    scene = scene_of(played.decisions)
    sound, quick = verdicts_on(network, played.decisions, scene)
    flawed = with_flaw(flaw, sound, played.decisions, scene)
    # Decisions are drawn by how much seems to ride on them, and then count for so much less.
    regret = (flawed * (np.where(scene.legal, quick, -np.inf).max(axis=0) - quick)).sum(axis=0)
    changed = np.abs(sound - flawed).sum(axis=0) / 2
    sizes = (regret + _FOR_A_CHANGE * changed + _FOR_ANY) * scene.scale
    chances, order = sizes * count / sizes.sum(), np.argsort(sizes)
    drawn = order[chances[order].cumsum()[:-1].searchsorted(random.random() + np.arange(count))]

    parts = []
    for some in np.array_split(drawn, -(-len(drawn) // _AT_ONCE)):
        positions = _positions(played, some)
        if true_cards:
            deals = played.decisions.take(np.repeat(some, PLAYS))
        else:
            deals = Arena.join([dealt_again(each, network, others, random) for each in positions])
        values = true_values(deals, network, others, random)
        loses = ((sound - flawed)[:, some] * values).sum(axis=0)
        reviewed = np.array(list(_reviewed(positions, flawed[:, some].T, values.T))).T
        parts.append(np.vstack([loses, reviewed]) * 100 / hands / chances[some])
    return Sample(played.decisions.street[drawn].astype(float), *np.hstack(parts))


def _positions(played: Played, some: Ints) -> list[Position]:
    places = zip(played.turns[some], played.decisions.number[some], strict=True)
    seen = [next(islice(played.observed(hand), turn, None))[1] for turn, hand in places]
    return [each for each in positions_of(seen) if isinstance(each, Position)]


def _reviewed(
    positions: list[Position], chances: Floats, values: Figures
) -> Iterator[tuple[float, float, float]]:
    """For each decision: what review claims, what its advice is worth, and how often it flags."""
    analyses = list(map(Analysis, positions))
    judged = zip(positions, analyses, valuations(analyses), chances, values, strict=True)
    for position, analysis, valuation, chance, value in judged:
        actions = position.actions
        claimed = worth = flagged = 0.0
        for move, action in actions.items():
            # Sound or not, nobody chooses to bring in.
            if chance[move] < _SELDOM or action.kind == "bring-in":
                continue
            found = judgement_of(analysis, valuation, action, _NAMES, "chips")
            if found.is_flagged and found.cost:
                best = max(reversed(found.choices), key=lambda choice: choice.value).action
                advised = next(each for each in actions if actions[each] == best)
                claimed += chance[move] * found.cost
                worth += chance[move] * (value[advised] - value[move])
                flagged += chance[move]
        yield claimed, worth, flagged
