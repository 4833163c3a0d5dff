"""How far the networks are from what a batch of lessons teaches."""

import torch
from torch import Tensor

from histools.engine.arena import CALL, FOLD, MOVES
from training.duels import DuelLessons
from training.model import Model, run, values_of
from training.schedule import Pace
from training.self_play import Lessons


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
    wanted = torch.cat([targets[:, CALL, None], targets[:, CALL + 1 :] - targets[:, CALL, None]], 1)
    misses = (outputs[:, len(MOVES) : -1] - wanted).square() * legal[:, CALL:]
    value = misses @ torch.tensor([1.0, 3.0, 3.0])
    share = 0.5 * (outputs[:, -1] - lessons.hindsight[:, 0]).square()
    weights = lessons.value_weights / lessons.value_weights.sum()
    return torch.stack([critic, policy, value @ weights, share @ weights])


def _policy_losses(
    outputs: Tensor, anchor: Tensor, legal: Tensor, values: Tensor, pace: Pace
) -> Tensor:
    """By decision. The gradient takes in every move, and not only one that was made."""
    logs, anchor_logs = (
        each[:, : len(MOVES)].masked_fill(~legal, -30).log_softmax(dim=1)
        for each in (outputs, anchor)
    )
    costs = pace.temperature * logs + pace.pull * (logs - anchor_logs)
    return ((logs.exp() * (costs - values) - pace.tremble * logs) * legal).sum(dim=1)
