"""Plays a batch of hands, and works out what each decision in them should teach."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from histools.engine.arena import FOLD, THIRD, Arena, Flags, Floats, Ints
from histools.engine.features import Scene, holding_features, scene_of
from histools.engine.network import Verdicts, read_outputs
from histools.engine.styles import SOUND, chances_of, draw
from training.branches import Branches
from training.conditions import is_crowded
from training.hindsight import Hindsight
from training.luck import Luck
from training.model import Model, rows_of, run, values_of

# How far a return rests on what happened next, and not on the critic's opinion of it.
TRACE = 0.7
# Nearly half of all decisions are plain folds on third street, of which a few are enough.
_PLAIN_FOLD, _PLAIN_FOLDS_KEPT = 0.97, 0.25
# How much a decision counts when an opponent was made to stray, and for the policy also when the
# opponent is flawed. In full, the policy would lean on their flaws, and fold too much because they
# never bluff. It still learns there what to do where sound players never go.
_AFTER_A_STRAY, _AGAINST_FLAWED = 0.02, 0.03
# This share of the hands would take half as many turns again, and is left unfinished.
_LONGEST = 0.005


class Lessons(NamedTuple):
    """A row for each decision. Values are shares of its scale."""

    features: Tensor
    hindsight: Tensor
    legal: Tensor
    moves: Tensor
    # The anchor's frequencies.
    anchor: Tensor
    policy_weights: Tensor
    value_weights: Tensor
    # What the move that was made returned, had the engine played on from there.
    returns: Tensor


class _Turn(NamedTuple):
    """What the returns are worked out from."""

    seats: Ints
    hands: Ints
    paid: Floats
    luck: Floats
    scale: Floats
    # The critic's value of the move that was made, and of the policy, as shares of the scale.
    critique: Floats
    expected: Floats
    trace: Floats
    kept: Ints


@torch.no_grad()
def play(model: Model, arena: Arena, styles: Ints, random: np.random.Generator) -> Lessons:
    """``styles`` is by seat and hand."""
    branches = Branches(arena, random)
    hindsight, luck = Hindsight(arena, branches.room), Luck(len(arena.live), branches.room)
    won = np.full((len(arena.live), branches.room), np.nan, np.float32)
    turns, sheets, few = [], [], _LONGEST * len(arena)
    while True:
        luck.add_cards(arena, *hindsight.follow(arena))
        if len(arena := _unfinished(arena, won)) <= few:
            break
        scene, at = scene_of(arena), arena.places(arena.actor)
        own_styles = styles.take(branches.origin[arena.number], axis=1)
        holding = holding_features(arena.game, arena.cards.take(at), scene.sight)
        features = rows_of(scene.features, holding)
        hidden = rows_of(hindsight.features(arena, scene, own_styles))
        critique = values_of(model.criticise(features, hidden)).T.numpy()
        anchor = _verdicts(model.anchor, features, scene.legal)
        # Flawed players go by the anchor's values, which do not swing from round to round.
        verdicts = _verdicts(model.actor, features, scene.legal)._replace(values=anchor.values)
        policy = verdicts.frequencies
        behaviour = chances_of(own_styles.take(at), verdicts, scene.legal, scene.scale)
        moves = draw(behaviour, random.random(len(arena), np.float32))
        drawn = critique[moves, np.arange(len(arena))] - (behaviour * critique).sum(axis=0)
        luck.add_moves(arena, drawn * scene.scale)
        is_plain = (arena.street == THIRD) & (policy[FOLD] > _PLAIN_FOLD)
        is_kept = ~is_plain | (random.random(len(arena)) < _PLAIN_FOLDS_KEPT)
        weights = _weights(arena, scene, own_styles, branches.is_believable(arena))

        forks, fork_moves = branches.choose(arena, scene.legal, moves)
        is_stray = fork_moves != moves[forks]
        hands, moves = np.append(np.arange(len(arena)), forks), np.append(moves, fork_moves)
        arena, made = branches.fork(arena, forks, is_stray), (moves, hands)
        hindsight.fork(arena.number[forks], arena.number[len(scene.scale) :])
        kept = np.flatnonzero(np.append(is_kept, is_stray))
        rows = hands[kept]
        arrays = scene.legal.T[rows], moves[kept], anchor.frequencies.T[rows], *weights[:, rows]
        sheets.append([features[rows], hidden[rows], *map(torch.from_numpy, arrays)])
        turns.append(
            _Turn(
                arena.actor.copy(),
                arena.number,
                paid=np.float32(1) * (scene.totals[made] - scene.totals[FOLD, hands]) / arena.big,
                luck=luck.so_far[arena.actor, arena.number],
                scale=scene.scale[hands],
                critique=critique[made],
                expected=(policy * critique).sum(axis=0)[hands],
                trace=TRACE * policy[made] / np.maximum(behaviour[made], policy[made] + 1e-9),
                kept=kept,
            )
        )
        arena.step(moves, scene.totals[made])
    returns = _returns(turns, won - luck.so_far)
    return Lessons._make([*map(torch.cat, zip(*sheets, strict=True)), returns])


def _unfinished(arena: Arena, won: Floats) -> Arena:
    """Notes in ``won`` what the finished hands paid."""
    if not arena.is_over.any():
        return arena
    over = arena.take(np.flatnonzero(arena.is_over))
    won[:, over.number] = over.returns()
    return arena.take(np.flatnonzero(~arena.is_over))


def _weights(arena: Arena, scene: Scene, styles: Ints, is_believable: Flags) -> Floats:
    """For the policy, which is to hold up against sound play, and for the values, against all."""
    values = np.where(is_believable, 1, _AFTER_A_STRAY)
    is_sound = styles.take(arena.places(scene.rival)) == SOUND
    # At a table of two, the duels teach it better.
    in_full = is_sound & is_crowded(arena)
    return np.array([values * np.where(in_full, 1, _AGAINST_FLAWED), values], np.float32)


def _verdicts(actor: nn.Sequential, features: Tensor, legal: Flags) -> Verdicts:
    return read_outputs(run(actor, features).T.numpy(), legal)


def _returns(turns: list[_Turn], won: Floats) -> Tensor:
    """Retrace, from the last turn back: it learns the engine's values from flawed players too."""
    ahead, parts = won, []
    for turn in reversed(turns):
        returns = (ahead[turn.seats, turn.hands] + turn.luck - turn.paid) / turn.scale
        # Where a hand was left unfinished, the critic's opinion stands.
        returns = np.where(np.isnan(returns), turn.critique, returns)
        surprise = returns - turn.critique
        value = (turn.expected + turn.trace * surprise) * turn.scale
        ahead[turn.seats, turn.hands] = value - turn.luck
        parts.append(returns[turn.kept])
    return torch.from_numpy(np.concatenate(parts[::-1], dtype=np.float32))
