"""``histools simulate``."""

from functools import partial
from pathlib import Path

import click

from histools.cli import options
from histools.cli.render.terminal import progress_bar, say
from histools.cli.typos import Named
from histools.core.files import replacing
from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.engine.opponent import EngineDealer
from histools.engine.styles import STYLE_NAMES
from histools.simulate.sittings import simulate as deal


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
    dealer, files = partial(EngineDealer, hero=hero, others=others), 0
    with replacing(output) as stage, progress_bar("Dealing", hands) as progress:
        for sitting in deal(hands, seed, game, dealer=dealer):
            (stage / sitting.file_name).write_text(sitting.text, encoding="utf-8", newline="\n")
            progress(len(sitting.hands))
            files += 1
    say(f"Wrote {counted(hands, 'simulated hand')} to {counted(files, 'file')} in {output}")
