"""A hand as a page may show it: finished words, and no card that the viewer cannot see."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from histools.core.cards import HIDDEN, NAMES, spell
from histools.core.money import Money, pretty
from histools.core.text import shortened
from histools.practice.record import Record, Slot, is_at_showdown
from histools.present.wording import action_in_words, deed_in_words
from histools.rules.games import FIRST_STREET
from histools.rules.observation import AGGRESSIVE, Action, Move
from histools.rules.settlement import Settlement
from histools.rules.table import Table

YOU = "You"
_HALVES = (" with the high", " with the low")


class Place(NamedTuple):
    """One card of a hand."""

    name: str
    is_down: bool


class Seat(NamedTuple):
    name: str
    # Empty if it was not counted.
    stack: str
    deed: str
    # "wager", "won" or nothing, as in the replayer.
    tone: str
    cards: list[Place]
    is_out: bool


class Line(NamedTuple):
    words: str
    # "street", "action" or "result".
    kind: str
    # The place of the move that it tells.
    step: int | None = None


class Button(NamedTuple):
    words: str
    key: str


class Picture(NamedTuple):
    seats: list[Seat]
    # Whose card or action is awaited.
    due: int | None
    street: str
    pot: str
    community: str
    dead: str
    lines: list[Line]
    # For each legal action.
    buttons: list[Button]
    # The cards that can be seen, and so cannot be dealt again.
    on_view: set[str]


def picture(hand: Record, is_visible: Callable[[Slot], bool]) -> Picture:
    """``is_visible`` is asked about down cards."""
    table, settlement, game = hand.table(), hand.settlement(), hand.setup.rules
    seats = []
    for player, cards in enumerate(table.cards):
        downs = [game.is_face_down(place) for place in range(len(cards))]
        places = [
            Place(NAMES[HIDDEN if down and not is_visible((player, place)) else card], down)
            for place, (card, down) in enumerate(zip(cards, downs, strict=True))
        ]
        is_out = player not in table.live or player in hand.mucked
        stack, deed = (
            _stack(hand, table, settlement, player),
            _deed(hand, table, settlement, player),
        )
        seats.append(Seat(shortened(hand.names[player], 60), stack, *deed, places, is_out))
    community = "" if table.community is None else NAMES[table.community]
    return Picture(
        seats=seats,
        due=table.to_deal if table.to_act is None else table.to_act,
        street=game.street_name(table.street),
        pot=money(hand, sum((settlement or table).put_in)),
        community=community,
        dead=spell(table.observe(0).dead),
        lines=list(story(hand)),
        buttons=buttons(hand, table),
        on_view={community, *(card.name for seat in seats for card in seat.cards)},
    )


def money(hand: Record, amount: Money, *, signed: bool = False) -> str:
    return pretty(amount, hand.currency, signed=signed).replace("-", "−")


def buttons(hand: Record, table: Table) -> list[Button]:
    found, larger = [], iter("rba")
    for action in table.legal:
        key = next(larger) if action.kind in AGGRESSIVE else "f" if action.kind == "fold" else "c"
        found.append(Button(choice_in_words(hand, table, action).capitalize(), key))
    return found


def choice_in_words(hand: Record, table: Table, action: Action) -> str:
    """Of the player who is to act."""
    player = table.observe().player
    added, total = money(hand, action.added), money(hand, wagered(table) + action.added)
    # With a hyphen at which a button's words do not break.
    all_in = ", all\N{NON-BREAKING HYPHEN}in" * (action.added == table.stacks[player])
    return action_in_words(action.kind, added, total, "") + all_in


def wagered(table: Table) -> Money:
    """What the player who is to act has in on this street."""
    return sum(m.added for m in table.moves if (m.street, m.player) == (table.street, table.to_act))


def _stack(hand: Record, table: Table, settlement: Settlement | None, player: int) -> str:
    if not hand.is_counted(player):
        return ""
    if settlement:
        return money(hand, hand.setup.stacks[player] + settlement.nets[player])
    return money(hand, table.stacks[player]) if table.stacks[player] else "all-in"


def _deed(
    hand: Record, table: Table, settlement: Settlement | None, player: int
) -> tuple[str, str]:
    if settlement:
        net = settlement.nets[player]
        return money(hand, net, signed=True), "won" * (net > 0)
    # A street's bets stay in view until the next one's cards are out.
    is_between = table.to_deal is not None
    own = [m for m in table.moves if (m.player, m.street) == (player, table.street - is_between)]
    if not own:
        return "", ""
    if own[-1].wager and own[-1].kind != "fold":
        return deed_in_words(own[-1].kind, money(hand, own[-1].wager)), "wager"
    return own[-1].kind.capitalize(), ""


def story(hand: Record) -> Iterator[Line]:
    """It tells no down card but those of a showdown."""
    table, game = hand.table(), hand.setup.rules
    left = Table(hand.setup).stacks
    yield Line(f"Antes: {money(hand, sum(hand.setup.antes))} in all", "street")
    for street in range(FIRST_STREET, table.street + (table.to_deal is None)):
        yield Line(f"{game.street_name(street)} street", "street")
        for step, move in enumerate(table.moves):
            if move.street == street:
                left[move.player] -= move.added
                all_in = ", all-in" * (move.added > 0 and left[move.player] <= 0)
                yield Line(move_in_words(hand, move) + all_in, "action", step)
    if is_at_showdown(table):
        yield Line("Showdown", "street")
        yield from _showdown(hand, table)
    if settlement := hand.settlement():
        yield from _payouts(hand, settlement)


def move_in_words(hand: Record, move: Move) -> str:
    name, amounts = hand.names[move.player], (money(hand, move.added), money(hand, move.wager))
    return f"{shortened(name)} {action_in_words(move.kind, *amounts, 's' * (name != YOU))}"


def _does(hand: Record, player: int, verb: str) -> str:
    name = hand.names[player]
    return f"{shortened(name)} {verb}{'s' * (name != YOU)}"


def _showdown(hand: Record, table: Table) -> Iterator[Line]:
    for player in table.live:
        if player in hand.mucked:
            yield Line(_does(hand, player, "muck"), "action")
        elif HIDDEN not in (cards := table.hand(player)):
            made = "; ".join(hand.setup.rules.describe(cards))
            yield Line(f"{_does(hand, player, 'show')} {made}", "action")


def _payouts(hand: Record, settlement: Settlement) -> Iterator[Line]:
    if rake := -sum(settlement.nets):
        yield Line(f"Rake: {money(hand, rake)}", "result")
    for player in dict.fromkeys(payment.player for payment in settlement.payments):
        halves = {
            _HALVES[part] if len(pot.winners) == len(_HALVES) else ""
            for pot in settlement.pots
            for part, winners in enumerate(pot.winners)
            if player in winners
        }
        half = halves.pop() if len(halves) == 1 else ""
        yield Line(
            f"{_does(hand, player, 'win')} {money(hand, settlement.won(player))}{half}", "result"
        )
