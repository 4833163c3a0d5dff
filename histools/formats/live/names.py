"""Finding the players in a typed line, by their names, parts of those, or their initials."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache

from histools.formats.live.grammar import ACTIONS, MARK, any_of, find, lark, uncommented

_NEWCOMER = re.compile(
    r"(?i)(?:^|[,;.])[ >*•-]*+(?!(?:every(?:one|body)|we|all|each) )"
    r"((?:(?:[^\W\d]+, ){1,9}(?:[^\W\d]+ )?and )?[^,;.:\x0e]{1,60}?)(?: each| both| all)?:? "
    r"(?:joins|joined|s(?:its|at) down|c(?:omes|ame) (?:in )?late|arrive[sd]"
    r"|(?:turn|show)(?:s|ed) up|(?:buys|bought) in"
    r"|in(?= (?:for )?[$€£]?\d.*\bout (?:with |for )?[$€£]?\d))\b"
)
_BETWEEN_NAMES = re.compile(r"(?i)(,? and |, )")
_NO_WORDS_OF_THEIR_OWN = ("TEXT", "GAME_TEXT", "NAME", "RANK", "AMOUNT")
_QUOTES = "\"“”'‘’"
_LIKE_A_NAME = 0.6
# What stands before and after an initial.
_CARD = r"(?:10|[2-9tjqka])[cdhs♣♦♥♠]"
_NEAR = 80
_LETTERS = re.compile(r"(?<![\w'’])(?<!\w[/-])[^\W\d]{1,3}(?![\w-]|/\S|['’](?!s\b))")
_OF_A_THIRD_PERSON = re.compile(rf"(?i):? +(?:(?!was|pass)[a-z]{{2,}}s\b|{_CARD})")
_OPENS_A_CLAUSE = re.compile(rf"(?i)(?:^|[,;.:/&+(*•–—-]|\b(?:and|then|only|\dth|3rd|{_CARD})) *$")


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(name.replace("’", "'").casefold().split()).strip(_QUOTES + ".")


def nearest(word: str, known: Iterable[str], likeness: float = _LIKE_A_NAME) -> str:
    by_folded = {folded(name): name for name in known}
    wanted = folded(word)
    near = get_close_matches(wanted, by_folded, n=1, cutoff=likeness)
    near = near or [name for name in by_folded if wanted in name.split()]
    return by_folded[near[0]] if near else ""


@lru_cache(maxsize=64)
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """Dave Smith is also Dave, Smith, D or DS, where nobody else could be. Me is also I."""
    forms = {name: {*folded(name).split(), *_initials(name)} for name in names}
    counts = Counter(form for own in forms.values() for form in own)
    whole = {folded(name): name for name in names}
    short = {form: name for name, own in forms.items() for form in own if counts[form] == 1}
    short |= {"i": whole["me"]} if "me" in whole else {}
    return {form: name for form, name in short.items() if form not in whole}


def _initials(name: str) -> set[str]:
    letters = "".join(word[0] for word in re.findall(r"[^\W\d][^\s-]*", folded(name)))
    return {letters, letters[:1]} - {""} if folded(name) != "me" else set()


def markings(line: str, names: tuple[str, ...]) -> Iterator[str]:
    """The line with the grammar's character for each letter of a name, the likeliest way first."""
    short = short_names(names)
    initials = [form for form, name in short.items() if form in _initials(name) or not form[1:]]
    whole = (*names, *["i"] * (folded(short.get("i", "")) == "me"))
    with_parts = (*whole, *(form for form in short if form not in initials))
    by_parts, freest = marked_names(line, with_parts), marked_names(line, with_parts, initials)
    # 'Ann 9c, K 4d' could be read without Karen, and would give her card to Ann.
    if freest != by_parts:
        yield freest
    yield marked_names(line, whole)
    # So that a word which the grammar learns later never takes a name away from a player.
    yield marked_names(line, whole, anywhere=True)
    yield by_parts
    yield marked_names(line, with_parts, anywhere=True)


def with_marks(line: str, names: tuple[str, ...]) -> str:
    """Every name is marked, even in a list."""
    initials = [form for form, name in short_names(names).items() if form in _initials(name)]
    return _with_initials(_names(names, anywhere=True).sub(_marks, uncommented(line)), initials)


def marked_names(
    line: str, names: tuple[str, ...], initials: Collection[str] = (), *, anywhere: bool = False
) -> str:
    """Names are left as they are from a word on that takes a list of them, or any text."""
    marked = _names(names, anywhere=anywhere).sub(_marks, line)
    free = free_text().search(marked)
    end = free.end() if free else len(line)
    marked = _with_initials(marked[:end], initials)
    for new in _NEWCOMER.finditer(marked):
        parts = _BETWEEN_NAMES.split(new[1])
        parts[::2] = [MARK * len(name) for name in parts[::2]]
        marked = marked[: new.start(1)] + "".join(parts) + marked[new.end(1) :]
    # A Bet in a list is a name too.
    return marked + any_of("BARE_ACTION").sub(lambda word: "z" * len(word[0]), line[end:])


def _marks(name: re.Match[str]) -> str:
    return MARK * len(name[0])


def _with_initials(text: str, initials: Collection[str]) -> str:
    for found in _LETTERS.finditer(text) if initials else ():
        before, after = text[: found.start()], text[found.end() :]
        if found[0].casefold() in initials and _is_initial(before[-_NEAR:], found[0], after):
            text = before + _marks(found) + after
    return text


def _is_initial(before: str, letters: str, after: str) -> bool:
    """A letter that is also a rank, an action or a word is one only where a name would stand."""
    if letters[1:]:
        return letters.isupper() and not any_of("CARDS").fullmatch(letters)
    if letters in "Ii":
        return bool(_OF_A_THIRD_PERSON.match(after))
    if not (any_of("RANK CARDS _FOLDS _CALLS _BETS _RAISES").fullmatch(letters) or letters in "Ww"):
        return True
    if re.search(rf"{MARK}:? +\(?$", before):
        return False
    acts = any_of(ACTIONS).match(after.lstrip()) and after[2:3].isalpha()
    opens_clause = _OPENS_A_CLAUSE.search(before)
    is_object = re.search(r"(?i)\b(?:to|by|did|does|winner:?) $", before)
    if letters in "Aa":
        has_card = re.match(rf"(?i):|(?: \(| ){_CARD}", after) and not find(
            "_SHOWS _GETS _HAS", before
        )
        ends_clause = re.match(r" ?(?:[.,;]|$)", after)
        return bool((opens_clause and (acts or has_card)) or (is_object and ends_clause))
    return bool(acts or is_object or (opens_clause and re.match(r"['’]s|:? +[\w?(&]", after)))


@cache
def free_text() -> re.Pattern[str]:
    lists = "_PLAYERS _STACKS _BUY_INS _REBUY_LIST _RECKONED SEAT"
    either = any_of(f"_CLUB _TABLE _DATE _CURRENCY {lists}").pattern
    return re.compile(rf"(?:^|[,;.])[ >*•-]*+(?!\d)(?:{either})")


@lru_cache(maxsize=64)
def _names(names: tuple[str, ...], *, anywhere: bool = False) -> re.Pattern[str]:
    """A name that is also a word or a card, such as Bet or Ad, needs a sign that it is meant."""
    terminals = [t for t in lark().terminals if t.name not in _NO_WORDS_OF_THEIR_OWN]
    patterns = []
    for name in sorted(names, key=len, reverse=True):
        pattern = " +".join(re.sub("['’]", "['’]", re.escape(word)) for word in name.split())
        if not anywhere and any(re.fullmatch(t.pattern.to_regexp(), name) for t in terminals):
            is_told_by_case = name.istitle() and not any_of("CARDS").fullmatch(name)
            by_case = f"|(?-i:{pattern})" * is_told_by_case
            pattern = rf"(?:^|(?<=[,;.:])|(?<=[,;.:] )){pattern}(?= +[\w+&]){by_case}"
        elif any_of("RANK").fullmatch(name):
            pattern = rf"(?<!\ba )(?<!\bthe ){pattern}(?! of | high| low)"
        patterns.append(pattern)
    either = "|".join(patterns) or "(?!)"
    return re.compile(rf"(?i)(?<!\w)[{_QUOTES}]?(?:{either})[{_QUOTES}]?(?!\w)")
