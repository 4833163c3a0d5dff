"""Leaks are found where they were planted, and nowhere else."""

import histools
from histools.simulate.players import Player, Style
from histools.simulate.sittings import simulate
from tests.conftest import run
from tests.handwriting import STEAL


def table_of(planted, seed):
    usual = Style(0.40, 0.40, 0.55, 0.08)
    players = [Player("Hero", planted or usual), *(Player(f"P{n}", usual) for n in range(9))]
    return "".join(sitting.text for sitting in simulate(1200, seed, "stud", players))


def test_leaks_finds_a_planted_leak(save):
    path = save(table_of(Style(0.20, 0.40, 0.55, 0.08), seed=1))
    leaks = {leak.statistic: leak for leak in histools.load(path).leaks()}
    leak = leaks["vpip"]
    assert leak.done / leak.chances > leak.field_rate + 0.15 and leak.hands == leak.done
    assert "enters the pot on third street more often" in run("leaks", path).stdout
    assert "Hero" in run("show", leak.hand_ids[0], path).stdout


def test_leaks_stays_quiet_among_identical_players(save):
    data = histools.load(save(table_of(None, seed=1)))
    assert data.filter(player=data.stats()["player"]).leaks() == []


def test_leaks_claims_nothing_from_a_small_sample(save):
    assert "too small" in run("leaks", save(STEAL), "--player", "Bob").stdout


def test_a_leak_costs_what_followed_the_decision(samples):
    folds = samples.filter(player=samples.stats()["player"]).leaks()
    passes = [
        leak
        for leak in folds
        if leak.statistic == "vpip" and leak.done / leak.chances < leak.field_rate
    ]
    assert passes and {leak.net_bb for leak in passes} == {0}
