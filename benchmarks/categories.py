"""Ranks all 2,598,960 five-card hands, and compares each category with its known count."""

from collections import Counter
from itertools import combinations

from histools.core.cards import DECK
from histools.rules.ranking import category, high

KNOWN = {
    "high card": 1_302_540,
    "pair": 1_098_240,
    "two pair": 123_552,
    "three of a kind": 54_912,
    "straight": 10_200,
    "flush": 5_108,
    "full house": 3_744,
    "four of a kind": 624,
    "straight flush": 40,
}
KNOWN_DISTINCT_VALUES = 7_462


def main() -> None:
    values = Counter(map(high, combinations(DECK, 5)))
    counts = [sum(n for value, n in values.items() if category(value) == kind) for kind in range(9)]
    for (name, known), count in zip(KNOWN.items(), counts, strict=True):
        print(f"{name:<16}{count:>10,}{known:>10,}")
    print(f"{'distinct values':<16}{len(values):>10,}{KNOWN_DISTINCT_VALUES:>10,}")
    raise SystemExit(counts != list(KNOWN.values()) or len(values) != KNOWN_DISTINCT_VALUES)


if __name__ == "__main__":
    main()
