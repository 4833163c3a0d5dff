"""Where a hand's text ends, whether it ends too soon, and which unknown lines matter."""

import re
from typing import NamedTuple

from histools.core.events import Ante, Award, Recap, StatedPot, TableRecap
from histools.core.findings import WEIGHTY_LINE, Finding, UnreadableError, weighty_unknown_line
from histools.core.model import Hand
from histools.formats import limits
from histools.formats.assembly.checks import bad_line, cut_short
from histools.formats.assembly.ledger import Drafts
from histools.formats.pieces import Piece
from histools.formats.text.statements import Asides

_CARDS_OR_MONEY = re.compile(
    r"\[[^\[\]]*\b(?:10|[2-9TJQKA])[cdhs]\b|(?:[$€£₹¥₽]|\bRs\.?) ?\d|\d ?(?:[€$₽]|[Cc]hips|USD|EUR)"
    r"|(?i:\b(?:antes?|brings?|calls|bets|raises|completes|collect(?:ed|s)|returned|wins|won|pot)\b)\D{0,12}\d"
)
_ENDS_IN_AMOUNT = re.compile(r"\d[.,]?$")
_SUMMARY_SEAT = re.compile(r" *Seat[ +]+(\d\d?)")
_MID_LINE = "the file ends in the middle of this line"
_NAMES_A_POT = re.compile(r"\bpot\b")


class Body(NamedTuple):
    """What became of a hand's lines. All numbers are lines of the file."""

    lines: list[str]
    drafts: Drafts
    asides: Asides
    unknown: list[int]
    # The last statement of the kind that completes a hand, and the last line that is understood.
    closed: int | None
    end: int


def own_lines(hand: Hand, lines: list[str]) -> int:
    """Roughly how many of the lines are the hand's, if a long text follows it."""
    naming = (n for n, line in enumerate(lines) if any(s.name in line[:200] for s in hand.seats))
    return max(naming, default=len(lines)) + 2


def pass_over(hand: Hand, number: int, text: str, *, is_tag: bool = False) -> None:
    """Name a line that is not understood. The referee blames it if the hand then falls short."""
    subject = f"'{text}'" if is_tag else "this line"
    if _matters(text):
        message = f"{subject} carries cards or money, but is not understood and was passed over"
        hand.findings.append(Finding("syntax/unknown-line", "warning", number, message))
    else:
        message = f"{subject} is not understood, and was passed over"
        hand.findings.append(Finding("syntax/unknown-line", "note", number, message))


def blame_unknown_line(hand: Hand, error: UnreadableError) -> UnreadableError:
    """What a hand lacks may well be in a line with cards or money that was passed over."""
    cause = weighty_unknown_line(hand.findings)
    return bad_line(cause.line, cause.message) if cause else error


def may_move_chips(hand: Hand, body: Body) -> bool:
    """Whether a line that is not understood could be a payment to a player, or by one."""
    lines = (body.lines[number - hand.line] for number in body.unknown)
    return any(_begins_with_player(hand, line) and _matters(line) for line in lines)


def check_ending(
    hand: Hand, body: Body, piece: Piece, closing: tuple[type, ...], lists_seats: bool
) -> int:
    """Returns the hand's last line. ``lists_seats`` says that its summary has every seat."""
    drafts = body.drafts
    ends_in_awards = Award in closing and not any(type(d) is StatedPot for _, d in drafts)
    if body.closed and ends_in_awards:
        body = body._replace(end=_end_without_summary(hand, body))
    tail = piece.text[len(piece.text.rstrip()) :]
    mid_line = piece.ends_file and "\n" not in tail
    if mid_line:
        _check_last_line(hand, body)
    _pass_over_own(hand, body, ends_in_awards=ends_in_awards)
    if body.closed is None:
        error = cut_short(body.end, "the hand stops here, before its payout is complete")
        raise blame_unknown_line(hand, error)
    if piece.ends_file and tail.count("\n") < 2:
        if lists_seats:
            _check_summary(hand, drafts, body.lines[body.end - hand.line], body.end)
        _check_last_statement(hand, body, mid_line=mid_line)
    return body.end


def _end_without_summary(hand: Hand, body: Body) -> int:
    """With no summary to end the hand, text after it can pass for chat."""
    told = max(number for number, _ in (body.drafts[-1], *body.asides[-1:]))
    end = min([body.end, *(number - 1 for number in body.unknown if number > told)])
    while not body.lines[end - hand.line].strip():
        end -= 1
    return end


def _check_last_line(hand: Hand, body: Body) -> None:
    """For a file that has no last line end."""
    last = hand.line + len(body.lines) - 1
    is_broken = last in body.unknown and last <= body.end + 1
    if is_broken and (_is_own(hand, body.lines[-1]) or not body.closed):
        raise cut_short(last, _MID_LINE)


def _pass_over_own(hand: Hand, body: Body, *, ends_in_awards: bool) -> None:
    """Whatever follows the hand is no part of it, unless it could be a damaged last line."""
    for number in body.unknown:
        line = body.lines[number - hand.line]
        is_weighty = _is_own(hand, line) and _matters(line)
        if not body.closed or number < body.end or (number == body.end + 1 and is_weighty):
            # With no rake stated, a payout that was passed over would be taken for rake.
            if ends_in_awards and is_weighty and _NAMES_A_POT.search(line):
                raise bad_line(number, WEIGHTY_LINE)
            pass_over(hand, number, line)


def _check_last_statement(hand: Hand, body: Body, *, mid_line: bool) -> None:
    """For a hand with which the file ends: more of the payout may have been to come."""
    number, statement = body.drafts[-1]
    if type(statement) is TableRecap or (type(statement) is Recap and statement.won is None):
        return
    hand.may_continue = number == body.end and (mid_line or type(statement) is not StatedPot)
    is_last_award = type(statement) is Award and number == hand.line + len(body.lines) - 1
    if mid_line and is_last_award and _ENDS_IN_AMOUNT.search(body.lines[-1]):
        raise cut_short(body.end, _MID_LINE)


def _check_summary(hand: Hand, drafts: Drafts, last: str, number: int) -> None:
    if seat := _SUMMARY_SEAT.match(last):
        anted = [hand.seats[d.player].number for _, d in drafts if type(d) is Ante]
        if int(seat[1]) < max(anted, default=0):
            raise cut_short(number, "the file ends in the middle of the summary")


def _matters(line: str) -> bool:
    return bool(_CARDS_OR_MONEY.search(line[: limits.LINE_CHARACTERS]))


def _is_own(hand: Hand, line: str) -> bool:
    return bool(_SUMMARY_SEAT.match(line)) or _begins_with_player(hand, line)


def _begins_with_player(hand: Hand, line: str) -> bool:
    return line.lstrip(" *").startswith(tuple(seat.name for seat in hand.seats))
