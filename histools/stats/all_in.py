"""What all-in hands were worth when the betting closed."""

import numpy as np
from numpy.typing import NDArray

from histools.cards import DECK, HIDDEN, parse_cards
from histools.odds.equity import EQUITY_GAMES, RunOut
from histools.rules.pots import build_pots, spread_rake
from histools.stats.facts import Facts

_EXACT_UP_TO, _SAMPLES = 3_000, 1_000


def expected_nets(facts: Facts) -> NDArray[np.float64]:
    """For each row of ``seats``, the expected net in cents, or NaN where there is none.

    Only hands in which a selected player reaches the showdown are worked out.
    """
    hands, expected = facts.hands, np.full(len(facts.seats), np.nan)
    showdown, put_in = facts.seat("showdown"), facts.seat("put_in_cents")
    wanted = np.zeros(len(hands), bool)
    wanted[facts.hand_of_seat[facts.selected & showdown]] = True
    wanted &= (hands["all_in_street"].notna() & hands["game"].isin(EQUITY_GAMES)).to_numpy()
    wanted[facts.hand_of_seat[showdown & ~facts.seat("cards_in_order")]] = False
    cards, boards = facts.seats["cards"].array, facts.seats["board"].array
    columns = ["hand_key", "game", "all_in_street", "dealt_in", "rake_cents"]
    for hand, key, game, street, size, rake in hands.loc[wanted, columns].itertuples():
        rows = np.arange(size) + facts.first_seat[hand]
        live = np.flatnonzero(showdown[rows]).tolist()
        held = [parse_cards(cards[row])[: int(street)] for row in rows[live]]
        if any(HIDDEN in hand or len(hand) < street for hand in held):
            continue
        folded = (boards[row] for row in rows if not showdown[row])
        dead = [card for board in folded for card in parse_cards(board) if card != HIDDEN]
        if 7 * len(live) + len(dead) > len(DECK):
            continue
        run_out = RunOut(game, held, dead, _EXACT_UP_TO, _SAMPLES, seed=key)
        pots = build_pots(put_in[rows].tolist(), live)
        expected[rows[live]] = -put_in[rows[live]]
        for pot, amount in zip(pots, spread_rake(pots, int(rake)), strict=True):
            shares = run_out.shares([live.index(player) for player in pot.eligible])
            expected[rows[list(pot.eligible)]] += amount * shares.mean(axis=1)
    return expected
