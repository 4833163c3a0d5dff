"""The practice pages: what they are sent, what they outdate, and when they rest."""

import re
from datetime import date

import pytest

from histools.app import lookout
from histools.app.pages.practice import moves
from histools.core.cards import NAMES
from histools.practice.drill import Drill
from histools.practice.entry import Entry
from histools.practice.match import Match
from histools.practice.sittings import Sittings
from histools.practice.what_if import WhatIf
from histools.query.database import Database
from histools.store.batch import Batch
from histools.store.notes import Name, Notes
from tests.app.conftest import links_in, text_of, visiting
from tests.conftest import rows, run
from tests.practice.clicking import FORM
from tests.practice.evening import evening

TABLE = {"game": "stud", "seats": 3, "style": "loose"}
SEATING = FORM | {"name": ["<b>Me", "Ann"], "stack": ["", ""], "day": "2026-03-13"}


@pytest.fixture
def app(store, save):
    moves.random.seed(1)
    run("import", save(evening()))
    Notes(store).set_me(Name("live", "Me"), True)
    with visiting(store) as visitor:
        yield visitor


def click(app, address, order, status=200, **form):
    turn = re.search(r'data-turn="(\d+)"', app.page(address))[1]
    return app.post(address, status, **{"do": order, "turn": turn} | form).text


def begin_drill(app, address="/practice/drill/new"):
    while (response := app._client.post(address)).status_code == 202:
        pass
    assert response.status_code == 303, text_of(response.text)


def cards_in(page):
    table = (
        page[page.index('id="practice"') :]
        .partition("</main>")[0]
        .partition('<dialog id="picker"')[0]
    )
    suits = dict(zip("♣♦♥♠", "cdhs", strict=True))
    drawn = {rank + suits[suit] for suit, rank in re.findall(r'data-suit="(.)"[^>]*>(.)<', table)}
    return drawn | {*re.findall(r"\b[2-9TJQKA][cdhs]\b", table.replace("As it was", ""))}


def visible(hand, you):
    game = hand.setup.rules
    own = (c for (p, place), c in hand.slots.items() if p == you or not game.is_face_down(place))
    return {NAMES[card] for card in own}


def test_hidden_cards_and_late_grades_are_sent_only_after_the_hand(app, store):
    app.post("/practice/play/new", **TABLE, grades="after")
    page = app.page("/practice/play")
    while not (match := Sittings(store).load(Match)).is_over:
        assert cards_in(page) == visible(match.hand, match.you) and "Margin" not in page
        stay = int(match.hand.table().legal[0].kind == "fold") if not match.waits_for else 0
        page = click(app, "/practice/play", "go" if match.waits_for else f"act {stay}")
    assert cards_in(page) == {NAMES[card] for card in match.hand.slots.values()}
    assert page.count("Margin") == len(match.grades) > 0

    app.post("/practice/play/what-if", turn=match.turn, step=match.grades[0].step)
    game = Sittings(store).load(WhatIf)
    assert cards_in(app.page("/practice/what-if")) == visible(game.hand, 0)


def test_a_drill_tells_what_happened_only_after_the_answer(app, store):
    begin_drill(app)
    question, page = Sittings(store).load(Drill).questions[0], app.page("/practice/drill")
    assert cards_in(page) == visible(question.position, question.you)
    assert not re.search("You fold|Margin|/hand/k", page)
    page = click(app, "/practice/drill", "act 1")
    assert "You fold" in page and "Margin" in page and links_in(page, "/hand/k")


def test_a_drill_and_what_if_quote_the_pot_that_review_does(store, save):
    hand = "Me (As Ad) Ah, Ann 2c, Bob 9d\nAnn brings in, Bob completes, Me folds, Ann calls\n"
    hand += "4th: Bob bets, Ann folds. Rake 2"
    run("import", save(evening([hand])))
    Notes(store).set_me(Name("live", "Me"), True)
    (why,) = (row["why"] for row in rows("review"))
    price = re.search("a call [^;]* after rake", why)[0]
    with visiting(store) as app:
        begin_drill(app)
        assert price in click(app, "/practice/drill", "act 0")
        app.post("/hand/1/what-if")
        click(app, "/practice/what-if", "act 0")
        assert price in click(app, "/practice/what-if", "go")
        begun = app.post("/hand/1/what-if?list=review&at=0")
        (back,) = links_in(app.page(begun.location), "/hand/k")
        assert "list=review" in back


def test_moves_outdate_no_page_and_count_in_no_result(app):
    begin_drill(app)
    results, before = rows("stats", "--player", "Me"), app.room.state()
    app.post("/practice/play/new", **TABLE)
    for _ in range(4):
        click(app, "/practice/play", "hurry")
    click(app, "/practice/drill", "act 0")
    app.post("/practice/enter/table", **SEATING)
    click(app, "/practice/enter", "card As")
    assert app.room.state() == before and rows("stats", "--player", "Me") == results


def test_a_move_reads_no_stored_hand(app, monkeypatch):
    """So it takes no longer on a large store."""
    begin_drill(app)
    app.post("/practice/play/new", **TABLE)
    app.post("/hand/1/what-if")
    app.post("/practice/enter/table", **SEATING)
    app.room.reviewer.stop()
    monkeypatch.delattr(Batch, "read")
    monkeypatch.delattr(Database, "run")
    orders = {"drill": "act 1", "play": "hurry", "what-if": "act 1", "enter": "card As"}
    for job, order in [*orders.items(), ("drill", "next"), ("what-if", "go")]:
        assert 'role="alert"' not in click(app, f"/practice/{job}", order)


def test_a_click_on_an_outdated_page_does_nothing(app):
    app.post("/practice/enter/table", **SEATING)
    click(app, "/practice/enter", "card As")
    page = click(app, "/practice/enter", "card Kd", 400, turn=0)
    assert "had moved on" in page and cards_in(page.partition('id="turn"')[0]) == {"As"}


@pytest.mark.parametrize("order", ["act 0", "card Zz", "change 9 9 As", "opens 7", "muck", "x", ""])
def test_an_order_that_does_not_fit_is_refused(app, order):
    app.post("/practice/enter/table", **SEATING)
    click(app, "/practice/enter", order, 400)


def test_a_saved_hand_is_imported_as_yours_and_names_stay_text(app):
    app.post("/practice/enter/table", **SEATING)
    for order in ("card As", "card Kd", "card 9c", "card 2c", "act 0", "act 0"):
        page = click(app, "/practice/enter", order)
        assert "<b>Me" not in page
    assert "Hand 1 is saved, and is legal" in click(app, "/practice/enter", "save")
    assert len(rows("hands", "--hero", "--since", "2026-03-13")) == 1

    address = "/practice/evening/2026-03-13-oak.txt"
    path = app.room.home.folder / "evenings" / address.rpartition("/")[2]
    app.post(address, seen=(text := path.read_text("utf-8")), text=text.replace("wins 2", "wins 9"))
    assert "illegal" in text_of(app.page(address))


def test_an_evening_goes_on_from_a_backup(app, tmp_path):
    def enter_a_hand(app):
        app.post("/practice/enter/table", **SEATING)
        return click(app, "/practice/enter", "save", text="Ann brings in, <b>Me folds")

    enter_a_hand(app)
    assert not app.room.follower.is_importing(60)
    backup, elsewhere = tmp_path / "backup.zip", tmp_path / "elsewhere"
    run("store", "backup", backup)
    run("store", "recover", backup, "--store", elsewhere)
    with visiting(elsewhere) as other:
        assert "Hand 2 is saved" in enter_a_hand(other)
        assert "Hand 1" in other.page("/practice/evening/2026-03-13-oak.txt")
    assert len(rows("hands", "--since", "2026-03-13", "--hero", "--store", elsewhere)) == 2


def test_next_week_the_table_asks_for_the_day_again(app, store):
    app.post("/practice/enter/table", **SEATING)
    with Sittings(store).changing(Entry) as entry:
        entry.seated_on -= 7
    page = app.page("/practice/enter")
    assert f'value="{date.today()}"' in page and 'value="Ann"' in page


def test_an_opponent_can_resemble_a_player(app):
    assert 'value="live:Bob"' in app.page("/practice/play/met")
    assert "Did you mean Bob?" in app.post("/practice/play/new", 400, **TABLE, like="Bobb").text
    app.post("/practice/play/new", **TABLE, like="Bob")
    assert "Bob is modelled on 4 decisions" in text_of(app.page("/practice/play"))


def test_a_players_page_seats_them(app):
    (address,) = links_in(app.page("/player", at="live", name="Bob"), "/practice/play/new")
    form = app.page(address)
    assert re.findall(r'name="like" value="([^"]*)" checked', form) == ["live:Bob"]
    (others,) = links_in(form, "/practice/play/met")
    assert "live:Bob" not in app.page(others)
    app.post("/practice/play/new", **TABLE, like="live:Bob")
    assert "Bob is modelled on" in text_of(app.page("/practice/play"))


def test_practice_rests_during_play(app, processes, monkeypatch):
    monkeypatch.setattr(lookout, "STALE_SECONDS", 0)
    app.post("/practice/play/new", **TABLE)
    before = app.page("/practice/play")
    processes.append("PokerStars.exe")
    for job in ("", "/play", "/drill/new", "/drill/summary", "/what-if", "/enter"):
        assert "sites forbid advice" in app.page(f"/practice{job}")
    assert "sites forbid advice" in app.post("/practice/play", 200, do="hurry").text
    processes.clear()
    assert app.page("/practice/play") == before


def test_what_another_version_left_is_begun_anew(app, store):
    app.post("/practice/play/new", **TABLE)
    (store / "practice" / "play.json").write_text("[1, 2]", "utf-8")
    assert "Seats, with yours" in app.page("/practice/play")
