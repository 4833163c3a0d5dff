"""What every site's header tells in its own words: the game, the stakes and the time."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from histools.model import Hand, Stakes
from histools.money import CHIPS, PLAY, currency_in, parse_money

_LIMIT_WORDS = re.compile(r"\b(?:(?:fixed|no|pot) )?limit\b|\b(?:fl|nl|pl|l|normal|tournament)\b")
_SEVEN = r"(?:(?:7|seven)(?:cards?)?stud|(?:7|seven)card|stud)"
_GAMES = {
    "stud": rf"{_SEVEN}(?:hi|high)?",
    "stud8": rf"{_SEVEN}(?:(?:hilow?|highlow|hl)8?|8)(?:orbetter)?",
    "razz": rf"{_SEVEN}?razz|a5razz",
    "razz27": r"27razz|razz27",
    "stud5": r"(?:5|five)(?:cards?)?stud(?:hi)?",
}
OTHER_GAME = re.compile(r"hold.?em|omaha|draw|badugi|courchevel|chinese|irish", re.IGNORECASE)

_REGIONS = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
_HOURS_AHEAD = {
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "MSD": 4,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "CCT": 8,
    "JST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The years that a DataFrame's timestamps can hold, less a margin.
_YEARS = range(1900, 2200)


@lru_cache(maxsize=256)
def _game_named(name: str) -> tuple[str | None, bool]:
    words = re.sub(r"[\W_]+", " ", name.lower().replace("h/l", "hl")).strip()
    letters = _LIMIT_WORDS.sub("", words).replace(" ", "")
    game = next((game for game, pattern in _GAMES.items() if re.fullmatch(pattern, letters)), None)
    if re.search(r"\b(?:pot limit|pl)\b" if game else r"\b(?:stud|razz)\b", words):
        raise ValueError(f"'{name.strip()}' is a kind of stud that histools does not know")
    return game, bool(re.search(r"\b(?:no limit|nl)\b", words))


def set_game(hand: Hand, name: str) -> None:
    """``name`` may include the betting structure, as in ``Limit Stud H/L``."""
    hand.game, no_limit = _game_named(name)
    hand.other_game = hand.game is None
    if no_limit:
        hand.stakes = hand.stakes._replace(no_limit=True)


@lru_cache(maxsize=256)
def _stakes(small: str, big: str, ante: str | None, no_limit: bool) -> tuple[Stakes, str | None]:
    stakes = Stakes(parse_money(small), parse_money(big), parse_money(ante) if ante else None)
    if min(stakes.small, stakes.big) <= 0:
        raise ValueError(f"the stakes {small}/{big} are not above nothing")
    if no_limit:
        stakes = stakes._replace(small=stakes.big, no_limit=True)
    return stakes, currency_in(big)


def set_stakes(hand: Hand, small: str, big: str, ante: str | None = None) -> None:
    """Also sets the currency: a cash game that names none is for play money."""
    if not hand.other_game:
        hand.stakes, currency = _stakes(small, big, ante, hand.stakes.no_limit)
        hand.currency = CHIPS if hand.tournament else currency or PLAY


def set_time(hand: Hand, date: str, clock: str, zone: str | None = None) -> None:
    """``date`` is year, month and day, with any marks between."""
    try:
        hour, minute, *second = clock.split(":")
        start, hand.zone_known = _hour_began(date, hour, zone)
        hand.time = start + timedelta(0, _sixtieths(minute) * 60 + _sixtieths(*second))
    except (ValueError, OverflowError, TypeError):
        raise ValueError(f"'{date} {clock}' is not a time") from None


def _sixtieths(digits: str = "0") -> int:
    if not 0 <= (count := int(digits)) < 60:
        raise ValueError
    return count


@lru_cache(maxsize=256)
def _hour_began(date: str, hour: str, zone: str | None) -> tuple[datetime, bool]:
    year, month, day = map(int, re.findall(r"\d+", date))
    return _in_utc(datetime(year, month, day, int(hour)), zone_named(zone)), bool(zone_named(zone))


def set_moment(hand: Hand, moment: datetime, zone: tzinfo | None) -> None:
    hand.time, hand.zone_known = _in_utc(moment, zone), zone is not None


def _in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError(f"{moment.year} is not a year of play")
    return moment.replace(tzinfo=zone or UTC).astimezone(UTC)


def month_number(name: str) -> int:
    if name[:3].lower() not in _MONTHS:
        raise ValueError(f"'{name}' is not a month in English")
    return _MONTHS.index(name[:3].lower()) + 1


@lru_cache(maxsize=64)
def zone_named(name: str | None) -> tzinfo | None:
    if not name:
        return None
    if name in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[name]))
    if offset := re.fullmatch(r"(?:GMT|UTC)([-+])([01]?\d):?(\d\d)?", name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    try:
        return ZoneInfo(_REGIONS.get(name, name)) if name in _REGIONS or "/" in name else None
    except (KeyError, ValueError, OSError):
        return None
