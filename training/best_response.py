"""How much a network can be exploited: python -m training.best_response GAME ATTACKER

A copy of the network goes on learning, in duels against the network as it stands. Then the two
play ordinary hands, so that the result owes nothing to how duels are counted.
"""

import re
import time
from copy import deepcopy
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray

from histools.core.model import MAIN_GAMES
from histools.engine.arena import Arena, Floats, shuffled_decks
from histools.engine.features import Scene
from histools.engine.network import Network, shipped
from histools.engine.strategies import draws_for, in_seat, play_out, styled, verdicts_on
from histools.engine.styles import SOUND, STYLE_NAMES
from histools.odds.means import Z_95
from training.conditions import random_terms
from training.duels import Duels, Victim
from training.learner import Learner
from training.model import export_weights
from training.schedule import pace_at

_DUELS, _HANDS_AT_ONCE = 128, 5_000
# No run is likely to have had these cards.
_SEED = 2**31 - 1
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def heads_up(game: str, hands: int, random: np.random.Generator) -> Arena:
    """Without rake, so that even play breaks even."""
    terms = random_terms(hands, random, players=2)
    return Arena.deal(game, terms._replace(rake_rate=0 * terms.big), shuffled_decks(hands, random))


def attack(learner: Learner, victim: Victim, progress: float) -> None:
    """One round. A fixed opponent brings no cycles, so nothing need hold the attacker back."""
    random, pace = learner.random(), pace_at(progress)
    duels = Duels(learner.model.actor, heads_up(learner.game, _DUELS, random), random, victim)
    learner.learn(pace._replace(duel_temperature=0.001, pull=0, drift=0.2), random, duels.lessons())


def training_seconds(network: Network) -> int:
    return sum(map(int, re.findall(r"(\d+) s of CPU time", network.recipe)))


def winnings(
    game: str, attacker: Network, victim: Network, style: int, hands: int
) -> NDArray[np.float64]:
    """For each hand, what the attacker won, less what the victim wins in its seat with its cards.

    The second part averages nothing, and takes most of the luck out.
    """

    def favourites(arena: Arena, scene: Scene) -> Floats:
        frequencies = verdicts_on(attacker, arena, scene).frequencies
        favourite: Floats = (frequencies == frequencies.max(axis=0)).astype(np.float32)
        return favourite

    gains = []
    for number, start in enumerate(range(0, hands, _HANDS_AT_ONCE)):
        random = np.random.default_rng([2**31, number])
        arena = heads_up(game, min(_HANDS_AT_ONCE, hands - start), random)
        draws, seat = draws_for(arena, random), number % 2
        as_ever = styled(victim, np.full(arena.live.shape, style))
        attacked = in_seat(seat, favourites, as_ever)
        gains.append((play_out(arena, attacked, draws) - play_out(arena, as_ever, draws))[seat])
    return np.concatenate(gains)


@click.command()
@click.argument("game", type=click.Choice(MAIN_GAMES))
@click.argument("attacker", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--weights", type=_FILE, help="Attack these, and not those in the package.")
@click.option("--style", type=click.Choice(STYLE_NAMES), default=STYLE_NAMES[SOUND])
@click.option("--seconds", type=float, help="CPU time. Default: a quarter of the network's.")
@click.option("--match", default=1_000_000, show_default=True, help="Hands played after.")
def main(
    game: str, attacker: Path, weights: Path | None, style: str, seconds: float | None, match: int
) -> None:
    """Train a best response, write its weights to ATTACKER (a .npz file), and play it."""
    torch.set_num_threads(1)
    network, number = Network.load(weights) if weights else shipped(game), STYLE_NAMES.index(style)
    learner = Learner(game, _SEED)
    learner.start_from(network)
    victim = Victim(deepcopy(learner.model.anchor), number)
    seconds, started = seconds or training_seconds(network) / 4, time.process_time()
    while (progress := (time.process_time() - started) / seconds) < 1:
        attack(learner, victim, progress)
    recipe = f"{learner.rounds} rounds of {_DUELS} duels in {seconds:.0f} s"
    export_weights(learner.model.anchor, attacker, recipe)
    won = 100 * winnings(game, Network.load(attacker), network, number, match)
    print(
        f"{game}, {style}: after {recipe}, a best response wins "
        f"{won.mean():+.1f} ± {Z_95 * won.std() / np.sqrt(len(won)):.1f} big bets per 100 hands"
    )


if __name__ == "__main__":
    main()
