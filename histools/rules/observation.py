"""What a player could see at a decision. Every judgement of play is made from this alone.

Players are numbered from 0, in seat order, among those who were dealt in. Streets run from 3 to 7.
Everything here is immutable and hashable, and enough to play the hand again from its start.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from histools.core.cards import HIDDEN, Card, Cards
from histools.core.model import Stakes
from histools.core.money import Money
from histools.rules.games import GAMES, LAST_STREET, Game, community_card
from histools.rules.houses import House
from histools.rules.pots import NO_RAKE, Rake

Kind = Literal["bring-in", "fold", "check", "call", "complete", "bet", "raise"]
AGGRESSIVE: tuple[Kind, ...] = ("complete", "bet", "raise")


class Setup(NamedTuple):
    """All that is settled before the deal."""

    game: str
    stakes: Stakes
    house: House
    # By player: the stack before the ante, and the ante that was paid from it.
    stacks: tuple[Money, ...]
    antes: tuple[Money, ...]
    rake: Rake = NO_RAKE
    # Whether the antes all go to the main pot, with no need to be matched.
    dead_antes: bool = False
    # Who anted, but left before the deal.
    sat_out: tuple[int, ...] = ()

    @classmethod
    def of(
        cls, game: str, stakes: Stakes, house: House, stacks: Iterable[Money], rake: Rake = NO_RAKE
    ) -> "Setup":
        """Everyone antes alike, or all that they have."""
        stacks = tuple(stacks)
        antes = tuple(min(stakes.ante or 0, stack) for stack in stacks)
        return cls(game, stakes, house, stacks, antes, rake)

    @property
    def rules(self) -> Game:
        return GAMES[self.game]


class Action(NamedTuple):
    """What a player may do, and the chips that it puts in."""

    kind: Kind
    added: Money = 0


class Move(NamedTuple):
    """An action that was taken."""

    street: int
    player: int
    kind: Kind
    added: Money
    # The player's wager on this street afterwards.
    wager: Money
    # Just before it: the full bets so far on this street, and how many were to act after it.
    bets: int
    behind: int

    @property
    def action(self) -> Action:
        return Action(self.kind, self.added)


class Observation(NamedTuple):
    """A card that was dealt but is not known is HIDDEN."""

    setup: Setup
    player: int
    street: int
    # The player's own cards in dealing order, without a community card.
    cards: Cards
    # By player, the up-cards so far. A board ends where its player folded.
    boards: tuple[Cards, ...]
    community: Card | None
    moves: tuple[Move, ...]
    # In the order fold, check or call or bring-in, and then bets from the smallest up. In no-limit
    # those are the least and the most. Empty unless it is the player's turn.
    legal: tuple[Action, ...]
    # As in a move, for the turn that has come.
    bets: int
    behind: int

    @property
    def live(self) -> list[int]:
        """Who has not folded, this player too."""
        gone = {move.player for move in self.moves if move.kind == "fold"}.union(self.setup.sat_out)
        return [player for player in range(len(self.boards)) if player not in gone]

    @property
    def put_in(self) -> list[Money]:
        """By player, the ante and all wagers so far."""
        amounts = list(self.setup.antes)
        for move in self.moves:
            amounts[move.player] += move.added
        return amounts

    @property
    def pot(self) -> Money:
        return sum(self.put_in)

    @property
    def stacks(self) -> list[Money]:
        """By player, what is left to bet."""
        return [stack - put for stack, put in zip(self.setup.stacks, self.put_in, strict=True)]

    @property
    def dead_money(self) -> Money:
        """What is in the pot that nobody need match."""
        return sum(self.setup.antes) if self.setup.dead_antes else 0

    @property
    def at_stake(self) -> list[Money]:
        """By player, the chips that others must match, and that side pots are built from."""
        if not self.setup.dead_antes:
            return self.put_in
        return [put - ante for put, ante in zip(self.put_in, self.setup.antes, strict=True)]

    @property
    def to_call(self) -> Money:
        return next((action.added for action in self.legal if action.kind == "call"), 0)

    @property
    def bettor(self) -> int | None:
        """Who last completed, bet or raised on this street."""
        this_street = (move for move in reversed(self.moves) if move.street == self.street)
        return next((move.player for move in this_street if move.kind in AGGRESSIVE), None)

    @property
    def knows_cards(self) -> bool:
        return HIDDEN not in self.cards

    @property
    def shared(self) -> Cards:
        """The community card, if one has been dealt."""
        return () if self.community is None else (self.community,)

    def shown(self, player: int) -> Cards:
        """The hand of a player who is still in, as others see it, with HIDDEN for down cards."""
        game, board = self.setup.rules, self.boards[player]
        count = game.cards_by(self.street) - (self.community is not None)
        return (*game.as_rivals_see(board), *[HIDDEN] * count)[:count]

    @property
    def rivals(self) -> dict[int, Cards]:
        """The hand of each opponent who is still in, as it is ``shown``."""
        return {player: self.shown(player) for player in self.live if player != self.player}

    @property
    def sees_every_board(self) -> bool:
        """Whether the up-cards of all opponents who are still in are known."""
        return all(HIDDEN not in self.boards[p] for p in self.live if p != self.player)

    @property
    def dead(self) -> Cards:
        """The known up-cards of those who have folded, in the order of their folds."""
        folded = (move.player for move in self.moves if move.kind == "fold")
        return tuple(card for p in folded for card in self.boards[p] if card != HIDDEN)

    @property
    def seen(self) -> list[Card]:
        """Every card that the player has seen."""
        others = (board for player, board in enumerate(self.boards) if player != self.player)
        every = (self.cards, *others, self.shared)
        return [card for cards in every for card in cards if card != HIDDEN]

    @property
    def last_card(self) -> Card | None:
        """The community card, or HIDDEN if one must come unless somebody else folds."""
        return HIDDEN if self._community_to_come[0] else self.community

    @property
    def may_run_short(self) -> bool:
        """Whether the deck is so short that the house may yet choose to deal a community card."""
        return self._community_to_come[1]

    @property
    def _community_to_come(self) -> tuple[bool, bool]:
        if not self.street < self.setup.rules.last_street == LAST_STREET:
            return False, False
        live = len(self.live)
        folds = [move.street for move in self.moves if move.kind == "fold"]
        streets = [*folds, *[LAST_STREET - 1] * live]
        dealt = sum(self.setup.rules.cards_by(street) for street in streets)
        return community_card(dealt, live)
