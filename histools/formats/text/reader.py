"""Reading a hand of any text format, line by line: head, seats, play, summary."""

import re
from contextlib import suppress
from operator import itemgetter

from histools.core.cards import HIDDEN
from histools.core.events import Ante, Deal, Return, StatedPot, Street, TableRecap
from histools.core.findings import UnreadableError
from histools.core.model import Announcement, Hand
from histools.core.money import Money
from histools.formats import limits
from histools.formats.assembly import cancellation
from histools.formats.assembly.checks import bad_line, check_size
from histools.formats.assembly.inference import infer_stakes
from histools.formats.assembly.ledger import Drafts, Ledger
from histools.formats.assembly.street_numbers import number_five_card_streets
from histools.formats.pieces import Piece
from histools.formats.text import endings, headers, names, other_games
from histools.formats.text.announcements import Announcements
from histools.formats.text.deals import Deals
from histools.formats.text.frame import Frame
from histools.formats.text.other_games import OtherGames
from histools.formats.text.recaps import Recaps
from histools.formats.text.statements import (
    SUMMARY,
    Aside,
    Asides,
    HeadFact,
    Several,
    Signal,
    Statement,
)

MAX_LINES = 50_000
_ONE_CARD_LINE = 17

_QUOTED = re.compile(r"^[> ]*> ?", re.MULTILINE)
# The grammar's rules for each part of a hand, in the order in which they are tried.
_RULES = {
    "play": ("play", ""),
    "summary": ("summary", ""),
    "other play": ("other", "play"),
    "other summary": ("other", "summary"),
}
_NO_DRAFT = frozenset({Signal, Several})
_STATEMENT = itemgetter(1)
_BEFORE_THE_BETTING = (Street, Return, TableRecap)


class TextReader(Frame, Recaps, Announcements, OtherGames):
    """A site's reader adds methods for its head lines, and ``finish`` for its quirks."""

    # The kinds of statement without one of which the history is cut short.
    closing: tuple[type, ...] = (StatedPot,)
    summary_lists_every_seat = True
    # The usual small bet, for hands that state no stakes.
    bring_ins_per_bet = 2

    def __init__(self) -> None:
        # What each part's lines have meant: those that are one draft, and those that need noticing.
        self.lines: dict[str, dict[str, Statement]] = {part: {} for part in _RULES}
        self.signals: dict[str, dict[str, Statement]] = {part: {} for part in _RULES}
        self._deals = Deals()

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        """Turn the statements into ``hand.events``."""
        Ledger(hand, drafts)

    def finish_frame(self, hand: Hand) -> None:
        """Settle what no single line tells, whatever the game."""

    def finish_announcements(self, hand: Hand) -> None:
        """Add what the site pays without a word."""

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        """Each player's result in another game, for a site whose grammar has all its chips."""
        return {}

    def read(self, piece: Piece, hand: Hand) -> None:
        text = _QUOTED.sub("", piece.text) if piece.text[0] in "> " else piece.text
        lines = text.rstrip().split("\n")
        hand.cancelled = cancellation.is_said_to_be_cancelled(text)
        facts: Asides = []
        try:
            index = self.read_head(hand, lines, facts)
            if not hand.mixed:
                headers.set_mix_from_title(hand, hand.tournament_name or hand.table or "")
            index = self.read_seats(hand, lines, index)
            if len(text) > limits.LINE_CHARACTERS:
                check_size(hand, lines[: endings.own_lines(hand, lines)])
        except UnreadableError:
            # The last player at a table may be all that is left of a hand.
            hand.cancelled |= len(hand.seats) == 1 and cancellation.is_closed_without_cards(lines)
            if not hand.skipped:
                raise
            index, hand.seats = len(lines), []
        body = None if hand.skipped else self._read_body(hand, lines, index)
        if body is not None and Deal not in map(type, map(_STATEMENT, body.drafts)):
            is_closed = cancellation.is_closed_without_cards(lines[index:])
            hand.cancelled = cancellation.is_called_off(body.drafts, is_closed=is_closed)
        if body is None or hand.cancelled:
            self._read_skipped(hand, lines, index)
        else:
            self._read_stud(hand, piece, body, index, quoted=text is not piece.text)
            self._take_facts(hand, facts)

    def _read_stud(
        self, hand: Hand, piece: Piece, body: endings.Body, index: int, *, quoted: bool
    ) -> None:
        lines = body.lines
        if body.unknown and (orphan := self._find_orphan(hand, body)):
            lines, piece = lines[:orphan], piece._replace(ends_file=False)
            hand.text = "\n".join(lines).rstrip()
            body = self._read_body(hand, lines, index)
        end = body.end
        if body.unknown or body.closed is None or piece.ends_file:
            end = endings.check_ending(
                hand, body, piece, self.closing, self.summary_lists_every_seat
            )
        if end < hand.line + len(lines) - 1 or quoted:
            hand.text = "\n".join(lines[: end - hand.line + 1]).rstrip()

        self._complete_frame(hand, body)
        drafts = body.drafts
        if hand.game == "stud5":
            drafts = number_five_card_streets(hand, drafts)
        try:
            self.finish(hand, drafts)
        except UnreadableError as error:
            raise endings.blame_unknown_line(hand, error) from None
        if not hand.stakes.big:
            infer_stakes(hand, self.bring_ins_per_bet)
        if hand.hero is None and not hand.anonymous:
            hand.hero = _hero(hand)

    def _read_skipped(self, hand: Hand, lines: list[str], index: int) -> None:
        """Keep whatever can be read of a hand that will not be refereed. Nothing is a fault."""
        rest = [line for line in lines[index:] if line.startswith("Seat")]
        hand.may_hold_another = sum(bool(self.grammar.seat_line.match(x[:200])) for x in rest) >= 2
        body = self._read_body(hand, lines, index, "other ")
        with suppress(UnreadableError):
            self._complete_frame(hand, body)
        hand.findings.clear()
        if hand.hero is None and not hand.anonymous:
            hand.hero = other_games.hero(body.drafts)
        if hand.other_name and not hand.cancelled and not endings.may_move_chips(hand, body):
            hand.other_nets = self.other_nets(hand, body.drafts)

    def _take_facts(self, hand: Hand, asides: Asides) -> None:
        for number, aside in asides:
            if isinstance(aside, HeadFact):
                try:
                    getattr(self, aside.method)(hand, number, *aside.tokens)
                except ValueError as error:
                    raise bad_line(number, str(error)) from None

    def _complete_frame(self, hand: Hand, body: endings.Body) -> None:
        self._take_facts(hand, body.asides)
        self.finish_frame(hand)
        for _, aside in body.asides:
            if isinstance(aside, Announcement):
                hand.announcements.append(aside._replace(name=names.unmark(aside.name, hand.seats)))
        if hand.announcements:
            self.finish_announcements(hand)

    def _find_orphan(self, hand: Hand, body: endings.Body) -> int:
        """Where a hand without a recognisable first line follows this one, or else 0."""
        lines, last = body.lines, hand.last_line
        closed = next((n for n, draft in body.drafts if type(draft) in self.closing), last)
        for start in (number - hand.line for number in body.unknown if number > closed):
            # Unlike a summary's seats, a seat list is followed by the antes.
            seats = [line for line in lines[start:] if self.grammar.seat_line.match(line[:200])]
            has_antes = any("ante" in line.lower() for line in lines[start:])
            return start if len(seats) >= 2 and has_antes else 0
        return 0

    def _read_body(self, hand: Hand, lines: list[str], start: int, game: str = "") -> endings.Body:
        """``game`` is what the names of the hand's parts begin with: nothing for stud."""
        marks = names.longest_first(*[seat.name for seat in hand.seats])
        marked = names.mark_all("\n".join(lines[start:]), marks).split("\n")
        first, part = hand.line + start, game + "play"
        drafts: Drafts = []
        asides: Asides = []
        unknown: list[int] = []
        known, last = self.lines[part], first - 1
        for number, line in enumerate(marked, first):
            # Most lines are known, and need no work.
            if (statement := known.get(line)) is None:
                statement = self._first_sight(part, line)
                if statement is None:
                    if not line.strip():
                        continue
                    statement = self._with_care(part, lines[number - hand.line], marks, number)
                    if statement is None:
                        unknown.append(number)
                        continue
                if type(statement) in _NO_DRAFT:
                    last = number
                    if statement is SUMMARY:
                        part = game + "summary"
                        known = self.lines[part]
                    elif type(statement) is Several:
                        drafts += [(number, s) for s in statement if not isinstance(s, Aside)]
                        asides += [(number, s) for s in statement if isinstance(s, Aside)]
                    continue
            drafts.append((number, statement))  # type: ignore[arg-type]
        if drafts and drafts[-1][0] > last:
            last = drafts[-1][0]
        closed, closing = None, self.closing
        for number, draft in reversed(drafts):
            if type(draft) in closing:
                closed = number
                break
        return endings.Body(lines, drafts, asides, unknown, closed, last)

    def _first_sight(self, part: str, line: str) -> Statement | None:
        """None leaves the line to be read with care."""
        if part == "play" and (deal := self._deals.read(line)) is not None:
            return deal
        if (signal := self.signals[part].get(line)) is not None:
            return signal
        try:
            return self._statement(part, line)
        except ValueError:
            return None

    def _statement(self, part: str, line: str) -> Statement | None:
        if not line or len(line) > limits.LINE_CHARACTERS:
            return None
        first, second = _RULES[part]
        parsed = self.grammar.parse(first, line) or (second and self.grammar.parse(second, line))
        if not parsed:
            return None
        statement: Statement = getattr(self, parsed[0])(*parsed[1])
        # A line with several cards will hardly come again.
        if len(line) < _ONE_CARD_LINE or ("[" not in line and len(line) < 80):
            known = (self.signals if type(statement) in _NO_DRAFT else self.lines)[part]
            if len(known) >= MAX_LINES:
                known.clear()
            known[line] = statement
        elif type(statement) is Deal and part == "play":
            self._deals.learn(line, statement)
        return statement

    def _with_care(
        self, part: str, line: str, marks: list[tuple[str, str]], number: int
    ) -> Statement | None:
        for reading in names.readings(line, marks):
            try:
                statement = self._statement(part, " ".join(reading.split()))
            except ValueError as error:
                if part.startswith("other"):
                    return None
                raise bad_line(number, str(error)) from None
            if statement is not None:
                return statement
        return None


def _hero(hand: Hand) -> int | None:
    """The one player whose hole cards are dealt in sight."""
    hero = None
    for _, event in hand.events:
        if type(event) is Ante:
            continue
        if type(event) is Deal:
            if len(event.cards) > 1 and event.cards[0] != HIDDEN:
                if hero is not None:
                    return None
                hero = event.player
        elif type(event) not in _BEFORE_THE_BETTING:
            break
    return hero
