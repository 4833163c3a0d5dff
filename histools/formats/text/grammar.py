"""Parsing one line with Lark, once for each shape of line.

Lines that differ only in their digits, cards and players have the same shape, and their tokens
lie in the same places. Lark parses the first such line, and the rest are cut where it cut that.
"""

import re
from collections.abc import Callable, Hashable
from functools import cache
from operator import itemgetter

from lark import Lark, Token, UnexpectedInput

from histools.formats.text.names import MARKS

SECTIONS = ("head", "play", "summary", "other")
MAX_SHAPES = 20_000
_LONGEST_KEPT = 400
_WIDE_GAP = " " * 12

# The alias of the alternative that matched, and its tokens. An optional one that is absent is "".
Parse = tuple[str, tuple[str, ...]]
_Cut = Callable[[str], tuple[str, ...]]
_Plan = tuple[str, _Cut]

_CARD_LIST = re.compile(r"\[[ ,XH-]*(?:(?:[2-9TJQKA]|10)[cdhs][ ,XH-]*)+\]")
# With every rank as \x03 and every suit as \x04: how a line can end in one or two plain lists.
_RANKS_AND_SUITS = bytes.maketrans(b"23456789TJQKAcdhs", b"\x03" * 13 + b"\x04" * 4)
_LISTS = [b" ".join([b"\x03\x04"] * count) + b"]" for count in range(1, 8)]
_LAST_CARDS = {*_LISTS, *(first + b" [" + second for first in _LISTS for second in _LISTS)}
_ALIKE = bytes.maketrans(b"123456789" + "".join(MARKS).encode(), b"0" * 9 + b"\x0e" * len(MARKS))
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
# A player's cards, and then the words for them, which come in too many shapes to keep apart.
_BEFORE_WORDS = re.compile(
    r"([^\[\x0e-\x17]*[\x0e-\x17][^\[]*)(\[(?:[2-9TJQKA][cdhs] ?)+)"
    r"(\] (?:\(|(?:and lost|and won \S+) with ))[^ \x0e-\x17][^\x0e-\x17]*"
)


def _blank(cards: re.Match[str]) -> str:
    return "\x01" * len(cards[0])


class Grammar:
    def __init__(self, name: str) -> None:
        self.lark = Lark.open_from_package(
            "histools_grammars", f"{name}.lark", parser="lalr", start=[*SECTIONS, "seat"]
        )
        self.seat_line = re.compile(" *" + self.lark.get_terminal("SEAT_LINE").pattern.to_regexp())
        self.plans: dict[str, dict[Hashable, _Plan | None]] = {section: {} for section in SECTIONS}
        self.seat_spans: dict[bytes, _Cut] = {}

    def seat(self, line: str) -> tuple[str, ...] | None:
        """A seat line's number, name and stack. One that is absent is empty."""
        # The parts lie in the same places in all lines that differ only in their digits.
        shape = line.encode().translate(_DIGITS_ALIKE)
        cut = self.seat_spans.get(shape)
        if cut is None:
            match = self.seat_line.match(line)
            if match is None:
                return None
            cut = itemgetter(*(slice(*match.span(part)) for part in ("seat", "name", "stack")))
            if len(self.seat_spans) >= MAX_SHAPES:
                self.seat_spans.clear()
            if len(line) < _LONGEST_KEPT:
                self.seat_spans[shape] = cut
        return cut(line)

    def parse(self, section: str, line: str) -> Parse | None:
        """None if the grammar has no such line."""
        plans = self.plans[section]
        shape: Hashable
        if "[" in line:
            head, _, tail = line.partition("[")
            # Most such lines end in their cards, which is quicker to test for.
            if (ending := tail.encode().translate(_RANKS_AND_SUITS)) in _LAST_CARDS:
                shape = head.encode().translate(_ALIKE), ending
            elif plan := self._plan_before_words(section, line):
                return plan[0], plan[1](line)
            else:
                shape = _CARD_LIST.sub(_blank, line).encode().translate(_ALIKE)
        else:
            shape = line.encode().translate(_ALIKE)
        try:
            plan = plans[shape]
        except KeyError:
            plan = self._plan(section, line)
            if len(line) < _LONGEST_KEPT:
                _keep(plans, shape, plan)
        return None if plan is None else (plan[0], plan[1](line))

    def _plan_before_words(self, section: str, line: str) -> _Plan | None:
        """One plan for all lines that differ only in words which the grammar takes as TEXT."""
        parts = _BEFORE_WORDS.fullmatch(line) if len(line) < _LONGEST_KEPT else None
        if parts is None:
            return None
        plans = self.plans[section]
        shape = len(parts[2]), (parts[1] + parts[3]).encode().translate(_ALIKE)
        if shape not in plans:
            _keep(plans, shape, self._plan(section, line, text_from=parts.end(3)))
        return plans[shape]

    def parse_uncached(self, section: str, line: str) -> tuple[str, list[Token | None]] | None:
        # The lexer looks ahead from every space. Such a line is read once it has been squeezed.
        if _WIDE_GAP in line:
            return None
        try:
            tree = self.lark.parse(line, start=section)
        except UnexpectedInput:
            return None
        return str(tree.data), [t if isinstance(t, Token) else None for t in tree.children]

    def _plan(self, section: str, line: str, text_from: int = 0) -> _Plan | None:
        """With ``text_from``, there is a plan only if all the line from there on is one TEXT."""
        parsed = self.parse_uncached(section, line)
        if parsed is None:
            return None
        rule, tokens = parsed
        spans = [slice(token.start_pos, token.end_pos) if token else slice(0) for token in tokens]
        if text_from:
            last = tokens[-1] if tokens else None
            if not (last and last.type == "TEXT" and spans[-1].start <= text_from):
                return None
            spans[-1] = slice(spans[-1].start, None)
        if len(spans) > 1:
            return rule, itemgetter(*spans)
        return rule, lambda text: tuple([text[span] for span in spans])


def _keep(plans: dict[Hashable, _Plan | None], shape: Hashable, plan: _Plan | None) -> None:
    if len(plans) >= MAX_SHAPES:
        plans.clear()
    plans[shape] = plan


@cache
def load_grammar(name: str) -> Grammar:
    return Grammar(name)


def require_methods(reader: type, lark: Lark) -> None:
    """A reader has a method for each alias of its grammar. One that lacks any fails at once."""
    aliases = {str(rule.alias) for rule in lark.rules if rule.alias}
    if missing := sorted(alias for alias in aliases if not hasattr(reader, alias)):
        raise TypeError(f"{reader.__name__} has no method for {', '.join(missing)}")
