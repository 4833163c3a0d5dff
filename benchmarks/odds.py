"""The speed of equity and review beside PokerKit, in CPU time: python -m benchmarks.odds"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pokerkit import Card, Deck, StandardHighHand, calculate_equities

import histools
from benchmarks.speed import for_pokerkit, pokerkit_seconds
from histools.simulate.sittings import simulate

HANDS = ["AsAdKc", "7h8h9h"]
QUESTIONS = [
    (HANDS, "stud"),
    (HANDS, "stud8"),
    (HANDS, "razz"),
    (["AsAdKc", "(RR,Q*@50,xx)Qh"], "stud"),
    (["20%", "30%"], "stud"),
    (["20%", "30%"], "stud8"),
    (["A23", "{8-8-}5"], "razz"),
    (["{8-8-8-}"] * 8, "razz"),
]
POKERKIT_DEALS, REVIEWED = 2_000, 1_000


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def pokerkit_deals_a_second() -> float:
    ranges = [[list(Card.parse(hand))] for hand in HANDS]
    work = partial(calculate_equities, ranges, (), 7, 0, Deck.STANDARD, (StandardHighHand,))
    return POKERKIT_DEALS / cpu_seconds(partial(work, sample_count=POKERKIT_DEALS))


def command_seconds(*arguments: str) -> float:
    """The CPU time of a whole command, with its start-up."""
    before = os.times()
    command = [sys.executable, "-m", "histools", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def main() -> None:
    theirs = pokerkit_deals_a_second()
    print(f"PokerKit, {' '.join(HANDS)}: {theirs:,.0f} deals/s")
    for hands, game in QUESTIONS:
        work = partial(histools.equity, hands, game)
        # The first call also fills the tables.
        first, *later = (cpu_seconds(work) for _ in range(4))
        rate = work().deals / sorted(later)[1]
        print(
            f"{game}, {' '.join(hands)}: {rate:,.0f} deals/s, {rate / theirs:,.0f} times;", end=""
        )
        print(f" first call {first:.2f} s")
    with TemporaryDirectory() as name:
        for sitting in simulate(REVIEWED):
            Path(name, sitting.file_name).write_text(sitting.text, encoding="utf-8")
        reviews = {
            whose: command_seconds("review", name, "--jobs", "1", *flags)
            for whose, flags in {"one player": [], "everyone": ["--everyone"]}.items()
        }
        phhs = for_pokerkit(sorted(Path(name).iterdir()))
    each = cpu_seconds(partial(pokerkit_seconds, phhs)) / phhs.count("variant =")
    for whose, seconds in reviews.items():
        print(f"histools review of {REVIEWED:,} hands in files, {whose}: {seconds:.1f} s,", end="")
        print(f" PokerKit's time to replay {seconds / each:,.0f}")


if __name__ == "__main__":
    main()
