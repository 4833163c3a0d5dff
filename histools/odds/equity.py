"""Each hand's or range's share of the pot, if all are dealt to the end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from histools.core.cards import HIDDEN, Card, parse_typed_cards
from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.core.text import listed
from histools.odds.evaluator import CARDS, parts_won, whole_pot
from histools.odds.means import Means
from histools.odds.ranges.hand_range import Range, typed_range
from histools.odds.run_outs import RunOuts

MAX_PLAYERS = 8
EXACT_UP_TO, SAMPLES = 3_000_000, 200_000


class _EquityFields(NamedTuple):
    shares: tuple[float, ...]
    scoops: tuple[float, ...]
    deals: int
    exact: bool


class Equity(_EquityFields):
    """For each hand, its mean share of the pot and how often it takes all of it.

    It unpacks into those four fields. The attributes below have a figure for each hand too.
    """

    # How far a sampled share may be off, at 95%. 0 if exact.
    margins: tuple[float, ...] = ()
    # In Hi/Lo only: the mean share of each half, and how often the hand wins under half of the pot.
    highs: tuple[float, ...] = ()
    lows: tuple[float, ...] = ()
    quartered: tuple[float, ...] = ()
    # Whether all the hands share their last card.
    community: bool = False


def equity(hands: Sequence[str], game: str = "stud", *, dead: str = "", seed: int = 0) -> Equity:
    """Each hand's equity, as in ``equity(["As Ad Kc", "(J*)J, xxx@50"], dead="2h")``.

    A hand is a list of up to seven cards, or a card pattern. The rest is dealt at random.
    """
    if isinstance(hands, str):
        raise HistoolsError('Give the hands as a list, as in equity(["AsAdKc", "7h8h9h"]).')
    try:
        out = [card for card in parse_typed_cards(dead) if card != HIDDEN]
    except ValueError as error:
        raise HistoolsError(f"{error}; write cards as in AsKd7c.") from None
    return range_equity([typed_range(text) for text in hands], game, out, seed=seed)


def range_equity(
    ranges: Sequence[Range],
    game: str,
    dead: Sequence[Card] = (),
    *,
    community: Card | None = None,
    seed: int = 0,
    exact_up_to: int = EXACT_UP_TO,
    samples: int = SAMPLES,
) -> Equity:
    if game not in MAIN_GAMES:
        raise HistoolsError(f"Equity is for {listed(MAIN_GAMES)}, not '{game}'.")
    if not 2 <= len(ranges) <= MAX_PLAYERS or max(len(r.seen) for r in ranges) > CARDS:
        raise HistoolsError("Give two to eight hands of at most seven cards each.")
    run_outs = RunOuts(
        game, ranges, dead, exact_up_to=exact_up_to, samples=samples, seed=seed, community=community
    )
    shares, scoops, highs, lows, quartered = (Means(len(ranges)) for _ in range(5))
    for values, weights in run_outs:
        parts = parts_won(values)
        won = whole_pot(parts)
        shares.add(won, weights)
        scoops.add((won == 1).astype(np.float64), weights)
        if len(parts) == 2:
            highs.add(parts[0], weights)
            lows.add(parts[1], weights)
            quartered.add(((won > 0) & (won < 0.5)).astype(np.float64), weights)
    result = Equity(shares.means, scoops.means, shares.deals, run_outs.exact)
    result.margins = (0.0,) * len(ranges) if run_outs.exact else shares.margins
    result.community = run_outs.has_community
    if highs.deals:
        result.highs, result.lows, result.quartered = highs.means, lows.means, quartered.means
    return result
