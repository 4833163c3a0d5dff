"""A table's column, and how each kind of value is worded on a page and on a terminal."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from histools.core.cards import parse_cards
from histools.core.text import shortened
from histools.present import wording
from histools.present.wording import UNKNOWN
from histools.query.periods import is_bare_date
from histools.rules.games import GAMES, in_brackets

Row = Mapping[Any, Any]
# Of a row, with None for what is missing, and the name of the column.
Words = Callable[[Row, str], str]


def of_value(words: Callable[[Any], str]) -> Words:
    return lambda row, name: UNKNOWN if row[name] in (None, "") else words(row[name])


def _as_text(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


class Column(NamedTuple):
    title: str
    is_text: bool = False
    words: Words = of_value(_as_text)
    # For a page, which draws these kinds as more than words: net, rate, cards and time.
    kind: str = ""
    help: str = ""
    # The title and the words on a terminal, where they differ.
    brief: str = ""
    terse: Words | None = None

    def on_terminal(self, row: Row, name: str) -> str:
        """With a plain minus sign, though not in users' text."""
        words = (self.terse or self.words)(row, name)
        is_own = words == UNKNOWN or not self.is_text
        return words.replace("−", "-").replace(UNKNOWN, "-") if is_own else words


def text(title: str, words: Callable[[Any], str] = _as_text, most: int = 60, **more: Any) -> Column:
    return Column(title, True, of_value(lambda value: shortened(words(value), most)), **more)


def figure(title: str, words: Callable[[Any], str] = "{:,}".format, **more: Any) -> Column:
    return Column(title, False, of_value(words), **more)


def interval(name: str, words: Callable[[Any], str]) -> Words:
    """From the columns ``NAME_low`` and ``NAME_high``."""

    def between(row: Row, _: str) -> str:
        ends = row[f"{name}_low"], row[f"{name}_high"]
        both = " to ".join("?" if end is None else words(end) for end in ends)
        return UNKNOWN if row[name] is None else both

    return between


def _money(row: Row, name: str, signed: bool = False) -> str:
    return wording.money(row[name], row["currency"] or "", signed)


def _time(row: Row, name: str) -> str:
    if (time := wording.moment(row, name)) is None:
        return UNKNOWN
    return f"{time:%Y-%m-%d}" + f" {time:%H:%M}" * (not is_bare_date(time, row["zone_known"]))


def _day(row: Row, name: str) -> str:
    return wording.day(wording.moment(row, name))


def _cards(row: Row, name: str) -> str:
    return in_brackets(parse_cards(row[name]), GAMES[row["game"]]) if row[name] else UNKNOWN


amount = partial(Column, words=_money)
gain = partial(Column, words=partial(_money, signed=True))
net = partial(gain, kind="net")
day = partial(Column, is_text=True, words=_day, terse=lambda row, name: _time(row, name)[:10])
time = partial(Column, is_text=True, words=_time, kind="time")
cards = partial(Column, is_text=True, words=_cards, kind="cards")
