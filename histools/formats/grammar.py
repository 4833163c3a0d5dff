"""Parsing one line with Lark, once for each shape of line.

Lines that differ only in their digits, cards and players have the same shape, and their tokens
lie in the same places. Lark parses the first such line, and the rest are cut where it cut that.
"""

import re
from collections.abc import Callable, Hashable
from functools import cache
from operator import itemgetter

from lark import Lark, Token, UnexpectedInput

from histools.formats.names import MARKS

SECTIONS = ("head", "play", "summary", "other")
MAX_SHAPES = 20_000

# The alias of the alternative that matched, and its tokens. An optional one that is absent is "".
Parse = tuple[str, tuple[str, ...]]
_Plan = tuple[str, Callable[[str], tuple[str, ...]]]

_CARD_LIST = re.compile(r"\[[ ,XH-]*(?:(?:[2-9TJQKA]|10)[cdhs][ ,XH-]*)+\]")
# With every rank as \x03 and every suit as \x04: how a line can end in one or two plain lists.
_RANKS_AND_SUITS = bytes.maketrans(b"23456789TJQKAcdhs", b"\x03" * 13 + b"\x04" * 4)
_LISTS = [b" ".join([b"\x03\x04"] * count) + b"]" for count in range(1, 8)]
_LAST_CARDS = {*_LISTS, *(first + b" [" + second for first in _LISTS for second in _LISTS)}
_ALIKE = bytes.maketrans(b"123456789" + "".join(MARKS).encode(), b"0" * 9 + b"\x0e" * len(MARKS))


def _blank(cards: re.Match[str]) -> str:
    return "\x01" * len(cards[0])


def _shape(line: str) -> Hashable:
    if "[" in line:
        head, _, tail = line.partition("[")
        # Most such lines end in their cards, which is quicker to test for.
        if (ending := tail.encode().translate(_RANKS_AND_SUITS)) in _LAST_CARDS:
            return head, ending
        line = _CARD_LIST.sub(_blank, line)
    return line.encode().translate(_ALIKE)


class Grammar:
    def __init__(self, name: str) -> None:
        self._lark = Lark.open_from_package(
            "histools_grammars", f"{name}.lark", parser="lalr", start=[*SECTIONS, "seat"]
        )
        self.seat_line = re.compile(" *" + self._lark.get_terminal("SEAT_LINE").pattern.to_regexp())
        self.plans: dict[str, dict[Hashable, _Plan | None]] = {section: {} for section in SECTIONS}

    def parse(self, section: str, line: str) -> Parse | None:
        """None if the grammar has no such line."""
        shape = _shape(line)
        plans = self.plans[section]
        try:
            plan = plans[shape]
        except KeyError:
            if len(plans) >= MAX_SHAPES:
                plans.clear()
            plan = self._plan(section, line)
            if len(line) < 400:
                plans[shape] = plan
        return plan and (plan[0], plan[1](line))

    def parse_uncached(self, section: str, line: str) -> tuple[str, list[Token | None]] | None:
        try:
            tree = self._lark.parse(line, start=section)
        except UnexpectedInput:
            return None
        return str(tree.data), [t if isinstance(t, Token) else None for t in tree.children]

    def _plan(self, section: str, line: str) -> _Plan | None:
        parsed = self.parse_uncached(section, line)
        if parsed is None:
            return None
        rule, tokens = parsed
        spans = [slice(token.start_pos, token.end_pos) if token else slice(0) for token in tokens]
        if len(spans) > 1:
            return rule, itemgetter(*spans)
        return rule, lambda text: tuple([text[span] for span in spans])


@cache
def load_grammar(name: str) -> Grammar:
    return Grammar(name)
