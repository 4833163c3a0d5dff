"""Each site's reader, on hands written for these tests."""

import re
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pytest

import histools
from histools.formats.sites import FORMATS
from histools.formats.text.reader import TextReader
from histools.referee.replay import replay
from tests.conftest import site_text
from tests.handwriting import STEAL, edited, faults, judge, nets

FORMS = [form for form in FORMATS if form not in ("translated", "live")]
ZONELESS = {"winning_2016", "kingsclub", "bovada", "everleaf", "ipoker"}
CURRENCIES = {"winamax": "EUR", "everleaf": "EUR", "kingsclub": "chips"}


def read(text):
    (hand,) = histools.parse(text=text)
    return hand


def actions(hand):
    return [(step.street, step.action, step.added) for step in replay(hand).steps]


@pytest.mark.parametrize("form", FORMS)
def test_every_reader_gives_the_same_hand(form):
    text = site_text(form)
    hand, result = read(text), judge(text)
    assert (result.site, result.game, result.verdict) == (FORMATS[form].site, "stud", "legal")
    assert list(nets(result).values()) == [Decimal("6.40"), Decimal("-6.60"), Decimal("-0.10")]
    assert (result.pot, result.rake) == (Decimal("13.30"), Decimal("0.30"))
    assert not [f for f in result.findings if f.severity != "note" or "syntax" in f.code]
    assert actions(hand) == actions(read(site_text("pokerstars")))
    assert hand.time == datetime(2024, 7, 1, 19, 30, 5, tzinfo=UTC)
    assert hand.zone_known == (form not in ZONELESS)
    assert (hand.hero, hand.currency) == (0, CURRENCIES.get(form, "USD"))
    assert (hand.stakes.small, hand.stakes.big) == (100, 200)
    assert replay(hand).holes_dealt == ({0, 1, 2} if form == "bovada" else {0})


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_a_hand_cut_anywhere_is_never_illegal_or_misread(form):
    text = site_text(form)
    whole = list(nets(judge(text)).values())
    # PHH needs no payouts, so what is cut off after its actions cannot be missed.
    end = text.index("]\nplayers") if form == "phh" else len(text)
    for cut in range(260, end):
        try:
            result = judge(text[:cut])
        except histools.HistoolsError:
            continue
        assert result.verdict == "unreadable" or (
            result.verdict == "legal" and list(nets(result).values()) == whole
        ), text[cut - 60 : cut]


AWKWARD = [
    *("x: folds", "a [As]", "Seat 1", "Dealt to Cy", "Cy: calls $1", "1", "50", "a", "folds"),
    *("Total pot", "*** RIVER ***", "Ann ", "Ann2", "C", "(x) ($5 in chips)", "Иван", "龍さん"),
    *('x said, "hi"', "mucked", "Ah", "=1+1", "Uncalled bet", "PokerStars", "leaves the table"),
]


@pytest.mark.parametrize(
    "form", [f for f in FORMS if f not in ("bovada", "phh", "ipoker", "merge")]
)
def test_a_name_can_be_anything(form):
    for name in (name for name in AWKWARD if name.strip() != "Ann"):
        result = judge(site_text(form).replace("Bob", name))
        assert result.verdict == "legal", (name, result.findings)
        assert nets(result)[name] == Decimal("-6.60")


@pytest.mark.parametrize(
    ("header", "game", "currency", "tournament"),
    [
        ("Game #1:  Razz Limit ($10/$20) - 2008/02/03 - 22:04:15 (ET)", "razz", "USD", False),
        ("Hand #1:  Razz Limit (10/20) - 2020/02/03 2:04:15 ET", "razz", "play", False),
        ("Hand #1:  Razz Limit ( €10 / €20 EUR ) - 2020/02/03 2:04:15 ET", "razz", "EUR", False),
        ("Zoom Hand #1:  Razz Limit (£10/£20 GBP) - 2020/02/03 2:04:15 ET", "razz", "GBP", False),
        ("Hand #1:  HORSE (Razz Limit, $10/$20 CAD) - 2020/02/03 2:04:15 ET", "razz", "CAD", False),
        (
            "Game #1: TOURNAMENT #2, $10+$1 7 CARD STUD HI/LO LIMIT "
            "- LEVEL I (10/20) - 2009/06/14 11:45:00 ET",
            *("stud8", "chips", True),
        ),
        (
            "Home Game Hand #1: {Club (#1), Stud} Tournament #2, 100+9 Razz Limit "
            "- Level IV (10/20) - 2020/02/03 2:04:15 ET",
            *("razz", "chips", True),
        ),
        (
            "Hand #1: Tournament #2, Freeroll  Triple Stud (7 Card Stud Limit) "
            "- Match Round I, Level II (10/20) - 2020/02/03 2:04:15 ET",
            *("stud", "chips", True),
        ),
        (
            "Hand #1: Tournament #2, 500FPP 7 Card Stud Limit "
            "- Level II (10/20) - 2020/02/03 2:04:15 ET",
            *("stud", "chips", True),
        ),
        (
            "Hand #1: Tournament #2, $5+$5+$1 USD 8-Game (Razz Limit) "
            "- Level II (10/20) - 2020/02/03 2:04:15 ET",
            *("razz", "chips", True),
        ),
    ],
)
def test_pokerstars_headers(header, game, currency, tournament):
    hand = read(f"PokerStars {header}\n" + STEAL.partition("\n")[2])
    assert (hand.game, hand.currency, hand.tournament) == (game, currency, tournament)
    assert (hand.stakes.big, hand.findings) == (2000, [])


@pytest.mark.parametrize(("day", "hour"), [("2025/01/15", 17), ("2025/07/15", 16)])
def test_eastern_time_follows_summer_time(day, hour):
    assert read(edited(STEAL, "2025/03/01", day)).time.hour == hour


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("pokerstars", "7 Card Stud Limit ($1/$2 USD)", "HORSE (Hold'em Limit, $1/$2 USD)"),
        ("pokerstars", "7 Card Stud Limit ($1/$2 USD)", "Omaha Pot Limit ($1/$2 - $40 Cap - USD)"),
        ("fulltilt", "Ante $0.10 - Limit Stud Hi", "- Limit Badugi"),
        ("winning", "7Stud (Fixed Limit)", "Holdem(No Limit)"),
        ("winning_2016", "Seven Cards Stud", "Hold'em"),
        ("winamax", "7-Card Stud fixed limit (0.10€/", "Holdem no limit ("),
        ("kingsclub", "Seven Card Stud", "Razzdugi"),
        ("partypoker", "FL 7 Card Stud", "NL Texas Hold'em"),
        ("bovada", "7CARD Fixed Limit", "HOLDEM No Limit"),
        ("everleaf", "7 Card Stud", "NL Hold'em"),
        ("ongame", "LIMIT SEVEN_CARD_STUD", "NO_LIMIT TEXAS_HOLDEM"),
        ("absolute", "Seven Card Stud  Normal $1/$2", "Holdem  No Limit $2"),
        ("ipoker", "7 Card Stud L", "Holdem NL"),
        ("merge", 'gametype="39"', 'gametype="77" multigametype="23"'),
        ("phh", '"F7S"', '"NT"'),
    ],
)
def test_other_games_are_skipped(form, old, new):
    result = judge(edited(site_text(form), old, new))
    assert (result.verdict, result.game, result.players, result.pot) == ("skipped", None, (), None)


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("fulltilt", "Table Fixture - Two (6 max)", "$2 + $0.10 Sit & Go (5), Table 1"),
        (
            "winning",
            "7Stud (Fixed Limit) - $1.00/$2.00, Ante $0.10",
            "Tournament #5 - 7Stud(Fixed Limit) - Level 3 (1.00/2.00)",
        ),
        ("winamax", "CashGame", 'Tournament "A - B" buyIn: 4.50€ + 0.50€ level: 3'),
        (
            "partypoker",
            "$1/$2 USD FL 7 Card Stud",
            "FL 7 Card Stud $6 USD Buy-in Trny:5 Level:2  Stakes(1/2)",
        ),
        (
            "bovada",
            " TBL#12 7CARD Fixed Limit",
            ": 7CARD Tournament #5 TBL#1, Fixed Limit- Level 1 (0/0)",
        ),
        ("ipoker", "<nickname>", "<tournamentname>T</tournamentname><nickname>"),
        ("merge", "|false", "|true"),
    ],
)
def test_tournaments_are_in_chips(form, old, new):
    hand = read(edited(site_text(form), old, new))
    assert (hand.tournament, hand.currency, hand.stakes.big) == (True, "chips", 200)


@pytest.mark.parametrize("game", ["Super Stud Limit", "7 Card Stud Pot Limit"])
def test_an_unknown_kind_of_stud_is_not_passed_off_as_another_game(game):
    result = judge(edited(STEAL, "7 Card Stud Limit", game))
    assert result.verdict == "unreadable" and game in result.findings[0].message


def test_winamax_raises_once_gave_what_they_added():
    older = edited(site_text("winamax"), "raises 1€ to 2€", "raises 0.50€ to 1.50€")
    for year in ("2016", "2019"):
        assert faults(edited(older, "2024/", f"{year}/")) == []
    assert faults(edited(site_text("winamax"), "2024/", "2019/")) == []
    assert faults(older) == ["bet-size/wrong-bet"]


def test_winning_2016_raises_may_be_totals():
    assert faults(edited(site_text("winning_2016"), "raises (1.50)", "raises (2)")) == []


def test_winning_may_name_the_winner_only_in_the_summary():
    assert nets(judge(edited(site_text("winning"), "Ann collected $13.00 from main pot\n", "")))[
        "Ann"
    ] == Decimal("6.40")


def test_merge_balances_may_lack_the_ante():
    text = site_text("merge").replace("$6.60", "$6.50").replace("$20.00", "$19.90")
    assert [seat.stack for seat in read(text).seats] == [2000, 660, 2000]


def test_a_complete_game_counts_in_unclosed_xml_and_on_one_line():
    text = site_text("ipoker").replace("</session>", "").replace("\n", "")
    assert judge(text).verdict == "legal"


def test_xml_entities_are_never_expanded():
    laughs = '<!DOCTYPE s [<!ENTITY a "ha"><!ENTITY b "&a;&a;"><!ENTITY f SYSTEM "file:///x">]>'
    for entity in ("&b;", "&f;"):
        text = edited(site_text("ipoker"), "<session", laughs + "<session").replace("Bob", entity)
        (finding,) = judge(text).findings
        assert "entity expansion is refused" in finding.message


@pytest.mark.parametrize("site", ["ipoker", "merge"])
@pytest.mark.parametrize(
    ("old", "new"),
    [(r'(<game \w+=")[^>]*>', r"\1"), ("</round>", "</round><!--"), ("</round>", "</round><?x ")],
)
def test_xml_that_swallows_the_end_of_its_game_is_unreadable(site, old, new):
    result = judge(re.sub(old, new, site_text(site), count=1))
    assert result.verdict == "unreadable" and "XML cannot be read" in result.findings[0].message


def test_xml_names_may_hold_an_ampersand():
    for written in ("B&amp;B", "B&B"):
        assert "B&B" in nets(judge(site_text("ipoker").replace("Bob", written)))


def test_without_dealt_cards_the_rest_is_still_checked():
    text = re.sub(r"Dealt to .*\n", "", site_text("everleaf"))
    assert {"bring-in/unverified", "turn-order/unverified"} < {f.code for f in judge(text).findings}
    stolen = edited(text, "Ann wins", "Bob wins")
    assert faults(stolen) == ["payout/wrong-winner", "cards/wrong-words?"]


def test_phh_payouts_may_be_winnings_or_absent():
    text = site_text("phh")
    for winnings in ("[13.30, 0, 0]", "[13.80, 0, 0]", None):
        line = f"winnings = {winnings}" if winnings else ""
        result = judge(edited(text, "finishing_stacks = [26.40, 0, 19.90]", line))
        assert (result.verdict, nets(result)["Ann"]) == ("legal", Decimal("6.70"))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"p3 f"', '"p3 folds"', "'p3 folds' is not a stud action"),
        ('"p3 f"', '"p4 f"', "'p4' is not one of the players"),
        ("AhAd9c", "AhAd1c", "'1c' is not a card"),
        ("big_bet = 2", "", "'big_bet' is missing"),
        ("[0.10, 0.10, 0.10]", "[0.10, 0.10]", "'antes' has 2 entries, but there are 3 players"),
        ('"p3 f",', '"p3 f"', "not valid TOML"),
        ('"F7S"', '"F7X"', "not a variant"),
    ],
)
def test_a_mistyped_phh_hand_is_explained(old, new, complaint):
    result = judge(edited(site_text("phh"), old, new))
    assert result.verdict == "unreadable" and complaint in result.findings[0].message


def test_one_broken_table_does_not_stop_a_phhs_file():
    tables = [site_text("phh"), site_text("phh").replace("= [", "= "), site_text("phh")]
    text = "".join(f"[{number}]\n{table}\n" for number, table in enumerate(tables, 1))
    assert [r.verdict for r in histools.validate(text=text)] == ["legal", "unreadable", "legal"]


def test_every_real_hand_is_read_and_judged_right(corpus):
    command = f'"{sys.executable}" -m histools'
    check = subprocess.run(
        [sys.executable, corpus / "check", "--histools", command], capture_output=True, text=True
    )
    assert check.returncode == 0 and "0 of them with a warning" in check.stdout, check.stdout


def test_no_line_of_a_real_hand_is_unknown(corpus):
    codes = {f.code for result in histools.validate(corpus) for f in result.findings}
    assert "syntax/unknown-line" not in codes


def test_a_reader_that_lacks_a_method_of_its_grammar_fails_as_it_loads():
    unfinished = TextReader()
    unfinished.grammar_name = "everleaf"
    with pytest.raises(TypeError, match="has no method for header, second_number"):
        _ = unfinished.grammar


def test_an_english_hand_after_one_in_another_language_is_read():
    english = site_text("pokerstars")
    german = re.sub(r"PokerStars Hand #\d+", "PokerStars Spiel Nr. 123456789", english)
    text = f"{german}\n\n" + re.sub(r"#\d+", "#987654321", english, count=1)
    assert [result.verdict for result in histools.validate(text=text)] == ["unreadable", "legal"]
