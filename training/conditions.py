"""The tables that the engine trains at: a spread of the stakes, stacks and houses of real games."""

import numpy as np

from histools.engine.arena import MOST_BETS, Arena, Flags, Ints, Terms, shuffled_decks

SMALL_BET = 100
# Short tables reach the later streets more often, and so teach more for each card dealt.
_TABLE_SIZES = {2: 0.2, 3: 0.16, 4: 0.12, 5: 0.12, 6: 0.14, 7: 0.12, 8: 0.14}


def random_hands(
    game: str, count: int, random: np.random.Generator, players: int | None = None
) -> Arena:
    return Arena.deal(game, random_terms(count, random, players), shuffled_decks(count, random))


def is_crowded(arena: Arena) -> Flags:
    """Whether three or more were dealt in, which duels never are."""
    return np.asarray((arena.board_key > 0).sum(axis=0) > 2)


def random_terms(count: int, random: np.random.Generator, players: int | None = None) -> Terms:
    def mostly(usual: Ints | int, odd: Ints | int, share: float) -> Ints:
        return np.where(random.random(count) < share, odd, usual)

    def between(least: int, most: int) -> Ints:
        return random.integers(least, most + 1, count)

    sizes = players or random.choice(list(_TABLE_SIZES), count, p=list(_TABLE_SIZES.values()))
    shape = (players or max(_TABLE_SIZES), count)
    is_seated = np.broadcast_to(np.arange(shape[0])[:, None] < sizes, shape)
    big = mostly(2 * SMALL_BET, random.choice([100, 150, 250, 300], count), 0.04)
    # At one table in three, as late in a tournament, many stacks are short.
    is_short = random.random(shape) < mostly(2, 40, 1 / 3) / 100
    stacks = np.where(is_short, random.integers(10, 700, shape), random.integers(700, 4000, shape))
    cap = random.choice([4, 5, MOST_BETS], count, p=[0.65, 0.15, 0.2])
    return Terms(
        stacks=stacks * big // 100 * is_seated,
        antes=mostly(between(8, 27), between(0, 80), 0.12) * is_seated,
        dead=np.zeros(count, np.int64),
        small=np.full(count, SMALL_BET),
        big=big,
        bring_in=mostly(between(24, 50), between(10, 80), 0.1),
        cap=cap,
        heads_up_cap=mostly(cap, MOST_BETS, 0.15),
        open_pair=random.random(count) < 0.8,
        rake_rate=mostly(0, between(200, 550), 0.5),
        rake_cap=big * between(10, 150) // 100,
    )
