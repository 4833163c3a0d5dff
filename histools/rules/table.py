"""A hand that can be stepped, and that allows only what the rules allow.

    table = Table(Setup.of("razz", stakes, house, stacks))
    table.deal_from(deck)
    while not table.is_over:
        table.apply(choose(table.observe()))
        table.deal_from(deck)
    table.returns()

Until it is over, a table waits for one thing: a card (``to_deal``), an action (``to_act``) or,
where up-cards are unknown, to be told who opens (``openers``). Players and streets are numbered as
in an observation.
"""

from collections.abc import Iterable
from copy import copy

from histools.core.cards import DECK, HIDDEN, NAMES, Card, Cards
from histools.core.errors import HistoolsError
from histools.core.money import Money, plain
from histools.core.text import listed
from histools.rules.choices import Choices
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET, LAST_STREET, community_card
from histools.rules.observation import Action, Move, Observation, Setup
from histools.rules.pots import Pot
from histools.rules.settlement import Settlement, Winners, pots_and_returned, settle, winners_of

# Who is dealt a community card.
EVERYONE = -1


class Table:
    """Read its attributes, and change it only by its methods. What is refused changes nothing."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.live = tuple(p for p in range(len(setup.stacks)) if p not in setup.sat_out)
        self._face_up = slice(setup.rules.hole_cards, setup.rules.cards_by(LAST_BOARD_STREET))
        most = len(DECK) // self._face_up.stop
        if not 2 <= len(self.live) <= most:
            raise HistoolsError(f"This game is for 2 to {most} players, not {len(self.live)}.")
        # By player: the chips left to bet, and the cards in dealing order.
        self.stacks = [stack - ante for stack, ante in zip(setup.stacks, setup.antes, strict=True)]
        self.cards: list[Cards] = [()] * len(setup.stacks)
        if min(setup.stacks) <= 0 or min(*setup.antes, *self.stacks) < 0:
            raise HistoolsError("Each player needs chips, and an ante that they can pay.")
        if not 0 < setup.stakes.small <= setup.stakes.big:
            raise HistoolsError("A table needs a small bet, and a big bet that is no smaller.")
        self.community: Card | None = None
        self.moves: tuple[Move, ...] = ()
        self._mucked: tuple[int, ...] = ()
        # Who gets each card that this street still needs.
        self._due: tuple[int, ...] = ()
        self._begin(FIRST_STREET)

    def copy(self) -> "Table":
        other = copy(self)
        other.stacks, other.cards = self.stacks[:], self.cards[:]
        other._choices = self._choices and self._choices.copy(other.stacks)
        return other

    # Cards

    @property
    def to_deal(self) -> int | None:
        """Who is due the next card, or EVERYONE. On the first street, each gets theirs in a row."""
        return self._due[0] if self._due else None

    @property
    def may_deal_community(self) -> bool:
        """It may be before it must, since a house may keep cards back to burn."""
        is_next = self.street == LAST_STREET and self._due in (self.live, (EVERYONE,))
        return is_next and community_card(sum(map(len, self.cards)), len(self.live))[1]

    def deal(self, card: Card = HIDDEN) -> None:
        """Give the next card, or leave it unknown."""
        if not self._due:
            raise HistoolsError("No card is due now.")
        self._check_unseen(card)
        self._give(card)

    def deal_from(self, deck: list[Card]) -> None:
        """Give every card that is due from the deck's end. It must hold no card that is out."""
        while self._due:
            self._give(deck.pop())

    def deal_community(self, card: Card) -> None:
        if not self.may_deal_community:
            raise HistoolsError("A community card is only for a last street that the deck lacks.")
        self._check_unseen(card)
        self._due = (EVERYONE,)
        self._give(card)

    def board(self, player: int) -> Cards:
        return self.cards[player][self._face_up]

    def hand(self, player: int) -> Cards:
        """All the cards that the player can use."""
        cards = self.cards[player]
        return cards if self.community is None else (*cards, self.community)

    @property
    def unseen(self) -> list[Card]:
        """The cards that are not known to be out."""
        out = {self.community}.union(*self.cards)
        return [card for card in DECK if card not in out]

    def _check_unseen(self, card: Card) -> None:
        if card not in DECK and card != HIDDEN:
            raise HistoolsError(f"{card!r} is not a card.")
        if card in DECK and card not in self.unseen:
            raise HistoolsError(f"{NAMES[card]} has been dealt already.")

    def _begin(self, street: int) -> None:
        self.street = street
        self._choices: Choices | None = None
        self._due = self.live
        if street == FIRST_STREET:
            count = self.setup.rules.cards_by(FIRST_STREET)
            self._due = tuple(player for player in self.live for _ in range(count))
        elif street == LAST_STREET and community_card(sum(map(len, self.cards)), len(self.live))[0]:
            self._due = (EVERYONE,)

    def _give(self, card: Card) -> None:
        player, self._due = self._due[0], self._due[1:]
        if player == EVERYONE:
            self.community = card
        else:
            self.cards[player] += (card,)
        if not self._due:
            boards = {player: self.board(player) for player in self.live}
            self._choices = Choices(self.setup, self.street, self.stacks, boards)
            self._move_on()

    # Betting

    @property
    def openers(self) -> tuple[int, ...]:
        """Who may act first on this street, until somebody has.

        There are several where up-cards are unknown, or the house breaks a tie in either of two
        ways. After a tie the first of them is to act, unless ``open_with`` names another.
        """
        return self._choices.openers if self._choices else ()

    def open_with(self, player: int) -> None:
        if not self._choices or player not in self.openers:
            raise HistoolsError("This player cannot be the first to act now.")
        self._choices.open_with(player)

    @property
    def to_act(self) -> int | None:
        return self._choices.to_act if self._choices else None

    @property
    def legal(self) -> tuple[Action, ...]:
        player = self.to_act
        return self._choices.legal(player) if self._choices and player is not None else ()

    def apply(self, action: Action) -> None:
        """Take one of ``legal``, or what else the house allows, such as any no-limit bet."""
        player = self.to_act
        if not self._choices or player is None:
            raise HistoolsError("It is nobody's turn to act.")
        if not self._choices.allows(player, action):
            choices = listed(map(_words, self.legal), "or")
            raise HistoolsError(f"This player may {choices}, but not {_words(action)}.")
        self.follow(player, action)

    def follow(self, player: int, action: Action) -> None:
        """Take the action of the player who is to act as a history has it, allowed or not."""
        assert self._choices
        self.moves += (self._choices.take(player, action),)
        if action.kind == "fold":
            self.live = tuple(other for other in self.live if other != player)
        self._move_on()

    def _move_on(self) -> None:
        if len(self.live) == 1 or (self._choices and self._choices.is_over):
            self._choices = None
            if len(self.live) > 1 and self.street < self.setup.rules.last_street:
                self._begin(self.street + 1)

    def observe(self, player: int | None = None) -> Observation:
        """What a player can see now. By default it is the one who is to act."""
        choices, to_act = self._choices, self.to_act
        player = to_act if player is None else player
        if player is None:
            raise HistoolsError("It is nobody's turn to act.")
        return Observation(
            setup=self.setup,
            player=player,
            street=self.street,
            cards=self.cards[player],
            boards=tuple([cards[self._face_up] for cards in self.cards]),
            community=self.community,
            moves=self.moves,
            legal=self.legal if player == to_act else (),
            bets=choices.bets if choices else 0,
            behind=choices.behind if choices else 0,
        )

    # The end

    @property
    def is_over(self) -> bool:
        """Whether the dealing and the betting are."""
        return not (self._due or self._choices)

    @property
    def put_in(self) -> list[Money]:
        """By player, the ante and all wagers so far, matched or not."""
        return [start - left for start, left in zip(self.setup.stacks, self.stacks, strict=True)]

    def muck(self, player: int) -> None:
        """Give up at the showdown, so that the player's cards need not be known."""
        if not self.is_over or player not in self.live or len(self.live) == 1:
            raise HistoolsError("Only a player at a showdown can muck.")
        pots, _ = pots_and_returned(self.setup, self.put_in, self.live)
        gone = {player, *self._mucked}
        if any(len(pot.eligible) > 1 and gone.issuperset(pot.eligible) for pot in pots):
            raise HistoolsError("The last hand in a pot wins it, and is not mucked.")
        self._mucked += (player,)

    @property
    def undecided(self) -> dict[int, Pot]:
        """By number, the pots of a finished hand whose winners hang on cards that are not known."""
        pots, _ = pots_and_returned(self.setup, self.put_in, self.live)
        game, hands = self.setup.rules, self._hands
        return {n: pot for n, pot in enumerate(pots) if not winners_of(game, pot, hands)}

    @property
    def _hands(self) -> dict[int, Cards | None]:
        return {p: None if p in self._mucked else self.hand(p) for p in self.live}

    def settlement(self, rake: Money | None = None, named: Iterable[Winners] = ()) -> Settlement:
        """The pots and who is paid from them. The rake is by default as the table's terms say.

        ``named`` are the winners of the ``undecided`` pots.
        """
        if not self.is_over:
            raise HistoolsError("The hand is not over.")
        return settle(self.setup, self.put_in, self._hands, rake, named)

    def returns(self) -> list[Money]:
        """By player, what the hand won or lost."""
        return self.settlement().nets


def _words(action: Action) -> str:
    verb = action.kind.replace("-", " ")
    return f"{verb} for {plain(action.added)}" if action.added else verb
