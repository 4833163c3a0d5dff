"""PokerStars names a summary's owner only by their place, and may not state bounties won."""

import re

from histools.formats.pieces import Summary
from histools.formats.summaries import ARCHIVE_HEADING, pokerstars_archive
from histools.formats.summaries.reader import SummaryReader, number, with_prize
from histools.formats.text.amounts import Amount, Prize, amount_in, price_of, prize_in
from histools.tournament.records import TournamentRecord, total

_AWARD = re.compile(r"\bAn? (.{1,80}?) award\b")
_SEAT = re.compile(r"(?i)\bqualified\b|\bticket\b")
# A buy-in with a bounty has it between the prize pool's part and the fee.
_PARTS_WITH_A_BOUNTY = 3


class PokerStars(SummaryReader):
    _pool: Amount | None = None
    _shows_bounty = False
    _target: tuple[str, Amount | None] | None = None
    # What re-entries cost beyond a buy-in each.
    _surcharge = 0

    def header(self, tournament_id: str, game: str) -> None:
        self.state(tournament_id=tournament_id)
        self.set_game(game)

    def buy_in(self, *parts: str) -> None:
        if parts[0].strip() == "Freeroll":
            self.freeroll()
            return
        super().buy_in(*parts)
        self._shows_bounty = len(parts) == _PARTS_WITH_A_BOUNTY

    def freeroll(self) -> None:
        if self.price is None:
            self.state(buy_in=0, fee=0)

    def prize_pool(self, pool: str) -> None:
        self._pool = amount_in(pool)
        if self._pool and self.record.currency is None and self.record.buy_in == 0:
            self.state(currency=self._pool.currency())

    def finish_by_letter(self, place: str, rest: str) -> None:
        self.finish(place)
        if award := _AWARD.search(rest):
            self.record = with_prize(self.record, prize_in(award[1], self.price))
        elif _SEAT.search(rest):
            self.record = with_prize(self.record, Prize(in_kind=rest.strip(". ")))
        elif not rest.strip(". ") and number(place) > 1:
            self.record = with_prize(self.record, Prize())

    def extras(self, rebuys: str, add_ons: str, cost: str) -> None:
        extras_cost = self.cost_of(cost)
        self.state(rebuys=number(rebuys), add_ons=number(add_ons), extras_cost=extras_cost)

    def re_entries(self, count: str, cost: str) -> None:
        if (paid := self.cost_of(cost)) is None:
            raise ValueError("these re-entries are in another currency than the buy-in")
        self._surcharge = paid - number(count) * (self.record.buy_in or 0)
        self.state(entries=1 + number(count))

    def bounties(self, _count: str, amount: str) -> None:
        won = prize_in(amount, self.price)
        if won.currency is None:
            raise ValueError(f"'{amount}' is not a bounty")
        self.state(bounties=won.cash, prize_currency=won.currency)

    def target(self, tournament_id: str, *price: str) -> None:
        self._target = tournament_id, price_of(*price) if price else None

    def watched(self) -> None:
        self.state(entries=0)

    def conclude(self) -> list[TournamentRecord]:
        if self.record.bounties is None and not self._has_bounties():
            self.state(bounties=0)
        if self._surcharge:
            extras = self.record.extras_cost if self.record.rebuys is not None else 0
            self.state(extras_cost=total([extras, self._surcharge]))
        records = [
            record._replace(prize_in_kind=record.prize_in_kind and _bare(record.prize_in_kind))
            for record in self.from_standings()
        ]
        if self._target:
            target, price = self._target
            words = {
                each.prize_in_kind for each in records if _SEAT.search(each.prize_in_kind or "")
            }
            ticket = pokerstars_archive.ticket_to(target, self.record, price)
            records += [ticket._replace(prize_in_kind=each) for each in sorted(filter(None, words))]
        return records

    def _has_bounties(self) -> bool:
        """A progressive bounty shows only in a prize pool that is less than was paid into it."""
        record, pool = self.record, self._pool
        if self._shows_bounty or not pool or pool.currency(self.price) != record.currency:
            return self._shows_bounty
        return pool.value < ((record.buy_in or 0) - (record.fee or 0)) * (record.entrants or 0)


def _bare(words: str) -> str:
    parts = words.split(" + ")
    return " + ".join(part[1:-1] if part[0] + part[-1] == "()" else part for part in parts)


def read(summary: Summary) -> list[TournamentRecord]:
    is_archive = ARCHIVE_HEADING.match(summary.text)
    return pokerstars_archive.read(summary) if is_archive else PokerStars.read(summary)
