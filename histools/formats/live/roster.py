"""Who plays, and for how much, where no line lists the players as such.

A word is known for a name by what the play goes on to tell of it.
"""

import re
from itertools import groupby

from histools.formats.live.clauses import Word
from histools.formats.live.grammar import any_of, find, is_read, uncommented

_FIGURE = r"[$€£]?\d+(?:[.,]\d+)*(?: ?(?:[$€£]|chips|dollars|euros|pounds|bucks|quid))?"
_ROW = re.compile(rf"(?i)[ >*•-]*+([^\W\d][^\d$€£,:(]{{0,30}}?)(?:[ :(–—-]+({_FIGURE})\)?)?[ .]*")
_BETWEEN = re.compile(
    r"(?i),? and |,(?!\d)| [&/|] |[:;]|\.(?!\d)|[()](?![$€£]?\d)| [-–—] (?![$€£]?\d)"
)
_OWN_STACK = re.compile(rf"(?i)(?: (?:with|in for|bought in for)|[ :(–—-])+({_FIGURE}) *$")
_FOR_EACH = re.compile(r"(?i)\b(?:each|ea|apiece|all|every(?:one|body)|a head)\b")
_LEADS_IN = re.compile(r"(?i)\w+day|\w+ally|anyway|however|well|ok(?:ay)?|first|players?")
_DOES = "CARDS RANK _GETS _HAS _BRING_IN _IN_FOR _FOLDS _CALLS _COMPLETES _RAISES _BETS LEADS"

Roster = list[tuple[str, Word | None]]


def in_rows(lines: list[str], play: str) -> dict[int, Roster]:
    """By its place, each of several lines together that have only a name, and perhaps a stack."""
    found = [None if is_read(uncommented(x)) else _ROW.fullmatch(uncommented(x)) for x in lines]
    for _, run in groupby(enumerate(found), lambda each: each[1] and bool(each[1][2])):
        rows = {place: row for place, row in run if row and len(row[1].split()) <= 3}
        if 2 * sum(_is_player(row[1], play) for row in rows.values()) > max(len(rows), 2):
            return {place: [(row[1].strip(), _stack(row, 2))] for place, row in rows.items()}
    return {}


def in_sentence(line: str, play: str) -> Roster:
    runs: list[Roster] = [[]]
    for item in filter(str.strip, _BETWEEN.split(text := uncommented(line))):
        if f"{item}:" in text and not runs[-1]:
            continue
        own = _OWN_STACK.search(item)
        words, stack = item[: own.start() if own else None].split(), _stack(own, 1)
        whole = " ".join(words)
        is_plain = len(words) <= 3 and not re.search(r"\d", whole)
        head = _first_player(words, 1, play) if runs[-1] else None
        if words[2:] and not own and all(_is_player(word, play) for word in words):
            runs.append([(word, None) for word in words])
        elif head == whole or (is_plain and runs[-1] and not head and whole.istitle()):
            runs[-1].append((whole, stack))
        else:
            runs[-1] += [(head, None)] if head else []
            # One who only ever folds with 'the others' may be the first.
            is_first = text.lstrip().startswith(f"{item.strip()},") and _is_like_a_name(whole)
            tail = whole if is_first else _first_player(words, -1, play)
            runs.append([(tail, stack)] if tail else [])
    roster = max(runs, key=len)
    if len(roster) < 2:
        return []
    rest = text[text.rfind(roster[-1][0]) + len(roster[-1][0]) :]
    if not find("AMOUNT", rest) and find("_BUY_IN", text):
        rest = f"{text[: text.find(roster[0][0])]} each"
    amounts = find("AMOUNT", rest)
    is_for_each = _FOR_EACH.search(rest) or find("_BUY_IN", rest)
    is_stack = len(amounts) == 1 and is_for_each and not find("_ANTE _BRING_IN", rest)
    usual = Word("AMOUNT", amounts[0][0], 0) if is_stack else None
    return [("Me" if name == "I" else name, own or usual) for name, own in roster]


def _stack(found: re.Match[str] | None, group: int) -> Word | None:
    return Word("AMOUNT", found[group], 0) if found and found[group] else None


def _first_player(words: list[str], side: int, play: str) -> str | None:
    """Of its first or last words, as many as a name may have, the most first."""
    parts = (words[:n] if side > 0 else words[-n:] for n in (3, 2, 1) if n <= len(words))
    return next((name for name in map(" ".join, parts) if _is_player(name, play)), None)


def _is_like_a_name(word: str) -> bool:
    return word.isalpha() and word.istitle() and not (is_read(word) or _LEADS_IN.fullmatch(word))


def _is_player(name: str, play: str) -> bool:
    def is_told_of(pattern: str) -> bool:
        told = re.finditer(rf"(?<![\w'’])(?:{pattern})[,:]? (?=(.*))", play)
        return any(0 in (each.start() for each in find(_DOES, rest[1][:40])) for rest in told)

    initial = f"|{re.escape(name[0])}" * (_is_like_a_name(name) and name[0] not in "AI")
    is_pronoun = any_of("OTHERS PRONOUN").fullmatch(name) or name.lower() in ("we", "it", "and")
    return not is_pronoun and is_told_of(
        f"(?i:{re.escape(name)}{'|I' * (name.lower() == 'me')}){initial}"
    )
