"""Dates as people type them. A time is a count of milliseconds since 1970, in UTC."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

# None is the computer's own.
LOCAL_ZONE: tzinfo | None = None
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS_AGO = {"today": 0, "yesterday": 1}


class Period(NamedTuple):
    start: int
    # The start of the next.
    end: int


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(milliseconds=1)


def moment_at(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def parse_period(value: str | date) -> Period:
    """A year, month, day, minute or second. A date is in UTC, but "today" is the user's own."""
    text = value.isoformat() if isinstance(value, date) else value.strip().replace("/", "-")
    try:
        start, end = _bounds(text)
        return Period(milliseconds(start), milliseconds(end))
    except (ValueError, OverflowError, OSError):
        raise ValueError(
            f"'{value}' is not a date, as in 2025-03-31, 2025-03, today, yesterday or 7d."
        ) from None


def _bounds(text: str) -> tuple[datetime, datetime]:
    ago = re.fullmatch(r"(\d{1,5}) ?(?:d|days?)(?: ago)?", text.lower())
    if ago or text.lower() in _DAYS_AGO:
        day = date.today() - timedelta(int(ago[1]) if ago else _DAYS_AGO[text.lower()])
        first, second = (
            datetime.combine(d, time(), LOCAL_ZONE).astimezone() for d in (day, day + timedelta(1))
        )
        return first, second
    if re.fullmatch(r"\d{4}(-\d\d?){0,2}", text):
        match [int(part) for part in text.split("-")]:
            case [year]:
                return datetime(year, 1, 1, tzinfo=UTC), datetime(year + 1, 1, 1, tzinfo=UTC)
            case [year, month]:
                start = datetime(year, month, 1, tzinfo=UTC)
                return start, (start + timedelta(31)).replace(day=1)
            case [year, month, number]:
                start = datetime(year, month, number, tzinfo=UTC)
                return start, start + timedelta(1)
    start = datetime.fromisoformat(text)
    start = start if start.tzinfo else start.replace(tzinfo=UTC)
    has_seconds = not re.search(r"[T ]\d\d:\d\d(?:$|[Z+-])", text)
    return start, start + timedelta(seconds=1 if has_seconds else 60)


def is_bare_date(moment: datetime, zone_known: bool) -> bool:
    """Exactly midnight, in no zone, stands for a date without a time."""
    return not zone_known and moment.time() == datetime.min.time()


def local_moment(milliseconds: int, zone_known: bool = True) -> datetime:
    """On the user's own clock, or as printed if the zone is not known."""
    moment = moment_at(int(milliseconds))
    with suppress(OSError, OverflowError):  # Windows has no local time before 1970.
        moment = moment.astimezone(LOCAL_ZONE) if zone_known else moment
    return moment


def local_time(milliseconds: int, zone_known: bool) -> str:
    return f"{local_moment(milliseconds, zone_known):%Y-%m-%d %H:%M}"
