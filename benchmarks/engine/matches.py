"""The engine's winnings against the simulator's players, and against other weights."""

from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.positions import new_table
from histools.core.cards import DECK
from histools.engine.arena import BIG_RAISE, Arena, shuffled_decks
from histools.engine.features import scene_of
from histools.engine.network import Network, shipped
from histools.engine.position import actions_of, move_of, terms_of
from histools.engine.strategies import draws_for, in_seat, play_out, styled, verdicts_on
from histools.engine.styles import SOUND
from histools.rules.table import Table
from histools.simulate.players import Style, action_for, choose, strength

Nets = NDArray[np.float64]
# By seat, one of the simulator's styles, or None for the engine.
Lineup = Sequence[Style | None]


def against_style(game: str, style: Style, seats: int, hands: int) -> Nets:
    random = Random(f"{game}/{style}/{seats}")
    tables = [new_table(game, seats, random) for _ in range(hands)]
    lineups = [
        [None if seat == n % seats else style for seat in range(seats)] for n in range(hands)
    ]
    play_tables(game, tables, lineups, random)
    nets = [t.returns()[number % seats] / t.setup.stakes.big for number, t in enumerate(tables)]
    return np.array(nets)


def play_tables(
    game: str, tables: Sequence[Table], lineups: Sequence[Lineup], random: Random
) -> None:
    """Deal and play each table to its end. An arena follows, for the engine to see."""
    decks = [random.sample(DECK, len(DECK)) for _ in tables]
    arena = Arena.deal(game, terms_of([t.setup for t in tables]), np.array(decks, np.int8).T)
    for table, deck in zip(tables, decks, strict=True):
        deck.reverse()
        table.deal_from(deck)
    while len(arena := arena.take(np.flatnonzero(~arena.is_over))):
        scene, moves, totals = scene_of(arena), [], []
        frequencies = verdicts_on(shipped(game), arena, scene).frequencies.T.tolist()
        for number, chances, legal in zip(arena.number, frequencies, scene.legal.T, strict=True):
            table = tables[number]
            seen = table.observe()
            actions = actions_of(seen, legal[BIG_RAISE])
            if style := lineups[number][seen.player]:
                feel = strength(seen)
                action = action_for(choose(style, seen, feel, random), seen, feel)
            else:
                action = random.choices(list(actions.values()), [chances[m] for m in actions])[0]
            table.apply(action)
            table.deal_from(decks[number])
            moves.append(move_of(action.kind))
            totals.append(table.moves[-1].wager)
        arena.step(np.array(moves), np.array(totals))


def against_weights(game: str, other: Network, seats: int, hands: int) -> Nets:
    """What the engine wins in one seat among the others, less what one of them wins there."""
    random, chance = Random(f"{game}/{seats}"), np.random.default_rng(seats)
    terms = terms_of([new_table(game, seats, random).setup for _ in range(hands)])
    arena = Arena.deal(game, terms, shuffled_decks(hands, chance))
    sound, draws = np.full(arena.live.shape, SOUND), draws_for(arena, chance)
    others = styled(other, sound)
    mixed = in_seat(0, styled(shipped(game), sound), others)
    gains: Nets = (play_out(arena, mixed, draws) - play_out(arena, others, draws))[0]
    return gains
