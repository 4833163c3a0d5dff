"""PHH as it is specified, and as other programs write it."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

import histools
from histools.export.phh import to_phh
from histools.referee.replay import replay
from tests.conftest import site_text
from tests.handwriting import edited, faults, judge, nets

HAND = site_text("phh")
STACKS = "finishing_stacks = [26.40, 0, 19.90]"
UNKNOWN = edited(HAND, "[20, 6.60, 20]", "[inf, 6.60, inf]")
RUN_OUT = "".join(
    f'"d dh p1 {a}", "d dh p2 {b}", "d dh p3 {c}", "p3 cc", "p2 cc",\n'
    for a, b, c in map(str.split, ("5h 3d Td", "6s 4s Qd", "3c Jh 7c", "Ad Qh 2h"))
)
# Ann has 1 for an ante of 4, and the best hand. Cy's is next.
SHORT_ANTE = f"""variant = "F7S"
antes = [4, 4, 4]
bring_in = 5
small_bet = 20
big_bet = 40
starting_stacks = [1, 200, 200]
players = ["Ann", "Bob", "Cy"]
actions = [
"d dh p1 AsAh8d", "d dh p2 9c8c2c", "d dh p3 KsKh9d", "p2 pb", "p3 cc",
{RUN_OUT}"p3 sm -", "p2 sm -", "p1 sm -",
]
"""
HOLDEM = """variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100, 100]
actions = ["p3 cbr 10", "p1 f", "p2 cc", "d db Ah7c2d", "p2 cc", "p3 cbr 15", "p2 f"]
players = ["Ann", "Bob", "Cy"]
seats = [2, 4, 5]
currency = "EUR"
table = "Oak"
hand = 31
year = 2025
"""


def read(text):
    (hand,) = histools.parse(text=text)
    return hand


def net_list(text):
    return [str(net) for net in nets(judge(text)).values()]


@pytest.mark.parametrize(
    ("trimming", "expected"),
    [("", ["8", "-9", "1"]), ("ante_trimming_status = true", ["2", "-9", "7"])],
)
def test_a_short_ante_wins_all_the_antes_unless_they_are_trimmed(trimming, expected):
    assert net_list(SHORT_ANTE + trimming) == expected
    paid = faults(f"{SHORT_ANTE}{trimming}\nfinishing_stacks = [9, 191, 201]")
    assert paid == (["payout/wrong-share"] if trimming else [])


def test_one_player_may_ante_for_all_where_the_house_allows():
    text = edited(SHORT_ANTE, "[4, 4, 4]", "[0, 0, 12]").replace(
        '"p3 cc",\n', '"p3 cc", "p1 cc",\n', 1
    )
    assert (faults(text), net_list(text)) == ([], ["14", "-5", "-9"])
    assert faults(text, "classic")[0] == "ante/missing"
    assert faults(text + "ante_trimming_status = true")[0] == "ante/missing"


@pytest.mark.parametrize(
    ("ending", "net"),
    [
        ("finishing_stacks = [inf, 0, inf]", "6.70"),
        ("finishing_stacks = [inf, 0, inf]\nwinnings = [13, 0, 0]", "6.40"),
    ],
)
def test_unknown_stacks_come_in_and_go_out_as_inf(ending, net):
    text = edited(UNKNOWN, STACKS, ending)
    exported = to_phh(replay(read(text)), "1")
    assert exported.count("inf,") == 4
    for form in (text, exported):
        assert (faults(form), nets(judge(form))["Ann"]) == ([], Decimal(net))


def test_a_known_stack_is_checked_among_unknown_ones():
    text = edited(UNKNOWN, STACKS, "finishing_stacks = [inf, 13, inf]")
    assert faults(text) == ["payout/summary-differs?"]


@pytest.mark.parametrize(
    ("winnings", "agrees"),
    [("13, 0, 0", True), ("13.50, 0, 0", True), ("13.30, 0, 0", False), ("0, 13, 0", False)],
)
def test_winnings_must_agree_with_the_stacks(winnings, agrees):
    found = set(faults(edited(HAND, STACKS, f"{STACKS}\nwinnings = [{winnings}]")))
    assert found == (set() if agrees else {"payout/summary-differs?"})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[26.40, 0, 19.90]", "[26.400000000000002, -3.5e-15, 19.899999999999999]"),
        ("p2 cbr 2", "p2 cbr 1.9999999999999998"),
        ("_hero = 1", '_hero = "Ann"\n_rake = [0.1, 0.2]\n_tournament = 7\n_notes = {a = 1}'),
        ("sm KhKd2c7hQs4dTc", "sm KhKdTc"),
        ("sm KhKd2c7hQs4dTc", "sm KhKd????????Tc"),
        ('"p3 f",', '"p3 \\u0066", # "p3 cc"\n\n\n'),
    ],
)
def test_other_ways_of_writing_give_the_same_result(old, new):
    result = judge(edited(HAND, old, new))
    assert [f.code for f in result.findings] == [f.code for f in judge(HAND).findings]
    assert nets(result) == nets(judge(HAND))


def test_a_fraction_of_a_cent_is_not_taken_for_noise():
    assert judge(edited(HAND, "26.40", "26.401")).verdict == "unreadable"


def test_down_cards_alone_can_prove_the_wrong_winner():
    assert faults(edited(HAND, "sm KhKd2c7hQs4dTc", "sm 2h2dTc")) == ["payout/wrong-winner"]


@pytest.mark.parametrize(
    ("zone", "hour"),
    [
        ('time_zone_abbreviation = "EDT"', 5),
        ('time_zone = "America/New_York"', 5),
        ('time_zone = "America/New_York"\ntime_zone_abbreviation = "EST"', 6),
    ],
)
def test_a_zone_may_be_abbreviated(zone, hour):
    hand = read(f"{SHORT_ANTE}year = 2024\nmonth = 11\nday = 3\ntime = 01:30:00\n{zone}")
    assert (hand.time, hand.zone_known) == (datetime(2024, 11, 3, hour, 30, tzinfo=UTC), True)


def test_tournament_facts_are_kept_and_exported():
    before = read(f'{SHORT_ANTE}event = "Club H.O.R.S.E."\nlevel = 4\nseat_count = 8')
    for hand in (before, read(to_phh(replay(before), "1"))):
        assert (hand.tournament, hand.tournament_name) == (True, "Club H.O.R.S.E.")
        assert (hand.level, hand.table_size, hand.stud_in_mix) == (4, 8, True)
    assert not read(f'{SHORT_ANTE}event = "Club Stud Night"').mixed


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("finishing_stacks = [99, 90, 111]", [-100, -1000, 1100]),
        ("finishing_stacks = [99, 90, 110]", [-100, -1000, 1000]),
        ("winnings = [0, 0, 20]\n_rake = 1", [-100, -1000, 1000]),
        ("winnings = [0, 0, 36]", [-100, -1000, 1100]),
        ("finishing_stacks = [99, 90, 112]", []),
        ("finishing_stacks = [99, 90, 101]", []),
        ("finishing_stacks = [99, 90]", []),
        ("", []),
    ],
)
def test_another_variant_has_nets_where_they_balance(ending, expected):
    hand = read(HOLDEM + ending)
    assert (hand.skipped, list(hand.other_nets.values())) == (True, expected)
    assert (hand.hand_id, hand.currency, hand.table, hand.time.year) == ("31", "EUR", "Oak", 2025)
    assert hand.content_id and [seat.number for seat in hand.seats] == [2, 4, 5]


@pytest.mark.parametrize(
    "line", ["a." * 2000 + "a = 1", "a = " + "[" * 2000 + "]" * 2000, "a = 1e" + "9" * 30]
)
def test_values_past_the_limits_are_refused(line):
    assert faults(f"{HAND}\n{line}\n") == ["syntax/too-large"]


def test_the_content_id_stays_what_stores_hold():
    assert read(HAND).content_id == "1d25347b4e55"


def test_inferred_limits_stay_inferred_in_an_export():
    assert read(to_phh(replay(read(site_text("bovada"))), "1")).stakes.inferred
    assert not read(to_phh(replay(read(site_text("pokerstars"))), "1")).stakes.inferred


def test_a_zone_gives_a_bare_date_no_time_of_day():
    text = to_phh(replay(read(site_text("pokerstars"))), "1")
    kept = [line for line in text.splitlines() if not line.startswith("time")]
    hand = read("\n".join([*kept, 'time_zone = "Asia/Tokyo"']))
    assert (hand.time.date(), hand.time.hour, hand.zone_known) == (hand.bare_date, 0, False)
