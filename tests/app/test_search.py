"""The search box, suggested names, and the builder."""

from urllib.parse import unquote_plus

import pytest

from histools.query.language import parse_expression
from histools.study.money.tournaments import on_record
from tests.app.conftest import links_in, rows_in, text_of, visiting
from tests.conftest import SAMPLES, run
from tests.handwriting import TWO, write

CARDS = {"Ann": "Js 4d 2c", "Bob": "Ah 9h Kd"}


def hand(number, cards=CARDS, **more):
    return write(cards, "Ann bring 3, Bob to 10, Ann fold", number=number, **more)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Ann's hand 101 and 102; a hand of nobody's; an illegal one; and players with odd names."""
    folder = tmp_path_factory.mktemp("search")
    texts = [
        hand(101, hero="Ann"),
        hand(102, CARDS | {"Ann": "Jh Js 2c"}, hero="Ann").replace("Bob", "Bobby Z"),
        hand(103).replace("Bob", "showdown"),
        write(TWO, "Ann bring 3, Bob to 11, Ann fold", number=104, hero="Ann"),
    ]
    (folder / "hands.txt").write_text("".join(texts), "utf-8")
    run("import", folder / "hands.txt", SAMPLES / "tournaments", "--store", folder / "store")
    run("note", "player", "pokerstars:Ann", "--me", "--store", folder / "store")
    with visiting(folder / "store") as visitor:
        yield visitor


def reached(app, typed):
    return unquote_plus(app.get("/search", q=typed).request.full_path)


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("101", 101),
        (" Hand #102", 102),
        ("hand 103", 103),
        ("#104", 104),
        ("PokerStars Hand #101:  7 Card Stud Limit ($1/$2)", 101),
    ],
)
def test_a_number_opens_its_hand_whoever_owns_it_and_whatever_its_verdict(found, typed, number):
    assert text_of(found.page("/search", q=typed)).startswith(f"Hand {number}")
    assert text_of(found.page("/hands", where=typed)).startswith(f"Hand {number}")


@pytest.mark.parametrize("typed", ["Bobby Z", "bobby z ", "pokerstars:bobby z", "bby"])
def test_a_name_opens_its_player(found, typed):
    assert reached(found, typed) == "/player?at=pokerstars&name=Bobby Z"


@pytest.mark.parametrize(
    ("typed", "hands"),
    [("Js Jh", 1), ("2c jhJS", 1), ("J♥ J♠", 1), ("JJ", 1), ("2 J", 2), ("[4d, Js]", 1)],
)
def test_cards_are_found_in_any_order(found, typed, hands):
    assert len(rows_in(found.page("/search", q=typed))) == hands


def test_cards_that_you_never_held_are_looked_for_in_everyones_hands(found):
    assert "everyone=yes" in reached(found, "Kd")
    assert "everyone" not in reached(found, "Js")


def test_a_condition_is_the_filter(found):
    assert reached(found, "door = 2 and not vpip") == "/hands?where=door = 2 and not vpip"


def test_what_may_mean_two_things_is_asked_about(found):
    links = links_in(found.page("/search", q="showdown").partition("Which do you mean")[2])
    assert links == ["/hands?where=showdown", "/player?at=pokerstars&name=showdown"]


def test_a_tournaments_number_opens_it(found):
    number = on_record(found.room.view())[0].tournament_id
    assert "1 tournament" in text_of(found.page("/search", q=f"#{number}"))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Hand #999", "There is no hand 999"),
        ("2345678", "There is no hand"),
        ("Bobyy Z", "Did you mean one of these? PokerStars, 1 hand"),
        ("dor = K", "Did you mean door"),
        ("Js Js", "No hand, player or cards fit this"),
    ],
)
def test_what_means_nothing_says_so(found, typed, words):
    assert words in text_of(found.page("/search", 400, q=typed)).replace(" Bobby Z", "")


def test_names_are_suggested_alone_and_at_the_end_of_a_condition(found):
    def suggested(typed, **more):
        return [value for value, _ in found.get("/names", q=typed, **more).json]

    assert suggested("BOBB") == ["Bobby Z"]
    assert suggested("vpip and opponent = bobb", within="c") == ['vpip and opponent = "Bobby Z"']


def built(app, field, value, operator="="):
    return app.get("/filter/condition", field=field, value=value, operator=operator).json


def test_the_builder_minds_neither_case_nor_spaces_in_a_name(found):
    answer = built(found, "opponent", "bobby z ")
    assert (answer["text"], answer["says"]) == ('opponent = "Bobby Z"', "1 hand")
    assert "Did you mean Bobby Z" in built(found, "opponent", "Bobbi Z")["says"]


def test_a_starting_hand_names_its_game_or_holds_in_all(mixed):
    (field,) = (
        f for f in mixed.get("/filter/fields").json["fields"] if f["name"] == "starting_hand"
    )
    assert [name for name, _ in field["values"]][:2] == ["In any game", "Stud only"]
    assert built(mixed, "starting_hand", "razz:other")["text"].startswith("game = razz and")
    is_split, is_not = (
        built(mixed, "starting_hand", ":split pair", o)["text"] for o in ("=", "!=")
    )
    assert rows_in(mixed.page("/hands", where=is_split, game="stud8"))
    assert not rows_in(mixed.page("/hands", where=[is_split, is_not]))


def test_a_search_keeps_its_meaning_when_a_field_takes_its_name():
    assert parse_expression("has", {"has": "vpip"}) == parse_expression("vpip", {})


def test_a_filter_reopens_with_the_hands_that_it_was_saved_for(app, save):
    app.post("/import/follow", path=save(hand(1, hero="Ann")))
    app.post("/searches?everyone=yes&where=3rd()", name="3rd street")
    app.post("/searches?player=Bob&where=3rd()", name="Bob's play!")
    app.post("/searches?where=3rd()", name="mine")
    saved = links_in(app.page("/hands").partition("Saved filters")[2].partition("</dialog>")[0])
    for name, players in {"3rd-street": 2, "bobs-play": 1, "mine": 1}.items():
        (address,) = (link for link in saved if f"where={name}" in link)
        assert len(rows_in(app.page(address))) == players
        assert reached(app, name) == address
    assert "Bob" in text_of(rows_in(app.page("/search", q="bobs-play"))[0])
