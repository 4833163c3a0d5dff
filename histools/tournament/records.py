"""What the files state about a player's tournaments."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from histools.core.model import GAME_NAMES, Announcement, Hand
from histools.core.money import POINTS, Money, plain

# From a summary: all of its owner's tournament, one entry of it where a site writes a summary for
# each, or a line of the standings where the summary does not say whose it is.
# A ticket is of no player: it says what a satellite's ``prize_in_kind`` is worth, as its ``prize``.
# From a hand: that its hero took part, or something that befell them.
RecordKind = Literal[
    "summary", "entry-summary", "standing", "ticket", "entry", "finish", "bounty", "rebuy", "add-on"
]
FROM_SUMMARIES = ("summary", "entry-summary", "standing")


class TournamentRecord(NamedTuple):
    """What one summary, or one hand, states about one player's tournament. None is "not stated".

    It is one row of the store, so its fields are a format: add to them, but change none.
    """

    site: str
    tournament_id: str
    # None if a summary does not name its owner.
    player: str | None
    kind: RecordKind
    # Set only where the same thing can happen twice, to tell the two apart. For a ticket, the
    # number of the tournament that it is to.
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
    # In a summary, 0 if there were none to win, and None if there were but it is silent.
    bounties: Money | None = None
    entries: int | None = None
    rebuys: int | None = None
    add_ons: int | None = None
    # What those rebuys and add-ons cost together.
    extras_cost: Money | None = None
    # Whether the tournament was over when this was written.
    finished: bool = False


Records = list[TournamentRecord]


def of_kind(records: Records, *kinds: str) -> Records:
    return [record for record in records if record.kind in kinds]


def total(amounts: Iterable[Money | None]) -> Money | None:
    """None if any of them is not known."""
    parts = list(amounts)
    return None if None in parts else sum(filter(None, parts))


def stated_in(hand: Hand) -> list[TournamentRecord]:
    """What a tournament hand of any game states about its hero.

    The first record is the entry. Apart from its time, it is equal for all hands of one tournament
    and game.
    """
    if hand.tournament_id is None or hand.hero is None:
        return []
    buy_in = hand.buy_in
    entry = TournamentRecord(
        hand.site,
        hand.tournament_id,
        hand.seats[hand.hero].name,
        "entry",
        name=hand.tournament_name,
        game=GAME_NAMES[hand.game] if hand.game else hand.other_name,
        has_stud=hand.game is not None or hand.stud_in_mix,
        time=hand.time,
        zone_known=hand.zone_known,
        currency=buy_in.currency if buy_in else None,
        buy_in=buy_in.amount if buy_in else None,
        fee=buy_in.fee if buy_in else None,
        entries=hand.entry,
    )
    if not hand.announcements:
        return [entry]
    told: dict[str, list[Announcement]] = {}
    for announcement in hand.announcements:
        if announcement.name == entry.player and announcement.kind != "top-up":
            told.setdefault(announcement.kind, []).append(announcement)
    of_hand = entry._replace(hand_id=hand.hand_id or hand.content_id, entries=None)
    of_file = of_hand._replace(hand_id=None) if hand.repeats_finish else of_hand
    events = (_event(of_file if kind == "finish" else of_hand, told[kind]) for kind in told)
    return [entry, *events]


def _event(entry: TournamentRecord, alike: list[Announcement]) -> TournamentRecord:
    """One record for a hand's announcements of one kind, as two alike would count as a copy."""
    currency = next((each.currency for each in alike if each.currency), entry.currency)
    amount = total(each.amount for each in alike)
    price = amount if currency == entry.currency or not entry.buy_in else None
    match alike[0].kind:
        case "bounty":
            return entry._replace(kind="bounty", bounties=amount, prize_currency=currency)
        case "rebuy":
            record = entry._replace(kind="rebuy", rebuys=len(alike))
        case "add-on":
            record = entry._replace(kind="add-on", add_ons=len(alike))
        case _:
            # A history may repeat a finish, but nobody finishes twice in one hand.
            return _finish(entry, list(dict.fromkeys(alike)))
    # A freeroll has no currency of its own, though its rebuys do.
    return record._replace(extras_cost=price, currency=entry.currency if entry.buy_in else currency)


def _finish(entry: TournamentRecord, alike: list[Announcement]) -> TournamentRecord:
    place = next((each.place for each in alike if each.place), None)
    paid = [(each.amount, each.currency or entry.currency) for each in alike if each.amount]
    cash = [(amount, currency) for amount, currency in paid if currency != POINTS]
    in_kind = [each.in_kind for each in alike if each.in_kind] or [
        f"{plain(amount)} points" for amount, currency in paid if currency == POINTS
    ]
    # A site that announces a place announces its prize too. A winner without one is not believed.
    is_stated = place != 1 or in_kind or any(each.amount is not None for each in alike)
    return entry._replace(
        kind="finish",
        place=place,
        prize=sum(amount for amount, _ in cash) if is_stated else None,
        prize_currency=cash[0][1] if cash else None,
        prize_in_kind=" + ".join(in_kind) or None,
    )
