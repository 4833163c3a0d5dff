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
from histools.engine.arena import Arena, Ints
from histools.engine.features import scene_of
from histools.engine.network import Network
from histools.engine.position import Position, positions_of
from histools.engine.strategies import verdicts_on
from histools.engine.valuation import Analysis, valuations
from histools.study.judgements.judge import judgement_of

_AT_ONCE = 30
_HANDS_FOR_EACH = 4
# Decisions are drawn by how far the flaw changes them, and this much for any.
_BASE_CHANCE = 0.06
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
    sound = verdicts_on(network, played.decisions, scene).frequencies
    flawed = with_flaw(flaw, sound, played.decisions, scene)
    chances = (np.abs(sound - flawed).sum(axis=0) / 2 + _BASE_CHANCE) * np.sqrt(scene.scale)
    chances = np.minimum(chances * count / chances.sum(), 1)
    drawn = np.flatnonzero(random.random(len(chances)) < chances)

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
    positions: list[Position], chances: Figures, values: Figures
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
