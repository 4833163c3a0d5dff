"""The speed of equity beside PokerKit, in CPU time: python -m benchmarks.odds"""

import time
from collections.abc import Callable
from functools import partial

from pokerkit import Card, Deck, StandardHighHand, calculate_equities

import histools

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
POKERKIT_DEALS = 2_000


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def pokerkit_deals_a_second() -> float:
    ranges = [[list(Card.parse(hand))] for hand in HANDS]
    work = partial(calculate_equities, ranges, (), 7, 0, Deck.STANDARD, (StandardHighHand,))
    return POKERKIT_DEALS / cpu_seconds(partial(work, sample_count=POKERKIT_DEALS))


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


if __name__ == "__main__":
    main()
