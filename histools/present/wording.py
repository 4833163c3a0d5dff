"""How pages and charts write amounts, rates and dates. What is not known is a dash."""

import re
from datetime import date, datetime
from decimal import Decimal
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from histools.core.model import GAME_NAMES
from histools.core.money import CHIPS, PLAY, SYMBOLS, WHOLE, pretty
from histools.core.text import shortened
from histools.query import periods

if TYPE_CHECKING:
    import pandas as pd

UNKNOWN = "–"


def money(amount: Decimal | int | None, currency: str, signed: bool = True) -> str:
    """A Decimal is in whole units, and an integer in hundredths."""
    if amount is None or amount != amount:
        return UNKNOWN
    cents = int(amount * WHOLE) if isinstance(amount, Decimal) else int(amount)
    code = f" {currency}" if currency.isupper() and currency not in SYMBOLS else ""
    return pretty(cents, currency, signed=signed).replace("-", "−") + code[:13]


def action_in_words(kind: str, added: str, wager: str, ending: str = "s") -> str:
    """``raises to $4``, or without the verb's ``ending``, ``raise to $4``."""
    rest = {
        "bring-in": f" in for {added}",
        **dict.fromkeys(("call", "bet"), f" {added}"),
        **dict.fromkeys(("complete", "raise"), f" to {wager}"),
    }
    return kind.removesuffix("-in") + ending + rest.get(kind, "")


def deed_in_words(kind: str, wager: str) -> str:
    """Under a seat, with all that it has in on the street: ``Call $4`` or ``Raise to $4``."""
    return f"{kind.capitalize()}{' to' * (kind in ('complete', 'raise'))} {wager}"


def percent(rate: float | None) -> str:
    return UNKNOWN if rate is None or rate != rate else f"{rate:.0%}"


def signed(number: float | None, decimals: int = 1) -> str:
    if number is None or number != number:
        return UNKNOWN
    return f"{number:+z,.{decimals}f}".replace("-", "−")


def day(time: date | None) -> str:
    return "undated" if time is None or time != time else f"{time.day} {time:%b %Y}"


def on_own_clock(time: datetime, zone_known: bool = True) -> datetime:
    """As the site printed it, if its zone is not known."""
    if zone_known and time is not None and time == time:
        return periods.local_moment(periods.milliseconds(time))
    return time


def moment(row: Any, name: str = "time") -> datetime | None:
    time = row[name]
    return None if time is None or time != time else on_own_clock(time, row["zone_known"])


def zone(time: datetime) -> str:
    """By its offset, since a zone's name is long on Windows, and ambiguous when short."""
    sign, hours, minutes = (f"{time:%z}"[part] for part in (0, slice(1, 3), slice(3, 5)))
    offset = f"{sign}{int(hours)}:{minutes}".removesuffix(":00").replace("-", "−")
    return f"UTC{offset if time.utcoffset() else ''}"


def stakes(label: str | None) -> str:
    """With commas for the thousands, which the label lacks so that a filter can take it."""
    return re.sub(r"(?<![\d.])\d{4,}", lambda whole: f"{int(whole[0]):,}", label or "")


def duration(minutes: int) -> str:
    if minutes < 1:
        return "under a minute"
    hours, rest = divmod(int(minutes), 60)
    return f"{hours:,} h {rest:02} min" if hours else f"{rest} min"


def currency_name(currency: str) -> str:
    names = {PLAY: "play money", CHIPS: "tournament chips", "unknown": "unknown currency"}
    return names.get(currency, shortened(currency, 12))


def file_name(path: str) -> str:
    """Without the folders, which tell of the sender when a page is shared."""
    return shortened(PureWindowsPath(path).name, 255)


def group_name(game: str, currency: str) -> str:
    return f"{GAME_NAMES.get(game, game)}, {currency_name(currency)}"


def game_names(games: str | None) -> str:
    names = (games or UNKNOWN).split(", ")
    return ", ".join(GAME_NAMES.get(name) or _other_game(name) for name in names)


def _other_game(name: str) -> str:
    """Some sites name a game as their programs do: holdem-no-limit or POT_LIMIT OMAHA."""
    if not re.fullmatch(r"[a-z\d]+(-[a-z\d]+)+|[A-Z ]+(_[A-Z ]+)+", name):
        return name
    words = re.sub(r"_|(?<!\d)-|-(?!\d)|(?<=[a-z])(?=\d)", " ", name).title()
    return words.replace("Holdem", "Hold'em").replace("Hi Lo", "Hi/Lo")


def records(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    """With None for whatever is missing, which pandas has four ways to say."""
    return table.astype(object).where(table.notna(), None).to_dict("records")
