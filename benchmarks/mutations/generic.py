"""Every small edit that a hand's text allows, whether or not it is likely to be caught."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from benchmarks.mutations.history import RANKS, History, Statement

# Where a change lies in its statement, and what takes its place.
Change = tuple[re.Match[str], str]

_DECK = [rank + suit for rank in RANKS for suit in "cdhs"]

_FIGURE = r"\d+(?:,\d{3})*(?:\.\d+)?"
_AMOUNTS = {
    "stakes": rf"(?<![\d.,]){_FIGURE}(?=€?/)|(?:/|[Aa]nte:? )[$€£]?(?P<it>{_FIGURE})",
    "xml": rf'(?:sum|amount|balance|chips|win|bet)="\D?(?P<it>{_FIGURE})',
    "any": rf"(?<![\w#.,]){_FIGURE}(?![\w]|[.,]\d)",
}
_PHH_MONEY = r"antes|bring_in|\w+_bet|\w+_stacks|winnings|_rake|.@ cbr"
_NOT_MONEY = re.compile(
    r"\d{4}/\d+/\d+|\d+:\d+:\d+|players ?: .*|Trny:\d+|Level:\d+|R\d-[\d-]+"
    r"|Seat[ +]\d+|[Ss]ide pot[- (]#?\d(?![\d.,])|\d (?:Players|All-In)"
    # The words for a hand.
    r"|(?:\w[,-]){2,4}\w\b(?!\d)|Low hand \([^)]*\)"
    r"|(?:pairs? ?[:.]|and|card(?: :)?) \w\w?(?=\)|$| \[| and)(?<!\d\d)"
)
_COUNTS = (
    r"(?:^Seat[ +]|players ?: |in round: |^Trny:|Level:|(?:[Gg]ame |hand |No : )#?(?:R\d-)?)"
    r"(?P<it>\d+)|(?P<also>\d)(?= Players| All-In)"
)
_CLOCK = r"\b\d\d?:(?P<it>\d\d?):\d"

_VERBS = {
    "folds": ["checks"],
    "checks": ["folds"],
    "calls": ["bets", "raises"],
    "bets": ["calls", "raises"],
    "raises": ["calls", "bets"],
    "completes": ["calls"],
    "brings in for": ["bets", "calls"],
    "brings in": ["bets", "calls"],
    "bring-in": ["bets", "calls"],
    "bring-ins": ["bets", "calls"],
    "bring in": ["bets", "calls"],
    "bring_in chip": ["Bets", "Calls"],
    "shows": ["mucks"],
    "mucks": ["shows", "folds"],
    "showed": ["mucked"],
    "mucked": ["showed", "folded"],
    "won": ["lost"],
    "lost": ["won"],
    "wins": ["loses"],
    "loses": ["wins"],
    "main": ["side"],
    "side": ["main"],
    "hi": ["lo"],
    "lo": ["hi"],
    "high": ["low"],
    "low": ["high"],
}
_IPOKER_ACTIONS = ["0", "3", "4", "5", "7", "15", "16", "23"]
_MERGE_ACTIONS = ["FOLD", "CHECK", "CALL", "BET", "RAISE", "BRING_IN", "ALL_IN", "ANTE"]
_OWN_VERBS = {
    "ipoker": dict.fromkeys(_IPOKER_ACTIONS, _IPOKER_ACTIONS),
    "merge": dict.fromkeys([*_MERGE_ACTIONS, "COMPLETE"], _MERGE_ACTIONS)
    | {"SHOW": ["MUCK"], "MUCK": ["SHOW"], "SHOWN": ["MUCKED"], "MUCKED": ["SHOWN"]}
    | {"true": ["false"], "false": ["true"]},
    "phh": {"f": ["cc", "pb"], "cc": ["f", "pb"], "pb": ["f", "cc"], "cbr": ["cc"], "sm": ["f"]},
}
_VERB_PLACES = {"ipoker": r'(?<=type="){}(?=")', "merge": r'(?:(?<=type=")|(?<=dealtin=")){}(?=")'}
_STREETS = [["3rd", "4th", "5th", "6th", "7th"], ["third", "fourth", "fifth", "sixth", "seventh"]]
_RANK_WORDS = [
    *("deuce", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
]
# The first ranks of a list, as in "8,5,3,2,A", and a rank by its letter, as in "pair of Ks".
_RANK_LETTERS = (
    r"(?<![\d,$.])[2-9TJQKA](?=(?:[,-][2-9TJQKA]){2,4}\b)"
    r"|(?:(?<=of )|(?<=and )|(?<=: )|(?<=card ))[2-9TJQKA](?=s? *(?:[\[)]|and|$))"
)
_HAND_KINDS = {
    "high card": "pair of",
    "a pair": "three of a kind",
    "one pair": "three of a kind",
    "pair": "flush",
    "two pair": "full house",
    "two pairs": "full house",
    "two_pair": "full_house",
    "three of a kind": "four of a kind",
    "straight": "flush",
    "flush": "straight",
    "full house": "two pair",
    "full_house": "two_pair",
    "four of a kind": "three of a kind",
}


@dataclass(frozen=True)
class Edit:
    """``old`` and ``new`` are the words that change. Only a swap has a ``second`` statement."""

    name: str
    history: History
    statement: Statement
    text: str
    old: str = ""
    new: str = ""
    # The statement's text before the change.
    before: str = ""
    second: Statement | None = None
    # The codes of the notes that the edited text gets, once it has been tried.
    notes: frozenset[str] = frozenset()

    def __str__(self) -> str:
        change = f"{self.old} to {self.new}" if self.old else self.second and self.second.text
        first_line = self.history.statements[0].text[:60]
        return f"{first_line} ... {self.name}: {self.statement.text} | {change or ''}"


def _find(pattern: str, history: History, statement: Statement) -> Iterator[re.Match[str]]:
    """Matches outside the names and cards."""
    text = statement.text
    for hidden in (history.name, history.card):
        text = hidden.sub(lambda found: "_" * len(found[0]), text)
    return re.finditer(pattern, text)


def _span(match: re.Match[str]) -> tuple[int, int]:
    return match.span(match.lastgroup or 0)


def figure(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


def amounts(history: History, statement: Statement) -> Iterator[re.Match[str]]:
    if history.form == "phh":
        place = "any" if re.match(_PHH_MONEY, statement.shape) else None
    elif statement.role == "head":
        place = None if statement.says(r"^Table(?!:.*LIMIT)|<(?!gamet|descr)") else "stakes"
    else:
        place = "xml" if statement.text[0] == "<" else "any"
    others = [other.span() for other in _NOT_MONEY.finditer(statement.text)]
    for match in _find(_AMOUNTS[place], history, statement) if place else ():
        if not any(start <= match.start() < end for start, end in others):
            yield match


def _amount_edits(history: History, statement: Statement) -> Iterator[Change]:
    for match in amounts(history, statement):
        old, cent = figure(match[match.lastgroup or 0]), Decimal("0.01")
        for new in dict.fromkeys((old + cent, old - cent, old * 2, -old)):
            if new != old:
                yield match, str(new)


def _number_edits(history: History, statement: Statement) -> Iterator[Change]:
    """Seat numbers, counts of players, hand numbers and the minutes of a time."""
    pattern = _CLOCK if statement.role == "head" else "$^"
    for match in (*_find(_COUNTS, history, statement), *_find(pattern, history, statement)):
        old = match[match.lastgroup or 0]
        yield match, str(int(old) + (-1 if old == "59" else 1)).zfill(len(old))


def _card_edits(history: History, statement: Statement) -> Iterator[Change]:
    """To a free card of a distant rank, to one of the same rank, and to somebody else's."""
    used = {card: other.player for other in history.having("deal") for card in other.cards}
    free = [c for c in _DECK if not any(c in other.cards for other in history.statements)]
    for match in history.card.finditer(statement.text):
        old = history.plain(match[0])
        far = (_DECK.index(old) + 26) % 52
        choices = (
            (card for card in _DECK[far:] + _DECK if card in free and card[0] != old[0]),
            (card for card in free if card[0] == old[0]),
            (card for card, owner in used.items() if owner != statement.player and card != old),
        )
        for cards in choices:
            if new := next(cards, None):
                yield match, history.spelt(new)


def _player_edits(history: History, statement: Statement) -> Iterator[Change]:
    """To the next player, and to the last other player to act."""
    players = history.players
    for match in history.name.finditer(statement.text):
        rivals = [s.player for s in history.having("action") if s.player not in (None, match[0])]
        following = players[(players.index(match[0]) + 1) % len(players)]
        for new in dict.fromkeys((following, *rivals[-1:])):
            yield match, new or ""


def _words(
    history: History, statement: Statement, choices: dict[str, list[str]], place: str = r"\b{}\b"
) -> Iterator[Change]:
    """Each word of ``choices`` to each of its others, in the same case."""
    pattern = place.format(f"(?i:{'|'.join(sorted(choices, key=len, reverse=True))})")
    for match in _find(pattern, history, statement):
        old = match[0]
        for new in choices.get(old) or choices.get(old.lower(), []):
            new = new.upper() if old.isupper() else new.title() if old.istitle() else new
            if new != old:
                yield match, new


def _verb_edits(history: History, statement: Statement) -> Iterator[Change]:
    if statement.role != "head":
        place = _VERB_PLACES.get(history.form, r"\b{}\b")
        yield from _words(history, statement, _OWN_VERBS.get(history.form, _VERBS), place)
        for match in _find(r"(?<= )[Ff]olded\b.*", history, statement):
            yield match, "mucked" if match[0][0] == "f" else "Mucked"


def _street_edits(history: History, statement: Statement) -> Iterator[Change]:
    later = {a: [b] for names in _STREETS for a, b in pairwise([*names, names[-2]])}
    if statement.role != "head":
        yield from _words(history, statement, later | {"river": ["Sixth Street"]}, r"\b{}(?![a-z])")


def _hand_word_edits(history: History, statement: Statement) -> Iterator[Change]:
    if statement.role in ("head", "notice", "street", "label", "seat"):
        return
    # Six's plural takes more than an s.
    ranks = {a: [b] for a, b in pairwise([*_RANK_WORDS, "king"])} | {"five": ["nine"]}
    ranks["sixes"] = ["nines"]
    yield from _words(history, statement, ranks, r"\b{}(?=(?i:s?)\b)(?! of a? ?[Kk]ind)")
    yield from _words(history, statement, {a: [b] for a, b in _HAND_KINDS.items()})
    for match in _find(_RANK_LETTERS, history, statement):
        yield match, "Q" if match[0] == "K" else "K"


_CHANGES: dict[str, Callable[[History, Statement], Iterator[Change]]] = {
    "amount": _amount_edits,
    "number": _number_edits,
    "card": _card_edits,
    "player": _player_edits,
    "verb": _verb_edits,
    "street": _street_edits,
    "hand word": _hand_word_edits,
}


def edits(history: History) -> Iterator[Edit]:
    text = history.text
    for statement in history.statements:
        for name, changes in _CHANGES.items():
            for match, new in changes(history, statement):
                start, end = (statement.start + place for place in _span(match))
                cut = start
                if new.startswith("-"):
                    # The minus goes before any symbol, and takes the place of any other sign.
                    sign, symbol = re.findall(
                        r"((?<= )[-+])?([$€£]?)$", text[statement.start : start]
                    )[0]
                    cut -= len(sign + symbol)
                    written = ("+" if sign == "-" else "-") + symbol + new[1:]
                else:
                    written = new
                edited, before = text[:cut] + written + text[end:], text[statement.start : start]
                yield Edit(name, history, statement, edited, text[start:end], new, before)
        yield from _dropped_and_doubled(history, statement)
    for first, second in pairwise(history.statements):
        if first.text != second.text:
            between = text[first.end : second.start]
            swapped = text[: first.start] + second.text + between + first.text + text[second.end :]
            yield Edit("swap", history, first, swapped, second=second)


def _dropped_and_doubled(history: History, statement: Statement) -> Iterator[Edit]:
    before, after = history.text[: statement.start], history.text[statement.end :]
    gap = "," if history.form == "phh" and statement.text[0] in "'\"" else "\n"
    yield Edit("drop", history, statement, before + after.lstrip(" ").removeprefix(gap))
    yield Edit("double", history, statement, before + statement.text + gap + statement.text + after)
