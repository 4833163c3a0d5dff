import pytest

import histools
from histools.simulate.players import Player, Style
from histools.simulate.sittings import simulate

USUAL = Style(0.50, 0.45, 0.55, 0.08)
CALLS_ANYTHING = Style(-1, 0.45, 0.55, 0.08)


def table_of(hero, hands, game="razz", seed=1, others=USUAL):
    players = [Player("Hero", hero), *(Player(f"P{n}", others) for n in range(7))]
    return "".join(sitting.text for sitting in simulate(hands, seed, game, players))


@pytest.fixture(scope="session")
def loose():
    """Judged hands of a player who never folds on third street."""
    hands = histools.load(text=table_of(CALLS_ANYTHING, 160))
    hands.review()
    return hands
