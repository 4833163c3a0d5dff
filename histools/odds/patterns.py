"""Card patterns, the one notation for searching and for ranges. See ``docs/odds.md``."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from numpy.typing import NDArray

from histools.cards import HIDDEN, RANKS, SUITS
from histools.errors import MistypedError
from histools.odds.matching import (
    Best,
    Either,
    Joined,
    Matcher,
    Named,
    Node,
    OneCard,
    Run,
    Weights,
    places,
    width,
)
from histools.odds.starts import CLASSES, Ints, Mask
from histools.odds.values import CARDS
from histools.text import suggestion

MAX_CHARACTERS, MAX_NESTING = 1_000, 6
DOWN = 2

# Each name, with the classes of starting hands that it stands for.
NAMED = {name: (name,) for name in CLASSES} | {
    family: tuple(name for name in CLASSES if name.startswith(family))
    for family in ("split pair", "buried pair", "three low", "two low")
}
_NAME_MARK = "\x0e"
_LONGEST_FIRST = sorted(NAMED, key=len, reverse=True)
_NAME_OR_LETTER = re.compile(
    "".join("(" + re.sub("[ ,-]+", r"[\\s,_-]*", name) + ")|" for name in _LONGEST_FIRST) + r"\S",
    re.IGNORECASE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ACE_HIGH_AND_LOW = (RANKS, RANKS[-1] + RANKS[:-1])


@dataclass(frozen=True)
class Pattern:
    text: str
    _root: Node = field(compare=False, repr=False)

    def matches(self, cards: NDArray[np.int8], game: str, *, down: int = DOWN) -> Mask:
        """Which rows fit. Each has up to seven cards in dealing order, ``down`` of them face down.

        A card that is hidden or not dealt fits only ``*``.
        """
        not_dealt = np.full(len(cards), HIDDEN, np.int8)
        columns = dict(enumerate(np.ascontiguousarray(cards.T)))
        by_place = {place: columns.get(place, not_dealt) for place in range(CARDS)}
        return Matcher(by_place, len(cards), game, down, whole=True).weights(self._root) > 0

    @cached_property
    def places(self) -> list[int]:
        """The places in a hand whose cards matter."""
        return sorted(places(self._root, 0, DOWN))

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights:
        """The weight of each holding, from 0 to 1, given its card at each place.

        While some of ``places`` are left out, this is the most that the weight can still be.
        """
        whole = cards.keys() >= set(self.places)
        return Matcher(cards, rows, game, DOWN, whole).weights(self._root)


def parse_ranges(ranges: Mapping[str, str] | None) -> dict[str, Pattern]:
    return {name: parse_pattern(text) for name, text in (ranges or {}).items()}


@lru_cache(maxsize=256)
def parse_pattern(text: str) -> Pattern:
    """Raises ``MistypedError`` at the first mistake."""
    if len(text) > MAX_CHARACTERS:
        message = f"A pattern may have at most {MAX_CHARACTERS:,} characters."
        raise MistypedError(text, MAX_CHARACTERS, message)
    _check_brackets(text)
    letters = list(_NAME_OR_LETTER.finditer(text))
    # Some other letters pass for k or s when case is ignored, and one is the mark itself.
    marked = "".join(_NAME_MARK if m.lastindex else re.sub("[^!-~]", "#", m[0]) for m in letters)
    try:
        tree = _parser().parse(marked)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        if token is not None and token.type == "$END":
            raise MistypedError(
                text, len(text), "A card is missing here, such as As, K or *."
            ) from None
        raise _unexpected(text, letters[error.pos_in_stream or 0]) from None
    try:
        return Pattern(text, _Builder(text, letters).transform(tree))
    except Exception as error:
        # Lark wraps whatever a transformer raises.
        raise getattr(error, "orig_exc", error) from None


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        "histools_grammars", "patterns.lark", parser="lalr", propagate_positions=True
    )


def _check_brackets(text: str) -> None:
    opened: list[int] = []
    for position, letter in enumerate(text):
        if letter in _CLOSERS:
            opened.append(position)
            if len(opened) > MAX_NESTING:
                raise MistypedError(
                    text, position, f"Brackets may nest {MAX_NESTING} deep at most."
                )
        elif letter in _CLOSERS.values() and not (
            opened and _CLOSERS[text[opened.pop()]] == letter
        ):
            raise MistypedError(text, position, f"This '{letter}' closes nothing.")
    if opened:
        raise MistypedError(text, opened[-1], f"This needs a '{_CLOSERS[text[opened[-1]]]}'.")


def _unexpected(text: str, found: re.Match[str]) -> MistypedError:
    position = found.start()
    for words in re.finditer(r"[^\W\d_][\w\s-]{3,}", text):
        is_here = words.start() <= position < words.end() and not found.lastindex
        if is_here and (hint := suggestion(words[0].strip(), NAMED)):
            message = f"No starting hand is named '{words[0].strip()}'.{hint}"
            return MistypedError(text, words.start(), message)
    before = text[:position].split(",")[-1]
    if "@" not in before and ("%" in before + text[position:].split(",")[0] or found.lastindex):
        hint = "Join a name or a percentage to other cards with ':', as in 20%:**Kh."
    elif "@" in before:
        hint = "A weight is a number that ends its alternative, as in AA@25,KK."
    elif found[0] in "ronXYZW":
        hint = f"Did you mean {found[0].swapcase()}? R, O and N are ranks; x, y, z and w are suits."
    else:
        hint = "Write cards as in As, K, *s, [9-Q], 7- or *."
    return MistypedError(text, position, f"'{found[0]}' does not belong here. {hint}")


class _Unpaired(NamedTuple):
    run: Run


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """From Lark's tree to the parts that match. Each method is a rule of the grammar."""

    def __init__(self, text: str, letters: list[re.Match[str]]) -> None:
        super().__init__()
        self._text, self._letters = text, letters

    def _mistake(self, place: int | None, message: str) -> MistypedError:
        return MistypedError(self._text, self._letters[place or 0].start(), message)

    def _share(self, number: Token) -> float:
        share = float(number.rstrip("%")) / 100
        if share > 1:
            raise self._mistake(number.start_pos, "A percentage is from 0 to 100.")
        return share

    def either(self, *options: tuple[Node, float]) -> Either:
        return Either(options)

    def weighted(self, node: Node, weight: Token | None) -> tuple[Node, float]:
        return node, 1.0 if weight is None else self._share(weight)

    def both(self, first: Node, second: Node) -> Joined:
        return _joined(first, second, wanted=True)

    def but(self, first: Node, second: Node) -> Joined:
        return _joined(first, second, wanted=False)

    def named(self, mark: Token) -> Named:
        number = self._letters[mark.start_pos or 0].lastindex or 0
        return Named(NAMED[_LONGEST_FIRST[number - 1]])

    def best(self, percent: Token) -> Best:
        return Best(self._share(percent))

    def group(self, _: Token, either: Either) -> Either:
        return either

    def unpaired(self, *items: OneCard | Either | _Unpaired) -> _Unpaired:
        return _Unpaired(_flattened(items))

    @v_args(meta=True)
    def run(self, meta: Any, items: list[OneCard | Either | _Unpaired]) -> Run:
        run = _flattened(tuple(items))
        groups = {n: item for n, item in enumerate(run.items) if isinstance(item, Either)}
        if width(run, 0, DOWN) > CARDS:
            raise self._mistake(meta.start_pos, "A hand has at most seven cards.")
        for number, group in groups.items():
            is_plain = len(group.options) == 1 and isinstance(group.options[0][0], Run)
            only_groups = len(run.items) == 1 and not is_plain
            if number == 1 and 0 not in groups:
                raise self._mistake(meta.start_pos, "Put both down cards in the parentheses.")
            if width(group, 0, 0) > DOWN and not only_groups:
                raise self._mistake(meta.start_pos, "Parentheses hold at most two down cards.")
        return run

    def card(self, choice: Token | tuple[Mask, Mask], suit: Token | None = None) -> OneCard:
        variables = "".join(
            part for part in (choice, suit) if isinstance(part, Token) and "VARIABLE" in part.type
        )
        fits = _fitting(choice if isinstance(choice, Token) else None, suit)
        if not isinstance(choice, Token):
            fits = choice[0] & fits[0], choice[1] & fits[1]
        return OneCard(None if fits[0].all() else fits, variables)

    def suited(self, suit: Token) -> OneCard:
        return self.card(Token("ANY", "*"), suit)

    def member(self, ranks: Token, suit: Token | None) -> tuple[Mask, Mask]:
        return _fitting(ranks, suit)

    def one_of(self, *members: tuple[Mask, Mask]) -> tuple[Mask, Mask]:
        ace_high, ace_low = np.logical_or.reduce(members)
        return ace_high, ace_low


def _joined(first: Node, second: Node, *, wanted: bool) -> Joined:
    chain = first if isinstance(first, Joined) else Joined(first, ())
    return Joined(chain.first, (*chain.others, (second, wanted)))


def _flattened(parts: tuple[OneCard | Either | _Unpaired, ...]) -> Run:
    items: list[OneCard | Either] = []
    unpaired = []
    for part in parts:
        if isinstance(part, _Unpaired):
            unpaired.append((len(items), len(items) + len(part.run.items)))
            items += part.run.items
        else:
            items.append(part)
    return Run(tuple(items), tuple(unpaired))


def _fitting(ranks: Token | None, suit: Token | None) -> tuple[Mask, Mask]:
    """Which of the 53 cards have these ranks and this suit, with the ace high and with it low."""
    cards = np.arange(HIDDEN + 1)
    ace_high = ace_low = np.ones(len(cards), bool)
    if ranks is not None and ranks.type in ("RANK", "SPAN", "BETWEEN"):
        word = ranks.upper().replace("10", "T")
        ace_high, ace_low = (np.isin(cards >> 2, _ranks(word, o)) for o in _ACE_HIGH_AND_LOW)
    if suit is not None and suit.type == "SUIT":
        suited = (cards & 3 == SUITS.index(suit.lower())) & (cards != HIDDEN)
        ace_high, ace_low = ace_high & suited, ace_low & suited
    return ace_high, ace_low


def _ranks(word: str, order: str) -> list[int]:
    """The ranks of ``7``, ``7-``, ``7+`` or ``7-Q``."""
    other_end = {"-": order[0], "+": order[-1]}.get(word[-1], word[-1])
    low, high = sorted(map(order.index, (word[0], other_end)))
    return [RANKS.index(rank) for rank in order[low : high + 1]]
