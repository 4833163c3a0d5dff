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
# A report waits for so many hands, and otherwise tells of those that are judged already.
_MOST_JUDGED = 300


class Coaching(NamedTuple):
    progress: Progress
    habits: Habits
    backlog: Backlog

    def cited(self) -> Iterator[tuple[Example, str]]:
        for habit in self.habits.found[:MOST_HABITS]:
            yield from ((example, habit.name) for example in habit.examples)


def judge_newest(view: View) -> None:
    own = with_own_cards(view)
    judged, waiting = backlog(own)
    # A few more would make no dent in a long backlog.
    if (most := waiting if waiting <= _MOST_JUDGED else _MOST_JUDGED - judged) > 0:
        judge_backlog(own, most=most)


def coaching(view: View) -> Coaching | None:
    found = progress(view)
    return found and Coaching(found, habits(view), backlog(with_own_cards(view)))


def leaks_of(view: View, profile: Profile) -> Leaks:
    return weigh(view, Differences(profile.details.differences if profile.details else [], {}))


def cited_by(leaks: Leaks) -> Iterator[tuple[Example, str]]:
    for leak in leaks.found[:MOST_LEAKS]:
        reason = f"{shortened(leak.player, 20)} differs: {COMPARED[leak.statistic].label.lower()}"
        yield from ((example, reason) for example in leak.examples)
