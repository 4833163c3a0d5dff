"""Plays a batch of hands, and works out what each decision in them should teach."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from histools.engine.arena import FOLD, THIRD, Arena, Flags, Floats, Ints
from histools.engine.features import holding_features, scene_of
from histools.engine.network import Verdicts, read_outputs
from histools.engine.styles import chances_of, draw
from training.hindsight import Hindsight
from training.model import Model, run, values_of

# How far a return rests on what happened next, and not on the critic's opinion of it.
TRACE = 0.7
# Nearly half of all decisions are plain folds on third street, of which a few are enough.
_PLAIN_FOLD, _PLAIN_FOLDS_KEPT = 0.97, 0.25


class Opponent(NamedTuple):
    """A network that does not learn, and by seat and hand where it sits."""

    actor: nn.Sequential
    seats: Flags


class Lessons(NamedTuple):
    """A row for each decision. Values are shares of its scale."""

    features: Tensor
    hindsight: Tensor
    legal: Tensor
    moves: Tensor
    # What the move that was made returned, had the engine played on from there.
    returns: Tensor
    # The anchor's frequencies.
    anchor: Tensor


class _Turn(NamedTuple):
    seats: Ints
    hands: Ints
    features: Tensor
    hindsight: Tensor
    legal: Flags
    moves: Ints
    paid: Floats
    scale: Floats
    critique: Floats
    policy: Floats
    anchor: Floats
    behaviour: Floats
    is_kept: Flags


@torch.no_grad()
def play(
    model: Model,
    arena: Arena,
    styles: Ints,
    random: np.random.Generator,
    opponent: Opponent | None = None,
) -> Lessons:
    """``styles`` is by seat and hand."""
    hindsight, won = Hindsight(arena), np.zeros(arena.live.shape, np.float32)
    turns: list[_Turn] = []
    while True:
        if arena.is_over.any():
            over = arena.take(np.flatnonzero(arena.is_over))
            won[:, over.number] = over.returns()
            arena = arena.take(np.flatnonzero(~arena.is_over))
        if not len(arena):
            return _lessons(turns, won)
        scene, at, hands = scene_of(arena), arena.places(arena.actor), np.arange(len(arena))
        own_styles = styles.take(arena.number, axis=1)
        holding = holding_features(arena.game, arena.cards.take(at), scene.sight)
        features = _rows(scene.features, holding)
        hidden = _rows(hindsight.features(arena, scene, own_styles))
        anchor = _verdicts(model.anchor, features, scene.legal)
        # Flawed players go by the anchor's values, which do not swing from round to round.
        verdicts = _verdicts(model.actor, features, scene.legal)._replace(values=anchor.values)
        behaviour = chances_of(own_styles.take(at), verdicts, scene.legal, scene.scale)
        is_plain = (arena.street == THIRD) & (verdicts.frequencies[FOLD] > _PLAIN_FOLD)
        is_kept = ~is_plain | (random.random(len(arena)) < _PLAIN_FOLDS_KEPT)
        if opponent:
            is_theirs = opponent.seats[arena.actor, arena.number]
            theirs = _verdicts(opponent.actor, features, scene.legal)
            chances = chances_of(own_styles.take(at), theirs, scene.legal, scene.scale)
            behaviour, is_kept = np.where(is_theirs, chances, behaviour), is_kept & ~is_theirs
        moves = draw(behaviour, random.random(len(arena), np.float32))
        totals = scene.totals[moves, hands]
        turns.append(
            _Turn(
                *(arena.actor.copy(), arena.number, features, hidden, scene.legal, moves),
                paid=((totals - scene.totals[FOLD]) / arena.big).astype(np.float32),
                scale=scene.scale,
                critique=values_of(model.criticise(features, hidden)).T.numpy(),
                policy=verdicts.frequencies,
                anchor=anchor.frequencies,
                behaviour=behaviour,
                is_kept=is_kept,
            )
        )
        arena.step(moves, totals)


def _verdicts(actor: nn.Sequential, features: Tensor, legal: Flags) -> Verdicts:
    return read_outputs(run(actor, features).T.numpy(), legal)


def _rows(*blocks: Floats) -> Tensor:
    return torch.cat([torch.from_numpy(block).bfloat16() for block in blocks]).T.contiguous()


def _lessons(turns: list[_Turn], won: Floats) -> Lessons:
    """Retrace, from the last turn back: it learns the engine's values from flawed players too."""
    ahead, parts = won, []
    for turn in reversed(turns):
        made = turn.moves, np.arange(len(turn.moves))
        returns = (ahead[turn.seats, turn.hands] - turn.paid) / turn.scale
        surprise = returns - turn.critique[made]
        trace = TRACE * np.minimum(turn.policy[made] / turn.behaviour[made], 1)
        expected = (turn.policy * turn.critique).sum(axis=0)
        ahead[turn.seats, turn.hands] = (expected + trace * surprise) * turn.scale

        kept = torch.from_numpy(np.flatnonzero(turn.is_kept))
        arrays = map(torch.from_numpy, (turn.legal.T, turn.moves, returns, turn.anchor.T))
        parts.append([rows[kept] for rows in (turn.features, turn.hindsight, *arrays)])
    return Lessons(*map(torch.cat, zip(*parts, strict=True)))
