"""The kinds of value that a field can have: how one is typed, compared, grouped and shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import HIDDEN, NAMES, RANKS
from histools.core.money import parse_money, plain
from histools.core.text import listed, suggestion
from histools.odds.ranges.patterns import parse_pattern
from histools.query.periods import Period, local_sql, moment_at, order_sql, parse_period
from histools.rules.games import ACE_LOW_GAMES, GAMES
from histools.stats.cards_seen import CardRows
from histools.stats.facts import Ints

# Makes a value part of a query without its text ever being, and gives what stands for it there.
Bind = Callable[[Any], str]

_EQUALITY, _ORDER = ("=", "!="), ("=", "!=", "<", "<=", ">", ">=")
ACE_LOW, ACE_HIGH = 1, 14


class Kind:
    """Free text. The other kinds change what they must. ``parse`` raises ValueError."""

    description: ClassVar[str] = "text"
    operators: ClassVar[tuple[str, ...]] = _EQUALITY

    def parse(self, word: str) -> Any:
        return word

    def compare(self, column: str, operator: str, value: Any, bind: Bind) -> str:
        return f"{column} {operator} {bind(value)}"

    def group(self, column: str) -> str:
        """What rows are grouped by, which ``label`` and ``place`` are then given."""
        return column

    def sortable(self, column: str, bind: Bind) -> str:
        return column

    def label(self, value: Any) -> Any:
        return value

    def place(self, value: Any) -> Any:
        return value


class Flag(Kind):
    description = "yes or no"

    def parse(self, word: str) -> bool:
        if word.lower() not in (words := ("true", "yes", "false", "no")):
            raise ValueError(f"'{word}' is not yes or no.")
        return word.lower() in words[:2]


@dataclass
class Number(Kind):
    description = "number"
    operators = _ORDER
    # Where the groups part, if there would be too many otherwise.
    steps: Sequence[float] = ()

    def parse(self, word: str) -> float:
        try:
            number = Decimal(word.removesuffix("%")) / (100 if word.endswith("%") else 1)
        except (InvalidOperation, ArithmeticError):
            raise ValueError(f"'{word}' is not a number.") from None
        if not number.is_finite() or abs(number) > 10**15:
            raise ValueError(f"'{word}' is not a number that a hand can have.")
        return float(number)

    def group(self, column: str) -> str:
        return " + ".join(f"({column} >= {step})::int" for step in self.steps) or column

    def label(self, value: int) -> Any:
        steps = [self._step(step) for step in self.steps]
        if not steps:
            return value
        if 0 < value < len(steps):
            return f"{steps[value - 1]} to {steps[value]}"
        return f"{steps[-1]} or more" if value else f"under {steps[0]}"

    def _step(self, step: float) -> str:
        return f"{step:g}"


class Street(Number):
    description = "3 to 7"

    def parse(self, word: str) -> float:
        if not (number := re.fullmatch(r"([3-7])(?:rd|th)?", word.lower())):
            raise ValueError(f"'{word}' is not a street; they run from 3 to 7.")
        return int(number[1])


class Amount(Number):
    description = "money"

    def parse(self, word: str) -> int:
        try:
            return parse_money(re.sub(r"(?<!\d)\.(?=\d)", "0.", word))
        except ValueError as error:
            raise ValueError(f"{error}.") from None

    def label(self, value: int) -> Any:
        return super().label(value) if self.steps else plain(value)

    def _step(self, step: float) -> str:
        return plain(int(step))


class Stakes(Kind):
    description = "as in 0.50/1"

    def parse(self, word: str) -> tuple[int, int]:
        try:
            small, big = (Amount().parse(part.strip()) for part in re.split("[/-]", word))
        except ValueError:
            raise ValueError(f"'{word}' is not a small and a big bet, as in 0.50/1.") from None
        return small, big

    def compare(self, column: str, operator: str, value: tuple[int, int], bind: Bind) -> str:
        return f"{column} {operator} [{bind(value[1])}::bigint, {bind(value[0])}::bigint]"

    def label(self, value: Sequence[int]) -> str:
        return "-" if None in value else f"{plain(value[1])}/{plain(value[0])}"

    def place(self, value: Sequence[int | None]) -> Any:
        return [amount or 0 for amount in value]


class Rank(Kind):
    """Is kept as 2 to 14, with the ace as 1 in the games where it counts low."""

    description = "rank"
    operators = _ORDER

    def parse(self, word: str) -> int:
        letter = word.upper().replace("10", "T")
        if len(letter) != 1 or letter not in RANKS:
            raise ValueError(f"'{word}' is not a rank; they are 2 to 9, T, J, Q, K and A.")
        return RANKS.index(letter) + 2

    def compare(self, column: str, operator: str, value: int, bind: Bind) -> str:
        rank = bind(value)
        if value == ACE_HIGH:
            rank = f"if({_beside(column, 'game')} in {ACE_LOW_GAMES}, {ACE_LOW}, {rank})"
        return f"{column} {operator} {rank}"

    def label(self, value: int) -> str:
        return RANKS[value - 2]

    def place(self, value: int) -> int:
        return -value


def _beside(column: str, name: str) -> str:
    """Another column of the same table."""
    return f"{column.partition('.')[0]}.{name}"


@dataclass
class Word(Kind):
    description = "word"
    choices: Sequence[str]

    def parse(self, word: str) -> str:
        by_letters = {_letters(choice): choice for choice in self.choices}
        if _letters(word) not in by_letters:
            hint = suggestion(word, self.choices) or f" Choose from {listed(self.choices, 'or')}."
            raise ValueError(f"'{word}' is not one of its values.{hint}")
        return by_letters[_letters(word)]

    def place(self, value: str) -> int:
        return list(self.choices).index(value)


def _letters(word: str) -> str:
    """So that two-pair needs no quotes to mean "two pair"."""
    return re.sub(r"[\s,_-]", "", word.lower())


class OrderedWord(Word):
    """The choices run from least to most."""

    operators = _ORDER

    def compare(self, column: str, operator: str, value: str, bind: Bind) -> str:
        return f"{self.sortable(column, bind)} {operator} {bind(self.place(value) + 1)}"

    def sortable(self, column: str, bind: Bind) -> str:
        return f"list_position({bind(list(self.choices))}, {column})"


@dataclass
class Line(Kind):
    description = "as in check-raise"
    actions: Sequence[str]

    def parse(self, word: str) -> str:
        parts = re.findall(r"bring-?in|[^\s/-]+", word.lower()) or [word]
        return "-".join(Word(self.actions).parse(part) for part in parts)


class Currency(Kind):
    def parse(self, word: str) -> str:
        return word.upper() if len(word) == 3 else word.lower()


@dataclass
class When(Kind):
    """A value is a whole period, so that ``<= 2025-03`` includes all of March."""

    description = "date"
    operators = _ORDER
    # The unit that rows are grouped by, and how it is written.
    unit: str
    form: str

    def parse(self, word: str) -> Any:
        return parse_period(word)

    def compare(self, column: str, operator: str, value: Period, bind: Bind) -> str:
        time = column, self._zone_known(column)
        if operator in _EQUALITY:
            begun = value.is_from_sql(*time, value.start)
            within = f"({begun} and {value.is_before_sql(*time, value.end)})"
            return within if operator == "=" else f"not {within}"
        test = value.is_before_sql if "<" in operator else value.is_from_sql
        return test(*time, value.start if operator in ("<", ">=") else value.end)

    def group(self, column: str) -> str:
        return self._truncated(local_sql(column, self._zone_known(column)))

    def sortable(self, column: str, bind: Bind) -> str:
        return order_sql(column, self._zone_known(column))

    def label(self, value: int) -> str:
        return f"{moment_at(value):{self.form}}"

    def _zone_known(self, column: str) -> str:
        return _beside(column, "zone_known")

    def _truncated(self, local: str) -> str:
        return f"epoch_ms(date_trunc('{self.unit}', epoch_ms({local})))"


class Sitting(When):
    """A hand's column is on the user's clock already. What is compared is a row of the sittings."""

    def group(self, column: str) -> str:
        return self._truncated(column)

    def sortable(self, column: str, bind: Bind) -> str:
        return column

    def _zone_known(self, column: str) -> str:
        return _beside(column, "slot.zoned")


@dataclass
class Members(Kind):
    """A hand has any number of these. ``=`` asks if one is the value, and ``!=`` if none is."""

    description = "any of several"
    read: Callable[[str], str] = str

    def parse(self, word: str) -> str:
        return self.read(word)


_CARD_BITS, _MOST_CARDS = 6, 7
_GAME_NAMES = list(GAMES)


@dataclass
class Cards(Kind):
    """Is kept as one number: the game, then six bits for each card."""

    description = "cards, for ~"
    operators = ("~",)
    face_up: bool = False

    def parse(self, word: str) -> Any:
        return parse_pattern(word)

    def fitting(self, pattern: Any, codes: Ints) -> Ints:
        """Those of the codes whose cards fit the pattern."""
        fits, cards = np.zeros(len(codes), bool), unpack(codes)
        for number, (name, game) in enumerate(GAMES.items()):
            rows = codes >> _CARD_BITS * _MOST_CARDS == number
            if rows.any():
                down = 0 if self.face_up else game.hole_cards
                fits[rows] = pattern.matches(cards[rows], name, down=down)
        return np.asarray(codes[fits])

    def label(self, value: int) -> str:
        return str(spell_packed(np.array([value]))[0])


class SomeCards(tuple[str, ...]):
    """Cards or bare ranks, which a hand must have among its own, in any order."""

    _ONE = re.compile(rf"([{RANKS}])([CDHS]?)[\s,\[\]-]*")
    _SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHS" * 2, "\ufe0f")

    @classmethod
    def of(cls, text: str) -> "SomeCards":
        letters = text.strip(" []").upper().translate(cls._SUITS).replace("10", "T")
        names = [rank + suit.lower() for rank, suit in cls._ONE.findall(letters)]
        if cls._ONE.sub("", letters) or not 0 < len(names) <= _MOST_CARDS:
            raise ValueError(f"'{text}' is not up to seven cards or ranks, as in Js Jh or A23.")
        if twice := [name for name in names if name in NAMES and names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is named twice.")
        return cls(names)

    def matches(self, cards: CardRows, game: str, *, down: int) -> NDArray[np.bool_]:
        ranks = [name[0] for name in self]
        tests = [(cards >> 2 == RANKS.index(r)).sum(axis=1) >= ranks.count(r) for r in ranks]
        tests += [(cards == NAMES.index(name)).any(axis=1) for name in self if name in NAMES]
        return np.asarray(np.logical_and.reduce(tests))


class AnyOrder(Cards):
    description = "cards in any order, for ~"

    def parse(self, word: str) -> Any:
        return SomeCards.of(word)


def pack(cards: CardRows, games: Ints) -> Ints:
    codes = games.astype(np.int64)
    for place in range(_MOST_CARDS):
        codes <<= _CARD_BITS
        codes |= cards[:, place] if place < cards.shape[1] else HIDDEN
    return codes


def game_number(name: str) -> int:
    return _GAME_NAMES.index(name)


def spell_packed(codes: Ints) -> NDArray[np.str_]:
    """Without the hidden cards at the end, which need not have been dealt."""
    names = np.array([f"{name} " for name in NAMES], "U3")[unpack(codes)]
    return np.char.rstrip(names.view(f"U{3 * _MOST_CARDS}")[:, 0], "? ")


def unpack(codes: Ints) -> CardRows:
    shifts = _CARD_BITS * np.arange(_MOST_CARDS)[::-1]
    return np.asarray(codes[:, None] >> shifts & (1 << _CARD_BITS) - 1, np.int8)
