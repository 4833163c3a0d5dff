"""A fixed-limit hand that was played at a table, in the words of PokerStars."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from histools.core.cards import spell
from histools.core.money import Money, plain
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import AGGRESSIVE, Move
from histools.rules.settlement import Settlement
from histools.rules.table import Table
from histools.rules.turn_order import has_open_pair, show_order

_TITLES = {
    "stud": "7 Card Stud",
    "stud8": "7 Card Stud Hi/Lo",
    "razz": "Razz",
    "razz27": "2-7 Razz",
    "stud5": "5 Card Stud",
}


class Heading(NamedTuple):
    """What a history tells that a table does not know."""

    number: int
    time: datetime
    table: str
    # Each player's seat number and name, and whose history it is.
    seats: Sequence[tuple[int, str]]
    hero: str


def transcript(heading: Heading, table: Table, settlement: Settlement) -> str:
    return "\n".join(_Writer(heading, table, settlement).lines())


def _dollars(amount: Money) -> str:
    return f"${plain(amount)}"


class _Writer:
    def __init__(self, heading: Heading, table: Table, settlement: Settlement) -> None:
        self.heading, self.table, self.settlement = heading, table, settlement
        self.setup, self.game = table.setup, table.setup.rules
        self.names = [name for _, name in heading.seats]
        self.stacks = list(table.setup.stacks)
        self.folds = {move.player: move for move in table.moves if move.kind == "fold"}
        self.showdown = self._showdown()
        sides = [f"side pot-{number}" for number in range(1, len(settlement.pots))]
        self.pot_names = {0: ["pot"], 1: ["main pot", "side pot"]}.get(
            len(sides), ["main pot", *sides]
        )

    def lines(self) -> Iterator[str]:
        yield from self._before_the_deal()
        moves = self.table.moves
        for street in range(FIRST_STREET, self.table.street + 1):
            live = [p for p in range(len(self.names)) if self._was_dealt(p, street)]
            yield from self._deal(street, live)
            yield from self._betting(street, live)
            if street == (moves[-1].street if moves else FIRST_STREET):
                for name, amount in zip(self.names, self.settlement.returned, strict=True):
                    if amount:
                        yield f"Uncalled bet ({_dollars(amount)}) returned to {name}"
        yield from self._payout()
        yield from self._summary()

    def _before_the_deal(self) -> Iterator[str]:
        number, time, table, seats, _ = self.heading
        limits = f"{_dollars(self.setup.stakes.small)}/{_dollars(self.setup.stakes.big)} USD"
        yield (
            f"PokerStars Hand #{number}:  {_TITLES[self.setup.game]} Limit ({limits}) - "
            f"{time:%Y/%m/%d} {time.hour}:{time:%M:%S} ET"
        )
        yield f"Table '{table}' 8-max"
        for (seat, name), stack in zip(seats, self.setup.stacks, strict=True):
            yield f"Seat {seat}: {name} ({_dollars(stack)} in chips)"
        for player, ante in enumerate(self.setup.antes):
            yield self._puts(player, ante, f"posts the ante {_dollars(ante)}")

    def _was_dealt(self, player: int, street: int) -> bool:
        return player not in self.folds or self.folds[player].street >= street

    def _deal(self, street: int, live: list[int]) -> Iterator[str]:
        table, game = self.table, self.game
        if street == LAST_STREET and table.community is not None:
            yield f"*** RIVER *** [{spell([table.community])}]"
            return
        is_down = street == LAST_STREET
        yield ("*** RIVER ***" if is_down else f"*** {game.street_name(street)} STREET ***")
        for player in live:
            is_hero = self.names[player] == self.heading.hero
            if is_hero or not is_down:
                cards = table.cards[player][: game.cards_by(street)]
                *old, new = cards if is_hero else cards[game.hole_cards :]
                parts = [[*old, new]] if street == FIRST_STREET else [old, [new]]
                yield f"Dealt to {self.names[player]} " + " ".join(f"[{spell(p)}]" for p in parts)

    def _betting(self, street: int, live: list[int]) -> Iterator[str]:
        house, high = self.setup.house, 0
        moves = [move for move in self.table.moves if move.street == street]
        boards = [self.table.board(player) for player in live]
        if moves and has_open_pair(self.game, house, street, boards, len(live)):
            yield "Pair on board - a double bet is allowed"
        for move, following in zip(moves, [*moves[1:], None], strict=False):
            yield self._puts(move.player, move.added, _words(move, high))
            if following and move.bets < following.bets == house.cap:
                yield "Betting is capped"
            high = max(high, move.wager)

    def _puts(self, player: int, added: Money, words: str) -> str:
        self.stacks[player] -= added
        return f"{self.names[player]}: {words}{'' if self.stacks[player] else ' and is all-in'}"

    def _showdown(self) -> dict[int, bool]:
        """In turn, whether each player shows. After a winner, only winners do."""
        table, settlement = self.table, self.settlement
        if len(table.live) == 1:
            return {}
        bettors = (
            m.player for m in table.moves if m.street == table.street and m.kind in AGGRESSIVE
        )
        first = [table.live[0], *bettors][-1]
        winners = {payment.player for payment in settlement.payments}
        shows: dict[int, bool] = {}
        for player in show_order(list(table.live), first, settlement.put_in):
            shows[player] = player in winners or winners.isdisjoint(shows)
        return shows

    def _payout(self) -> Iterator[str]:
        if self.showdown:
            yield "*** SHOW DOWN ***"
        for player, shows in self.showdown.items():
            does = f"shows {self._cards(player)} ({self._made(player)})" if shows else "mucks hand"
            yield f"{self.names[player]}: {does}"
        for pot, player, amount in sorted(self.settlement.payments, key=lambda paid: -paid.pot):
            yield f"{self.names[player]} collected {_dollars(amount)} from {self.pot_names[pot]}"
        if not self.showdown:
            yield f"{self.names[self.table.live[0]]}: doesn't show hand"

    def _summary(self) -> Iterator[str]:
        pots, total = self.settlement.pots, _dollars(sum(self.settlement.put_in))
        if len(pots) > 1:
            for name, pot in zip(self.pot_names, pots, strict=True):
                total += f" {name.capitalize()} {_dollars(pot.amount)}."
        yield "*** SUMMARY ***"
        yield f"Total pot {total} | Rake {_dollars(self.settlement.rake)}"
        if self.table.community is not None:
            yield f"Board [{spell([self.table.community])}]"
        for player, (seat, name) in enumerate(self.heading.seats):
            yield f"Seat {seat}: {name} {self._outcome(player)}"

    def _outcome(self, player: int) -> str:
        if fold := self.folds.get(player):
            name = self.game.street_name(fold.street)
            where = "River" if fold.street == LAST_STREET else f"{name} Street"
            unbet = fold.street == FIRST_STREET and not fold.wager
            return f"folded on the {where}" + " (didn't bet)" * unbet
        won = self.settlement.won(player)
        if not self.showdown:
            return f"collected ({_dollars(won)})"
        if not self.showdown[player]:
            return f"mucked {self._cards(player)}"
        result = f"won ({_dollars(won)})" if won else "lost"
        return f"showed {self._cards(player)} and {result} with {self._made(player)}"

    def _cards(self, player: int) -> str:
        return f"[{spell(self.table.cards[player])}]"

    def _made(self, player: int) -> str:
        return "; ".join(self.game.describe(self.table.hand(player)))


def _words(move: Move, high: Money) -> str:
    if move.kind in AGGRESSIVE:
        verb = f"raises {_dollars(move.wager - high)} to" if high else "bets"
        return f"{verb} {_dollars(move.wager)}"
    verb = "brings in for" if move.kind == "bring-in" else f"{move.kind}s"
    return f"{verb} {_dollars(move.added)}" if move.added else verb
