"""What a report says of how well somebody plays. It is left out during play."""

from collections.abc import Iterator
from typing import NamedTuple

from histools.core.text import shortened
from histools.query.view import View
from histools.stats.examples import Example
from histools.stats.leaks import COMPARED, Differences
from histools.study.coaching.error_rates import with_own_cards
from histools.study.coaching.habits import Habits, habits
from histools.study.coaching.leaks import Leaks, weigh
from histools.study.coaching.progress import Progress, progress
from histools.study.judgements.backlog import Backlog, backlog, judge_backlog
from histools.study.players.profiles import Profile

MOST_HABITS, MOST_LEAKS = 5, 6
# A report waits for a session's hands, but not for a backlog, which would take most of its time.
_MOST_JUDGED = 300


class Coaching(NamedTuple):
    # None while no hand is judged.
    progress: Progress | None
    habits: Habits
    backlog: Backlog

    def cited(self) -> Iterator[tuple[Example, str]]:
        for habit in self.habits.found[:MOST_HABITS]:
            yield from ((example, habit.name) for example in habit.examples)


def judge_if_few(view: View) -> None:
    own = with_own_cards(view)
    if backlog(own).waiting <= _MOST_JUDGED:
        judge_backlog(own)


def coaching(view: View) -> Coaching | None:
    found, left = progress(view), backlog(with_own_cards(view))
    if not found:
        return Coaching(None, Habits([], 0, 0), left) if left.waiting else None
    return Coaching(found, habits(view), left)


def leaks_of(view: View, profile: Profile) -> Leaks:
    return weigh(view, Differences(profile.details.differences if profile.details else [], {}))


def cited_by(leaks: Leaks) -> Iterator[tuple[Example, str]]:
    for leak in leaks.found[:MOST_LEAKS]:
        reason = f"{shortened(leak.player, 20)} differs: {COMPARED[leak.statistic].label.lower()}"
        yield from ((example, reason) for example in leak.examples)
