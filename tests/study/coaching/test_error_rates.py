"""Error rates and luck add up the same in every place that gives them."""

from decimal import Decimal

import numpy as np
import pytest

import histools
from histools.dataset import view_of
from histools.stats.intervals import mean_of_rare
from histools.study.coaching.progress import Account, progress
from histools.study.money.results import results
from tests.conftest import rows, run
from tests.handwriting import write
from tests.study.coaching.test_habits import chase


def test_the_error_rate_is_what_the_listed_mistakes_cost(loose):
    (total,) = loose.error_rates().to_dict("records")
    assert total["hands"] == 160
    assert total["error_rate"] == pytest.approx(loose.review().decisions["cost_bb"].sum() / 1.6)
    assert total["error_rate_low"] < total["error_rate"] < total["error_rate_high"]


@pytest.mark.parametrize("by", ["street", "action", "session", ["day", "situation"], "door"])
def test_the_parts_add_up_to_the_whole(loose, by):
    table, total = loose.error_rates(by), loose.error_rates().iloc[0]
    assert len(table) > 1 and table["lost_bb"].sum() == pytest.approx(total["lost_bb"])
    if by in ("street", "action"):
        assert table["error_rate"].sum() == pytest.approx(total["error_rate"])


def test_sessions_the_curve_and_home_agree(loose):
    sessions, total = loose.sessions(), loose.error_rates().iloc[0]
    by_session = loose.error_rates("session").set_index("session")["error_rate"]
    assert sessions["error_rate"].tolist() == pytest.approx(
        by_session[sessions["session"]].tolist()
    )
    assert (sessions["net"] - sessions["card_luck"] == sessions["without_luck"]).all()
    (cash,) = results(view_of(loose)).cash
    end, found = cash.course.curve.iloc[-1], progress(view_of(loose))
    assert end["luck_cents"] == pytest.approx(float(100 * sessions["card_luck"].sum()), abs=2)
    assert end["luck_bb"] == pytest.approx(total["luck_bb"]) == found.account.luck_bb != 0
    assert sum(street.rate for street in found.streets) == pytest.approx(found.total.rate)


def test_each_stretch_of_days_leads_to_its_mistakes(loose, monkeypatch):
    monkeypatch.setattr("histools.study.coaching.progress._HANDS_A_STRETCH", 50)
    found = progress(view_of(loose))
    assert len(found.stretches) > 1 and sum(each.hands for each in found.stretches) == 160
    for each in found.stretches:
        cost = loose.where(each.where).review().decisions["cost_bb"].sum()
        assert each.rate == pytest.approx(100 * cost / each.hands)
    assert "since" in found.trend


def test_an_all_in_adds_its_luck_to_that_of_the_cards_before_it(save):
    cards = {"Ann": "As 2s 3c Kd Kh Qd Qs", "Bob": "Js Td 9h 2c 5c Ac 7c"}
    script = "Bob bring 3, Ann to 10, Bob call 7 / / / / | Ann show, Bob show"
    path = save(write(cards, script, "Bob", game="razz", hero="Ann", stacks={"Ann": 11}))
    (session,) = rows("sessions", path, "--last")
    # A good start, and then the worst of run-outs.
    assert Decimal(session["luck"]) < Decimal(session["card_luck"]) < 0


def test_hands_seen_only_in_anothers_history_are_no_sample(save):
    shown = "Bob bring 3, Ann call 3" + " / Bob check, Ann check" * 3
    cards = {"Ann": "As Ks 3c Kd Qh Qd Js", "Bob": "3d 4d 9h 2c 5c Ac 7c"}
    script = f"{shown} / Bob to 20, Ann call 20 | Bob show, Ann show"
    bobs = write(cards, script, "Bob", game="razz", hero="Bob")
    hands = histools.load(text=chase() + bobs).filter(player="Ann")
    assert hands.error_rates()["hands"].tolist() == [1]


def test_sessions_answers_from_what_is_judged_and_says_how_much(save, processes):
    run("import", save(chase(), chase()))
    assert "0 of 2 hands judged" in run("sessions").stderr
    last = run("sessions", "--last").stdout
    assert "error rate" in last and "in 2 judged hands the cards cost" in " ".join(last.split())
    assert rows("review", "--by", "street")[0]["hands"] == 2
    processes.append("PokerStars.exe")
    assert "error rate" not in run("sessions", "--last").stdout
    assert rows("sessions")[0]["error_rate"] is None


@pytest.mark.parametrize(
    ("net", "luck", "lost", "answer"),
    [
        (-20, -25, 3, "Ran badly"),
        (-20, 2, 15, "Mistakes cost more than luck"),
        (-20, -9, 8, "Some of each"),
        (-20, -2, 3, "Neither"),
        (20, 30, 3, "Ran well"),
        (20, -1, 3, "Ran about as usual"),
        (20, -5, 3, "Came through"),
    ],
)
def test_one_line_tells_bad_play_from_bad_luck(net, luck, lost, answer):
    line = str(Account(100, net, luck, lost))
    assert line.startswith(answer) and line.endswith(f"{net:+.1f} would be {net - luck:+.1f}.")


@pytest.mark.parametrize("hands", [30, 500])
def test_the_interval_holds_the_true_rate_of_rare_and_lopsided_costs(hands):
    random = np.random.default_rng(0)
    costs = random.lognormal(-1.5, 1, (2000, hands)) * (random.random((2000, hands)) < 0.1)
    found = mean_of_rare(costs.sum(axis=1), np.square(costs).sum(axis=1), hands, usual=1)
    truth = 0.1 * np.exp(-1)
    assert np.mean((found.low <= truth) & (truth <= found.high)) >= 0.95
    assert found.low.min() >= 0 and np.median(found.high - found.low) < 30 / hands**0.5 * truth


TYPED = """Game: Razz
Limits: 10/20
Ante: 1
Bring-in: 3
Players: Ann 200, Bob 200

Hand 1
Ann (As 2d) 3c, Bob (Kh Kd) Qc
Bob brings in. Ann folds.

Hand 2
Ann (As 2d) 4c, Bob Kc
Bob brings in. Ann folds.
"""


def test_in_a_typed_evening_your_own_hands_count(save):
    run("import", save(TYPED))
    assert histools.open_store().filter(player="Ann").error_rates()["hands"].tolist() == [1]
    run("note", "player", "Ann", "--me")
    (total,) = histools.open_store().error_rates().to_dict("records")
    assert total["hands"] == 2 and total["error_rate"] > 0
