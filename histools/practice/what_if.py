"""A hand played on from one of its decisions, with another action or other cards."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, Self

from histools.core.cards import HIDDEN, NAMES, Card, Cards
from histools.core.errors import HistoolsError
from histools.core.money import Money
from histools.engine.position import NoAdviceError, position_of
from histools.engine.valuation import Analysis
from histools.odds.evaluator import card_set, cards_in
from histools.practice.game import Game
from histools.practice.opponents import Opponent
from histools.practice.record import Record, Slot
from histools.present.frames import caption
from histools.referee.result import Replay
from histools.rules.observation import Move
from histools.rules.pots import NO_RAKE, Rake
from histools.rules.table import Table


class Origin(NamedTuple):
    """The hand as it really went."""

    # Empty for one that was played at the practice table.
    label: str
    caption: str
    step: int
    move: Move
    # By player. Empty if the hand was unfinished.
    nets: tuple[Money, ...]
    # Whether a site showed somebody's down cards out of their order.
    is_shuffled: bool = False


@dataclass
class WhatIf(Game):
    name = "what-if"
    origin: Origin = field(kw_only=True)
    # Where the play parts from the real hand's.
    start: int = field(kw_only=True)
    # Opponents' down cards that the user has chosen, and so may see.
    chosen: list[Slot] = field(default_factory=list)
    # How many cards the history does not give, and so were drawn.
    drawn: int = 0

    @classmethod
    def of_replay(
        cls,
        replay: Replay,
        label: str,
        step: int | None,
        yours: Collection[str],
        random: Random,
        rake: Rake = NO_RAKE,
    ) -> Self:
        """``yours`` are the user's names. Without a ``step``, it is from their first decision."""
        real, seated = Record.of(replay, rake), list(enumerate(replay.dealt_in))
        you = next((place for place, p in seated if p == replay.hand.hero), None)
        you = next((place for place, p in seated if replay.name(p) in yours), you)
        if step is None:
            own = (n for n, m in enumerate(real.moves) if m.player == you and m.kind != "bring-in")
            step = next(own, 0)
        nets = () if replay.unfinished else tuple(map(replay.net, replay.dealt_in))
        is_shuffled = not all(map(replay.knows_order, replay.dealt_in))
        origin = Origin(label, caption(replay), step, _move_at(real, step), nets, is_shuffled)
        return cls._of(real, origin, you, (Opponent(),) * len(real.names), random)

    @classmethod
    def of_game(cls, game: Game, step: int, random: Random) -> Self:
        hand, nets = game.hand, tuple(game.hand.table().returns())
        origin = Origin("", "A hand against the engine", step, _move_at(hand, step), nets)
        return cls._of(hand, origin, game.you, game.opponents, random)

    @classmethod
    def _of(
        cls,
        real: Record,
        origin: Origin,
        you: int | None,
        opponents: tuple[Opponent, ...],
        random: Random,
    ) -> Self:
        """The user plays on in their own seat or, if they are out, in the decider's."""
        hand = real.before(origin.step)
        live = hand.table().live
        drawn = sum(player in live or _is_up(hand, place) for player, place in hand.unknown)
        to_come = _to_come(_by_player(real), hand)
        return cls(
            _with_down_cards(hand.with_boards(random, to_come), to_come, random),
            you if you is not None and you in live else origin.move.player,
            opponents,
            planned=_by_player(real),
            origin=origin,
            start=origin.step,
            drawn=drawn,
        )

    def is_yours(self, table: Table) -> bool:
        """The first decision is the user's to change, whoever made it."""
        is_first = table.to_act is not None and len(table.moves) == self.start
        return is_first or super().is_yours(table)

    def is_visible(self, slot: Slot) -> bool:
        return slot[0] == self.you or _is_up(self.hand, slot[1]) or slot in self.chosen

    def go_back(self, step: int, random: Random, *, same_cards: bool = True) -> None:
        """To just before a move, which is then the user's to make."""
        if not 0 <= step <= len(self.hand.moves):
            raise HistoolsError("The hand has no such move.")
        self._go_on_from(self.hand.before(step) if self.hand.moves[step:] else self.hand, random)
        self.planned = self.planned if same_cards else ()

    def change(self, slot: Slot, card: Card, random: Random) -> str:
        """Returns what else that changed, if anything."""
        old, slots = self.hand, self.hand.slots
        holder = next((each for each, held in slots.items() if held == card), slot)
        if slot not in slots or card == HIDDEN:
            raise HistoolsError("That card cannot be changed.")
        if card == old.community or (holder != slot and self.is_visible(holder)):
            raise HistoolsError(f"{NAMES[card]} is on the table already.")
        # To refuse a card that lies face down would tell where it is, so the two change places.
        self.hand = new = old.with_cards({holder: slots[slot], slot: card})
        self.chosen += [slot] * (not self.is_visible(slot))
        self.grades, start, step = [], self.start, new.agrees_for(old)
        self._go_on_from(new.as_at(new._replace(moves=old.moves[:step]).table()), random)
        self.start = min(start, step)
        if step == len(old.moves):
            return ""
        street = old.setup.rules.street_name(old.moves[step].street)
        return f"With that card {street} street is bet otherwise, so the hand goes on from there."

    def _go_on_from(self, earlier: Record, random: Random) -> None:
        """The cards that it takes back will come again."""
        dealt = _by_player(self.hand)
        planned = zip(dealt, self.planned or ((),) * len(dealt), strict=True)
        self.planned = tuple(own + rest[len(own) :] for own, rest in planned)
        self.hand = _with_down_cards(earlier, _to_come(self.planned, earlier), random)
        self.start, self.unjudged = len(earlier.moves), None
        self.grades = [grade for grade in self.grades if grade.step < self.start]
        self.chosen = [slot for slot in self.chosen if slot in earlier.slots]


def _by_player(hand: Record) -> tuple[Cards, ...]:
    """As ``planned`` has them."""
    return (*hand.cards, () if hand.community is None else (hand.community,))


def _to_come(planned: tuple[Cards, ...], hand: Record) -> set[Card]:
    return {card for own in planned for card in own} - {*hand.slots.values()}


def _move_at(hand: Record, step: int) -> Move:
    if not 0 <= step < len(hand.moves):
        raise HistoolsError("The hand has no such move.")
    return hand.moves[step]


def _is_up(hand: Record, place: int) -> bool:
    return not hand.setup.rules.is_face_down(place)


def _with_down_cards(hand: Record, to_come: set[Card], random: Random) -> Record:
    """Those of the players still in are drawn from what their play so far suggests."""
    live = hand.table().live
    for player in random.sample(live, len(live)):
        if slots := [slot for slot in hand.unknown if slot[0] == player]:
            likely = _likely_cards(hand, player, to_come, random)
            hand = hand.with_cards(dict(zip(slots, likely, strict=False)))
            hand = hand.with_drawn(slots[len(likely) :], random, to_come)
    return hand


def _likely_cards(hand: Record, player: int, to_come: set[Card], random: Random) -> Cards:
    """As the last other player to have a turn would guess them. Empty if nobody could."""
    turns = [*(move.player for move in hand.moves), hand.table().to_act]
    step = max((n for n, actor in enumerate(turns) if actor != player), default=None)
    if step is None:
        return ()
    # Nobody guesses without cards of their own, so an onlooker is lent some.
    lent = [slot for slot in hand.unknown if slot[0] == turns[step]]
    then = (hand.before(step) if step < len(hand.moves) else hand).with_drawn(
        lent, random, {*hand.slots.values()}
    )
    with suppress(NoAdviceError):
        down, weights, _ = Analysis(position_of(then.table().observe())).beliefs[player]
        held = card_set([card for card in hand.cards[player] if card != HIDDEN])
        gone = card_set({*hand.slots.values(), *to_come} - {HIDDEN}) & ~held
        chances = weights.sum(axis=0) * (down & gone == 0)
        cards = cards_in(random.choices(down.tolist(), chances.tolist())[0] & ~held)
        return tuple(random.sample(cards, len(cards)))
    return ()
