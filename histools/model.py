"""A hand as every reader gives it, whatever site it came from.

Events name a player by their index in ``Hand.seats``. They do not carry their own line number,
which stands beside them in ``Hand.events``, so that equal lines can share one event.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple, TypeVar, dataclass_transform

from histools.cards import Card, Cards
from histools.findings import Finding, has_error
from histools.money import CHIPS, LARGEST, Money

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
    "live": "Live",
    "merge": "Merge",
    "ongame": "OnGame",
    "partypoker": "PartyPoker",
    "phh": "PHH",
    "pokerstars": "PokerStars",
    "winamax": "Winamax",
    "winning": "Winning",
}

_T = TypeVar("_T")

Verb = Literal["bring-in", "fold", "check", "call", "bet"]
Outcome = Literal["folded", "showed", "mucked", "won", "lost", "was dealt in", "sat out"]
Half = Literal["high", "low"]
# From the weakest high hand to the strongest.
HandKind = Literal[
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
]

SMALL_BET_STREETS = 2
# No online room takes more of a pot, so a larger rake is suspect.
PLAUSIBLE_RAKE_PERCENT = 10
# Stands for a stack that the history does not give. No bet comes near it.
UNKNOWN_STACK: Money = LARGEST // 10


class Claim(NamedTuple):
    """What a history says that a player's cards make. Whatever is left empty is not said.

    A rank is an index into ``cards.RANKS``. ``formats.hand_words`` reads the sites' phrases.
    """

    # Of the high hand, or in Razz of the five low cards.
    kind: HandKind | None = None
    # The ranks that name it, the weightiest first. A straight's are its top, then its bottom.
    ranks: tuple[int, ...] = ()
    # Further ranks among its five cards, in any order.
    kickers: tuple[int, ...] = ()
    # The ranks of the low hand, in any order.
    low: tuple[int, ...] = ()
    # The cards that play, in any order: those of ``kind``'s hand, and those of the low hand.
    five: Cards = ()
    low_five: Cards = ()


@dataclass(slots=True, order=True)
class Seat:
    number: int
    name: str
    stack: Money


@dataclass_transform(eq_default=False, frozen_default=True)
def _event(kind: type[_T]) -> type[_T]:
    """Events never change. Only the type checker enforces that: frozen ones are slow to make."""
    return dataclass(slots=True, eq=False)(kind)


@_event
class Ante:
    player: int
    amount: Money
    all_in: bool = False


@_event
class Street:
    """A street begins. The first one dealt is number 0."""

    number: int
    community: Card | None = None


@_event
class Deal:
    """A player's cards, ending with the newest. Earlier streets' cards may be repeated."""

    player: int
    cards: Cards


@_event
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
    # Whether a bet is called a raise, where the site has one way of writing both.
    raises: bool | None = None


@_event
class Return:
    """Chips that nobody matched go back."""

    player: int
    amount: Money


@_event
class Show:
    """A player turns over some or all cards. Those dealt face up in the history may be omitted."""

    player: int
    cards: Cards
    claim: Claim | None = None


@_event
class Muck:
    player: int
    cards: Cards = ()
    claim: Claim | None = None


@_event
class Award:
    """A payout after rake, without any uncalled bet. The rest is None unless the line says it."""

    player: int
    amount: Money
    claim: Claim | None = None
    half: Half | None = None
    # True for any side pot, and False for the main pot. A plain "the pot" says neither.
    side_pot: bool | None = None


@_event
class StatedPot:
    """The stated pot, before rake and without uncalled bets. ``pots`` starts with the main pot."""

    pot: Money | None
    rake: Money | None
    pots: tuple[Money, ...] = ()
    pots_are_raked: bool = True


@_event
class Recap:
    """What a history repeats about a player. It decides nothing, and must agree with the play.

    A reader sets only what the line says, in the measure given here whatever the site's own is.
    A player may have any number of recaps, anywhere among the events.
    """

    player: int
    # All the cards, or some. Cards that play belong in ``claim``.
    cards: Cards = ()
    # The sum of the player's awards: after rake, and without any uncalled bet.
    won: Money | None = None
    # The ante and all wagers, less any uncalled bet.
    put_in: Money | None = None
    # ``won`` less ``put_in``, and so the one amount that can be negative.
    net: Money | None = None
    # The stack once the hand is paid.
    stack: Money | None = None
    # The number of the player's seat, as in ``Seat.number``.
    seat: int | None = None
    # Each of these must be true. "showed": has a Show. "mucked": did not fold, and has no Show.
    # "won": is paid something. "lost": did not fold, and is paid nothing.
    outcomes: tuple[Outcome, ...] = ()
    # The street of the player's fold, as in ``Street.number``. It implies "folded".
    folded_on: int | None = None
    # Whether the player put in anything beyond the ante: False for "didn't bet".
    wagered: bool | None = None
    # Halves that the player wins, or shares, in some pot.
    halves: tuple[Half, ...] = ()
    claim: Claim | None = None


@_event
class Opens:
    """Names who is first to act on this street, as in "is low with [5d]", with that up-card."""

    player: int
    card: Card | None = None
    # Whether that card is called the highest, or else the lowest.
    highest: bool | None = None


@_event
class TableRecap:
    """What a history repeats about the hand as a whole. Like a Recap, it decides nothing."""

    # The antes and wagers before this event, with no rake taken. A bet that nobody has matched
    # may be counted or not.
    pot_so_far: Money | None = None
    # By how much that may be out, if it is rounded.
    rounding: Money = 0
    # How many players have not folded, and how many of those are all-in.
    players: int | None = None
    all_in: int | None = None
    # The community cards, listed again.
    board: Cards = ()
    # "No low hand qualified": some pot has no low.
    no_low: bool = False
    # "Pair on board": a player who is still in shows a pair on fourth street.
    open_pair: bool = False


Play = Ante | Street | Deal | Act | Return | Show | Muck | Award | StatedPot
Event = Play | Recap | Opens | TableRecap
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
    # Whether a short ante can win all the antes. None if the history does not say.
    dead_antes: bool | None = None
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
    # Set if the history gives no time of day. ``time`` is then the start of this day.
    bare_date: date | None = None
    # All that are listed, dealt in or not.
    seats: list[Seat] = field(default_factory=list)
    # Who anted, but left before the deal and so gave the ante up.
    sat_out: tuple[int, ...] = ()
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
