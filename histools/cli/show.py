"""``histools show``."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from histools.cards import NAMES
from histools.cli import options
from histools.cli.diagnostics import diagnostic, headline
from histools.cli.loading import open_view, refuse_reading_options
from histools.cli.noting import print_hand_note
from histools.cli.terminal import remark, say
from histools.errors import HistoolsError
from histools.formats.reading import split_source
from histools.formats.sources import find_sources
from histools.formats.splitting import Piece
from histools.ingest.chunks import replay_pieces
from histools.notes import HandNote, Notes
from histools.output import replacing
from histools.present.forum import forum_text
from histools.present.frames import Frame, caption, frames
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.store.store import Store
from histools.tables.readings import hand_key
from histools.text import padded, printable

if TYPE_CHECKING:
    from histools.query.view import View


@click.command()
@click.argument("hand_id")
@options.optional_paths
@options.store
@options.reading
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
    forum: bool,
    html: bool,
    output: Path | None,
) -> None:
    """Go through one hand street by street, with its findings and your note.

    HAND_ID is the hand's number, or "last" for your newest.
    """
    hand_id = hand_id.removeprefix("#")
    notes: dict[int, HandNote] = {}
    if hand_id == "last":
        found = _newest(open_view(paths, store, house, encoding))
    elif paths:
        found = _in_files(hand_id, paths, house, encoding)
    else:
        refuse_reading_options(house, encoding)
        found = _in_store(hand_id, Store(store).require())
    if not paths:
        notes = Notes(Store(store).folder).hands()
    distinct = list({"".join(replay.hand.text.split()): replay for replay in found}.values())
    replays = [replay for replay in distinct if replay.dealt_in] or distinct
    if not replays:
        raise HistoolsError(
            f"There is no hand {hand_id} in {'those files' if paths else 'the store'}."
        )
    if len(replays) > 1:
        remark(f"{len(replays)} hands have this number.")
    if html or output:
        _write_page(replays, hand_id, output)
        return
    for replay in replays:
        if forum:
            _print_for_forum(replay)
            continue
        _print_hand(replay)
        if notes and (note := notes.get(hand_key(replay.hand))):
            say()
            print_hand_note(note)


def _newest(view: "View") -> Iterator[Replay]:
    from histools.study.hands import newest_hand

    return iter(list(_in_store(newest_hand(view), view.store)))


def _print_for_forum(replay: Replay) -> None:
    if not replay.dealt_in:
        raise HistoolsError(
            f"Hand {replay.hand.hand_id} is {replay.verdict}, so it cannot be retold."
        )
    for line in forum_text(replay).split("\n"):
        say(line)


def _in_files(
    hand_id: str, paths: Sequence[str], house: House | None, encoding: str | None
) -> Iterator[Replay]:
    items = (item for source in find_sources(paths) for item in split_source(source, encoding))
    pieces = (p for p in items if isinstance(p, Piece) and (hand_id in p.text or p.form == "phh"))
    return (replay for replay in replay_pieces(pieces, house) if replay.hand.hand_id == hand_id)


def _in_store(hand_id: str, store: Store) -> Iterator[Replay]:
    from histools.store.kept import find_stored

    return (replay for _, replay in find_stored(store, [hand_id]))


def _write_page(replays: list[Replay], hand_id: str, output: Path | None) -> None:
    from histools.report.pages import hand_page

    page = hand_page(replays)
    if output is None and not sys.stdout.isatty():
        click.echo(page)
        return
    output = output or Path(f"hand-{re.sub(r'[^A-Za-z0-9-]', '_', hand_id)[:60]}.html")
    with replacing(output.parent) as stage:
        (stage / output.name).write_text(page, encoding="utf-8")
    say(str(output))


def _print_hand(replay: Replay) -> None:
    hand = replay.hand
    click.secho(printable(f"Hand {hand.hand_id}: {caption(replay)}"), bold=True)
    say(f"{hand.file}:{hand.line}; {replay.verdict} by the {replay.house.name} rules")
    pictures = frames(replay)
    if hand.skipped:
        for line in ["", *hand.text.split("\n")]:
            say(line)
    if not pictures:
        for finding in replay.findings:
            click.echo("\n" + diagnostic(replay, finding))
        return
    previous = ""
    for frame in pictures:
        if frame.kind == "street":
            click.secho("\n" + printable(frame.words), bold=True)
            _print_seats(replay, frame)
        elif frame.kind == "antes":
            say()
            say(frame.words)
        else:
            if frame.kind in ("show", "pot") and previous not in ("show", "pot"):
                click.secho("\nShowdown" if len(replay.live) > 1 else "\nResult", bold=True)
            say(f"  {frame.words}")
        for finding in frame.findings:
            click.echo(f"    ^ line {finding.line}: {headline(finding)}")
        previous = frame.kind
    say()
    _print_results(replay, pictures[-1])


def _print_seats(replay: Replay, frame: Frame) -> None:
    seats = [seat for seat in frame.seats if not seat.out]
    names = padded([_label(replay, seat.player) for seat in seats])
    stacks = padded([replay.money(seat.stack) for seat in seats], right=True)
    for seat, name, stack in zip(seats, names, stacks, strict=True):
        cards = (
            f"({NAMES[card]})" if replay.game.is_face_down(place) else NAMES[card]
            for place, card in enumerate(seat.cards)
        )
        say(f"    {name}  {stack}  {' '.join(cards)}")
    shared = "" if frame.community is None else f", community card {NAMES[frame.community]}"
    say(f"    Pot {replay.money(frame.pot)}{shared}")


def _print_results(replay: Replay, last: Frame) -> None:
    names = padded([_label(replay, seat.player) for seat in last.seats])
    nets = padded([replay.money(replay.net(s.player), signed=True) for s in last.seats], right=True)
    for seat, name, net in zip(last.seats, names, nets, strict=True):
        say(f"    {name}  {net}  to {replay.money(seat.stack)}")


def _label(replay: Replay, player: int) -> str:
    seat = replay.hand.seats[player]
    return f"{seat.number:>2} {seat.name}{' *' if player == replay.hand.hero else ''}"
