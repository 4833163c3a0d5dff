"""What the files state about a player's tournaments."""

from datetime import datetime
from typing import Literal, NamedTuple

from histools.money import Money

# From a summary: all of its owner's tournament, one entry of it where a site writes a summary for
# each, or a line of the standings where the summary does not say whose it is.
# From a hand: that its hero took part, or something that befell them.
RecordKind = Literal[
    "summary", "entry-summary", "standing", "entry", "finish", "bounty", "rebuy", "add-on"
]


class TournamentRecord(NamedTuple):
    """What one summary, or one hand, states about one player's tournament. None is "not stated".

    It is one row of the store, so its fields are a format: add to them, but change none.
    """

    site: str
    tournament_id: str
    # None if a summary does not name its owner.
    player: str | None
    kind: RecordKind
    # Set only where the same thing can happen twice, to tell the two apart.
    hand_id: str | None = None
    name: str | None = None
    # As the site prints it.
    game: str | None = None
    has_stud: bool = False
    # A summary's start, or a hand's time. In UTC, or as printed if the zone is not known.
    time: datetime | None = None
    zone_known: bool = False
    # Of the buy-in, the fee and the extras: an ISO code, PLAY, or POINTS for what is not cash.
    currency: str | None = None
    # One entry, with its fee and bounty.
    buy_in: Money | None = None
    fee: Money | None = None
    entrants: int | None = None
    place: int | None = None
    # Money, without bounties.
    prize: Money | None = None
    # Of the prize and the bounties.
    prize_currency: str | None = None
    # Tickets and points, in the site's words.
    prize_in_kind: str | None = None
    bounties: Money | None = None
    entries: int | None = None
    rebuys: int | None = None
    add_ons: int | None = None
    # What those rebuys and add-ons cost together.
    extras_cost: Money | None = None
    # Whether the tournament was over when this was written.
    finished: bool = False
