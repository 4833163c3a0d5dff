"""Times, amounts, advice and addresses as the player meets them."""

import html
import re
from datetime import timedelta, timezone

import pytest

from histools.app import jobs
from histools.app.site import _make_app
from histools.present.wording import duration, stakes
from histools.query import periods
from histools.study.coaching.error_rates import OWN_CARDS
from tests.app.conftest import text_of
from tests.app.test_pages import first_hand, steal
from tests.conftest import page
from tests.handwriting import TWO, write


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


CHIPS = {
    "session = 2025-03-01T17:01 and not has_zone": "The session of 1 Mar 2025 at 17:01",
    "date >= 2025-03-01 and not showdown": "From 1 Mar 2025, not showdown",
    "game in (razz, stud8) or door > 9": "Game is Razz or Stud Hi/Lo or door card over 9",
    "4th(facing and action = call) and net_bb <= -4": (
        "(on 4th street: facing a bet, action is call), net in big bets at most -4"
    ),
    "won_from = pokerstars:Bob": "Won from Bob at PokerStars",
    f"{OWN_CARDS} and any(grade >= mistake)": "Down cards on record, with a mistake",
    "steal_chance": "Steals: had the chance",
    'has ~ "Js Jh"': "Has the cards Js Jh",
    "door not in (A, K)": "Door not in (A, K)",
    "big-loss": "big-loss",
}


def test_the_filter_says_its_conditions_in_words(app, save):
    app.post("/import/follow", path=save(steal(1)))
    page = app.page("/review", where=list(CHIPS))
    said = re.findall(r'class="chip"[^>]*><bdi>(.*?)</bdi>', page)
    assert list(map(html.unescape, said)) == list(CHIPS.values())


def test_money_and_big_bets_of_opposite_signs_are_explained(app, save):
    lost = write(TWO, "Ann bring 3, Bob to 5, Ann fold", hero="Ann").replace("10/$20", "5/$10")
    won = [write(TWO, "Ann bring 3, Bob fold", hero="Ann") for _ in range(5)]
    app.post("/import/follow", path=save(lost, *won))
    said = text_of(app.page("/hands"))
    assert "+$1 −2.5 big bets per 100 Money and big bets point opposite ways" in said
    assert "opposite" not in app.page("/hands", stakes="10/20")


def test_a_raise_is_told_by_its_total_and_a_fold_is_shown_with_its_cards(app, save):
    app.post(
        "/import/follow", path=save(write(TWO, "Ann bring 3, Bob to 10, Ann fold", hero="Ann"))
    )
    *_, raised, folded = (
        f for f in app.get(f"{first_hand(app)}/odds").json["data"]["frames"] if "action" in f
    )
    assert raised["seats"][1][1] == "Complete to $10"
    assert [option[0] for option in folded["options"]] == ["fold", "call $7", "raise to $20"]
    assert folded["seats"][0][1:4:2] == ["Fold", "As Ad 2c"]


def test_a_call_shows_one_equity(app, save):
    play = (
        "Ann bring 3, Bob to 10, Ann call 7"
        + " / Bob to 10, Ann call 10"
        + " / Bob to 20, Ann call 20" * 3
    )
    app.post(
        "/import/follow", path=save(write(TWO, f"{play} | Bob show, Ann show", "Ann", hero="Ann"))
    )
    frames = app.get(f"{first_hand(app)}/odds").json["data"]["frames"]
    *earlier, last = (frame for frame in frames if frame["words"].startswith("Ann calls"))
    assert len(earlier) == 4
    for frame in earlier:
        in_words = re.match(r"\d+", dict(frame["asides"])["Equity"])[0]
        assert dict(frame["odds"])["Equity, about"] == f"{in_words}%"
    assert "it wins" in last["verdict"][2] and "Equity" not in str(last)


def test_a_session_of_many_games_counts_them_in_place_of_a_long_list(mixed):
    assert re.search(r'title="[^"]*, [^"]*, [^"]*">\d games', mixed.page("/sessions"))
