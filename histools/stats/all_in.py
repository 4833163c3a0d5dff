"""What all-in hands were worth when the betting closed."""

from collections.abc import Sequence
from itertools import chain
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import DECK, HIDDEN, Cards, parse_cards
from histools.core.model import MAIN_GAMES
from histools.odds.draws import deck_without, disjoint_pairs, every_draw
from histools.odds.evaluator import CARDS, CardSets, card_set, hand_values, pot_shares
from histools.rules.pots import after_rake, build_pots
from histools.stats.facts import Facts

_EXACT_UP_TO, _SAMPLES = 3_000, 1_000


def expected_nets(facts: Facts) -> NDArray[np.float64]:
    """For each row of ``seats``, the expected net in cents, or NaN where there is none.

    Only hands in which a selected player reaches the showdown are worked out.
    """
    hands, expected = facts.hands, np.full(len(facts.seats), np.nan)
    showdown, put_in = facts.seat("showdown"), facts.seat("put_in_cents")
    ante = facts.seat("ante_cents")
    wanted = np.zeros(len(hands), bool)
    wanted[facts.hand_of_seat[facts.selected & showdown]] = True
    wanted &= (hands["all_in_street"].notna() & hands["game"].isin(MAIN_GAMES)).to_numpy()
    wanted[facts.hand_of_seat[showdown & ~facts.seat("cards_in_order")]] = False
    shown = np.flatnonzero(wanted[facts.hand_of_seat])
    cards, boards = (
        dict(zip(shown, facts.seats[name].iloc[shown].tolist(), strict=True))
        for name in ("cards", "board")
    )
    columns = ["hand_key", "game", "all_in_street", "dealt_in", "rake_cents"]
    for hand, key, game, street, size, rake in hands.loc[wanted, columns].itertuples():
        rows = np.arange(size) + facts.first_seat[hand]
        live = np.flatnonzero(showdown[rows]).tolist()
        held = [parse_cards(cards[row])[: int(street)] for row in rows[live]]
        if any(HIDDEN in hand or len(hand) < street for hand in held):
            continue
        folded = (boards[row] for row in rows if not showdown[row])
        dead = [card for board in folded for card in parse_cards(board) if card != HIDDEN]
        gone = card_set(chain(dead, *held))
        is_dealt_twice = gone.bit_count() < len(dead) + sum(map(len, held))
        if is_dealt_twice or CARDS * len(live) + len(dead) > len(DECK):
            continue
        parts = hand_values(game, np.concatenate(_run_out(held, gone, seed=key)))
        by_player = zip(*(part.reshape(len(live), -1) for part in parts), strict=True)
        values = dict(zip(live, by_player, strict=True))
        antes = ante[rows] * facts.has_dead_antes[hand]
        pots = build_pots((put_in[rows] - antes).tolist(), live, int(antes.sum()))
        expected[rows[live]] = -put_in[rows[live]]
        for pot in after_rake(pots, int(rake)):
            shares = pot_shares([values[player] for player in pot.eligible])
            expected[rows[list(pot.eligible)]] += pot.amount * shares.mean(axis=1)
    return expected


def _run_out(held: Sequence[Cards], gone: int, seed: int) -> list[CardSets]:
    """Each player's seven cards in every deal, or in a sample."""
    deck, lacks = deck_without(gone), CARDS - len(held[0])
    ways = prod(comb(len(deck) - lacks * place, lacks) for place in range(len(held)))
    draws: list[CardSets] = []
    if ways <= _EXACT_UP_TO:
        each, used = every_draw(deck, lacks), np.zeros(1, np.int64)
        for _ in held:
            rows, chosen = disjoint_pairs(used, each)
            used, draws = used[rows] | each[chosen], [*(d[rows] for d in draws), each[chosen]]
    else:
        # Whole decks are shuffled, so that luck does not move when the sampler of ranges does.
        decks = np.random.default_rng(seed % 2**64).permuted(np.tile(deck, (_SAMPLES, 1)), axis=1)
        draws = [decks[:, lacks * n : lacks * (n + 1)].sum(axis=1) for n in range(len(held))]
    return [drawn | card_set(cards) for cards, drawn in zip(held, draws, strict=True)]
