"""What a player could see at each of their decisions. Judgements are made from this alone."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from histools.cards import HIDDEN, Card, Cards
from histools.errors import HistoolsError
from histools.model import Stakes
from histools.money import Money
from histools.referee.result import Replay, Step
from histools.rules.games import LAST_BOARD_STREET, community_card
from histools.text import listed, shortened, suggestion

LAST_STREET = LAST_BOARD_STREET + 1
# What the first street of a seven-card game is called.


class Situation(NamedTuple):
    """Players are places in ``hand.seats``, and lists by player run parallel to it."""

    game: str
    stakes: Stakes
    player: int
    step: Step
    # Everyone's earlier steps, each with its player.
    history: tuple[tuple[int, Step], ...]
    # The player's cards, or None where the history does not tell them all.
    own: Cards | None
    # The hand of each opponent who is still in, with HIDDEN for the down cards.
    rivals: dict[int, Cards]
    # The up-cards of those who have folded.
    dead: Cards
    # The card that all share. HIDDEN if one must come, unless somebody else folds.
    community: Card | None
    # Whether the deck is so short that the house may yet choose to deal one.
    may_run_short: bool
    # What each player has put in that others must match, and what nobody need match.
    at_stake: list[Money]
    dead_money: Money
    stacks: list[Money]

    @property
    def seen(self) -> list[Card]:
        """Every card that the player has seen."""
        hands = (self.own or (), self.dead, *self.rivals.values())
        shared = () if self.community is None else (self.community,)
        return [card for cards in (*hands, shared) for card in cards if card != HIDDEN]

    @property
    def sees_every_board(self) -> bool:
        """False where the history leaves out up-cards that the player saw."""
        up_cards = (cards[2 : 3 + LAST_BOARD_STREET] for cards in self.rivals.values())
        return all(HIDDEN not in board for board in up_cards)


def can_be_priced(replay: Replay) -> bool:
    """Not with faulty money, nor until somebody is paid: the hand could be in progress."""
    return replay.money_sound and any(replay.won)


def situations(
    replay: Replay, of: Collection[int] | None = None
) -> Iterator[tuple[int, Situation]]:
    """Each decision of these players, or of all, with its place in ``replay.steps``."""
    if not can_be_priced(replay):
        return
    hand, game = replay.hand, replay.game
    players = {seat.number: player for player, seat in enumerate(hand.seats)}
    stacks = [seat.stack - ante for seat, ante in zip(hand.seats, replay.antes, strict=True)]
    at_stake = [0 if replay.dead_antes else ante for ante in replay.antes]
    dead_money = sum(replay.antes) - sum(at_stake)
    history = tuple((players[step.seat], step) for step in replay.steps)
    live, mucked = list(replay.dealt_in), 0
    dead: Cards = ()
    for index, (player, step) in enumerate(history):
        street = step.street
        is_wanted = step.action != "bring-in" and (of is None or player in of)
        if is_wanted and player in live and len(live) > 1:
            rivals = {p: replay.held(p, street, face_up=False) for p in live if p != player}
            community, may_run_short = last_card(replay, street, mucked, len(live))
            situation = Situation(
                game=hand.game or "",
                stakes=hand.stakes,
                player=player,
                step=step,
                history=history[:index],
                own=known_cards(replay, player, street),
                rivals=rivals,
                dead=dead,
                community=community,
                may_run_short=may_run_short,
                at_stake=at_stake[:],
                dead_money=dead_money,
                stacks=stacks[:],
            )
            yield index, situation
        at_stake[player] += step.added
        stacks[player] -= step.added
        if step.action == "fold" and player in live:
            live.remove(player)
            board = replay.boards[player][: street + 1]
            dead = (*dead, *(card for card in board if card != HIDDEN))
            mucked += game.cards_by(street)


def player_named(replay: Replay, name: str) -> int:
    players = {replay.name(player): player for player in replay.dealt_in}
    if name not in players:
        raise HistoolsError(
            f"This hand's players are {listed(map(shortened, players))}, not '{name}'."
            + suggestion(name, players)
        )
    return players[name]


def known_cards(replay: Replay, player: int, street: int) -> Cards | None:
    """All that a player held on a street, if the history tells that beyond doubt."""
    cards = replay.held(player, street)
    in_order = replay.knows_order(player)
    is_known = replay.cards_sound and HIDDEN not in cards and (in_order or street == LAST_STREET)
    return cards if is_known else None


def last_card(replay: Replay, street: int, mucked: int, live: int) -> tuple[Card | None, bool]:
    """``Situation.community`` and ``may_run_short``, after so many cards have been folded."""
    if street == LAST_STREET:
        return replay.community, False
    must, may = community_card(mucked + live * replay.game.cards_by(LAST_BOARD_STREET), live)
    return HIDDEN if must else None, may
