"""The page that settles typed evenings."""

from tests.app.conftest import links_in, text_of, visiting
from tests.app.test_import_page import drop
from tests.conftest import run
from tests.study.money.test_settlement import TALLY


def test_sessions_lead_to_each_evenings_payments(save, store):
    short = TALLY.replace("6 March", "13 March").replace("$190", "$185")
    run("import", save(f"{TALLY}\n{short}"))
    with visiting(store) as app:
        (link,) = links_in(app.page("/sessions"), "/evenings")
        newer, older = text_of(app.page(link)).split("2026-03-06")
    assert "$5 less was cashed out" in newer and " pays " not in newer
    assert "Bob pays Ann $70 Cy pays Ann $20" in older


def test_dropping_an_evening_of_counts_leads_to_its_settlement(store):
    with visiting(store) as app:
        assert links_in(drop(app, ("tally.txt", TALLY)), "/evenings") == ["/evenings"]


def test_a_player_who_is_only_in_the_counts_can_take_the_evening_for_their_own(save, store):
    run("import", save(TALLY))
    with visiting(store) as app:
        assert "say which player you are" in app.page("/evenings")
        app.post("/evenings/me", name="Bob")
        assert "−$70" in text_of(app.page("/sessions"))
        assert "You are Bob . This is not me" in text_of(app.page("/evenings"))
        app.post("/evenings/me", other="Bob")
        assert "−$70" not in text_of(app.page("/sessions"))


def test_a_dropped_evening_with_a_mistake_is_named_as_it_was_dropped(store):
    with visiting(store) as app:
        drop(app, ("friday.txt", TALLY.replace("$190", "$185")))
        assert "Correct your file friday.txt , and drop" in text_of(app.page("/evenings"))


def test_payments_warn_of_a_hand_that_broke_a_rule(save, store):
    hand = "Hand 1\nAnn 9c, Bob 2c, Cy Jd\nAnn brings in. Bob folds. Cy folds.\nAnn wins 3\n"
    stakes = "Game: Stud\nLimits: 5/10\nAnte: 1\nBring-in: 2\nPlayers"
    text = TALLY.replace("Players", stakes).replace("Bob rebuys", f"{hand}Bob rebuys")
    run("import", save(text))
    assert "Hand 1 broke a rule" in run("settle").stdout
    with visiting(store) as app:
        assert "The chips add up. Hand 1 broke a rule." in text_of(app.page("/evenings"))
