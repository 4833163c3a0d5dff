"""A store holds all of a history, and its derived tables are a cache."""

import errno
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import histools
from histools.dataset import view_of
from histools.ingest import chunks, importer
from histools.stats import catalogue
from histools.stats.facts import WHO
from histools.stats.tally import RunningSum, labelled
from histools.study.statistics import sums
from tests.conftest import SAMPLES, SITES, run
from tests.handwriting import SHOWDOWN, STEAL, TWO, edited, holdem, write
from tests.store.inspecting import as_other_programs_read, batches, contents, files, flip_a_bit


def test_verify_notices_that_the_newest_batch_is_gone(save, store):
    for number, text in enumerate((STEAL, SHOWDOWN)):
        folder = save(text, name=f"{number}.txt").parent
        run("import", folder)
    newest = batches(store)[-1]
    shutil.rmtree(newest)
    assert f"{newest} is missing" in run("store", "verify", exit_code=1).stdout
    run("store", "rebuild", "--abandon")
    assert run("import", folder).stdout.startswith("1 new")


def test_a_reader_that_holds_a_replaced_batch_on_windows_blocks_no_writer(save, store, monkeypatch):
    replace = Path.replace

    def held(source, target):
        if source.parent.name == "batches":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    run("import", save(edited(STEAL, "[Kh]", "[2c]")))
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", held)
        run("import", save(STEAL))
        assert histools.open_store().hands["verdict"].tolist() == ["legal"]
    run("store", "verify")
    assert as_other_programs_read(store, "select verdict from {hands}") == [("legal",)]


def test_the_frame_of_a_hand_is_kept(save, store):
    text = write(TWO, "Ann bring 3, Bob to 10, Ann fold", tournament=True)
    text = edited(text, "Ann: posts", "Seat 5: Dee (50 in chips) out of hand\nAnn: posts")
    text = edited(text, "*** SUMMARY", "Ann finished the tournament in 9th place\n*** SUMMARY")
    run("import", save(text))
    query = "select tournament_id, buy_in_cents, buy_in_currency, level, table_size from {details}"
    assert as_other_programs_read(store, query) == [("1", 100, "USD", 1, 8)]
    assert as_other_programs_read(store, "select player from {idle_seats}") == [("Dee",)]
    assert as_other_programs_read(store, "select kind, player, place from {announcements}") == [
        ("finish", "Ann", 9)
    ]


def other_hands(store):
    return as_other_programs_read(store, "select hand_id from {other_hands} order by all")


def test_other_games_are_kept_only_from_tables_that_deal_stud(save, store):
    text = (
        holdem(9001, mix="HORSE", table="H")
        + holdem(9002, table="Only Hold'em")
        + holdem(9003, table="T")
    )
    assert run("import", save(text, STEAL)).stdout.endswith("3 skipped\n")
    assert other_hands(store) == [("9001",), ("9003",)]
    assert as_other_programs_read(
        store, "select sum(net_cents), count(*) from {other_players}"
    ) == [(0, 4)]


@pytest.mark.parametrize("order", [1, -1])
def test_it_makes_no_difference_when_a_table_is_found_to_deal_stud(order, save, store):
    for path in [save(holdem(9003, table="T"), name="a.txt"), save(STEAL, name="b.txt")][::order]:
        run("import", path)
    assert other_hands(store) == [("9003",)]


@pytest.mark.parametrize("imports", [1, 2])
def test_a_table_of_the_same_name_in_another_tournament_is_another_table(imports, save, store):
    def in_tournament(number, tournament):
        title = f"Tournament #{tournament}, $1+$0 USD Hold'em Limit - Level I (10/20)"
        return edited(holdem(number).replace("$", ""), "Hold'em Limit (10/20 USD)", title)

    stud = save(write(TWO, "Ann bring 3, Bob to 10, Ann fold", tournament=True), name="a.txt")
    if imports == 2:
        run("import", stud)
    run("import", stud, save(in_tournament(9001, 1) + in_tournament(9002, 2), name="b.txt"))
    assert other_hands(store) == [("9001",)]


@pytest.fixture(params=["simulated", "real"])
def many(request, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 200_000)
    monkeypatch.setattr(importer, "BATCH_HANDS", 300)
    real = request.param == "real"
    return view_of(histools.load(request.getfixturevalue("corpus") if real else SAMPLES))


def test_the_derived_tables_equal_the_direct_computation(many):
    direct = RunningSum(WHO)
    for facts in many.facts():
        direct.add(labelled(facts, pd.DataFrame(catalogue.counts(facts))[facts.selected], WHO))
    expected = direct.sum().sort_values(WHO, ignore_index=True)
    finer = view_of(histools.Dataset(many).where("last_street >= 3"))
    for view in (many, finer):
        found = sums(view).drop(columns="hero").sort_values(WHO, ignore_index=True)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize("harm", [flip_a_bit, Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_damaged_derived_table_is_made_anew(harm, store):
    run("import", SITES)
    question = ["stats", "--where", "3rd(action = raise)", "--format", "json"]
    before = run(*question).stdout
    derived = files(store / "derived")
    assert len(derived) == 4
    for path in derived:
        harm(path)
    assert run(*question).stdout == before and files(store / "derived") == derived


def test_a_stale_derived_table_is_never_used(save):
    run("import", save(STEAL.replace("Ann", "Anne")))
    run("stats")
    run("import", save(STEAL))
    assert histools.open_store().stats()["player"].tolist() == ["Ann", "Bob"]


def test_a_store_that_cannot_be_written_still_answers(save, store):
    run("import", save(STEAL))
    (store / "derived").write_text("A file, so that no folder can be made here.", encoding="utf-8")
    assert len(histools.open_store().stats()) == 2


def test_a_store_may_lie_in_a_folder_of_any_name(save, tmp_path):
    folder = tmp_path / ("site=x [1] 'é" + "*?" * (os.name == "posix"))
    run("import", save(STEAL), "--store", folder)
    assert histools.open_store(folder).stats()["site"].tolist() == ["pokerstars"] * 2
    assert contents(histools.open_store(folder)) == contents(histools.load(save(STEAL)))
