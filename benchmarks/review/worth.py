"""What a flaw loses, what review says that it costs, and what following review wins back.

The players take turns at one table. Review's values do not depend on who is asked, so each decision
serves all of them, and counts for each as often as that player would have come to it.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmarks.review.hands import Played, play
from benchmarks.review.players import Flaw, seated, with_flaw
from benchmarks.review.truth import Figures, dealt_again, true_values
from histools.engine.arena import MOVES, THIRD, Arena, Floats, Ints
from histools.engine.features import scene_of
from histools.engine.network import Network
from histools.engine.position import Position, positions_of
from histools.engine.strategies import verdicts_on
from histools.engine.valuation import Analysis, best_of, valuations
from histools.rules.observation import Observation
from histools.study.judgements.judge import judgement_of

_AT_ONCE = 30
_HANDS_FOR_EACH = 5
# What may ride on a decision, as shares of the pot, beside what the quick look says is lost.
_FOR_A_CHANGE, _FOR_ANY_START, _FOR_ANY_LATER = 0.08, 0.003, 0.015
_NAMES = list("ABCDEFGH")


class Trial(NamedTuple):
    """Decisions, and all about them that owes nothing to the engine that reviews."""

    seen: list[Observation]
    # By move and decision: its true value, and how often a sound player makes it.
    values: Figures
    sound: Floats
    # By player, move and decision.
    flawed: Floats
    # By player and decision, how many in 100 of that player's hands it stands for.
    weights: Figures


class Sample(NamedTuple):
    """By player and decision, its part of each figure, in big bets per 100 hands."""

    loses: Figures
    claimed: Figures
    worth: Figures
    # Its part of the decisions flagged in 100 hands.
    flagged: Figures


def trial_of(
    network: Network, game: str, players: Sequence[Flaw], others: Flaw, count: int, seed: int
) -> Trial:
    """``network`` plays the seats."""
    random, hands = np.random.default_rng(seed), count * _HANDS_FOR_EACH
    played = play(game, seated(network, players, [others]), hands, seed)
    decisions, scene = played.decisions, scene_of(played.decisions)
    sound, quick = verdicts_on(network, decisions, scene)
    flawed = np.array([with_flaw(flaw, sound, decisions, scene) for flaw in players])
    reach = _reach(played, flawed)

    # Decisions are drawn by how much seems to ride on them, and then count for so much less.
    regret = (flawed * (np.where(scene.legal, quick, -np.inf).max(axis=0) - quick)).sum(axis=1)
    changed = np.abs(sound - flawed).sum(axis=1) / 2
    least = np.where(decisions.street == THIRD, _FOR_ANY_START, _FOR_ANY_LATER)
    sizes = np.linalg.norm(reach * (regret + _FOR_A_CHANGE * changed + least), axis=0) * scene.scale
    chances, order = sizes * count / sizes.sum(), np.argsort(sizes)
    drawn = order[chances[order].cumsum()[:-1].searchsorted(random.random() + np.arange(count))]

    seen, values = _observed(played, drawn), []
    for start in range(0, count, _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        deals = [
            dealt_again(position, played.down_cards(place), network, others, random)
            for position, place in zip(_positions(seen[some]), drawn[some], strict=True)
        ]
        values.append(true_values(Arena.join(deals), network, others, random))
    weights = 100 / hands * (reach / chances)[:, drawn]
    return Trial(seen, np.hstack(values), sound[:, drawn], flawed[..., drawn], weights)


def sample_of(trial: Trial) -> Sample:
    """The engine that reviews is the one that is shipped."""
    by_move = np.array(list(_reviewed(trial))).transpose(1, 2, 0)
    loses = ((trial.sound - trial.flawed) * trial.values).sum(axis=1)
    figures = [loses, *((trial.flawed * each).sum(axis=1) for each in by_move)]
    return Sample._make(trial.weights * each for each in figures)


def _reach(played: Played, flawed: Floats) -> Figures:
    """By player and decision, how much likelier they are to come to it than the players in turn."""
    so_far, reach = np.ones((len(flawed), len(played.setups))), np.empty(flawed[:, 0].shape)
    for turn, moves in enumerate(played.moves):
        now = np.flatnonzero(played.turns == turn)
        hands = played.decisions.number[now]
        reach[:, now] = so_far[:, hands] / so_far[:, hands].mean(axis=0)
        so_far[:, hands] *= flawed[:, moves[hands], now]
    return reach


def _observed(played: Played, some: Ints) -> list[Observation]:
    places = zip(played.turns[some], played.decisions.number[some], strict=True)
    return [next(islice(played.observed(hand), turn, None))[1] for turn, hand in places]


def _positions(seen: list[Observation]) -> list[Position]:
    return [each for each in positions_of(seen) if isinstance(each, Position)]


def _reviewed(trial: Trial) -> Iterator[Figures]:
    """For each decision, by move: what review claims, what its advice is worth, and if it flags."""
    for start in range(0, len(trial.seen), _AT_ONCE):
        positions = _positions(trial.seen[start : start + _AT_ONCE])
        analyses, values = list(map(Analysis, positions)), trial.values.T[start : start + _AT_ONCE]
        for position, analysis, valuation, value in zip(
            positions, analyses, valuations(analyses), values, strict=True
        ):
            figures, moves = np.zeros((3, len(MOVES))), {a: m for m, a in position.actions.items()}
            for action, move in moves.items():
                found = judgement_of(analysis, valuation, action, _NAMES, "chips")
                # Sound or not, nobody chooses to bring in.
                if found.is_flagged and found.cost and action.kind != "bring-in":
                    best = best_of(found.choices).action
                    figures[:, move] = found.cost, value[moves[best]] - value[move], 1
            yield figures
