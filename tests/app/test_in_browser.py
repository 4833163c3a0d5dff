"""Chromium on the real server, from an empty store, with no error and no request elsewhere."""

import re
import shutil

import pytest

from histools.app.key import Key
from histools.store.notes import Notes
from tests.app.conftest import serving
from tests.app.test_pages import steal
from tests.conftest import needs, run
from tests.handwriting import write

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PAPER, LAPTOP, PHONE = (
    {"width": w, "height": h} for w, h in ((720, 1000), (1366, 657), (390, 800))
)
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
# The words in a list that are split across lines, as in a column that is too narrow.
BROKEN_WORDS = """() => [...document.querySelectorAll(".list td, .list td *")]
    .flatMap((cell) => [...cell.childNodes].filter((node) => node.data))
    .flatMap((text) => [...text.data.matchAll(/\\w+/g)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1;
    }))"""
VIEWS = {
    "Home": "Last session",
    "Sessions": "Error rate",
    "Tournaments": "Return by game",
    "Evenings": "vening",
    "Hands": "Big bets",
    "Review": "worth a second look.",
    "Notes": "No notes yet",
    "Spots": "How often",
    "Players": "To showdown",
    "Equity": "Writing a range",
    "Legality": "What the referee found",
    "Audit": "followed from one hand",
    "Table": "This session",
    "Import": "Your names",
}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(chromium, "Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def server(store):
    with serving(store) as running:
        yield running


@pytest.fixture
def page(browser, server):
    context, trouble = browser.new_context(viewport=LAPTOP), []
    context.set_default_timeout(60_000)
    context.on(
        "console", lambda message: "status of 400" in message.text or trouble.append(message.text)
    )
    context.on("weberror", lambda error: trouble.append(error.error))
    own = server.address, f"http://127.0.0.1:{server.port}/knock/"
    context.on("request", lambda r: r.url.startswith(own) or trouble.append(r.url))
    yield context.new_page()
    context.close()
    assert trouble == []


@pytest.fixture
def check(expect):
    """Once all its parts are there, a page passes axe and fits its window."""
    from axe_playwright_python.sync_playwright import Axe

    def passes(page):
        page.wait_for_load_state()
        expect(page.locator("[aria-busy=true], [data-wait]")).to_have_count(0)
        found = Axe().run(page)
        assert not found.violations_count, f"{page.url}\n{found.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    return passes


def go_to(page, view):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view, exact=True).click()


def test_from_an_empty_store_through_every_view(page, server, histories, expect, check):
    page.goto(server.address)
    check(page)
    page.get_by_label("The path of a folder").fill(str(histories / "nowhere"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    page.goto(f"{server.address}import/browse?path={histories.parent}")
    page.get_by_role("link", name=histories.name).click()
    page.get_by_role("button", name="Follow this folder").click()
    expect(page.locator("#intake")).to_contain_text("with a broken rule")
    page.get_by_role("button", name="That’s me").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your results")

    for number, (view, words) in enumerate(VIEWS.items()):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        go_to(page, view)
        expect(page.locator("main")).to_contain_text(words)
        check(page)
        for media, size in (("screen", PHONE), ("print", PAPER), ("screen", LAPTOP)):
            page.emulate_media(media=media)
            page.set_viewport_size(size)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (view, size)
            assert not page.evaluate(BROKEN_WORDS), (view, size)

    go_to(page, "Review")
    for tab in ("Habits", "You and the others"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator(".top [aria-current]")).to_have_text(tab)
        check(page)

    for view, words in (("Players", "Every figure"), ("Legality", "The referee")):
        go_to(page, view)
        page.locator("a.row").last.click()
        expect(page.locator("main")).to_contain_text(words)
        check(page)
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_in_viewport(ratio=1)
    page.set_viewport_size(PHONE)
    check(page)


def test_the_samples_stay_apart(page, server, store, expect):
    page.goto(server.address)
    page.get_by_role("link", name="sample hands").click()
    expect(page.locator(".winnings")).to_contain_text("1,500")
    page.locator(".winnings .spot").nth(20).click()
    expect(page.locator("#count")).to_have_text(re.compile(r"^\d\d hands"))
    page.get_by_role("link", name="Leave the samples").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Your study room")
    assert not (store / "batches").exists()


def test_a_filter_by_clicking_and_a_hand_by_keys(page, server, histories, expect, check):
    run("import", *histories.glob("*.txt"))
    page.goto(f"{server.address}hands")
    check(page)
    page.get_by_label("Game").select_option("Razz")
    page.wait_for_url(re.compile("game=razz"))
    page.get_by_role("button", name="Add a condition").click()
    builder = page.get_by_role("dialog")
    builder.get_by_label("4th").check()
    builder.get_by_label("Value").select_option("call")
    builder.get_by_role("button", name="And").click()
    expect(builder.get_by_role("status")).to_contain_text("4th(action = call and facing)")
    promised = builder.locator("[data-says]").inner_text()
    check(page)
    builder.get_by_role("button", name="Add", exact=True).click()
    expression = page.get_by_label("Search, or edit the filter")
    expect(expression).to_have_value("game = razz and 4th(action = call and facing)")
    expect(page.locator("#count")).to_have_text(promised)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("A name for this filter").fill("calls")
    page.keyboard.press("Enter")
    expect(expression).to_have_value("calls")
    page.go_back()
    page.go_back()
    expect(expression).to_have_value("game = razz")

    page.goto(f"{server.address}hands?where=calls&sort=net:asc")
    cells = page.locator("td:has(a.row)")
    first, second = (cells.nth(n).get_attribute("title") for n in range(2))
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_contain_text(first)
    expect(page.locator("#review")).to_contain_text("Equity supposes")
    page.keyboard.press("j")
    expect(heading).to_contain_text(second)
    expect(page.locator("#review")).to_contain_text("Equity supposes")
    page.locator(".streets").get_by_role("button", name="4th").click()
    while not page.locator(".words").inner_text().startswith("Hero calls"):
        page.keyboard.press("ArrowRight")

    for field in page.get_by_label("The range of").all():
        field.fill("(")
    page.keyboard.press("Enter")
    expect(page.locator("#ranges").get_by_role("alert")).to_be_visible()
    for field in page.get_by_label("The range of").all():
        field.fill("(8-8-)")
    page.keyboard.press("Enter")
    expect(page.locator(".commentary")).to_contain_text("(8-8-)")
    shown = page.locator(".commentary").inner_text()
    page.reload()
    expect(page.locator(".commentary")).to_have_text(shown, use_inner_text=True)
    page.keyboard.press("u")
    expect(expression).to_have_value("calls")


def test_noted_hands_go_to_a_coach_and_the_app_is_quit(
    browser, page, server, save, home, tmp_path, expect, check
):
    run("import", save(steal(1), steal(2), steal(3)))
    page.goto(server.address)
    page.get_by_role("button", name="No thanks").click()
    page.reload()
    expect(page.locator(".offer")).to_be_hidden()
    for number in (1, 2, 3):
        page.goto(f"{server.address}hand/{number}")
        page.get_by_role("button", name="Note", exact=True).click()
        page.keyboard.type(f"Question {number}")
        page.get_by_role("button", name="Add the tag coach").click()
        expect(page.get_by_role("button", name="Add the tag coach")).to_be_hidden()
        expect(page.locator(".note").get_by_role("status")).to_have_text("Saved")
    go_to(page, "Notes")
    check(page)
    page.get_by_role("button", name="Untick all").click()
    page.get_by_role("button", name="Copy as text").click()
    expect(page.get_by_role("alert")).to_contain_text("Tick the hands")
    for number in (1, 3):
        page.get_by_label(f"Send hand {number}").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert file.name == "2 stud hands.html"

    page.get_by_role("link", name="Quit", exact=True).click()
    check(page)
    assert not list((home / "Desktop").iterdir())
    page.get_by_role("button", name="Make a shortcut").click()
    expect(page.locator("main")).to_contain_text("You have a shortcut")
    page.get_by_role("button", name="Quit histools").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("histools has stopped")

    coach = browser.new_page(viewport=LAPTOP)
    coach.goto(file.as_uri())
    check(coach)
    coach.get_by_role("link", name="Replay").first.click()
    expect(coach.locator(".written:visible")).to_have_text("Question 3")
    expect(coach.get_by_role("button", name="Next", exact=True)).to_be_in_viewport(ratio=1)
    coach.get_by_role("link", name="Next hand").click()
    expect(coach.locator(".written:visible")).to_have_text("Question 1")
    coach.set_viewport_size(PHONE)
    check(coach)
    # On a phone, the step is told once, by the controls.
    assert coach.locator(".words").bounding_box()["height"] <= 1
    expect(coach.locator(".echo")).to_be_visible()
    coach.close()


def test_a_long_table_name_leaves_the_controls_in_the_window(page, server, save, expect):
    run("import", save(re.sub(r"Table '.*?'", f"Table '{'Wide Willow ' * 5}'", steal(1))))
    page.goto(f"{server.address}hands")
    page.locator("a.row").click()
    expect(page.locator(".top")).to_contain_text("Wide Willow")
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_in_viewport(ratio=1)


def press(within, *names):
    for name in names:
        within.get_by_role("button", name=name, exact=True).click()


def test_equity_by_clicking_cards_and_a_range(page, server, expect, check):
    page.goto(f"{server.address}equity")
    press(page, "9c", "9d", "Ah", "Ah", "2h")
    page.get_by_label("Hand 2").click()
    press(page, "20%", "5c", "20%", *(f"Buried pair: {rank}" for rank in "QKA"))
    expect(page.get_by_label("Hand 2")).to_have_value("(QQ, KK, AA) 5c")
    expect(page.locator("[data-words]").nth(1)).to_contain_text(re.compile("^18 holdings.*queens"))
    press(page, "Work it out")
    expect(page.locator(".share b").first).to_have_text(re.compile(r"^3[34]\.\d%"))
    page.set_viewport_size(PHONE)
    expect(page.locator(".share b").first).to_be_in_viewport()
    check(page)


def test_searching_and_a_range_beside_a_full_hand_on_a_phone(page, server, save, expect, check):
    doors = {
        f"P{n}": f"?? ?? {door}"
        for n, door in enumerate(["3c", "4c", "5c", "6c", "7c", "8c", "Kh"])
    }
    play = ", ".join(["Ann bring 3", *(f"P{n} fold" for n in range(6)), "P6 to 10, Ann fold"])
    run("import", save(write({"Ann": "Js Jh 2c", **doors}, play, hero="Ann")))
    page.goto(f"{server.address}sessions")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sessions")
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.type("p6")
    expect(page.locator("#names option")).to_have_attribute("value", "P6")
    check(page)
    page.get_by_label("What to search for").fill("Jh Js")
    page.keyboard.press("Enter")
    page.locator("a.row").click()

    press(page, "Choose a range for P6")
    press(page.get_by_role("dialog"), "Split pair: K")
    # One of three kings with one of 39 other cards, or two of those kings.
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("120 holdings")
    check(page)
    press(page, "Use it")
    page.wait_for_url(re.compile("range=K"))
    # The seats are drawn anew when the odds come, and cannot be measured meanwhile.
    expect(page.locator("#review")).to_have_attribute("aria-busy", "false")

    for width, height in ((375, 667), (800, 360)):
        page.set_viewport_size({"width": width, "height": height})
        press(page, "Next")
        expect(page.locator(".controls")).to_be_in_viewport(ratio=0.99)
        seat, controls = page.locator(".seat").last, page.locator(".controls")
        assert sum(map(seat.bounding_box().get, ("y", "height"))) <= controls.bounding_box()["y"]
        expect(page.locator(".seat").first).to_be_in_viewport(ratio=0.99)


def test_a_printed_spot_says_what_was_asked_and_keeps_its_bars(page, server, save, expect):
    run("import", save(steal(1)))
    page.goto(f"{server.address}spots?spot=3rd(facing)&game=stud")
    page.emulate_media(media="print")
    for words in ("Game is Stud", "3rd(facing)"):
        expect(page.locator(".printed", has_text=words)).to_be_visible()
    expect(page.locator(".meter").first).to_have_css("print-color-adjust", "exact")


def test_a_drop_over_a_gigabyte_gets_an_answer(page, server, expect):
    page.goto(f"{server.address}import")
    page.evaluate("Object.defineProperty(Blob.prototype, 'size', { get: () => 2 ** 30 }); 0")
    page.evaluate(DROP, "Large")
    expect(page.get_by_role("alert")).to_contain_text("over 1 GB")


def test_notes_in_two_tabs_and_the_table_during_play(page, server, store, save, expect):
    file = save(steal(1))
    page.goto(server.address)
    page.evaluate(DROP, file.read_text(encoding="utf-8"))
    expect(page.locator("#you")).to_contain_text("Ann")
    page.wait_for_load_state()
    page.get_by_label("Choose files").set_input_files(file)
    expect(page.locator("#intake")).to_contain_text("Had already1")
    page.get_by_label("The path of a folder").fill(str(file.parent))
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Following")

    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(f"{server.address}player?at=pokerstars&name=Bob")
    for tab, text, status in zip(
        tabs, ("Steals a lot", "<i>Tilts</i>"), ("Saved", "both"), strict=True
    ):
        tab.get_by_label("Your note").fill(text)
        expect(tab.locator(".note").get_by_role("status")).to_contain_text(status)
    expect(tabs[1].get_by_label("Your note")).to_have_value("Steals a lot\n<i>Tilts</i>")

    page.keyboard.press("Escape")
    page.keyboard.type("gb")
    expect(page.locator(".seated")).to_contain_text("<i>Tilts</i>")
    with file.open("a", encoding="utf-8") as growing:
        growing.write(steal(2))
    expect(page.locator("#last-hand")).to_have_text("2")
    expect(page.locator(".tile").first).to_contain_text("−$8")


def test_an_open_tab_goes_on_after_a_restart_and_gives_a_stranger_no_key(
    browser, store, save, expect
):
    run("import", save(steal(1)))
    page, key, heard = browser.new_page(), Key(), []
    with serving(store, 0, key) as first:
        page.goto(f"{first.address}hand/1")
        expect(page.locator("#review")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#news")).to_contain_text("not running")
    page.get_by_label("Your note").fill("Defend this")
    expect(page.locator(".note").get_by_role("status")).to_contain_text("kept in this browser")
    page.on("request", lambda request: heard.append(f"{request.url} {request.headers}"))
    with serving(store, first.port, Key()):
        expect(page.locator("#news")).to_contain_text("no longer opens")
    assert heard and key.value not in str(heard)
    with serving(store, first.port, key):
        expect(page.locator(".note").get_by_role("status")).to_have_text("Saved")
        expect(page.locator("#news")).to_be_empty()
    page.close()
    assert [note.text for note in Notes(store).hands().values()] == ["Defend this"]
