"""Duels are counted range against range, so ordinary hands played one by one are their oracle."""

import numpy as np
import pytest

from histools.core.model import MAIN_GAMES
from histools.engine.arena import CALL, SEVENTH, STREETS, Arena, shuffled_decks
from histools.engine.features import scene_of
from histools.engine.network import shipped
from histools.engine.strategies import draws_for, in_seat, play_out, styled, verdicts_on
from histools.engine.styles import SOUND
from training.conditions import random_hands, random_terms

torch = pytest.importorskip("torch")

from training.duelist import Duelist  # noqa: E402
from training.duels import Duels, Victim  # noqa: E402
from training.holdings import HOLDINGS, Holdings  # noqa: E402
from training.learner import Learner  # noqa: E402


def trained(game):
    learner = Learner(game, 0)
    learner.start_from(shipped(game))
    return learner.model.anchor


def deep_stacked(game, count, random):
    terms = random_terms(count, random, players=2)
    terms = terms._replace(stacks=terms.stacks + 10_000)
    return terms, Arena.deal(game, terms, shuffled_decks(count, random))


def error_of(values):
    return values.std() / np.sqrt(len(values))


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_a_holding_is_played_and_paid_as_if_it_had_been_dealt(game):
    random, deals = np.random.default_rng(1), np.arange(20)
    terms, arena = deep_stacked(game, len(deals), random)
    holdings = Holdings(arena, random)
    duelist = Duelist(trained(game), holdings)
    first = np.zeros((len(deals), 2, HOLDINGS), np.float32)
    first[:, :, 0] = 1
    deck = arena.deck.copy()
    deck[[0, 1, 12, 3, 4, 13]] = arena.deck[holdings.down[:, 0].ravel()]
    dealt = Arena.deal(game, terms, deck)

    while not dealt.is_over.any():
        scene = scene_of(dealt)
        chances = duelist.chances(duelist.places(dealt), scene)[..., 0]
        assert chances == pytest.approx(verdicts_on(shipped(game), dealt, scene)[0], abs=0.1)
        dealt.step(np.full(len(deals), CALL), scene.totals[CALL])
    edges = holdings.edges(np.full(len(deals), SEVENTH), deals, first)[..., 0]
    assert pytest.approx(dealt.returns() / dealt.returns().sum(axis=0)) == 0.5 + edges.T


def test_the_lower_door_card_has_the_same_edge_in_razz_on_every_street():
    random, deals = np.random.default_rng(0), np.arange(300)
    _, arena = deep_stacked("razz", len(deals), random)
    holdings, reach = Holdings(arena, random), np.ones((len(deals), 2, HOLDINGS), np.float32)
    lower, meetings = 1 - arena.actor, holdings.meetings(reach)[0, 0].sum()
    by_street = (holdings.edges(0 * deals + street, deals, reach) for street in STREETS)
    third, *later = (edges[deals, lower].sum(axis=1) / meetings for edges in by_street)
    assert third.mean() > 5 * error_of(third)
    assert all(abs((each - third).mean()) < 3 * error_of(each - third) for each in later)


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_what_duels_count_is_what_ordinary_hands_pay(game):
    random, network = np.random.default_rng(0), shipped(game)
    # An actor that has learnt nothing makes every move alike.
    novice, arena = Learner(game, 0).model.actor, random_hands(game, 300, random, players=2)
    duels = Duels(novice, arena, random, Victim(trained(game), SOUND))
    numbers = arena.number[~arena.is_over]
    counted = duels.winnings[np.arange(len(numbers)), 1 - numbers % 2]

    arena = random_hands(game, 20_000, random, players=2)
    sound = styled(network, np.full(arena.live.shape, SOUND))
    strategy = in_seat(0, lambda _, scene: np.float32(1) * scene.legal, sound)
    nets = play_out(arena, strategy, draws_for(arena, random)) - arena.put_in / arena.big
    paid = nets[0, ~arena.is_over]
    margin = 3 * np.hypot(error_of(counted), error_of(paid))
    assert abs(counted.mean() - paid.mean()) < margin < -paid.mean() / 3
