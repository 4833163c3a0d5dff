"""When summer time ends, a label such as ET has one hour twice. The hands' order tells which.

A hand is read alone, so what its neighbours tell goes with it, as its context.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from histools.core.model import Hand
from histools.formats.zones import WINTER_LABELS, zone_named

# The contexts, by which of the two hours each means.
PASSES = ("Before the clocks went back", "After the clocks went back")
_HEAD = 300
# Found by the mark after its year, since a search would stop at each digit of the hand's number.
_DATE = re.compile(r"[/-](?<=\d{4}.)\d\d?[/-]\d\d?")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d):([0-5]\d) \(?([A-Z]+)")
_NUMBER = re.compile(r"#(\d{1,18})")
# Tables that deal at once may number their hands a little out of the order of their times.
_COST_OF_GOING_BACK = 10
_NO_TIME, _DAY = timedelta(), timedelta(1)


class _Stamp(NamedTuple):
    number: int
    # What its time means in the first and the second pass, which is the same outside that hour.
    moments: tuple[datetime, datetime]
    # The pass that a hand by itself is taken for.
    likelier: int


class HourOrder:
    """The hands of one file that were dealt on the day that the clocks went back."""

    def __init__(self) -> None:
        self._seen: set[_Stamp] = set()

    def contexts(self, texts: Iterable[str]) -> list[str]:
        """For each hand, by these and all earlier ones. Empty where it reads rightly alone."""
        stamps = list(map(_stamp, texts))
        self._seen.update(filter(None, stamps))
        passes: dict[_Stamp | None, str] = {}
        for day in {stamp.moments[0].date() for stamp in stamps if stamp and _is_repeated(stamp)}:
            near = sorted(s for s in self._seen if abs(s.moments[0].date() - day) <= _DAY)
            turn = _first_of_second_pass(near)
            for place, stamp in enumerate(near):
                if _is_repeated(stamp) and (place >= turn) != stamp.likelier:
                    passes[stamp] = PASSES[place >= turn]
        return [passes.get(stamp, "") for stamp in stamps]


def settle(hand: Hand) -> None:
    """Give a hand that has been read the time that its context says."""
    if hand.context in PASSES and (stamp := _stamp(hand.text)) and hand.time in stamp.moments:
        hand.time = stamp.moments[PASSES.index(hand.context)]


def _is_repeated(stamp: _Stamp) -> bool:
    return stamp.moments[0] < stamp.moments[1]


def _first_of_second_pass(stamps: list[_Stamp]) -> int:
    """The place that lets time run most steadily forward, or where all is even, the likelier."""

    def steps(before: int, after: int) -> list[timedelta]:
        gaps = (b.moments[after] - a.moments[before] for a, b in pairwise(stamps))
        return [max(gap, -gap * _COST_OF_GOING_BACK) for gap in gaps]

    first, second = (list(accumulate(steps(n, n), initial=_NO_TIME)) for n in (0, 1))
    turning = (first[n] + step + second[-1] - second[n + 1] for n, step in enumerate(steps(0, 1)))
    costs = [second[-1], *turning, first[-1]]
    places = range(len(costs))
    is_second_likelier = next(filter(_is_repeated, stamps)).likelier
    return min(places if is_second_likelier else reversed(places), key=costs.__getitem__)


def _stamp(text: str) -> _Stamp | None:
    """None on other days, and for a hand with a second time, which settles the matter itself."""
    head = text[:_HEAD].lstrip().partition("\n")[0]
    # Nearly every hand leaves at one of the next tests, and is spared the search of its whole line.
    words = head.rsplit(" ", 3)
    if len(words) == 4 and _is_plain_day(words[1], words[3]):
        return None
    if not (found := _DATE.search(head)):
        return None
    date = head[found.start() - len("YYYY") : found.end()]
    if (clock := _CLOCK.search(head, found.end())) and not _day_of_change(date, clock[4]):
        return None
    if len(clocks := set(_CLOCK.findall(head))) != 1:
        return None
    hour, minute, second, label = clocks.pop()
    if (day := _day_of_change(date, label)) is None or int(hour) > 23:
        return None
    if not (number := _NUMBER.search(head)):
        return None
    printed = day.replace(hour=int(hour), minute=int(minute), second=int(second))
    first, later = (printed.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return _Stamp(int(number[1]), (first, later), label in WINTER_LABELS)


@lru_cache(maxsize=64)
def _is_plain_day(date: str, label: str) -> bool:
    is_dated = _DATE.fullmatch(date, len("YYYY")) and label.isalpha() and label.isupper()
    return bool(is_dated) and not _day_of_change(date, label)


@lru_cache(maxsize=64)
def _day_of_change(date: str, label: str) -> datetime | None:
    """Its start, if the clocks go back on that day or at either of its midnights."""
    zone = zone_named(label)
    try:
        day = datetime.strptime(date.replace("/", "-"), "%Y-%m-%d").replace(tzinfo=zone)
        before, after = ((day + timedelta(hours=hours)).utcoffset() for hours in (-2, 26))
    except (ValueError, OverflowError):
        return None
    return day if before is not None and after is not None and after < before else None
