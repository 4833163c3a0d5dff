"""The head and the seats, which a site writes alike around every game."""

import re
from functools import cached_property
from operator import attrgetter

from histools.core.events import Ante
from histools.core.findings import UnreadableError
from histools.core.model import Hand, Seat
from histools.core.money import PLAY, parse_money
from histools.formats import limits
from histools.formats.assembly.checks import (
    bad_line,
    check_seats,
    check_size,
    cut_short,
    disagree,
    restate,
)
from histools.formats.text import endings, headers
from histools.formats.text.grammar import Grammar, load_grammar, require_methods
from histools.formats.text.statements import Asides, HeadFact
from histools.formats.text.tags import untagged

_MAX_HEAD_LINES = 40
_LONGEST_HEAD_LINE = 1000
_BY_NUMBER = attrgetter("number")
_STUD = re.compile(r"(?i)stud\b|razz|7card")
_LIKE_A_SEAT = re.compile(r" *Seat[ +]+\d+ ?[:\[-]")


class Frame:
    """Each head line goes to the method that its alias names, with the hand to fill in.

    A method may return a HeadFact, to be held against the hand once all of it is read.
    """

    grammar_name: str

    @cached_property
    def grammar(self) -> Grammar:
        grammar = load_grammar(self.grammar_name)
        require_methods(type(self), grammar.lark)
        return grammar

    # Head lines that many sites share

    def number(self, hand: Hand, hand_id: str) -> None:
        hand.hand_id = hand_id

    def started(self, hand: Hand, date: str, clock: str) -> None:
        headers.set_time(hand, date, clock)

    def table(self, hand: Hand, name: str, size: str = "", funds: str = "") -> None:
        name = name.strip()
        hand.table = name[1:-1] if name[0] in "'‘’" and name[-1] in "'’" else name
        self.table_size(hand, size)
        if funds and "play" in funds.lower() and not hand.tournament:
            hand.currency = PLAY

    def table_of(self, hand: Hand, name: str, funds: str) -> None:
        self.table(hand, name, funds=funds)

    def table_size(self, hand: Hand, size: str) -> None:
        if size:
            hand.table_size = headers.count(size)

    def player_count(self, hand: Hand, count: str, size: str = "") -> HeadFact:
        self.table_size(hand, size)
        return HeadFact("restate_count", (count,))

    def restate_count(self, hand: Hand, line: int, count: str) -> None:
        antes = sum(type(event) is Ante for _, event in hand.events)
        if not antes <= headers.count(count) <= len(hand.seats):
            message = f"this counts {count} players, but {len(hand.seats)} sit and {antes} ante"
            disagree(hand, line, message)

    def table_fact(self, hand: Hand) -> None:
        """A line that tells nothing that the seats do not."""

    def disagree(self, hand: Hand, line: int, message: str) -> None:
        disagree(hand, line, message)

    def restate_number(self, hand: Hand, line: int, hand_id: str) -> None:
        restate(hand, line, "the hand's number", hand.hand_id, hand_id)

    def order_seats(self, hand: Hand) -> None:
        hand.seats.sort(key=_BY_NUMBER)

    # Reading

    def read_head(self, hand: Hand, lines: list[str], facts: Asides) -> int:
        """Returns the index of the first seat line."""
        unknown: list[int] = []
        for index, line in enumerate(lines):
            if len(line) > limits.LINE_CHARACTERS:
                check_size(hand, lines)
            if index and "eat" in line and self._is_seat(line):
                break
            if not self._read_head_line(hand, hand.line + index, line, facts):
                unknown.append(index)
                # A header may be past reading, and still plainly be of another game.
                if hand.game is None and len(unknown) < 3 and _is_of_another_game(line):
                    hand.other_game = True
            if len(unknown) > _MAX_HEAD_LINES or index == len(lines) - 1:
                raise _no_seats(hand, unknown)
        if hand.game is None and not hand.other_game:
            message = "this header is damaged, or from an unknown site or language"
            raise bad_line(hand.line + (unknown or [0])[0], message)
        for i in unknown:
            endings.pass_over(hand, hand.line + i, lines[i])
        return index

    def _read_head_line(self, hand: Hand, number: int, line: str, facts: Asides) -> bool:
        """False if the line is not understood, even without a tag."""
        line = " ".join(line.split())
        if not line:
            return True
        refusal: str | None = None
        try:
            if self._apply(hand, number, line, facts):
                return True
        except headers.UnknownGameError as unknown:
            # A tag that follows the game is at first taken for part of its name.
            refusal = str(unknown)
        except ValueError as error:
            raise bad_line(number, str(error)) from None
        for rest, tag in untagged(line):
            try:
                if self._apply(hand, number, rest, facts):
                    endings.pass_over(hand, number, tag, is_tag=True)
                    return True
            except ValueError:
                continue
        if refusal:
            raise bad_line(number, refusal)
        return False

    def _apply(self, hand: Hand, number: int, line: str, facts: Asides) -> bool:
        parsed = self.grammar.parse("head", line) if len(line) <= _LONGEST_HEAD_LINE else None
        if parsed and (fact := getattr(self, parsed[0])(hand, *parsed[1])):
            facts.append((number, fact))
        return bool(parsed)

    def read_seats(self, hand: Hand, lines: list[str], index: int) -> int:
        """Returns the index of the line after the seats."""
        grammar, seats = self.grammar, hand.seats
        end = index
        for line in lines[index : index + 6 * limits.SEATS]:
            index += 1
            seat = grammar.seat(line) if len(line) <= limits.LINE_CHARACTERS else None
            if seat is None and "Seat" in line:
                seat, tag = self._tagged_seat(line)
                if seat is not None:
                    endings.pass_over(hand, hand.line + index - 1, tag, is_tag=True)
            if seat is not None:
                number, name, stack = seat
                try:
                    if stack:
                        seats.append(Seat(int(number), name.rstrip(), parse_money(stack)))
                except ValueError as error:
                    raise bad_line(hand.line + index - 1, str(error)) from None
                end = index
            elif line.strip():
                # One stray line need not end the list.
                after = "\n".join(lines[index : index + 2]).lstrip()
                if not (after.startswith("Seat") and grammar.seat(after[:200].split("\n")[0])):
                    break
                if not self.grammar.parse("play", line[: limits.LINE_CHARACTERS]):
                    endings.pass_over(hand, hand.line + index - 1, line)
        self.order_seats(hand)
        if end < len(lines):
            check_seats(hand)
        return end

    def _is_seat(self, line: str) -> bool:
        return self.grammar.seat(line) is not None or self._tagged_seat(line)[0] is not None

    def _tagged_seat(self, line: str) -> tuple[tuple[str, ...] | None, str]:
        if _LIKE_A_SEAT.match(line):
            for rest, tag in untagged(line):
                if seat := self.grammar.seat(rest):
                    return seat, tag
        return None, ""


def _is_of_another_game(line: str) -> bool:
    return bool(headers.OTHER_GAME.search(line)) and not _STUD.search(line)


def _no_seats(hand: Hand, unknown: list[int]) -> UnreadableError:
    if len(unknown) < 3:
        return cut_short(hand.last_line, "the hand stops before its seats")
    message = (
        "no seat list is found; if the history is in another language, have it written in English"
    )
    return UnreadableError("syntax/language", hand.line + unknown[0], message)
