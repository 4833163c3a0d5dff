"""Bounties, tickets and further entries, from the files to the result."""

from decimal import Decimal

import pytest

import histools
from tests.conftest import run, site_text
from tests.formats.summaries import STARS, WINAMAX, assert_has, results
from tests.handwriting import edited

HAND = """PokerStars Hand #{number}: Tournament #808, {price} USD Razz Limit - Level II (80/160) - \
2025/05/04 14:{number}:00 ET
Table '808 1' 8-max
Seat 1: Ann (900 in chips)
Seat 2: Bob (100 in chips)
Ann: posts the ante 20
Bob: posts the ante 20
*** 3rd STREET ***
Dealt to Ann [Ah 2d 4c]
Dealt to Bob [Kc]
Bob: brings in for 30
Ann: folds
Uncalled bet (30) returned to Bob
Bob collected 40 from pot
{told}
*** SUMMARY ***
Total pot 40 | Rake 0

"""
WINS = "Ann wins the tournament and receives $10.00 - congratulations!"
PROGRESSIVE = "Ann wins $2.50 for eliminating Bob and their own bounty increases by $2.50 to $7.50"
PLAIN = "Ann wins the $5 bounty for eliminating Bob"
OUT = "Ann finished the tournament in 9th place"
SATELLITE = edited(STARS, "$14.00 (35%)", "(qualified for the target tournament)")
TARGET = edited(edited(STARS, "#9001", "#9100"), "$10.00/$1.00", "$20.00/$2.00").replace(
    "$40", "$80"
)
TITLES = [
    *("Date/Time", "Tourney", "Game", "Currency", "Buy-In", "ReBuys<br>AddOns", "Rake", "Place"),
    *("Entries", "Prize", "Bounty Awarded", "Target ID", "Qualified"),
]
ROW = "5/4/2025 3:07:35 PM|822|FL Razz|USD|6.00|0.00|0.60|2|8|14.40|0.00|&nbsp;|&nbsp;"


def hand(*told, number=11, price="$5+$5+$1"):
    return HAND.format(number=number, price=price, told="\n".join(told))


def closing(*lines):
    return STARS + "".join(f"\n{line}\n" for line in lines)


def archive(*rows):
    def line(tag, cells):
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>\n"

    body = line("th", TITLES) + "".join(line("td", row.split("|")) for row in rows)
    heading = "<h2>All Regular Tournaments played by '<b>Ann &amp; Co':</h2>"
    return f"<html><body><title>TOURNEYS</title>{heading}\n<TABLE>{body}</TABLE></body></html>"


@pytest.fixture
def result(save):
    def of(*texts):
        (only,) = results(save(*texts))
        return only

    return of


@pytest.mark.parametrize(
    ("told", "bounties"),
    [
        ([PROGRESSIVE, WINS], 1000),
        ([PLAIN, WINS], 1000),
        ([PLAIN, PLAIN.replace("Bob", "Ann"), WINS], 1000),
        ([PROGRESSIVE], 250),
        ([PROGRESSIVE, "Bob wins the tournament and receives $10.00 - congratulations!"], 250),
    ],
)
def test_only_the_winner_collects_their_own_bounty_and_only_once(told, bounties, result):
    assert result(hand(*told)).bounties == bounties


def test_the_winner_of_a_tournament_without_bounties_gets_none(result):
    assert_has(result(hand(WINS, price="$10+$1")), bounties=0, net=-100)


def test_a_summary_states_re_entries_and_bounties(result):
    text = closing(
        "You made 2 re-entries for a total of $22.00.",
        "You collected 1 bounty for a total of USD 7.50.",
    )
    assert_has(result(text), entries=3, cost=3300, prize=1400, bounties=750, net=-1150)
    assert result(closing("You made 1 re-entry for a total of $10.00.")).cost == 2100


def test_a_standing_numbers_the_entry_whose_earlier_ones_are_not_listed(result):
    assert_has(result(edited(STARS, "Ann (", "Ann [3] (")), entries=3, cost=3300)


def test_two_entries_can_end_in_the_same_place(result):
    assert_has(result(hand(OUT), hand(OUT, number=12), hand(OUT)), entries=2, net=-2200)
    assert result(WINAMAX, edited(WINAMAX, "2h 3min", "1h 3min"), WINAMAX).entries == 2


def test_a_hand_after_a_finish_is_of_another_entry(save):
    path = save(hand(number=10), hand(OUT), hand(number=12))
    (row,) = histools.load(path).tournaments().to_dict("records")
    assert (row["entries"], row["cost"], row["net"]) == (2, Decimal(22), None)
    (row,) = histools.load(save(hand(number=10), hand(OUT))).tournaments().to_dict("records")
    assert (row["entries"], row["net"]) == (1, Decimal(-11))


def test_a_place_that_every_hand_of_a_file_tells_is_one_entry(save):
    facts = (
        "<tournamentcode>5</tournamentcode><place>3</place><totalbuyin>$2</totalbuyin><win>$9</win>"
    )
    text = edited(site_text("ipoker"), "<nickname>", f"{facts}<nickname>")
    later = text.replace("7012", "7013").replace("19:30", "19:35")
    (row,) = histools.load(save(text, later)).tournaments().to_dict("records")
    assert (row["entries"], row["place"], row["net"]) == (1, 3, Decimal(7))


def test_full_tilt_numbers_an_entry_in_its_files_name(save):
    text = edited(site_text("fulltilt"), "Table Fixture - Two (6 max)", "$5 + $1 Cup (77), Table 3")
    (found,) = results(save(text, name="Entry 9/FT Cup (77), Entry 3, Stud.txt"))
    assert_has(found, entries=3, cost=1800)


@pytest.mark.parametrize("price", ["$22.00 USD", "$20.00/2.00 USD"])
def test_a_seat_is_worth_the_buy_in_that_its_satellite_states(price, result):
    text = edited(SATELLITE, "4 players", f"Target Tournament #9100 Buy-In: {price}\n4 players")
    assert_has(result(text), prize=0, tickets=2200, net=1100)
    assert_has(result(edited(text, "in 2nd", "in 4th")), tickets=None, net=-1100)
    assert result(text.replace(price, "€22.00 EUR")).net is None


def test_a_seat_is_worth_the_buy_in_of_a_target_that_is_on_record(save, result):
    text = edited(SATELLITE, "4 players", "Target Tournament #9100\n4 players")
    assert_has(result(text), tickets=None, net=-1100)
    assert [each.net for each in results(save(text, TARGET))] == [1100, -800]
    won = hand("Ann wins an entry to tournament #9100", price="$10+$1")
    assert results(save(won, TARGET))[0].tickets == 2200


@pytest.mark.parametrize(
    ("words", "worth"),
    [
        ("$33 Owl Ticket", 3300),
        ("Ticket $5.50", 550),
        ("T$11", 1100),
        ("Step 2 Ticket", None),
        ("$500 Gtd Ticket", None),
        ("$1,000 Freeroll Ticket", None),
        ("1,400 FPP", None),
    ],
)
def test_a_ticket_may_be_named_for_its_worth(words, worth, result):
    found = result(edited(STARS, "$14.00 (35%)", words))
    assert_has(found, prize=0, tickets=worth, net=(worth or 0) - 1100)


def test_full_tilts_later_summaries_are_pokerstars(result):
    assert result(edited(STARS, "PokerStars Tournament", "Full Tilt Tournament")) == result(STARS)


def test_an_archive_has_a_row_for_each_entry(save):
    again = ROW.replace("|2|8|14.40|0.00", "|7|8|0.00|1.50")
    seat = "5/5/2025 9:00:00 AM|823|NL Hold'em|USD|1,000.00|3.00|0|1|8|0.00|0.00|822|*\\/*"
    playing = "12/5/2025 9:00:00 PM|824|FL Razz|USD|Freeroll|0.00|0.00|-1|8|0.00|0.00||"
    page = archive(ROW, again, seat, playing)
    first, second, third = results(save(page, page))
    assert_has(first, player="Ann & Co", has_stud=True, zone_known=False, entrants=8, place=2)
    assert_has(first, entries=2, cost=1320, prize=1440, bounties=150, net=270)
    assert_has(second, has_stud=False, cost=100300, tickets=660)
    assert_has(third, place=None, net=None)
    assert (first.time.month, first.time.hour) == (5, 15)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (archive(ROW, ROW.replace("6.00", "six")), "on line 4"),
        (archive(ROW.replace("|&nbsp;|&nbsp;", "")), "11 cells under 13 titles"),
        (archive(ROW.replace("5/4/", "25/4/")), "is not a time"),
        (archive(ROW).partition("</TABLE>")[0], "lacks its player or its end"),
    ],
)
def test_a_damaged_archive_names_the_cause(page, cause, save):
    assert cause in run("tournaments", save(page), exit_code=2).stderr


@pytest.mark.parametrize(
    ("expression", "numbers"),
    [
        ("currency = USD", ["808", "9001"]),
        ("currency = EUR or currency = GBP", ["9003"]),
        ("not currency = USD", ["9003"]),
        ("currency != USD", ["9003"]),
        ("currency = USD and door = 4", ["808"]),
        ("currency = EUR or door = 4", ["808", "9003"]),
        ("currency = GBP", []),
    ],
)
def test_a_tournaments_money_is_its_buy_ins(expression, numbers, save):
    data = histools.load(save(hand(), STARS, WINAMAX)).where(expression)
    assert sorted(data.tournaments(everyone=True)["tournament_id"]) == numbers
