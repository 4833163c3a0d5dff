"""A few tiny rounds. How well a long run plays is for ``benchmarks.engine`` to show."""

import numpy as np
import pytest
from click.testing import CliRunner

from histools.engine.arena import Arena, shuffled_decks
from histools.engine.features import holding_features, scene_of
from histools.engine.network import Network, read_outputs, shipped
from training.conditions import random_terms

torch = pytest.importorskip("torch")

from training import __main__ as command  # noqa: E402
from training import best_response  # noqa: E402
from training.branches import Branches  # noqa: E402
from training.learner import Learner  # noqa: E402
from training.model import run  # noqa: E402
from training.schedule import pace_at  # noqa: E402
from training.self_play import Opponent, play  # noqa: E402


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
    arena = Arena.deal("stud8", random_terms(50, random), shuffled_decks(50, random))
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


def test_only_the_attacker_learns_from_a_match():
    learner = Learner("razz", 0)
    arena = best_response.heads_up("razz", 40, np.random.default_rng(0))

    def lessons(is_theirs):
        opponent = Opponent(learner.model.actor, np.full((2, 40), is_theirs))
        hands, styles = arena.take(np.arange(40)), np.zeros((2, 40), int)
        return len(play(learner.model, hands, styles, np.random.default_rng(1), opponent).moves)

    assert lessons(True) == 0 < lessons(False)


def test_a_fork_keeps_the_cards_that_were_dealt_and_shuffles_the_rest():
    random = np.random.default_rng(0)
    arena = best_response.heads_up("stud", 3, random)
    branches = Branches(arena, random)
    forked = branches.fork(arena, np.array([2, 2]), np.array([True, False]))
    assert branches.origin[forked.number].tolist() == [0, 1, 2, 2, 2]
    assert branches.strayer[forked.number].tolist() == [-1, -1, -1, arena.actor[2], -1]
    first, copy = forked.deck[:, 2].tolist(), forked.deck[:, 3].tolist()
    assert copy[:6] == first[:6] and copy != first and sorted(copy) == sorted(first)
