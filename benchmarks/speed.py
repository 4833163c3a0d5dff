"""Speed and memory, beside PokerKit on the same hands in the same run. Needs Linux or macOS."""

import os
import shutil
import statistics
import subprocess
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
from pokerkit import HandHistory

from benchmarks.memory import peak_megabytes
from histools.api import parse
from histools.export.phh import to_phh
from histools.referee.replay import replay
from histools.simulate.players import HERO, make_players
from histools.simulate.sittings import simulate

PARTS = 10
NAMES = 5_000
POKERKIT_HANDS = 1_500
SAMPLES = Path(__file__).parents[1] / "sample_histories"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    # Of the largest single process.
    megabytes: float


def command_of(python: str, *arguments: object) -> list[str]:
    """Without -P, every Python would run the source in the current folder, not its own install."""
    return [python, "-P", "-m", "histools", *map(str, arguments)]


def histools(*arguments: object, python: str = sys.executable) -> Run:
    """Time the whole process, from start to exit."""
    command = command_of(python, *arguments)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"{' '.join(command)} exited with {process.returncode}")
    worked = usage.ru_utime + usage.ru_stime
    return Run(time.perf_counter() - start, worked, peak_megabytes(usage.ru_maxrss))


def deal(folder: Path, hands: int, seed: int) -> None:
    part = folder / f"part-{seed}"
    if not part.exists():
        unfinished = folder.parent / f"unfinished-{seed}"
        unfinished.mkdir(parents=True, exist_ok=True)
        pool = [HERO, *make_players(NAMES, Random(0))]
        for sitting in simulate(hands, seed, players=pool):
            (unfinished / sitting.file_name).write_text(sitting.text, encoding="utf-8")
        folder.mkdir(exist_ok=True)
        unfinished.rename(part)


def for_pokerkit(files: list[Path]) -> str:
    """A few hands from each of many files as PHH, less those where PokerKit's rules differ."""
    texts: list[str] = []
    for file in files:
        for hand in list(parse(file))[:10]:
            text = to_phh(replay(hand), str(len(texts) + 1))
            try:
                pokerkit_seconds(text)
            except (ValueError, KeyError):
                continue
            texts.append(text)
        if len(texts) >= POKERKIT_HANDS:
            break
    return "\n".join(texts)


def pokerkit_seconds(phhs: str) -> float:
    """For loading and replaying one hand, without start-up and without storing anything."""
    start, count = time.perf_counter(), 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for history in HandHistory.loads_all(phhs):
            count += 1
            for _ in history:
                pass
    return (time.perf_counter() - start) / count


def heavy_modules(*arguments: object) -> set[str]:
    command = [sys.executable, "-X", "importtime", "-m", "histools", *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines} & {"pandas", "matplotlib"}


def fresh_import(path: Path, store: Path, jobs: int, python: str = sys.executable) -> Run:
    shutil.rmtree(store, ignore_errors=True)
    return histools("import", path, "--store", store, "--jobs", jobs, python=python)


def row(work: str, result: str) -> None:
    click.echo(f"| {work} | {result} |")


def one_core_rows(took: dict[object, float], hands: int) -> None:
    each = took["pokerkit"]
    row("Work", "Result")
    row("---", "---")
    row("PokerKit, load and replay", f"{1 / each:,.0f} hands/s")
    for build in ("this tree", "earlier release"):
        if seconds := took.get(build):
            result = f"{hands / seconds:,.0f} hands/s, {each * hands / seconds:.1f} times PokerKit"
            row(f"`import --jobs 1`, {build}", result)
    if "earlier release" in took:
        ratio = took["this tree"] / took["earlier release"]
        row("Against that release", f"{ratio:.2f} times the time")


_PYTHON = click.Path(exists=True, dir_okay=False)


@click.command()
@click.option("--hands", default=1_000_000, show_default=True, help="The small runs take a tenth.")
@click.option(
    "--repeat", default=3, show_default=True, help="Small runs give the median of so many."
)
@click.option(
    "--work",
    type=Path,
    default="build/benchmark",
    show_default=True,
    help="Dealt hands are kept here.",
)
@click.option("--release", type=_PYTHON, help="The Python of an earlier release, to time as well.")
@click.option("--one-core", is_flag=True, help="Only the imports on one core, which take minutes.")
def main(hands: int, repeat: int, work: Path, release: str | None, one_core: bool) -> None:
    """Print one row for each target. A million hands need 6 GB of disk and about an hour."""
    pythons = {"earlier release": release, "this tree": sys.executable}
    work, tenth = work / str(hands), hands // PARTS
    everything, store, huge = work / "hands", work / "store", work / "huge.txt"
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(deal, everything, tenth), range(1 if one_core else PARTS)))
    many = everything / "part-0"
    files = sorted(many.iterdir())
    if not one_core:
        with huge.open("wb") as joined:
            joined.writelines(file.read_bytes() for file in files)
    phhs = for_pokerkit(files)

    # Interleaved, so that a slow spell of the machine falls on both sides of each ratio.
    rounds = []
    for _ in range(repeat):
        times: dict[object, float] = {}
        beside = [pokerkit_seconds(phhs)]
        for build, python in pythons.items():
            if python:
                times[build] = fresh_import(many, store, 1, python).seconds
                beside.append(pokerkit_seconds(phhs))
        times["pokerkit"] = statistics.mean(beside)
        if not one_core:
            times["import", many, 1] = times["this tree"]
            times["report"] = histools("report", SAMPLES, "-o", work / "report").processor_seconds
            times["again"] = histools("import", many, "--store", store).seconds
            for path, jobs in ((many, 2), (huge, 2), (huge, 1)):
                times["import", path, jobs] = fresh_import(path, store, jobs).seconds
            for path, jobs in product((huge, many), (2, 1)):
                times["validate", path, jobs] = histools("validate", path, "--jobs", jobs).seconds
        rounds.append(times)
    took = {key: statistics.median(times[key] for times in rounds) for key in rounds[0]}
    each, once = took["pokerkit"], took["this tree"]

    one_core_rows(took, tenth)
    if one_core:
        return
    for command in ("import", "validate"):
        gains = [took[command, path, 1] / took[command, path, 2] for path in (many, huge)]
        result = f"{gains[0]:.2f} times one core on {len(files):,} files, {gains[1]:.2f} on one"
        row(f"`{command}` on two cores", result)
    row("Importing an unchanged folder again", f"{took['again'] / once:.1%} of the first time")
    result = f"{took['report']:.1f} s, PokerKit's time for {took['report'] / each:,.0f} hands"
    row("`report` on the samples, from their files", result)
    whole = fresh_import(everything, store, 1)
    result = f"{whole.processor_seconds / once:.1f} times the time, {whole.megabytes:,.0f} MB"
    row(f"{hands:,} hands against {tenth:,}", result)
    for command, *more in (["stats"], ["spot", "3rd()"]):
        run = histools(command, "--store", store, *more)
        result = f"{run.processor_seconds:.0f} s; {run.megabytes:,.0f} MB"
        row(f"The first `{command}`, which builds an index", result)
    before = pokerkit_seconds(phhs)
    run = histools("report", "--store", store, "-o", work / "report")
    each = (before + pokerkit_seconds(phhs)) / 2
    seconds = run.processor_seconds
    result = f"{seconds:.0f} s, PokerKit's time for {seconds / each:,.0f} hands"
    row(f"`report` on {hands:,} hands", f"{result}; {run.megabytes:,.0f} MB")
    row("Size of that report", f"{(work / 'report/index.html').stat().st_size / 1e6:.1f} MB")
    size = sum(file.stat().st_size for file in store.rglob("*.parquet"))
    row("Size of that store, with its index", f"{size / 1e6:,.0f} MB")
    one = work / "one.txt"
    one.write_text(next(parse(files[0])).text + "\n\n", encoding="utf-8")
    loaded = heavy_modules("--help") | heavy_modules("validate", one)
    seconds = histools("validate", one).seconds
    row(
        "`validate` on one hand",
        f"{seconds:.2f} s; like `--help`, loads {loaded or 'neither pandas nor matplotlib'}",
    )


if __name__ == "__main__":
    main()
