"""What is wrong with a typed line, where it is, and what may have been meant."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from histools.core.findings import Finding, Severity
from histools.core.text import listed, shortened
from histools.formats.live.grammar import MARK, any_of, is_read, is_subject
from histools.formats.live.names import folded, marked_names, nearest

_WORD = re.compile(r"[^\s,;:()\[\]]+")
_WORD_OR_MARK = re.compile(r"[(\[]?[^\s,;:()\[\]]+[)\]]?|\S")
_LIKE_A_CARD = re.compile(r"(?i:\d\d?[^\W\d]?|[tjqk](?!o)[^\W\d]?|\w[♣♦♥♠])|A[^\W\d]?|[A-Z][cdhs]")
_COLUMN = re.compile(r"column (\d+): ")
# The words that may be offered for a slip.
_WORTH_OFFERING = (
    "folds fold folded checks check checked calls call called limps limped completes complete "
    "completed bets bet raises raise raised reraises brings bring brought mucks mucked shows "
    "showed wins won takes scoops splits split gets catches caught high low winner misdeal rake "
    "community showdown third fourth fifth sixth seventh river everyone everybody others joins "
    "leaves rebuys rebought bought cashed sits returns stacks limits stakes ante antes stud razz "
    "club table date game currency players dealer"
)
# Any text can follow these, so only a colon shows that one was meant.
_LABELS = "_CLUB _TABLE _DATE _GAME _CURRENCY _PLAYERS _STACKS _BUY_INS _DEALER"
_IN_FULL = {"brings": "brings in", "bring": "bring-in"}
# How alike a word must be to be taken for a slip: 'flods' for 'folds', but no 'break' for 'rake'.
_LIKE_A_WORD = 0.75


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


def not_seated(name: str, place: int, names: Collection[str]) -> MistakeError:
    if len(alike := [each for each in names if folded(each)[:1] == folded(name)]) > 1:
        return MistakeError(place, f"{name} could be {listed(alike, 'or')}. Give the name.")
    near = nearest(name, names)
    advice = f"Did you mean {near}?" if near else f"If they are new, write '{name} joins' first."
    return MistakeError(place, f"{name} is not at the table. {advice}", near)


def explain(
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
    meant = "" if word[0] in "([" else _meant(line, word, place, names)
    if meant and not is_subject(marked[found.end() :]):
        return _misspelt(word, place, meant)
    may_be_a_name = not word.islower() or any(map(str.islower, names))
    if "PLAYER" in expected and may_be_a_name and is_subject(marked[found.end() :]):
        return not_seated(word, place, names)
    if "_FOLDS" in expected and marked[:place].rstrip(" :").endswith(MARK):
        verbs = "brings in, folds, checks, calls, bets, raises, shows, mucks or wins"
        return MistakeError(place, f"'{word}' is not understood. A player {verbs}.")
    return MistakeError(place, f"'{word}' is not understood here. A remark goes after a #.")


def _meant(line: str, word: str, place: int, names: tuple[str, ...]) -> str:
    """The nearest word with which the sentence can be read."""
    rest = re.split(r"[,;.](?!\d)", line[place + len(word) :])[0]
    known = _WORTH_OFFERING.split()
    for near in get_close_matches(folded(word), known, 5, _LIKE_A_WORD):
        # A short word is one letter from too many others.
        is_slip = folded(word) not in known and (len(word) > 3 or near[0] == word[0].lower())
        if any_of(_LABELS).fullmatch(near):
            is_slip &= near[0] == word[0].lower() and bool(re.match(" ?[:-]", rest))
        if is_slip and is_read(marked_names(line[:place] + near + rest, names)):
            return _IN_FULL.get(near, near)
    return ""


def _fits_a_name(marked: str, word: re.Match[str]) -> bool:
    rest = re.split("[,;.]", marked[word.end() :])[0]
    return is_read(marked[: word.start()] + MARK + rest) or is_subject(marked[word.end() :])


def _misspelt(word: str, place: int, meant: str) -> MistakeError:
    cause = f"'{shortened(word)}' is not understood. Did you mean '{meant}'?"
    return MistakeError(place, cause, meant)
