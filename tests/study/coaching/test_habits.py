"""A habit's figures are those of the hands that its expression finds."""

import re
from datetime import date

import pytest

import histools
from histools.core.errors import HistoolsError
from histools.dataset import view_of
from histools.referee.observations import observations
from histools.referee.replay import replay
from histools.store.readings import label
from histools.study.coaching.habits import Pattern, before_and_after, habits
from tests.conftest import run
from tests.handwriting import write

CHASE = "Bob bring 3, Ann call 3 / Bob check, Ann check / Bob to 20, Ann call 20"
BOB = "3d 4d 9h 2c 5c Ac 7c"


def chase(ann="As Ks 3c Kd Qh Qd Js", hero="Ann", **more):
    """Ann calls on fifth street with nothing, and folds on sixth."""
    script = f"{CHASE} / Bob to 20, Ann fold"
    return write({"Ann": ann, "Bob": BOB}, script, game="razz", hero=hero, **more)


def test_a_planted_leak_is_among_the_costliest_habits(loose):
    name = "Razz: calling a completion or raise on 3rd street with two bad cards or more"
    assert {habit.name: habit.instead for habit in loose.habits()[:3]}[name] == "fold"


def test_every_habit_adds_up_the_decisions_that_its_expression_finds(loose):
    found = loose.habits()
    assert len(found) > 2
    assert [habit.cost_bb for habit in found] == sorted((h.cost_bb for h in found), reverse=True)
    for habit in found:
        spot = loose.spot(habit.where)
        assert len(loose.where(habit.where).list_hands()) == habit.hands
        assert spot["n"].sum() == habit.times <= habit.chosen <= habit.arose
        whatever_was_done = re.sub(r"action = .*mistake", "action != bring-in", habit.where)
        assert loose.spot(whatever_was_done)["n"].sum() == habit.arose
        assert habit.cost_per_100 == pytest.approx(100 * habit.cost_bb / 160, abs=0.01)


def test_a_habit_cites_its_costliest_decisions(loose):
    top, decisions = loose.habits()[0], loose.review().decisions.set_index(["label", "step"])
    cited = decisions.loc[[(label(each.key), each.step) for each in top.examples]]
    assert cited["cost_bb"].tolist() == [each.cost_bb for each in top.examples]
    assert set(cited["action"]) == {top.pattern.action}
    assert cited["cost_bb"].max() >= top.cost_bb / top.times


def test_four_mistakes_are_too_little_evidence_and_five_are_a_habit(save):
    assert "too little evidence" in run("review", save(*(chase() for _ in range(4)))).stdout
    names = [h.name for h in histools.load(text="".join(chase() for _ in range(5))).habits()]
    assert "Razz: calling on 5th street with two bad cards or more" in names


def test_slips_with_several_holdings_are_a_habit_only_if_they_come_often():
    """Ann faces a bet on fourth street from a king and a queen, with hands of three kinds."""

    def hands(reply, each):
        script = f"Bob bring 3, Ann call 3 / Ann check, Bob to 10, {reply}"
        starts = ["As 2s 3c 4h", "As 2s 3c 9h", "As 3s 3c 9h"] * each
        cards = ({"Ann": start, "Bob": "5d 6d Kh Qc"} for start in starts)
        return "".join(write(each, script, game="razz", hero="Ann") for each in cards)

    def folds(text):
        return [h.name for h in histools.load(text=text).habits() if h.pattern.action == "fold"]

    assert folds(hands("Ann fold", 2)) == ["Razz: folding on 4th street"]
    assert folds(hands("Ann fold", 2) + hands("Ann to 20, Bob fold", 9)) == []


def test_a_habit_is_pooled_over_your_names(save):
    other = [chase().replace("Ann", "Anna") for _ in range(2)]
    run("import", save(*(chase() for _ in range(3)), *other))
    assert histools.open_store().filter(player="Ann").habits() == []
    for name in ("Ann", "Anna"):
        run("note", "player", name, "--me")
    assert {habit.hands for habit in histools.open_store().habits()} == {5}


def test_an_opponent_has_no_habits_since_their_folds_are_never_seen(loose):
    found = habits(view_of(loose.filter(player="P1")))
    assert not found.found and "down cards" in found.why_none


def test_a_key_gives_the_pattern_back(loose):
    for habit in loose.habits():
        assert Pattern.of(habit.key) == habit.pattern
    with pytest.raises(HistoolsError):
        Pattern.of("razz.5.facing.call.a-royal-flush")


def test_a_pattern_fits_the_observations_of_its_situation():
    pattern = Pattern.of("razz.5.facing.call.two-bad-cards-or-more")
    hand = replay(next(histools.parse(text=chase())))
    assert [seen.street for _, seen in observations(hand, [0]) if pattern.fits(seen)] == [5]


def test_a_habit_is_counted_before_and_after_a_day(loose):
    top = loose.habits()[0]
    before, after = before_and_after(view_of(loose), top.key, date(2025, 1, 8))
    assert (before.times + after.times, before.arose + after.arose) == (top.times, top.arose)
    assert before.times == loose.filter(until="2025-01-07").spot(top.where)["n"].sum() > 0
