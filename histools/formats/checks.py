"""Conditions that a hand of any format must meet before it can be replayed."""

from histools.findings import UnreadableError
from histools.formats import limits
from histools.model import Hand


def bad_line(line: int, message: str) -> UnreadableError:
    return UnreadableError("syntax/bad-line", line, message)


def cut_short(line: int, message: str) -> UnreadableError:
    return UnreadableError("syntax/cut-short", line, message)


def check_size(hand: Hand, lines: list[str], *, long_lines: bool = False) -> None:
    for number, line in enumerate([] if long_lines else lines, hand.line):
        if len(line) > limits.LINE_CHARACTERS:
            message = f"this line is past the limit of {limits.LINE_CHARACTERS:,} characters"
            raise UnreadableError("syntax/too-large", number, message)
    if sum(map(len, lines)) + len(lines) > limits.HAND_CHARACTERS:
        message = f"this hand is past the limit of {limits.HAND_CHARACTERS:,} characters"
        raise UnreadableError("syntax/too-large", hand.line, message)


def check_seats(hand: Hand) -> None:
    seats = hand.seats
    numbers, names, stacks = zip(*seats, strict=True) if seats else ((), (), ())
    if not 2 <= len(seats) <= limits.SEATS:
        problem = f"a hand has 2 to {limits.SEATS} seats, but this one lists {len(seats)}"
    elif len(set(numbers)) < len(seats):
        problem = "a seat number is listed twice"
    elif len(set(names)) < len(seats):
        problem = "two seats have the same name"
    elif min(stacks) < 0 or min(numbers) < 0 or max(numbers) > 99:
        problem = "a stack is below nothing, or a seat number is not between 0 and 99"
    else:
        return
    raise UnreadableError("syntax/bad-structure", hand.line, problem)
