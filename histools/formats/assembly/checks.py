"""Conditions that a hand of any format must meet before it can be replayed."""

from histools.core.findings import Finding, UnreadableError
from histools.core.model import Hand
from histools.formats import limits


def bad_line(line: int, message: str) -> UnreadableError:
    return UnreadableError("syntax/bad-line", line, message)


def cut_short(line: int, message: str) -> UnreadableError:
    return UnreadableError("syntax/cut-short", line, message)


def too_large(line: int, what: str, limit: int) -> UnreadableError:
    message = f"this {what} is past the limit of {limit:,} characters"
    return UnreadableError("syntax/too-large", line, message)


def restate(hand: Hand, line: int, what: str, before: object, here: object) -> None:
    """Warn if a line gives one of the header's facts differently."""
    if before is not None and before != here:
        disagree(hand, line, f"{what} is {here} here, but {before} in the header")


def disagree(hand: Hand, line: int, message: str) -> None:
    """Warn of a contradiction that only the reader can see."""
    hand.findings.append(Finding("record/summary-differs", "warning", line, message))


def check_size(hand: Hand, lines: list[str], *, long_lines: bool = False) -> None:
    for number, line in enumerate([] if long_lines else lines, hand.line):
        if len(line) > limits.LINE_CHARACTERS:
            raise too_large(number, "line", limits.LINE_CHARACTERS)
    if sum(map(len, lines)) + len(lines) > limits.HAND_CHARACTERS:
        raise too_large(hand.line, "hand", limits.HAND_CHARACTERS)


def check_seats(hand: Hand) -> None:
    seats = hand.seats
    taken: set[int | str] = set()
    for seat in seats:
        number, name = seat.number, seat.name
        if number in taken or name in taken:
            raise _bad_seats(hand, f"seat {number}'s number or name is listed twice")
        if seat.stack < 0 or not 0 <= number < 100:
            raise _bad_seats(
                hand, f"seat {number} is not between 0 and 99, or its stack is negative"
            )
        taken.add(number)
        taken.add(name)
    if not 2 <= len(seats) <= limits.SEATS:
        raise _bad_seats(hand, f"a hand has 2 to {limits.SEATS} seats, but this lists {len(seats)}")


def _bad_seats(hand: Hand, problem: str) -> UnreadableError:
    return UnreadableError("syntax/bad-structure", hand.line, problem)
