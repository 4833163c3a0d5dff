"""What can be said of an opponent's down cards."""

from tests.conftest import rows, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, TWO, at


def test_scouting_says_how_many_hands_stayed_hidden(save):
    run("import", path := save(SHOWDOWN, STEAL, site_text("fulltilt")))
    run("note", "player", "fulltilt:Bob", "--same-as", "Bob")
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
