"""One run of training: its networks, what it has learnt from, and its checkpoints."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from histools.engine.features import holding_features, scene_of
from histools.engine.network import Network
from histools.engine.styles import FIELD
from training.conditions import random_hands
from training.duels import DuelLessons, Duels
from training.hindsight import Hindsight
from training.losses import duel_loss, memory_losses, table_losses
from training.memories import Memories, recall
from training.model import Model, import_weights
from training.schedule import Pace
from training.self_play import Lessons, play

HANDS_A_ROUND = 1_500
# A duel takes far longer than a hand, and teaches more. So there are fewer, and they count more.
_HANDS_A_DUEL, _DUEL_WEIGHT = 6, 3
_BATCH = 6_144
_CRITIC_ROUNDS = 80

_Sheet = TypeVar("_Sheet", Lessons, DuelLessons, Memories)


class Learner:
    def __init__(self, game: str, seed: int) -> None:
        self.game, self.seed, self.rounds, self.seconds = game, seed, 0, 0.0
        self._actor_rests_until = 0
        torch.manual_seed(seed)
        self.model = Model(*_feature_counts(game))
        stacks = (self.model.actor, self.model.critic)
        matrices = [p for stack in stacks for p in stack[:-1].parameters() if p.ndim == 2]
        others = [p for s in stacks for p in s.parameters() if all(p is not m for m in matrices)]
        self._optimisers = [
            torch.optim.Muon(
                matrices, weight_decay=0.02, momentum=0.85, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.Adam(others, betas=(0.8, 0.99)),
        ]

    def start_from(self, network: Network) -> None:
        """Weights that ship have no critic, so the actor rests while tables teach a new one."""
        import_weights(self.model.actor, network)
        import_weights(self.model.anchor, network)
        self._actor_rests_until = _CRITIC_ROUNDS

    def go_on_from(self, earlier: "Learner") -> None:
        """A new run, with all that an earlier one has learnt."""
        self.model, self._optimisers = earlier.model, earlier._optimisers

    def random(self) -> np.random.Generator:
        """Each round has its own, so that a resumed run plays what an unbroken one would."""
        return np.random.default_rng([self.seed, self.rounds])

    def train_round(
        self, pace: Pace, hands: int = HANDS_A_ROUND, kept: Network | None = None
    ) -> Tensor:
        """With ``kept``, only the duels teach, and all else stays as that network has it."""
        started, random = time.process_time(), self.random()
        tables = random_hands(self.game, hands, random)
        styles = random.choice(len(FIELD), tables.live.shape, p=FIELD)
        pairs = random_hands(self.game, hands // _HANDS_A_DUEL, random, players=2)
        duels = Duels(self.model.actor, pairs, random).lessons()
        if kept:
            losses = self.learn(pace, random, duels, memories=recall(kept, tables, styles, random))
        else:
            losses = self.learn(pace, random, duels, play(self.model, tables, styles, random))
        self.seconds += time.process_time() - started
        return losses

    def learn(
        self,
        pace: Pace,
        random: np.random.Generator,
        duels: DuelLessons,
        tables: Lessons | None = None,
        memories: Memories | None = None,
    ) -> Tensor:
        """One pass over the lessons. Returns the mean of each loss."""
        steps, losses = max(len(duels.legal) // _BATCH, 1), []
        at_tables = _batches(tables, steps, random) if tables else None
        recalled = _batches(memories, steps, random) if memories else None
        for batch in _batches(duels, steps, random):
            loss = _DUEL_WEIGHT * duel_loss(self.model, batch, pace)[None]
            if at_tables:
                loss = torch.cat([loss, table_losses(self.model, next(at_tables), pace)])
            if recalled:
                loss = torch.cat([loss, memory_losses(self.model, next(recalled))])
            self.model.zero_grad()
            torch.autograd.backward(loss.sum())
            if at_tables and self.rounds < self._actor_rests_until:
                self.model.actor.zero_grad()
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"] = pace.rate
                optimiser.step()
            losses.append(loss.detach())
        self.rounds += 1
        with torch.no_grad():
            pairs = zip(self.model.anchor.parameters(), self.model.actor.parameters(), strict=True)
            for mean, now in pairs:
                mean.lerp_(now, pace.drift)
        return torch.stack(losses).mean(dim=0)

    def save(self, path: Path) -> None:
        state = {
            "run": (self.game, self.seed, self.rounds, self.seconds, self._actor_rests_until),
            "model": self.model.state_dict(),
            "optimisers": [each.state_dict() for each in self._optimisers],
        }
        scratch = path.with_suffix(".part")
        torch.save(state, scratch)
        scratch.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Learner":
        state = torch.load(path)
        game, seed, rounds, seconds, rests_until = state["run"]
        learner = cls(game, seed)
        learner.rounds, learner.seconds, learner._actor_rests_until = rounds, seconds, rests_until
        learner.model.load_state_dict(state["model"])
        for optimiser, saved in zip(learner._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        return learner


def _feature_counts(game: str) -> tuple[int, int]:
    random = np.random.default_rng(0)
    arena = random_hands(game, 8, random, players=8)
    scene = scene_of(arena)
    holding = holding_features(game, arena.cards.take(arena.places(arena.actor)), scene.sight)
    hindsight = Hindsight(arena, len(arena))
    hindsight.follow(arena)
    hidden = hindsight.features(arena, scene, np.zeros_like(arena.stack))
    return len(scene.features) + len(holding), len(hidden)


def _batches(lessons: _Sheet, count: int, random: np.random.Generator) -> Iterator[_Sheet]:
    """Shuffled, and of one size, since PyTorch compiles a product anew for each."""
    order = torch.from_numpy(random.permutation(len(lessons.legal)))
    for rows in torch.split(order, len(order) // count)[:count]:
        yield type(lessons)(*(array[rows] for array in lessons))
