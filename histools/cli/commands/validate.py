"""``histools validate``."""

import json
import sys
from collections import Counter
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import click

from histools.api import result_of
from histools.cli import options
from histools.cli.render.diagnostics import COLOURS, diagnostic
from histools.cli.render.tally import remark_on_files
from histools.cli.render.terminal import progress_bar, remark
from histools.core.findings import RULES, VERDICTS
from histools.core.text import counted, iso_time
from histools.formats.files.guesses import Guesses
from histools.formats.files.sources import find_sources, text_bytes
from histools.formats.pieces import Piece
from histools.formats.read import PassedOver
from histools.ingest.chunks import counted_as, make_chunks, nothing_found, replay_pieces
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.tally_words import evenings_read
from histools.workers.executors import start_workers

# Notes are printed in full only for input this small, unless asked for.
_FEW_HANDS = 5


class _Judged(NamedTuple):
    output: str
    verdicts: Counter[str]
    codes: Counter[tuple[str, str]]
    guesses: Guesses


@click.command()
@options.paths
@options.reading
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="json is one object a line, for every hand.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--notes", is_flag=True, help="Print every note, rather than counting them.")
@options.workers
def validate(
    paths: tuple[str, ...],
    house: House | None,
    encoding: str | None,
    form: str,
    strict: bool,
    notes: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Check that hands were dealt, played and paid by the rules.

    Exits with 1 if a hand is illegal or unreadable, and with 2 if there is no hand to check.
    """
    sources = find_sources(paths)
    verdicts: Counter[str] = Counter()
    codes: Counter[tuple[str, str]] = Counter()
    guesses = Guesses()
    passed_over: list[tuple[bool, PassedOver]] = []
    size = sum(source.size for source in sources)
    with (
        start_workers(text_bytes(sources), jobs, scheduler, remark) as workers,
        progress_bar("Checking hands", size) as progress,
    ):
        work = partial(_judge, house=house, form=form, notes=notes)
        for chunk, judged in workers.run(
            work, make_chunks(sources, encoding), attrgetter("pieces")
        ):
            if not verdicts and len(chunk.pieces) <= _FEW_HANDS and form == "text":
                judged = _judge(chunk.pieces, house, form, notes=True)
            click.echo(judged.output, nl=False, file=sys.stdout)
            verdicts += judged.verdicts
            codes += judged.codes
            guesses.update(judged.guesses)
            passed_over += [
                (file.is_worth_naming(source), file) for source, file in chunk.passed_over
            ]
            progress(chunk.size)
    if not verdicts:
        raise nothing_found([file for _, file in passed_over])
    remark_on_files([file for named, file in passed_over if named], len(passed_over))
    for sentence in guesses.sentences():
        remark(sentence)
    if form == "text":
        _summarise(verdicts, codes)
    failing = ("error", "warning") if strict else ("error",)
    if any(severity in failing for severity, _ in codes) or any(f.serious for _, f in passed_over):
        sys.exit(1)


def _judge(pieces: list[Piece], house: House | None, form: str, notes: bool) -> _Judged:
    output: list[str] = []
    verdicts: Counter[str] = Counter()
    codes: Counter[tuple[str, str]] = Counter()
    guesses = Guesses()
    # A mistake in a typed evening's heading is found with each of its hands, and told once.
    # The hand above it only warns of it, and gives way to the error.
    told: dict[tuple[str, int, str], tuple[str, int]] = {}
    for replay in replay_pieces(pieces, house):
        verdicts[counted_as(replay)] += 1
        guesses.add_hand(replay.hand)
        if form == "json":
            output.append(_json_line(replay) + "\n")
        for finding in replay.findings:
            codes[finding.severity, finding.code] += 1
            if finding.line < replay.hand.line or finding.code == "syntax/bad-line":
                mistake = replay.hand.file, finding.line, finding.message
                severity, place = told.get(mistake, ("", 0))
                if severity in (finding.severity, "error"):
                    continue
                if severity == "warning" and form == "text":
                    output[place] = ""
                told[mistake] = finding.severity, len(output)
            if form == "text" and (notes or finding.severity != "note"):
                output.append(diagnostic(replay, finding) + "\n\n")
    return _Judged("".join(output), verdicts, codes, guesses)


def _json_line(replay: Replay) -> str:
    result = result_of(replay)
    fields = {name: getattr(result, name) for name in result.__slots__}
    fields["players"] = [player._asdict() for player in result.players]
    fields["findings"] = [finding._asdict() for finding in result.findings]
    fields["time"] = result.time and iso_time(result.time)
    if other := result.other_game:
        fields["other_game"] = other._asdict() | {"players": [p._asdict() for p in other.players]}
    # Escaped, so that no name can act on a terminal or pass for the end of a line.
    return json.dumps(fields, default=str)


def _summarise(verdicts: Counter[str], codes: Counter[tuple[str, str]]) -> None:
    order = list(COLOURS)
    width = max((len(code) for _, code in codes), default=0)
    for severity, code in sorted(codes, key=lambda key: (order.index(key[0]), -codes[key], key)):
        label = click.style(f"{severity:<7}", COLOURS[severity])
        why = f"  {RULES[code]}" if severity == "note" else ""
        click.echo(f"{codes[severity, code]:>7,}  {label}  {code:<{width}}{why}".rstrip())
    counts = (f"{verdicts[v]:,} {v}" for v in VERDICTS if verdicts[v] or v != "unfinished")
    click.echo(f"{counted(sum(verdicts[v] for v in VERDICTS), 'hand')}: {', '.join(counts)}")
    if verdicts["evening"]:
        remark(evenings_read(verdicts["evening"]))
