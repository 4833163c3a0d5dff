"""What each player could see in a hand that was replayed: the same as at a table.

A replay's players are places in ``hand.seats``, and an observation's are places in
``replay.dealt_in``. Arguments here are of the first kind.
"""

from collections.abc import Collection, Iterator
from typing import cast

from histools.core.cards import HIDDEN, Cards
from histools.core.findings import has_error
from histools.referee.result import Replay
from histools.rules.choices import Choices
from histools.rules.games import FIRST_STREET, LAST_STREET, up_cards_by
from histools.rules.observation import Kind, Move, Observation, Setup
from histools.rules.pots import NO_RAKE, Rake


def observations(
    replay: Replay, players: Collection[int] | None = None, rake: Rake = NO_RAKE
) -> Iterator[tuple[int, Observation]]:
    """Each turn of these players, or of all, with its place in ``replay.steps``.

    There are none where the money is at fault. ``rake`` is the table's terms, which no one hand
    tells.
    """
    if not (replay.step_rows and replay.money_sound):
        return
    follower = _Follower(replay, rake)
    for index, move in enumerate(follower.moves):
        follower.reach(move.street, move.player)
        is_wanted = players is None or replay.dealt_in[move.player] in players
        if is_wanted and move.player in follower.live and len(follower.live) > 1:
            yield index, follower.observe(move.player, move.behind)
        follower.take(move)


def pending(replay: Replay, rake: Rake = NO_RAKE) -> Observation | None:
    """The turn at which a legal hand stops early. None if it is nobody's, or not known whose."""
    if replay.turn is None or has_error(replay.findings):
        return None
    street, player, behind = replay.turn
    follower, place = _followed(replay, rake, before=street + 1), replay.dealt_in.index(player)
    follower.reach(street, place)
    return follower.observe(place, behind)


def at_the_deal(replay: Replay, street: int, player: int, rake: Rake = NO_RAKE) -> Observation:
    """What a player saw once a street was dealt, before anyone had acted on it."""
    follower = _followed(replay, rake, before=street)
    follower.reach(street)
    seen = follower.observe(replay.dealt_in.index(player), follower.choices.behind)
    return seen if follower.choices.to_act == seen.player else seen._replace(legal=())


def last_deal(replay: Replay, player: int, rake: Rake = NO_RAKE) -> Observation | None:
    """The last deal before the player folded, or all-ins closed the betting.

    None unless their cards are on record whatever they do, as only then is it a fair sample.
    """
    if player not in replay.holes_dealt or not (replay.step_rows and replay.money_sound):
        return None
    street = min(replay.last_street[player], replay.all_in_street or LAST_STREET)
    return at_the_deal(replay, street, player, rake) if street >= FIRST_STREET else None


def own_cards(replay: Replay, player: int, street: int) -> Cards:
    """What a player held on a street, with HIDDEN for what the history does not tell for sure.

    Where a site shuffles the down cards that it shows, only the last street's hand is sure.
    """
    is_sure = replay.cards_sound and (replay.knows_order(player) or street == LAST_STREET)
    return replay.held(player, street, face_up=is_sure)


def setup_of(replay: Replay, rake: Rake = NO_RAKE) -> Setup:
    hand, players = replay.hand, replay.dealt_in
    stakes, first = hand.stakes, replay.step(0)
    # The players knew the bring-in, though some histories tell it only by its being paid.
    if (
        stakes.bring_in is None
        and first
        and first.action == "bring-in"
        and first.added < first.stack
    ):
        stakes = stakes._replace(bring_in=first.added)
    return Setup(
        game=hand.game or "stud",
        stakes=stakes,
        house=replay.house,
        stacks=tuple(hand.seats[player].stack for player in players),
        antes=tuple(replay.antes[player] for player in players),
        rake=rake,
        dead_antes=replay.dead_antes,
        sat_out=tuple(place for place, player in enumerate(players) if player in hand.sat_out),
    )


def moves_of(replay: Replay) -> tuple[Move, ...]:
    places = {replay.hand.seats[p].number: place for place, p in enumerate(replay.dealt_in)}
    return tuple(
        Move(s.street, places[s.seat], cast(Kind, s.action), s.added, s.wager, s.bets, s.behind)
        for s in replay.steps
    )


def _followed(replay: Replay, rake: Rake, before: int) -> "_Follower":
    follower = _Follower(replay, rake)
    for move in follower.moves:
        if move.street < before:
            follower.reach(move.street, move.player)
            follower.take(move)
    return follower


class _Follower:
    """Goes through the steps as the history has them, in turn or not."""

    def __init__(self, replay: Replay, rake: Rake) -> None:
        self._replay = replay
        self._setup = setup = setup_of(replay, rake)
        self.moves = moves_of(replay)
        self._taken = 0
        self.live = [player for player in range(len(setup.stacks)) if player not in setup.sat_out]
        self._stacks = [stack - ante for stack, ante in zip(setup.stacks, setup.antes, strict=True)]
        self._begin(FIRST_STREET)

    def reach(self, street: int, actor: int | None = None) -> None:
        if street != self.choices.street:
            self._begin(street)
        if actor is not None and self.choices.openers:
            self.choices.open_with(actor)

    def _begin(self, street: int) -> None:
        self._boards = tuple(self._board(player, street) for player in range(len(self._stacks)))
        boards = {player: self._boards[player] for player in self.live}
        self.choices = Choices(self._setup, street, self._stacks, boards)

    def _board(self, place: int, street: int) -> Cards:
        if place in self._setup.sat_out:
            return ()
        player = self._replay.dealt_in[place]
        if place not in self.live:
            street = min(street, self._replay.last_street[player])
        size = up_cards_by(street)
        return (*self._replay.boards[player], *[HIDDEN] * size)[:size]

    def take(self, move: Move) -> None:
        self.choices.take(move.player, move.action)
        self._taken += 1
        if move.kind == "fold" and move.player in self.live:
            self.live.remove(move.player)

    def observe(self, place: int, behind: int) -> Observation:
        replay, street = self._replay, self.choices.street
        return Observation(
            setup=self._setup,
            player=place,
            street=street,
            cards=own_cards(replay, replay.dealt_in[place], street),
            boards=self._boards,
            community=replay.community if street == LAST_STREET else None,
            moves=self.moves[: self._taken],
            legal=self.choices.legal(place),
            bets=self.choices.bets,
            behind=behind,
        )
