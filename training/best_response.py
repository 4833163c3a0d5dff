"""How much a network can be exploited: python -m training.best_response CHECKPOINT

A copy of the run goes on learning, heads-up against the network as it stands, and then plays it.
Starting from the run itself gives the attacker all that the engine knows, and its critic.
"""

import time
from copy import deepcopy
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray

from histools.engine.arena import Arena, Floats, shuffled_decks
from histools.engine.features import Scene
from histools.engine.network import Network
from histools.engine.strategies import draws_for, in_seat, play_out, styled, verdicts_on
from histools.engine.styles import FIELD, SOUND, STYLE_NAMES
from histools.odds.means import Z_95
from training.conditions import random_terms
from training.learner import HANDS_A_ROUND, Learner
from training.model import export_weights
from training.schedule import pace_at
from training.self_play import Opponent, play

_HANDS_AT_ONCE = 5_000


def heads_up(game: str, hands: int, random: np.random.Generator) -> Arena:
    """Without rake, so that even play breaks even."""
    terms = random_terms(hands, random, players=2)
    return Arena.deal(game, terms._replace(rake_rate=0 * terms.big), shuffled_decks(hands, random))


def train_against_itself(learner: Learner, style: int, seconds: float, hands: int) -> None:
    victim, started = deepcopy(learner.model.anchor), time.process_time()
    while (progress := (time.process_time() - started) / seconds) < 1:
        random = learner.random()
        seats = np.arange(2)[:, None] == random.integers(2, size=hands)
        # The attacker keeps its flawed moods while it learns, which is how it explores.
        styles = np.where(seats, style, random.choice(len(FIELD), seats.shape, p=FIELD))
        arena = heads_up(learner.game, hands, random)
        # A fixed opponent brings no cycles, so nothing need hold the actor back.
        pace = pace_at(progress)
        pace, opponent = pace._replace(rate=pace.rate / 2, pull=0), Opponent(victim, seats)
        learner.learn(play(learner.model, arena, styles, random, opponent), pace, random)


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
@click.argument("checkpoint", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--style", type=click.Choice(STYLE_NAMES), default=STYLE_NAMES[SOUND])
@click.option("--seconds", type=float, help="CPU time. Default: a quarter of the run's.")
@click.option("--hands", default=2 * HANDS_A_ROUND, show_default=True, help="In each round.")
@click.option("--match", default=150_000, show_default=True, help="The hands played after.")
def main(checkpoint: Path, style: str, seconds: float | None, hands: int, match: int) -> None:
    """The attacker's weights are left beside the checkpoint."""
    torch.set_num_threads(1)
    learner, number = Learner.load(checkpoint), STYLE_NAMES.index(style)
    seconds, begun = seconds or learner.seconds / 4, learner.rounds
    weights = checkpoint.with_name(f"{learner.game}-attacker-of-{style}.npz")
    export_weights(learner.model.anchor, weights, "")
    victim = Network.load(weights)
    train_against_itself(learner, number, seconds, hands)
    recipe = f"{learner.rounds - begun} rounds of {hands} hands in {seconds:.0f} s"
    export_weights(learner.model.anchor, weights, recipe)
    won = 100 * winnings(learner.game, Network.load(weights), victim, number, match)
    print(
        f"{learner.game}, {style}: after {recipe}, a best response wins "
        f"{won.mean():+.1f} ± {Z_95 * won.std() / np.sqrt(len(won)):.1f} big bets per 100 hands"
    )


if __name__ == "__main__":
    main()
