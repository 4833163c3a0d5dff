"""An observation as the engine sees it: the hand played again in an arena, down cards unknown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from histools.core.cards import DECK, HIDDEN, Card
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, MAIN_GAMES
from histools.engine.arena import (
    BIG_RAISE,
    CALL,
    FOLD,
    MOST_BETS,
    RAISE,
    SEVENTH,
    STREETS,
    THIRD,
    Arena,
    Ints,
    Terms,
)
from histools.engine.features import Scene, scene_of
from histools.rules.observation import AGGRESSIVE, Action, Kind, Observation, Setup

MOST_SEATS = 8

_IRREGULAR = "The betting so far does not follow the rules."
_TO_COME = -1


class NoAdviceError(HistoolsError):
    """The engine has no figure for a position. The message is the reason."""


class Position(NamedTuple):
    seen: Observation
    # One hand for each move so far, as it stood just before that move, and then one for now.
    stages: Arena
    scene: Scene
    moves: Ints
    # What each move stands for now.
    actions: dict[int, Action]

    @property
    def now(self) -> Arena:
        return self.stages.take(np.array([len(self.moves)]))


def position_of(seen: Observation) -> Position:
    (position,) = positions_of([seen])
    if isinstance(position, str):
        raise NoAdviceError(position)
    return position


def positions_of(observations: Sequence[Observation]) -> list[Position | str]:
    """Many at once take far less time. Where there is no position, there is the reason."""
    found: list[Position | str] = [why_no_advice(seen) or _IRREGULAR for seen in observations]
    for game in MAIN_GAMES:
        places = [n for n, seen in enumerate(observations) if seen.setup.game == game]
        if places := [place for place in places if found[place] == _IRREGULAR]:
            for number, position in _played_again([observations[place] for place in places]):
                found[places[number]] = position
    return found


def _played_again(observations: list[Observation]) -> Iterator[tuple[int, Position]]:
    """Those whose betting an arena can follow, each with its place."""
    decks = [_deck(seen) for seen in observations]
    padded = [deck + [HIDDEN] * (len(DECK) - len(deck)) for deck in decks]
    terms = terms_of([seen.setup for seen in observations])
    arena = Arena.deal(observations[0].setup.game, terms, np.array(padded, np.int8).T)
    for number, seen in enumerate(observations):
        if seen.community is not None:
            arena.deck_size[number] = len(decks[number])

    steps: list[Arena] = []
    moves = []
    while len(arena):
        turns = [_turn(observations[number], len(steps)) for number in arena.number]
        street, player, move, wager, may_raise = np.array(turns).T
        # Houses differ on who opens between equal boards.
        arena.actor = player
        # Past its own limit, the engine still allows for a raise that is made or is legal.
        arena.cap = np.maximum(arena.cap, arena.bets + may_raise)
        smaller, bigger = arena.totals()[RAISE:]
        move[(move == RAISE) & (smaller < bigger) & (bigger <= wager)] = BIG_RAISE
        is_regular = ~arena.is_over & (arena.street == street)
        steps.append(arena.take(np.flatnonzero(is_regular)))
        moves.append(move[is_regular])
        going = np.flatnonzero(is_regular & (move != _TO_COME))
        arena = arena.take(going)
        arena.step(move[going], wager[going])

    stages, made = Arena.join(steps), np.concatenate(moves)
    scene, has_big_bet = scene_of(stages), stages.big_size > stages.size
    for last in np.flatnonzero(made == _TO_COME):
        number = int(stages.number[last])
        own, seen = np.flatnonzero(stages.number == number), observations[number]
        actions = actions_of(seen, has_big_bet[last])
        yield number, Position(seen, stages.take(own), scene.take(own), made[own[:-1]], actions)


def _turn(seen: Observation, index: int) -> tuple[int, int, int, int, bool]:
    """Its street, player, move and wager, and whether a raise is made or open."""
    if index == len(seen.moves):
        return seen.street, seen.player, _TO_COME, 0, seen.legal[-1].kind in AGGRESSIVE
    street, player, kind, _, wager, *_ = seen.moves[index]
    return street, player, move_of(kind), wager, kind in AGGRESSIVE


def actions_of(seen: Observation, has_big_bet: bool) -> dict[int, Action]:
    """After a short all-in a house may allow two sizes of raise. The engine knows the first."""
    actions: dict[int, Action] = {}
    for action in seen.legal:
        move = move_of(action.kind)
        actions.setdefault(BIG_RAISE if move in actions and has_big_bet else move, action)
    return actions


def move_of(kind: Kind) -> int:
    return FOLD if kind == "fold" else RAISE if kind in AGGRESSIVE else CALL


def why_no_advice(seen: Observation) -> str | None:
    setup = seen.setup
    small, big = setup.stakes.small, setup.stakes.big
    reasons = (
        (setup.game not in MAIN_GAMES, f"The engine does not play {GAME_NAMES[setup.game]}."),
        (setup.stakes.no_limit, "The engine plays fixed limit only."),
        (len(setup.stacks) > MOST_SEATS, f"The engine plays at most {MOST_SEATS} seats."),
        (not 0 < small <= big <= 3 * small, "The big bet is not one to three small bets."),
        (max(setup.antes) > len(setup.antes) * small, "The ante is larger than the engine knows."),
        (not seen.knows_cards, "The player's cards are not on record."),
        (any(HIDDEN in board for board in seen.boards), "Some up-cards are not on record."),
        (not seen.legal, "It is not the player's turn."),
        (setup.stakes.bring_in is None and not seen.moves, "The bring-in is not on record."),
    )
    return next((reason for applies, reason in reasons if applies), None)


def terms_of(setups: list[Setup]) -> Terms:
    columns = zip(*map(_terms, setups), strict=True)
    stacks, antes, *others = (np.ascontiguousarray(np.array(column).T) for column in columns)
    return Terms(stacks, antes, *others)


def _terms(setup: Setup) -> tuple[object, ...]:
    stakes, house = setup.stakes, setup.house
    stacks, antes, dead = list(setup.stacks), list(setup.antes), 0
    for player, ante in enumerate(setup.antes):
        if setup.dead_antes or player in setup.sat_out:
            stacks[player] = 0 if player in setup.sat_out else stacks[player] - ante
            antes[player], dead = 0, dead + ante
    empty = [0] * (MOST_SEATS - len(stacks))
    cap, lifted = house.cap or MOST_BETS, house.uncapped_heads_up
    is_lifted = len(stacks) == 2 if lifted == "last-two" else lifted != "never"
    return (
        *(stacks + empty, antes + empty, dead, stakes.small, stakes.big, stakes.bring_in or 0),
        *(cap, MOST_BETS if is_lifted else cap, house.open_pair, *setup.rake),
    )


def _deck(seen: Observation) -> list[Card]:
    """The cards in the order in which an arena deals them, with HIDDEN for those not seen."""
    folds = {move.player: move.street for move in seen.moves if move.kind == "fold"}
    hands = {
        player: seen.cards if player == seen.player else (HIDDEN, HIDDEN, *board, HIDDEN)
        for player, board in enumerate(seen.boards)
        if player not in seen.setup.sat_out
    }
    deck = [card for cards in hands.values() for card in cards[:THIRD]]
    for street in STREETS[1 : seen.street - THIRD + 1]:
        if street == SEVENTH and seen.community is not None:
            return [*deck, seen.community]
        deck += [cards[street - 1] for p, cards in hands.items() if folds.get(p, street) >= street]
    return deck
