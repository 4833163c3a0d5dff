"""Equity by settling every deal with the rules that pay real pots."""

from collections import Counter
from itertools import permutations

from histools.core.cards import DECK, parse_cards
from histools.rules.games import GAMES
from histools.rules.pots import find_winners


def brute_force(game, hands, dead):
    held = [parse_cards(hand) for hand in hands]
    deck = set(DECK).difference(parse_cards(dead), *held)
    shares, deals = Counter(), list(permutations(deck, len(held)))
    for deal in deals:
        parts = find_winners(GAMES[game], {p: (*cards, deal[p]) for p, cards in enumerate(held)})
        for part in parts:
            shares.update(dict.fromkeys(part, 1 / len(part) / len(parts)))
    return [shares[player] / len(deals) for player in range(len(held))]
