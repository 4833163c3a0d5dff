"""One run of training: its networks, what it has learnt from, and its checkpoints."""

import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from histools.engine.arena import CALL, FOLD, MOVES, Arena, shuffled_decks
from histools.engine.features import holding_features, scene_of
from histools.engine.network import Network
from histools.engine.styles import FIELD
from training.conditions import random_terms
from training.hindsight import Hindsight
from training.model import Model, import_weights, run, values_of
from training.schedule import Pace
from training.self_play import Lessons, play

HANDS_A_ROUND = 3_000
_BATCH = 4_096
_CRITIC_ROUNDS = 40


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
        """Weights that ship have no critic, so the actor rests while a new one catches up."""
        import_weights(self.model.actor, network)
        import_weights(self.model.anchor, network)
        self._actor_rests_until = _CRITIC_ROUNDS

    def go_on_from(self, earlier: "Learner") -> None:
        """A new run, with all that an earlier one has learnt."""
        self.model, self._optimisers = earlier.model, earlier._optimisers

    def random(self) -> np.random.Generator:
        """Each round has its own, so that a resumed run plays what an unbroken one would."""
        return np.random.default_rng([self.seed, self.rounds])

    def self_play(self, random: np.random.Generator, hands: int = HANDS_A_ROUND) -> Lessons:
        arena = Arena.deal(self.game, random_terms(hands, random), shuffled_decks(hands, random))
        return play(self.model, arena, random.choice(len(FIELD), arena.live.shape, p=FIELD), random)

    def train_round(self, pace: Pace, hands: int = HANDS_A_ROUND) -> Tensor:
        started, random = time.process_time(), self.random()
        losses = self.learn(self.self_play(random, hands), pace, random)
        self.seconds += time.process_time() - started
        return losses

    def learn(self, lessons: Lessons, pace: Pace, random: np.random.Generator) -> Tensor:
        """One pass over the lessons. Returns the mean of each loss."""
        order = torch.from_numpy(random.permutation(len(lessons.moves)))
        losses = []
        for rows in torch.split(order, _BATCH)[: max(len(order) // _BATCH, 1)]:
            loss = self._losses(Lessons(*(array[rows] for array in lessons)), pace)
            self.model.zero_grad()
            torch.autograd.backward(loss.sum())
            if self.rounds < self._actor_rests_until:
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

    def _losses(self, lessons: Lessons, pace: Pace) -> Tensor:
        legal = lessons.legal
        critique = values_of(self.model.criticise(lessons.features, lessons.hindsight))
        error = critique.gather(1, lessons.moves[:, None])[:, 0] - lessons.returns
        critic = (error.square() * (lessons.moves != FOLD)).mean()

        outputs, targets = run(self.model.actor, lessons.features), critique.detach()
        logs = outputs[:, : len(MOVES)].masked_fill(~legal, -30).log_softmax(dim=1)
        # The gradient takes in every move, and not only the one that was made.
        costs = pace.temperature * logs + pace.pull * (logs - (lessons.anchor + 1e-12).log())
        losses = ((logs.exp() * (costs - targets) - pace.tremble * logs) * legal).sum(dim=1)
        policy = losses @ lessons.policy_weights / lessons.policy_weights.sum()
        wanted = torch.cat(
            [targets[:, CALL, None], targets[:, CALL + 1 :] - targets[:, CALL, None]], 1
        )
        misses = (outputs[:, len(MOVES) : -1] - wanted).square() * legal[:, CALL:]
        value = misses @ torch.tensor([1.0, 3.0, 3.0])
        share = 0.5 * (outputs[:, -1] - lessons.hindsight[:, 0]).square()
        weights = lessons.value_weights / lessons.value_weights.sum()
        return torch.stack([critic, policy, value @ weights, share @ weights])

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
    arena = Arena.deal(game, random_terms(8, random, players=8), shuffled_decks(8, random))
    scene = scene_of(arena)
    holding = holding_features(game, arena.cards.take(arena.places(arena.actor)), scene.sight)
    hindsight = Hindsight(arena, len(arena))
    hindsight.follow(arena)
    hidden = hindsight.features(arena, scene, np.zeros_like(arena.stack))
    return len(scene.features) + len(holding), len(hidden)
