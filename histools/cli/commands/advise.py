"""``histools advise``."""

import sys
from functools import partial

import click

from histools.cli import options
from histools.cli.render.advice import advice_json, print_advice
from histools.cli.render.tally import remark_on_files
from histools.cli.render.terminal import progress_bar, remark
from histools.core.errors import HistoolsError
from histools.formats.files.sources import find_sources
from histools.formats.pieces import Piece
from histools.ingest.chunks import make_chunks, nothing_found, replay_pieces
from histools.ingest.play import refuse_during_play
from histools.odds.ranges.patterns import Pattern, parse_ranges
from histools.rules.houses import House
from histools.rules.pots import Rake
from histools.study.advice import Advice, advice_on, check_opponents, parse_rake
from histools.workers.executors import start_workers

_MOST_REFUSALS = 20
_POSITIONS_A_TASK = 100
# A position takes about as long as importing this much text.
_BYTES_A_POSITION = 30_000


@click.command()
@options.paths
@options.reading
@options.ranges
@click.option(
    "--rake",
    metavar="PERCENT[/MOST]",
    help="What the house takes from a pot that sees fourth street, as in 5%/3. Default: none.",
)
@options.workers
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def advise(
    paths: tuple[str, ...],
    house: House | None,
    encoding: str | None,
    ranges: dict[str, str],
    rake: str | None,
    jobs: int | None,
    scheduler: str | None,
    form: str,
) -> None:
    """What each action is worth, in hands that stop at a player's turn.

    A PATH holds typed hands or PHH. Exits with 1 if it also holds a hand that is no such position.
    Sites forbid advice during play, so a site's own unfinished hand is refused, and so is any
    while a poker client is running.

    \b
    Examples:
      histools advise puzzle.txt
      histools advise puzzle.txt --range "Bob=(QQ+)" --rake 5%/3
    """
    refuse_during_play()
    work = partial(_advise, house=house, ranges=parse_ranges(ranges), rake=parse_rake(rake))
    pieces = _pieces(paths, encoding)
    tasks = (pieces[n : n + _POSITIONS_A_TASK] for n in range(0, len(pieces), _POSITIONS_A_TASK))
    answers: list[Advice | str] = []
    with (
        start_workers(len(pieces) * _BYTES_A_POSITION, jobs, scheduler, remark) as workers,
        progress_bar("Working out positions", len(pieces)) as progress,
    ):
        for task, some in workers.run(work, tasks, list):
            answers += some
            progress(len(task))

    advice = [each for each in answers if isinstance(each, Advice)]
    refusals = [each for each in answers if isinstance(each, str)]
    if len(refusals) > _MOST_REFUSALS:
        refusals[_MOST_REFUSALS:] = [f"{len(refusals) - _MOST_REFUSALS:,} more are no positions."]
    if not advice:
        raise HistoolsError("\n".join(refusals))
    check_opponents(ranges, advice)
    if form == "json":
        click.echo("[" + ",\n ".join(map(advice_json, advice)) + "]")
    else:
        for each in advice:
            print_advice(each)
        remark("Values are the engine's estimates, in big bets from this action on.")
    if any(each.tournament for each in advice):
        remark("The engine counts chips, and knows nothing of a tournament's prizes.")
    for refusal in refusals:
        remark(refusal)
    if refusals:
        sys.exit(1)


def _pieces(paths: tuple[str, ...], encoding: str | None) -> list[Piece]:
    chunks = list(make_chunks(find_sources(paths), encoding))
    pieces = [piece for chunk in chunks for piece in chunk.pieces]
    passed_over = [each for chunk in chunks for each in chunk.passed_over]
    if not pieces:
        raise nothing_found([file for _, file in passed_over])
    remark_on_files([f for source, f in passed_over if f.is_worth_naming(source)], len(passed_over))
    return pieces


def _advise(
    pieces: list[Piece], house: House | None, ranges: dict[str, Pattern], rake: Rake
) -> list[Advice | str]:
    answers = advice_on(replay_pieces(pieces, house), ranges, rake)
    return [each if isinstance(each, Advice) else str(each) for each in answers]
