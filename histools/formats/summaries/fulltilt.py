"""Full Tilt counts rebuys, add-ons and knockouts, and gives the price of one."""

import re

from histools.formats.summaries.reader import SummaryReader, number
from histools.formats.text import headers
from histools.formats.text.amounts import Amount, price_of
from histools.tournament.records import TournamentRecord

_TAGS = re.compile(r" ?\([^()]*\)$")


class FullTilt(SummaryReader):
    # Where no price is given, as in Double Chance, the further stacks come with the buy-in.
    rebuy = 0
    add_on = 0
    _bounty: Amount | None = None
    _knockouts = 0
    _is_progressive = False

    def header(self, name: str, tournament_id: str, game: str) -> None:
        self.state(tournament_id=tournament_id, name=name or None)
        self.set_game(_TAGS.sub("", game))
        self._is_progressive = "Progressive" in f"{name} {game}"

    def bounty(self, price: str) -> None:
        self._bounty = price_of(price)

    def rebuys(self, name: str, count: str) -> None:
        self.state(player=name, rebuys=number(count))

    def add_ons(self, name: str, count: str) -> None:
        self.state(player=name, add_ons=number(count))

    def knockouts(self, _name: str, count: str) -> None:
        self._knockouts = number(count)

    def misprinted_knockouts(self, count: str) -> None:
        if not count.isdecimal() or len(count) > 9:
            raise ValueError("the number of knockouts is missing")
        self._knockouts = number(count)

    def started_in_words(self, *times: str) -> None:
        month, day, year, clock, zone = times[-5:]
        self.started(f"{year}/{headers.month_number(month)}/{day}", clock, zone)

    def named_finish(self, name: str, place: str) -> None:
        self.addressee(name)
        self.finish(place)

    def conclude(self) -> list[TournamentRecord]:
        self.count_extras()
        if self._knockouts and self._bounty and not self._is_progressive:
            currency = self._bounty.currency(self.price)
            self.state(bounties=self._knockouts * self._bounty.value, prize_currency=currency)
        elif not self._knockouts and (self.record.player or not self._bounty):
            self.state(bounties=0)
        return self.from_standings()


read = FullTilt.read
