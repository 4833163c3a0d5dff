from itertools import combinations, islice
from random import Random

import numpy as np
import pytest

from benchmarks.engine.positions import decisions
from histools.core.cards import DECK
from histools.core.model import MAIN_GAMES
from histools.engine import shapes
from histools.engine.features import holding_features, holding_kinds, scene_of
from histools.engine.position import position_of
from histools.engine.strategies import draws_for, play_out
from histools.odds.evaluator import card_set, suits_of
from histools.rules import ranking
from training.conditions import random_hands


def test_the_category_of_a_hand_is_the_one_that_the_rules_give():
    random = Random(1)
    # Few ranks and few suits make the rare hands common.
    decks = [list(DECK), list(range(24)), [card for card in DECK if card & 2]]
    hands = [random.sample(random.choice(decks), random.randint(3, 7)) for _ in range(3_000)]
    suits = suits_of(np.array(list(map(card_set, hands))))
    length, _, suited = shapes.longest_suit(suits, 0 * suits)
    found = shapes.high_of(shapes.ranks_of(suits), length, suited).category.tolist()
    assert found == [ranking.category(ranking.high(hand)) for hand in hands]
    assert set(found) == set(range(9))


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_a_scene_tells_nothing_of_down_cards_or_of_the_deck(game):
    random, scenes = np.random.default_rng(2), []

    def always_call(arena, scene):
        blind = arena.take(np.arange(len(arena)))
        blind.cards[:], blind.deck[:] = 0, 0
        other = scene_of(blind)
        assert np.array_equal(scene.features, other.features)
        assert all(map(np.array_equal, scene.sight, other.sight))
        assert np.isfinite(scene.features).all()
        scenes.append(scene)
        return np.float32([[0.1], [1], [0.2], [0.2]]) * scene.legal

    arena = random_hands(game, 30, random)
    play_out(arena, always_call, draws_for(arena, random))
    assert {street for scene in scenes for street in scene.sight.street} == {3, 4, 5, 6, 7}


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_holdings_of_one_kind_have_the_same_features(game):
    streets = {seen.street: seen for seen in islice(decisions(game, 5, 4), 150)}
    assert len(streets) == 5
    for seen in streets.values():
        sight = scene_of(position_of(seen).now).sight
        unseen = [card for card in DECK if not card_set([card]) & sight.up_cards[0]]
        down = list(map(card_set, combinations(unseen, 3 if seen.street == 7 else 2)))
        cards = np.array(down) | sight.board
        features = holding_features(game, cards, sight.take(np.zeros(len(down), int)))
        _, first, alike = np.unique(holding_kinds(game, cards, sight), True, return_inverse=True)
        assert np.array_equal(features, features[:, first[alike]])
        assert len(first) < len(down)
