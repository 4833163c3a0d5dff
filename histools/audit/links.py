"""What the histories tell of the way from each hand to the next at its table."""

from typing import NamedTuple

import numpy as np

from histools.audit.timeline import MINUTE, NOT_STATED, TABLE_BREAKS_UP_AFTER, Timeline
from histools.stats.facts import Mask

# After a longer pause, hands are taken to be missing unless their numbers say otherwise.
LONGEST_PAUSE = 10 * MINUTE


class Links(NamedTuple):
    """For each hand, how it stands to the one in the row before."""

    # It comes later at the same table, and so soon that the same game is going on.
    is_close: Mask
    # The numbers prove that no hand lies between, or that one does.
    is_next: Mask
    skips: Mask

    @property
    def may_be_next(self) -> Mask:
        return self.is_next | (self.is_close & ~self.skips)


def find_links(timeline: Timeline) -> Links:
    def both(flags: Mask) -> Mask:
        return flags & np.roll(flags, 1)

    same_file = np.diff(timeline.hands["file"].cat.codes, prepend=-1) == 0
    step, pause = (np.diff(timeline[column], prepend=0) for column in ("number", "time"))
    timed, counts = both(timeline["time"] != NOT_STATED), both(timeline["counts"])
    is_ordered = both(timeline["number"] != NOT_STATED) | same_file | (timed & (pause > 0))
    follows = np.diff(timeline["table"], prepend=-1) == 0
    follows &= is_ordered & both(~timeline["is_ambiguous"])
    # Without times, a new file may be a new evening.
    same_sitting = same_file | (counts & both(timeline["alone_in_file"]))

    def within(longest: int) -> Mask:
        is_soon = np.where(timed, (pause >= 0) & (pause <= longest), same_sitting)
        return np.asarray(follows & is_soon)

    # A tournament's chips wait for any time. At a cash table the players go home.
    goes_on = (follows & timeline["tournament"]) | within(TABLE_BREAKS_UP_AFTER)
    is_next = goes_on & counts & (step == 1)
    return Links(within(LONGEST_PAUSE), is_next, follows & counts & (step > 1))
