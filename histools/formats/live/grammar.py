"""The grammar of typed lines, and looking for its words in a text."""

import re
from collections.abc import Iterable
from functools import cache

from lark import Lark, UnexpectedCharacters, UnexpectedToken

MARK = "\x0e"
_COMMENT = re.compile(r"(?i)(?:(?<!\S)#(?!\d)|^ *#|//|(?:^|(?<=[ (]))(?:notes?|comment) *:).*")
# What a remark in brackets cannot hold, lest a part of the play be passed over with it.
OF_THE_PLAY = (
    "_FOLDS _CHECKS _CALLS _COMPLETES _BETS _RAISES _MUCKS _WINS _STEALS _SPLITS _MISDEAL HALF"
)
ACTIONS = (
    "_FOLDS _CHECKS _CALLS _COMPLETES _BETS _RAISES _BRING_IN _MUCKS _WINS _STEALS _SPLITS _SHOWS"
)


@cache
def lark() -> Lark:
    return Lark.open_from_package(
        "histools_grammars",
        "live.lark",
        parser="lalr",
        start=["line", "entries"],
        propagate_positions=True,
        maybe_placeholders=False,
    )


@cache
def any_of(terminals: str) -> re.Pattern[str]:
    patterns = (lark().get_terminal(name).pattern.to_regexp() for name in terminals.split())
    return re.compile("|".join(patterns))


def find(terminals: str, text: str) -> list[re.Match[str]]:
    """Wherever one of these begins a word."""
    found = any_of(terminals).finditer(text)
    return [each for each in found if not text[each.start() - 1 : each.start()].isalnum()]


def is_read(marked: str) -> bool:
    try:
        return bool(lark().parse(marked, start="line"))
    except (UnexpectedCharacters, UnexpectedToken):
        return False


def is_subject(after: str) -> bool:
    """Whether the word before this text stands where a player's name would."""
    return is_read(MARK + re.split("[,;.]", after)[0])


def uncommented(line: str) -> str:
    comment = _COMMENT.search(line)
    return line[: comment.start()].rstrip(" (") if comment else line.rstrip()


def blanked(text: str, places: Iterable[int]) -> str:
    blank = set(places)
    return "".join(" " if place in blank else letter for place, letter in enumerate(text))
