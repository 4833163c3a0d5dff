"""How well the engine's ranges predict real down cards."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import histools
from histools.core.cards import HIDDEN
from histools.engine.arena import SEVENTH, THIRD
from histools.engine.beliefs import likelihood
from histools.engine.position import move_of, position_of, why_no_advice
from histools.engine.replies import PAIR_SETS, PAIRS
from histools.engine.styles import FIELD
from histools.odds.evaluator import card_set
from histools.odds.means import Z_95
from histools.referee.observations import moves_of, observations
from histools.referee.replay import replay
from histools.referee.result import Replay


class _Play(NamedTuple):
    """A player who stayed in to the end of a street."""

    hand: int
    street: int
    # The log to base 2 of how much likelier their down cards are than under "any cards".
    bits: float
    # The chance that the range gave to all the holdings that it thought likelier.
    likelier: float


def scores(folder: Path) -> Iterator[str]:
    """On the cards that are on record whatever the outcome, so that showdowns bias nothing."""
    hands = {(h.site, h.hand_id or h.text): replay(h) for h in histools.parse(folder)}
    legal = (each for each in hands.values() if each.verdict == "legal")
    plays = [play for number, hand in enumerate(legal) for play in _plays(number, hand)]
    for title, is_third in (("third street", True), ("fourth to sixth", False)):
        hand, _, bits, likelier = np.array([p for p in plays if (p.street == THIRD) == is_third]).T
        # Each hand counts as one observation.
        margin = (
            Z_95 * np.linalg.norm(np.bincount(hand.astype(int), bits - bits.mean())) / len(bits)
        )
        yield (
            f"{title}, {len(bits)} plays: {bits.mean():.2f} ± {margin:.2f} bits; the likeliest 50% "
            f"and 90% hold {np.mean(likelier < 0.5):.0%} and {np.mean(likelier < 0.9):.0%}"
        )


def _plays(number: int, hand: Replay) -> Iterator[_Play]:
    moves = moves_of(hand)
    last = {(s.player, s.street): (n, s) for n, s in observations(hand, hand.holes_dealt)}
    for index, seen in last.values():
        kind = moves[index].kind
        if kind in ("fold", "bring-in") or seen.street == SEVENTH or why_no_advice(seen):
            continue
        position = position_of(seen)
        position = position._replace(moves=np.append(position.moves, move_of(kind)))
        shown = card_set(card for board in seen.boards for card in board if card != HIDDEN)
        chances = FIELD @ likelihood(position, seen.player) * (PAIR_SETS & shown == 0)
        chances /= chances.sum()
        true = chances[PAIRS[seen.cards[:2]]]
        likelier = chances[chances > true].sum() + chances[chances == true].sum() / 2
        yield _Play(number, seen.street, np.log2(true * np.count_nonzero(chances)), likelier)
