"""How far the networks are from what a batch of lessons teaches."""

import torch
from torch import Tensor

from histools.engine.arena import CALL, FOLD, MOVES
from training.duels import DuelLessons
from training.memories import Memories
from training.model import Model, run, values_of
from training.schedule import Pace
from training.self_play import Lessons

# How firmly memories are held against what the duels teach.
_HOLD_FREQUENCIES, _HOLD_VALUES = 0.04, 2


def duel_loss(model: Model, lessons: DuelLessons, pace: Pace) -> Tensor:
    outputs = run(model.actor, lessons.features)
    anchor = run(model.anchor, lessons.features) if pace.pull else outputs
    pace = pace._replace(temperature=pace.duel_temperature)
    losses = _policy_losses(outputs, anchor, lessons.legal, lessons.gains, pace)
    return losses @ lessons.weights / lessons.weights.sum()


def table_losses(model: Model, lessons: Lessons, pace: Pace) -> Tensor:
    """Of the critic, and of the actor's frequencies, its values and its share of the pot."""
    legal = lessons.legal
    critique = values_of(model.criticise(lessons.features, lessons.hindsight))
    error = critique.gather(1, lessons.moves[:, None])[:, 0] - lessons.returns
    critic = (error.square() * (lessons.moves != FOLD)).mean()

    outputs, targets = run(model.actor, lessons.features), critique.detach()
    losses = _policy_losses(outputs, (lessons.anchor + 1e-12).log(), legal, targets, pace)
    policy = losses @ lessons.policy_weights / lessons.policy_weights.sum()
    value = _value_losses(outputs, legal, targets)
    share = 0.5 * (outputs[:, -1] - lessons.hindsight[:, 0]).square()
    weights = lessons.value_weights / lessons.value_weights.sum()
    return torch.stack([critic, policy, value @ weights, share @ weights])


def memory_losses(model: Model, memories: Memories) -> Tensor:
    """How far the actor's frequencies and its values have strayed."""
    outputs = run(model.actor, memories.features)
    legal, wanted = memories.legal, memories.frequencies
    strays = torch.xlogy(wanted, wanted) - wanted * _log_chances(outputs, legal)
    policy = strays.sum(dim=1) * memories.is_crowded
    value = _value_losses(outputs, legal, memories.values)
    return torch.stack([_HOLD_FREQUENCIES * policy.mean(), _HOLD_VALUES * value.mean()])


def _value_losses(outputs: Tensor, legal: Tensor, values: Tensor) -> Tensor:
    wanted = torch.cat([values[:, CALL, None], values[:, CALL + 1 :] - values[:, CALL, None]], 1)
    misses = (outputs[:, len(MOVES) : -1] - wanted).square() * legal[:, CALL:]
    return misses @ torch.tensor([1.0, 3.0, 3.0])


def _policy_losses(
    outputs: Tensor, anchor: Tensor, legal: Tensor, values: Tensor, pace: Pace
) -> Tensor:
    """By decision. The gradient takes in every move, and not only one that was made."""
    logs, anchor_logs = _log_chances(outputs, legal), _log_chances(anchor, legal)
    costs = pace.temperature * logs + pace.pull * (logs - anchor_logs)
    return ((logs.exp() * (costs - values) - pace.tremble * logs) * legal).sum(dim=1)


def _log_chances(outputs: Tensor, legal: Tensor) -> Tensor:
    return outputs[:, : len(MOVES)].masked_fill(~legal, -30).log_softmax(dim=1)
