"""Every curve of winnings has the luck of its all-ins, from the one stored account of it."""

import pytest

import histools
from histools.dataset import view_of
from histools.report import contents
from histools.study.money.results import results
from histools.study.players.profiles import profiles
from tests.handwriting import CHECKED, at

ALL_IN = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / Bob to 20, Ann call 20 / "


def all_in(time, **settings):
    return at(time, ALL_IN + "| Ann show, Bob show", stacks={"Bob": 24}, **settings)


def luck_on(course):
    return course.curve["luck_cents"].iloc[-1]


def luck_by_analysis(hands):
    luck = hands.filter(hero=True).analysis("all-in")["luck"].sum()
    assert luck > 0
    return pytest.approx(float(100 * luck), abs=1)


def test_your_results_have_their_luck(save):
    hands = histools.load(save(all_in("12:00:00"), at("12:01:00")))
    (cash,) = results(view_of(hands)).cash
    assert luck_on(cash.course) == luck_by_analysis(hands)


def test_a_tournaments_profile_has_its_luck(save):
    hands = histools.load(save(all_in("12:00:00", tournament=True)))
    (profile,) = profiles(view_of(hands))
    assert luck_on(profile.course) == luck_by_analysis(hands)


def test_a_report_on_a_huge_store_has_the_luck_of_its_oldest_hands(save, monkeypatch):
    monkeypatch.setattr(contents, "_MOST_SEATS", 2)
    # A hand that is judged has the luck of its cards too.
    monkeypatch.setattr(contents, "judge_if_few", lambda view: None)
    old = all_in("12:00:00").replace("2025/03/01", "2020/01/01")
    hands = histools.load(save(old, at("12:01:00"), at("12:02:00")))
    chosen = contents.choose(view_of(hands), min_hands=1)
    (cash,) = chosen.people[-1].results.cash
    profile = chosen.pages[0].profile
    assert profile.details.since.year > 2020
    assert luck_on(cash.course) == luck_on(profile.course) == luck_by_analysis(hands)
