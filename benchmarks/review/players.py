"""Flawed players whom the engine has never met, for many hands at once in an arena.

The engine's own styles misjudge values. These never look at a value: they lean towards some moves,
and now and then lapse from one move into another, whatever that costs.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from histools.core.model import MAIN_GAMES
from histools.engine.arena import BIG_RAISE, CALL, FOLD, RAISE, THIRD, Arena, Flags, Floats
from histools.engine.features import Scene
from histools.engine.network import Network
from histools.engine.strategies import Strategy, verdicts_on

Situation = Callable[[Arena, Scene], Flags]
# By game.
Networks = dict[str, Network]


def _loaded(_: click.Context, __: click.Parameter, folder: Path) -> Networks:
    return {game: Network.load(folder / f"{game}.npz") for game in MAIN_GAMES}


# From another run than the engine's, or it would know its opponents too well.
weights_argument = click.argument(
    "networks", metavar="WEIGHTS", type=click.Path(exists=True, path_type=Path), callback=_loaded
)


def always(arena: Arena, _: Scene) -> Flags:
    return np.ones(len(arena), bool)


def on_third(arena: Arena, _: Scene) -> Flags:
    return np.asarray(arena.street == THIRD)


def later(arena: Arena, _: Scene) -> Flags:
    return arena.street > THIRD


def could_check(_: Arena, scene: Scene) -> Flags:
    return np.asarray(~scene.legal[FOLD])


class Lapse(NamedTuple):
    """In a situation, this share of one move becomes another, if that is legal."""

    due: int
    made: int
    share: float
    where: Situation = always


class Flaw(NamedTuple):
    lapses: Sequence[Lapse] = ()
    # How many times likelier a fold, a call and a raise become.
    leanings: tuple[float, float, float] = (1, 1, 1)


SOUND = Flaw()
# Each loses about as much as its kind does among people.
FLAWS = {
    "calls too much": Flaw(
        [Lapse(FOLD, CALL, 0.2, on_third), Lapse(FOLD, CALL, 0.4, later)], (0.1, 1, 1)
    ),
    "folds too much": Flaw([Lapse(CALL, FOLD, 0.25), Lapse(RAISE, FOLD, 0.1)], (5, 1, 1)),
    "raises too much": Flaw([Lapse(CALL, RAISE, 0.2), Lapse(FOLD, RAISE, 0.05)], (1, 1, 4)),
    "seldom bets": Flaw([Lapse(RAISE, CALL, 0.6), Lapse(BIG_RAISE, CALL, 0.6)], (1, 1, 0.5)),
}
TABLES = {
    "sound": SOUND,
    "loose": Flaw([Lapse(FOLD, CALL, 0.4), Lapse(RAISE, CALL, 0.2)], (0.2, 1, 1)),
    "wild": Flaw([Lapse(CALL, RAISE, 0.3), Lapse(FOLD, RAISE, 0.15), Lapse(FOLD, CALL, 0.2)]),
}


def with_flaw(flaw: Flaw, sound: Floats, arena: Arena, scene: Scene) -> Floats:
    """By move and hand, from how often a sound player makes it."""
    chances = sound * np.array([*flaw.leanings, flaw.leanings[-1]], np.float32)[:, None]
    chances /= chances.sum(axis=0)
    for due, made, share, where in flaw.lapses:
        moved = chances[due] * share * (scene.legal[made] & where(arena, scene))
        chances[due] -= moved
        chances[made] += moved
    return chances


def seated(network: Network, heroes: Sequence[Flaw], tables: Sequence[Flaw]) -> Strategy:
    """Hand by hand, the heroes take turns in the first seat, and the tables in all the others."""

    def strategy(arena: Arena, scene: Scene) -> Floats:
        sound = verdicts_on(network, arena, scene).frequencies
        own, theirs = (
            np.choose(arena.number % len(flaws), [with_flaw(f, sound, arena, scene) for f in flaws])
            for flaws in (heroes, tables)
        )
        return np.where(arena.actor == 0, own, theirs)

    return strategy
