"""``validate``, as its users meet it."""

import json

from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import ILLEGAL, STEAL, edited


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


def test_several_processes_give_the_same_output(monkeypatch):
    monkeypatch.setattr("histools.ingest.chunks.CHUNK_CHARACTERS", 5_000)
    arguments = ["validate", SITES, SAMPLES / "illegal", SAMPLES / "horse", "--format", "json"]
    one, two = (run(*arguments, "--jobs", n, exit_code=1) for n in (1, 2))
    assert one.stdout == two.stdout
