"""Each hand is judged once, and again only when its play or the engine changes."""

from contextlib import nullcontext

import pytest

import histools
from histools.dataset import view_of
from histools.query import database
from histools.store import values
from histools.study.judgements import backlog as work
from histools.study.judgements.backlog import backlog, judge_backlog
from histools.study.judgements.kept import kept_decisions
from tests.conftest import run
from tests.handwriting import TWO, write
from tests.odds.playing import FIFTH


def hand(number):
    return write(TWO, FIFTH, hero="Ann", number=number, time=f"2025/03/01 12:{number:02}:00")


def yours():
    return view_of(histools.open_store()).narrowed(hero=True)


def kept():
    return sorted(kept_decisions(yours()).to_pylist(), key=lambda r: (r["hand_key"], r["number"]))


def judged_numbers():
    return sorted(kept_decisions(yours(), ["line"], "j.street = 5 and s.hand_id = '3'")["line"])


@pytest.fixture
def one_by_one(monkeypatch):
    monkeypatch.setattr(work, "_HANDS_PER_TASK", 1)
    monkeypatch.setattr(work, "_SECONDS_BETWEEN_WRITES", -1)


def test_only_new_hands_are_worked_on_and_the_others_do_not_move(save):
    run("import", save(hand(1)))
    assert backlog(yours()) == (0, 1) and not kept()
    judge_backlog(yours())
    before, done = kept(), []
    assert [(row["number"], row["action"]) for row in before] == [(4, "check"), (6, "fold")]
    run("import", save(hand(2), hand(3), name="more.txt"))
    run("store", "compact")
    assert str(backlog(yours())) == "1 of 3 hands judged so far."
    judge_backlog(yours(), display=lambda *_: nullcontext(done.append))
    assert sum(done) == 2 and len(kept()) == 6 and all(row in kept() for row in before)


def test_values_are_found_in_whichever_batches_have_been_judged_so_far(save):
    for number in (2, 3, 1):
        run("import", save(hand(number), name=f"{number}.txt"))
    view = yours()
    assert len(view.store.log()) == 3
    for judged in (1, 2, 3):
        judge_backlog(view, most=1)
        assert backlog(view) == (judged, 3 - judged)
        assert len(kept_decisions(view)) == 2 * judged


def test_a_corrected_down_card_is_judged_again(save):
    run("import", save(hand(1)))
    judge_backlog(yours())
    run("import", save(hand(1).replace("As Ad", "As Qd")))
    assert backlog(yours()) == (0, 1) and not kept()
    judge_backlog(yours())
    assert {row["cards"][:5] for row in kept()} == {"As Qd"}


def test_another_engine_starts_anew(save, store, monkeypatch):
    run("import", save(hand(1)))
    judge_backlog(yours())
    monkeypatch.setattr(database, "engine_version", lambda: "next")
    assert backlog(yours()) == (0, 1)
    judge_backlog(yours())
    assert [folder.name for folder in (store / "values").iterdir()] == ["next"]


def test_an_interruption_keeps_the_newest(save, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(work, "_HANDS_PER_TASK", 1)
    run("import", save(hand(2), hand(3), hand(1)))
    with pytest.raises(KeyboardInterrupt):
        judge_backlog(yours(), display=lambda *_: nullcontext(interrupt))
    assert backlog(yours()) == (1, 2) and judged_numbers()


def test_small_files_are_joined_and_a_damaged_one_is_made_anew(
    save, store, monkeypatch, one_by_one
):
    monkeypatch.setattr(values, "_MOST_SMALL", 2)
    monkeypatch.setattr(values, "_GRACE_SECONDS", -1)
    run("import", save(*map(hand, (1, 2, 3))))
    judge_backlog(yours())
    (file,), before = store.glob("values/*/*.parquet"), kept()
    assert len(before) == 6
    file.write_bytes(file.read_bytes()[:-9])
    assert backlog(yours()) == (0, 3)
    judge_backlog(yours())
    assert kept() == before


def test_two_at_work_on_one_hand_keep_it_once(save):
    run("import", save(hand(1)))
    judge_backlog(yours(), display=lambda *_: nullcontext(lambda _: judge_backlog(yours())))
    assert backlog(yours()) == (1, 0) and len(kept()) == 2
