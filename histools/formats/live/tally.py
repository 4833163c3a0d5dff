"""An evening without hands. With no play to mistake them for, buy-ins may be in shorter words."""

import re
from copy import deepcopy

from histools.formats.live.clauses import Clause, Word, parse
from histools.formats.live.grammar import blanked, find, uncommented
from histools.formats.live.heading import Heading, UndatedError, entries_of, outside_a_hand
from histools.formats.live.signs import COLUMNS, COLUMNS_LINE
from histools.formats.live.slips import MistakeError
from histools.formats.live.title import parts_of, without_times

_NAME = (
    r"(?!(?:every\w+|we|all|each|both|they|s?he|and|the|it|is|was|in|buy|chips|re-?b\w+|cashed"
    r"|left|added|out|then|plus|another|lost|won)\b)"
    r"[^\W\d]+(?-i: [A-Z][a-z]*)?"
)
_AND = r"(?:,? and | & |, )"
_BUY_IN = re.compile(
    rf"(?i)(?:[ ,;.>*•-]|and )*+(?P<names>{_NAME}(?:{_AND}{_NAME}){{0,9}})(?:['’]s|:)?"
    r"(?: each| both| all)?(?P<verb> (?:(?:is |was |are |were |came |b(?:uys?|ought) )?in(?: for)?"
    r"|(?:puts?|paid) in|start(?:s|ed)? (?:with|on)|buy[- ]?in(?: was| is|:)?))?"
    r" (?P<amount>[$€£]?\d+(?:[.,]\d+)*)(?P<each> each| apiece)?[ .]*"
)
_COLUMN = re.compile("(?i)" + "|".join(rf"(?<!\w)(?P<{k}>{v})(?!\w)" for k, v in COLUMNS.items()))
_CELL = re.compile(r"[-+]?[$€£]?\d+(?:[.,]\d+)*|-(?!>)")
_ROW = re.compile(r"[ \t|]*([^\W\d]+(?: [^\W\d]+\.?)?)[ \t|,;:]+([-+$€£\d][-+$€£\d.,;|>→ \t]*)")
_ALL_FOR = re.compile(
    r"(?i)\W*(?:(?:every\w+|(?:we )?all) (?:\w+ ){1,3}|buy[- ]?ins?\W+)?"
    r"(?P<amount>[$€£]?\d+)(?: each| buy[- ]?in)*\)?: "
    rf"(?P<names>{_NAME}(?:{_AND}{_NAME}){{1,9}})\W*"
)
_FOR_ALL = re.compile(r"(?i)\W*(?:buy[- ]?in|chips)|.*\b(?:every\w+|we|all of us|each player)\b")
_OF_CHIPS = "_BUY_IN _BUY_INS _REBUYS BUST"
_CASH_OUT = re.compile(
    r"(?i)\b(?:cash\w*[- ]?outs?|(?:left|leaves|ended|finished)(?: up)? (?:with|on)|at the end"
    r"|final (?:stack|count|chip))"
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
            read_line(line, trial, lines)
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


def read_line(line: str, heading: Heading, lines: list[str]) -> list[str]:
    """Returns its notes of debts.

    Raises MistakeError, also where a part that may be about chips would be left unused.
    """
    if (row := _row(line, lines)) is not None:
        _apply(row, heading)
        return []
    debts = []
    for part in parts_of(line, tuple(heading.players)):
        if listed := _ALL_FOR.fullmatch(uncommented(part)):
            part = f"{listed['names']} {listed['amount']} each"
        try:
            clauses = tuple(map(outside_a_hand, heading.clauses(part)))
            _check(part, clauses)
        except MistakeError:
            if not (clauses := _buy_ins(part, heading, lines)):
                raise
        _apply(clauses, heading)
        debts += [clause.words[0].text for clause in clauses if clause.kind == "debt"]
    return debts


def _row(line: str, lines: list[str]) -> tuple[Clause, ...] | None:
    """Of a table under a head such as 'Name In Out', or 'Ann 40 -> 55'. None for any other line."""
    head = next(filter(COLUMNS_LINE.match, lines), "in out" if re.search("->|→", line) else "")
    row = _ROW.fullmatch(line := line.replace(",", " ") if "," in head and line != head else line)
    if line == head or (head and re.fullmatch(r"(?i)[-=|:+ ]+|\W*totals?\b[^a-z]*", line)):
        return ()
    if not (head and row):
        return None
    kinds = [column.lastgroup for column in _COLUMN.finditer(head)]
    cells = list(_CELL.finditer(line, *row.span(2)))
    if len(cells) != len(kinds):
        if len(cells) == 1:
            return None
        raise MistakeError(0, f"this row needs {len(kinds)} amounts. Write 0 for none.")
    name, clauses = Word("NAME", row[1].strip(), row.start(1)), []
    for kind, cell in zip(kinds, cells, strict=True):
        amount = Word("AMOUNT", cell[0].replace("-", "0"), cell.start())
        if as_told := {"buy": "buy_ins", "rebuy": "rebuys", "count": "stacks"}.get(kind or ""):
            if cell[0][0] in "+-" and cell[0][1:]:
                raise MistakeError(cell.start(), f"'{cell[0]}' is not an amount of chips")
            clauses.append(Clause(as_told, (name, amount), 0, len(line)))
    return tuple(clauses)


def _apply(clauses: tuple[Clause, ...], heading: Heading) -> None:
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


def _buy_ins(line: str, heading: Heading, lines: list[str]) -> tuple[Clause, ...]:
    """'Tom and Lou $40 each', or 'Tom in for 40, Lou 60'. A bare 'Pizza 20' is not one."""

    def comes_again(name: str) -> bool:
        pattern = re.compile(rf"(?<!\w){re.escape(name)}\b\D{{0,25}}\d")
        return not heading.seated(name) and len(pattern.findall("\n".join(lines))) > 1

    text, place = uncommented(line), 0
    words: list[Word] = []
    while place < len(text):
        told = _BUY_IN.match(text, place)
        if told is None:
            return _then(text, place, words, heading)
        names = re.split(_AND, told["names"])
        is_each = names[1:] and re.search(r"(?i)\b(?:each|apiece|both|all)\b", told[0])
        if not (is_each or (len(names) == 1 and (told["verb"] or words or comes_again(names[0])))):
            return ()
        for name in names:
            words.append(Word("NAME", name, text.index(name, place)))
            words.append(Word("AMOUNT", told["amount"], told.start("amount")))
        place = told.end()
    return (Clause("buy_ins", tuple(words), 0, len(text)),) if words else ()


def _then(text: str, place: int, words: list[Word], heading: Heading) -> tuple[Clause, ...]:
    """The rest of 'Ivy put in 40 and rebought 20' is read as if it followed her name."""
    if not words or heading.seated(name := words[-2].text):
        return ()
    try:
        rest = parse(
            f"{name} has 0 {text[place:]}", (*heading.players, *(w.text for w in words[::2]))
        )
    except MistakeError:
        return ()
    is_of_chips = all(clause.is_setting for clause in rest)
    return (Clause("buy_ins", tuple(words), 0, place), *rest[1:]) * is_of_chips


def _check_first(clause: Clause, heading: Heading) -> None:
    """A second buy-in would be taken for a final count."""
    for word, amount in entries_of(clause):
        name = heading.seated(word.text)
        if heading.counted.get(name) not in (None, 0, amount):
            cause = f"{name} has chips already. Put the buy-in first, or write '{name} rebuys'."
            raise _SecondBuyInError(word.place, cause)
