"""What happens in a hand, and what its history repeats.

Events name a player by their index in ``Hand.seats``. They do not carry their own line number,
which stands beside them in ``Hand.events``, so that equal lines can share one event. An event must
therefore never be changed. Nothing enforces that, since frozen ones are slow to make.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from histools.core.cards import Card, Cards
from histools.core.money import Money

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


class Claim(NamedTuple):
    """What a history says that a player's cards make. Whatever is left empty is not said.

    A rank is an index into ``cards.RANKS``. ``hand_words.py`` reads the sites' phrases.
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


@dataclass(slots=True, eq=False)
class Ante:
    player: int
    amount: Money
    all_in: bool = False


@dataclass(slots=True, eq=False)
class Street:
    """A street begins. In every game, the first one dealt is number 3."""

    number: int
    community: Card | None = None


@dataclass(slots=True, eq=False)
class Deal:
    """A player's cards, ending with the newest. Earlier streets' cards may be repeated."""

    player: int
    cards: Cards


@dataclass(slots=True, eq=False)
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


@dataclass(slots=True, eq=False)
class Return:
    """Chips that nobody matched go back."""

    player: int
    amount: Money


@dataclass(slots=True, eq=False)
class Show:
    """A player turns over some or all cards. Those dealt face up in the history may be omitted."""

    player: int
    cards: Cards
    claim: Claim | None = None


@dataclass(slots=True, eq=False)
class Muck:
    player: int
    cards: Cards = ()
    claim: Claim | None = None


@dataclass(slots=True, eq=False)
class Award:
    """A payout after rake, without any uncalled bet. The rest is None unless the line says it."""

    player: int
    amount: Money
    claim: Claim | None = None
    half: Half | None = None
    # True for any side pot, and False for the main pot. A plain "the pot" says neither.
    side_pot: bool | None = None


@dataclass(slots=True, eq=False)
class StatedPot:
    """The stated pot, before rake and without uncalled bets. ``pots`` starts with the main pot."""

    pot: Money | None
    rake: Money | None
    pots: tuple[Money, ...] = ()
    pots_are_raked: bool = True


@dataclass(slots=True, eq=False)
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


@dataclass(slots=True, eq=False)
class Opens:
    """Names who is first to act on this street, as in "is low with [5d]", with that up-card."""

    player: int
    card: Card | None = None
    # Whether that card is called the highest, or else the lowest.
    highest: bool | None = None


@dataclass(slots=True, eq=False)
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
