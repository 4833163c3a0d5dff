"""``histools show``."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from histools.cli import one_hand, options
from histools.cli.render.hand import print_hand
from histools.cli.render.notes import print_hand_note
from histools.cli.render.terminal import remark, say
from histools.cli.upgrade import open_store
from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.ingest.play import play_now
from histools.present.forum import forum_text
from histools.referee.phrases import player_named
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.store.notes import Notes
from histools.tables.reading_rows import hand_key

if TYPE_CHECKING:
    from histools.study.hand_odds import HandOdds


@click.command()
@click.argument("hand_id")
@options.optional_paths
@options.store
@options.reading
@options.ranges
@click.option(
    "--player",
    multiple=True,
    metavar="NAME",
    help="Give this player's odds, if the history tells their cards. Default: yours.",
)
@click.option("--no-odds", is_flag=True, help="Leave out the review, prices, outs and equities.")
@click.option("--forum", is_flag=True, help="Give plain text to post, without any name or number.")
@click.option("--html", is_flag=True, help="Write a page with the replayer instead.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where --html writes. Default: hand-ID.html, or standard output if that is redirected.",
)
def show(
    hand_id: str,
    paths: tuple[str, ...],
    store: Path | None,
    house: House | None,
    encoding: str | None,
    ranges: dict[str, str],
    player: tuple[str, ...],
    no_odds: bool,
    forum: bool,
    html: bool,
    output: Path | None,
) -> None:
    """Go through one hand street by street, with its review and odds, its findings and your note.

    HAND_ID is the hand's number, or "last" for your newest. The odds are left out while a poker
    client is running, as sites forbid them.

    \b
    Examples:
      histools show last
      histools show 2345678 --range "Bob=(K*,AA)"
    """
    if (ranges or player) and (no_odds or forum):
        raise click.UsageError("--range and --player are for the odds, which are left out.")
    hand_id, source = hand_id.removeprefix("#"), one_hand.HandSource(paths, store, house, encoding)
    replays = source.find(hand_id)
    if len(replays) > 1:
        remark(f"{len(replays)} hands have this number.")
    if not (no_odds or forum) and (play := play_now()):
        remark(f"The odds are left out. {play}")
        no_odds = True

    written = None if paths else Notes(open_store(store).folder)

    def odds_of(replay: Replay) -> "HandOdds | None":
        kept = (
            written.ranges(hand_key(replay.hand), map(replay.name, replay.dealt_in))
            if written
            else {}
        )
        return None if no_odds else _odds(replay, source, kept | ranges, player)

    if html or output:
        # Like the odds, it loads pandas, which --no-odds and --forum do without.
        from histools.report.pages import hand_page

        _write_page(hand_page(replays, odds_of), hand_id, output)
        return
    notes = written.hands() if written else {}
    for replay in replays:
        if forum:
            _print_for_forum(replay)
            continue
        print_hand(replay, odds_of(replay))
        if notes and (note := notes.get(hand_key(replay.hand))):
            say()
            print_hand_note(note)


def _odds(
    replay: Replay, source: one_hand.HandSource, ranges: dict[str, str], names: tuple[str, ...]
) -> "HandOdds | None":
    # It loads pandas, which --no-odds and --forum do without.
    from histools.study.hand_odds import hand_odds

    if not replay.dealt_in:
        return None
    players = [player_named(replay, name) for name in names] or None
    return hand_odds(replay, source.rake(replay.hand), ranges, players=players)


def _print_for_forum(replay: Replay) -> None:
    if not replay.dealt_in:
        raise HistoolsError(
            f"Hand {replay.hand.hand_id} is {replay.verdict}, so it cannot be retold."
        )
    for line in forum_text(replay).split("\n"):
        say(line)


def _write_page(page: str, hand_id: str, output: Path | None) -> None:
    if output is None and not sys.stdout.isatty():
        click.echo(page)
        return
    output = output or Path(f"hand-{re.sub(r'[^A-Za-z0-9-]', '_', hand_id)[:60]}.html")
    with replacing(output.parent) as stage:
        (stage / output.name).write_text(page, encoding="utf-8")
    say(str(output))
