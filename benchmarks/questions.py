"""How long questions take on a large store, in hands that PokerKit replays meanwhile."""

import statistics
import tempfile
import time
from pathlib import Path

import click

from benchmarks.speed import Run, for_pokerkit, histools, pokerkit_seconds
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
    "Finding one hand by number": (["show", "--no-odds"], 50),
    "The same, with its odds": (["show"], None),
    "Your newest sessions": (["sessions"], None),
}


def cost(arguments: list[str], store: Path) -> Run:
    return histools(*arguments, "--store", store)


def _pokerkit_cost(phhs: str) -> float:
    start = time.process_time()
    pokerkit_seconds(phhs)
    return (time.process_time() - start) / phhs.count("variant =")


@click.command()
@click.option("--hands", type=Path, default="build/benchmark/1000000/hands", show_default=True)
@click.option("--store", type=Path, default="build/benchmark/1000000/store", show_default=True)
@click.option("--repeat", default=3, show_default=True, help="Each row is the median of so many.")
def main(hands: Path, store: Path, repeat: int) -> None:
    """Use the hands and the store that benchmarks.speed leaves. Exits with 1 past a limit.

    Start-up is what the same command takes on a store of three files, and is subtracted.
    """
    files = sorted(hands.rglob("*.txt"))
    phhs, number = for_pokerkit(files[:40]), str(next(parse(files[0])).hand_id)
    click.echo("| Question | Seconds | PokerKit's hands | Limit | Memory |\n|---|---|---|---|---|")
    is_over = False
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder)
        cost(["import", *map(str, files[:3])], small)
        for question, (arguments, limit) in _QUESTIONS.items():
            arguments = [*arguments, number] if arguments[0] == "show" else arguments
            # The first round builds whatever derived table is missing, and is not counted.
            rounds = [
                (cost(arguments, store), cost(arguments, small), _pokerkit_cost(phhs))
                for _ in range(repeat + 1)
            ][1:]
            seconds = statistics.median(
                large.processor_seconds - start_up.processor_seconds
                for large, start_up, _ in rounds
            )
            replayed = seconds / statistics.median(each for _, _, each in rounds)
            memory = max(large.megabytes for large, _, _ in rounds)
            is_over |= memory > 1_000 or (limit is not None and replayed > limit)
            cells = [question, f"{seconds:.2f}", f"{replayed:,.0f}", f"{limit:,}" if limit else ""]
            click.echo(f"| {' | '.join(cells)} | {memory:,.0f} MB |")
    raise SystemExit(is_over)


if __name__ == "__main__":
    main()
