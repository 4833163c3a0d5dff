"""Card patterns, the one notation for searching and for ranges. See ``docs/reference/odds.md``."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from numpy.typing import NDArray

from histools.core.cards import HIDDEN, RANKS, SUITS
from histools.core.errors import MistypedError
from histools.core.text import suggestion
from histools.odds.evaluator import CARDS
from histools.odds.ranges.matcher import (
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
from histools.odds.ranges.spans import ACE_RULES, Span, span_at
from histools.odds.ranges.starts import CLASSES, Ints, Mask

MAX_CHARACTERS, MAX_NESTING = 1_000, 6
DOWN = 2
# The most ways that the spans of one run of cards may come to.
_MOST_STEPS = 200

# Each name, with the classes of starting hands that it stands for.
NAMED = {name: (name,) for name in CLASSES} | {
    family: tuple(name for name in CLASSES if name.startswith(family))
    for family in ("split pair", "buried pair", "three low", "two low")
}
_NAME_MARK, _SPAN_MARK = "\x0e", "\x0f"
_LONGEST_FIRST = sorted(NAMED, key=len, reverse=True)
_NAME_OR_LETTER = re.compile(
    "".join("(" + re.sub("[ ,-]+", r"[\\s,_-]*", name) + ")|" for name in _LONGEST_FIRST) + r"\S",
    re.IGNORECASE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_Fits = tuple[Mask, ...]


@dataclass(frozen=True)
class Pattern:
    text: str
    root: Node = field(compare=False, repr=False)

    def matches(self, cards: NDArray[np.int8], game: str, *, down: int = DOWN) -> Mask:
        """Which rows fit. Each has up to seven cards in dealing order, ``down`` of them face down.

        A card that is hidden or not dealt fits only ``*``.
        """
        not_dealt = np.full(len(cards), HIDDEN, np.int8)
        columns = dict(enumerate(np.ascontiguousarray(cards.T)))
        by_place = {place: columns.get(place, not_dealt) for place in range(CARDS)}
        return Matcher(by_place, len(cards), game, down, whole=True).weights(self.root) > 0

    @cached_property
    def places(self) -> list[int]:
        """The places in a hand whose cards matter."""
        return sorted(places(self.root, 0, DOWN))

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights:
        """The weight of each holding, from 0 to 1, given its card at each place.

        While some of ``places`` are left out, this is the most that the weight can still be.
        """
        whole = cards.keys() >= set(self.places)
        return Matcher(cards, rows, game, DOWN, whole).weights(self.root)


def parse_ranges(ranges: Mapping[str, str] | None) -> dict[str, Pattern]:
    return {name: parse_pattern(text) for name, text in (ranges or {}).items()}


@lru_cache(maxsize=256)
def parse_pattern(text: str) -> Pattern:
    """Raises ``MistypedError`` at the first mistake."""
    if len(text) > MAX_CHARACTERS:
        message = f"A pattern may have at most {MAX_CHARACTERS:,} characters."
        raise MistypedError(text, MAX_CHARACTERS, message)
    _check_brackets(text)
    letters, spans = _letters(text)
    marked = "".join(_SPAN_MARK if n in spans else _marked(m) for n, m in enumerate(letters))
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
        return Pattern(text, _Builder(text, letters, spans).transform(tree))
    except Exception as error:
        # Lark wraps whatever a transformer raises.
        raise getattr(error, "orig_exc", error) from None


def _letters(text: str) -> tuple[list[re.Match[str]], dict[int, Span]]:
    """Where each letter, name or span begins; and the spans, by their places among those."""
    letters: list[re.Match[str]] = []
    spans, position, in_list = {}, 0, False
    while letter := _NAME_OR_LETTER.search(text, position):
        try:
            span = None if letter.lastindex or in_list else span_at(text, letter.start())
        except ValueError as error:
            raise MistypedError(text, letter.start(), str(error)) from None
        if span:
            spans[len(letters)] = span
        elif letter[0] in "[]":
            in_list = letter[0] == "["
        letters.append(letter)
        position = span.end if span else letter.end()
    return letters, spans


def _marked(letter: re.Match[str]) -> str:
    """Some other letters pass for k or s when case is ignored, and two are the marks themselves."""
    return _NAME_MARK if letter.lastindex else re.sub("[^!-~]", "#", letter[0])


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
        hint = "Write cards as in As, K, *s, [9-Q], 7-, QQ+ or *."
    return MistypedError(text, position, f"'{found[0]}' does not belong here. {hint}")


class _Steps(NamedTuple):
    """A span of several cards: those of each step, of which a hand must fit one."""

    options: list[tuple[OneCard, ...]]


class _Unpaired(NamedTuple):
    parts: tuple["_Part", ...]


_Part = OneCard | Either | _Steps | _Unpaired


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """From Lark's tree to the parts that match. Each method is a rule of the grammar."""

    def __init__(self, text: str, letters: list[re.Match[str]], spans: dict[int, Span]) -> None:
        super().__init__()
        self._text, self._letters, self._spans = text, letters, spans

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

    def unpaired(self, *parts: _Part) -> _Unpaired:
        return _Unpaired(parts)

    def span(self, mark: Token) -> OneCard | _Steps:
        steps, suits, _ = self._spans[mark.start_pos or 0]
        if len(suits) == 1:
            return _of_ranks(["".join(own) for own in steps], suits[0])
        return _Steps(
            [
                tuple(
                    _of_ranks([rank * (ranks in own) for own in steps], suit)
                    for rank, suit in zip(ranks, suits, strict=True)
                )
                for ranks in dict.fromkeys(chain(*steps))
            ]
        )

    @v_args(meta=True)
    def run(self, meta: Any, parts: list[_Part]) -> Run | Either:
        if _ways(parts) > _MOST_STEPS:
            raise self._mistake(meta.start_pos, "These spans make too many hands; use fewer.")
        run, *others = _runs(parts)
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
        return Either(tuple((each, 1.0) for each in (run, *others))) if others else run

    def card(self, choice: Token | _Fits, suit: Token | None = None) -> OneCard:
        variables = "".join(
            part for part in (choice, suit) if isinstance(part, Token) and "VARIABLE" in part.type
        )
        fits = _fitting(choice if isinstance(choice, Token) else None, suit)
        if not isinstance(choice, Token):
            fits = tuple(map(np.logical_and, choice, fits))
        return OneCard(None if fits[0].all() else fits, variables)

    def suited(self, suit: Token) -> OneCard:
        return self.card(Token("ANY", "*"), suit)

    def member(self, ranks: Token, suit: Token | None) -> _Fits:
        return _fitting(ranks, suit)

    def one_of(self, *members: _Fits) -> _Fits:
        return tuple(np.logical_or.reduce(members))


def _joined(first: Node, second: Node, *, wanted: bool) -> Joined:
    so_far = first if isinstance(first, Joined) else Joined(first, ())
    return Joined(so_far.first, (*so_far.others, (second, wanted)))


def _ways(parts: Sequence[_Part]) -> int:
    inner = (_ways(part.parts) for part in parts if isinstance(part, _Unpaired))
    return prod(inner) * prod(len(part.options) for part in parts if isinstance(part, _Steps))


def _runs(parts: Sequence[_Part]) -> list[Run]:
    """One for each way to take a step of every span."""
    return list(map(_end_to_end, product(*map(_runs_of, parts))))


def _runs_of(part: _Part) -> list[Run]:
    match part:
        case _Steps():
            return [Run(cards, ()) for cards in part.options]
        case _Unpaired():
            return [Run(run.items, ((0, len(run.items)),)) for run in _runs(part.parts)]
    return [Run((part,), ())]


def _end_to_end(runs: Sequence[Run]) -> Run:
    items: list[OneCard | Either] = []
    unpaired = []
    for run in runs:
        unpaired += [(len(items) + first, len(items) + end) for first, end in run.unpaired]
        items += run.items
    return Run(tuple(items), tuple(unpaired))


def _fitting(ranks: Token | None, suit: Token | None) -> _Fits:
    fits = tuple(np.ones(HIDDEN + 1, bool) for _ in ACE_RULES)
    if ranks is not None and ranks.type in ("RANK", "SPAN", "BETWEEN"):
        word = ranks.upper().replace("10", "T")
        fits = tuple(_has_rank(_ranks(word, order)) for order in ACE_RULES)
    return _suited(fits, suit or "")


def _of_ranks(ranks: Sequence[str], suit: str) -> OneCard:
    """With the ranks that it may have under each of ``ACE_RULES``."""
    return OneCard(_suited(tuple(map(_has_rank, ranks)), suit), "" if suit in SUITS else suit)


def _has_rank(ranks: str) -> Mask:
    return np.isin(np.arange(HIDDEN + 1) >> 2, [RANKS.index(rank) for rank in ranks])


def _suited(fits: _Fits, suit: str) -> _Fits:
    """A variable fits any suit."""
    if not suit or suit.lower() not in SUITS:
        return fits
    cards = np.arange(HIDDEN + 1)
    return tuple(own & (cards & 3 == SUITS.index(suit.lower())) & (cards != HIDDEN) for own in fits)


def _ranks(word: str, order: str) -> str:
    """The ranks of ``7``, ``7-``, ``7+`` or ``7-Q``."""
    other_end = {"-": order[0], "+": order[-1]}.get(word[-1], word[-1])
    low, high = sorted(map(order.index, (word[0], other_end)))
    return order[low : high + 1]
