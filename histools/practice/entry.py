"""A live hand that is entered by clicking. The table asks for one thing at a time."""

from dataclasses import dataclass, field
from datetime import date
from itertools import product
from random import Random
from typing import Literal, NamedTuple, Self

from histools.core.cards import HIDDEN, NAMES, Card
from histools.core.errors import HistoolsError
from histools.core.money import Money
from histools.practice.counsel import counsel
from histools.practice.evenings import Saved
from histools.practice.game import chosen
from histools.practice.record import Record, Slot
from histools.practice.seating import Seating, with_smallest_chip
from histools.practice.sittings import Sitting
from histools.practice.transcript import transcript
from histools.rules.ranking import NO_LOW
from histools.rules.table import EVERYONE, Table
from histools.study.judgements.judge import Judgement


class Need(NamedTuple):
    kind: Literal["card", "opener", "action", "shown", "winner", "nothing"]
    # Whose card or action it is, or who may open or win.
    players: tuple[int, ...] = ()
    # The card's place in the hand, or the half of the pot.
    place: int = 0
    pot: int = 0
    # Whether there may have been no low.
    may_be_nobody: bool = False


class Stage(NamedTuple):
    hand: Record
    # Whose cards at the showdown were not noted.
    unnoted: tuple[int, ...] = ()


@dataclass
class Entry(Sitting):
    name = "entry"
    seating: Seating
    # One for each click, so that any can be undone.
    stages: list[Stage]
    advice: Judgement | None = None
    # The hand before this one, until the first click.
    saved: Saved | None = None
    # The day's ordinal.
    seated_on: int = field(default_factory=lambda: date.today().toordinal())

    @classmethod
    def of(cls, seating: Seating) -> Self:
        return cls(seating, [Stage(_past_the_unseen(seating.undealt(), seating.you))])

    @property
    def hand(self) -> Record:
        return self.stages[-1].hand

    @property
    def is_of_another_evening(self) -> bool:
        """So that next week's hands do not go into last week's file. One may run past midnight."""
        return not self.stages[1:] and date.today().toordinal() > self.seated_on + 1

    @property
    def text(self) -> str:
        return transcript(self.hand, self.seating.you)

    @property
    def need(self) -> Need:
        hand, unnoted = self.stages[-1]
        table = hand.table()
        if (due := table.to_deal) is not None:
            return Need("card", (due,), 0 if due == EVERYONE else len(table.cards[due]))
        if not table.is_over:
            is_open = table.to_act is None
            return (
                Need("opener", table.openers)
                if is_open
                else Need("action", (table.observe().player,))
            )
        undecided, halves = table.undecided, range(len(hand.setup.rules.rankings))
        for number, half in list(product(undecided, halves))[len(hand.winners) :]:
            contenders = tuple(p for p in undecided[number].eligible if p not in hand.mucked)
            for player, place in hand.unknown:
                if player in contenders and player not in unnoted and not hand.winners:
                    return Need("shown", (player,), place)
            rank, hands = hand.setup.rules.rankings[half], {p: table.hand(p) for p in contenders}
            known = {p: rank(cards) for p, cards in hands.items() if HIDDEN not in cards}
            best = max(known.values(), default=NO_LOW)
            unbeaten = (p for p in contenders if p not in known or known[p] == best != NO_LOW)
            return Need("winner", tuple(unbeaten), half, number, half > 0 and best == NO_LOW)
        return Need("nothing")

    def give(self, card: Card, *, is_shared: bool = False) -> None:
        """The card that is asked for. At a showdown, an unknown one passes over the player."""
        need, table = self._expect("card", "shown"), self.hand.table()
        if need.kind == "card":
            (table.deal_community if is_shared else table.deal)(card)
            self._go_to(table)
        elif card == HIDDEN:
            self._add(self.hand, *need.players)
        else:
            self.change((need.players[0], need.place), card)

    def leave_unknown(self) -> None:
        """All the cards that this street still needs."""
        self._expect("card")
        table = self.hand.table()
        street = table.street
        while table.to_deal is not None and table.street == street:
            table.deal()
        self._go_to(table)

    def change(self, slot: Slot, card: Card) -> None:
        """Fill in or mend any card, at any time."""
        old = self.hand
        if slot not in old.slots:
            raise HistoolsError("That card has not been dealt.")
        if card not in (*old.unseen, HIDDEN, old.slots[slot]):
            raise HistoolsError(f"{NAMES[card]} has been dealt already.")
        new = old.with_cards({slot: card})._replace(winners=())
        if (step := new.agrees_for(old)) < len(old.moves):
            street = old.setup.rules.street_name(old.moves[step].street)
            raise HistoolsError(
                f"With {NAMES[card]} there, {street} street could not have been bet as it was. "
                "Undo back to that street, or type the hand as it was played."
            )
        self._add(new)

    def open_with(self, player: int) -> None:
        table = self.hand.table()
        table.open_with(player)
        self._go_to(table)

    def act(self, choice: int) -> None:
        self._expect("action")
        table = self.hand.table()
        table.apply(chosen(table, choice))
        self._go_to(table)

    def go_all_in(self, added: Money) -> None:
        """For a player whose stack was not counted, which this then tells."""
        (player,), old = self._expect("action").players, self.hand
        stacks = [*old.setup.stacks]
        stacks[player] = old.table().put_in[player] + added
        new = with_smallest_chip(old._replace(setup=old.setup._replace(stacks=tuple(stacks))))
        table = new.table()
        is_sound = added > 0 and not old.is_counted(player) and new.stands_like(old)
        if not (fitting := [each for each in table.legal if is_sound and each.added == added]):
            raise HistoolsError("The limits do not let this player put in that amount now.")
        table.apply(fitting[0])
        self._add(new.as_at(table))

    def muck(self) -> None:
        (player,), hand = self._expect("shown").players, self.hand
        hand.table().muck(player)
        self._add(hand._replace(mucked=(*hand.mucked, player)))

    def award(self, winners: tuple[int, ...]) -> None:
        """The half of a pot that is asked about. A low may have no winner."""
        need = self._expect("winner")
        if not ({*winners} <= {*need.players} and (winners or need.may_be_nobody)):
            raise HistoolsError("The cards that are known do not allow that.")
        self._add(self.hand._replace(winners=(*self.hand.winners, tuple(sorted({*winners})))))

    def take_rake(self, rake: Money) -> None:
        self._expect("nothing")
        hand = with_smallest_chip(self.hand._replace(rake=rake))
        hand.settlement()
        self._add(hand)

    def undo(self) -> None:
        self.stages, self.advice = self.stages[:-1] or self.stages, None

    def ask_advice(self, random: Random) -> None:
        self._expect("action")
        self.advice = counsel(self.hand, random)

    def begin_again(self, saved: Saved) -> None:
        """Once a hand has been played, the stacks are no longer as they were counted."""
        self.seating = self.seating._replace(counts=(None,) * len(self.seating.names))
        self.stages, self.advice, self.saved = self.of(self.seating).stages, None, saved

    def _expect(self, *kinds: str) -> Need:
        if (need := self.need).kind not in kinds:
            raise HistoolsError("The table is asking for something else.")
        return need

    def _go_to(self, table: Table) -> None:
        self._add(self.hand.as_at(table))

    def _add(self, hand: Record, *unnoted: int) -> None:
        hand = _past_the_unseen(hand, self.seating.you)
        self.stages.append(Stage(hand, (*self.stages[-1].unnoted, *unnoted)))
        self.advice = self.saved = None


def _past_the_unseen(hand: Record, you: int | None) -> Record:
    """Nobody is asked for another player's down cards, unless the last may be a community card."""
    table = hand.table()
    while (due := table.to_deal) not in (None, EVERYONE, you) and not table.may_deal_community:
        assert due is not None
        if not hand.setup.rules.is_face_down(len(table.cards[due])):
            break
        table.deal()
    return hand.as_at(table)
