"""What all-in hands were worth when the betting closed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from histools.cards import DECK, HIDDEN, Card, Cards, parse_cards
from histools.odds.drawing import deck_without
from histools.odds.equity import EQUITY_GAMES
from histools.odds.ranges import Range
from histools.odds.run_outs import RunOuts
from histools.odds.values import CARDS, Values, card_set, hand_values, pot_shares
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
        if CARDS * len(live) + len(dead) > len(DECK):
            continue
        values = dict(zip(live, _run_out(game, held, dead, seed=key), strict=True))
        antes = facts.seat("ante_cents")[rows] * facts.has_dead_antes[hand]
        pots = build_pots((put_in[rows] - antes).tolist(), live, int(antes.sum()))
        expected[rows[live]] = -put_in[rows[live]]
        for pot, amount in zip(pots, spread_rake(pots, int(rake)), strict=True):
            shares = pot_shares([values[player] for player in pot.eligible])
            expected[rows[list(pot.eligible)]] += amount * shares.mean(axis=1)
    return expected


def _run_out(
    game: str, held: Sequence[Cards], dead: Sequence[Card], seed: int
) -> list[list[Values]]:
    """Each hand's values in every deal, or in a sample."""
    ranges = [Range("", cards) for cards in held]
    run_outs = RunOuts(game, ranges, dead, exact_up_to=_EXACT_UP_TO, samples=_SAMPLES)
    if run_outs.exact:
        return [list(values) for values in np.concatenate([d.values for d in run_outs], axis=2)]
    # Whole decks are shuffled, so that a hand's luck does not move when the sampler of ranges does.
    deck = deck_without(card_set(dead) | sum(map(card_set, held)))
    decks = np.random.default_rng(seed % 2**64).permuted(np.tile(deck, (_SAMPLES, 1)), axis=1)
    draws = np.split(decks, np.cumsum([CARDS - len(cards) for cards in held]), axis=1)
    return [
        hand_values(game, drawn.sum(axis=1) | card_set(cards))
        for cards, drawn in zip(held, draws, strict=False)
    ]
