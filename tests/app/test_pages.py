"""The first run, notes, lists and errors, without a browser."""

import html
import json
import re
import time
from io import BytesIO

import pytest

from histools.ingest.clients import usual_folders
from histools.query.builder import condition
from histools.query.language import parse_expression
from histools.store.notes import Notes
from tests.app.conftest import links_in, rows_in, text_of, visiting
from tests.conftest import SAMPLES, run
from tests.handwriting import THREE, TWO, write

MARKUP = "<b>x\"y' or you</b>"
VIEWS = ["hands", "sessions", "tournaments", "spots", "players", "legality", "audit", "table"]


def steal(number, **more):
    more = {"hero": "Ann", "time": f"2025/03/01 12:{number:02}:00"} | more
    return write(TWO, "Ann bring 3, Bob to 10, Ann fold", number=number, **more)


def eventually(test):
    deadline = time.monotonic() + 60
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def first_hand(app):
    return links_in(app.page("/hands"), "/hand/")[0].partition("?")[0]


# The first run


def test_an_empty_store_welcomes_and_every_view_says_what_to_do(app, store):
    assert "Your study room" in app.page("/")
    for view in VIEWS:
        assert "Bring in your hands" in app.page(f"/{view}")
    assert not store.exists()


def test_the_clients_usual_folders_are_found(tmp_path, monkeypatch, app):
    stars = tmp_path / "local" / "PokerStars.EU" / "HandHistory"
    winamax = tmp_path / "roaming" / "winamax" / "documents" / "accounts" / "Ann" / "history"
    for variable, folder in (("LOCALAPPDATA", stars), ("APPDATA", winamax)):
        folder.mkdir(parents=True)
        monkeypatch.setenv(variable, str(tmp_path / folder.relative_to(tmp_path).parts[0]))
    assert {("pokerstars", str(stars)), ("winamax", str(winamax))} <= set(usual_folders())
    assert f"Found on this computer PokerStars {stars}" in text_of(app.page("/import"))


def test_a_folder_is_followed_across_a_restart_until_it_is_forgotten(store, save):
    file = save(steal(1))
    with visiting(store) as app:
        app.post("/import/follow", path=f' "{file.parent}" ')
        assert "1 hand " in text_of(app.page("/hands"))
    save(steal(1), steal(2))
    with visiting(store) as app:
        assert "2 hands" in app.page("/hands")
        with file.open("a", encoding="utf-8") as growing:
            growing.write(steal(3))
        eventually(lambda: "After hand 3" in text_of(app.page("/table")))
        app.post("/import/forget", path=str(file.parent))
    assert Notes(store).folders() == []


def test_a_folder_that_has_gone_is_named_and_the_others_are_read(store, save, tmp_path):
    for folder in (tmp_path / "gone", save(steal(1)).parent):
        Notes(store).keep_folder(str(folder))
    with visiting(store) as app:
        assert "gone does not exist" in app.page("/import")
        assert "New stud hands 1" in text_of(app.page("/import"))


@pytest.mark.parametrize(
    ("path", "words"), [("", "Choose a folder"), ("no such", "does not exist"), ("~", "far more")]
)
def test_a_folder_that_cannot_be_followed(app, path, words):
    assert words in app.post("/import/follow", 400, path=path).text


def test_dropped_files_say_what_was_left_out_and_why(app):
    illegal = (SAMPLES / "illegal" / "cards-duplicate.txt").read_bytes()
    files = {
        "../../same.txt": steal(1).encode(),
        "same.txt": illegal,
        "Иван cut.txt": steal(2).encode()[:330],
        "shopping.txt": b"eggs and milk",
    }
    app.post("/import/files", files=[(BytesIO(data), name) for name, data in files.items()])
    said = text_of(app.page("/import"))
    for words in ("New stud hands 2", "1 hand with a broken rule", "1 hand that could not be read"):
        assert words in said
    assert re.search(r"shopping\.txt \w+.*Иван cut\.txt , line", said)


def test_who_you_are_is_confirmed(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2, hero="Bob")))
    assert "Which of these are you?" in app.page("/import")
    assert "Say which are you" in app.page("/")
    app.post("/import/you", name=["pokerstars:Ann", "pokerstars:Bob"], mine="pokerstars:Bob")
    assert "Cash stud, USD +$8" in text_of(app.page("/"))
    assert "Say which are you" not in app.page("/")


def test_paths_stand_in_for_the_store_whose_notes_are_kept(store, save):
    run("import", save(steal(1), name="stored.txt"))
    with visiting(store, save(steal(2), steal(3))) as app:
        assert "2 hands" in app.page("/hands")
        app.post(f"{first_hand(app)}/note", 200, seen="", text="Too tight")
    assert [note.text for note in Notes(store).hands().values()] == ["Too tight"]
    assert len(json.loads(run("hands", "--format", "json").stdout)) == 1


# Notes


def test_a_note_survives_a_second_tab_an_import_and_a_restart(store, save):
    with visiting(store) as app:
        app.post("/import/follow", path=save(steal(1)))
        hand = first_hand(app)

        def saved(seen, text):
            return app.post(f"{hand}/note", 200, seen=seen, text=text).json

        assert saved("", "One\r\nTwo") == {"text": "One\nTwo", "merged": False}
        assert saved("One\nTwo", "One\nFirst tab")["text"] == "One\nFirst tab"
        both = "One\nFirst tab\nSecond tab"
        assert saved("One\nTwo", "One\nTwo\nSecond tab") == {"text": both, "merged": True}
        assert saved("One\nTwo", "")["text"] == both
        app.post(f"{hand}/tags", 200, tag="Ask, later")
        app.post(f"{hand}/tags", 200, untag="later")
    save(steal(2), steal(1))
    with visiting(store) as app:
        assert f">{both}</textarea>" in app.page(hand)
        assert len(rows_in(app.page("/hands", where="tag = ask"))) == 1
        assert not rows_in(app.page("/hands", where="tag = later"))


def test_names_are_joined_and_parted(app, save):
    three = write(THREE, "Ann bring 3, Bob fold, Cy to 10, Ann fold", hero="Ann")
    app.post("/import/follow", path=save(steal(1), three))
    names = "/player/names?at=pokerstars&name=Bob"
    assert "Did you mean Cy" in app.post(names, 400, same_as="Cyy").text
    app.post(names, same_as="Cy")
    assert "3 hands;" in app.page("/player", at="pokerstars", name="Bob", aliases="yes")
    assert len(rows_in(app.page("/players"))) == 2
    app.post(names, part="pokerstars:Cy")
    assert len(rows_in(app.page("/players", aliases="yes"))) == 3


def test_names_notes_and_tags_stay_text(app, save):
    app.post("/import/follow", path=save(steal(1).replace("Bob", MARKUP)))
    hand, player = first_hand(app), links_in(app.page("/players", find="<B>"), "/player?")[0]
    app.post(f"{hand}/note", 200, seen="", text=f"</textarea>{MARKUP}")
    app.post(f"{hand}/tags", 200, tag=MARKUP)
    app.post(player.replace("?", "/note?"), 200, seen="", text=MARKUP)
    (between,) = links_in(app.page(player), "/player/between")
    against = next(link for link in links_in(app.page(between)) if "opponent" in link)
    assert len(rows_in(app.page(against))) == 1
    for address in (hand, player, against, "/players", "/table"):
        page = app.page(address)
        assert MARKUP[:12] in text_of(page)
        assert "<b>x" not in page


@pytest.mark.parametrize("name", [MARKUP, "or", "a b", "“x”", "O'Neil", '""', "3rd", "Иван", "(x)"])
def test_any_name_can_stand_in_a_condition(name):
    assert parse_expression(condition("opponent", name), {}).values == (name,)


def test_a_filter_is_saved_for_the_command_line_too(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2)))
    address = "/searches?game=stud&where=hand_id = 2 or showdown"
    assert app.post(address, name="My second").location == "/hands?where=my-second"
    assert run("search", "my-second").stdout == "game = stud and (hand_id = 2 or showdown)\n"
    assert len(rows_in(app.page("/hands", where="my-second"))) == 1
    assert "You have a search called" in app.post(address, 400, name="my-second").text
    app.post("/searches/forget", name="my-second")
    assert app.room.notes.searches() == {}


# Lists and errors


def test_the_next_hand_is_that_of_the_list_across_its_pages(mixed):
    pages = [mixed.page("/hands", sort="net:asc", page=number) for number in (1, 2)]
    last, first = links_in(pages[0], "/hand/")[-1], links_in(pages[1], "/hand/")[0]

    def step(address, way):
        return mixed.get(address.replace("?", f"/{way}?")).request.path

    assert step(last, "next") == first.partition("?")[0]
    assert step(first, "previous") == last.partition("?")[0]
    top = links_in(pages[0], "/hand/")[0]
    assert "The first hand" in mixed.page(top.replace("?", "/previous?"))


def test_the_next_hand_follows_one_that_a_tag_took_off_the_list(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2), steal(3)))
    first, second, third = links_in(app.page("/hands", where="not noted"), "/hand/")
    app.post(second.replace("?", "/tags?"), 200, tag="seen")
    for way, other in (("next", third), ("previous", first)):
        assert app.get(second.replace("?", f"/{way}?")).request.path == other.partition("?")[0]


def test_an_audits_finding_leads_through_its_hands(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2, stacks={"Ann": 50, "Bob": 204})))
    page = app.page("/audit/findings")
    assert "Stack break" in page
    first, second = (link for link in links_in(page, "/hand/") if "number=0&" in link)
    assert app.get(first.replace("?", "/next?")).request.path == second.partition("?")[0]
    assert "The audit checks whether each player starts" in text_of(page)
    assert "Why this hand: Chips changed between hands" in text_of(app.page(first))


def test_spots_begin_with_the_game_played_most(mixed):
    counts = [int(n) for n in re.findall(r">(\d+) decisions?<", mixed.page("/spots"))]
    assert len(set(counts)) > 2
    assert counts == sorted(counts, reverse=True)


def test_a_finding_opens_at_its_step(mixed):
    page = mixed.page(links_in(mixed.page("/legality", code="bet-size/wrong-bet"), "/hand/")[0])
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert data["frames"][data["step"]]["findings"][0]["code"] == "bet-size/wrong-bet"


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("/hands?where=dor = K", 400, "Did you mean door"),
        ("/hands?where=zzzz", 400, "“Add a condition” lists them"),
        ("/sessions?since=soon", 400, "is not a date"),
        ("/hands?sort=tag", 400, "gives no order"),
        ("/players?sort=x", 400, "cannot be sorted"),
        ("/?game=holdem", 400, "is not a game"),
        ("/spots?spot=showdown", 400, "A spot is one clause"),
        ("/hand/k1", 400, "There is no hand"),
        ("/player?at=pokerstars&name=Herro", 400, "Did you mean Hero"),
        ("/player?name=Hero", 400, "incomplete"),
        ("/nowhere", 404, "no page"),
        ("/equity?range=AsAs&range=Kd", 200, "As"),
        ("/hands?where=door = K and door = Q", 200, "none fits [door = Q]"),
        ("/hands?page=99999999999999999999", 200, "Previous"),
        ("/tournaments?kind=cash", 200, "No tournament matches"),
    ],
)
def test_a_mistake_is_explained_without_a_word_of_the_terminal(mixed, address, status, words):
    said = text_of(mixed.page(address, status))
    assert words in said
    assert not re.search(r"'histools |\s--\w", said)


def test_the_evening_that_import_shows_can_be_imported_and_found(app, save):
    evening = html.unescape(re.search(r"(?s)<pre>(.*?)</pre>", app.page("/import"))[1])
    run(
        "import",
        save(evening),
        save(evening.replace("5/10", "5/l0").replace("6 M", "7 M"), name="b"),
    )
    assert "/hands?everyone=yes" in links_in(app.page("/hands"))
    assert len(rows_in(app.page("/hands", everyone="yes"))) == 3
    assert "line 4" in text_of(app.page("/legality")) and "0/0" not in app.page("/hands")
