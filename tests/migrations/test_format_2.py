"""A store as the first release of format 2 wrote it, which every later one must open whole."""

import shutil

import pytest

import histools
from histools.store.notes import Notes
from tests.conftest import ROOT, rows, run
from tests.handwriting import THREE, write
from tests.store.inspecting import as_other_programs_read, files

FIXTURE = ROOT / "tests/fixtures/store-2"


@pytest.fixture
def kept(store):
    shutil.copytree(FIXTURE, store)
    return store


def picked(found, *names):
    return [tuple(row[name] for name in names) for row in found]


def check_that_it_is_whole(store):
    then = ["--until", "2025-03"]
    assert picked(rows("hands", "--include-illegal", *then), "hand_id", "verdict", "net") == [
        ("5", "illegal", "-1"),
        ("3", "legal", "-4"),
        ("2", "legal", "-4"),
        ("1", "legal", "-4"),
        ("7002", "legal", "6.40"),
        ("7001", "legal", "6.40"),
    ]
    # The corrected hand, which kept its note, and the one that has Bob's view merged in.
    assert picked(rows("hands", "--where", "tag = coach and aces"), "cards", "note", "tags") == [
        ("As Ad 2c", "Defend with aces?\nAsk Zoë.", "coach, third street")
    ]
    merged = rows("hands", "--player", "Bob", "--where", "hand_id = 1", *then)
    assert picked(merged, "cards") == [("Ks 3d Kh",)]
    assert picked(rows("stats", "--aliases", "--player", "Bob", *then), "site", "hands", "net") == [
        ("fulltilt+pokerstars", 5, "1.80")
    ]
    assert picked(rows("sessions", *then), "player", "hands", "other_hands", "net") == [
        ("Ann", 4, 1, "-17"),
        ("Ann", 2, 0, "12.80"),
    ]
    assert picked(rows("tournaments"), "tournament_id", "place", "cost", "prize") == [
        ("9001", 2, "11", "14")
    ]
    assert histools.open_store().player_notes().to_numpy().tolist() == [
        ["fulltilt", "Ann", "", True, None],
        ["fulltilt", "Bob", "", None, "Bob"],
        ["pokerstars", "Ann", "", True, None],
        ["pokerstars", "Bob", "Completes any king", None, "Bob"],
    ]
    assert Notes(store).folders() == ["/histories"]
    assert "conflict  /histories/bob.txt:22" in run("store", "conflicts").stdout
    assert "4 removed /histories/ann.txt:64" in " ".join(run("store", "restore").stdout.split())
    assert "Ask Zoë." in run("show", "2", "--no-odds").stdout
    assert "sound" in run("store", "verify").stdout


def test_it_opens_whole_though_nothing_can_be_written(kept):
    # Permissions stop neither root nor, for folders, Windows; a file in the index's place does.
    (kept / "derived").touch()
    before, modes = files(kept), {path: path.stat().st_mode for path in (kept, *kept.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        check_that_it_is_whole(kept)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    assert files(kept) == before


def test_it_stays_whole_through_an_import_and_a_rebuild(kept, save):
    script = "Ann bring 3, Bob to 10, Cy fold, Ann fold"
    removed = write(THREE, script, hero="Ann", number=4, time="2025/03/01 12:04:00")
    new = write(THREE, script, hero="Ann", number=8, time="2025/04/02 12:00:00")
    result = run("import", save(new, name="later.txt"), "-", stdin=removed)
    assert result.stdout.startswith("1 new, 1 duplicate") and "that you removed" in result.stderr
    assert "Rebuilt 7 hands" in run("store", "rebuild").stdout
    check_that_it_is_whole(kept)


def test_other_programs_read_it_and_its_removed_hand_comes_back(kept):
    query = "select count(distinct hand_key), sum(net_cents) from {players} where player = 'Ann'"
    assert as_other_programs_read(kept, query) == [(6, -20)]
    run("store", "restore", "4")
    assert as_other_programs_read(kept, query) == [(7, -420)]
