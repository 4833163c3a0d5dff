"""The grammar of typed lines, and looking for its words in a text."""

import re
from collections.abc import Iterable
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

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
        lexer="basic",
        start=["line", "entries"],
        propagate_positions=True,
        maybe_placeholders=False,
    )


class UnreadError(Exception):
    def __init__(self, place: int, expected: Iterable[str]) -> None:
        self.place, self.expected = place, expected


def tree_of(marked: str, start: str) -> Tree[Token]:
    """At each word, only the terminals that could come next are tried.

    So does Lark's contextual lexer, but it compiles them anew for each state of the parser, which
    takes longer than reading a whole evening.
    """
    parser, place = lark().parse_interactive(start=start), 0
    ignored = set(lark().ignore_tokens)
    try:
        while place < len(marked):
            choices = parser.choices()  # type: ignore[no-untyped-call]
            for name, pattern in _terminals().items():
                if (name in choices or name in ignored) and (word := pattern.match(marked, place)):
                    break
            else:
                raise UnreadError(place, _terminals().keys() & choices)
            if name not in ignored:
                parser.feed_token(Token(name, word[0], place, 1, place + 1, end_pos=word.end()))
            place = word.end()
        tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        raise UnreadError(place, error.expected) from None
    return tree


@cache
def _terminals() -> dict[str, re.Pattern[str]]:
    """In Lark's order of precedence: by priority, and then the longest first."""
    in_order = sorted(
        lark().terminals,
        key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name),
    )
    return {terminal.name: re.compile(terminal.pattern.to_regexp()) for terminal in in_order}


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
        return bool(tree_of(marked, "line"))
    except UnreadError:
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
