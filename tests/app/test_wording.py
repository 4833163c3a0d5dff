"""Times, amounts, advice and addresses as the player meets them."""

import re
from datetime import timedelta, timezone

import pytest

from histools.app import jobs
from histools.app.site import _make_app
from histools.present.wording import duration, stakes
from histools.query import periods
from tests.app.conftest import text_of
from tests.app.test_pages import steal
from tests.conftest import page


def test_lists_charts_and_captions_keep_the_users_clock(app, save, monkeypatch):
    monkeypatch.setattr(periods, "LOCAL_ZONE", timezone(timedelta(hours=13, minutes=45)))
    app.post("/import/follow", path=save(steal(1)))
    for address in ("/", "/hands", "/sessions", "/home/sessions?currency=USD"):
        assert set(re.findall(r"\d+ Mar 2025", app.page(address))) == {"2 Mar 2025"}, address
    time = re.search(r"2 Mar 2025 (\d\d:\d\d)", text_of(app.page("/hands")))[1]
    assert f"2025-03-02 {time} UTC+13:45" in text_of(app.page("/hand/1"))


@pytest.mark.parametrize("hours", [-23, 23])
def test_the_curve_keeps_the_printed_day_where_the_zone_is_unknown(app, save, monkeypatch, hours):
    monkeypatch.setattr(periods, "LOCAL_ZONE", timezone(timedelta(hours=hours)))
    app.post("/import/follow", path=save(steal(1).replace(" ET", "")))
    assert set(re.findall(r"\d+ \w+ 2025", app.page("/"))) == {"1 Mar 2025"}


@pytest.mark.parametrize(
    ("label", "shown"), [("0.50/1", "0.50/1"), ("1000.50/20000", "1,000.50/20,000"), (None, "")]
)
def test_stakes_have_commas(label, shown):
    assert stakes(label) == shown


def test_no_session_lasts_no_time():
    assert [duration(n) for n in (0, 1, 61)] == ["under a minute", "1 min", "1 h 01 min"]


def test_a_breakdown_begins_with_the_game_played_most(mixed):
    def games(**query):
        names = re.findall(r'"heading"><h2>([^<]*, [^<]*)', mixed.page("/spots", **query))
        return list(dict.fromkeys(name.strip() for name in names))

    assert len(games()) > 3
    assert games(by="site") == games()


def test_a_pass_over_the_hands_shows_how_far_it_is(mixed, monkeypatch):
    meter, shares = jobs.Meter(), []
    view = mixed.room.view().metered("Auditing").narrowed(hero=True)
    monkeypatch.setattr(view.database, "display", meter.display)
    monkeypatch.setattr(meter, "_advance", lambda hands: shares.append(hands / meter._size))
    for whole_field in (False, True):
        assert {meter.doing for _ in view.facts(whole_field=whole_field)} == {"Auditing"}
    assert sum(shares) == pytest.approx(2)


def test_the_promised_addresses_exist():
    rules = {rule.rule.replace("<label>", "HAND") for rule in _make_app().url_map.iter_rules()}
    promised = re.findall(r"`(/[^`]*)`", page("app").partition("| Address |")[2])
    assert len(promised) > 15
    assert set(promised) <= rules
