"""Winamax writes a summary for each entry as it ends, and names the games only in the levels."""

import re

from histools.formats.summaries.reader import SummaryReader, number, with_prize
from histools.formats.text import headers
from histools.formats.text.amounts import Prize, amount_in, prize_in
from histools.tournament.records import TournamentRecord

_GAME_OF_LEVEL = re.compile(r":([\w-]*)[,\]]")
_STUD = re.compile(r"stud|razz|horse|\dgame")


class Winamax(SummaryReader):
    _prize = Prize()
    _bounties = Prize()

    def header(self, name: str, tournament_id: str) -> None:
        name = name.strip()
        self.state(tournament_id=tournament_id, kind="entry-summary", name=name or None)
        self.state(has_stud=headers.mix_has_stud(name))

    def buy_in(self, *parts: str) -> None:
        # A seat that only a ticket buys has no price.
        if len(parts) > 1 or amount_in(parts[0]) or "ticket" not in parts[0].lower():
            super().buy_in(*parts)

    def rebuys(self, count: str) -> None:
        self.state(rebuys=number(count))

    def add_ons(self, count: str) -> None:
        self.state(add_ons=number(count))

    def levels(self, levels: str) -> None:
        games = dict.fromkeys(_GAME_OF_LEVEL.findall(levels))
        if game := ", ".join(game for game in games if game and not game.isdigit()):
            self.state(game=game, has_stud=bool(_STUD.search(game.lower())))

    def played(self, duration: str) -> None:
        """It tells apart two entries that ended in the same place."""
        self.state(hand_id=duration or None)

    def won(self, winnings: str) -> None:
        for part in winnings.split(" + "):
            if part.startswith("Bounty"):
                bounty = prize_in(part.removeprefix("Bounty"), self.price)
                if bounty.currency is None:
                    raise ValueError(f"'{part}' is not a bounty")
                self._bounties = self._bounties.plus(bounty)
            else:
                self._prize = self._prize.plus(prize_in(part, self.price))

    def conclude(self) -> list[TournamentRecord]:
        self.count_extras()
        place = min(self.places, default=None)
        if place or self._prize != Prize() or self._bounties.cash:
            currency = self._prize.plus(self._bounties).currency
            self.state(place=place, bounties=self._bounties.cash)
            self.record = with_prize(self.record, self._prize._replace(currency=currency))
        return [self.record]


read = Winamax.read
