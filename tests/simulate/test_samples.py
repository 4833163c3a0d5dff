"""The sample histories, and the players who are simulated in them."""

import histools
from tests.conftest import SAMPLES, run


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


def test_a_rebuy_never_lowers_a_stack(tmp_path):
    run("simulate", "--hands", 500, "--seed", 3, "-o", tmp_path / "out")
    codes = [finding.code for finding in histools.load(tmp_path / "out").audit().findings]
    assert "audit/stack-break" not in codes
