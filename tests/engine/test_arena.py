"""The engine's many tables against the one table of the rules, on seeded random play."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from histools.core.cards import DECK
from histools.core.model import MAIN_GAMES, Stakes
from histools.engine.arena import BIG_RAISE, FOLD, MOST_BETS, RAISE, Arena
from histools.engine.position import actions_of, position_of, terms_of
from histools.rules.houses import HOUSES
from histools.rules.observation import Setup
from histools.rules.pots import Rake
from histools.rules.table import Table

HANDS = 100


def random_table(game, seats, random):
    stakes = Stakes(100, 200, random.choice([0, 10, 25]), random.choice([25, 30, 50]))
    depth = random.choice([60, 400, 1500, 9000])
    stacks = [random.randint(1, depth) for _ in range(seats)]
    house = HOUSES[random.choice(["classic", "pokerstars", "wsop-live"])]
    rake = random.choice([Rake(), Rake(500, 90)])
    return Table(Setup.of(game, stakes, house, stacks, rake))


@pytest.mark.parametrize("game", MAIN_GAMES)
@pytest.mark.parametrize("seats", [2, 3, 8])
def test_an_arena_plays_as_a_table_does(game, seats):
    random, met = Random(f"{game}{seats}"), Counter()
    tables = [random_table(game, seats, random) for _ in range(HANDS)]
    decks = [random.sample(DECK, len(DECK)) for _ in tables]
    folding = [random.choice([0, 0, 0.3]) for _ in tables]
    terms = terms_of([table.setup for table in tables])
    lifted = [np.where(cap == MOST_BETS, 99, cap) for cap in (terms.cap, terms.heads_up_cap)]
    terms = terms._replace(cap=lifted[0], heads_up_cap=lifted[1])
    arena = Arena.deal(game, terms, np.array(decks, np.int8).T)
    decks = [deck[::-1] for deck in decks]

    while len(arena):
        for number in arena.number:
            tables[number].deal_from(decks[number])
        assert arena.is_over.tolist() == [tables[number].is_over for number in arena.number]
        over = arena.take(np.flatnonzero(arena.is_over))
        for number, nets in zip(
            over.number, (200 * over.returns() - over.put_in)[:seats].T, strict=True
        ):
            table = tables[number]
            paid = table.settlement(rake=0 if table.street == 3 else None)
            # The arena shares out odd chips, of which each pot may have a few.
            assert nets == pytest.approx(paid.nets, abs=len(table.live))
            met["community"] += table.community is not None
            met["side pot"] += len(paid.pots) > 1

        arena = arena.take(np.flatnonzero(~arena.is_over))
        totals, moves = arena.totals(), []
        for place, (number, legal) in enumerate(
            zip(arena.number, arena.legal(totals).T, strict=True)
        ):
            table = tables[number]
            assert (arena.street[place], arena.actor[place]) == (table.street, table.to_act)
            added = totals[legal, place] - totals[FOLD, place]
            actions = actions_of(table.observe(), arena.big_size[place] > arena.size[place])
            assert added.tolist() == [action.added for action in actions.values()], table.moves
            options = np.flatnonzero(legal).tolist()
            move = random.choices(options, [(folding[number], 1, 0.3, 0.3)[m] for m in options])[0]
            table.apply(actions[move])
            moves.append(move)
            met["big raise"] += move == BIG_RAISE
        arena.step(np.array(moves, int), totals[moves, np.arange(len(moves))])

    assert bool(met["big raise"]) == (game == "stud")
    assert bool(met["side pot"]) == (seats > 2)
    assert bool(met["community"]) == (seats == 8)


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_a_position_is_rebuilt_from_what_the_player_saw(game):
    random = Random(game)
    for _ in range(12):
        table, deck = random_table(game, random.randint(2, 8), random), random.sample(DECK, 52)
        table.deal_from(deck)
        while not table.is_over:
            if random.random() < 0.3:
                position = position_of(table.observe())
                assert position.now.stack[: len(table.stacks), 0].tolist() == table.stacks
                assert list(position.actions.values())[:3] == list(table.legal)[:3]
                assert (RAISE in position.actions) == position.now.legal(position.now.totals())[
                    RAISE
                ]
            table.apply(
                random.choice([*table.legal, *[a for a in table.legal if a.kind == "call"] * 4])
            )
            table.deal_from(deck)
