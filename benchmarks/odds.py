"""The speed of equity and review beside PokerKit, in CPU time: python -m benchmarks.odds"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pokerkit import Card, Deck, StandardHighHand, calculate_equities

import histools
from benchmarks.speed import for_pokerkit, pokerkit_seconds
from histools.odds.mistakes import review
from histools.referee.replay import replay
from histools.simulate.sessions import simulate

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


def review_all(folder: Path) -> None:
    for hand in histools.parse(folder):
        review(replay(hand), hand.hero or 0)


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
        seconds = cpu_seconds(partial(review_all, Path(name)))
        phhs = for_pokerkit(sorted(Path(name).iterdir()))
    each = cpu_seconds(partial(pokerkit_seconds, phhs)) / phhs.count("variant =")
    print(f"Reading and reviewing {REVIEWED:,} hands: {seconds:.1f} s,", end="")
    print(f" PokerKit's time to replay {seconds / each:,.0f}")


if __name__ == "__main__":
    main()
