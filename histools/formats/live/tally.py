"""An evening without hands. With no play to mistake them for, buy-ins may be in shorter words."""

import re
from copy import deepcopy

from histools.formats.live.clauses import Clause, MistakeError, Word, blanked, find, uncommented
from histools.formats.live.heading import Heading, UndatedError, entries_of
from histools.formats.live.title import without_times

_NAME = (
    r"(?!(?:every\w+|we|all|each|both|they|s?he|and|the|it|is|was|in|buy|chips)\b)"
    r"[^\W\d]+(?-i: [A-Z][a-z]*)?"
)
_AND = r"(?:,? and | & |, )"
_BUY_IN = re.compile(
    rf"(?i)(?:[ ,;.>*•-]|and )*+(?P<names>{_NAME}(?:{_AND}{_NAME}){{0,9}})(?:['’]s|:)?"
    r"(?: each| both| all)?(?P<verb> (?:(?:is |was |are |were |came |b(?:uys?|ought) )?in(?: for)?"
    r"|(?:puts?|paid) in|start(?:s|ed)? with|buy[- ]?in(?: was| is|:)?))?"
    r" (?P<amount>[$€£]?\d+(?:[.,]\d+)*)(?P<each> each| apiece)?[ .]*"
)
_FOR_ALL = re.compile(r"(?i)\W*(?:buy[- ]?in|chips)|.*\b(?:every\w+|we|all of us|each player)\b")
_OF_CHIPS = "_BUY_IN _BUY_INS _REBUYS BUST"
_CASH_OUT = re.compile(
    r"(?i)\b(?:cash\w*[- ]?outs?|(?:left|leaves|ended|finished) with|final (?:stack|count|chip))"
)
# 'Tom is out' and 'Dave won 35' are said of a whole evening too, but these are not.
_BETTING = ("brings_in", "opens", "completes", "bets", "raises", "calls", "checks", "street")
_ADVICE = "Write 'Ann bought in for 40', 'Ann rebought 20' or 'Ann cashed out 75'."


class _PlayError(MistakeError):
    """A line of a hand, which shows that the text is no tally."""


class _SecondBuyInError(MistakeError):
    """It is not taken, but shows that a player's chips are told twice."""


def is_tally(lines: list[str], heading: Heading) -> bool:
    """Whether these lines have no play, and count someone's chips twice: an evening untyped."""
    trial, has_unread_count = deepcopy(heading), False
    trial.chips = []
    for line in lines:
        try:
            read_line(line, trial)
        except _PlayError:
            return False
        except _SecondBuyInError:
            has_unread_count = True
        except MistakeError:
            has_unread_count |= bool(_CASH_OUT.search(uncommented(line)))
    counted = [name for kind, name, _ in trial.chips if kind == "count"]
    return len(counted) > len(set(counted)) or has_unread_count


def speaks_of_chips(line: str) -> bool:
    """Whether it has the words of a buy-in or a count, whoever it names."""
    text = uncommented(line)
    return bool(find(_OF_CHIPS, text) or _CASH_OUT.search(text))


def has_amount(line: str) -> bool:
    text = without_times(uncommented(line))
    # 'A good one' is no amount.
    return bool(re.search(r"\d", text)) or any(len(each[0]) > 3 for each in find("AMOUNT", text))


def read_line(line: str, heading: Heading) -> None:
    """Raises MistakeError, also where a part that may be about chips would be left unused."""
    try:
        clauses = heading.clauses(line)
        _check(line, clauses)
    except MistakeError:
        if not (clauses := _buy_ins(line)):
            raise
    for clause in clauses:
        if clause.kind == "buy_ins":
            _check_first(clause, heading)
        try:
            heading.apply(clause)
        except UndatedError:
            continue  # The chips are settled without a day.


def _check(line: str, clauses: tuple[Clause, ...]) -> None:
    for clause in clauses:
        if clause.kind in _BETTING or (clause.kind == "folds" and "fold" in line.lower()):
            raise _PlayError(clause.start, "this is outside any hand")
    for clause in clauses:
        is_for_some = clause.kind == "stacks" and clause.one("LOOSE") and not _FOR_ALL.match(line)
        if is_for_some or not (clause.is_setting or clause.kind == "rake"):
            raise MistakeError(clause.start, f"this is not a buy-in or a count. {_ADVICE}")
    taken = [clause.words[0] for clause in clauses if clause.one("LOOSE")]
    rest = blanked(line, (w.place + n for w in taken for n in range(len(w.text))))
    has_stakes = any(word.kind in ("AMOUNT", "LIMITS") for word in taken)
    if taken and (has_amount(rest) or (speaks_of_chips(rest) and not has_stakes)):
        raise MistakeError(0, f"only a part of this line is understood. {_ADVICE}")


def _buy_ins(line: str) -> tuple[Clause, ...]:
    """'Tom and Lou $40 each', or 'Tom in for 40, Lou 60'. A bare 'Pizza 20' is not one."""
    text, place = uncommented(line), 0
    words: list[Word] = []
    while place < len(text):
        told = _BUY_IN.match(text, place)
        if told is None:
            return ()
        names = re.split(_AND, told["names"])
        is_each = names[1:] and re.search(r"(?i)\b(?:each|apiece|both|all)\b", told[0])
        if not (is_each or (len(names) == 1 and (told["verb"] or words))):
            return ()
        for name in names:
            words.append(Word("NAME", name, text.index(name, place)))
            words.append(Word("AMOUNT", told["amount"], told.start("amount")))
        place = told.end()
    return (Clause("buy_ins", tuple(words), 0, len(text)),) if words else ()


def _check_first(clause: Clause, heading: Heading) -> None:
    """A second buy-in would be taken for a final count."""
    for word, amount in entries_of(clause):
        name = heading.seated(word.text)
        if heading.counted.get(name) not in (None, 0, amount):
            cause = f"{name} has chips already. Put the buy-in first, or write '{name} rebuys'."
            raise _SecondBuyInError(word.place, cause)
