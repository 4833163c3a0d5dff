"""Parsing one line with Lark, once for each shape of line.

Lines that differ only in their digits, cards and players have the same shape, and their tokens
lie in the same places. Lark parses the first such line, and the rest are cut where it cut that.
"""

import re
from functools import cache

from lark import Lark, Token, UnexpectedInput

from histools.formats.names import MARKS

SECTIONS = ("head", "play", "summary")
MAX_SHAPES = 20_000

# The alias of the alternative that matched, and its tokens. An optional one that is absent is None.
Parse = tuple[str, list[str | None]]
_Plan = tuple[str, tuple[slice | None, ...]]

_CARD_LIST = re.compile(r"\[[ ,XH-]*(?:(?:[2-9TJQKA]|10)[cdhs][ ,XH-]*)+\]")
_LAST_CARDS = re.compile(r"(?:[2-9TJQKA][cdhs](?: |\] \[|\]\Z))+(?<=\])")
_NO_CARDS = bytes.maketrans(b"23456789TJQKAcdhs", b"x" * 17)
_ALIKE = bytes.maketrans(b"123456789" + "".join(MARKS).encode(), b"0" * 9 + b"\x0e" * len(MARKS))


def _blank(cards: re.Match[str]) -> str:
    return "\x01" * len(cards[0])


def _shape(line: str) -> bytes:
    if "[" in line:
        head, _, tail = line.partition("[")
        # Most such lines end in plain lists of cards, which is quicker to test for.
        if _LAST_CARDS.fullmatch(tail):
            return head.encode().translate(_ALIKE) + b"\x02" + tail.encode().translate(_NO_CARDS)
        line = _CARD_LIST.sub(_blank, line)
    return line.encode().translate(_ALIKE)


class Grammar:
    def __init__(self, name: str) -> None:
        self._lark = Lark.open_from_package(
            "histools_grammars", f"{name}.lark", parser="lalr", start=[*SECTIONS, "seat"]
        )
        self.seat_line = re.compile(" *" + self._lark.get_terminal("SEAT_LINE").pattern.to_regexp())
        self.plans: dict[str, dict[bytes, _Plan | None]] = {section: {} for section in SECTIONS}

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
        return plan and (plan[0], [span and line[span] for span in plan[1]])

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
        return rule, tuple(None if t is None else slice(t.start_pos, t.end_pos) for t in tokens)


@cache
def load_grammar(name: str) -> Grammar:
    return Grammar(name)
