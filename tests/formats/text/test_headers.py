"""Times, currencies and the names of rotations, which every reader shares."""

import pytest

from histools.core.model import Hand
from histools.core.money import currency_in, parse_money
from histools.formats.text import headers


def moment(*printed, site="pokerstars"):
    hand = Hand(site, "", 1, "")
    headers.set_time(hand, *printed)
    return hand.time.strftime("%m-%d %H:%M") + "Z" * hand.zone_known


@pytest.mark.parametrize(
    ("date", "zone", "utc"),
    [
        ("2024/01/15", "CET", "01-15 11:00Z"),
        ("2024/07/15", "CET", "07-15 10:00Z"),
        ("2024/07/15", "WET", "07-15 11:00Z"),
        ("2024/07/15", "EET", "07-15 09:00Z"),
        ("2024/07/15", "MESZ", "07-15 10:00Z"),
        ("2011/01/15", "MSK", "01-15 09:00Z"),
        ("2013/01/15", "MSK", "01-15 08:00Z"),
        ("2015/07/15", "MSK", "07-15 09:00Z"),
        ("2024/07/15", "BRT", "07-15 15:00Z"),
        ("2024/07/15", "ART", "07-15 15:00Z"),
        ("2024/07/15", "IST", "07-15 06:30Z"),
        ("2024/07/15", "ICT", "07-15 05:00Z"),
        ("2024/07/15", "NZT", "07-15 00:00Z"),
        ("2024/01/15", "NZT", "01-14 23:00Z"),
        ("2024/07/15", "GMT-0330", "07-15 15:30Z"),
        ("2024/07/15", "AST", "07-15 12:00"),
        ("2024/07/15", "CUST", "07-15 12:00"),
    ],
)
def test_noon_in_each_zone(date, zone, utc):
    assert moment(date, "12:00:00", zone) == utc


def test_ist_is_ambiguous_where_the_label_comes_from_the_computer():
    assert moment("2024/07/15", "12:00:00", "IST", site="partypoker") == "07-15 12:00"


@pytest.mark.parametrize(
    ("local", "utc"),
    [
        (("2024/11/03", "6:30:00", "CET"), "11-03 05:30Z"),
        (("2024/11/03", "7:30:00", "CET"), "11-03 06:30Z"),
        (("2024/11/03", "1:30:00", "CT"), "11-03 06:30Z"),
        (("2024/11/03", "6:30:00", "CUST"), "11-03 05:30Z"),
        ((), "11-03 05:30Z"),
    ],
)
def test_the_second_time_settles_the_repeated_hour(local, utc):
    assert moment("2024/11/03", "1:30:00", "ET", *local) == utc


def test_a_winter_label_means_the_second_of_the_repeated_hours():
    assert moment("2024/10/27", "2:30:00", "CET") == "10-27 01:30Z"


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("Rs. 1,20,000.50", 12000050, "INR"),
        ("Rs.50", 5000, "INR"),
        ("RSD7.10", 710, "RSD"),
        ("R$ 3,50", 350, "BRL"),
        ("C$2", 200, "CAD"),
        ("US$2", 200, "USD"),
        ("12 руб.", 1200, "RUB"),
        ("5 Kč", 500, "CZK"),
        ("1.5K", 150000, None),
        ("-$5", -500, "USD"),
        ("$-5", -500, "USD"),
        ("−5€", -500, "EUR"),
        ("-Rs. 5", -500, "INR"),
    ],
)
def test_amounts_keep_their_currency_and_sign(text, amount, currency):
    assert (parse_money(text), currency_in(text)) == (amount, currency)


@pytest.mark.parametrize("text", ["5-", "--5", "$.5.", "9999999999999M"])
def test_doubtful_amounts_are_refused(text):
    with pytest.raises(ValueError, match="amount"):
        parse_money(text)


@pytest.mark.parametrize(
    "name", ["HORSE", "$5 H.O.R.S.E. Turbo", "8-Game", "10 Game Mix", "HOSE", "Triple Stud"]
)
def test_rotations_with_stud(name):
    assert headers.mix_has_stud(name)


@pytest.mark.parametrize("name", ["Mixed Hold'em", "Mixed Omaha H/L", "HA", "HO", "Horseshoe"])
def test_rotations_without_stud(name):
    assert not headers.mix_has_stud(name)
