"""Heads-up hands played range against range, down every line of betting that matters.

What each move is worth is counted from the opponent's own replies with all of their holdings. No
critic stands between, so the figures have no bias and do not lag behind the opponent.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from histools.engine.arena import FOURTH, MOVES, Arena, Floats, Ints
from histools.engine.features import Scene, scene_of
from training.duelist import Duelist
from training.holdings import HOLDINGS, Holdings
from training.luck import at_stake
from training.model import rows_of

# A player learns how to go on after a move that they never make, as if they made it this often.
_CURIOSITY = 0.12
# A line that is rarer than this is followed only sometimes, and then counts for more. A new street
# is where lines multiply, so most are dropped there.
_RARE, _RARE_WITHIN_A_STREET = 0.04, 0.01
# Most choices are plain, so only this share is learnt from: those with most to gain, more often.
_SHARE_KEPT, _LEAST_TO_GAIN = 0.15, 0.002
_TINY = np.float32(1e-12)


class Victim(NamedTuple):
    """A network that does not learn. It takes each seat in every other deal."""

    actor: nn.Sequential
    style: int


class DuelLessons(NamedTuple):
    """A row for each decision of one holding."""

    features: Tensor
    legal: Tensor
    # What each move gains on the actor's own mix, as a share of the scale.
    gains: Tensor
    weights: Tensor


class _Lines(NamedTuple):
    """Hands in progress. Beside the arena, the first axis is the hand."""

    arena: Arena
    # By seat and holding, the chance of that seat's moves so far; and the same if it is curious.
    reach: Floats
    interest: Floats
    # How many lines each stands for.
    counts: Floats


class _Turn(NamedTuple):
    """A decision in each line. Worth is by seat and holding, added up over the other's reach."""

    scene: Scene
    actors: Ints
    places: Ints
    chances: Floats
    # By the actor's holding: the other's reach, and how much the decision matters.
    meetings: Floats
    weights: Floats
    # For each move that can be made, a guess at its worth.
    made: tuple[Ints, Ints]
    guesses: Floats
    # The moves that are followed, how many each stands for, and the guess once cards are dealt.
    followed: Ints
    counts: Floats
    next_guesses: Floats


class Duels:
    @torch.no_grad()
    def __init__(
        self,
        actor: nn.Sequential,
        arena: Arena,
        random: np.random.Generator,
        victim: Victim | None = None,
    ) -> None:
        self._random, self._holdings = random, Holdings(arena, random)
        self._learner = Duelist(actor, self._holdings)
        self._victim = victim and Duelist(victim.actor, self._holdings, victim.style)
        arena = arena.take(np.flatnonzero(~arena.is_over))
        reach = np.ones((len(arena), 2, HOLDINGS), np.float32)
        lines, self._turns = _Lines(arena, reach, reach, reach[:, 0, 0]), list[_Turn]()
        while len(lines.arena):
            lines = self._advance(lines)
        self._gains, worth = self._count_back()
        # By deal and seat, in big bets.
        self.winnings: Floats = worth.sum(axis=-1) / self._holdings.meetings(reach).sum(axis=-1)

    def lessons(self) -> DuelLessons:
        turns, gains = self._turns, self._gains
        weights = np.concatenate([turn.weights for turn in turns])
        chances = np.concatenate([turn.chances for turn in turns], axis=1)
        odds = weights * ((chances * np.abs(gains)).sum(axis=0) + _LEAST_TO_GAIN)
        wanted = np.float32(_SHARE_KEPT * np.count_nonzero(weights))
        for _ in range(3):
            odds = np.minimum(odds * (wanted / odds.sum()), 1)
        kept = lines, holdings = np.nonzero(self._random.random(odds.shape, np.float32) < odds)

        tables = torch.cat([rows_of(turn.scene.features) for turn in turns])
        places = np.concatenate([turn.places for turn in turns])
        legal = np.concatenate([turn.scene.legal.T for turn in turns])
        arrays = legal[lines], gains[:, lines, holdings].T, weights[kept] / odds[kept]
        features = torch.cat([tables[lines], self._learner.held(places[lines], holdings)], dim=1)
        return DuelLessons(features, *map(torch.from_numpy, arrays))

    def _advance(self, lines: _Lines) -> _Lines:
        """Make every move in every line, and choose the lines that go on."""
        arena = lines.arena
        scene, places = scene_of(arena), self._learner.places(arena)
        learns = (arena.actor != arena.number % 2) | (self._victim is None)
        chances = np.zeros((len(MOVES), len(arena), HOLDINGS), np.float32)
        for player, plays in ((self._learner, learns), (self._victim, ~learns)):
            if player and len(hands := np.flatnonzero(plays)):
                chances[:, hands] = player.chances(places[hands], scene.take(hands))
        curious = chances + np.float32(_CURIOSITY) * learns[:, None] * (1 - chances)

        moves, origins = np.nonzero(scene.legal)
        after, reach, interest = arena.take(origins), lines.reach[origins], lines.interest[origins]
        reach[np.arange(len(after)), after.actor] *= chances[moves, origins]
        interest[np.arange(len(after)), after.actor] *= curious[moves, origins]
        after.step(moves, scene.totals[moves, origins])
        streets, counts = arena.street[origins], lines.counts[origins]
        matters = counts * (interest.mean(axis=-1) * reach.mean(axis=-1)[:, ::-1]).max(axis=1)
        rare = np.where(after.street > streets, _RARE, _RARE_WITHIN_A_STREET).astype(np.float32)
        odds = np.minimum(matters / rare, 1) * ~after.is_over
        followed = np.flatnonzero(self._random.random(len(after)) < odds)
        going_on = after.take(followed)

        own = np.arange(len(arena)), arena.actor
        meetings = self._holdings.meetings(lines.reach)[own]
        weights = (learns * lines.counts * scene.scale)[:, None] * lines.interest[own] * meetings
        self._turns.append(
            _Turn(
                *(scene, arena.actor, places, chances, meetings, weights),
                made=(moves, origins),
                guesses=self._guess(after, streets, reach),
                followed=followed,
                counts=1 / odds[followed],
                next_guesses=self._guess(going_on, going_on.street, reach[followed]),
            )
        )
        counts = counts[followed] / odds[followed]
        return _Lines(going_on, reach[followed], interest[followed], counts)

    def _guess(self, arena: Arena, streets: Ints, reach: Floats) -> Floats:
        """From the shares of the pot on those streets. Where a hand is over, that is all of it."""
        uncalled, players = arena.uncalled(), arena.live.sum(axis=0)
        pot = arena.pot - uncalled.sum(axis=0) - arena.rake()
        even = (uncalled - arena.put_in + pot * arena.live / players) / arena.big
        if_called = at_stake(2 * arena.put_in.max(axis=0) / arena.big, arena.street.clip(FOURTH))
        stake = np.where(arena.is_over, (players > 1) * pot / arena.big, if_called)
        guess: Floats = even.T[..., None].astype(np.float32) * self._holdings.meetings(reach)
        edges = self._holdings.edges(streets, arena.number, reach)
        guess += stake[:, None, None].astype(np.float32) * edges
        return guess

    def _count_back(self) -> tuple[Floats, Floats]:
        """By move, decision and holding its gain; and what the deals were worth at the start.

        A line that was followed adds only its surprise to the guess. That takes out the luck of
        the cards, and makes up for the lines that were dropped.
        """
        worth, gains = np.zeros((0, 2, HOLDINGS), np.float32), []
        for turn in reversed(self._turns):
            turn.guesses[turn.followed] += (worth - turn.next_guesses) * turn.counts[:, None, None]
            lines = np.arange(len(turn.actors))
            by_move = np.zeros((len(MOVES), len(lines), 2, HOLDINGS), np.float32)
            by_move[turn.made] = turn.guesses
            # The other seat's worth already counts how often the actor makes each move.
            worth, own = by_move.sum(axis=0), by_move[:, lines, turn.actors]
            worth[lines, turn.actors] = mixed = (turn.chances * own).sum(axis=0)
            gains.append((own - mixed) / (turn.meetings * turn.scene.scale[:, None] + _TINY))
        return np.concatenate(gains[::-1], axis=1), worth
