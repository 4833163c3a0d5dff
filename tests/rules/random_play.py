"""Seeded random hands at a table, with the rare things made common."""

from collections import Counter

from histools.core.cards import DECK
from histools.core.model import Stakes
from histools.rules.observation import AGGRESSIVE, Setup
from histools.rules.pots import NO_RAKE
from histools.rules.table import Table

STAKES = Stakes(1000, 2000, 100, 300)
# All-in by the ante, within the bring-in, within a bet, later on, and never.
STACKS = (50, 100, 200, 400, 700, 1300, 1800, 2500, 4100, 7000, 12000, *[90000] * 6)


def any_setup(random, game, house, stakes=STAKES, rake=NO_RAKE, stacks=STACKS):
    count = random.choice((2, 2, 3, 4, 6, 8))
    return Setup.of(game, stakes, house, random.choices(stacks, k=count), rake)


def play(setup, random, deck=DECK, offered=lambda seen: seen.legal):
    """The finished table, and the observation before each move."""
    table, views, deck = Table(setup), [], random.sample(deck, len(deck))
    if random.random() < 0.5:
        # Ranks in clumps make ties and paired boards.
        deck.sort(key=lambda card: (card >> 2) + random.gauss(0, 2))
    folds, bets = random.choice((0, 0, 0.3, 1)), random.choice((0.1, 0.5, 3))
    weights = {"fold": folds, **dict.fromkeys(AGGRESSIVE, bets)}
    table.deal_from(deck)
    while not table.is_over:
        views.append(table.observe())
        actions = offered(views[-1])
        table.apply(*random.choices(actions, [weights.get(a.kind, 1) for a in actions]))
        table.deal_from(deck)
    return table, views


def uses_open_pair(table):
    small, high = table.setup.stakes.small, 0
    for move in table.moves:
        if move.street == 4:
            if move.wager - high > small:
                return True
            high = max(high, move.wager)
    return False


def features(table):
    pots = table.settlement().pots
    return Counter(
        side_pots=len(pots) > 1,
        short_bets=any(m.kind in AGGRESSIVE and m.wager % 1000 > 0 for m in table.moves),
        open_pair=uses_open_pair(table),
        community=table.community is not None,
        split=any(len({p for part in pot.winners for p in part}) > 1 for pot in pots),
    )
