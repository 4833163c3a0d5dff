"""What is due, and whether a habit that was drilled has become rarer in real play."""

from datetime import datetime
from math import sqrt
from typing import NamedTuple

from histools.practice.pool import Pool
from histools.practice.schedule import Practised, Schedule
from histools.query.view import View
from histools.stats.intervals import Z_95
from histools.study.coaching.habits import Frequency, Pattern, before_and_after

# So many answers make a habit one that was practised, and so many are followed.
_LEAST_ANSWERS, _MOST_HABITS = 3, 3
# After so many chances, no change is a finding too.
_ENOUGH = 30


class Standing(NamedTuple):
    due: int
    # Mistakes that have not been drilled yet, and positions that have and are resting.
    new: int
    resting: int
    next_due: datetime | None


class Trend(NamedTuple):
    pattern: Pattern
    since: datetime
    before: Frequency
    after: Frequency

    @property
    def change(self) -> str:
        """``rarer`` only if chance would give such a fall less than one time in forty."""
        (was, of), (now, since) = self.before, self.after
        if not (of and since):
            return "not met since" if of else "too soon to tell"
        pooled, fall = (was + now) / (of + since), was / of - now / since
        if fall > Z_95 * sqrt(pooled * (1 - pooled) * (1 / of + 1 / since)):
            return "rarer"
        return "no rarer" if fall <= 0 and since >= _ENOUGH else "too soon to tell"


def standing(view: View, now: datetime) -> Standing:
    pool = Pool(view)
    times = [row["due"] for row in pool.scheduled()]
    later = [time for time in times if time > now]
    new = pool.count_new_mistakes()
    return Standing(len(times) - len(later), new, len(later), min(later, default=None))


def followed(schedule: Schedule) -> list[Practised]:
    return [each for each in schedule.practised() if each.answers >= _LEAST_ANSWERS][:_MOST_HABITS]


def trend(view: View, practised: Practised) -> Trend:
    habit, since, _ = practised
    return Trend(Pattern.of(habit), since, *before_and_after(view, habit, since))
