"""``histools simulate``."""

from functools import partial
from pathlib import Path

import click

from histools.cli import options
from histools.cli.render.terminal import progress_bar, say
from histools.cli.typos import Named
from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.engine.opponent import EngineDealer
from histools.engine.styles import STYLE_NAMES
from histools.simulate import sittings


@click.command()
@click.option("--hands", type=click.IntRange(min=1), required=True, metavar="N", help="How many.")
@click.option("--seed", default=0, show_default=True, help="The same seed deals the same hands.")
@click.option("--game", type=Named(GAME_NAMES), help="Default: stud, stud8 and razz.")
@click.option(
    "--engine",
    "hero",
    type=click.Choice(STYLE_NAMES),
    help="Have the engine play Hero's seat, soundly or with this flaw.",
)
@click.option(
    "--engine-opponents",
    "others",
    type=click.Choice(STYLE_NAMES),
    help="The same for all other seats, which takes some hundredths of a second a hand.",
)
@options.into_folder
def simulate(
    hands: int, seed: int, game: str | None, hero: str | None, others: str | None, output: Path
) -> None:
    """Deal legal sample hands, in PokerStars format, among players of distinct styles."""
    dealer = partial(EngineDealer, hero=hero, others=others)
    with progress_bar("Dealing", hands) as progress:
        files = sittings.save(sittings.simulate(hands, seed, game, dealer=dealer), output, progress)
    say(f"Wrote {counted(hands, 'simulated hand')} to {counted(len(files), 'file')} in {output}")
