"""The Python API, as a script or a notebook meets it."""

import copy
import pickle
import shutil
from decimal import Decimal
from importlib.metadata import version

import pandas as pd
import pytest

import histools
from histools.ingest import chunks
from tests.conftest import ROOT, SITES, rows, run
from tests.handwriting import ILLEGAL, SHOWDOWN, STEAL, TWO, at, edited, write

SUMMARIES = ROOT / "tests" / "fixtures" / "summaries"


def test_the_package_names_its_version_and_what_its_questions_give(save):
    data = histools.load(save(at("12:00:00")))
    assert histools.__version__ == version("histools")
    assert (type(data.audit()), type(data.review())) == (histools.Audit, histools.Review)


def test_a_dataset_says_what_it_is(save, store):
    path = save(STEAL, SHOWDOWN)
    assert repr(histools.load(path)) == "<Dataset of 2 hands read from files>"
    run("import", path)
    assert repr(histools.open_store().filter(game="stud").where("door = K")) == (
        f"<Dataset of 2 hands kept in {store}, narrowed to [Stud] and [door = K]>"
    )


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda data: pickle.loads(pickle.dumps(data))])
def test_a_dataset_can_go_to_another_process(clone, samples):
    chosen = samples.filter(game="razz", since="2025-02", hero=True)
    chosen = chosen.where("(door = A or door = 2) and 3rd(facing)").where("not (big-loss)")
    assert len(chosen.list_hands()) > 0
    pd.testing.assert_frame_equal(clone(chosen).list_hands(), chosen.list_hands())


def test_caveats_are_those_of_the_command_line(save):
    path = save(SHOWDOWN, STEAL, ILLEGAL)
    data = histools.load(path).filter(player="Bob")
    for expression, words in (("start ~ 'K*K'", "biased sample"), ("door = 5", "none fits")):
        said = run("hands", path, "--player", "Bob", "--where", expression, "--format", "csv")
        caveats = data.where(expression).caveats()
        assert caveats == said.stderr.splitlines() and words in caveats[-1]
    assert "Left out: 1 illegal hand" in data.caveats()[0]
    assert data.filter(include_illegal=True).caveats() == []


def test_a_path_may_begin_at_home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    shutil.copy(SITES / "pokerstars.txt", "~old.txt")
    (tmp_path / "club.toml").write_text("cap = 4", encoding="utf-8")
    run("import", "~old.txt", "--store", "kept")
    assert len(histools.load(["~/~old.txt", "~old.txt"]).hands) == 1
    assert len(list(histools.validate("~/~old.txt", rules="~/club.toml"))) == 1
    assert len(histools.open_store("~/kept").hands) == 1


def test_a_fault_in_the_referee_costs_one_hand_as_on_the_command_line(monkeypatch):
    def failing(hand, house, replay=chunks.replay):
        if hand.hand_id == "1001" and hand.readable:
            raise ZeroDivisionError
        return replay(hand, house)

    monkeypatch.setattr(chunks, "replay", failing)
    assert [r.verdict for r in histools.validate(text=ILLEGAL + STEAL)] == ["unreadable", "legal"]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda data: data.list_hands(top=-1), "top must be 0 or more"),
        (lambda data: data.review(jobs=0), "jobs must be 1 or more"),
        (lambda _: histools.load(SITES, jobs=-1), "jobs must be 1 or more"),
        (lambda data: data.filter(stakes=(1, 2)), "as in 0.50/1"),
        (lambda data: data.filter(since=25), "not a date"),
        (lambda _: histools.equity("AsAd", "KsKd"), "as a list"),
        (lambda _: histools.validate("no such file"), "does not exist"),
    ],
)
def test_a_wrong_argument_is_named(call, complaint, samples):
    with pytest.raises(histools.HistoolsError, match=complaint):
        call(samples)


def test_a_year_may_be_a_number(save):
    data = histools.load(save(STEAL))
    assert [len(data.filter(since=year, until=year).hands) for year in (2024, 2025)] == [0, 1]


def test_a_player_who_is_only_in_summaries_can_be_chosen():
    assert len(rows("tournaments", SUMMARIES, "--player", "Ann", "--all-games")) == 3
    with pytest.raises(histools.HistoolsError, match="No player is called 'Zed'"):
        histools.load(SUMMARIES).filter(player=["Ann", "Zed"])


def test_the_flags_of_tournaments_can_be_negated(save):
    hand = edited(at("12:00:00", tournament=True), "$1+$0 USD", "Freeroll")
    data = histools.load([SUMMARIES, save(hand)])
    table = data.tournaments(all_games=True)
    assert table[~table["has_summary"]]["tournament_id"].tolist() == ["1"]
    assert table["in_the_money"].dtype == "boolean" and table["in_the_money"].isna().sum() == 1
    buy_ins = data.tournament_returns(all_games=True, everyone=True)["buy_in"].tolist()
    assert 0 in buy_ins and {type(buy_in) for buy_in in buy_ins} == {Decimal}


def test_a_hand_without_odds_gives_the_same_columns(save):
    faulty = write(TWO, "Ann bring 3, Bob to 11, Ann fold", number=2)
    data = histools.load(save(at("12:00:00", number=1), faulty))
    some, none = data.odds(1), data.odds(2)
    assert len(some) == 2 and none.empty and some.dtypes.equals(none.dtypes)
    assert "no odds" in none.attrs["notes"][0]
