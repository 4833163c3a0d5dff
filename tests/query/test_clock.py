"""A day that is typed, shown or grouped by is the user's own."""

import random
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import duckdb
import pytest

import histools
from histools.query import periods
from tests.conftest import rows, run
from tests.handwriting import TWO, WALK, write


@pytest.fixture
def live_in(monkeypatch):
    return lambda zone: monkeypatch.setattr(periods, "LOCAL_ZONE", ZoneInfo(zone))


def dealt(time, zone=" ET", **more):
    return write(TWO, WALK, hero="Ann", time=time, **more).replace(" ET", zone)


@pytest.fixture
def evening(save):
    """In Los Angeles, 6:00, 20:50 and 21:10 on the first of July."""
    return save(*map(dealt, ("2025/07/01 9:00:00", "2025/07/01 23:50:00", "2025/07/02 0:10:00")))


def by(field, *source):
    return {row[field]: row["hands"] for row in rows("stats", *source, "--hero", "--by", field)}


@pytest.mark.parametrize(
    ("asked", "hands"),
    [
        (["--where", "date = 2025-07-01"], 3),
        (["--where", "date != 2025-07-01"], 0),
        (["--since", "2025-07-01", "--until", "2025-07-01"], 3),
        (["--since", "2025-07-02"], 0),
        (["--until", "20250701"], 3),
        (["--where", "date = 2025-07-01T20"], 1),
        (["--since", "2025-07-01T21:00"], 1),
        (["--since", "2025-07-01T21:00Z"], 2),
        (["--until", "2025-07-01T23:50-04:00"], 2),
    ],
)
def test_a_typed_time_is_on_the_users_clock_unless_it_says(evening, live_in, asked, hands):
    live_in("America/Los_Angeles")
    assert len(rows("hands", evening, *asked)) == hands


def test_an_index_follows_the_user_to_another_zone(evening, live_in):
    run("import", evening)
    live_in("America/Los_Angeles")
    assert by("day") == {"2025-07-01": 3}
    assert [row["session"] for row in rows("sessions")] == ["2025-07-01T20:50", "2025-07-01T06:00"]
    live_in("Pacific/Honolulu")
    assert by("day") == {"2025-07-01": 3}
    live_in("Asia/Kathmandu")
    assert by("day") == {"2025-07-01": 1, "2025-07-02": 2}
    assert rows("sessions")[0]["session"] == "2025-07-02T09:35"


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Kiritimati"])
def test_a_time_without_a_zone_stays_as_printed(save, live_in, zone):
    live_in(zone)
    path = save(dealt("2024/12/31 23:50:00", ""), dealt("2025/01/01 0:10:00", ""))
    assert by("year", path) == {"2024": 1, "2025": 1}
    assert len(rows("hands", path, "--since", "2025")) == 1


def test_the_newest_is_so_on_the_users_clock_with_or_without_a_zone(save, live_in):
    live_in("America/Los_Angeles")
    path = save(dealt("2025/07/01 18:00:00", number=1), dealt("2025/07/01 21:00:00", "", number=2))
    assert [row["hand_id"] for row in rows("hands", path)] == ["2", "1"]
    for newest in (["--last"], ["--top", 1]):
        assert [row["session"] for row in rows("sessions", path, *newest)] == ["2025-07-01T21:00"]


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe"])
def test_days_across_changes_of_the_clocks_agree_with_the_zones_own_rules(live_in, zone):
    live_in(zone)
    draw = random.Random(1)
    days = ("2017-10-01", "2017-10-15", "2017-11-05", "2018-02-18", "2018-03-11", "2018-04-01")
    moments = [
        datetime.fromisoformat(f"{day}T00:00Z") + timedelta(minutes=draw.randrange(-900, 900))
        for day in days * 200
    ]
    local = [moment.astimezone(ZoneInfo(zone)).replace(tzinfo=UTC) for moment in moments]
    times = f"(select unnest({list(map(periods.milliseconds, moments))}) as time)"

    def each(value):
        return [row[0] for row in duckdb.sql(f"select {value} from {times}").fetchall()]

    assert each(periods.local_sql("time", "true")) == list(map(periods.milliseconds, local))
    for day in days:
        period = periods.parse_period(day)
        expected = [str(moment.date()) < day for moment in local]
        assert each(period.is_before_sql("time", "true", period.start)) == expected


def test_the_computer_is_not_asked_about_times_that_windows_lacks(live_in):
    live_in("America/New_York")
    assert periods.ahead(-(2**62)) == periods.ahead(periods.DAY) == -5 * 60 * periods.MINUTE


@pytest.mark.parametrize("time", ["0001-01-01T00:00+14:00", "9999-12-31T23:58-14:00", "9999"])
def test_a_time_beyond_the_calendar_gets_a_message(evening, time):
    assert "is not a date" in run("hands", evening, "--since", time, exit_code=2).output


def test_the_first_day_of_the_calendar_is_one(evening, live_in):
    live_in("Pacific/Kiritimati")
    assert len(rows("hands", evening, "--since", "0001-01-01")) == 3


def test_a_report_a_hand_and_a_chart_are_dated_by_the_users_clock(evening, live_in, tmp_path):
    live_in("America/Los_Angeles")
    run("report", evening, "-o", tmp_path / "report")
    page = (tmp_path / "report" / "index.html").read_text(encoding="utf-8")
    assert set(re.findall(r"\d+ Jul 2025", page)) == {"1 Jul 2025"}
    number = histools.load(evening).list_hands()["hand_id"][0]
    assert "2025-07-01 21:10 UTC−7" in run("show", number, evening).stdout
