"""Leaks are found where they were planted, and nowhere else."""

import pytest

import histools
from histools.dataset import view_of
from histools.stats.leaks import Differences
from histools.store.readings import label
from histools.study.coaching.leaks import compare, leaks, weigh
from tests.conftest import run
from tests.handwriting import STEAL
from tests.study.coaching.conftest import CALLS_ANYTHING, USUAL, table_of


def test_a_planted_leak_has_the_engines_costs_and_examples(loose):
    leak = next(leak for leak in loose.leaks() if leak.statistic == "vpip")
    assert leak.is_judged and leak.rate > leak.field_rate + 0.3
    assert len(loose.where(leak.where).list_hands()) == leak.hands < leak.done
    mistakes = loose.review().decisions.query("street == 3 and best == 'fold'")
    assert leak.net_bb == pytest.approx(-mistakes["cost_bb"].sum(), abs=0.01)
    costliest = mistakes.drop_duplicates("label").head(3)
    assert [each.cost_bb for each in leak.examples] == costliest["cost_bb"].tolist()


def test_a_difference_that_the_engine_does_not_mind_is_no_leak(loose):
    """Even beside others who enter more pots still, this player's folds are not the trouble."""
    view = view_of(loose.filter(hero=True))
    tighter = compare(view).found[0]._replace(statistic="vpip", field_rate=2.0)
    found = weigh(view, Differences([tighter], {}))
    assert (found.found, found.harmless) == ([], [tighter])


def test_no_play_that_gains_is_an_opponents_leak_and_each_lists_its_own_hands(samples):
    others = samples.filter(player=set(samples.stats()["player"]) - {"Hero"})
    found = leaks(view_of(others))
    assert found.found and all(leak.net_bb <= 0 and not leak.is_judged for leak in found.found)
    assert found.harmless and all(leak.net_bb > 0 for leak in found.harmless)
    for leak in {(leak.statistic, leak.is_more): leak for leak in found.found}.values():
        own = samples.filter(player=leak.player, game=leak.game).where(leak.where).list_hands()
        assert len(own) == leak.hands
        assert {label(each.key) for each in leak.examples} <= set(own["label"])


def test_an_opponents_example_is_at_the_decision(samples):
    differences = compare(view_of(samples.filter(player=samples.stats()["player"]))).found
    leak = next(leak for leak in differences if leak.statistic == "limp" and leak.is_more)
    actions = samples.actions.set_index(["hand_key", "number"])
    for key, seat, step, *_ in leak.examples:
        assert actions.loc[(key, step + 1), ["seat", "action"]].tolist() == [seat, "call"]


def test_your_names_and_currencies_are_compared_as_one(save):
    euros = table_of(CALLS_ANYTHING, 25, seed=2).replace("$", "€").replace("USD", "EUR")
    run("import", save(table_of(CALLS_ANYTHING, 25), euros.replace("Hero", "Held")))
    assert "too small" in run("leaks").stdout and histools.open_store().leaks() == []
    for name in ("Hero", "Held"):
        run("note", "player", name, "--me")
    leak = histools.open_store().leaks()[0]
    assert leak.currency == "EUR+USD" and leak.chances > 40 and leak.is_judged
    assert "more often than the others" in " ".join(run("leaks").stdout.split())


def test_leaks_stays_quiet_among_identical_players():
    data = histools.load(text=table_of(USUAL, 1200, "stud"))
    assert compare(view_of(data.filter(player=data.stats()["player"]))).found == []


def test_leaks_claims_nothing_from_a_small_sample(save):
    assert "too small" in run("leaks", save(STEAL), "--player", "Bob").stdout


def test_leaks_rests_during_play(save, processes):
    processes.append("PokerStars.exe")
    assert "forbid advice" in run("leaks", save(STEAL), exit_code=2).stderr
