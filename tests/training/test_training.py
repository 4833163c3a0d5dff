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
    features = np.vstack([scene.features, holding_features("stud8", cards, scene.sight)])
    outputs = run(learner.model.anchor, torch.tensor(features.T)).T.numpy()
    theirs, ours = (
        read_outputs(outputs, scene.legal),
        shipped("stud8").verdicts(features, scene.legal),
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
    learner, random = Learner("razz", 0), np.random.default_rng(0)
    arena, styles = best_response.heads_up("razz", 40, random), np.zeros((2, 40), int)
    lessons = [
        play(learner.model, arena.take(np.arange(40)), styles, np.random.default_rng(1), opponent)
        for seats in ([[True], [False]], [[False], [True]], [[False], [False]])
        for opponent in [Opponent(learner.model.actor, np.repeat(seats, 40, axis=1))]
    ]
    second, first, both = (len(each.moves) for each in lessons)
    assert 0 < first < both == first + second
