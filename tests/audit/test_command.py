import json

import pytest

import histools
from histools.audit.results import RULES
from tests.audit.games import checked_down, phhs, shuffled
from tests.conftest import SAMPLES, needs, page, run


@pytest.fixture
def same_deck(save):
    """Three tournament hands in a row from one deck, and a stack that jumps."""
    hands = [checked_down(number, shuffled(5)) for number in (1, 2, 3)]
    hands[1]["starting_stacks"] = [900, 60]
    for hand in hands:
        hand["players"] = ["Ann\x1b[31m", "$Bob^_$"]
    return save(phhs(hands), name="same-deck.phhs")


def test_hands_that_are_legal_alone_fail_together(same_deck):
    run("validate", "--strict", same_deck)
    findings = json.loads(run("audit", same_deck, "--format", "json", exit_code=1).stdout)
    assert [(f["code"], f["severity"], f["site"], f["hand_ids"]) for f in findings] == [
        ("audit/stack-break", "error", "phh", ["1", "2"]),
        ("audit/stack-break", "error", "phh", ["2", "3"]),
        ("audit/repeated-deal", "warning", "phh", ["1", "2", "3"]),
    ]
    assert len(findings[0]["players"]) == 2 and "starts with 900" in findings[0]["message"]
    run("import", same_deck)
    assert run("show", findings[0]["labels"][1]).stdout.startswith("Hand 2:")


def test_the_text_explains_and_says_how_many_hands_are_needed(same_deck):
    text = " ".join(run("audit", same_deck, exit_code=1).stdout.split())
    assert "\x1b" not in text and "error[audit/stack-break]" in text
    assert "What else could explain it" in text and "This is no proof" in text
    assert "Too few hands to find a card that never comes: that takes about" in text
    assert text.endswith("2 errors, 1 warning")


def test_luck_is_drawn_on_the_terminal_and_in_a_file(tmp_path):
    picture = tmp_path / "out" / "luck.png"
    text = run("audit", SAMPLES / "horse", "--chart", picture).stdout
    assert "Am I running bad?" in text and "bad ---" in text
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert ".png" in run("audit", SAMPLES / "horse", "--chart", "luck.exe", exit_code=2).stderr


def test_a_chart_needs_somebody_and_takes_any_name(same_deck, tmp_path):
    picture = tmp_path / "luck.svg"
    assert "--player" in run("audit", same_deck, "--chart", picture, exit_code=2).stderr
    run("audit", same_deck, "--chart", picture, "--player", "$Bob^_$", exit_code=1)
    assert "Is $Bob^_$ running bad?" in picture.read_text(encoding="utf-8")


def test_the_whole_as_json_and_a_filter_that_leaves_nothing():
    run("import", SAMPLES / "horse")
    whole = json.loads(run("audit", "--format", "json", "--whole").stdout)
    assert whole["findings"] == [] and whole["untested"] and whole["luck"][0]["measures"]
    result = run("audit", "--site", "merge", "--format", "json")
    assert json.loads(result.stdout) == [] and "No hands match" in result.stderr


def test_only_illegal_hands():
    audit = histools.load(SAMPLES / "illegal").audit()
    assert audit.hands == 6 and not (audit.has_error or audit.tests)


def test_every_code_is_documented():
    text = page("audit")
    assert all(f"| `{code}` |" in text and rule in text for code, rule in RULES.items())


def test_the_real_hands_get_no_finding(corpus):
    others = corpus.parent / "other-games"
    needs(others.is_dir(), "the real hands of other games")
    audit = histools.load([corpus, others]).audit()
    assert audit.findings == () and audit.stacks_compared > 1500
