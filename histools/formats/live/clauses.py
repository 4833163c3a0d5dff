"""A typed line to its clauses, or else to what is wrong with it and where."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from histools.core.findings import Finding, Severity
from histools.core.text import shortened
from histools.formats import limits
from histools.formats.live.signs import HAND_LINE, hand_number

MARK = "\x0e"
_COMMENT = re.compile(r"(?i)(?:(?<!\S)#(?!\d)|^ *#|//|(?:^|(?<=[ (]))(?:notes?|comment) *:).*")
_WORD = re.compile(r"[^\s,;:()\[\]]+")
_WORD_OR_MARK = re.compile(r"[(\[]?[^\s,;:()\[\]]+[)\]]?|\S")
_LIKE_A_CARD = re.compile(r"(?i:\d\d?[^\W\d]?|[tjqk](?!o)[^\W\d]?|\w[♣♦♥♠])|A[^\W\d]?|[A-Z][cdhs]")
_CLOCK = re.compile(
    r"(?i)(?:at )?\b(\d\d?)(?:(?::|\.(?=\d\d ?[ap]\.?m\b))(\d\d)|(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b)?"
)
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NEWCOMER = re.compile(
    r"(?i)(?:^|[,;.])[ >*•-]*+(?!(?:every(?:one|body)|we|all|each) )"
    r"((?:(?:[^\W\d]+, ){1,9}(?:[^\W\d]+ )?and )?[^,;.:\x0e]{1,60}?)(?: each| both| all)?:? "
    r"(?:joins|joined|s(?:its|at) down|arrive[sd]|(?:turn|show)(?:s|ed) up|(?:buys|bought) in"
    r"|in(?= (?:for )?[$€£]?\d.*\bout (?:with |for )?[$€£]?\d))\b"
)
_BETWEEN_NAMES = re.compile(r"(?i)(,? and |, )")
_COLUMN = re.compile(r"column (\d+): ")
# How alike a word must be to be taken for a slip: 'flods' for 'folds', but no 'break' for 'rake'.
_LIKE_A_NAME, _LIKE_A_WORD = 0.6, 0.75
# What a remark in brackets cannot hold, lest a part of the play be passed over with it.
OF_THE_PLAY = "_FOLDS _CHECKS _CALLS _COMPLETES _BETS _RAISES _MUCKS _WINS _SPLITS _MISDEAL HALF"
# The terminals whose words may be offered for a slip.
_WORTH_OFFERING = (
    f"{OF_THE_PLAY} _BRING_IN _SHOWS _GETS STREET OTHERS _RAKE _COMMUNITY _WINNER ALL_CHECK _JOINS "
    "_SHOWDOWN _LEAVES _REBUYS _SITS_OUT _RETURNS _STACKS _LIMITS _ANTE _BUY_IN GAME_NAME _CLUB "
    "_BUY_INS _TABLE _DATE _GAME _CURRENCY _PLAYERS _DEALER"
)
# Any text can follow these, so only a colon shows that one was meant.
_LABELS = "_CLUB _TABLE _DATE _GAME _CURRENCY _PLAYERS _STACKS _BUY_INS _DEALER"
_SAME_AS = {
    "STAKE": "AMOUNT",
    "HALF_TO": "HALF",
    "RANK": "CARDS",
    "CARD_FOR": "CARDS",
    "NEXT_PLAYER": "PLAYER",
}
_NO_WORDS_OF_THEIR_OWN = ("TEXT", "GAME_TEXT", "NAME", "RANK", "AMOUNT")
_IN_FULL = {"brings": "brings in", "bring": "bring-in"}
_QUOTES = "\"“”'‘’"
_SETTINGS = frozenset(
    {"evening", "club", "table", "date", "game", "limits", "ante", "bring_in", "currency", "dealer"}
    | {"players", "seat", "stacks", "reckoned", "join", "leave", "sit_out", "come_back", "rebuy"}
    | {"count", "rebuys", "buy_ins"}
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
    by_folded = {folded(name): name for name in names}
    short = {"i": by_folded["me"]} if {"me", "i"} & {*by_folded} == {"me"} else {}
    try:
        return _parse_any(line, names, short)
    except MistakeError as mistake:
        if not (parts := _parts_of(names)):
            raise
        try:
            return _parse_any(line, names, short | parts)
        except MistakeError as other:
            raise max(mistake, other, key=lambda each: each.place) from None


def _parts_of(names: tuple[str, ...]) -> dict[str, str]:
    """Dave Smith is also Dave, or Smith, where nobody else could be."""
    words = Counter(word for name in names for word in {*folded(name).split()})
    longer = (name for name in names if " " in name)
    return {w: name for name in longer for w in folded(name).split() if words[w] == 1 and w[1:]}


def _parse_any(line: str, names: tuple[str, ...], short: dict[str, str]) -> tuple[Clause, ...]:
    """``short`` has other words for some of the names."""

    def in_full(word: Word) -> Word:
        name = short.get(folded(word.text)) if word.kind == "PLAYER" else None
        return word._replace(text=name or word.text)

    mistakes = []
    for text, marked in _readings(line, (*names, *short)):
        try:
            clauses = _parse(text, marked, names, "line")
        except MistakeError as mistake:
            mistakes.append(mistake)
        else:
            return tuple(each._replace(words=tuple(map(in_full, each.words))) for each in clauses)
    raise max(mistakes, key=lambda mistake: mistake.place)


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
        # In a list, the words in brackets would become a part of a name.
        if not _free_text().search(marked) or not any(_is_remark(aside[1]) for aside in asides):
            yield blanked(line, places), blanked(marked, places)
        places += [
            place for aside in asides if _is_remark(aside[1]) for place in range(*aside.span())
        ]
        yield blanked(line, places), blanked(marked, places)


def _is_remark(text: str) -> bool:
    words = text.split()
    return not (
        re.search(rf"(?i)[\d{MARK}]|\bal+[- ]?in", text)
        or any(_any_of(OF_THE_PLAY).match(word) for word in words)
    )


def with_marks(line: str, names: tuple[str, ...]) -> str:
    """With the grammar's character in place of each letter of a name."""
    return _names(names, anywhere=True).sub(lambda name: MARK * len(name[0]), uncommented(line))


def find(terminals: str, text: str) -> list[re.Match[str]]:
    """Wherever one of these begins a word."""
    found = _any_of(terminals).finditer(text)
    return [each for each in found if not text[each.start() - 1 : each.start()].isalnum()]


def blanked(text: str, places: Iterable[int]) -> str:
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
            kinds.append(part.data)
            if part.data == "steals":
                yield Clause("steals", tuple(_words([subject], line)), start, end)
            kind = "wins" if part.data == "steals" else str(part.data)
            yield Clause(kind, tuple(_words([subject, part], line)), start, end)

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
        (deed,), (word, player) = of(children[0], children[1:2], start), _words(children[2:4], line)
        yield deed._replace(words=(word._replace(kind="ROUND_TO"), word, player))
        yield from of(children[3], children[4:], player.place)
        yield deed._replace(words=(word,))
    elif tree.data == "only":
        yield Clause("calls", tuple(_words(children, line)), start, end)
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


def _marked(line: str, names: re.Pattern[str]) -> str:
    """Names are left as they are from a word on that takes a list of them, or any text."""
    marked = names.sub(lambda name: MARK * len(name[0]), line)
    free = _free_text().search(marked)
    end = free.end() if free else len(line)
    marked = marked[:end]
    for new in _NEWCOMER.finditer(marked):
        parts = _BETWEEN_NAMES.split(new[1])
        parts[::2] = [MARK * len(name) for name in parts[::2]]
        marked = marked[: new.start(1)] + "".join(parts) + marked[new.end(1) :]
    return marked + line[end:]


@cache
def _any_of(terminals: str) -> re.Pattern[str]:
    patterns = (_lark().get_terminal(name).pattern.to_regexp() for name in terminals.split())
    return re.compile("|".join(patterns))


@cache
def _free_text() -> re.Pattern[str]:
    lists = "_PLAYERS _STACKS _BUY_INS _REBUY_LIST _RECKONED SEAT"
    either = _any_of(f"_CLUB _TABLE _DATE _CURRENCY {lists}").pattern
    return re.compile(rf"(?:^|[,;.])[ >*•-]*+(?!\d)(?:{either})")


@lru_cache(maxsize=64)
def _names(names: tuple[str, ...], *, anywhere: bool = False) -> re.Pattern[str]:
    """A name that is also a word or a card, such as Bet or Ad, needs a sign that it is meant."""
    terminals = [t for t in _lark().terminals if t.name not in _NO_WORDS_OF_THEIR_OWN]
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        pattern = " +".join(re.sub("['’]", "['’]", re.escape(word)) for word in name.split())
        if not anywhere and any(re.fullmatch(t.pattern.to_regexp(), name) for t in terminals):
            is_told_by_case = name.istitle() and not _any_of("CARDS").fullmatch(name)
            by_case = f"|(?-i:{pattern})" * is_told_by_case
            pattern = rf"(?:^|(?<=[,;.:])|(?<=[,;.:] )){pattern}(?= +\w){by_case}"
        elif _any_of("RANK").fullmatch(name):
            pattern = rf"(?<!\ba )(?<!\bthe ){pattern}(?! of | high| low)"
        patterns.append(pattern)
    either = "|".join(patterns) or "(?!)"
    return re.compile(rf"(?i)(?<!\w)[{_QUOTES}]?(?:{either})[{_QUOTES}]?(?!\w)")


def _vocabulary(terminals: Iterable[str]) -> list[str]:
    wanted = set(terminals).intersection(_WORTH_OFFERING.split())
    patterns = (t.pattern.value for t in _lark().terminals if t.name in wanted)
    spelt = " ".join(sorted(patterns)).replace("-?", "")
    words = re.findall("[a-z]{3,}", re.sub(r"\\.|\[[^\]]*\]", " ", spelt))
    return sorted({*words, *(_IN_FULL[word] for word in words if word in _IN_FULL)})


def _meant(line: str, word: str, place: int, expected: set[str], names: tuple[str, ...]) -> str:
    """The nearest word with which the sentence can be read."""
    rest = re.split(r"[,;.](?!\d)", line[place + len(word) :])[0]
    for near in get_close_matches(folded(word), _vocabulary(expected), 5, _LIKE_A_WORD):
        # A short word is one letter from too many others.
        is_slip = near != folded(word) and (len(word) > 3 or near[0] == word[0].lower())
        if _any_of(_LABELS).fullmatch(near):
            is_slip &= near[0] == word[0].lower() and bool(re.match(" ?[:-]", rest))
        if is_slip and is_read(_marked(line[:place] + near + rest, _names(names))):
            return _IN_FULL.get(near, near)
    return ""


def _explain(
    line: str, marked: str, place: int, expected: Iterable[str], names: tuple[str, ...]
) -> MistakeError:
    expected = set(expected)
    found = _WORD_OR_MARK.match(line, place)
    if found is None or marked[place] == MARK:
        wants = {"AMOUNT": "an amount", "CARDS": "a card", "TEXT": "a name or a date"}
        wants = {"_FOLDS": "what the player does", "LIMITS": "two limits, as in 5/10,"} | wants
        wanted = next((words for kind, words in wants.items() if kind in expected), "something")
        return MistakeError(place, f"{wanted} is missing here")
    word = shortened(found[0].rstrip(".!") or found[0])
    is_first = not marked[:place].rstrip(" >*•-")
    if expected <= {"LIMITS"} or (not is_first and "LIMITS" in expected and "/" in word):
        return MistakeError(place, f"'{word}' is not two limits, such as 5/10")
    name = nearest(word, names) if "PLAYER" in expected else ""
    if name and "_FOLDS" not in expected and _fits_a_name(marked, found):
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
    if meant and not is_subject(line[found.end() :]):
        return _misspelt(word, place, meant)
    if "PLAYER" in expected and is_subject(line[found.end() :]):
        return not_seated(word, place, names)
    if "_FOLDS" in expected:
        verbs = "brings in, folds, checks, calls, bets, raises, shows, mucks or wins"
        return MistakeError(place, f"'{word}' is not understood. A player {verbs}.")
    return MistakeError(place, f"'{word}' is not understood here. A remark goes after a #.")


def _fits_a_name(marked: str, word: re.Match[str]) -> bool:
    rest = re.split("[,;.]", marked[word.end() :])[0]
    return is_read(marked[: word.start()] + MARK + rest) or is_subject(marked[word.end() :])


def _misspelt(word: str, place: int, meant: str) -> MistakeError:
    cause = f"'{shortened(word)}' is not understood. Did you mean '{meant}'?"
    return MistakeError(place, cause, meant)


def is_subject(after: str) -> bool:
    """Whether the word before this text stands where a player's name would."""
    return is_read(MARK + re.split("[,;.]", after)[0])


def is_read(marked: str) -> bool:
    try:
        return bool(_lark().parse(marked, start="line"))
    except (UnexpectedCharacters, UnexpectedToken):
        return False
