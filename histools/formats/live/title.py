"""A heading in free words, from which the day, place, game, stakes and players are taken."""

import re
from collections.abc import Iterator

from histools.formats.live.clauses import MARK, Clause, Word, find, uncommented, with_marks

_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?i)\b(?:(?:{_DAY}(?: of)? {_MONTH}|{_MONTH}(?: the)? {_DAY})(?:,? \d{{4}})?"
    r"|\d{4}-\d\d-\d\d|\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?)\b(?![-/.]\d)"
)
_PLACE = re.compile(
    r"(?i)(?:\bat|@) (?P<club>[^\W\d][^\d,(]*?)(?= *(?:[,(]|\. |\.?$| on\b| [-–—] |  ))"
)
_OCCASION = re.compile(r"(?i)\b(?:night|nite|evening|game|poker|session|club|\w+day|play\w*)\b")
_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:next|last(?! night)|since|until|owe[sd]?|not|instead|wild|another|again)\b"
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
        r"|\bchips\b.*\beach"
    ),
}
# 'Betting: $2 on 3rd and 4th street, $4 after that'
_BETS = re.compile(r"(?i)\W*(?:the )?(?:betting|bets|limits|stakes)\b(?!.*(?:spread|bring|/|\d-))")
_TWO_LIMITS = re.compile(
    r"(?i)([$€£]?\d[\d.]*)( ?cents?|[cp])? (?:and|to) ([$€£]?\d[\d.]*[cp]?)"
    r"(?=(?: \w+)? (?:limit|stakes|bets))"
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


def without_times(text: str) -> str:
    """Less the figures that are no money: a day, a time, a game's name, a number of players."""
    for part in (*_DATE.finditer(text), *_CLOCK.finditer(text), *_NO_MONEY.finditer(text)):
        text = _without(text, part)
    return text


def _is_one(games: list[re.Match[str]]) -> bool:
    return len({game[0].lower() for game in games}) == 1


def _without(text: str, part: re.Match[str] | None) -> str:
    return text[: part.start()] + " " * len(part[0]) + text[part.end() :] if part else text


def _stakes(text: str) -> Iterator[tuple[str, Word] | None]:
    """Each phrase gives one amount for one thing. None stands for a phrase that may mean more."""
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


def names_in(line: str, play: str) -> list[str]:
    """A list of names in a sentence. Each is known for one by what the ``play`` goes on to tell."""

    def is_player(name: str) -> bool:
        pattern = rf"(?i)(?<!\w)(?:{re.escape(name)}{'|I' * (name.lower() == 'me')})[,:]? (.*)"
        told = (found[1] for found in re.finditer(pattern, play))
        does = "CARDS RANK _GETS _HAS _BRING_IN _IN_FOR _FOLDS _CALLS _COMPLETES _RAISES _BETS"
        return any(0 in (each.start() for each in find(does, rest)) for rest in told)

    items = [
        item.split() for item in re.split(r"(?i),? and |,| & |[:.;()]| [-–—] ", uncommented(line))
    ]
    runs: list[list[str]] = [[]]
    for words in filter(None, items):
        whole, tails, heads = " ".join(words), _parts(words, -1), _parts(words, 1)
        is_plain = len(words) <= 3 and not re.search(r"\d", whole)
        head = next(filter(is_player, heads), None) if runs[-1] else None
        if head == whole or (is_plain and runs[-1] and not head and whole.istitle()):
            runs[-1].append(whole)
        else:
            runs[-1] += [head] if head else []
            tail = next(filter(is_player, tails), None)
            runs.append([tail] if tail else [])
    names = max(runs, key=len)
    return names if len(names) > 1 else []


def _parts(words: list[str], side: int) -> list[str]:
    """Its first or last words, as many as a name may have, the most first."""
    return [" ".join(words[:n] if side > 0 else words[-n:]) for n in (3, 2, 1) if n <= len(words)]
