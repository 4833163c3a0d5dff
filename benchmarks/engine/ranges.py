"""How well the engine's ranges predict real down cards, beside the likely ranges of the odds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import histools
from benchmarks.likely import Case, gain, real
from histools.core.cards import HIDDEN
from histools.engine.beliefs import likelihood
from histools.engine.position import move_of, position_of, why_no_advice
from histools.engine.replies import PAIR_SETS, PAIRS
from histools.engine.styles import FIELD
from histools.odds.evaluator import card_set
from histools.odds.ranges.likely import MODEL
from histools.referee.observations import observations
from histools.referee.replay import replay
from histools.referee.result import Replay


def comparison(folder: Path) -> Iterator[str]:
    """On the cards that are on record whatever the outcome, so that showdowns bias nothing."""
    hands = list(map(replay, histools.parse(folder)))
    scored = [(case, _bits(hands[case.hand], case)) for case in real(folder)[1] if case.street < 7]
    for title, streets in (("third street", [3]), ("fourth to sixth", [4, 5, 6])):
        own = [(case, bits) for case, bits in scored if case.street in streets and bits is not None]
        cases = [case for case, _ in own]
        likely = gain(cases, (case.bits(MODEL) for case in cases))
        engine = gain(cases, (bits for _, bits in own))
        yield f"{title}, {len(cases)} plays: the engine {engine}, likely ranges {likely}"


def _bits(hand: Replay, case: Case) -> float | None:
    """The log to base 2 of how much likelier the truth is than under "any cards"."""
    turns = observations(hand, [hand.dealt_in[case.player]])
    *_, (index, seen) = (turn for turn in turns if turn[1].street <= case.street)
    if why_no_advice(seen) or HIDDEN in case.seen:
        return None
    position = position_of(seen)
    position = position._replace(moves=np.append(position.moves, move_of(case.moves[index].kind)))
    chances = FIELD @ likelihood(position, case.player)
    usual = chances[PAIR_SETS & card_set(case.seen) == 0].mean()
    return float(np.log2(chances[PAIRS[case.down]] / usual))
