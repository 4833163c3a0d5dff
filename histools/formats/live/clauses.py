"""A typed line to its clauses, or else to what is wrong with it and where."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from histools.core.findings import Finding, Severity
from histools.core.text import shortened
from histools.formats import limits
from histools.formats.live.signs import HAND_LINE, hand_number

_MARK = "\x0e"
_COMMENT = re.compile(r"(?i)(?:(?<!\S)#(?!\d)|^ *#|//|(?:^|(?<=[ (]))(?:notes?|comment) *:).*")
_WORD = re.compile(r"[^\s,;:()\[\]]+")
_WORD_OR_MARK = re.compile(r"[(\[]?[^\s,;:()\[\]]+[)\]]?|\S")
_LIKE_A_CARD = re.compile(r"(?i)(?:\d\d?|[tjqka])[^\W\d]?|\w[cdhs♣♦♥♠]")
_CLOCK = re.compile(
    r"(?i)(?:at )?\b(\d\d?)(?:(?::|\.(?=\d\d ?[ap]\.?m\b))(\d\d)|(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b)?"
)
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NEWCOMER = re.compile(
    r"(?i)(?:^|[,;.])[ >*•-]*+(?!(?:every(?:one|body)|we|all|each) )"
    r"((?:(?:[^\W\d]+, ){1,9}(?:[^\W\d]+ )?and )?[^,;.:\x0e]{1,60}?)(?: each| both| all)?:? "
    r"(?:joins|joined|s(?:its|at) down|arrive[sd]|turn(?:s|ed) up|(?:buys|bought) in"
    r"|in(?= (?:for )?[$€£]?\d.*\bout (?:with |for )?[$€£]?\d))\b"
)
_BETWEEN_NAMES = re.compile(r"(?i)(,? and |, )")
_COLUMN = re.compile(r"column (\d+): ")
# How alike a word must be to be taken for a slip: 'flods' for 'folds', but no 'break' for 'rake'.
_LIKE_A_NAME, _LIKE_A_WORD = 0.6, 0.75
# What a remark in brackets cannot hold, lest a part of the play be passed over with it.
_OF_THE_PLAY = "_FOLDS _CHECKS _CALLS _COMPLETES _BETS _RAISES _MUCKS _WINS _SPLITS _MISDEAL HALF"
_NOT_WORDS = {"CARDS", "AMOUNT", "STAKE", "FOR_EACH", "_ASIDE", "_DEBT"}
_IN_FULL = {"brings": "brings in", "bring": "bring-in"}
_QUOTES = "\"“”'‘’"
_SETTINGS = frozenset(
    {"evening", "club", "table", "date", "game", "limits", "ante", "bring_in", "currency", "dealer"}
    | {"players", "seat", "stacks", "reckoned", "join", "leave", "sit_out", "come_back", "rebuy"}
    | {"count", "rebuys"}
)


class MistakeError(Exception):
    """``place`` counts from 0 in the line. ``meant`` is the word that may have been intended."""

    def __init__(self, place: int, cause: str, meant: str = "") -> None:
        super().__init__(place, cause, meant)
        self.place, self.cause, self.meant = place, cause, meant

    def finding(self, line: int, severity: Severity = "error") -> Finding:
        return Finding("syntax/bad-line", severity, line, f"column {self.place + 1}: {self.cause}")


def place_of(finding: Finding, line: str) -> tuple[int, int] | None:
    """Where in its line the word lies that a mistake is about."""
    column = _COLUMN.match(finding.message)
    if column is None:
        return None
    start = int(column[1]) - 1
    word = _WORD.match(line, start)
    return start, word.end() if word else start + 1


class Word(NamedTuple):
    """``kind`` is the terminal's name, or the rule's for an amount after 'to' or 'by'."""

    kind: str
    text: str
    place: int


class Clause(NamedTuple):
    """``kind`` is an alias in the grammar."""

    kind: str
    words: tuple[Word, ...]
    start: int
    end: int

    @property
    def is_setting(self) -> bool:
        return self.kind in _SETTINGS

    def all(self, *kinds: str) -> list[Word]:
        return [word for word in self.words if word.kind in kinds]

    def one(self, *kinds: str) -> Word | None:
        return next(iter(self.all(*kinds)), None)


class HandLine(NamedTuple):
    number: str
    clock: tuple[int, int] | None
    # The line with those two blanked out.
    rest: str


def hand_line(line: str) -> HandLine | None:
    opening = HAND_LINE.match(line)
    if opening is None:
        return None
    rest, clock = " " * opening.end() + uncommented(line[opening.end() :]), None
    if (time := _CLOCK.search(rest)) and int(time[1]) < 24 and int(time[2] or 0) < 60:
        hour = int(time[1]) % 12 + 12 * (time[3] in "pP") if time[3] else int(time[1])
        clock = hour, int(time[2] or 0)
        rest = rest.replace(time[0], " " * len(time[0]), 1)
    if rest.count("(") != rest.count(")"):
        rest = re.sub("[()]", " ", rest)
    return HandLine(str(hand_number(opening)), clock, rest)


def uncommented(line: str) -> str:
    comment = _COMMENT.search(line)
    return line[: comment.start()].rstrip(" (") if comment else line.rstrip()


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(name.replace("’", "'").casefold().split()).strip(_QUOTES + ".")


def nearest(word: str, known: Iterable[str], likeness: float = _LIKE_A_NAME) -> str:
    by_folded = {folded(name): name for name in known}
    wanted = folded(word)
    near = get_close_matches(wanted, by_folded, n=1, cutoff=likeness)
    near = near or [name for name in by_folded if wanted in name.split()]
    return by_folded[near[0]] if near else ""


def not_seated(name: str, place: int, names: Iterable[str]) -> MistakeError:
    near = nearest(name, names)
    advice = f"Did you mean {near}?" if near else f"If they are new, write '{name} joins' first."
    return MistakeError(place, f"{name} is not at the table. {advice}", near)


@cache
def _lark() -> Lark:
    return Lark.open_from_package(
        "histools_grammars",
        "live.lark",
        parser="lalr",
        start=["line", "entries"],
        propagate_positions=True,
        maybe_placeholders=False,
    )


@lru_cache(maxsize=4096)
def parse(line: str, names: tuple[str, ...], start: str = "line") -> tuple[Clause, ...]:
    """Raises MistakeError."""
    if len(line) > limits.LINE_CHARACTERS:
        raise MistakeError(
            0, f"this line is past the limit of {limits.LINE_CHARACTERS:,} characters"
        )
    line = uncommented(line)
    if start != "line":
        return _parse(line, line, names, start)
    # Whoever is listed as Me also writes 'I call'.
    if {"me", "i"} & {*map(folded, names)} == {"me"}:
        return tuple(_as_me(clause) for clause in parse(line, (*names, "I")))
    mistakes = []
    for text, marked in _readings(line, names):
        try:
            return _parse(text, marked, names, start)
        except MistakeError as mistake:
            mistakes.append(mistake)
    raise max(mistakes, key=lambda mistake: mistake.place)


def _as_me(clause: Clause) -> Clause:
    words = (
        word._replace(text="Me") if (word.kind, word.text.upper()) == ("PLAYER", "I") else word
        for word in clause.words
    )
    return clause._replace(words=tuple(words))


def _readings(line: str, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The line as it is, then without its brackets, and then without the remarks in them."""
    marked = _marked(line, _names(names))
    yield line, marked
    # So that a word which the grammar learns later never takes a name away from a player.
    if (all_marked := _marked(line, _names(names, anywhere=True))) != marked:
        yield line, all_marked
    asides = [a for a in _BRACKETED.finditer(marked) if not _any_of("CARDS").match(a[1].strip())]
    if asides:
        places = [place for aside in asides for place in (aside.start(), aside.end() - 1)]
        yield _blanked(line, places), _blanked(marked, places)
        places += [
            place for aside in asides if _is_remark(aside[1]) for place in range(*aside.span())
        ]
        yield _blanked(line, places), _blanked(marked, places)


def _is_remark(text: str) -> bool:
    words = text.split()
    return not (
        re.search(rf"(?i)[\d{_MARK}]|\bal+[- ]?in", text)
        or any(_any_of(_OF_THE_PLAY).match(word) for word in words)
    )


def _blanked(text: str, places: list[int]) -> str:
    blank = set(places)
    return "".join(" " if place in blank else letter for place, letter in enumerate(text))


def _parse(line: str, marked: str, names: tuple[str, ...], start: str) -> tuple[Clause, ...]:
    try:
        tree = _lark().parse(marked, start=start)
    except UnexpectedCharacters as error:
        raise _explain(line, marked, error.pos_in_stream or 0, error.allowed, names) from None
    except UnexpectedToken as error:
        place = len(line) if error.token.type == "$END" else error.token.start_pos or 0
        raise _explain(line, marked, place, error.expected, names) from None
    parts = [tree] if start == "entries" else tree.children
    return tuple(c for part in parts if isinstance(part, Tree) for c in _clauses(part, line))


def _clauses(tree: Tree[Token], line: str) -> Iterator[Clause]:
    """What a player does is a clause of its own, after any cards that come with it."""
    start, end, last = tree.meta.start_pos, tree.meta.end_pos, next(reversed(tree.children), None)
    if tree.data == "round_to":
        way, player, *deed = _words(tree.children, line)
        yield Clause("folds" if "fold" in way.text.lower() else "checks", (way, player), start, end)
        if isinstance(last, Tree):
            yield Clause(str(last.data), (player, *deed), player.place, end)
        return
    if tree.data == "moves":
        who, *moves = (child for child in tree.children if isinstance(child, Tree))
        for move in moves:
            yield Clause(str(move.data), tuple(_words([who, move], line)), start, end)
        return
    is_deed = isinstance(last, Tree) and tree.data in ("deal", "does") and last.data != "cards"
    if not (is_deed and isinstance(last, Tree)):
        yield Clause(str(tree.data), tuple(_words(tree.children, line)), start, end)
        return
    if tree.data == "deal":
        yield Clause("deal", tuple(_words(tree.children[:-1], line)), start, end)
    yield Clause(str(last.data), tuple(_words([tree.children[0], last], line)), start, end)


def _words(parts: Iterable[Token | Tree[Token]], line: str, kind: str = "") -> Iterator[Word]:
    for part in parts:
        if isinstance(part, Tree):
            rule = str(part.data)
            yield from _words(part.children, line, rule if rule in ("to", "by", "bracket") else "")
        else:
            kind_of_word = kind or ("AMOUNT" if part.type == "STAKE" else part.type)
            yield Word(kind_of_word, line[part.start_pos : part.end_pos], part.start_pos or 0)


def _marked(line: str, names: re.Pattern[str]) -> str:
    """Names are left as they are from a word on that takes a list of them, or any text."""
    marked = names.sub(lambda name: _MARK * len(name[0]), line)
    free = _free_text().search(marked)
    end = free.end() if free else len(line)
    marked = marked[:end]
    for new in _NEWCOMER.finditer(marked):
        parts = _BETWEEN_NAMES.split(new[1])
        parts[::2] = [_MARK * len(name) for name in parts[::2]]
        marked = marked[: new.start(1)] + "".join(parts) + marked[new.end(1) :]
    return marked + line[end:]


@cache
def _any_of(terminals: str) -> re.Pattern[str]:
    patterns = (_lark().get_terminal(name).pattern.to_regexp() for name in terminals.split())
    return re.compile("|".join(patterns))


@cache
def _free_text() -> re.Pattern[str]:
    lists = "_PLAYERS _STACKS _REBUY_LIST _RECKONED SEAT"
    either = _any_of(f"_CLUB _TABLE _DATE _CURRENCY {lists}").pattern
    return re.compile(rf"(?:^|[,;.])[ >*•-]*+(?!\d)(?:{either})")


@lru_cache(maxsize=64)
def _names(names: tuple[str, ...], *, anywhere: bool = False) -> re.Pattern[str]:
    """A name that is also a word or a card, such as Bet or Ad, counts only as a clause begins."""
    terminals = [t for t in _lark().terminals if t.name not in ("TEXT", "GAME_TEXT", "NAME")]
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        pattern = " +".join(re.sub("['’]", "['’]", re.escape(word)) for word in name.split())
        if not anywhere and any(re.fullmatch(t.pattern.to_regexp(), name) for t in terminals):
            pattern = rf"(?:^|(?<=[,;.:])|(?<=[,;.:] )){pattern}(?= +\w)"
        patterns.append(pattern)
    either = "|".join(patterns) or "(?!)"
    return re.compile(rf"(?i)(?<!\w)[{_QUOTES}]?(?:{either})[{_QUOTES}]?(?!\w)")


def _vocabulary(terminals: Iterable[str]) -> list[str]:
    wanted = set(terminals)
    patterns = (t.pattern.value for t in _lark().terminals if t.name in wanted - _NOT_WORDS)
    spelt = " ".join(sorted(patterns)).replace("-?", "")
    words = re.findall("[a-z]{3,}", re.sub(r"\\.|\[[^\]]*\]", " ", spelt))
    return sorted({*words, *(_IN_FULL[word] for word in words if word in _IN_FULL)})


def _meant(line: str, word: str, place: int, expected: set[str], names: tuple[str, ...]) -> str:
    """The nearest word with which the sentence can be read."""
    rest = re.split(r"[,;.](?!\d)", line[place + len(word) :])[0]
    for near in get_close_matches(folded(word), _vocabulary(expected), 5, _LIKE_A_WORD):
        # A short word is one letter from too many others.
        is_slip = near != folded(word) and (len(word) > 3 or near[0] == word[0].lower())
        if is_slip and _is_read(_marked(line[:place] + near + rest, _names(names))):
            return _IN_FULL.get(near, near)
    return ""


def _explain(
    line: str, marked: str, place: int, expected: Iterable[str], names: tuple[str, ...]
) -> MistakeError:
    expected = set(expected)
    found = _WORD_OR_MARK.match(line, place)
    if found is None or marked[place] == _MARK:
        wants = {"AMOUNT": "an amount", "CARDS": "a card", "TEXT": "a name or a date"}
        wants = {"_FOLDS": "what the player does", "LIMITS": "two limits, as in 5/10,"} | wants
        wanted = next((words for kind, words in wants.items() if kind in expected), "something")
        return MistakeError(place, f"{wanted} is missing here")
    word = shortened(found[0].rstrip(".!") or found[0])
    is_first = not marked[:place].rstrip(" >*•-")
    if expected <= {"LIMITS"} or (not is_first and "LIMITS" in expected and "/" in word):
        return MistakeError(place, f"'{word}' is not two limits, such as 5/10")
    name = nearest(word, names) if "PLAYER" in expected else ""
    if name and "_FOLDS" not in expected:
        return not_seated(word, place, names)
    if "CARDS" in expected and _LIKE_A_CARD.fullmatch(word):
        cause = "is not a card. Write a rank and then c, d, h or s, as in 10h or Qs"
        return MistakeError(place, f"'{word}' {cause}.")
    if "AMOUNT" in expected and re.search(r"\d", word):
        return MistakeError(place, f"'{word}' is not an amount")
    if is_first and (verb := _WORD.search(line, found.end())):
        joins = nearest(verb[0], ["joins"], _LIKE_A_WORD)
        if joins and folded(verb[0]) != joins:
            return _misspelt(verb[0], verb.start(), joins)
    meant = "" if word[0] in "([" else _meant(line, word, place, expected, names)
    if meant and not _is_subject(line[found.end() :]):
        return _misspelt(word, place, meant)
    if "PLAYER" in expected and _is_subject(line[found.end() :]):
        return not_seated(word, place, names)
    if "_FOLDS" in expected:
        verbs = "brings in, folds, checks, calls, bets, raises, shows, mucks or wins"
        return MistakeError(place, f"'{word}' is not understood. A player {verbs}.")
    return MistakeError(place, f"'{word}' is not understood here. A remark goes after a #.")


def _misspelt(word: str, place: int, meant: str) -> MistakeError:
    cause = f"'{shortened(word)}' is not understood. Did you mean '{meant}'?"
    return MistakeError(place, cause, meant)


def _is_subject(after: str) -> bool:
    """Whether the word before this text stands where a player's name would."""
    return _is_read(_MARK + re.split("[,;.]", after)[0])


def _is_read(marked: str) -> bool:
    try:
        return bool(_lark().parse(marked, start="line"))
    except (UnexpectedCharacters, UnexpectedToken):
        return False
