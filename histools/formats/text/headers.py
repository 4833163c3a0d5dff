"""What every site's header tells in its own words: the game, the stakes and the time."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from histools.core.model import BuyIn, Hand, Stakes
from histools.core.money import CHIPS, PLAY, currency_in, parse_money
from histools.formats.assembly.checks import disagree
from histools.formats.zones import WINTER_LABELS, zone_named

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

# Rotations that are known to include stud. One spelt in initials has an R, S or E for it.
_STUD_MIX = re.compile(
    r"\b(?:horse|hose|heros|hoe|oe|se|shoe|rose|torse|horsea|stud|razz"
    r"|(?:[7-9]|1\d|2\d|seven|eight|nine|ten) ?games?)\b"
)

# A table or a tournament may be called anything, so only the plainest names count.
_STUD_MIX_IN_TITLE = re.compile(
    r"\b(?:HORSE|H\.O\.R\.S\.E|HOSE|HEROS|(?i:(?:[7-9]|1\d)[ -]?Games?|Triple Stud))\b"
)
_MIX_IN_TITLE = re.compile(r"\bMix(?:ed)?\b")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The years that a DataFrame's timestamps can hold, less a margin.
_YEARS = range(1900, 2200)
# In seconds.
_QUARTER_HOUR, _DRIFT = 900, 30


class UnknownGameError(ValueError):
    """A name that is of a stud game, but of none that can be refereed."""


@lru_cache(maxsize=256)
def _game_named(name: str) -> tuple[str | None, bool]:
    words = re.sub(r"[\W_]+", " ", name.lower().replace("h/l", "hl")).strip()
    letters = _LIMIT_WORDS.sub("", words).replace(" ", "")
    game = next((game for game, pattern in _GAMES.items() if re.fullmatch(pattern, letters)), None)
    if re.search(r"\b(?:pot limit|pl)\b" if game else r"\b(?:7?stud|razz|7card)\b", words):
        raise UnknownGameError(f"'{name.strip()}' is a kind of stud that histools does not know")
    return game, bool(re.search(r"\b(?:no limit|nl)\b", words))


def stud_game_named(name: str) -> str | None:
    """The key in GAME_NAMES, or None for a game that cannot be refereed."""
    try:
        return _game_named(name)[0]
    except UnknownGameError:
        return None


def set_game(hand: Hand, name: str) -> None:
    """``name`` may include the betting structure, as in ``Limit Stud H/L``."""
    hand.game, no_limit = _game_named(name)
    hand.other_game = hand.game is None
    if hand.other_game:
        hand.other_name = " ".join(name.split())
    if no_limit:
        hand.stakes = hand.stakes._replace(no_limit=True)


@lru_cache(maxsize=256)
def mix_has_stud(name: str) -> bool:
    """Whether a name, such as ``8-Game`` or ``$5 H.O.R.S.E.``, is of a rotation with stud in it."""
    return bool(_STUD_MIX.search(re.sub(r"[\W_]+", " ", name.lower().replace(".", ""))))


def set_mix(hand: Hand, name: str) -> None:
    """``name`` is that of the rotation which the table plays."""
    hand.mixed, hand.stud_in_mix = True, hand.game is not None or mix_has_stud(name)


def set_mix_from_title(hand: Hand, title: str) -> None:
    """For sites that tell of a rotation only in the name of the table or tournament."""
    if mix := _mix_in_title(title):
        set_mix(hand, mix)


@lru_cache(maxsize=256)
def _mix_in_title(title: str) -> str | None:
    mix = _STUD_MIX_IN_TITLE.search(title) or _MIX_IN_TITLE.search(title)
    return mix[0] if mix else None


@lru_cache(maxsize=256)
def count(text: str) -> int:
    """A seat, place or level: ``12``, ``1,204`` or ``XIV``."""
    if text and not text.upper().strip("IVXLC"):
        values = [_ROMAN[letter] for letter in text.upper()]
        return sum(
            -v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True)
        )
    digits = re.sub(r"[,. ]", "", text)
    if not digits.isdecimal() or len(digits) > 9:
        raise ValueError(f"'{text[:30]}' is not a seat, place or level")
    return int(digits)


def set_tournament(
    hand: Hand, number: str = "", name: str = "", level: str = "", buy_in: BuyIn | None = None
) -> None:
    """Whatever is left empty stays as it was."""
    hand.tournament, hand.currency = True, CHIPS
    hand.tournament_id = number or hand.tournament_id
    hand.tournament_name = name.strip() or hand.tournament_name
    hand.level = count(level) if level else hand.level
    hand.buy_in = buy_in or hand.buy_in


@lru_cache(maxsize=256)
def _stakes(
    small: str, big: str, ante: str | None, no_limit: bool, is_stud: bool
) -> tuple[Stakes, str | None]:
    stated_ante = parse_money(ante) if ante else None
    stakes = Stakes(parse_money(small), parse_money(big), stated_ante, no_limit=no_limit)
    if is_stud and min(stakes.small, stakes.big) <= 0:
        raise ValueError(f"the stakes {small}/{big} are not above nothing")
    if is_stud and no_limit:
        stakes = stakes._replace(small=stakes.big)
    return stakes, currency_in(big)


def set_stakes(hand: Hand, small: str, big: str, ante: str | None = None) -> None:
    """Also sets the currency: a cash game that names none is for play money.

    Another game keeps its figures as printed, be they blinds or bets, and may do without them.
    """
    try:
        hand.stakes, currency = _stakes(small, big, ante, hand.stakes.no_limit, not hand.other_game)
    except ValueError:
        if not hand.other_game:
            raise
        currency = currency_in(big)
    hand.currency = CHIPS if hand.tournament else currency or PLAY


def set_time(hand: Hand, date: str, clock: str, zone: str | None = None, *local: str) -> None:
    """``date`` is year, month and day, with any marks between.

    ``local`` is the same moment's date, clock and zone elsewhere. It settles which is meant of the
    two hours that read alike when summer time ends.
    """
    try:
        hour, _, rest = clock.partition(":")
        starts, hand.zone_known = _hour_began(hand.site, date, hour, zone)
        past = _past_the_hour(rest)
        local_past = _past_the_hour(local[1].partition(":")[2]) if local else past
        hand.time = starts[0] + past
    except (ValueError, OverflowError, TypeError):
        raise ValueError(f"'{date} {clock}' is not a time") from None
    # A local zone can be set by hand, but only to whole quarters of an hour.
    if local and _DRIFT < (past - local_past).seconds % _QUARTER_HOUR < _QUARTER_HOUR - _DRIFT:
        disagree(hand, hand.line, f"{local[1]} and {clock} are not the same time in any zones")
    if local and len(starts) > 1:
        elsewhere = _moments(hand.site, *local)
        hand.time = next((s + past for s in starts if s + past in elsewhere), hand.time)


def _moments(site: str, date: str, clock: str, zone: str | None = None) -> list[datetime]:
    """All that a time can mean in UTC, which is nothing if its zone is unknown."""
    hour, _, rest = clock.partition(":")
    starts, known = _hour_began(site, date, hour, zone)
    return [start + _past_the_hour(rest) for start in starts if known]


@lru_cache(maxsize=4096)
def _past_the_hour(minutes: str) -> timedelta:
    minute, *second = minutes.split(":")
    return timedelta(0, _sixtieths(minute) * 60 + _sixtieths(*second))


def _sixtieths(digits: str = "0") -> int:
    if not 0 <= (count := int(digits)) < 60:
        raise ValueError
    return count


@lru_cache(maxsize=256)
def _hour_began(site: str, date: str, hour: str, label: str | None) -> tuple[list[datetime], bool]:
    """Once or, if it was repeated, twice with the likelier first; and whether the zone is known."""
    year, month, day = map(int, re.findall(r"\d+", date))
    zone = zone_named(label, site)
    folds = (1, 0) if label in WINTER_LABELS else (0, 1)
    starts = (_in_utc(datetime(year, month, day, int(hour), fold=fold), zone) for fold in folds)
    return list(dict.fromkeys(starts)), zone is not None


def set_moment(hand: Hand, moment: datetime, zone: tzinfo | None) -> None:
    hand.time, hand.zone_known = _in_utc(moment, zone), zone is not None


def _in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError(f"{moment.year} is not a year of play")
    return moment.replace(tzinfo=zone or UTC).astimezone(UTC)


def date_of(year: str, month: str, day: str) -> str:
    """A date as ``set_time`` takes it, from one whose month is a word."""
    return f"{year}-{month_number(month)}-{day}"


def month_number(name: str) -> int:
    if name[:3].lower() not in _MONTHS:
        raise ValueError(f"'{name}' is not a month in English")
    return _MONTHS.index(name[:3].lower()) + 1
