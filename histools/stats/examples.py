"""The few decisions that are cited for a habit or a leak."""

from typing import NamedTuple

MOST_EXAMPLES = 3


class Example(NamedTuple):
    key: int
    seat: int
    # The decision's place in ``Replay.steps``.
    step: int
    hand_id: str
    # What the player held, and what the engine says that it cost, if it has judged it.
    cards: str = ""
    cost_bb: float | None = None
