"""Where a hand's text ends, whether it ends too soon, and which unknown lines matter."""

import re
from typing import NamedTuple

from histools.findings import Finding
from histools.formats import limits
from histools.formats.checks import bad_line, cut_short
from histools.formats.ledger import Drafts
from histools.formats.splitting import Piece
from histools.model import Ante, Award, Hand, StatedPot

_CARDS_OR_MONEY = re.compile(
    r"\[[^\]]*\b(?:10|[2-9TJQKA])[cdhs]\b|[$€£₹] ?\d|\d ?[€$]"
    r"|(?i:\b(?:antes?|brings?|calls|bets|raises|completes|collected|returned|wins|pot)\b)\D{0,12}\d"
)
_ENDS_IN_AMOUNT = re.compile(r"\d[.,]?$")
_SUMMARY_SEAT = re.compile(r" *Seat[ +]+(\d\d?)")
_MID_LINE = "the file ends in the middle of this line"


class Body(NamedTuple):
    """What became of a hand's lines. All numbers are lines of the file."""

    lines: list[str]
    drafts: Drafts
    unknown: list[int]
    # The last statement of the kind that completes a hand, and the last line that is understood.
    closed: int | None
    end: int


def own_lines(hand: Hand, lines: list[str]) -> int:
    """Roughly how many of the lines are the hand's, if a long text follows it."""
    naming = (index for index, line in enumerate(lines) if _names_a_player(hand, line[:200]))
    return max(naming, default=len(lines)) + 2


def pass_over(hand: Hand, number: int, line: str, *, only_repeats: bool = False) -> None:
    """Note a line that is not understood, or give up on the hand if the line could matter."""
    if _matters(line) and not only_repeats:
        raise bad_line(number, "this line carries cards or money, but is not understood")
    message = "this line is not understood, and was passed over"
    hand.findings.append(Finding("syntax/unknown-line", "note", number, message))


def check_ending(hand: Hand, body: Body, piece: Piece, closing: type, lists_seats: bool) -> int:
    """Returns the hand's last line. ``lists_seats`` says that its summary has every seat."""
    lines, drafts, unknown, closed, end = body
    if closed and closing is Award:
        # Without a summary to end the hand, text after it can pass for chat.
        end = min([end, *(number - 1 for number in unknown if number > drafts[-1][0])])
        while not lines[end - hand.line].strip():
            end -= 1
    tail = piece.text[len(piece.text.rstrip()) :]
    mid_line = piece.ends_file and "\n" not in tail
    last = hand.line + len(lines) - 1

    for number in unknown:
        line = lines[number - hand.line]
        is_own = bool(_SUMMARY_SEAT.match(line)) or _begins_with_player(hand, line)
        if mid_line and number == last <= end + 1 and (is_own or not closed):
            raise cut_short(number, _MID_LINE)
        # Whatever follows the hand is no part of it, unless it could be a damaged last line.
        if not closed or number < end or (number == end + 1 and is_own and _matters(line)):
            pass_over(
                hand, number, line, only_repeats=closing is StatedPot and number > (closed or last)
            )
    if closed is None:
        raise cut_short(end, "the hand stops here, before its payout is complete")

    if piece.ends_file and tail.count("\n") < 2:
        if lists_seats:
            _check_summary(hand, drafts, lines[end - hand.line], end)
        number, statement = drafts[-1]
        hand.may_continue = number == end and (mid_line or type(statement) is not StatedPot)
        if (
            mid_line
            and type(statement) is Award
            and number == last
            and _ENDS_IN_AMOUNT.search(lines[-1])
        ):
            raise cut_short(end, _MID_LINE)
    return end


def _check_summary(hand: Hand, drafts: Drafts, last: str, number: int) -> None:
    if seat := _SUMMARY_SEAT.match(last):
        anted = [hand.seats[d.player].number for _, d in drafts if type(d) is Ante]
        if int(seat[1]) < max(anted, default=0):
            raise cut_short(number, "the file ends in the middle of the summary")


def _matters(line: str) -> bool:
    return bool(_CARDS_OR_MONEY.search(line[: limits.LINE_CHARACTERS]))


def _names_a_player(hand: Hand, line: str) -> bool:
    return any(seat.name in line for seat in hand.seats)


def _begins_with_player(hand: Hand, line: str) -> bool:
    return line.lstrip(" *").startswith(tuple(seat.name for seat in hand.seats))
