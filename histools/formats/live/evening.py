"""Cutting a typed evening into hands, each with the heading that it needs to be read alone."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from histools.core.money import Money
from histools.formats import limits
from histools.formats.live.clauses import MistakeError, hand_line, parse, uncommented
from histools.formats.live.heading import Chips, Heading
from histools.formats.live.script import earlier_clock, quotation, read_again, words_of
from histools.formats.live.signs import NEARLY_A_HAND

_OPENS_EVENING = re.compile(
    r"(?i)[ >*•-]*+(?:new (?:evening|session)|club|venue|place|table|date)\b"
)
_ALL_IN = re.compile(r"(?i)all[- ]?in")
_MOST_UNREAD = 10


class Cut(NamedTuple):
    line: int
    text: str
    context: str


def follow(stacks: dict[str, Money], changes: Iterable[Chips]) -> None:
    for kind, name, amount in changes:
        if amount is None:
            stacks.pop(name, None)
        elif kind == "count":
            stacks[name] = amount
        elif name in stacks:
            stacks[name] += amount


def cut(text: str, first_line: int) -> Iterator[Cut]:
    lines = text.split("\n")
    evening = _Evening()
    starts = [n for n, line in enumerate(lines) if hand_line(line) or NEARLY_A_HAND.match(line)]
    start = starts[0] if starts else len(lines)
    first_play = evening.read_heading(lines[:start], first_line)
    if first_play is not None or not starts:
        stray = first_play or 0
        yield evening.outside("\n".join(lines[stray:start]), first_line + stray)
    for start, end in pairwise([*starts, len(lines)]):
        own = start + _length_of_hand(lines[start:end], evening.heading, is_last=end == len(lines))
        yield evening.hand("\n".join(lines[start:own]), first_line + start)
        if (at := evening.read_heading(lines[own:end], first_line + own)) is not None:
            yield evening.outside("\n".join(lines[own + at : end]), first_line + own + at)


def _length_of_hand(lines: list[str], heading: Heading, *, is_last: bool) -> int:
    """A hand's text runs on to the next hand, or to the heading of another evening."""
    has_play = False
    for place, line in enumerate(lines[1:], 1):
        if has_play and not is_last and _opens_evening(line):
            # The heading begins with the paragraph that has this line, unless a count is there.
            first = place
            while lines[first - 1].strip() and _is_title_or_stakes(lines[first - 1], heading):
                first -= 1
            return place if lines[first - 1].strip() else first
        has_play |= bool(uncommented(line).strip()) and not _opens_evening(line)
    return len(lines)


def _opens_evening(line: str) -> bool:
    if _OPENS_EVENING.match(line):
        return True
    with suppress(MistakeError):
        return bool(re.search(r"\d{4}", line)) and any(
            c.kind == "date" for c in Heading().clauses(line)
        )
    return False


def _is_title_or_stakes(line: str, heading: Heading) -> bool:
    try:
        clauses = parse(line, tuple(heading.players))
    except MistakeError:
        return not hand_line(line)
    return all(clause.kind in ("game", "limits", "ante", "bring_in") for clause in clauses)


class _Evening:
    def __init__(self) -> None:
        self.heading = Heading()
        self._unread: list[str] = []
        # What the hands so far leave each player, where the text settles that.
        self._stacks: dict[str, Money] = {}
        self._last: tuple[tuple[str, str, str], int] | None = None
        self._clocks: dict[tuple[str, str, str], tuple[int, int]] = {}
        self._numbers: dict[tuple[str, ...], tuple[int, list[str]]] = {}

    def read_heading(self, lines: list[str], first_line: int) -> int | None:
        """Returns the place of the first line of play, which belongs in no heading."""
        heading, first_play = self.heading, None
        evening, earlier = heading.evening, heading.counted
        counted = heading.counted = {}
        for place, line in enumerate(lines):
            try:
                for clause in heading.clauses(line):
                    if clause.is_setting or clause.kind == "rake":
                        heading.apply(clause)
                    elif first_play is None and clause.kind != "antes":
                        first_play = place
            except MistakeError as mistake:
                if not heading.spoil(first_line + place, line, mistake) and first_play is None:
                    self._unread.append(quotation("Unread", first_line + place, line))
        # One evening's closing count is not what the next starts with.
        if heading.evening == evening and heading.counted is counted:
            heading.counted = earlier | counted
        return first_play

    def outside(self, text: str, line: int) -> Cut:
        return Cut(line, text[: limits.HAND_CHARACTERS + 1], "\n".join(self.heading.lines()))

    def hand(self, text: str, line: int) -> Cut:
        heading, text = self.heading, text.rstrip()[: limits.HAND_CHARACTERS + 1]
        opening = hand_line(text.partition("\n")[0])
        number = int(opening.number) if opening else -1
        follow(self._stacks, heading.chips)
        if self._last and self._last != (heading.evening, number - 1):
            self._stacks = dict(heading.counted)
        if _ALL_IN.search(text):
            uncounted = {
                n: s for n, s in self._stacks.items() if n not in heading.counted and s > 0
            }
            heading.reckoned = uncounted | heading.reckoned
        context = [
            *heading.lines(),
            *self._unread[:_MOST_UNREAD],
            *self._repeats(number, line, text),
        ]
        context += [quotation("Faulty", *spoilt) for spoilt in sorted({*heading.spoilt.values()})]
        if opening and opening.clock:
            self._clocks[heading.evening] = opening.clock
        elif clock := self._clocks.get(heading.evening):
            context.append(earlier_clock(clock))
        self._unread, heading.chips, self._last = [], [], (heading.evening, number)

        script = read_again(line, text, "\n".join(context), heading)
        follow(self._stacks, script.before)
        seated = {seat.name for seat in script.hand.seats} or set(self._stacks)
        self._stacks = {
            name: stack + script.nets.get(name, 0)
            for name, stack in self._stacks.items()
            if name in script.nets or name not in seated
        }
        follow(self._stacks, script.after)
        return Cut(line, text, script.hand.context)

    def _repeats(self, number: int, line: int, text: str) -> list[str]:
        """The same hand twice is a copy, but two hands under one number are a mistake."""
        words = words_of(text)
        first_line, first = self._numbers.setdefault(
            (*self.heading.evening, str(number)), (line, words)
        )
        is_clash = first != words and self.heading.date is not None
        return [quotation("Same number as", first_line, "")] if is_clash else []
