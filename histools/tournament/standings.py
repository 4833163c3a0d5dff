"""Many records to one result for each player in each tournament."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple, TypeVar

from histools.core.money import POINTS, Money
from histools.tournament.entries import Entries
from histools.tournament.records import FROM_SUMMARIES, Records, TournamentRecord, of_kind, total
from histools.tournament.tickets import Tickets, Worth

Value = TypeVar("Value")


class TournamentResult(NamedTuple):
    """One player's tournament, with the fields of its records. None is "the files do not say"."""

    site: str
    tournament_id: str
    player: str | None
    name: str | None
    # The summary's, or else those of the hands.
    game: str | None
    has_stud: bool
    # The start, or else the earliest hand.
    time: datetime | None
    zone_known: bool
    currency: str | None
    buy_in: Money | None
    fee: Money | None
    entrants: int | None
    place: int | None
    prize: Money | None
    prize_currency: str | None
    prize_in_kind: str | None
    bounties: Money | None
    # 0 if the summary is of a tournament that its owner only watched.
    entries: int
    rebuys: int
    add_ons: int
    # All entries, rebuys and add-ons.
    cost: Money | None
    # Prize, tickets and bounties less the cost, if all are known and in one currency, not points.
    net: Money | None
    finished: bool
    # Without a summary, whatever happened in hands that are missing is missing here too.
    has_summary: bool
    # What the prizes in kind are worth, as far as that is stated, in ``prize_currency``.
    tickets: Money | None = None

    @property
    def in_the_money(self) -> bool | None:
        """Whether the place won anything, a ticket included."""
        if self.prize_in_kind:
            return True
        return None if self.prize is None else self.prize > 0


def combine(records: Iterable[TournamentRecord]) -> list[TournamentResult]:
    """By site, tournament and player. Neither the records' order nor copies make a difference.

    Give it all of a tournament's records and select afterwards: one that names no player, or
    another player, can complete the rest.
    """
    tournaments: dict[tuple[str, str], set[TournamentRecord]] = defaultdict(set)
    distinct = set(records)
    for record in distinct:
        if record.kind != "ticket":
            tournaments[record.site, record.tournament_id].add(record)
    tickets = Tickets(distinct)
    return [each for key in sorted(tournaments) for each in _results(tournaments[key], tickets)]


def _results(records: set[TournamentRecord], tickets: Tickets) -> Iterable[TournamentResult]:
    players = {record.player for record in records if record.kind != "standing"}
    owners: list[str | None] = [*sorted(filter(None, players))]
    if not owners and players:
        owners = [None]
    # A summary without a name is the player's if there is just one whom it can be about.
    ranked = sorted(
        (record for record in records if record.player in players), key=_authority, reverse=True
    )
    for player in owners:
        whose = (player, None) if len(owners) == 1 else (player,)
        own = [record for record in ranked if record.player in whose]
        yield _result(player, own, ranked, tickets)


def _authority(record: TournamentRecord) -> tuple[object, ...]:
    """Summaries outrank hands, and a later summary an earlier one.

    A summary does not say when it was written, but all that it counts only grows.
    """
    return (
        record.kind in FROM_SUMMARIES,
        record.finished,
        record.entrants or 0,
        record.entries or 0,
        record.place is not None,
        record.prize is not None,
        record.prize or 0,
        record.bounties or 0,
        (record.rebuys or 0) + (record.add_ons or 0),
        repr(record),
    )


def _first(values: Iterable[Value | None]) -> Value | None:
    return next((value for value in values if value is not None), None)


class _Winnings(NamedTuple):
    place: int | None
    prize: Money | None
    in_kind: str | None
    tickets: list[Worth]
    bounties: Money | None
    # Of the money that was won, or else of the tickets.
    currency: str | None

    @property
    def in_tickets(self) -> Money | None:
        """None if they are in another currency than the rest, or none has a stated worth."""
        is_alike = {ticket.currency for ticket in self.tickets} == {self.currency}
        return sum(ticket.amount for ticket in self.tickets) if is_alike else None

    def less(self, cost: Money | None, currency: str | None) -> Money | None:
        if cost is None or (cost and currency == POINTS) or self.currency not in (None, currency):
            return None
        return total([self.prize, self.in_tickets if self.tickets else 0, self.bounties, -cost])


def _result(
    player: str | None, own: Records, everyones: Records, tickets: Tickets
) -> TournamentResult:
    about_all = of_kind(everyones, *FROM_SUMMARIES)
    priced = next((r for r in [*about_all, *own] if r.buy_in is not None), own[0])
    timed = _start(about_all) or min(own, key=_earliest)
    entries, extras = Entries(own), _extras(own)
    won = _winnings(own, entries, tickets)
    currency = _currency(priced, extras, won)
    cost = None
    if priced.buy_in is not None and entries.count:
        cost = total([priced.buy_in * entries.count, *(r.extras_cost for r in extras)])
    return TournamentResult(
        site=priced.site,
        tournament_id=priced.tournament_id,
        player=player,
        name=_first(record.name for record in [*about_all, *own]),
        game=_game(about_all, own),
        has_stud=any(record.has_stud for record in everyones),
        time=timed.time,
        zone_known=timed.zone_known,
        currency=currency,
        buy_in=priced.buy_in,
        fee=priced.fee,
        entrants=_first(record.entrants for record in everyones),
        place=won.place,
        prize=won.prize,
        prize_currency=won.currency or currency,
        prize_in_kind=won.in_kind,
        bounties=won.bounties,
        entries=entries.count,
        rebuys=sum(record.rebuys or 0 for record in extras),
        add_ons=sum(record.add_ons or 0 for record in extras),
        cost=cost,
        net=won.less(cost, currency),
        finished=won.place == 1 or any(record.finished for record in everyones),
        has_summary=bool(about_all),
        tickets=won.in_tickets,
    )


def _start(summaries: Records) -> TournamentRecord | None:
    timed = [record for record in summaries if record.time]
    return max(timed, key=lambda record: record.zone_known, default=None)


def _earliest(record: TournamentRecord) -> tuple[bool, datetime]:
    return record.time is None, (record.time or datetime.min).replace(tzinfo=None)


def _game(summaries: Records, own: Records) -> str | None:
    played = ", ".join(sorted({record.game for record in own if record.game}))
    return _first(record.game for record in summaries) or played or None


def _currency(priced: TournamentRecord, extras: Records, won: _Winnings) -> str | None:
    """A freeroll takes the currency of whatever was paid or won in it."""
    if priced.buy_in:
        return priced.currency
    return _first(r.currency for r in extras if r.extras_cost) or won.currency or priced.currency


def _winnings(own: Records, entries: Entries, tickets: Tickets) -> _Winnings:
    endings, announced = entries.endings, entries.announced
    prize = total(record.prize for record in endings) if endings else None
    if prize is None and endings and announced:
        prize, endings = total(record.prize for record in announced), [*endings, *announced]
    # A summary and a hand each have their own words for one ticket.
    in_kind = [r for r in entries.endings if r.prize_in_kind] or [
        r for r in announced if r.prize_in_kind
    ]
    worths = [worth for record in in_kind for worth in tickets.won_in(record)]
    bounties, bounty_records = _bounties(own, entries)
    currency = _first(
        [r.prize_currency for r in endings if r.prize]
        + [r.prize_currency for r in bounty_records if r.bounties]
        + [worth.currency for worth in worths]
    )
    place = min((record.place for record in endings if record.place), default=None)
    words = " + ".join(record.prize_in_kind or "" for record in in_kind)
    return _Winnings(place, prize, words or None, worths, bounties, currency)


def _bounties(own: Records, entries: Entries) -> tuple[Money | None, Records]:
    """The sum, and the records that it is from."""
    summaries = of_kind(own, *FROM_SUMMARIES)
    summed = [r for r in entries.stated if r.bounties] or [r for r in summaries if r.bounties][:1]
    if summed:
        return total(record.bounties for record in summed), summed
    # Not every summary shows that there were bounties, so one that shows none yields to the hands.
    won = list({record.hand_id: record for record in of_kind(own, "bounty")[::-1]}.values())
    if won or entries.announced:
        return total(record.bounties for record in won), won
    return _first(record.bounties for record in summaries), []


def _extras(own: Records) -> Records:
    """The records of the rebuys and add-ons, each of those once."""

    def count(records: Records) -> int:
        return sum((record.rebuys or 0) + (record.add_ons or 0) for record in records)

    stated = [r for r in of_kind(own, *FROM_SUMMARIES) if count([r]) or r.extras_cost][:1]
    bought = {(r.kind, r.hand_id): r for r in of_kind(own, "rebuy", "add-on")[::-1]}
    announced = list(bought.values())
    # Hands that show more than the summary counts were played after it was written.
    is_outdated = count(stated) < count(announced) and (count(stated) or not stated)
    return announced if is_outdated else stated
