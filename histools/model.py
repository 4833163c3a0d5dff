"""A hand as every reader gives it, whatever site it came from.

Events name a player by their index in ``Hand.seats``. They do not carry their own line number,
which stands beside them in ``Hand.events``, so that equal lines can share one event.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from histools.cards import Card, Cards
from histools.findings import Finding, has_error
from histools.money import CHIPS, Money

GAME_NAMES = {
    "stud": "Stud",
    "stud8": "Stud Hi/Lo",
    "razz": "Razz",
    "razz27": "2-7 Razz",
    "stud5": "Five-card Stud",
}
SITE_NAMES = {
    "absolute": "Absolute",
    "bovada": "Bovada",
    "everleaf": "Everleaf",
    "fulltilt": "Full Tilt",
    "ipoker": "iPoker",
    "kingsclub": "KingsClub",
    "merge": "Merge",
    "ongame": "OnGame",
    "partypoker": "PartyPoker",
    "phh": "PHH",
    "pokerstars": "PokerStars",
    "winamax": "Winamax",
    "winning": "Winning",
}

Verb = Literal["bring-in", "fold", "check", "call", "bet"]

SMALL_BET_STREETS = 2


@dataclass(slots=True, order=True)
class Seat:
    number: int
    name: str
    stack: Money


@dataclass(frozen=True, slots=True, eq=False)
class Ante:
    player: int
    amount: Money
    all_in: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Street:
    """A street begins. The first one dealt is number 0."""

    number: int
    community: Card | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Deal:
    """A player's cards, ending with the newest. Earlier streets' cards may be repeated."""

    player: int
    cards: Cards


@dataclass(frozen=True, slots=True, eq=False)
class Act:
    """A decision. Completions and raises are bets too.

    A call's ``amount`` is what it adds, or None for whatever is owed. A bet's is the player's
    whole wager on this street, and ``by`` is its increase, if the history states that as well.
    """

    player: int
    verb: Verb
    amount: Money | None = 0
    all_in: bool = False
    by: Money | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Return:
    """Chips that nobody matched go back."""

    player: int
    amount: Money


@dataclass(frozen=True, slots=True, eq=False)
class Show:
    """A player turns over some or all cards. Those dealt face up in the history may be omitted."""

    player: int
    cards: Cards


@dataclass(frozen=True, slots=True, eq=False)
class Muck:
    player: int
    cards: Cards = ()


@dataclass(frozen=True, slots=True, eq=False)
class Award:
    """A payout after rake, without any uncalled bet."""

    player: int
    amount: Money


@dataclass(frozen=True, slots=True, eq=False)
class StatedPot:
    """The stated pot, before rake and without uncalled bets. ``pots`` starts with the main pot."""

    pot: Money | None
    rake: Money | None
    pots: tuple[Money, ...] = ()
    pots_are_raked: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Recap:
    """What a summary repeats about a player. It decides nothing."""

    player: int
    cards: Cards = ()
    won: Money | None = None


Event = Ante | Street | Deal | Act | Return | Show | Muck | Award | StatedPot | Recap
Located = tuple[int, Event]


class Stakes(NamedTuple):
    """In no-limit, ``small`` and ``big`` are both the least bet. None means not stated."""

    small: Money = 0
    big: Money = 0
    ante: Money | None = None
    bring_in: Money | None = None
    no_limit: bool = False
    inferred: bool = False

    def bet_on(self, street: int) -> Money:
        return self.small if street < SMALL_BET_STREETS else self.big


class BuyIn(NamedTuple):
    """One entry to a tournament. ``amount`` includes the fee and the bounty."""

    amount: Money
    # An ISO code, PLAY, or POINTS for what is not cash.
    currency: str
    fee: Money | None = None
    bounty: Money | None = None


class Announcement(NamedTuple):
    """What a history tells of a player apart from the play. It is no part of any pot."""

    kind: Literal["finish", "bounty", "rebuy", "add-on", "top-up"]
    name: str
    # The prize or bounty won, or the price of a rebuy or add-on. None if not stated.
    amount: Money | None = None
    currency: str | None = None
    place: int | None = None
    # What a rebuy, add-on or top-up adds to the stack.
    chips: Money | None = None
    # A prize that is not cash, such as a ticket, in the history's words.
    in_kind: str | None = None


_NO_STAKES = Stakes()


@dataclass(slots=True)
class Hand:
    """One hand's history. A reader fills it in; nothing changes it afterwards."""

    site: str
    file: str
    line: int
    text: str
    # Which of the site's formats the text is in.
    form: str = ""
    # Text from outside the hand that is needed to read it again, such as an XML session header.
    context: str = ""
    hand_id: str | None = None
    # Stands in for a hand number that is missing or not unique.
    content_id: str | None = None
    game: str | None = None
    other_game: bool = False
    # Another game's name as the site prints it, and each dealt player's result if it balances.
    other_name: str | None = None
    other_nets: dict[int, Money] = field(default_factory=dict)
    cancelled: bool = False
    stakes: Stakes = _NO_STAKES
    currency: str = CHIPS
    tournament: bool = False
    tournament_id: str | None = None
    tournament_name: str | None = None
    buy_in: BuyIn | None = None
    level: int | None = None
    announcements: list[Announcement] = field(default_factory=list)
    # Whether the history says that the table rotates games, and that stud is one of them.
    mixed: bool = False
    stud_in_mix: bool = False
    table: str | None = None
    table_size: int | None = None
    # In UTC. A time printed without a zone is kept as printed, and marked.
    time: datetime | None = None
    zone_known: bool = False
    # All that are listed, dealt in or not.
    seats: list[Seat] = field(default_factory=list)
    hero: int | None = None
    # The owners of further histories of this hand, whose cards have been merged into it.
    other_heroes: tuple[int, ...] = ()
    anonymous: bool = False
    events: list[Located] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Where each Act lies in the text, for formats that put many on one line.
    action_spans: list[tuple[int, int]] = field(default_factory=list)

    # What this history is able to tell.
    records_boards: bool = True
    records_show_order: bool = True
    records_payouts: bool = True
    # Whether shown down cards keep their dealing order, so that the last card can be told.
    shows_in_order: bool = True
    # Whether the file stops where more of the payout could have followed.
    may_continue: bool = False

    @property
    def skipped(self) -> bool:
        return self.other_game or self.cancelled

    @property
    def readable(self) -> bool:
        return not (self.skipped or (self.findings and has_error(self.findings)))

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def quote(self, line: int) -> str:
        """The text of a line, by its number in the file."""
        lines = self.text.split("\n")
        return lines[line - self.line].strip() if 0 <= line - self.line < len(lines) else ""


def unmatched(put_in: Sequence[Money]) -> tuple[int, Money]:
    """Who put in the most, and how much of it nobody matched."""
    second, most = sorted(put_in)[-2:]
    return put_in.index(most), most - second
