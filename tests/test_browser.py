"""The pages in real headless Chromium, with no console error and no network request."""

import shutil

import pytest

from tests.conftest import needs, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, THREE, TWO, write

MARKUP = "</script><img src=x>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(chromium, "Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    hands = [
        STEAL,
        SHOWDOWN.replace("Bob", MARKUP),
        write(TWO, "Ann bring 3, Bob call 3 / Bob check, Ann to 10, Bob fold").replace(
            "Bob", "Иван 龍"
        ),
        write(TWO, "Ann bring 3, Bob call 3 / Bob to 15, Ann fold"),
    ]
    (folder / "hands.txt").write_text("".join(hands), encoding="utf-8")
    run("report", folder / "hands.txt", "-o", folder)
    return (folder / "index.html").as_uri()


def listed(page):
    return page.locator(".players tbody tr:visible td:first-child").all_inner_texts()


def test_sort_and_search(page, report):
    page.goto(report)
    page.get_by_role("button", name="Net").click()
    assert (listed(page)[0], listed(page)[-1]) == ("Ann", MARKUP)
    page.get_by_role("button", name="Net").click()
    assert listed(page)[0] == MARKUP
    page.get_by_placeholder("Find a player").fill("иван")
    assert listed(page) == ["Иван 龍"]
    page.get_by_role("link", name="Иван 龍").click()
    assert page.locator("h1:visible").inner_text() == "Иван 龍"


def test_names_stay_text(page, report):
    page.goto(report)
    assert page.locator("img").count() == 0
    assert "Иван 龍" in page.locator(".chart text").all_text_contents()


def test_follow_a_finding_to_its_hand_and_step_through_it(page, report):
    page.goto(report)
    page.get_by_role("link", name="Legality").click()
    page.locator(".code a").first.click()
    page.wait_for_selector(".finding")
    assert page.inner_text("#words") == "Bob bets $15"
    assert page.inner_text("#history .now") == "Bob: bets $15"
    assert "the bet is $10" in page.inner_text(".finding")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#words") == "Ann folds"
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#words").startswith("4th street")


@pytest.mark.parametrize("view", ["overview", "player/0", "legality", "hand/0/3"])
def test_no_view_is_wider_than_a_phone(view, page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{report}#{view}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.fixture
def film(page, save, tmp_path):
    """What the replayer shows at each step of a hand: its words, the pot and each seat."""

    def play(text, hand_id):
        run("show", hand_id, save(text), "--html", "-o", tmp_path / "hand.html")
        page.goto((tmp_path / "hand.html").as_uri())
        steps = []
        while True:
            seats = page.locator(".seat").evaluate_all(
                """seats => seats.map(seat => [
                    [...seat.querySelectorAll('.card')].map(card => card.dataset.card).join(' '),
                    seat.querySelector('.stack').textContent])"""
            )
            steps.append((page.inner_text("#words"), page.inner_text("#pot"), seats))
            if page.is_disabled("#forward"):
                return steps
            page.keyboard.press("ArrowRight")

    return play


@pytest.mark.parametrize(("form", "hand_id"), [("bovada", "7008"), ("ipoker", "7012")])
def test_hole_cards_stay_hidden_until_shown_and_seventh_street_is_right(form, hand_id, film):
    steps = film(site_text(form), hand_id)
    shown = next(n for n, (words, _, _) in enumerate(steps) if "shows Kh Kd" in words)
    assert not any("K" in seats[1][0] for _, _, seats in steps[:shown])
    seventh = next(seats for words, _, seats in steps if words.startswith("7th"))
    assert [cards for cards, _ in seventh] == [
        "Ah Ad 9c 5d 8s Jh 3c",
        "?? ?? 2c 7h Qs 4d ??",
        "?? ?? Jd",
    ]


def test_an_uncalled_bet_is_counted_once(film):
    steps = film(site_text("winamax"), "7005-1-2")
    assert [pot for words, pot, _ in steps if "uncalled" in words] == ["Pot €13.30"]
    assert [stack for _, stack in steps[-1][2]] == ["€26.40", "€0", "€19.90"]


def test_streets_after_an_all_in_are_dealt_and_a_side_pots_halves_are_labelled(film):
    cards = {**THREE, "Cy": "Ah 2d Jh 3c 4h 6s 8c"}
    script = "Ann bring 3, Bob to 10, Cy call 10, Ann call 2 / / / / | Ann show, Bob show, Cy show"
    paid, stacks = {"Ann": 9, "Bob": 5, "Cy": 14}, {"Ann": 6, "Cy": 11}
    steps = film(write(cards, script, paid, game="stud8", stacks=stacks, number=3), "3")
    streets = [len(seats[0][0].split()) for words, _, seats in steps if " street" in words]
    assert streets == [3, 4, 5, 6, 7]
    (side,) = (words for words, _, _ in steps if words.startswith("Side pot"))
    assert "Bob wins high" in side and "Cy wins low" in side
