"""Damages expressions and their card patterns, and asks questions of a store of damaged hands."""

import shutil
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from random import Random

import click

import histools
from benchmarks.fuzz import SLOW_SECONDS, damage
from histools.core.errors import MistypedError
from histools.dataset import Dataset
from histools.query.fields import FIELDS
from histools.query.searches import READY_MADE
from histools.stats.analyses import ANALYSES

_EXPRESSIONS = [
    *(search.expression for search in READY_MADE.values()),
    'start ~ "(AA,K*)Kh@25, {7-7-7-}!xxx, [9-Q]RR:20%" and not cards ~ "(J*)J T+ *s"',
    "date >= 2025-02 and session != 2025-01-15T00:00 or stakes in (1/2, 0.50/1) and net < -1.50",
    "any(showing ~ 'A[2-5]' and line = check-raise and holding >= two-pair) or code = cards",
    "opponent not in ('Lucky Otter', x) and tag != coach and noted and you and made_low <= 7",
]
_FILES_AT_A_TIME = 150


def fuzz_expressions(hands: Dataset, rounds: int, random: Random) -> Counter[str]:
    """Each is either understood and answered, or refused with a place in it."""
    outcomes: Counter[str] = Counter()
    for _ in range(rounds):
        one, other = (random.choice(_EXPRESSIONS).encode() for _ in range(2))
        text = damage(one, other + b" " + random.choice(list(FIELDS)).encode(), random)
        expression, start = text.decode("utf-8", "surrogateescape"), time.process_time()
        try:
            hands.where(expression).list_hands(top=1)
            outcomes["answered"] += 1
        except MistypedError as error:
            assert 0 <= error.position <= len(expression) and "^" in str(error), expression
            outcomes["refused"] += 1
        except Exception as error:
            raise AssertionError(expression) from error
        outcomes["slow"] += time.process_time() - start > SLOW_SECONDS
    return outcomes


def fuzz_store(files: list[Path], count: int, random: Random, folder: Path) -> int:
    """Ask everything of damaged copies of these files. Returns how many hands they held."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number in range(count):
        one, other = (random.choice(files).read_bytes()[:12_000] for _ in range(2))
        # Under a new number, as otherwise most would only be rival readings of one hand.
        renumbered = one.replace(b"70", str(number + 10).encode(), number % 4 > 0)
        (folder / f"{number}.txt").write_bytes(damage(renumbered, other, random))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=UserWarning)
        hands = histools.load(folder).filter(include_illegal=True)
    hands.stats(by=random.sample(sorted(FIELDS), 2))
    hands.spot("any()", random.choice(sorted(FIELDS)), everyone=True)
    hands.list_hands(everyone=True)
    hands.scout()
    hands.sessions(everyone=True)
    hands.tournaments(all_games=True)
    hands.tournament_returns(all_games=True)
    hands.leaks()
    for name in ANALYSES:
        hands.analysis(name)
    return len(hands.hands)


@click.command()
@click.argument("folders", nargs=-1, type=Path)
@click.option("--seconds", default=60, show_default=True, help="For each of the two kinds.")
@click.option("--seed", default=1, show_default=True)
def main(folders: tuple[Path, ...], seconds: int, seed: int) -> None:
    """The damaged hands are made of the tests' files, and of any under FOLDERS/SITE."""
    random, samples = Random(seed), histools.load("sample_histories")
    outcomes: Counter[str] = Counter()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        outcomes.update(fuzz_expressions(samples, 50, random))
    click.echo(f"Expressions: {dict(outcomes)}")

    files = [*Path("tests/fixtures").glob("s[iu]*/*")]
    files += [file for folder in folders for file in sorted(folder.glob("*/*"))]
    scratch, stores, hands = Path(tempfile.mkdtemp()) / "damaged", 0, 0
    click.echo(f"After a failure, its input is {scratch}")
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        stores, hands = stores + 1, hands + fuzz_store(files, _FILES_AT_A_TIME, random, scratch)
    click.echo(f"{stores:,} stores of {_FILES_AT_A_TIME} damaged files, with {hands:,} hands")
    raise SystemExit(outcomes["slow"] > 0)


if __name__ == "__main__":
    main()
