"""How long questions take on a large store, in hands that PokerKit replays meanwhile."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.speed import for_pokerkit, pokerkit_seconds
from histools.api import parse

_BRICKED = "game = razz and 4th(caught >= 9 and facing and action = call)"
_JACKS = "start ~ '(J*)J' and 3rd(bettor_door = A and action != fold) and net_bb < -3"
_KINGS = "3rd(door = K and action = complete) and showdown"
# Each with its arguments, and the most that it may take. None is for those that only inform.
_QUESTIONS: dict[str, tuple[list[str], int | None]] = {
    "Your own statistics in one game": (["stats", "--hero", "--game", "razz"], 400),
    "Every player's statistics": (["stats"], 1_200),
    "Your statistics in a situation": (["stats", "--hero", "--where", _JACKS], 400),
    "Every player's statistics in a situation": (["stats", "--where", _KINGS], 400),
    "A list of your hands in a situation": (["hands", "--where", _BRICKED], 400),
    "A list of everyone's": (["hands", "--everyone", "--where", _BRICKED], 400),
    "A spot, against the field": (["spot", "4th(facing and brick)", "--game", "razz"], 400),
    "A filter that matches nothing": (["stats", "--since", "2100"], 400),
    "Finding one hand by number": (["show"], 50),
    "Your newest sessions": (["sessions"], None),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(arguments: list[str], store: Path) -> Cost:
    """The processor time of the whole process."""
    command = [sys.executable, "-m", "histools", *arguments, "--store", str(store)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"{' '.join(command)} exited with {process.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def _pokerkit_cost(phhs: str) -> float:
    start = time.process_time()
    pokerkit_seconds(phhs)
    return (time.process_time() - start) / phhs.count("variant =")


@click.command()
@click.option("--hands", type=Path, default="build/benchmark/1000000/hands", show_default=True)
@click.option("--store", type=Path, default="build/benchmark/1000000/store", show_default=True)
@click.option("--repeat", default=3, show_default=True, help="Each row is the median of so many.")
@click.option("--from-cold", is_flag=True, help="Also time building the derived tables.")
def main(hands: Path, store: Path, repeat: int, from_cold: bool) -> None:
    """Use the hands and the store that benchmarks.speed leaves. Exits with 1 past a limit.

    Start-up is what the same command takes on a store of three files, and is subtracted.
    """
    files = sorted(hands.rglob("*.txt"))
    phhs, number = for_pokerkit(files[:40]), str(next(parse(files[0])).hand_id)
    if from_cold:
        shutil.rmtree(store / "derived", ignore_errors=True)
        for arguments in (["stats"], ["spot", "3rd()"]):
            first = cost(arguments, store)
            click.echo(f"The first {arguments[0]}: {first.seconds:.0f} s, {first.megabytes:.0f} MB")
    click.echo("| Question | Seconds | PokerKit's hands | Limit | Memory |\n|---|---|---|---|---|")
    is_over = False
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder)
        cost(["import", *map(str, files[:3])], small)
        for question, (arguments, limit) in _QUESTIONS.items():
            arguments = [*arguments, number] if arguments == ["show"] else arguments
            # The first round builds whatever derived table is missing, and is not counted.
            rounds = [
                (cost(arguments, store), cost(arguments, small).seconds, _pokerkit_cost(phhs))
                for _ in range(repeat + 1)
            ][1:]
            seconds = statistics.median(large.seconds - start_up for large, start_up, _ in rounds)
            replayed = seconds / statistics.median(each for _, _, each in rounds)
            memory = max(large.megabytes for large, _, _ in rounds)
            is_over |= memory > 1_000 or (limit is not None and replayed > limit)
            cells = [question, f"{seconds:.2f}", f"{replayed:,.0f}", f"{limit:,}" if limit else ""]
            click.echo(f"| {' | '.join(cells)} | {memory:,.0f} MB |")
    raise SystemExit(is_over)


if __name__ == "__main__":
    main()
