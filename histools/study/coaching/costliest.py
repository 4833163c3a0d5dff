"""Picking the costliest of some judged decisions, in the statement that adds them up."""

from collections.abc import Iterable, Mapping
from typing import Any

from histools.stats.examples import MOST_EXAMPLES, Example

# An aggregate over kept decisions ``j`` and their seats ``s``. The key only settles ties.
COSTLIEST = f"""max({{
    'cost_bb': j.cost_bb, 'key': j.hand_key, 'seat': j.seat, 'step': j.number - 1,
    'hand_id': s.hand_id, 'cards': j.cards}}, {2 * MOST_EXAMPLES})"""


def examples_of(costliest: Iterable[Mapping[str, Any]]) -> tuple[Example, ...]:
    """From ``COSTLIEST``, with no hand twice."""
    by_hand: dict[int, Example] = {}
    for decision in costliest:
        by_hand.setdefault(decision["key"], Example(**decision))
    return tuple(by_hand.values())[:MOST_EXAMPLES]
