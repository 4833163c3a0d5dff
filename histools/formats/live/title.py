"""A heading in free words, from which the day, place, game and stakes are taken."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from histools.formats.live import literals
from histools.formats.live.clauses import Clause, Word, parse
from histools.formats.live.grammar import MARK, find, uncommented
from histools.formats.live.names import with_marks
from histools.formats.live.slips import MistakeError

_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?i)\b(?:(?:{_DAY}(?: of)? {_MONTH}|{_MONTH}(?: the)? {_DAY})(?:,? \d{{4}})?"
    r"|\d{4}-\d\d-\d\d|\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?)\b(?![-/.]\d)"
)
_PLACE = re.compile(
    r"(?i)(?:\bat|@) (?P<club>[^\W\d][^\d,(]*?)(?= *(?:[,(]|\. |\.?$| (?:on|for)\b| [-–—] |  ))"
)
_OCCASION = re.compile(r"(?i)\b(?:night|nite|evening|game|poker|session|club|\w+day|play\w*)\b")
_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:next|last(?! night| \w+day| weekend)|since|until|owe[sd]?|not|instead"
    r"|wild|another|again)\b"
)
_CLOCK = re.compile(r"(?i)\b\d\d?(?::\d\d ?(?:[ap]m)?|(?:\.\d\d)? ?[ap]m)\b|#\d+")
_NO_MONEY = re.compile(
    r"(?i)\b\w+[- ](?:card|players|people|of us|hands|handed|hours)\b|\b\d+(?:st|nd|rd|th)\b"
    r"|\b(?:week|night|game|poker|session) \d+\b"
)
_MONEY = re.compile(r"(?i)\bin (dollars|euros|pounds)\b")
_PHRASE = re.compile(r"(?i)(?:(?! and | with |[,;.](?!\d)).)+")
_SUBJECTS = {
    "ante": re.compile(r"(?i)\bante"),
    "bring_in": re.compile(r"(?i)\bbr(?:ing|ought)|\bforced?\b|\b(?:low|high) card\b"),
    "stacks": re.compile(
        r"(?i)(?<!['’]s )\bbuy[- ]?in"
        r"|\b(?:each|every\w+|all|we)\b.*\b(?:b(?:uys?|ought) in|start|sat)"
        r"|\bchips\b.*\beach|^\W*\d\S* (?:each|apiece|to start)\W*$"
    ),
}
# 'Betting: $2 on 3rd and 4th street, $4 after that'
_BETS = re.compile(r"(?i)\W*(?:the )?(?:betting|bets|limits|stakes)\b(?!.*(?:spread|bring|/|\d-))")
_TWO_LIMITS = re.compile(
    r"(?i)([$€£]?\d[\d.]*)( ?cents?|[cp])? (?:and|to) ([$€£]?\d[\d.]*[cp]?)"
    r"(?=(?: \w+)? (?:limit|stakes|bets))"
)
# No short form, such as 'Dec.' or 'Mr.', ends a sentence.
_STOP = re.compile(rf"(?i)(?:\)|\b(?!{_MONTH} \d|(?:mrs?|ms|dr|st|no|[a-z])\.)[\w'’]+)[.!] +(?=\S)")
_IN_CENTS = re.compile(r"(?i)(?<![\d.$€£])(\d\d?)(?: and | to | ?[-/] ?)(\d\d) ?(?:cents?|pence)\b")
_LIMITS_IN_WORDS = re.compile(
    r"(?i)\b(?:one|two|three|four|five|ten|(?:a )?dollar(?= ?/))(?: dollars?)?(?: ?[-/] ?| and )"
    r"(?:two|four|six|eight|ten|twenty)\b(?: dollars?)?"
)
_NAMES_STAKES = re.compile(r"(?i)\b(?:limits?|stakes|ante|bring)")


def read_title(line: str, names: tuple[str, ...]) -> list[Clause]:
    """Nothing if the line tells none of these, or if a figure of the stakes is in doubt."""
    text = uncommented(line)
    if _ANOTHER_TIME.search(text):
        return []
    date = _DATE.search(text)
    rest = _without(text, date)
    games = find("GAME_NAME", rest)
    said = [("game", Word("TEXT", game[0], game.start())) for game in games[:1] if _is_one(games)]
    is_occasion = bool(date or games or _OCCASION.search(rest))
    for part in (*games, *_CLOCK.finditer(rest)):
        rest = _without(rest, part)
    if place := is_occasion and _PLACE.search(rest):
        said.append(("club", Word("TEXT", place["club"], place.start("club"))))
        rest = _without(rest, place)
    if money := _MONEY.search(rest):
        said.append(("currency", Word("TEXT", money[1], money.start(1))))
    # A player and a figure may be about chips, and must not be lost in a title.
    has_player = MARK in with_marks(rest, names)
    stakes = [] if has_player else list(_stakes(rest))
    if None in stakes or (has_player and re.search(r"\d", rest)):
        return []
    # The date is last, so that the rest holds though it may be in doubt.
    said += [
        *filter(None, stakes),
        *([("date", Word("TITLE_DATE", date[0], date.start()))] if date else []),
    ]
    return [Clause(kind, (word, Word("LOOSE", "", 0)), 0, len(line)) for kind, word in said]


def parts_of(line: str, names: tuple[str, ...]) -> list[str]:
    """The line if it can be read whole. Or else its sentences, each in its own columns."""
    with suppress(MistakeError):
        parse(line, names)
        return [line]
    text = uncommented(line)
    ends = [0, *(stop.end() for stop in _STOP.finditer(text)), len(text)]
    return [" " * start + text[start:end] for start, end in pairwise(ends)]


def without_times(text: str) -> str:
    """Less the figures that are no money: a day, a time, a game's name, a number of players."""
    for part in (*_DATE.finditer(text), *_CLOCK.finditer(text), *_NO_MONEY.finditer(text)):
        text = _without(text, part)
    return text


def _is_one(games: list[re.Match[str]]) -> bool:
    return len({game[0].lower() for game in games}) == 1


def _without(text: str, part: re.Match[str] | None) -> str:
    return text[: part.start()] + " " * len(part[0]) + text[part.end() :] if part else text


def _as_limits(words: str) -> str:
    figures = "/".join(re.findall(r"\d+", literals.in_figures(words)))
    return f"{'$' * ('dollar' in words.lower())}{figures}".ljust(len(words))


def _stakes(text: str) -> Iterator[tuple[str, Word] | None]:
    """Each phrase gives one amount for one thing. None stands for a phrase that may mean more."""
    text = _LIMITS_IN_WORDS.sub(lambda both: _as_limits(both[0]), text)
    text = _IN_CENTS.sub(lambda both: f"{both[1]}c/{both[2]}c".ljust(len(both[0])), text)
    text = _TWO_LIMITS.sub(
        lambda both: f"{both[1]}{'c' * bool(both[2])}/{both[3]}".ljust(len(both[0])), text
    )
    for limits in find("LIMITS", text):
        small, big = (re.sub(r"\D", "", part) for part in re.split("[-/–]", limits[0]))
        # A day and a month look like limits too.
        if re.search(r"[^\d /-]", limits[0]) or int(big) == 2 * int(small):
            yield "limits", Word("LIMITS", limits[0], limits.start())
            text = _without(text, limits)
    bets = re.findall(r"[$€£]\.?\d[\d.]*\b|\b\d[\d.]*[cp]?\b(?![\d.])", text)
    if _BETS.match(text) and len(bets) == 2 and not _SUBJECTS["ante"].search(text):
        yield "limits", Word("LIMITS", "/".join(bets), 0)
        return
    for phrase in _PHRASE.finditer(text):
        amounts = find("AMOUNT", phrase[0])
        kinds = [kind for kind, words in _SUBJECTS.items() if words.search(phrase[0])]
        if len(amounts) == len(kinds) == 1 == len(re.findall(r"\d[\d.,]*", phrase[0]) or "a"):
            yield kinds[0], Word("AMOUNT", amounts[0][0], phrase.start() + amounts[0].start())
        elif re.search(r"(?i)\bno ante", phrase[0]):
            yield "ante", Word("NO", "no", phrase.start())
        elif len(amounts) == len(kinds) == 2 and "stacks" not in kinds:
            kinds.sort(key=lambda kind: next(_SUBJECTS[kind].finditer(phrase[0])).start())
            for kind, amount in zip(kinds, amounts, strict=True):
                yield kind, Word("AMOUNT", amount[0], phrase.start() + amount.start())
        elif re.search(r"\d", phrase[0]) and _NAMES_STAKES.search(phrase[0]):
            yield None
