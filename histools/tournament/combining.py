"""Many records to one result for each player in each tournament."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple, TypeVar

from histools.money import POINTS, Money
from histools.tournament.records import TournamentRecord, total

Value = TypeVar("Value")
Records = list[TournamentRecord]

_FROM_SUMMARIES = ("summary", "entry-summary", "standing")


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
    # The prize and the bounties less the cost, if all are known and in one currency, not points.
    net: Money | None
    finished: bool
    # Without a summary, whatever happened in hands that are missing is missing here too.
    has_summary: bool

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
    for record in records:
        tournaments[record.site, record.tournament_id].add(record)
    return [result for key in sorted(tournaments) for result in _results(tournaments[key])]


def _results(records: set[TournamentRecord]) -> Iterable[TournamentResult]:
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
        yield _result(player, own, ranked)


def _authority(record: TournamentRecord) -> tuple[object, ...]:
    """Summaries outrank hands, and a later summary an earlier one.

    A summary does not say when it was written, but all that it counts only grows.
    """
    return (
        record.kind in _FROM_SUMMARIES,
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


def _of_kind(records: Records, *kinds: str) -> Records:
    return [record for record in records if record.kind in kinds]


def _result(player: str | None, own: Records, everyones: Records) -> TournamentResult:
    summaries = _of_kind(own, *_FROM_SUMMARIES)
    about_all = _of_kind(everyones, *_FROM_SUMMARIES)
    priced = next((r for r in [*about_all, *own] if r.buy_in is not None), own[0])
    timed = _first(r for r in about_all if r.time) or min(own, key=_earliest)
    games = ", ".join(sorted({record.game for record in own if record.game}))

    stated, announced = _endings(summaries), _distinct(_of_kind(own, "finish"))
    entries = _count_entries(own, stated, announced)
    # A summary that was written before the last entry was bought cannot tell how that ended.
    is_whole = max(len(stated), _first(r.entries for r in stated) or 0) >= len(announced)
    endings = (stated if is_whole else announced) or announced
    prize = total(r.prize for r in endings) if endings else None
    if prize is None and announced:
        prize, endings = total(r.prize for r in announced), [*endings, *announced]
    place = min((record.place for record in endings if record.place), default=None)
    bounties, bounty_records = _bounties(own, summaries, stated, announced)
    won_in = _first(
        [r.prize_currency for r in endings if r.prize]
        + [r.prize_currency for r in bounty_records if r.bounties]
    )

    extras = _extras(own, summaries)
    currency = priced.currency
    if not priced.buy_in:
        # A freeroll takes the currency of whatever was paid or won in it.
        currency = _first(r.currency for r in extras if r.extras_cost) or won_in or currency
    cost = None
    if priced.buy_in is not None and entries:
        cost = total([priced.buy_in * entries, *(r.extras_cost for r in extras)])
    net = None
    if cost is not None and not (cost and currency == POINTS) and won_in in (None, currency):
        net = total([prize, bounties, -cost])

    return TournamentResult(
        site=priced.site,
        tournament_id=priced.tournament_id,
        player=player,
        name=_first(record.name for record in [*about_all, *own]),
        game=_first(record.game for record in about_all) or games or None,
        has_stud=any(record.has_stud for record in everyones),
        time=timed.time,
        zone_known=timed.zone_known,
        currency=currency,
        buy_in=priced.buy_in,
        fee=priced.fee,
        entrants=_first(record.entrants for record in everyones),
        place=place,
        prize=prize,
        prize_currency=won_in or currency,
        prize_in_kind=_first(record.prize_in_kind for record in [*endings, *announced]),
        bounties=bounties,
        entries=entries,
        rebuys=sum(record.rebuys or 0 for record in extras),
        add_ons=sum(record.add_ons or 0 for record in extras),
        cost=cost,
        net=net,
        finished=place == 1 or any(record.finished for record in everyones),
        has_summary=bool(about_all),
    )


def _earliest(record: TournamentRecord) -> tuple[bool, datetime]:
    return record.time is None, (record.time or datetime.min).replace(tzinfo=None)


def _distinct(endings: Records) -> Records:
    """One record for each entry that ended: the weightiest of those with its place."""
    by_entry: dict[tuple[int | None, str | None], TournamentRecord] = {}
    for record in endings:
        by_entry.setdefault((record.place, record.hand_id), record)
    return list(by_entry.values())


def _endings(summaries: Records) -> Records:
    """The summaries that tell how the player's entries ended, each entry once."""
    latest = max((record.entries or 0 for record in summaries), default=0)
    ended = [r for r in summaries if (r.place or r.prize) and (r.entries or latest) == latest]
    return _distinct(_of_kind(ended, "entry-summary")) or ended[:1]


def _count_entries(own: Records, stated: Records, announced: Records) -> int:
    counted = [1 if record.entries is None else record.entries for record in own]
    # A summary without a name does not outweigh one that says that its owner only watched.
    if all(record.player is None and not record.place for record in own) and 0 in counted:
        return 0
    return max(*counted, len(stated), len(announced))


def _bounties(
    own: Records, summaries: Records, stated: Records, announced: Records
) -> tuple[Money | None, Records]:
    """The sum, and the records that it is from."""
    summed = [r for r in stated if r.bounties] or [r for r in summaries if r.bounties][:1]
    if summed:
        return total(record.bounties for record in summed), summed
    # Not every summary shows that there were bounties, so one that shows none yields to the hands.
    won = list({record.hand_id: record for record in _of_kind(own, "bounty")[::-1]}.values())
    if won or announced:
        return total(record.bounties for record in won), won
    return _first(record.bounties for record in summaries), []


def _extras(own: Records, summaries: Records) -> Records:
    """The records of the rebuys and add-ons, each of those once."""

    def count(records: Records) -> int:
        return sum((record.rebuys or 0) + (record.add_ons or 0) for record in records)

    stated = [record for record in summaries if count([record])][:1]
    bought = {(r.kind, r.hand_id): r for r in _of_kind(own, "rebuy", "add-on")[::-1]}
    announced = list(bought.values())
    # Hands that show more than the summary counts were played after it was written.
    return stated if count(stated) >= count(announced) else announced
