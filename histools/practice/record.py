"""A hand at the practice table as plain data, from which the rules' table is set up again."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple, Self

from histools.core.cards import DECK, HIDDEN, Card, Cards
from histools.core.errors import HistoolsError
from histools.core.model import UNKNOWN_STACK
from histools.core.money import Money
from histools.referee.observations import moves_of, setup_of
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET
from histools.rules.observation import Move, Setup
from histools.rules.pots import NO_RAKE, Rake
from histools.rules.settlement import Settlement
from histools.rules.table import EVERYONE, Table

# A player, and a place among their cards.
Slot = tuple[int, int]

_MOST_DRAWS = 400


class Record(NamedTuple):
    setup: Setup
    names: tuple[str, ...]
    currency: str
    # By player, in dealing order.
    cards: tuple[Cards, ...]
    moves: tuple[Move, ...] = ()
    community: Card | None = None
    # Who acts first on the present street, where the up-cards leave that open.
    opener: int | None = None
    mucked: tuple[int, ...] = ()
    # Who won each half of each pot that the cards do not decide. A low may have nobody.
    winners: tuple[tuple[int, ...], ...] = ()
    # Where it is not what the table's terms take.
    rake: Money = 0

    @classmethod
    def undealt(cls, setup: Setup, names: tuple[str, ...], currency: str) -> Self:
        return cls(setup, names, currency, ((),) * len(names))

    @classmethod
    def of(cls, replay: Replay, rake: Rake = NO_RAKE) -> Self:
        """With every card that the history tells."""
        players = replay.dealt_in
        if not (replay.step_rows and replay.money_sound and replay.cards_sound):
            raise HistoolsError("This hand's cards or money are at fault, so it cannot be played.")
        cards = tuple(replay.held(player, replay.last_street[player]) for player in players)
        names, currency = tuple(map(replay.name, players)), replay.hand.currency
        setup = setup_of(replay, rake)
        return cls(setup, names, currency, cards, moves_of(replay), replay.community)

    def table(self) -> Table:
        """As far as the cards go, and as far as the moves are in turn."""
        return _table_of(self).copy()

    def stages(self) -> Iterator[Table]:
        """One table, just before each move that is in turn, and then after the last of those."""
        table = Table(self.setup)
        for move in self.moves:
            self._deal(table, move.player)
            if (table.street, table.to_act) != (move.street, move.player):
                break
            yield table
            table.follow(move.player, move.action)
        self._deal(table, self.opener)
        yield table

    def _deal(self, table: Table, opener: int | None) -> None:
        while (player := table.to_deal) is not None:
            if self.community is not None and table.may_deal_community:
                table.deal_community(self.community)
            elif player != EVERYONE and len(table.cards[player]) < len(self.cards[player]):
                table.deal(self.cards[player][len(table.cards[player])])
            else:
                break
        if opener is not None and opener in table.openers:
            table.open_with(opener)

    def as_at(self, table: Table) -> Self:
        """The hand as it stands at this table."""
        return self._replace(
            cards=tuple(table.cards),
            moves=table.moves,
            community=table.community,
            opener=table.to_act if table.openers else None,
        )

    def before(self, step: int) -> Self:
        """With nothing of this move, or of what followed it."""
        moves, opener = self.moves[:step], self.moves[step].player
        earlier = self._replace(moves=moves, opener=opener, mucked=(), winners=())
        table = earlier.table()
        if len(table.moves) != step or table.to_act != earlier.opener:
            raise HistoolsError("This hand cannot be played again, as a turn is out of order.")
        return earlier.as_at(table)

    def with_cards(self, cards: Mapping[Slot, Card]) -> Self:
        changed = (
            tuple(cards.get((player, place), card) for place, card in enumerate(own))
            for player, own in enumerate(self.cards)
        )
        return self._replace(cards=tuple(changed))

    def agrees_for(self, other: "Record") -> int:
        """How many of the other's moves are as much in turn, and as legal, with these cards."""
        pairs = zip(self.moves, self.stages(), other.stages(), strict=False)
        for step, (move, own, theirs) in enumerate(pairs):
            is_barred = move.action in theirs.legal and move.action not in own.legal
            if is_barred or (own.street, own.to_act) != (move.street, move.player):
                return step
        return len(self.moves)

    def stands_like(self, other: "Record") -> bool:
        """Whether the play so far, and whose turn it is, are the same with these cards."""
        is_whole = self.agrees_for(other) == len(other.moves)
        return is_whole and other.table().to_act in (None, self.table().to_act)

    def with_boards(self, random: Random, spared: Collection[Card] = ()) -> Self:
        """Unknown up-cards are drawn, from those that leave the order of play as it is."""
        hand = self
        for street in range(FIRST_STREET, LAST_BOARD_STREET + 1):
            place = self.setup.rules.cards_by(street) - 1
            if lacking := [slot for slot in hand.unknown if slot[1] == place]:
                draws = (hand.with_drawn(lacking, random, spared) for _ in range(_MOST_DRAWS))
                fitting = next((each for each in draws if each.stands_like(self)), None)
                if fitting is None:
                    raise HistoolsError("No up-cards were found that fit this order of play.")
                hand = fitting
        return hand

    def with_drawn(self, slots: list[Slot], random: Random, spared: Collection[Card] = ()) -> Self:
        cards = random.sample([card for card in self.unseen if card not in spared], len(slots))
        return self.with_cards(dict(zip(slots, cards, strict=True)))

    @property
    def slots(self) -> dict[Slot, Card]:
        return {(p, n): card for p, own in enumerate(self.cards) for n, card in enumerate(own)}

    @property
    def unknown(self) -> list[Slot]:
        return [slot for slot, card in self.slots.items() if card == HIDDEN]

    @property
    def unseen(self) -> list[Card]:
        out = {self.community}.union(*self.cards)
        return [card for card in DECK if card not in out]

    def is_counted(self, player: int) -> bool:
        return self.setup.stacks[player] != UNKNOWN_STACK

    def settlement(self) -> Settlement | None:
        """None until the hand is over, and every pot has its winners."""
        table, parts = self.table(), len(self.setup.rules.rankings)
        if not table.is_over or len(self.winners) < parts * len(table.undecided):
            return None
        starts = range(0, len(self.winners), parts)
        named = (tuple(filter(None, self.winners[start : start + parts])) for start in starts)
        return table.settlement(self.rake or None, named)


# One click asks for the same table several times.
@lru_cache(maxsize=8)
def _table_of(hand: Record) -> Table:
    *_, table = hand.stages()
    for player in hand.mucked:
        table.muck(player)
    return table


def is_at_showdown(table: Table) -> bool:
    return table.is_over and len(table.live) > 1
