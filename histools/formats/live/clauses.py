"""A typed line to its clauses."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lark import Token, Tree

from histools.formats import limits
from histools.formats.live.grammar import (
    MARK,
    OF_THE_PLAY,
    UnreadError,
    any_of,
    blanked,
    tree_of,
    uncommented,
)
from histools.formats.live.names import folded, free_text, markings, short_names
from histools.formats.live.signs import HAND_LINE, hand_number
from histools.formats.live.slips import MistakeError, explain

_CLOCK = re.compile(
    r"(?i)(?:at |@ ?)?\b(\d\d?)(?:(?::|\.(?=\d\d ?[ap]\.?m\b))(\d\d)|(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b)?"
)
_BRACKETED = re.compile(r"\(([^()]*)\)")
_SAME_AS = {
    "STAKE": "AMOUNT",
    "HALF_TO": "HALF",
    "RANK": "CARDS",
    "CARD_FOR": "CARDS",
    "ONLY_CALLER": "ONLY",
    "STREETS": "ONWARD",
    "NEXT_PLAYER": "PLAYER",
}
_TURNS = ("folds", "checks", "calls", "completes", "bets", "raises")
_NO_DEEDS = {"deal", "hole", "shows", "label", "on_street"}
_BEFORE_A_SEQUEL = re.compile(r"(?i)(?:[,/&]|\b(?:and|then|but)\b)[ a-z]*$")
_SETTINGS = frozenset(
    {"evening", "club", "table", "date", "game", "limits", "ante", "bring_in", "currency", "dealer"}
    | {"players", "seat", "stacks", "reckoned", "join", "leave", "sit_out", "come_back", "rebuy"}
    | {"count", "rebuys", "buy_ins", "debt"}
)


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
    # Empty for 'Next hand'.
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
    number = hand_number(opening)
    return HandLine("" if number is None else str(number), clock, rest)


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
    short, mistakes = short_names(names), []

    def in_full(word: Word) -> Word:
        name = short.get(folded(word.text)) if word.kind == "PLAYER" else None
        return word._replace(text=name or word.text)

    for text, marked in _readings(line, names):
        try:
            clauses = _parse(text, marked, names, start)
        except MistakeError as mistake:
            mistakes.append(mistake)
        else:
            return tuple(each._replace(words=tuple(map(in_full, each.words))) for each in clauses)
    raise max(mistakes, key=lambda mistake: mistake.place)


def _readings(line: str, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The line as it is, then without its brackets, and then without the remarks in them."""
    tried: set[str] = set()
    for marked in markings(line, names):
        if marked not in tried:
            tried.add(marked)
            yield line, marked
            yield from _without_brackets(line, marked)


def _without_brackets(line: str, marked: str) -> Iterator[tuple[str, str]]:
    asides = [a for a in _BRACKETED.finditer(marked) if not any_of("CARDS").match(a[1].strip())]
    if asides:
        places = [place for aside in asides for place in (aside.start(), aside.end() - 1)]
        # In a list, the words in brackets would become a part of a name.
        if not free_text().search(marked) or not any(_is_remark(aside[1]) for aside in asides):
            yield blanked(line, places), blanked(marked, places)
        places += [
            place for aside in asides if _is_remark(aside[1]) for place in range(*aside.span())
        ]
        yield blanked(line, places), blanked(marked, places)


def _is_remark(text: str) -> bool:
    words = text.split()
    return not (
        re.search(rf"(?i)[\d{MARK}]|\bal+[- ]?in", text)
        or any(any_of(OF_THE_PLAY).match(word) for word in words)
    )


def _parse(line: str, marked: str, names: tuple[str, ...], start: str) -> tuple[Clause, ...]:
    try:
        tree = tree_of(marked, start)
    except UnreadError as error:
        raise explain(line, marked, error.place, error.expected, names) from None
    parts = [tree] if start == "entries" else tree.children
    clauses = [c for part in parts if isinstance(part, Tree) for c in _clauses(part, line)]
    return tuple(_with_streets(_in_order(_with_names(clauses))))[::-1]


def _clauses(tree: Tree[Token], line: str) -> Iterator[Clause]:
    """Each part of what is told of a player is a clause of its own."""
    start, end, children = tree.meta.start_pos, tree.meta.end_pos, tree.children

    def of(subject: Token | Tree[Token], parts: list[Any], start: int) -> Iterator[Clause]:
        kinds: list[str] = []
        for part in parts:
            part = part.children[0] if part.data == "ending" else part
            if part.data == "wins" and {"folds", "passes"} & {*kinds}:
                raise MistakeError(part.meta.start_pos, "who wins is missing here")
            is_sequel = part.data in _TURNS and not {*kinds} <= _NO_DEEDS
            if is_sequel and not _BEFORE_A_SEQUEL.search(line, 0, part.meta.start_pos):
                raise MistakeError(part.meta.start_pos, "who does this is missing")
            kinds.append(part.data)
            if part.data == "steals":
                yield Clause("steals", tuple(_words([subject], line)), start, end)
            kind = "wins" if part.data == "steals" else str(part.data)
            again = [Word("SEQUEL", "", part.meta.start_pos)] * is_sequel
            yield Clause(kind, (*_words([subject, part], line), *again), start, end)

    if tree.data in ("story", "moves"):
        same: list[Any] = list(tree.find_data("the_same"))
        told = list(of(children[0], children[1 : len(children) - len(same)], start))
        yield from told
        for each in sorted(same, key=lambda each: each.meta.start_pos):
            yield told[-1]._replace(words=tuple(_words([each], line)))
    elif tree.data == "round_to":
        way, player = _words(children[:2], line)
        yield Clause("folds" if "fold" in way.text.lower() else "checks", (way, player), start, end)
        yield from of(children[1], children[2:], player.place)
    elif tree.data == "all_but":
        if isinstance(children[1], Token):
            children = [children[0], children[3], *children[1:3]]
        (deed,), (word, player) = of(children[0], children[1:2], start), _words(children[2:4], line)
        yield deed._replace(words=(word._replace(kind="ROUND_TO"), word, player))
        yield from of(children[3], children[4:], player.place)
        if not children[4:]:
            if deed.kind != "folds":
                raise MistakeError(player.place, f"what {player.text} does is missing")
            yield Clause("calls", (player,), player.place, end)
        yield deed._replace(words=(word,))
    elif tree.data == "only":
        yield Clause("calls", tuple(_words(children, line)), start, end)
    elif tree.data == "bare":
        (word,) = _words(children, line)
        yield Clause(f"{word.text.lower()}s", (word,), start, end)
    elif tree.data == "checks":
        yield Clause("checks", tuple(_words(children[:1], line)), start, end)
        yield from of(children[0], children[1:], start)
    else:
        yield Clause(str(tree.data), tuple(_words(children, line)), start, end)


def _with_names(clauses: list[Clause]) -> list[Clause]:
    """Between hands, 'he' is the one before, as in 'Cy has to go. He cashes out 38'."""
    named: list[Clause] = []
    for clause in clauses:
        if clause.is_setting and (pronoun := clause.one("PRONOUN")):
            if not named or len(players := named[-1].all("PLAYER")) != 1:
                raise MistakeError(pronoun.place, "that could be several players. Give the name.")
            clause = clause._replace(words=(*players, *clause.words[1:]))
            if named[-1].kind == clause.kind == "leave":
                named.pop()
        named.append(clause)
    return named


def _in_order(clauses: list[Clause]) -> list[Clause]:
    """In 'Bob folds when Ann bets', the bet is first."""
    for place, clause in enumerate(clauses):
        if clause.kind == "after" and 0 < place < len(clauses) - 1:
            clauses[place - 1], clauses[place + 1] = clauses[place + 1], clauses[place - 1]
    return [clause for clause in clauses if clause.kind != "after"]


def _with_streets(clauses: list[Clause]) -> Iterator[Clause]:
    """In 'Ann bets and Bob folds on 5th', the street may begin with either."""
    ahead: tuple[Word, ...] = ()
    for clause in reversed(clauses):
        if clause.kind in ("street", "on_street", "onward"):
            ahead = tuple(w._replace(kind="AHEAD") for w in clause.all("ON_STREET", "ONWARD"))
        yield clause._replace(words=clause.words + ahead)


def _words(parts: Iterable[Token | Tree[Token]], line: str, kind: str = "") -> Iterator[Word]:
    for part in parts:
        if isinstance(part, Tree):
            rule = str(part.data)
            yield from _words(part.children, line, rule if rule in ("to", "by", "bracket") else "")
        else:
            kind_of_word = kind or _SAME_AS.get(part.type, part.type)
            yield Word(kind_of_word, line[part.start_pos : part.end_pos], part.start_pos or 0)
