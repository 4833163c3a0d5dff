"""PokerStars names a summary's owner only by their place, and does not state bounties won."""

import re

from histools.formats.summaries.amounts import Amount, Prize, amount_in, prize_in
from histools.formats.summaries.reader import SummaryReader, number, with_prize
from histools.tournament.records import TournamentRecord

_AWARD = re.compile(r"\bAn? (.{1,80}?) award\b")
_SEAT = re.compile(r"(?i)\bqualified\b|\bticket\b")
# A buy-in with a bounty has it between the prize pool's part and the fee.
_PARTS_WITH_A_BOUNTY = 3


class PokerStars(SummaryReader):
    _pool: Amount | None = None
    _shows_bounty = False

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

    def watched(self) -> None:
        self.state(entries=0)

    def conclude(self) -> list[TournamentRecord]:
        if not self._has_bounties():
            self.state(bounties=0)
        return [
            record._replace(prize_in_kind=record.prize_in_kind and _bare(record.prize_in_kind))
            for record in self.from_standings()
        ]

    def _has_bounties(self) -> bool:
        """A progressive bounty shows only in a prize pool that is less than was paid into it."""
        record, pool = self.record, self._pool
        if self._shows_bounty or not pool or pool.currency(self.price) != record.currency:
            return self._shows_bounty
        return pool.value < ((record.buy_in or 0) - (record.fee or 0)) * (record.entrants or 0)


def _bare(words: str) -> str:
    return words[1:-1] if words[0] + words[-1] == "()" else words


read = PokerStars.read
