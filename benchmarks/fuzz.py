"""Damages histories and summaries at random, and looks for a fault or a hang downstream."""

import re
import tempfile
import time
from collections import Counter
from itertools import chain
from pathlib import Path
from random import Random

import click

from histools.cli.render.diagnostics import diagnostic
from histools.core.findings import UnreadableError
from histools.export.phh import obstacle, to_phh
from histools.formats.files.sources import find_sources
from histools.formats.pieces import Piece, Summary
from histools.formats.read import READER_FAULT, read_summary, split_with_summaries
from histools.ingest.chunks import replay_pieces
from histools.present.replayer import hand_data
from histools.tables.reading_rows import hand_entry, statement_entries
from histools.tables.rows import tabulate
from histools.tournament import combine, stated_in

SLOW_SECONDS = 2.0
_MOST_BYTES = 12_000
_ODD_WORDS = (
    b"0",
    b"-1",
    b"99",
    b"9" * 30,
    b"1e9",
    b"As",
    b"??",
    b"X",
    b"",
    b"[",
    b"]",
    b'"',
    b"\xff",
)


def damage(data: bytes, other: bytes, random: Random) -> bytes:
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        lines = data.splitlines(keepends=True) or [b""]
        at, to = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        line, elsewhere = random.randrange(len(lines)), random.randrange(len(lines))
        words = list(re.finditer(rb"[\w.?]+", data))
        match random.randrange(9):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + other[random.randrange(len(other) + 1) :]
            case 2:
                data = data[:at] + random.randbytes(1) + data[at + 1 :]
            case 3:
                data = data[:at] + data[to:]
            case 4:
                data = b"".join(lines[:line] + lines[line + 1 :])
            case 5:
                data = b"".join([*lines[:line], lines[elsewhere], *lines[line:]])
            case 6:
                lines[line], lines[elsewhere] = lines[elsewhere], lines[line]
                data = b"".join(lines)
            case _ if words:
                word = random.choice(words)
                new = (
                    random.choice(_ODD_WORDS) if random.random() < 0.4 else random.choice(words)[0]
                )
                data = data[: word.start()] + new + data[word.end() :]
    return data


def exercise(path: Path) -> Counter[str]:
    """Take a file through everything that depends on its content. Returns its verdicts."""
    items = [item for source in find_sources([path]) for item in split_with_summaries(source)]
    replays = list(replay_pieces((item for item in items if isinstance(item, Piece)), None))
    verdicts: Counter[str] = Counter(replay.verdict for replay in replays)
    findings = [finding for replay in replays for finding in replay.findings]
    records = [record for replay in replays for record in stated_in(replay.hand)]
    for summary in (item for item in items if isinstance(item, Summary)):
        try:
            records += read_summary(summary)
            verdicts["summary"] += 1
        except UnreadableError as error:
            findings.append(error.finding)
            verdicts["unreadable summary"] += 1
    combine(records)
    # Users are spared a reader's own fault, but here it must show.
    for finding in findings:
        assert not finding.message.startswith(READER_FAULT), finding.message
    tabulate(entry for r in replays for entry in (hand_entry(r), *statement_entries(r)))
    for replay in replays:
        hand_data(replay)
        for finding in replay.findings:
            diagnostic(replay, finding)
        if replay.dealt_in and not obstacle(replay):
            to_phh(replay, "1")
        if replay.verdict == "legal":
            assert sum(map(replay.net, replay.dealt_in)) + replay.rake == 0, (
                "chips are not conserved"
            )
    return verdicts


def fuzz(files: list[Path], rounds: int, random: Random, scratch: Path) -> Counter[str]:
    """Raises at the first failure, with the damaged file left in ``scratch``."""
    samples = [file.read_bytes()[:_MOST_BYTES] for file in files]
    verdicts: Counter[str] = Counter()
    for _ in range(rounds):
        scratch.write_bytes(damage(random.choice(samples), random.choice(samples), random))
        verdicts += exercise(scratch)
    return verdicts


@click.command()
@click.argument("folders", nargs=-1, type=Path)
@click.option("--seconds", default=120, show_default=True, help="For each site.")
@click.option("--seed", default=1, show_default=True)
@click.option("--only", default="*", help="A pattern for the sites, such as [a-m]*.")
def main(folders: tuple[Path, ...], seconds: int, seed: int, only: str) -> None:
    """Fuzz each site's test hand and summary, a typed evening, and the files under FOLDERS/SITE."""
    scratch, random = Path(tempfile.mkdtemp()) / "damaged", Random(seed)
    click.echo(f"After a failure, its input is {scratch}")
    fixtures = (Path("tests/fixtures", kind).glob(f"{only}.*") for kind in ("sites", "summaries"))
    typed = Path("sample_histories/club").glob(f"{only}.txt")
    for fixture in chain(*map(sorted, fixtures), typed):
        files = [
            fixture,
            *(f for folder in folders for f in sorted(folder.glob(f"{fixture.stem}/*"))),
        ]
        verdicts: Counter[str] = Counter()
        deadline, slowest, count = time.monotonic() + seconds, 0.0, 0
        while (start := time.monotonic()) < deadline:
            verdicts += fuzz(random.choices(files, k=2), 1, random, scratch)
            slowest, count = max(slowest, time.monotonic() - start), count + 1
            if slowest > SLOW_SECONDS:
                raise click.ClickException(f"one file took {slowest:.1f} s")
        name = f"{fixture.parent.name}/{fixture.stem}"
        click.echo(f"{name}: {count:,} files, slowest {slowest:.2f} s, {dict(verdicts)}")


if __name__ == "__main__":
    main()
