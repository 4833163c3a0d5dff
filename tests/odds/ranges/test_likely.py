"""Likely ranges follow the play, the door card and the player's habits."""

from random import Random

import pytest

from benchmarks import likely as benchmark
from histools.odds.ranges.likely import MODEL, likely_range
from histools.odds.ranges.tendencies import RATES, Tendencies, third_street_play
from histools.referee.observations import observations
from tests.handwriting import THREE
from tests.odds.playing import ANN, BOB, CY, played

UNKNOWN = Tendencies({}, {})
FOUR = {**THREE, "Di": "Ts Tc 9h", "Ed": "8s 8h 7c"}


def steps_of(script, cards=FOUR):
    """The hand's steps before Ann's last decision."""
    return [s for _, s in observations(played(cards, script)) if s.player == ANN][-1]


def bobs(observation, tendencies=UNKNOWN):
    return likely_range("stud", BOB, observation.rivals[BOB], observation.moves, tendencies)


COMPLETED = "Ann bring 3, Bob to 10, Cy fold, Di fold, Ed fold, Ann fold"


@pytest.mark.parametrize(
    ("script", "plays"),
    [
        (COMPLETED, {BOB: "completed", CY: None, ANN: None}),
        ("Ann bring 3, Bob call 3, Cy to 10, Di to 20, Ed to 30, "
         "Ann fold, Bob fold, Cy fold, Di fold",
         {BOB: "limped", CY: "completed", 3: "raised", 4: "re-raised"}),
        ("Ann bring 3, Bob fold, Cy fold, Di to 10, Ed fold, Ann call 7 / Di to 10, Ann fold",
         {3: "completed in a steal position", ANN: "called a steal"}),
        ("Ann bring 3, Bob to 10, Cy call 10, Di fold, Ed fold, Ann fold / Bob to 10, Cy fold",
         {CY: "called a bet"}),
    ],
)  # fmt: skip
def test_the_plays_of_third_street(script, plays):
    history = steps_of(script, {**FOUR, "Di": "Ts Tc 9h 2d"}).moves
    found = {player: third_street_play(player, history, UNKNOWN) for player in plays}
    assert {player: play and play.did for player, play in found.items()} == plays


def test_the_rates_are_those_of_the_standard_set(samples):
    assert {f"{name}_of" for name in RATES} <= set(samples.stats())


def test_a_small_sample_leans_on_the_field():
    field = {"steal": (4_000, 10_000)}
    few, many = (Tendencies({"steal": (n, n)}, field).rate("steal") for n in (2, 500))
    assert 0.4 < few < 0.5 and many > 0.97


def test_a_tight_player_is_likelier_to_have_the_pair_that_they_show():
    observation = steps_of(COMPLETED)
    tight, loose = (
        bobs(observation, Tendencies({"raise_3rd": (done, 200)}, {})) for done in (10, 140)
    )
    kings = [likely.classes(observation.seen)["split pair AA-TT"] for likely in (tight, loose)]
    assert kings[0] > 1.5 * kings[1]
    assert tight.words(observation.seen).startswith(
        "completed (about 6% of the time, going by 200 chances). Likely start: split pair AA-TT"
    )


def test_a_player_yet_to_act_holds_any_cards():
    observation = next(s for _, s in observations(played(FOUR, COMPLETED), [BOB]))
    likely = likely_range("stud", CY, observation.rivals[CY], observation.moves, UNKNOWN)
    assert likely.words(observation.seen) == "any cards" and (likely.pair_weights == 1).all()


def test_likely_ranges_beat_any_cards_for_players_whom_they_were_not_fitted_to():
    random = Random(7)
    cases = benchmark.simulated(150, benchmark.strangers(random), random)
    bits = [case.bits(MODEL) for case in cases if case.street == 3]
    assert len(bits) > 200 and sum(bits) / len(bits) > 0.15
