"""Reading a hand of any text format, line by line: head, seats, play, summary."""

import re
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import cast

from histools.cards import HIDDEN
from histools.findings import UnreadableError
from histools.formats import endings, headers, limits, names
from histools.formats.checks import bad_line, check_seats, check_size, cut_short
from histools.formats.grammar import Grammar, load_grammar
from histools.formats.ledger import Draft, Drafts, Ledger
from histools.formats.splitting import Piece
from histools.formats.statements import SUMMARY, Signal, Statements
from histools.formats.street_numbering import count_streets
from histools.model import Ante, Deal, Hand, Return, Seat, StatedPot, Street
from histools.money import parse_money

MAX_LINES = 50_000
_MAX_HEAD_LINES = 40
_BY_NUMBER = attrgetter("number")

_QUOTED = re.compile(r"^[> ]*> ?", re.MULTILINE)


class TextReader(Statements):
    """A site's reader adds methods for its head lines, and ``finish`` for its quirks."""

    grammar_name: str
    # The kind of statement without which the history is cut short.
    closing: type = StatedPot
    summary_lists_every_seat = True

    def __init__(self) -> None:
        self.lines: dict[str, dict[str, Draft | Signal]] = {"play": {}, "summary": {}}

    @cached_property
    def grammar(self) -> Grammar:
        return load_grammar(self.grammar_name)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        """Turn the statements into ``hand.events``."""
        Ledger(hand, drafts)

    # Head lines that many sites share

    def number(self, hand: Hand, hand_id: str) -> None:
        hand.hand_id = hand_id

    def started(self, hand: Hand, date: str, clock: str) -> None:
        headers.set_time(hand, date, clock)

    def table(self, hand: Hand, name: str, play_money: str = "") -> None:
        name = name.strip()
        hand.table = name[1:-1] if name[0] in "'‘’" and name[-1] in "'’" else name
        if play_money and not hand.tournament:
            hand.currency = "play"

    def table_fact(self, hand: Hand) -> None:
        """A line that tells nothing that the seats do not."""

    # Reading

    def read(self, piece: Piece, hand: Hand) -> None:
        text = _QUOTED.sub("", piece.text) if piece.text[0] in "> " else piece.text
        lines = text.rstrip().split("\n")
        index = self._read_head(hand, lines)
        if hand.other_game:
            return
        index = self._read_seats(hand, lines, index)
        if len(text) > limits.LINE_CHARACTERS:
            check_size(hand, lines[: endings.own_lines(hand, lines)])
        drafts, unknown, end = self._read_body(hand, lines, index)
        if unknown and (orphan := self._find_orphan(hand, lines, drafts, unknown)):
            lines, piece = lines[:orphan], piece._replace(ends_file=False)
            hand.text = "\n".join(lines).rstrip()
            drafts, unknown, end = self._read_body(hand, lines, index)
        closed = next((n for n, draft in drafts[::-1] if type(draft) is self.closing), None)
        if unknown or closed is None or piece.ends_file:
            body = endings.Body(lines, drafts, unknown, closed, end)
            end = endings.check_ending(
                hand, body, piece, self.closing, self.summary_lists_every_seat
            )
        if end < hand.line + len(lines) - 1 or text is not piece.text:
            hand.text = "\n".join(lines[: end - hand.line + 1]).rstrip()

        self.finish(hand, count_streets(drafts) if hand.game == "stud5" else drafts)
        if hand.hero is None and not hand.anonymous:
            hand.hero = _hero(hand)

    def _find_orphan(self, hand: Hand, lines: list[str], drafts: Drafts, unknown: list[int]) -> int:
        """Where a hand without a recognisable first line follows this one, or else 0."""
        closed = next((n for n, draft in drafts if type(draft) is self.closing), hand.last_line)
        for start in (number - hand.line for number in unknown if number > closed):
            # Unlike a summary's seats, a seat list is followed by the antes.
            seats = [line for line in lines[start:] if self.grammar.seat_line.match(line[:200])]
            has_antes = any("ante" in line.lower() for line in lines[start:])
            return start if len(seats) >= 2 and has_antes else 0
        return 0

    def _read_head(self, hand: Hand, lines: list[str]) -> int:
        """Returns the index of the first seat line."""
        unknown: list[int] = []
        for index, line in enumerate(lines):
            if len(line) > limits.LINE_CHARACTERS:
                check_size(hand, lines)
            if index and "Seat" in line and self.grammar.seat_line.match(line):
                break
            parsed = self.grammar.parse("head", " ".join(line.split()))
            if parsed:
                try:
                    getattr(self, parsed[0])(hand, *parsed[1])
                except ValueError as error:
                    raise bad_line(hand.line + index, str(error)) from None
            elif line.strip():
                unknown.append(index)
                # Other games' headers come in more forms than a stud grammar needs to know.
                if hand.game is None and len(unknown) < 3 and headers.OTHER_GAME.search(line):
                    hand.other_game = True
            if hand.other_game:
                return index
            if len(unknown) > _MAX_HEAD_LINES or index == len(lines) - 1:
                raise _no_seats(hand, unknown)
        if hand.game is None:
            message = "this header is damaged, or from an unknown site or language"
            raise bad_line(hand.line + (unknown or [0])[0], message)
        for i in unknown:
            endings.pass_over(hand, hand.line + i, lines[i])
        return index

    def _read_seats(self, hand: Hand, lines: list[str], index: int) -> int:
        """Returns the index of the line after the seats."""
        is_seat, seats = self.grammar.seat_line.match, hand.seats
        end = index
        for line in lines[index : index + 6 * limits.SEATS]:
            index += 1
            if len(line) <= limits.LINE_CHARACTERS and (match := is_seat(line)):
                number, name, stack = match.group("seat", "name", "stack")
                try:
                    seats.append(Seat(int(number), name.rstrip(), parse_money(stack)))
                except ValueError as error:
                    raise bad_line(hand.line + index - 1, str(error)) from None
                end = index
            elif line.strip():
                # One stray line need not end the list.
                following = "\n".join(lines[index : index + 2]).lstrip()
                if not following.startswith("Seat") or not is_seat(following[:200].split("\n")[0]):
                    break
                if not self.grammar.parse("play", line[: limits.LINE_CHARACTERS]):
                    endings.pass_over(hand, hand.line + index - 1, line)
        seats.sort(key=_BY_NUMBER)
        if end < len(lines):
            check_seats(hand)
        return end

    def _read_body(self, hand: Hand, lines: list[str], start: int) -> tuple[Drafts, list[int], int]:
        """The statements, the lines that are not understood, and the last line that is."""
        marks = names.longest_first(*[seat.name for seat in hand.seats])
        marked = names.mark_all("\n".join(lines[start:]), marks).split("\n")
        first, section, unknown, idle = hand.line + start, "play", [], set()
        # Most lines are known. Only the gaps between them need any work.
        statements = [*map(self.lines[section].get, marked), None]
        index = statements.index(None)
        while index < len(marked):
            try:
                statement = self._statement(section, marked[index])
            except ValueError:
                statement = None
            if statement is None and marked[index].strip():
                statement = self._with_care(section, lines[start + index], marks, first + index)
                if statement is None:
                    unknown.append(first + index)
            if statement is None:
                idle.add(first + index)
            elif statement is SUMMARY:
                section = "summary"
                statements[index + 1 : -1] = map(self.lines[section].get, marked[index + 1 :])
            statements[index] = statement
            index = statements.index(None, index + 1)
        last = first + len(marked) - 1
        while last in idle:
            last -= 1
        drafts = compress(enumerate(statements, first), statements)
        return cast(Drafts, list(drafts)), unknown, last

    def _statement(self, section: str, line: str) -> Draft | Signal | None:
        parsed = self.grammar.parse(section, line) if len(line) <= limits.LINE_CHARACTERS else None
        if parsed is None:
            return None
        statement: Draft | Signal = getattr(self, parsed[0])(*parsed[1])
        # A line with several cards will hardly come again, and the summary's must be noticed.
        if (len(line) < 21 or ("[" not in line and len(line) < 80)) and statement is not SUMMARY:
            known = self.lines[section]
            if len(known) >= MAX_LINES:
                known.clear()
            known[line] = statement
        return statement

    def _with_care(
        self, section: str, line: str, marks: list[tuple[str, str]], number: int
    ) -> Draft | Signal | None:
        for reading in names.readings(line, marks):
            try:
                statement = self._statement(section, " ".join(reading.split()))
            except ValueError as error:
                raise bad_line(number, str(error)) from None
            if statement is not None:
                return statement
        return None


def _no_seats(hand: Hand, unknown: list[int]) -> UnreadableError:
    if len(unknown) < 3:
        return cut_short(hand.last_line, "the hand stops before its seats")
    message = (
        "no seat list is found; if the history is in another language, have it written in English"
    )
    return UnreadableError("syntax/language", hand.line + unknown[0], message)


def _hero(hand: Hand) -> int | None:
    """The one player whose hole cards are dealt in sight."""
    hero = None
    for _, event in hand.events:
        if type(event) is Deal:
            if len(event.cards) > 1 and event.cards[0] != HIDDEN:
                if hero is not None:
                    return None
                hero = event.player
        elif type(event) is not Ante and type(event) is not Street and type(event) is not Return:
            break
    return hero
