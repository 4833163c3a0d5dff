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
