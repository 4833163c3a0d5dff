"""``hands``, ``spot``, ``scout``, ``sessions``, ``tournaments`` and ``note``, on small hands."""

import json
import os
import time
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

import histools
from histools.stats.intervals import Clusters, bounded_mean, t_95, wilson
from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import CHECKED, SHOWDOWN, STEAL, TWO, edited, holdem, write


def rows(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def at(clock, script="Ann bring 3, Bob to 10, Ann fold", **more):
    return write(TWO, script, hero="Ann", time=f"2025/03/01 {clock}", **more)


WALK = "Ann bring 3, Bob fold"


def test_hands_are_yours_and_newest_first_unless_sorted(save):
    path = save(at("12:00:00", number=1), at("13:00:00", WALK, number=2))
    newest, oldest = rows("hands", path)
    assert newest["hand_id"] == "2" and oldest | {"label": ""} == {
        "site": "pokerstars",
        "hand_id": "1",
        "time": "2025-03-01T17:00:00Z",
        "zone_known": True,
        "game": "stud",
        "currency": "USD",
        "stakes": "10/20",
        "player": "Ann",
        "cards": "As Ad 2c",
        "board": "2c",
        "rival": "Bob",
        "rival_board": "Kh",
        "line": "bring-in-fold",
        "showdown": False,
        "net": "-4",
        "net_bb": -0.2,
        "verdict": "legal",
        "tags": "",
        "note": "",
        "label": "",
    }
    everyone = rows("hands", path, "--everyone", "--sort", "net:asc", "--top", 3)
    assert [row["net"] for row in everyone] == ["-4", "-1", "1"]
    assert "Hand 2:" in run("show", "last", path).stdout


def test_a_time_without_a_zone_has_no_z():
    assert rows("hands", SITES / "everleaf.txt")[0]["time"] == "2024-07-01T19:30:05"


@pytest.fixture
def in_tokyo(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("sets the process's time zone")
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def test_today_and_sessions_go_by_the_users_own_clock(save, in_tokyo):
    midnight = (
        datetime.now().replace(hour=0, minute=0, second=0).astimezone(ZoneInfo("America/New_York"))
    )
    moments = (midnight + timedelta(minutes=minutes) for minutes in (-5, 5))
    path = save(*(write(TWO, WALK, hero="Ann", time=f"{m:%Y/%m/%d %H:%M:%S}") for m in moments))
    assert [len(rows("hands", path, "--since", day)) for day in ("today", "yesterday")] == [1, 2]
    assert rows("sessions", path)[0]["local_start"].endswith(" 23:55")


def test_a_spot_counts_actions_and_what_followed_them(save):
    fourth = "Ann bring 3, Bob call 3 / Bob to 10, "
    path = save(
        at("12:00:00", fourth + "Ann fold"),
        at("12:00:00", fourth + "Ann call 10 / Bob to 20, Ann fold"),
        at("12:00:00", fourth + "Ann call 10 / Bob check, Ann to 20, Bob fold"),
        at("12:00:00", fourth + "Ann to 20, Bob fold"),
    )
    found = {row["action"]: row for row in rows("spot", "4th(facing)", path)}
    # The pot holds $18 when Ann must choose, and a big bet is $20.
    assert {name: (r["n"], r["of"], r["result_bb"]) for name, r in found.items()} == {
        "fold": (1, 4, 0),
        "call": (2, 4, pytest.approx((-10 + 18) / 2 / 20)),
        "raise": (1, 4, pytest.approx(18 / 20)),
    }
    assert [(row["field_n"], row["field_of"]) for row in found.values()] == [(1, 1), (0, 1), (0, 1)]
    assert (found["call"]["rate_low"], found["call"]["rate_high"]) == pytest.approx(wilson(2, 4))
    assert found["call"]["result_bb_high"] == pytest.approx(0.2 + 12.7062 * 0.7, rel=1e-4)
    assert "one clause" in run("spot", "door = K", path, exit_code=2).stderr


def test_an_analysis_can_be_broken_down_further(samples):
    own = samples.filter(hero=True, game="razz")
    whole, parts = own.analysis("steals"), own.analysis("steals", by=["month", "door"])
    assert parts["month"].nunique() > 1
    summed = parts.groupby("threats", observed=True)["complete_of"].sum()
    assert summed.tolist() == whole["complete_of"].tolist()


def test_scouting_says_how_many_hands_stayed_hidden(save):
    path = save(SHOWDOWN, STEAL, site_text("fulltilt"))
    found = rows("scout", "Bob", path)
    assert [(r["starting_hand"], r["n"], r["hands"], r["hidden"]) for r in found] == [
        ("split pair AA-TT", 1, 3, 1),
        ("order unknown", 1, 3, 1),
    ]
    assert found[0]["cards"] == [TWO["Bob"]] and "biased sample" in run("scout", "Bob", path).stdout


def test_a_question_about_an_opponents_down_cards_says_that_it_is_biased(save):
    path = save(SHOWDOWN, STEAL, at("12:00:00"))
    asked = ["--where", "start ~ 'K*K' and door = K"]
    assert "hidden in 2 such hands" in run("hands", path, "--player", "Bob", *asked).stderr
    assert "biased" not in run("hands", path, "--where", "start ~ AA").stderr


def test_a_session_spans_tables_and_games_and_ends_at_a_gap(save):
    path = save(
        at("12:00:00"),
        holdem(900, mix="HORSE", table="U", time="2025/03/01 12:25:00"),
        at("12:50:00", "Bob bring 3, Ann fold", game="razz"),
        at("13:20:00", WALK),
    )
    second, first = rows("sessions", path)
    assert (second["hands"], second["per_hour"]) == (1, None)
    assert {name: first[name] for name in ("start", "end", "hands", "other_hands", "tables")} == {
        "start": "2025-03-01T17:00:00Z",
        "end": "2025-03-01T17:50:00Z",
        "hands": 3,
        "other_hands": 1,
        "tables": 2,
    }
    assert (first["net"], first["per_hour"], first["minutes"]) == ("-10", "-12", 50)
    assert len(rows("hands", path, "--where", f"session = {first['session']}")) == 2
    detail = run("sessions", path, "--last", "--until", "2025-03-01T17:55").stdout
    assert detail.index("-$5\n", detail.index("Biggest losses")) < detail.rindex("-$4")


def test_a_sessions_luck_is_that_of_its_all_ins(save):
    script = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / Bob to 20, Ann call 20 / "
    path = save(at("12:00:00", script + "| Ann show, Bob show", stacks={"Bob": 24}), at("12:01:00"))
    (session,) = rows("sessions", path)
    luck = histools.load(path).filter(hero=True).analysis("all-in")["luck"]
    assert Decimal(session["luck"]) == luck.sum() > 0


def test_a_tournaments_result_is_its_money_and_never_its_chips(save):
    hand = at("12:00:00", WALK, tournament=True)
    assert [(r["currency"], r["net"]) for r in rows("sessions", save(hand))] == [("chips", None)]
    path = save(
        edited(hand, "*** SUMMARY", "Ann finished the tournament in 9th place\n*** SUMMARY")
    )
    assert [(r["currency"], r["net"]) for r in rows("sessions", path)] == [("USD", "-1")]
    (result,) = rows("tournaments", path)
    assert [result[name] for name in ("buy_in", "place", "prize", "cost", "net", "entrants")] == [
        *("1", 9, "0", "1", "-1", None)
    ]


def test_tournaments_follow_the_filters():
    path = SAMPLES / "tournaments"
    everything = rows("tournaments", path)
    assert {row["game"] for row in rows("tournaments", path, "--game", "razz")} == {"razz"}
    assert 0 < len(rows("tournaments", path, "--where", "stack_bb < 5")) < len(everything)
    assert len(rows("tournaments", path, "--all-games")) == len(everything) + 1
    assert "No tournament matches" in run("tournaments", path, "--since", "2100").stderr


def test_every_real_summary_gives_its_row(corpus):
    expected = json.loads((corpus.parent / "tournaments/expected.json").read_text(encoding="utf-8"))
    found = histools.load(corpus.parent / "tournaments").tournaments(all_games=True)
    assert {fields["tournament_id"] for fields in expected.values()} == set(found["tournament_id"])


def test_the_interval_of_a_return_allows_for_the_prize_that_was_never_won():
    random, covered = np.random.default_rng(1), 0
    for _ in range(200):
        winnings = random.choice([0.0, 2, 40], 30, p=[0.88, 0.1, 0.02])
        low, high = bounded_mean(winnings, 0, 40)
        covered += low <= 1 <= high
    assert covered >= 190


def test_students_t():
    assert t_95([1, 5, 6, 10, 30, 1000]) == pytest.approx(
        [12.706, 2.571, 2.447, 2.228, 2.042, 1.962], abs=1e-3
    )


@pytest.mark.parametrize("hands", [10, 30, 200])
def test_intervals_of_rates_counted_by_decision_cover_95_percent(hands):
    """A player bets all the way or not at all, far more than chance would have it."""
    random = np.random.default_rng(hands)
    chances = random.integers(1, 6, (4000, hands))
    done = random.binomial(chances, random.beta(0.4, 0.8, chances.shape))
    sums = (chances > 0, done * done, done * chances, chances * chances)
    totals = done.sum(axis=1), chances.sum(axis=1)

    def coverage(*clusters):
        low, high = wilson(*totals, *clusters)
        return ((low <= 1 / 3) & (high >= 1 / 3)).mean()

    assert coverage() < 0.87 and 0.94 <= coverage(Clusters(*(s.sum(axis=1) for s in sums))) <= 0.98


def test_the_better_low_is_no_chase(save):
    cards = {"Ann": "8c 7d 5s As 2h", "Bob": "5c 2c 4d 3s 3c"}
    script = "Bob bring 3, Ann call 3 / Ann check, Bob check / Bob to 20, Ann fold"
    for game, chases in (("stud", [1]), ("stud8", [])):
        assert (
            histools.load(save(write(cards, script, game=game)))
            .analysis("chasing")["chase_of"]
            .tolist()
            == chases
        )


def test_a_leak_costs_what_followed_the_decision(samples):
    folds = samples.filter(player=samples.stats()["player"]).leaks()
    passes = [
        leak
        for leak in folds
        if leak.statistic == "vpip" and leak.done / leak.chances < leak.field_rate
    ]
    assert passes and {leak.net_bb for leak in passes} == {0}


def test_cash_in_an_unknown_currency_is_not_added_to_tournament_chips(save):
    cash = site_text("kingsclub")
    event = cash.replace("#70", "#71").replace("'Fixture", "'T55 [3]' ").replace("' II'", "'")
    event = "\n".join(
        "Table 'T55 [3]'" if line.startswith("Table") else line for line in event.split("\n")
    )
    table = histools.load(save(cash, event)).filter(hero=True).stats()
    assert table.set_index("currency")["hands"].to_dict() == {"chips": 1, "unknown": 1}


def test_starting_hands_say_when_the_site_left_out_the_owners_cards(corpus):
    result = run("stats", corpus / "ipoker", "--hero", "--analysis", "starting-hands")
    assert "iPoker does that after a fold" in result.stderr and "unrecorded" in result.stdout


def test_notes_add_up_and_tags_find_the_hand(save):
    run("import", save(at("12:00:00", number=1), at("12:01:00", number=2)))
    run("note", "hand", "1", "Too tight?", "--tag", "Coach", "--tag", "third")
    run("note", "hand", "#1", "No.", "--untag", "third")
    (row,) = rows("hands", "--where", "tag = coach and noted")
    assert (row["hand_id"], row["note"], row["tags"]) == ("1", "Too tight?\nNo.", "coach")
    assert "  Too tight?\n  No." in run("show", "1").stdout
    assert "no note" in run("note", "hand", "1", "--replace", "--untag", "coach").stdout
    assert "no hand 3" in run("note", "hand", "3", "x", exit_code=2).stderr


def test_a_number_that_two_hands_have_needs_a_label(save):
    run("import", save(site_text("phh")), save(site_text("phh").replace("Cy", "Di"), name="b.phh"))
    error = run("note", "hand", "7014", "x", exit_code=2).stderr
    run("note", "hand", error.splitlines()[1].split()[0], "x")
    assert len(histools.open_store().hand_notes()) == 1


def test_a_friends_files_do_not_make_them_you(save):
    run("import", save(at("12:00:00"), write(TWO, WALK, hero="Bob"), STEAL))
    assert "all count as you" in run("hands").stderr
    histools.open_store().note_player("Ann", me=True)
    assert [row["player"] for row in rows("hands")] == ["Ann"] * 3
    assert {row["player"]: row["hero"] for row in rows("stats")} == {"Ann": True, "Bob": False}
    assert histools.open_store().filter(hero=True).analysis("cost")["player"].tolist() == ["Ann"]
    run("note", "player", "Ann", "--not-me")
    assert [row["player"] for row in rows("hands")] == ["Bob"] * 3


def test_aliases_join_rows_only_when_asked(save):
    run("import", save(site_text("pokerstars"), site_text("fulltilt").replace("Bob", "Rob")))
    run("note", "player", "Rob", "calls too much", "--same-as", "Bob")
    assert [row["hands"] for row in rows("stats", "--player", "Rob")] == [1]
    for more in ([], ["--analysis", "cost"]):
        (row,) = rows("stats", "--player", "Rob", "--aliases", *more)
        assert (row["site"], row["player"], row["hands"]) == ("fulltilt+pokerstars", "Bob", 2)
    assert len(rows("hands", "--where", "opponent = Bob", "--aliases")) == 2
    run("note", "player", "Rob", "--apart")
    assert histools.open_store().player_notes()["player"].tolist() == ["Rob"]


def test_notes_need_a_store_and_stay_text(samples, save):
    with pytest.raises(histools.HistoolsError, match="kept in a store"):
        samples.note_hand("last", "lost at exit")
    run("import", save(at("12:00:00")))
    assert "\x1b" not in run("note", "hand", "last", "=cmd\x1b[2J'); drop table hand_notes").stdout
    assert ",'=cmd" in run("hands", "--format", "csv").stdout


def test_damaged_notes_are_named(save, store):
    run("import", save(STEAL))
    (store / "notes.sqlite").write_bytes(os.urandom(4096))
    assert "notes.sqlite" in run("store", "verify", exit_code=1).stdout
    assert "notes.sqlite" in run("note", "list", exit_code=2).stderr


@pytest.mark.parametrize("form", ["csv", "parquet", "phh", "text"])
def test_export_includes_notes_unless_it_anonymizes(form, save, tmp_path):
    run("import", save(at("12:00:00", number=1), at("12:01:00", number=2)))
    for number in "12":
        run("note", "hand", number, f"secret {number}")
    run("note", "player", "Bob", "secret 3")
    run("export", "--where", "hand_id = 1", "--format", form, "-o", tmp_path / "all")
    read = pd.read_parquet if form == "parquet" else pd.read_csv
    notes = [read(path)["note"].tolist() for path in sorted((tmp_path / "all").glob("*_notes.*"))]
    assert notes == [["secret 1"], ["secret 3"]]
    run("export", "--anonymize", "--format", form, "-o", tmp_path / "bare")
    assert not list((tmp_path / "bare").glob("*_notes.*"))


def test_the_original_text_of_every_site_reads_back_the_same(tmp_path):
    run("export", SITES, "--where", "showdown", "--format", "text", "-o", tmp_path)
    exported, given = ({hand.text for hand in histools.parse(path)} for path in (tmp_path, SITES))
    assert len(exported) == len(given) == 14 and len(exported & given) >= 13
    assert {result.verdict for result in histools.validate(tmp_path)} == {"legal"}


def test_text_for_a_forum_has_no_name_number_or_table():
    text = run("show", "7001", SITES, "--forum").stdout
    assert not [word for word in ("Ann", "Bob", "Cy", "7001", "Fixture", "2024") if word in text]
    assert "Hero: (Ah Ad) 9c 5d 8s Jh (3c)" in text and "Seat 2: (x x) 2c 7h\n" in text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["hands", "--game", "razz"], "of the 1 hand left by [your hands], none fits [Razz]"),
        (["hands", "--where", "door = 2 and showdown"], "[door = 2], none fits [showdown]"),
        (["spot", "4th(facing)"], "none fits [4th(facing)]"),
        (["sessions", "--since", "2030"], "none fits [from 2030-01-01"),
        (["stats", "--where", "opponent = Bobb"], "Did you mean Bob?"),
        (["hands", "--where", "tag = x"], "No hand has the tag 'x'"),
        (["tournaments"], "No tournament is on record"),
    ],
)
def test_an_empty_answer_says_why(arguments, reason, save):
    result = run(*arguments, save(at("12:00:00"), STEAL), "--format", "json")
    assert reason in result.stderr and json.loads(result.stdout) == []


def test_without_an_owner_the_answer_asks_who_you_are(save):
    assert "which player is you" in run("hands", save(STEAL)).stderr


def test_help_groups_the_commands_by_purpose():
    text = run("--help").stdout
    assert text.index("Find hands:") < text.index("\n  hands ") < text.index("Study play:")
