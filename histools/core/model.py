"""A hand as every reader gives it, whatever site it came from, with the events that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple

from histools.core.events import Located
from histools.core.findings import Finding, has_error
from histools.core.money import CHIPS, LARGEST, Money
from histools.core.text import printable

GAME_NAMES = {
    "stud": "Stud",
    "stud8": "Stud Hi/Lo",
    "razz": "Razz",
    "razz27": "2-7 Razz",
    "stud5": "Five-card Stud",
}
# Those that have odds and an engine.
MAIN_GAMES = ("stud", "stud8", "razz")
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
    "phh": "Other site",
    "pokerstars": "PokerStars",
    "winamax": "Winamax",
    "winning": "Winning",
}

LAST_SMALL_BET_STREET = 4
# No online room takes more of a pot, so a larger rake is suspect.
PLAUSIBLE_RAKE_PERCENT = 10
# Stands for a stack that the history does not give. No bet comes near it.
UNKNOWN_STACK: Money = LARGEST // 10


@dataclass(slots=True, order=True)
class Seat:
    number: int
    name: str
    stack: Money


class Stakes(NamedTuple):
    """In no-limit, ``small`` and ``big`` are both the least bet. None means not stated."""

    small: Money = 0
    big: Money = 0
    ante: Money | None = None
    bring_in: Money | None = None
    no_limit: bool = False
    inferred: bool = False

    def bet_on(self, street: int) -> Money:
        return self.small if street <= LAST_SMALL_BET_STREET else self.big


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


@dataclass(slots=True, repr=False)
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
    # Which of the hero's entries plays this hand, from 1.
    entry: int | None = None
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
    # Whether its finish is that of the whole file, which each of its hands tells.
    repeats_finish: bool = False
    # Whether it may stop before its end, as a position does, without being damaged.
    may_stop_early: bool = False
    # Whether players are seated again after its play, as if another hand were glued on.
    may_hold_another: bool = False
    # The encoding, if it is a guess on which this text depends.
    code_page: str = ""

    def __repr__(self) -> str:
        game = self.game or "no stud"
        return printable(f"<Hand {self.hand_id} at {self.site}, {game}, {self.file}:{self.line}>")

    @property
    def skipped(self) -> bool:
        return self.other_game or self.cancelled

    @property
    def readable(self) -> bool:
        findings = self.findings
        return not (self.other_game or self.cancelled or (findings and has_error(findings)))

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
