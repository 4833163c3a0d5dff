"""Compute the order of starting hands behind ``20%``: python -m benchmarks.start_order

Each start is ranked by its equity against two random hands, all dealt to the end.
"""

from itertools import combinations
from pathlib import Path
from textwrap import fill

import numpy as np

from histools import odds
from histools.core.cards import DECK, NAMES
from histools.odds.draws import deck_without, draw_at_random
from histools.odds.evaluator import card_set, hand_values, pot_shares
from histools.odds.ranges.start_order import ORDER_FILE, start_keys
from histools.odds.ranges.starts import CLASSES_OF

BATCHES, DEALS = 20, 10_000


def strength(game: str, start: list[int]) -> float:
    random, held, total = np.random.default_rng(0), card_set(start), 0.0
    for _ in range(BATCHES):
        used = np.full(DEALS, held)
        own, *rivals = (draw_at_random(random, deck_without(held), used, n) for n in (4, 7, 7))
        total += pot_shares([hand_values(game, hand) for hand in (own | held, *rivals)])[0].mean()
    return total / BATCHES


def ordered(game: str) -> str:
    every = np.array(list(combinations(reversed(DECK), 3)))
    starts = every[np.unique(start_keys(every, game), return_index=True)[1]].tolist()
    starts.sort(key=lambda start: -strength(game, start))
    return fill(" ".join("".join(NAMES[card] for card in start) for start in starts), 100)


if __name__ == "__main__":
    text = "\n\n".join(f"{game}\n{ordered(game)}" for game in CLASSES_OF)
    Path(odds.__file__).with_name(ORDER_FILE).write_text(text + "\n", encoding="utf-8")
