"""What an evening says once and carries on: the club, the game, the stakes and who sits where."""

import re
from datetime import date
from typing import Literal, NamedTuple

from histools.core.model import GAME_NAMES
from histools.core.money import Money, plain
from histools.core.text import shortened
from histools.formats import limits
from histools.formats.live import literals
from histools.formats.live.clauses import Clause, Word, parse
from histools.formats.live.grammar import find
from histools.formats.live.names import folded, nearest
from histools.formats.live.roster import Roster
from histools.formats.live.slips import MistakeError, not_seated
from histools.formats.live.title import read_title
from histools.formats.text import headers

# Later hands cannot be judged while one of these has a mistake in it.
_NEEDED = {
    "game": "game",
    "limits": "limits|stakes",
    "ante": "ante",
    "bring_in": "bring",
    "players": "players|seat",
    "date": "date",
    "currency": "currency",
}
_LONGEST_NAME = 60
_SPLIT_GAME = re.compile(
    r"(?i)((7|seven)[- ]?(card )?)?(stud ?)?(hi(gh)?[-/ ]?low?|(?=8|eight))( ?split| stud)?"
    r"( ?(8|eight)s?([- ]or[- ]better)?( qualifier)?)?"
)
_OF_ANY_GAME = re.compile(
    r"(?i)\b(?:hi(gh)? only|straight|regular|plain|classic|(?<!no.)(?<!pot.)(fixed.)?limit|poker"
    r"|all night|tonight|a(ce)?.(to.)?(5|five)|lowball)\b"
)
# In a list, 'Ann 5' is a count and no card.
_SMALL_COUNT = re.compile(r"\d\W*$")


class UndatedError(MistakeError):
    """A date that cannot be used, and that the hands can do without."""


class Chips(NamedTuple):
    """A player's chips are counted, or added to, or go with the player. None is not stated."""

    kind: Literal["count", "rebuy", "leave"]
    name: str
    amount: Money | None


class Heading:
    def __init__(self) -> None:
        # Whatever has been said of chips, since this list was last emptied.
        self.chips: list[Chips] = []
        self._begin()

    def _begin(self) -> None:
        self.club = self.table = self.game = self.dealer = self.currency = ""
        self.date: date | None = None
        self.limits: tuple[Money, Money] | None = None
        self.ante: Money | None = None
        self.bring_in: Money | None = None
        # None if it varies. The words are empty unless the heading says anything of it.
        self.rake: Money | None = 0
        self._rake_words = ""
        self.players: list[str] = []
        self.away: set[str] = set()
        # The stacks that were counted since the last hand, and those that were only worked out.
        self.counted: dict[str, Money] = {}
        self.reckoned: dict[str, Money] = {}
        # For each setting whose last line had a mistake: that line's number and text.
        self.spoilt: dict[str, tuple[int, str]] = {}
        self._listing = ""
        self._for_each: Money | None = None
        self._has_played = self._counts_seat = self._is_listed = False

    @property
    def evening(self) -> tuple[str, str, str]:
        return folded(self.club), folded(self.table), str(self.date or "")

    @property
    def lacks(self) -> list[str]:
        examples = {
            "Game: Stud": self.game,
            "Limits: 5/10": self.limits,
            "Ante: 1": self.ante is not None,
            "Players: Ann, Bob, Cy": self.players,
        }
        return [example for example, is_stated in examples.items() if not is_stated]

    def clauses(self, line: str) -> tuple[Clause, ...]:
        """Under a bare 'Players:' or 'Stacks:', a line that is nothing else is one of the list."""
        listing, self._listing = self._listing, ""
        try:
            clauses = parse(line, tuple(self.players))
        except MistakeError:
            if not listing or (":" in line and listing == "players"):
                return self._title(line)
            return self._entry(line, listing)
        if listing and clauses and all(clause.kind == "deal" for clause in clauses):
            return self._entry(line, listing) if _SMALL_COUNT.search(line) else clauses
        if not clauses or clauses[0].kind == "seat":
            is_blank = not line.strip()
            self._listing = "" if is_blank and (self.counted or self.players) else listing
        return clauses

    def _entry(self, line: str, listing: str) -> tuple[Clause, ...]:
        self._listing = listing
        (entry,) = parse(line, (), "entries")
        return (entry._replace(kind="seat" if listing == "players" else listing),)

    def _title(self, line: str) -> tuple[Clause, ...]:
        """It gives way to what this evening's heading has stated. Raises if the line is none."""
        clauses = read_title(line, tuple(self.players))
        if not self._has_played:
            stated = {"club": self.club, "game": self.game, "date": self.date}
            stated.pop(re.split(r"\W", line.lower())[0], None)
            clauses = [clause for clause in clauses if not stated.get(clause.kind)]
        elif not any(map(_is_whole_date, clauses)):
            clauses = []
        return tuple(clauses) or parse(line, tuple(self.players))

    def spoil(self, number: int, line: str, mistake: MistakeError) -> bool:
        """Remember a faulty line if hands depend on it, and say whether they do."""
        if isinstance(mistake, UndatedError):
            return False
        before = re.split("[,;]", line[: mistake.place])[-1] + " " + mistake.meant
        for text in (line.lstrip(" >*•-")[:10], before.strip()):
            for setting, words in _NEEDED.items():
                is_named = re.match(f"(?i)(?:{words})", text)
                if is_named or (setting == self._listing == "players"):
                    self.spoilt[setting] = (number, line)
                    return True
        return False

    def seat_all(self, roster: Roster) -> None:
        for name, stack in (each for each in roster if not self.seated(each[0])):
            self._seat(Word("NAME", name, 0), len(self.players))
            self._change(
                "count", self.players[-1], literals.amount(stack) if stack else self._for_each
            )

    def apply(self, clause: Clause) -> None:
        """Raises MistakeError."""
        kind, word = (
            clause.kind,
            clause.one("TEXT", "TITLE_DATE", "GAME_TEXT", "GAME_NAME", "LIMITS"),
        )
        if word is not None:
            self._set(kind, word._replace(text=word.text.rstrip(" .").strip("* ")))
        elif kind == "limits":
            self._set_limits(*clause.all("AMOUNT"))
        elif kind == "evening":
            self._begin()
        elif kind == "ante":
            self.ante = literals.amount_in(clause) or 0
        elif kind == "bring_in":
            self.bring_in = literals.amount_in(clause)
        elif kind == "rake":
            self.rake = literals.rake_in(clause)
            self._rake_words = "varies" if self.rake is None else plain(self.rake)
        elif kind == "dealer":
            self.dealer = clause.words[0].text
        elif kind in ("players", "seat"):
            self._list_players(clause)
        elif kind in ("stacks", "buy_ins", "rebuys", "reckoned"):
            self._count_all(clause)
        elif kind == "join":
            self._join(clause)
        elif kind != "debt":
            amount = 0 if clause.one("BUST") else literals.amount_in(clause)
            if amount and (times := clause.one("TIMES")):
                amount *= literals.count_in(times)
            for player in clause.all("PLAYER"):
                self._change(kind, self.name(player), amount)
        self.spoilt.pop(kind, None)
        for word in clause.all("LIMITS", "AMOUNT", "FOR_EACH"):
            self.currency = self.currency or literals.currency(word.text.lower()[:40] + "   ") or ""

    def seated(self, name: str) -> str:
        """As it is spelt at the table, or else empty."""
        return next((each for each in self.players if folded(each) == folded(name)), "")

    def name(self, word: Word) -> str:
        if name := self.seated(word.text):
            return name
        raise not_seated(shortened(word.text), word.place, self.players)

    def _set(self, kind: str, word: Word) -> None:
        text = " ".join(word.text.split())[:200]
        if kind == "club":
            self.club = text
        elif kind == "table":
            self.table = text
        elif kind == "date":
            self._set_date(word)
        elif kind == "game":
            self.game = _game(word)
        elif kind == "currency":
            if (code := literals.currency(text)) is None:
                cause = f"'{shortened(text)}' is not a currency, such as $, EUR or chips"
                raise MistakeError(word.place, cause)
            self.currency = code
        else:
            self._set_limits(*(word._replace(text=p.strip()) for p in re.split("[-/–]", text)))

    def _set_limits(self, *words: Word) -> None:
        small, big = map(literals.amount, words)
        if not 0 < small <= big:
            raise MistakeError(words[0].place, "the limits are the small bet and then the big one")
        self.limits = small, big

    def _set_date(self, word: Word) -> None:
        earlier = self.date
        try:
            self.date = literals.day(word)
        except MistakeError as mistake:
            lacks_year = _is_date(word._replace(text=f"{word.text} 2000"))
            if not (lacks_year or word.kind == "TITLE_DATE"):
                raise
            self.date = None
            cause = f"'{shortened(word.text)}' has no year." if lacks_year else mistake.cause
            raise UndatedError(word.place, f"the hands are undated: {cause}") from None
        self._has_played &= self.date == earlier

    def _list_players(self, clause: Clause) -> None:
        starts_over = (seat := clause.one("SEAT")) and re.findall(r"\d+", seat.text) == ["1"]
        if clause.kind == "players" or starts_over:
            self.players, self.away = [], set()
        self._is_listed = True
        if not clause.words:
            self._listing = "players"
        if each := clause.one("FOR_EACH"):
            self._for_each = _for_each(each)
        entries = entries_of(clause)
        if clause.kind == "players" and [word.kind for word in clause.words] == ["NAME"]:
            # Nobody plays alone, so these are names without commas.
            entries = [(entries[0][0]._replace(text=n), None) for n in entries[0][0].text.split()]
        for word, stack in entries:
            name = self._seat(word, len(self.players))
            if (stack := self._for_each if stack is None else stack) is not None:
                self._change("count", name, stack)

    def _seat(self, word: Word, place: int) -> str:
        name = " ".join(re.sub('["“”]', "", word.text).split()).rstrip(".")
        if not folded(name) or len(name) > _LONGEST_NAME:
            raise MistakeError(word.place, f"a name has 1 to {_LONGEST_NAME} letters")
        if folded(name) in map(folded, self.players):
            raise MistakeError(word.place, f"{name} is at the table already")
        if len(self.players) == limits.SEATS:
            raise MistakeError(word.place, f"a table has at most {limits.SEATS} seats")
        self.players.insert(place, name)
        return name

    def _count_all(self, clause: Clause) -> None:
        entries = entries_of(clause)
        if not clause.words:
            self._listing, self._counts_seat = clause.kind, False
        elif not entries:
            self._for_each = literals.amount_in(clause)
            for name in self.players:
                self._change("count", name, self._for_each)
        # Where nobody is listed, the buy-ins say who plays.
        self._counts_seat = not self.players or (self._counts_seat and self._listing == "stacks")
        for word, stack in entries:
            is_new = self._counts_seat or (clause.kind == "buy_ins" and self._is_new(word.text))
            name = self._seat(word, len(self.players)) if is_new else self.name(word)
            if stack is None:
                raise MistakeError(word.place, f"the amount that {name} has is missing")
            if clause.kind == "reckoned":
                self.reckoned[name] = stack
            else:
                self._change("rebuy" if clause.kind == "rebuys" else "count", name, stack)

    def _is_new(self, name: str) -> bool:
        """Beside a list of the players, a name that is nearly one of them is a slip."""
        return not (self.seated(name) or (self._is_listed and nearest(name, self.players, 0.75)))

    def _join(self, clause: Clause) -> None:
        newcomers, place = clause.all("PLAYER"), len(self.players)
        if side := clause.one("SIDE"):
            is_after = bool(re.search("(?i)after|left", side.text))
            place = self.players.index(self.name(newcomers.pop())) + is_after
        elif between := clause.one("BETWEEN"):
            one, other = sorted(self.players.index(self.name(newcomers.pop())) for _ in range(2))
            if other - one not in (1, len(self.players) - 1):
                raise MistakeError(between.place, "those two do not sit next to each other")
            place = other + (other - one > 1)
        for word in reversed(newcomers):
            # One who is listed without chips buys in before the play.
            waiting = [] if self._has_played else {*self.players} - {*self.counted}
            bust = [name for name, stack in self.counted.items() if not stack]
            is_known = self.seated(word.text) in (*self.away, *waiting, *bust)
            name = self.name(word) if is_known else self._seat(word, place)
            self.away.discard(name)
            if (stack := literals.amount_in(clause)) is not None:
                self._change("count", name, stack)

    def _change(self, kind: str, name: str, amount: Money | None) -> None:
        if kind == "sit_out":
            self.away.add(name)
        elif kind == "come_back":
            self.away.discard(name)
        elif kind == "leave":
            self.players.remove(name)
            self.away.discard(name)
            self.counted.pop(name, None)
            self.chips += [Chips("count", name, amount)] * (amount is not None)
            self.chips.append(Chips("leave", name, None))
        elif kind == "rebuy":
            self.chips.append(Chips("rebuy", name, amount))
            before = self.counted.pop(name, None)
            if before is not None and amount is not None:
                self.counted[name] = before + amount
        elif amount is not None:
            self.chips.append(Chips("count", name, amount))
            self.counted[name] = amount

    def begin_play(self) -> None:
        """A count holds only until chips move."""
        self.counted, self.reckoned = {}, {}
        self._for_each, self._listing, self._has_played = None, "", True

    def lines(self) -> list[str]:
        """The heading in its own format, from which it can be read again."""

        def stated(amount: Money | None) -> str:
            return "" if amount is None else plain(amount)

        def stacks(of: dict[str, Money]) -> str:
            return ", ".join(f"{quoted(n)} {plain(of[n])}" for n in self.players if n in of)

        alone = "".join(f'"{name}"' for name in self.players)
        settings = {
            "Club": self.club,
            "Table": self.table,
            "Date": str(self.date or ""),
            "Game": self.game,
            "Currency": self.currency,
            "Limits": "/".join(map(plain, self.limits or ())),
            "Ante": stated(self.ante),
            "Bring-in": stated(self.bring_in),
            "Rake": self._rake_words,
            "Players": ", ".join(map(quoted, self.players)) if self.players[1:] else alone,
            "Dealer": self.dealer,
            "Stacks": stacks(self.counted),
            "Reckoned": stacks(self.reckoned),
        }
        lines = [f"{key}: {value}" for key, value in settings.items() if value]
        return ["New evening", *lines, *(f"{n} sits out" for n in self.players if n in self.away)]


def outside_a_hand(clause: Clause) -> Clause:
    """There, 'everyone antes 1' and 'we all put in 40' are no play."""
    kinds = {"antes": "ante", "enters": "stacks"}
    is_for_all = clause.kind in kinds and clause.one("OTHERS") and clause.one("AMOUNT")
    return clause._replace(kind=kinds[clause.kind]) if is_for_all else clause


def _for_each(word: Word) -> Money:
    return literals.amount(word._replace(text=find("AMOUNT", word.text)[-1][0]))


def _is_date(word: Word) -> bool:
    try:
        return bool(literals.day(word))
    except MistakeError:
        return False


def _is_whole_date(clause: Clause) -> bool:
    return clause.kind == "date" and _is_date(clause.words[0])


def quoted(name: str) -> str:
    is_plain = all(word.isalpha() and word.lower() not in ("and", "with") for word in name.split())
    return name if is_plain else f'"{name}"'


def entries_of(clause: Clause) -> list[tuple[Word, Money | None]]:
    """Each name in a list, with its amount."""
    entries: list[tuple[Word, Money | None]] = []
    for word in clause.all("NAME", "QUOTED", "AMOUNT", "FOR_EACH"):
        if word.kind == "FOR_EACH":
            each = _for_each(word)
            entries = [(name, each if stack is None else stack) for name, stack in entries]
        elif word.kind != "AMOUNT":
            entries.append((word, None))
        elif entries:
            entries[-1] = (entries[-1][0], literals.amount(word))
    return entries


def _game(word: Word) -> str:
    if _SPLIT_GAME.fullmatch(plain_name := " ".join(_OF_ANY_GAME.sub(" ", word.text).split())):
        return GAME_NAMES["stud8"]
    if not headers.stud_game_named(word.text) and headers.stud_game_named(plain_name):
        return plain_name
    is_other = headers.OTHER_GAME.search(word.text) and not re.search(
        "(?i)stud|razz|7card", word.text
    )
    if headers.stud_game_named(word.text) or is_other:
        return word.text
    near = nearest(word.text, GAME_NAMES.values())
    advice = f"Did you mean {near}?" if near else f"The games are {', '.join(GAME_NAMES.values())}."
    raise MistakeError(word.place, f"'{shortened(word.text)}' is not a game. {advice}")
