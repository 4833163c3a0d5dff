"""A hand that the user plays against the engine, one step at a time."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from histools.core.cards import HIDDEN, Card, Cards
from histools.core.errors import HistoolsError
from histools.practice.opponents import Opponent
from histools.practice.record import Record
from histools.practice.sittings import Sitting
from histools.rules.games import FIRST_STREET
from histools.rules.observation import Action
from histools.rules.table import Table
from histools.study.judgements.judge import Decision, Judgement, judge

# Styles count only where deals are played out, which must be over within half a second. Against
# more opponents on third street, so few deals would tell less than the engine's quick look does.
_WORK, _MOST_ON_THIRD = 1_500, 2


class Grade(NamedTuple):
    # The move's place in the hand.
    step: int
    judgement: Judgement


@dataclass
class Game(Sitting):
    hand: Record
    you: int
    # By player. The user's own is not used.
    opponents: tuple[Opponent, ...]
    # By player, and last for the table, the cards that are to come. Any others are drawn when due.
    planned: tuple[Cards, ...] = ()
    grades: list[Grade] = field(default_factory=list)
    # The user's last move, until it has its grade.
    unjudged: int | None = None

    def is_yours(self, table: Table) -> bool:
        """Whether it is the user who chooses now."""
        return table.to_act == self.you

    @property
    def waits_for(self) -> str | None:
        """What ``go_on`` would bring. None if it is the user's turn, or the hand is over."""
        table = self.hand.table()
        if self.unjudged is not None:
            return "grade"
        if table.is_over or self.is_yours(table):
            return None
        return "move" if table.to_deal is None else "cards"

    @property
    def is_over(self) -> bool:
        return self.unjudged is None and self.hand.table().is_over

    def act(self, choice: int) -> None:
        table = self.hand.table()
        if self.waits_for or table.is_over:
            raise HistoolsError("It is not your turn.")
        action = chosen(table, choice)
        if table.to_act == self.you and action.kind != "bring-in":
            self.unjudged = len(table.moves)
        table.apply(action)
        self.hand = self.hand.as_at(table)

    def go_on(self, random: Random) -> None:
        table = self.hand.table()
        match self.waits_for:
            case "grade":
                self._judge()
            case "cards":
                # After an all-in, one street follows another with no betting between.
                street = table.street
                while (player := table.to_deal) is not None and table.street == street:
                    table.deal(self._card_for(player, table, random))
            case "move":
                seen = table.observe()
                table.apply(self.opponents[seen.player].act(seen, random))
        self.hand = self.hand.as_at(table)

    def _judge(self) -> None:
        hand, step, self.unjudged = self.hand, self.unjudged, None
        assert step is not None
        seen = hand.before(step).table().observe()
        decision = Decision(seen, hand.moves[step].action, hand.names, hand.currency)
        if seen.street > FIRST_STREET or len(seen.rivals) <= _MOST_ON_THIRD:
            known = ((rival, self.opponents[rival].known_style) for rival in seen.rivals)
            styles = {rival: style for rival, style in known if style is not None}
            decision = decision._replace(styles=styles, deals=_WORK // (len(seen.rivals) + 2))
        (judgement,) = judge([decision])
        self.grades.append(Grade(step, judgement))

    def _card_for(self, player: int, table: Table, random: Random) -> Card:
        unseen, planned = table.unseen, self.planned[player] if self.planned else ()
        place = len(table.cards[player]) if player >= 0 else 0
        if (card := (*planned[place:], HIDDEN)[0]) in unseen:
            return card
        spoken_for = {card for own in self.planned for card in own}
        return random.choice([card for card in unseen if card not in spoken_for] or unseen)


def chosen(table: Table, choice: int) -> Action:
    """By its place among the legal actions."""
    if not 0 <= choice < len(table.legal):
        raise HistoolsError("That is not one of the choices.")
    return table.legal[choice]
