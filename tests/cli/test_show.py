"""``show``, as text and for a forum."""

from tests.conftest import SITES, run, site_text
from tests.handwriting import ILLEGAL, THREE, edited, write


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


def test_text_for_a_forum_has_no_name_number_or_table():
    text = run("show", "7001", SITES, "--forum").stdout
    assert not [word for word in ("Ann", "Bob", "Cy", "7001", "Fixture", "2024") if word in text]
    assert "Hero: (Ah Ad) 9c 5d 8s Jh (3c)" in text and "Seat 2: (x x) 2c 7h\n" in text
