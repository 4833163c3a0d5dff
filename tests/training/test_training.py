"""A few tiny rounds. How well a long run plays is for ``benchmarks.engine`` to show."""

from copy import deepcopy

import numpy as np
import pytest
from click.testing import CliRunner

from histools.engine.arena import CALL, Arena, shuffled_decks
from histools.engine.features import holding_features, scene_of
from histools.engine.network import Network, read_outputs, shipped
from histools.engine.styles import SOUND, STYLE_NAMES
from training.conditions import random_hands, random_terms

torch = pytest.importorskip("torch")

from training import __main__ as command  # noqa: E402
from training import best_response  # noqa: E402
from training.branches import Branches  # noqa: E402
from training.duels import Duels, Victim  # noqa: E402
from training.hindsight import Hindsight  # noqa: E402
from training.learner import Learner  # noqa: E402
from training.losses import memory_losses  # noqa: E402
from training.luck import Luck  # noqa: E402
from training.memories import recall  # noqa: E402
from training.model import export_weights, run  # noqa: E402
from training.schedule import pace_at  # noqa: E402


def test_a_run_that_is_resumed_ends_as_one_that_was_not(tmp_path):
    whole, broken = Learner("razz", 3), Learner("razz", 3)
    for progress in (0, 0.3, 0.6):
        whole.train_round(pace_at(progress), 60)
        broken.train_round(pace_at(progress), 60)
        broken.save(tmp_path / "run.pt")
        broken = Learner.load(tmp_path / "run.pt")
    ends = [each.model.state_dict() for each in (whole, broken, Learner("razz", 3))]
    assert all(torch.equal(ends[0][name], ends[1][name]) for name in ends[0])
    assert not any(torch.equal(ends[0][name], ends[2][name]) for name in ends[0])


def test_numpy_runs_the_weights_as_the_trainer_does():
    learner, random = Learner("stud8", 0), np.random.default_rng(0)
    learner.start_from(shipped("stud8"))
    arena = random_hands("stud8", 50, random)
    scene, cards = scene_of(arena), arena.cards.take(arena.places(arena.actor))
    features = scene.features, holding_features("stud8", cards, scene.sight)
    outputs = run(learner.model.anchor, torch.tensor(np.vstack(features).T)).T.numpy()
    theirs, ours = (
        read_outputs(outputs, scene.legal),
        shipped("stud8").verdicts(*features, scene.legal),
    )
    assert ours.values == pytest.approx(theirs.values, abs=0.02)
    assert ours.frequencies == pytest.approx(theirs.frequencies, abs=0.05)


def test_a_run_from_the_shipped_weights_keeps_them_until_its_critic_has_caught_up(tmp_path):
    arguments = ["stud", str(tmp_path), "--rounds", "2", "--hands", "50", "--from-shipped"]
    assert CliRunner().invoke(command.main, arguments).exit_code == 0
    network = Network.load(tmp_path / "stud.npz")
    assert np.array_equal(network.layers[0][0], shipped("stud").layers[0][0])
    assert network.recipe.startswith(f"{shipped('stud').recipe}; then python -m training stud")


def strays_from_shipped(learner, players):
    """Of its frequencies and of its values."""
    random = np.random.default_rng(0)
    tables = random_hands("razz", 100, random, players)
    memories = recall(shipped("razz"), tables, np.full(tables.live.shape, SOUND), random)
    return memory_losses(learner.model, memories).detach()


def test_memories_hold_all_values_but_frequencies_only_among_three_or_more():
    novice, same = Learner("razz", 0), Learner("razz", 0)
    same.start_from(shipped("razz"))
    assert (strays_from_shipped(novice, 3) > 100 * strays_from_shipped(same, 3)).all()
    frequencies, values = strays_from_shipped(novice, 2)
    assert frequencies == 0 < values


def test_duels_alone_would_spoil_the_values_if_memories_did_not_hold_them():
    held, free, random = Learner("razz", 0), Learner("razz", 0), np.random.default_rng(0)
    for learner in (held, free):
        learner.start_from(shipped("razz"))
    for _ in range(8):
        held.train_round(pace_at(0), 240, shipped("razz"))
        duels = Duels(free.model.actor, random_hands("razz", 40, random, players=2), random)
        free.learn(pace_at(0), random, duels.lessons())
    assert not np.array_equal(held.model.actor[0].weight.detach(), shipped("razz").layers[0][0])
    assert strays_from_shipped(held, 6)[1] < strays_from_shipped(free, 6)[1] / 2


def test_a_run_after_another_starts_from_its_critic_and_tells_of_both(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder, *more in ((first, "--rounds", 3), (second, "--rounds", 1, "--after", first)):
        arguments = map(str, ["razz", folder, "--hands", 50, *more])
        assert CliRunner().invoke(command.main, list(arguments)).exit_code == 0
    before, after = (Learner.load(folder / "razz.pt") for folder in (first, second))
    critics = [each.model.critic[0].weight for each in (before, after, Learner("razz", 0))]
    assert after.rounds == 1
    assert 0 < (critics[1] - critics[0]).norm() < (critics[1] - critics[2]).norm()
    recipes = [Network.load(folder / "razz.npz").recipe for folder in (first, second)]
    assert recipes[1].startswith(f"{recipes[0]}; then python -m training razz")


@pytest.mark.parametrize("game", ["stud", "stud8", "razz"])
def test_the_luck_of_the_cards_averages_nothing_and_explains_most_of_a_result(game):
    random, count = np.random.default_rng(0), 2_000
    terms = random_terms(count, random, players=3)
    terms = terms._replace(stacks=terms.stacks + 10_000, rake_rate=0 * terms.rake_rate)
    arena = Arena.deal(game, terms, shuffled_decks(count, random))
    hindsight, luck = Hindsight(arena, count), Luck(3, count)
    while not arena.is_over.any():
        luck.add_cards(arena, *hindsight.follow(arena))
        arena.step(np.full(count, CALL), arena.totals()[CALL])
    nets, cards = (arena.returns() - arena.put_in / arena.big)[0], luck.so_far[0]
    assert np.abs(luck.so_far.sum(axis=0)).max() < 1e-4
    assert abs(cards.mean()) < 3 * cards.std() / np.sqrt(count)
    assert np.corrcoef(nets, cards)[0, 1] > 0.8


def test_a_best_response_learns_to_exploit_a_flaw_that_the_engine_leaves_alone(tmp_path):
    network, tight, learner = shipped("razz"), STYLE_NAMES.index("tight"), Learner("razz", 0)
    learner.start_from(network)
    victim = Victim(deepcopy(learner.model.anchor), tight)
    for _ in range(6):
        best_response.attack(learner, victim, 0)
    export_weights(learner.model.actor, tmp_path / "attacker.npz", "")
    after, before = (
        best_response.winnings("razz", each, network, tight, 20_000)
        for each in (Network.load(tmp_path / "attacker.npz"), network)
    )
    assert (after - before).mean() > 3 * (after - before).std() / np.sqrt(len(after))


def test_a_best_response_is_timed_by_every_stage_of_the_training():
    recipe = "train: 9 rounds in 100 s of CPU time; then train: 5 more rounds in 20 s of CPU time"
    assert best_response.training_seconds(Network([], recipe)) == 120


def test_a_fork_keeps_the_cards_that_were_dealt_and_shuffles_the_rest():
    random = np.random.default_rng(0)
    arena = best_response.heads_up("stud", 3, random)
    branches = Branches(arena, random)
    forked = branches.fork(arena, np.array([2, 2]), np.array([True, False]))
    assert branches.origin[forked.number].tolist() == [0, 1, 2, 2, 2]
    assert branches.is_believable(forked).all()
    forked.actor = 1 - forked.actor
    assert branches.is_believable(forked).tolist() == [True, True, True, False, True]
    first, copy = forked.deck[:, 2].tolist(), forked.deck[:, 3].tolist()
    assert copy[:6] == first[:6] and copy != first and sorted(copy) == sorted(first)
