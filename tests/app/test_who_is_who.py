"""The app shows one owner until it is told who the user is, and asks about each new one."""

import re

from tests.app.conftest import links_in, rows_in, text_of
from tests.app.test_totals import listed
from tests.conftest import site_text
from tests.study.test_people import summary_of, won_by


def ticked(page):
    return re.findall(r'name="mine" value="([^"]*)" checked', page)


def test_every_total_is_one_owners_until_both_are_you(app, save):
    app.post(
        "/import/follow",
        path=save(
            won_by("Zed"), won_by("Zed"), won_by("Zed", "Di"), won_by("Fay"), won_by("Fay", "Cy")
        ),
    )
    for address in ("/", "/hands", "/sessions", "/spots", "/player", "/review/decisions"):
        page = app.page(address)
        assert "about Zed at PokerStars" in text_of(page), address
        assert any("player=pokerstars%3AFay" in link for link in links_in(page)), address
    assert listed(app, "/hands") == (3, {"USD": 3})
    assert listed(app, "/hands?player=pokerstars:Fay") == (2, {"USD": 2})
    assert "about Fay at PokerStars, and" in text_of(app.page("/", where="opponent = Cy"))
    between = links_in(app.page("/player", at="pokerstars", name="Bob"), "/player/between")[0]
    assert "together 2" in text_of(app.page(between))
    assert ticked(app.page("/import/you")) == ["pokerstars:Zed"]
    both = ["pokerstars:Zed", "pokerstars:Fay"]
    app.post("/import/you", name=both, mine=both)
    assert listed(app, "/hands") == (5, {"USD": 5}) and "data-who" not in app.page("/")
    assert "together 3" in text_of(app.page(between))


def test_a_name_that_only_a_summary_has_is_asked_about(app, save):
    app.post("/import/follow", path=save(won_by("Zed")))
    app.post("/import/you", name="pokerstars:Zed", mine="pokerstars:Zed")
    app.post("/import/follow", path=save(summary_of("Fay", 1), name="summary.txt"))
    for address in ("/", "/tournaments"):
        assert "Fay at PokerStars owns" in text_of(app.page(address))
    page = app.page("/import/you")
    assert "Fay new" in text_of(page) and ticked(page) == ["pokerstars:Zed"]
    app.post("/import/you", name="pokerstars:Fay", mine="pokerstars:Fay")
    assert "1 tournament" in text_of(app.page("/tournaments"))


def test_this_is_me_on_a_second_name_keeps_the_first(app, save):
    observed = won_by("Zeddy").replace("Zeddy [As Ad 2c]", "Zeddy [2c]")
    app.post("/import/follow", path=save(won_by("Zed"), observed))
    app.post("/player/names?at=pokerstars&name=Zeddy", me="yes")
    assert listed(app, "/hands") == (2, {"USD": 2})


def test_joined_names_are_found_by_either_with_both_notes(app, save):
    hands = won_by("Zed"), won_by("Zed", "Rob", "13:00:00"), site_text("fulltilt")
    app.post("/import/follow", path=save(*hands))
    for name, text in (("Bob", "Sulks"), ("Rob", "Calls")):
        app.post(f"/player/note?at=pokerstars&name={name}", 200, seen="", text=text)
    names = "/player/names?at=pokerstars&name=Rob"
    assert "fulltilt:Bob or pokerstars:Bob" in app.post(names, 400, same_as="Bob").text
    app.post(names, same_as="pokerstars:Bob")
    for name in ("Bob", "Rob"):
        page = text_of(app.page("/player", at="pokerstars", name=name))
        assert "2 hands;" in page and "Sulks" in page and "Calls" in page
    (row,) = rows_in(app.page("/players", find="sulks"))
    assert "also Bob" in text_of(app.page("/players", find="bob"))
    assert listed(app, links_in(row, "/hands")[0])[0] == 2
    assert "Calls Sulks" in text_of(app.page("/table"))
    assert "Sulks" not in app.page("/player", at="fulltilt", name="Bob")
    assert "1 hand;" in app.page("/player", at="pokerstars", name="Bob", aliases="no")
    app.post(names, same_as="Zed")
    assert "sat together" in app.page("/player", at="pokerstars", name="Rob")


def test_a_forgotten_search_can_be_brought_back(app, save):
    app.post("/import/follow", path=save(won_by("Zed")))
    app.post("/searches?where=door = 2", name="deuces")
    app.post("/searches?where=deuces&game=stud", name="stud-deuces")
    assert "break stud-deuces" in app.post("/searches/forget", 400, name="deuces").text
    assert "Bring it back" in app.page(app.post("/searches/forget", name="stud-deuces").location)
    assert listed(app, app.post("/searches/restore", name="stud-deuces").location)[0] == 1
