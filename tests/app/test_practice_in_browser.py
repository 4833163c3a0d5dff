"""Each job at the practice table in Chromium, with a reload and a restart in the middle."""

from contextlib import ExitStack

import pytest

from histools.app import room
from histools.app.key import Key
from histools.app.pages.practice import moves
from histools.practice.schedule import Schedule
from histools.store.notes import Name, Notes
from tests.app import test_in_browser
from tests.app.conftest import serving
from tests.app.test_in_browser import LAPTOP, PHONE, go_to
from tests.conftest import rows, run
from tests.practice.evening import evening
from tests.practice.test_games import REAL

browser, check, expect = test_in_browser.browser, test_in_browser.check, test_in_browser.expect


class Seat:
    """The user's tab, and the app behind it."""

    def __init__(self, page, store, expect):
        self.page, self._store, self._expect = page, store, expect
        self._key, self._running = Key(), ExitStack()
        self.server = self._running.enter_context(serving(store, 0, self._key))

    def open(self, path=""):
        self.page.goto(self.server.address + path)

    def close(self):
        self._running.close()

    def wait(self):
        """Until the table wants something of the user. Returns all that it shows."""
        ready = self.page.locator('#practice[data-waits=""]:not([aria-busy=true])')
        self._expect(ready).to_be_visible()
        # A new page has its elements before its script has run, and would miss a key.
        self.page.wait_for_load_state()
        return ready.locator(".stage").inner_text()

    def press(self, key):
        self.page.keyboard.press(key)
        return self.wait()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()
        return self.wait()

    def offers(self, name):
        return self.page.get_by_role("button", name=name).count()

    def interrupt(self):
        """Neither a reload nor a restart changes what is on the table."""
        before = self.wait()
        self.page.reload()
        assert self.wait() == before
        self.close()
        self.server = self._running.enter_context(serving(self._store, self.server.port, self._key))
        self.page.reload()
        assert self.wait() == before


@pytest.fixture
def seat(browser, store, expect):
    moves.random.seed(3)
    context, errors = browser.new_context(viewport=LAPTOP, reduced_motion="reduce"), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: errors.append(error.error))
    seat = Seat(context.new_page(), store, expect)
    yield seat
    context.close()
    seat.close()
    assert errors == []


def test_a_newcomer_goes_from_the_samples_to_a_finished_drill(
    seat, store, expect, check, monkeypatch
):
    monkeypatch.setattr(room, "_SAMPLE_HANDS", 40)
    page = seat.page
    seat.open()
    page.get_by_role("link", name="Look around with sample hands").click()
    page.get_by_role("link", name="Start a drill").click()
    assert "What do you do?" in seat.wait() and "Margin" not in seat.wait()
    assert "What happened." in seat.press("c")
    check(page)
    seat.interrupt()
    while seat.offers("Next position"):
        seat.click("Next position")
        seat.press("c")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Drill finished")
    check(page)
    page.locator("main").get_by_role("link", name="Home").click()
    right, asked = Schedule(Notes(store / "samples")).answers()
    expect(page.locator("#drills")).to_contain_text(f"{right} of {asked} answers right")
    assert not Schedule(Notes(store)).cards()


def test_playing_against_the_engine_on_a_phone(seat, expect, check):
    page = seat.page
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark", reduced_motion="no-preference")
    seat.open()
    go_to(page, "Practice")
    page.get_by_role("link", name="Take a seat").click()
    page.get_by_label("Razz").check()
    page.get_by_label("2", exact=True).check()
    check(page)
    seat.click("Deal")
    expect(page.locator(".seat:not(.hero) .card.back")).to_have_count(2)
    expect(page.locator(".choices button").last).to_be_in_viewport()
    page.emulate_media(reduced_motion="reduce")
    seat.interrupt()
    while not seat.offers("Next hand"):
        page.locator(".choices .key-c").click()
        seat.wait()
    expect(page.locator(".card.back")).to_have_count(0)
    expect(page.locator(".judged[open]")).to_contain_text("Big bets")
    check(page)
    seat.click("Next hand")
    expect(page.locator("#top")).to_contain_text("1 hand:")


def test_what_if_from_a_real_hand(seat, store, save, expect, check):
    page = seat.page
    run("import", save(evening([REAL.replace("Mary Lou", "Bob")])))
    Notes(store).set_me(Name("live", "Me"), True)
    seat.open("hand/1?action=7")
    # On a busy machine, a waiting page comes first.
    expect(page.get_by_role("button", name="What if")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("w")
    assert "Me folded on 5th street" in seat.wait()
    page.get_by_role("button", name="Me, up-card: 5h").click()
    check(page)
    page.keyboard.type("qh")
    expect(page.get_by_role("alert")).to_contain_text("5th street is bet otherwise")
    seat.press("r")
    seat.interrupt()
    while not seat.offers("Again, same cards"):
        seat.press("c")
    assert "Me bets 20" in seat.wait()
    assert "Your turn, 5th street" in seat.press("u")
    expect(page.get_by_role("button", name="Me, up-card: Qh")).to_be_visible()


def test_entering_a_hand_and_a_disputed_one(seat, expect, check):
    page = seat.page
    seat.open("practice/enter")
    page.get_by_label("Player 2", exact=True).fill("Ann")
    page.get_by_label("Player 3", exact=True).fill("Bob")
    check(page)
    seat.click("Start the hand")
    page.keyboard.type("asadah3c")
    expect(page.locator("#turn")).to_contain_text("Bob: 3rd street up-card")
    expect(page.locator("#turn").get_by_role("button", name="As", exact=True)).to_be_disabled()
    check(page)
    seat.interrupt()
    seat.click("Unknown")
    assert not seat.offers("Fold") and seat.offers("Bob")
    page.locator(".choices").get_by_role("button", name="Ann").click()
    page.keyboard.type("cfa")
    expect(page.locator("#commentary")).to_contain_text("Advice for Me")
    seat.click("Complete to 5")
    seat.click("Fold")
    assert "Hand 1 is saved, and is legal" in seat.click("Save into the evening")

    page.get_by_role("button", name="Edit as text").click()
    disputed = "Ann brings in, Bob raises to 8, the others fold\nBob wins"
    page.get_by_role("textbox", name="The hand as text").fill(disputed)
    page.reload()
    page.get_by_role("button", name="Edit as text").click()
    assert "Hand 2 is saved, and is illegal" in seat.click("Save into the evening")
    page.get_by_role("link", name="Open the evening").click()
    text = page.get_by_label("The evening")
    text.fill(text.input_value().replace("raises to 8", "completes"))
    page.get_by_role("button", name="Save and check").click()
    expect(page.locator(".badge.legal")).to_have_count(2)
    check(page)
    assert not seat.server._room.follower.is_importing(60)
    assert [row["net"] for row in rows("hands", "--player", "Me", "--sort", "net")] == ["4", "-1"]
