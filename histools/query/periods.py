"""The user's own clock, in Python and in SQL, and the periods that people type on it.

A time is a count of milliseconds since 1970. A stored one is in UTC or, if its zone is not known,
as it was printed, which is taken for the user's own. Nothing on disk depends on the user's zone.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import NamedTuple

# None is the computer's own.
LOCAL_ZONE: tzinfo | None = None
MINUTE, DAY = 60_000, 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# The computer is asked only about these times, as Windows has no local time before 1970.
_FIRST, _LAST = DAY, ((datetime.now(UTC) - _EPOCH).days + 3_650) * DAY
# No clocks have changed twice within so long.
_STEADY = 21 * DAY
_DAYS_AGO = {"today": 0, "yesterday": 1}


class Period(NamedTuple):
    """Its ends are as a clock reads them. A time without a zone is compared as it was printed."""

    start: int
    # The start of the next.
    end: int
    # How far that clock is ahead of UTC, unless it is the user's own.
    ahead: int | None = None

    def reading(self, time: int, zone_known: bool) -> int:
        """A stored time on the period's clock."""
        return time + zone_known * (ahead(time) if self.ahead is None else self.ahead)

    def in_words(self, bound: int) -> str:
        """One of its ends."""
        text = moment_at(bound).replace(tzinfo=None).isoformat(" ", "minutes")
        return text if self.ahead is None else f"{text} {timezone(_span(self.ahead))}"

    def is_before_sql(self, column: str, zone_known: str, bound: int) -> str:
        """Whether a stored time is before one of its ends. DuckDB can pass over other days."""
        offset = _ahead_sql(column, bound - DAY, bound + DAY) if self.ahead is None else self.ahead
        return f"({column} < {bound + DAY} and {column} + if({zone_known}, {offset}, 0) < {bound})"

    def is_from_sql(self, column: str, zone_known: str, bound: int) -> str:
        return f"({column} > {bound - DAY} and not {self.is_before_sql(column, zone_known, bound)})"


def parse_period(value: str | date) -> Period:
    """A year, month, day, minute or second, on the user's clock unless it names an offset."""
    text = value.isoformat() if isinstance(value, date) else value.strip().replace("/", "-")
    try:
        start, end = _bounds(text)
    except (ValueError, OverflowError):
        raise ValueError(
            f"'{value}' is not a date, as in 2025-03-31, 2025-03, today, yesterday or 7d."
        ) from None
    first, last = (milliseconds(moment.replace(tzinfo=UTC)) for moment in (start, end))
    return Period(first, last, first - milliseconds(start) if start.tzinfo else None)


def _bounds(text: str) -> tuple[datetime, datetime]:
    ago = re.fullmatch(r"(\d{1,5}) ?(?:d|days?)(?: ago)?", text.lower())
    if ago or text.lower() in _DAYS_AGO:
        text = str(today() - timedelta(int(ago[1]) if ago else _DAYS_AGO[text.lower()]))
    if re.fullmatch(r"\d{4}(-\d\d?){0,2}", text):
        match [int(part) for part in text.split("-")]:
            case [year]:
                return datetime(year, 1, 1), datetime(year + 1, 1, 1)
            case [year, month]:
                start = datetime(year, month, 1)
                return start, (start + timedelta(31)).replace(day=1)
            case [year, month, number]:
                start = datetime(year, month, number)
                return start, start + timedelta(1)
    start = datetime.fromisoformat(text)
    if start.tzinfo:
        start.astimezone(UTC)  # Raises if that is before the year 1 or after 9999.
    # The hours, minutes and seconds that were typed, as in 20250331 or 2025-03-31T20.
    clock = re.search(r"[Tt ]([\d:]*)", text)
    typed = len(clock[1].replace(":", "")) // 2 if clock else 0
    return start, start + timedelta(seconds=(86_400, 3_600, 60, 1)[min(typed, 3)])


def _span(milliseconds: int) -> timedelta:
    return timedelta(milliseconds=milliseconds)


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _span(1)


def moment_at(milliseconds: int) -> datetime:
    return _EPOCH + _span(milliseconds)


def ahead(time: int) -> int:
    """How far the user's clock was ahead of UTC then."""
    offset = moment_at(min(max(time, _FIRST), _LAST)).astimezone(LOCAL_ZONE).utcoffset()
    return (offset or timedelta()) // _span(1)


def local_moment(time: int, zone_known: bool = True) -> datetime:
    """On the user's own clock, or as printed if the zone is not known."""
    offset = _span(ahead(int(time)) if zone_known else 0)
    return moment_at(int(time)).astimezone(timezone(offset))


def local_time(time: int, zone_known: bool) -> str:
    return f"{local_moment(time, zone_known):%Y-%m-%d %H:%M}"


def today() -> date:
    return local_moment(milliseconds(datetime.now(UTC))).date()


def is_bare_date(moment: datetime, zone_known: bool) -> bool:
    """Exactly midnight, in no zone, stands for a date without a time."""
    return not zone_known and moment.time() == datetime.min.time()


def local_sql(column: str, zone_known: str) -> str:
    """What the user's clock read at a stored time."""
    return f"({column} + if({zone_known}, {_ahead_sql(column, _FIRST, _LAST)}, 0))"


def order_sql(column: str, zone_known: str) -> str:
    """Puts the times that have a zone, and those that have none, in one order."""
    return f"({column} - if({zone_known}, 0, {_ahead_sql(column, _FIRST, _LAST)}))"


def _ahead_sql(column: str, start: int, end: int) -> str:
    """It is right between these times. A few comparisons find the offset among any number."""

    def halved(since: Sequence[int]) -> str:
        if not (middle := len(since) // 2):
            return str(ahead(since[0]))
        return f"if({column} < {since[middle]}, {halved(since[:middle])}, {halved(since[middle:])})"

    return halved([start, *_changes(start, end)])


def _changes(start: int, end: int) -> list[int]:
    """When the user's clock was put forward or back."""
    probes = [(time, ahead(time)) for time in (*range(start, end, _STEADY), end)]
    return [
        _change(range(before // MINUTE * MINUTE, after + 1, MINUTE), new)
        for (before, old), (after, new) in pairwise(probes)
        if old != new
    ]


def _change(times: range, new: int) -> int:
    return times.start + times.step * bisect_left(times, True, key=lambda time: ahead(time) == new)
