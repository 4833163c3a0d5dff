"""Train one game's network: python -m training GAME FOLDER"""

from pathlib import Path

import click
import torch

from histools.core.model import MAIN_GAMES
from histools.engine.network import Network, shipped
from training.learner import HANDS_A_ROUND, Learner
from training.model import export_weights
from training.schedule import pace_at

_SAVE_EVERY = 20
_FOLDER = click.Path(file_okay=False, path_type=Path)
# With fewer, a round might have no duel to learn from.
_HANDS = click.IntRange(min=50)


@click.command()
@click.argument("game", type=click.Choice(MAIN_GAMES))
@click.argument("folder", type=_FOLDER)
@click.option("--rounds", default=1_000, show_default=True, help="The length of the whole run.")
@click.option("--hands", type=_HANDS, default=HANDS_A_ROUND, show_default=True, help="In a round.")
@click.option("--seed", default=0, show_default=True)
@click.option("--after", type=_FOLDER, help="Start from the run in this folder, critic and all.")
@click.option("--from-shipped", is_flag=True, help="Start from the weights in the package.")
@click.option("--duels-only", is_flag=True, help="Keep their values, and play at larger tables.")
def main(
    game: str,
    folder: Path,
    rounds: int,
    hands: int,
    seed: int,
    from_shipped: bool,
    after: Path | None,
    duels_only: bool,
) -> None:
    """Train by self-play, or go on from the checkpoint in FOLDER. The weights are GAME.npz."""
    if duels_only and (after or not from_shipped):
        raise click.UsageError("--duels-only goes with --from-shipped, and not with --after.")
    torch.set_num_threads(1)
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint, learner = folder / f"{game}.pt", Learner(game, seed)
    command = f"python -m training {game} FOLDER --rounds {rounds} --hands {hands} --seed {seed}"
    command += " --duels-only" * duels_only
    if after:
        learner.go_on_from(Learner.load(after / checkpoint.name))
        command = f"{Network.load(after / f'{game}.npz').recipe}; then {command} --after THAT"
    elif from_shipped:
        learner.start_from(shipped(game))
        command = f"{shipped(game).recipe}; then {command} --from-shipped"
    if checkpoint.exists():
        learner = Learner.load(checkpoint)
    while learner.rounds < rounds:
        pace = pace_at(learner.rounds / rounds, explores=not (after or from_shipped))
        losses = learner.train_round(pace, hands, shipped(game) if duels_only else None)
        done, seconds = learner.rounds, learner.seconds
        recipe = f"{command}: {done} rounds in {seconds:.0f} s of CPU time"
        if done in (rounds // 4, rounds // 2):
            export_weights(learner.model.anchor, folder / f"{game}-{done}.npz", recipe)
        if done % _SAVE_EVERY == 0 or done == rounds:
            learner.save(checkpoint)
            export_weights(learner.model.anchor, folder / f"{game}.npz", recipe)
            print(f"{done:5} {seconds:6.0f} s", *(f"{x:8.4f}" for x in losses), flush=True)


if __name__ == "__main__":
    main()
