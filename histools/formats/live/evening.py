"""Cutting a typed evening into hands, each with the heading that it needs to be read alone."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from histools.core.money import Money
from histools.formats import limits
from histools.formats.live import roster
from histools.formats.live.clauses import hand_line, parse
from histools.formats.live.grammar import uncommented
from histools.formats.live.heading import Chips, Heading, UndatedError, outside_a_hand
from histools.formats.live.script import (
    earlier_clock,
    given_number,
    quotation,
    read_again,
    words_of,
)
from histools.formats.live.signs import NEARLY_A_HAND
from histools.formats.live.slips import MistakeError
from histools.formats.live.tally import is_tally
from histools.formats.live.title import parts_of

_OPENS_EVENING = re.compile(
    r"(?i)[ >*•-]*+(?:new (?:evening|session)|club|venue|place|table|date"
    r"|(?:location|when|where)(?= ?:))\b"
)
_STAKES = {"limits": "Limits", "ante": "Ante", "bring_in": "Bring-in", "stacks": "Buy-in"}
_ALL_IN = re.compile(r"(?i)all[- ]?in")
_MOST_UNREAD = 10
_LINES_OF_PLAY = 200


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
    evening.play = "\n".join(lines[start : start + _LINES_OF_PLAY])
    yield from evening.between_hands(lines[:start], first_line, is_last=not starts)
    for start, end in pairwise([*starts, len(lines)]):
        is_last = end == len(lines)
        own = start + _length_of_hand(lines[start:end], evening.heading, is_last=is_last)
        yield evening.hand("\n".join(lines[start:own]), first_line + start)
        if own < end:
            yield from evening.between_hands(lines[own:end], first_line + own, is_last=is_last)


def _length_of_hand(lines: list[str], heading: Heading, *, is_last: bool) -> int:
    """A hand's text runs on to the next hand, or to the heading of another evening."""
    has_play = False
    for place, line in enumerate(lines[1:], 1):
        if has_play and _opens_evening(line):
            if not is_last or is_tally(lines[place:], heading):
                return _start_of_heading(lines, place, heading)
            break
        has_play |= bool(uncommented(line).strip()) and not _opens_evening(line)
    return len(lines)


def _length_of_tally(lines: list[str], heading: Heading, *, is_last: bool) -> int:
    """Of an evening with counts and no hands at the start of these lines, or else 0."""
    for place, line in enumerate(lines):
        if place and _opens_evening(line) and is_tally(lines[:place], heading):
            if is_last and all(_opens_evening(rest) or not rest.strip() for rest in lines[place:]):
                break
            # Before a hand, only a new day tells a finished evening from a corrected count.
            if is_last or any(_names_day(earlier) for earlier in lines[:place]):
                return _start_of_heading(lines, place, heading)
    return len(lines) if is_last and is_tally(lines, heading) else 0


def _start_of_heading(lines: list[str], place: int, heading: Heading) -> int:
    """It begins with the paragraph that has this line, unless a count is there."""
    first = place
    while first and lines[first - 1].strip() and _is_title_or_stakes(lines[first - 1], heading):
        first -= 1
    return first if first and not lines[first - 1].strip() else place


def _opens_evening(line: str) -> bool:
    return bool(_OPENS_EVENING.match(line)) or _names_day(line)


def _names_day(line: str) -> bool:
    with suppress(MistakeError):
        return bool(re.search(r"\d{4}|\d[/.]\d\d?[/.]\d", line)) and any(
            c.kind == "date" for c in Heading().clauses(line)
        )
    return False


def _is_title_or_stakes(line: str, heading: Heading) -> bool:
    try:
        clauses = parse(line, tuple(heading.players))
    except MistakeError:
        return not hand_line(line)
    return all(clause.kind in ("game", "limits", "ante", "bring_in") for clause in clauses)


def _lists_players(line: str) -> bool:
    """Whether the grammar takes the line for one that seats somebody."""
    with suppress(MistakeError):
        kinds = {
            clause.kind
            for clause in parse(line, ())
            if clause.one("NAME", "PLAYER", "QUOTED") or not clause.words
        }
        return not kinds.isdisjoint(("players", "seat", "stacks", "buy_ins", "join"))
    return False


def _listed(named: roster.Roster) -> str:
    entries = (f"{name} {stack.text}" if stack else name for name, stack in named)
    return f"Players: {', '.join(entries)}"


class _Evening:
    def __init__(self) -> None:
        self.heading = Heading()
        # The first hands' text, which tells names from other words.
        self.play = ""
        self._unread: list[str] = []
        # What the hands so far leave each player, where the text settles that.
        self._stacks: dict[str, Money] = {}
        self._last: tuple[tuple[str, str, str], int] | None = None
        self._clocks: dict[tuple[str, str, str], tuple[int, int]] = {}
        self._numbers: dict[tuple[str, ...], tuple[int, list[str]]] = {}

    def between_hands(self, lines: list[str], first_line: int, *, is_last: bool) -> Iterator[Cut]:
        """Reads a heading. It may follow evenings without hands, or hold play that is in none."""
        while length := _length_of_tally(lines, self.heading, is_last=is_last):
            self.heading.counted, self.heading.chips, self._stacks = {}, [], {}
            tally = self._outside("\n".join(lines[:length]).rstrip(), first_line)
            read_again(*tally, self.heading)
            yield tally
            lines, first_line = lines[length:], first_line + length
            if not lines:
                return
        first_play = self._read_heading(lines, first_line)
        if first_play is not None or is_last:
            stray = first_play or 0
            yield self._outside("\n".join(lines[stray:]), first_line + stray)

    def _read_heading(self, lines: list[str], first_line: int) -> int | None:
        """Returns the place of the first line of play, which belongs in no heading."""
        heading, first_play = self.heading, None
        evening, earlier = heading.evening, heading.counted
        counted = heading.counted = {}
        told = [
            (place, part)
            for place, line in enumerate(lines)
            for part in parts_of(line, tuple(heading.players))
        ]
        needs_players = not heading.players and not any(_lists_players(line) for _, line in told)
        rows = roster.in_rows(lines, self.play) if needs_players else {}
        for place, line in told:
            number, named = first_line + place, rows.get(place, [])
            try:
                if needs_players and not (rows or heading.players):
                    named = roster.in_sentence(line, self.play)
                if named:
                    heading.seat_all(named)
                    self._unread.append(quotation("Loose", number, _listed(named)))
                if self._read_line(number, line, is_roster=bool(named)) and first_play is None:
                    first_play = place
            except MistakeError as mistake:
                if named and not isinstance(mistake, UndatedError):
                    continue
                if not heading.spoil(number, line, mistake) and first_play is None:
                    self._unread.append(quotation("Unread", number, line))
        # One evening's closing count is not what the next starts with.
        if heading.evening == evening and heading.counted is counted:
            heading.counted = earlier | counted
        return first_play

    def _read_line(self, number: int, line: str, *, is_roster: bool) -> bool:
        """Returns whether it has play. What a roster says of its players has been taken."""
        told = map(outside_a_hand, self.heading.clauses(line))
        clauses = [each for each in told if not (is_roster and each.one("PLAYER"))]
        if taken := [c for c in clauses if c.one("LOOSE") and c.kind in _STAKES]:
            words = "; ".join(f"{_STAKES[c.kind]}: {c.words[0].text}" for c in taken)
            self._unread.append(quotation("Loose", number, words))
        self._unread += [
            quotation("Debt", number, c.words[0].text) for c in clauses if c.kind == "debt"
        ]
        settings = [clause for clause in clauses if clause.is_setting or clause.kind == "rake"]
        for clause in settings:
            self.heading.apply(clause)
        return any(clause not in settings and clause.kind != "antes" for clause in clauses)

    def _outside(self, text: str, line: int) -> Cut:
        return Cut(line, text[: limits.HAND_CHARACTERS + 1], "\n".join(self.heading.lines()))

    def hand(self, text: str, line: int) -> Cut:
        heading, text = self.heading, text.rstrip()[: limits.HAND_CHARACTERS + 1]
        opening = hand_line(text.partition("\n")[0])
        follows = self._last[1] if self._last and self._last[0] == heading.evening else 0
        number = int(opening.number or follows + 1) if opening else -1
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
        if opening and not opening.number:
            context.append(given_number(number))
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
