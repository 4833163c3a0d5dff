"""``sessions``, on small hands."""

import time
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

import histools
from tests.conftest import rows, run
from tests.handwriting import CHECKED, TWO, WALK, at, edited, holdem, write


@pytest.fixture
def in_tokyo(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("sets the process's time zone")
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def test_today_and_sessions_go_by_the_users_own_clock(save, in_tokyo):
    midnight = (
        datetime.now().replace(hour=0, minute=0, second=0).astimezone(ZoneInfo("America/New_York"))
    )
    moments = (midnight + timedelta(minutes=minutes) for minutes in (-5, 5))
    path = save(*(write(TWO, WALK, hero="Ann", time=f"{m:%Y/%m/%d %H:%M:%S}") for m in moments))
    assert [len(rows("hands", path, "--since", day)) for day in ("today", "yesterday")] == [1, 2]
    assert rows("sessions", path)[0]["local_start"].endswith(" 23:55")


def test_a_session_spans_tables_and_games_and_ends_at_a_gap(save):
    path = save(
        at("12:00:00"),
        holdem(900, mix="HORSE", table="U", time="2025/03/01 12:25:00"),
        at("12:50:00", "Bob bring 3, Ann fold", game="razz"),
        at("13:20:00", WALK),
    )
    second, first = rows("sessions", path)
    assert (second["hands"], second["per_hour"]) == (1, None)
    assert {name: first[name] for name in ("start", "end", "hands", "other_hands", "tables")} == {
        "start": "2025-03-01T17:00:00Z",
        "end": "2025-03-01T17:50:00Z",
        "hands": 3,
        "other_hands": 1,
        "tables": 2,
    }
    assert (first["net"], first["per_hour"], first["minutes"]) == ("-10", "-12", 50)
    assert len(rows("hands", path, "--where", f"session = {first['session']}")) == 2
    detail = run("sessions", path, "--last", "--until", "2025-03-01T17:55").stdout
    assert detail.index("-$5\n", detail.index("Biggest losses")) < detail.rindex("-$4")


def test_a_sessions_luck_is_that_of_its_all_ins(save):
    script = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / Bob to 20, Ann call 20 / "
    path = save(at("12:00:00", script + "| Ann show, Bob show", stacks={"Bob": 24}), at("12:01:00"))
    (session,) = rows("sessions", path)
    luck = histools.load(path).filter(hero=True).analysis("all-in")["luck"]
    assert Decimal(session["luck"]) == luck.sum() > 0


def test_a_tournaments_result_is_its_money_and_never_its_chips(save):
    hand = at("12:00:00", WALK, tournament=True)
    assert [(r["currency"], r["net"]) for r in rows("sessions", save(hand))] == [("chips", None)]
    path = save(
        edited(hand, "*** SUMMARY", "Ann finished the tournament in 9th place\n*** SUMMARY")
    )
    assert [(r["currency"], r["net"]) for r in rows("sessions", path)] == [("USD", "-1")]
    (result,) = rows("tournaments", path)
    assert [result[name] for name in ("buy_in", "place", "prize", "cost", "net", "entrants")] == [
        *("1", 9, "0", "1", "-1", None)
    ]
