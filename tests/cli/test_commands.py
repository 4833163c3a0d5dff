"""``validate``, ``show``, ``export`` and ``simulate``, as their users meet them."""

import csv
import json

import pandas as pd
import pytest

import histools
from benchmarks.speed import heavy_modules
from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import CHECKED, STEAL, THREE, TO_THE_RIVER, TWO, edited, write

ILLEGAL = write(TWO, "Bob bring 3, Ann fold", number=1001)


def test_json_has_one_object_for_every_hand_met(save):
    path = save(ILLEGAL, STEAL, STEAL, STEAL.replace("7 Card Stud", "Hold'em"), STEAL[:200])
    output = run("validate", path, "--format", "json", exit_code=1).stdout
    first, *rest = map(json.loads, output.splitlines())
    assert first == {
        "file": str(path),
        "line": 1,
        "site": "pokerstars",
        "hand_id": "1001",
        "game": "stud",
        "verdict": "illegal",
        "pot": "2",
        "rake": "0",
        "players": [
            {"seat": 1, "name": "Ann", "net": "-1"},
            {"seat": 2, "name": "Bob", "net": "1"},
        ],
        "findings": [
            {
                "code": "bring-in/wrong-player",
                "severity": "error",
                "line": 10,
                "message": "Bob brings in with Kh, but Ann shows the lowest card, 2c",
            }
        ],
        "time": "2025-03-01T17:00:00Z",
        "currency": "USD",
        "tournament": False,
        "tournament_id": None,
        "other_game": None,
    }
    assert [hand["verdict"] for hand in rest] == ["legal", "legal", "skipped", "unreadable"]
    assert (rest[-1]["pot"], rest[-1]["players"]) == (None, [])


def test_findings_read_like_a_compilers(save):
    path = save(ILLEGAL)
    assert run("validate", path, exit_code=1).stdout.splitlines() == [
        f"{path}:10: error[bring-in/wrong-player]: "
        "Bob brings in with Kh, but Ann shows the lowest card, 2c",
        " 10 | Bob: brings in for $3",
        "    = The worst up-card brings in; suits rise from clubs to spades. (hand 1001)",
        "",
        "      1  error    bring-in/wrong-player",
        "1 hand: 0 legal, 1 illegal, 0 unreadable, 0 skipped",
    ]


def test_the_action_is_pointed_out_among_many_on_a_line(save):
    text = edited(site_text("phh"), '"p1 cbr 2", "p2 cc",', '"p1 cbr 1", "p2 cc",')
    _, quote, pointer, *_ = run("validate", save(text), exit_code=1).stdout.splitlines()
    assert quote[pointer.index("^") : len(pointer)] == '"p1 cbr 1"'


def test_warnings_fail_only_when_strict(save):
    path = save(edited(site_text("partypoker"), "wins $13 ", "wins $9 "))
    assert "warning[payout/inferred-rake]" in run("validate", path).stdout
    run("validate", path, "--strict", exit_code=1)


def test_unknown_rules_are_a_clear_error():
    assert (
        "Did you mean classic?" in run("validate", SITES, "--rules", "clasic", exit_code=2).stderr
    )


def test_several_processes_give_the_same_output():
    one, two = (
        run("validate", SAMPLES, "--format", "json", "--jobs", n, exit_code=1) for n in (1, 2)
    )
    assert one.stdout == two.stdout


def test_help_and_validate_load_neither_pandas_nor_matplotlib():
    assert heavy_modules("--help") == heavy_modules("validate", SITES / "pokerstars.txt") == set()
    assert heavy_modules("stats", SITES / "pokerstars.txt") == {"pandas"}


def test_show_explains_each_street_and_pot(save):
    cards = {**THREE, "Ann": "As 4d 2c 5d 7h 9s Jc"}
    script = "Ann bring 3, Bob to 10, Cy call 10, Ann call 2" + " / Bob check, Cy check" * 4
    text = write(
        cards, script + " | Bob show, Cy show, Ann show", {"Ann": 9, "Bob": 19},
        game="stud8", stacks={"Ann": 6}, number=7,
    )  # fmt: skip
    output = run("show", "#7", save(text)).stdout
    for expected in (
        "3rd street: Ann has the lowest card, 2c, and brings in",
        "4th street: Bob has the best board, Kh 6c, and opens",
        "Ann calls $2, all-in",
        "Side pot 1, $10: Bob wins high with a pair of Kings (Ks Kh Td 8d 6c)",
        "Ann wins low with 7-5-4-2-A low (7h 5d 4d 2c As)",
    ):
        assert expected in output


def test_show_puts_findings_in_place_and_says_when_there_is_no_such_hand(save):
    run("import", save(ILLEGAL))
    lines = run("show", "1001").stdout.splitlines()
    assert "bring-in/wrong-player" in lines[lines.index("  Bob brings in for $3") + 1]
    assert "no hand 5" in run("show", "5", exit_code=2).stderr


def test_chips_returned_to_a_seat_that_was_not_dealt_in_can_be_shown(save):
    text = edited(site_text("fulltilt"), "returned to Ann", "returned to Dee")
    assert "payout/uncalled-bet" in run("show", "7002", save(text), "--html").stdout


HOSTILE = "[red]\x1b[2J\u202e=cmd"


def test_names_stay_text_on_a_terminal(save):
    path = save(site_text("phh").replace('"Bob"', json.dumps(HOSTILE)))
    for arguments in (
        ["stats", path],
        ["show", "7014", path],
        ["leaks", path, "--player", HOSTILE],
    ):
        output = run(*arguments).stdout
        assert "[red]" in output and "\x1b" not in output and "\u202e" not in output


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-x", "@SUM(A1)"])
def test_csv_is_safe_in_a_spreadsheet(name, save, tmp_path):
    path = save(STEAL.replace("Ann", name))
    run("export", path, "--format", "csv", "-o", tmp_path)
    with (tmp_path / "players.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["player"], row["net_cents"]) == (f"'{name}", "-400")
    assert f",'{name}," in run("stats", path, "--format", "csv").stdout


def test_parquet_export_has_the_chosen_hands(tmp_path, samples):
    run("export", SAMPLES / "simulated", "--game", "razz", "--format", "parquet", "-o", tmp_path)
    razz = samples.filter(game="razz")
    for name in ("hands", "players", "actions"):
        assert len(pd.read_parquet(tmp_path / f"{name}.parquet")) == len(getattr(razz, name))


def test_hands_that_phh_cannot_express_are_named(save, tmp_path):
    no_limit = write(
        TWO, f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show", game="nolimit", number=44
    )
    result = run("export", save(STEAL, no_limit), "--format", "phh", "-o", tmp_path / "out")
    assert "Left out 1 hand" in result.stderr and ": 44" in result.stderr
    assert [r.verdict for r in histools.validate(tmp_path / "out")] == ["legal"]


@pytest.mark.parametrize("form", ["phh", "csv"])
def test_anonymized_names_are_consistent_and_nothing_leads_back(form, save, tmp_path):
    path = save(site_text("pokerstars"), ILLEGAL, name="Ann's hands.txt")
    run(
        "export", path, "--include-illegal", "--anonymize", "--format", form, "-o", tmp_path / "out"
    )
    text = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "out").iterdir())
    assert not [word for word in ("Ann", "Bob", "Fixture", "7001") if word in text]
    assert (text.count("Player 1"), text.count("Player 3")) == (2, 1)


def test_the_samples_are_what_simulate_deals(tmp_path):
    run("simulate", "--hands", 1100, "--seed", 1, "-o", tmp_path / "out")
    dealt, kept = (
        {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
        for folder in (tmp_path / "out", SAMPLES / "simulated")
    )
    assert dealt == kept


def test_simulated_players_have_distinct_styles_and_look_at_their_cards(samples):
    vpip = samples.filter(game="stud").stats(min_hands=80)["vpip"]
    assert vpip.max() - vpip.min() > 0.3
    by_cards = samples.filter(game="razz").analysis("starting-hands").set_index("starting_hand")
    assert by_cards["vpip"]["three to a seven"] > 0.9 > 0.2 > by_cards["vpip"]["other"]


def test_each_illegal_sample_breaks_the_rule_that_its_name_gives():
    paths = sorted((SAMPLES / "illegal").iterdir())
    for path in paths:
        (result,) = histools.validate(path)
        (error,) = (finding for finding in result.findings if finding.severity == "error")
        assert error.code.replace("/", "-") == path.stem
    assert len(paths) >= 5
