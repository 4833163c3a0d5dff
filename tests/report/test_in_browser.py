"""The pages in real headless Chromium, with no console error and no network request."""

import re
import shutil
from itertools import combinations, groupby, islice

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.conftest import needs, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, THREE, TWO, write

MARKUP = "</script><img src=x>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(chromium, "Chromium on the PATH")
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
        write(TWO, "Bob bring 3, Ann fold", game="razz", hero="Ann").replace("Bob", "Razzler"),
    ]
    (folder / "hands.txt").write_text("".join(hands), encoding="utf-8")
    run("report", folder / "hands.txt", "-o", folder)
    return (folder / "index.html").as_uri()


def listed(page):
    return page.locator(".players tbody tr:visible").evaluate_all("r => r.map(r => r.dataset.find)")


def test_every_view_passes_the_accessibility_check(page, report):
    def check():
        found = Axe().run(page)
        assert not found.violations_count, f"{page.url}\n{found.generate_report()}"

    for view, first_link in (("overview", ".game"), ("players", "td a"), ("hands", "td a")):
        page.goto(f"{report}#{view}")
        check()
        page.locator(f"{first_link}:visible").last.click()
        expect(page.locator(f"[data-view={view}]")).to_be_hidden()
        check()
    page.emulate_media(color_scheme="dark")
    page.goto(f"{report}#legality")
    check()


def test_sort_and_search(page, report):
    page.goto(f"{report}#players")
    page.get_by_role("button", name="Net").click()
    assert (listed(page)[0], listed(page)[-1]) == ("Ann", MARKUP)
    page.get_by_role("button", name="Net").click()
    assert listed(page)[0] == MARKUP
    page.get_by_placeholder("Find a player").fill("razzl")
    assert listed(page) == ["Razzler"]
    page.get_by_placeholder("Find a player").fill("иван")
    page.get_by_role("link", name="Иван 龍").click()
    expect(page.locator("h1:visible")).to_have_text("Иван 龍 in Stud, USD")


def test_a_reload_keeps_the_tab_the_sort_and_the_search(page, report):
    page.goto(f"{report}#players")
    page.get_by_role("button", name="Razz, USD").click()
    page.get_by_role("button", name="Net").click()
    page.reload()
    assert listed(page) == ["Razzler", "Ann"]
    page.get_by_placeholder("Find a player").fill("zz")
    page.reload()
    assert listed(page) == ["Razzler"]


@pytest.fixture(scope="module")
def crowd(browser, tmp_path_factory):
    """210 opponents who each meet Ann once. A few hands are in euros."""
    folder, hands = tmp_path_factory.mktemp("crowd"), []
    for number in range(210):
        script = f"Ann bring 3, Bob call 3 / {'Bob to 10, Ann call 10 / ' * (number % 2)}"
        script += "Bob to 20, Ann fold" if number % 2 else "Bob check, Ann to 10, Bob fold"
        hand = write(TWO, script, hero="Ann").replace("Bob", f"O'Bob ({number})")
        hands.append(hand if number % 25 else hand.replace("$", "€").replace("USD", "EUR"))
    (folder / "hands.txt").write_text("".join(hands), encoding="utf-8")
    run("report", folder / "hands.txt", "-o", folder)
    return (folder / "index.html").as_uri()


def test_every_opponent_leads_to_their_figures_and_hands(page, crowd):
    from axe_playwright_python.sync_playwright import Axe

    page.goto(f"{crowd}#players")
    assert len(listed(page)) == 200
    page.get_by_role("button", name="Show all").click()
    assert len(listed(page)) == page.locator(".players tbody a:visible").count() == 202
    page.get_by_placeholder("Find a player").fill("(103)")
    page.get_by_role("link", name="O'Bob (103)").click()
    page.reload()
    expect(page.locator("h1:visible")).to_have_text("O'Bob (103) in Stud, USD")
    assert page.inner_text(".lede:visible").startswith("+$14 in 1 hand")
    assert page.locator("[data-rate=vpip]").inner_text().split("\n")[:2] == ["Enters", "100%"]
    assert "call / bet / bet" in page.inner_text(".telling .row")
    assert not Axe().run(page).violations_count
    page.locator(".telling a.row").click()
    expect(page.locator(".log")).to_contain_text("O'Bob (103) bets $20")


def test_sorting_by_result_keeps_each_currency_together(page, crowd):
    page.goto(f"{crowd}#hands?sort=-result")
    results = page.locator(".hands td:nth-child(5)").all_inner_texts()
    runs = [result for result, _ in groupby(results)]
    assert runs in (["+$4", "−$14", "+€4", "−€14"], ["+€4", "−€14", "+$4", "−$14"])


def test_names_stay_text(page, report):
    page.goto(report)
    assert page.locator("img").count() == 0
    assert "Иван 龍" in page.locator(".chart text").all_text_contents()


def test_follow_a_finding_to_its_hand_and_step_through_it(page, report):
    page.goto(report)
    page.get_by_role("link", name="Legality").click()
    page.locator(".code a").first.click()
    page.wait_for_selector(".finding")
    assert page.inner_text(".words") == "Bob bets $15"
    assert page.text_content(".history .now") == "Bob: bets $15"
    assert "the bet is $10" in page.inner_text(".finding")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert page.inner_text(".words") == "Ann folds"
    page.get_by_role("button", name="Back").click()
    page.keyboard.press("ArrowLeft")
    assert page.inner_text(".words").startswith("4th street")
    page.keyboard.press("3")
    assert page.inner_text(".words").startswith("3rd street")
    page.go_back()
    expect(page.locator("h1:visible")).to_have_text("Legality")


def test_find_a_hand_and_go_on_to_the_next_that_was_found(page, report):
    page.goto(f"{report}#hands")
    page.get_by_label("Find a hand").fill("bob stud")
    first, second, *_ = page.locator("[data-hand]:visible a").all_inner_texts()
    assert "Razz" not in page.inner_text("table.hands")
    page.get_by_role("link", name=first, exact=True).click()
    expect(page.locator("#hand-id")).to_have_text(first)
    page.keyboard.press("n")
    expect(page.locator("#hand-id")).to_have_text(second)


def test_a_link_to_a_hand_that_is_gone_opens_no_other(page, report):
    page.goto(f"{report}#hand/k1/3")
    assert page.inner_text("h1:visible") == "That is not in this report"


def test_a_habit_and_a_leak_open_at_their_decisions(page, save, tmp_path):
    defends = "Ann bring 3, Bob to 10, Ann call 7 / Bob to 10, Ann fold"
    hands = [write(TWO, defends, hero="Ann") for _ in range(35)]
    hands += [write(TWO, "Ann bring 3, Bob to 10, Ann fold").replace("Ann", "Di") for _ in hands]
    run("report", save(*hands), "-o", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    page.locator(".habits li:has-text('folding on 4th street') .cited a").first.click()
    expect(page.locator(".words")).to_have_text("Ann folds")
    assert page.locator(".odds dd").all_inner_texts()[0] == "$10"
    page.goto(f"{(tmp_path / 'index.html').as_uri()}#player/pokerstars/Di/stud/USD")
    page.locator(".leak:has-text('folds the bring-in') + .cited a:visible").first.click()
    expect(page.locator(".words")).to_have_text("Di folds")


@pytest.mark.parametrize(
    "view", ["overview", "players", "player/you/razz/USD", "hands", "legality"]
)
def test_no_view_is_wider_than_a_phone(view, page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{report}#{view}")
    assert "not in this report" not in page.inner_text("h1:visible")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_print_keeps_every_row_and_column(page, report):
    page.set_viewport_size({"width": 680, "height": 100})
    page.emulate_media(media="print")
    page.goto(f"{report}#players")
    assert {"Razzler", MARKUP} <= set(listed(page))
    is_cut = (
        "all => all.some(s => s.scrollWidth > s.clientWidth || s.scrollHeight > s.clientHeight)"
    )
    assert not page.locator(".scroll:visible").evaluate_all(is_cut)


@pytest.fixture
def open_hand(page, save, tmp_path):
    def open_at(text, hand_id):
        run("show", hand_id, save(text), "--html", "-o", tmp_path / "hand.html")
        page.goto((tmp_path / "hand.html").as_uri())

    return open_at


def each_step(page):
    yield
    while page.get_attribute("[data-move=next]", "aria-disabled") == "false":
        page.keyboard.press("ArrowRight")
        yield


def boxes(page, selector):
    sides = "all => all.map(n => n.getBoundingClientRect()).map(r => [r.x, r.y, r.right, r.bottom])"
    return [box for box in page.locator(selector).evaluate_all(sides) if box[0] < box[2]]


def overlap(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 1 and min(a[3], b[3]) - max(a[1], b[1]) > 1


@pytest.mark.parametrize(("width", "height"), [(1366, 657), (768, 1024), (360, 700)])
def test_a_full_table_hides_nothing_and_next_stays_put(width, height, page, open_hand):
    deck = iter(rank + suit for rank in "23456789" for suit in "cdhs")
    names = [f"AVeryLongScreenNameIndeed{number}" for number in range(8)]
    cards = {name: " ".join(islice(deck, 3)) for name in names}
    calls = ", ".join(f"{name} call 3" for name in names[1:-1])
    folds = ", ".join(f"{name} fold" for name in names[:-1])
    page.set_viewport_size({"width": width, "height": height})
    open_hand(
        write(cards, f"{names[0]} bring 3, {calls}, {names[-1]} to 15, {folds}", number=3), "3"
    )
    places, findings = set(), []
    for _ in each_step(page):
        parts = boxes(page, ".name, .stack, .seat .cards, .deed, .pot, .dead")
        assert not any(overlap(a, b) for a, b in combinations(parts, 2))
        places.add((*boxes(page, "[data-move=next]")[0],))
        findings += boxes(page, ".finding")
    ((_, _, right, bottom),) = places
    assert right <= width and bottom <= height and findings
    assert all(box[3] <= height for box in findings)
    ends = page.locator(".name > :last-child")
    assert len(set(ends.all_inner_texts())) == 8
    assert ends.evaluate_all("all => all.every(end => end.scrollWidth <= end.clientWidth)")


def test_it_plays_by_itself_until_paused(page, open_hand):
    page.clock.install()
    open_hand(site_text("bovada"), "7008")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    for _ in ("play", "pause"):
        page.keyboard.press("Space")
        page.clock.run_for(3000)
        assert page.inner_text(".count").startswith("4 of")


def test_shuffled_down_cards_are_drawn_together(page, open_hand):
    text = site_text("fulltilt")
    open_hand(text, re.search(r"#(\d+)", text)[1])
    page.keyboard.press("End")
    marks = page.locator(".seat:has(.shuffled) .card").evaluate_all(
        "cards => cards.map(card => card.matches('.down.shuffled'))"
    )
    assert marks == [True] * 3 + [False] * 4


@pytest.fixture
def film(page, open_hand):
    """What the replayer shows at each step of a hand: its words, the pot and each seat."""

    def play(text, hand_id):
        open_hand(text, hand_id)
        return [
            (
                page.inner_text(".words"),
                page.text_content(".pot"),
                page.locator(".seat").evaluate_all(
                    """seats => seats.map(seat => [
                        [...seat.querySelectorAll('.card')].map(c => c.dataset.card).join(' '),
                        seat.querySelector('.stack').textContent])"""
                ),
            )
            for _ in each_step(page)
        ]

    return play


def test_the_pot_includes_the_streets_bets(film):
    steps = film(write(TWO, "Ann bring 3, Bob to 10, Ann fold", number=3), "3")
    assert [pot for _, pot, _ in steps[1:4]] == ["Pot $2", "Pot $5", "Pot $15"]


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
    high, low = (words for words, _, _ in steps if words.startswith("Side pot"))
    assert "Bob wins high" in high and "Cy wins low" in low
