"""Tournament summaries: finding them in files, and reading each site's."""

import json
import re
from datetime import UTC, datetime
from random import Random

import pytest

import histools
from benchmarks import fuzz
from histools.core.findings import UnreadableError
from histools.core.money import parse_money
from histools.formats import limits
from histools.formats.pieces import Piece, Summary
from histools.formats.read import read_summary
from histools.formats.split import Splitter
from tests.conftest import CORPUS, needs, site_text
from tests.formats.saving import ANY_FILE, TEXT_FILE
from tests.formats.summaries import (
    FOLDER,
    FULL_TILT,
    STARS,
    WINAMAX,
    assert_has,
    items,
    results,
)
from tests.handwriting import STEAL, edited

ALL = [FULL_TILT, STARS, WINAMAX]
CLOSING = "You finished in 2nd place (eliminated at hand #77)."
LETTER = STARS[: STARS.index("Tournament finished")] + "\nDear Ann,\n\nYou finished the tournament "


@pytest.fixture
def result(save):
    def of(text, *changes):
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (only,) = results(save(text))
        return only

    return of


def test_the_real_summaries_give_what_they_plainly_state():
    folder = CORPUS.parent / "tournaments"
    needs(folder.is_dir(), "the real tournament summaries")
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        (found,) = results(folder / name)
        amounts = {k: parse_money(v) for k, v in expected.items() if re.match("buy|prize|boun", k)}
        assert_has(found, **expected | amounts)


def test_pokerstars(result):
    found = result(STARS)
    assert_has(found, site="pokerstars", tournament_id="9001", player="Ann", game="Limit Razz")
    assert_has(found, time=datetime(2021, 7, 3, 18, tzinfo=UTC), zone_known=True, has_stud=True)
    assert_has(found, currency="USD", buy_in=1100, fee=100, entrants=4, place=2, prize=1400)
    assert_has(found, bounties=0, cost=1100, net=300, finished=True, in_the_money=True)


def test_full_tilt(result):
    found = result(FULL_TILT)
    assert_has(found, tournament_id="9002", name="Night Owl (Rebuy)", game="HORSE Limit")
    assert_has(found, player="Ann", has_stud=True, buy_in=660, rebuys=2, add_ons=1, cost=2160)
    assert_has(found, place=1, prize=3300, net=1140, entrants=3)


def test_winamax(result):
    found = result(WINAMAX)
    assert_has(found, tournament_id="9003", name="La Chouette (soir)", game="razz-limit")
    assert_has(found, player="Ann", has_stud=True, currency="EUR", buy_in=1000, fee=100)
    assert_has(found, entrants=60, place=3, prize=3120, bounties=1250, net=3370)


KNOCKOUT = "Knockout Bounty: $2\n{} Knockout Bounty Awards\nBuy-In Chips"
KINDS = {
    "another game": (STARS, ["Limit Razz", "Limit Badugi"], {"has_stud": False}),
    "a mix": (STARS, ["Limit Razz", "8-Game"], {"has_stud": True}),
    "out of the money": (STARS, ["in 2nd", "in 4th"], {"player": "Di", "prize": 0, "net": -1100}),
    "play money": (STARS, ["$", "", " USD", ""], {"currency": "play", "net": 300}),
    "other dollars": (STARS, ["USD", "CAD"], {"prize_currency": "CAD", "net": 300}),
    "bought with points": (
        STARS,
        ["$10.00/$1.00 USD", "500 FPP"],
        {"currency": "points", "cost": 50000, "prize_currency": "USD", "net": None},
    ),
    "a freeroll": (
        STARS,
        ["Buy-In: $10.00/$1.00 USD", "Freeroll"],
        {"currency": "USD", "cost": 0, "net": 1400},
    ),
    "points won": (
        STARS,
        ["$14.00 (35%)", "1,400 FPP"],
        {"prize": 0, "prize_in_kind": "1,400 FPP", "net": -1100, "in_the_money": True},
    ),
    "a seat won": (
        STARS,
        ["$14.00 (35%)", " (qualified for the target tournament)"],
        {"prize": 0, "prize_in_kind": "qualified for the target tournament"},
    ),
    "bounties that are not stated": (
        STARS,
        ["$10.00/", "$8.00/$2.00/"],
        {"buy_in": 1100, "fee": 100, "bounties": None, "net": None},
    ),
    "bounties that only the pool shows": (STARS, ["$40.00", "$20.00"], {"bounties": None}),
    "rebuys in one sum": (
        STARS,
        [CLOSING, CLOSING + "\nYou made 2 rebuys and 1 addons for a total of USD 1,030.00."],
        {"rebuys": 2, "add_ons": 1, "cost": 104100},
    ),
    "a second entry": (
        STARS,
        ["Ann (", "Ann [2] (", "Di (", "Ann ("],
        {"player": "Ann", "entries": 2, "cost": 2200, "place": 2, "net": -800},
    ),
    "a second entry that plays on": (
        STARS,
        ["Bob (Norway), $26.00 (65%)", "Ann [2] (Peru), still playing"],
        {"entries": 2, "place": None, "prize": None},
    ),
    "a shared place": (
        STARS,
        ["1: Bob (Norway), $26.00", "2: Bob (Norway), $14.00", "65%", "35%"],
        {"player": None, "place": 2, "prize": 1400},
    ),
    "brackets and commas": (STARS, ["Ann (Peru)", "A (b), c (Ely (UK))"], {"player": "A (b), c"}),
    "an undecoded e-mail": (STARS, ["Ann", "Zo=C3=AB"], {"player": "Zoë"}),
    "no owner": (STARS, [CLOSING, ""], {"player": None, "place": None, "cost": 1100, "net": None}),
    "only watched": (
        STARS,
        [CLOSING, "There are no personal statistics for you."],
        {"entries": 0, "cost": None},
    ),
    "the old time": (
        STARS,
        ["2021/07/03 20:00:00 CET [2021/07/03 14:00:00 ET]", "- 2008/01/02 - 09:00:00 (ET)"],
        {"time": datetime(2008, 1, 2, 14, tzinfo=UTC)},
    ),
    "a letter": (
        LETTER + "in 2nd place. A USD 14.00 award is yours.",
        [],
        {"player": "Ann", "prize": 1400},
    ),
    "a letter without a prize": (LETTER + "in 4th place.", [], {"place": 4, "prize": 0}),
    "a letter in other words": (LETTER + "in 2nd place. Enjoy $14!", [], {"prize": None}),
    "a ticket named for its worth": (
        FULL_TILT,
        ["Ann, $33", "Ann, $33 Owl Ticket"],
        {"prize": 0, "prize_in_kind": "$33 Owl Ticket"},
    ),
    "tournament dollars": (FULL_TILT, ["Ann, $33", "Ann, T$33"], {"prize": 0}),
    "a cashout": (FULL_TILT, ["Ann, $33", "Ann, $3.10 (Cashout)"], {"prize": 310}),
    "free further stacks": (FULL_TILT, ["Rebuy: $6\n", ""], {"rebuys": 2, "cost": 960}),
    "knockouts": (
        FULL_TILT,
        ["Buy-In Chips", KNOCKOUT.format("Ann received 2")],
        {"bounties": 400, "net": 1540},
    ),
    "misprinted knockouts": (
        FULL_TILT,
        ["Buy-In Chips", KNOCKOUT.format("2 received %1")],
        {"bounties": 400},
    ),
    "no standings": (FULL_TILT, ["1: Ann, $33\n2: Bob\n3: Cy\n", ""], {"place": 1, "prize": None}),
    "play chips": (
        FULL_TILT,
        ["$6 + $0.60", "700 Play Chips + 0 Play Chips", "Ann, $33", "Ann, 2,100 Play Chips"],
        {"currency": "play", "prize": 210000, "cost": None},
    ),
    "a date in words": (
        FULL_TILT,
        ["2012/02/04 21:00:00 CET [2012/02/04 15:00:00 ET]", "Sat, February 4, 2012 15:00 ET"],
        {"time": datetime(2012, 2, 4, 20, tzinfo=UTC)},
    ),
    "a ticket beside cash": (
        WINAMAX,
        ["€ + Bounty", "€ + Ticket 40€ + Bounty"],
        {"prize": 3120, "prize_in_kind": "Ticket 40€", "tickets": 4000, "net": 7370},
    ),
    "only a bounty": (WINAMAX, ["31.20€ + ", ""], {"prize": 0, "in_the_money": False, "net": 250}),
    "not yet placed": (
        WINAMAX,
        ["3rd place\nYou won 31.20€ + Bounty 12.50€", "... place"],
        {"place": None, "prize": None},
    ),
    "priced rebuys": (
        WINAMAX,
        ["Mode", "Rebuy cost : 4€ + 1€\nAddon cost : 2€\nYour rebuys : 3\nYour addons : 1\nMode"],
        {"cost": 2700},
    ),
    "entered by ticket": (WINAMAX, ["4€ + 5€ + 1€", "Ticket only"], {"cost": None, "prize": 3120}),
    "a summary for each entry": (
        WINAMAX.replace("3rd", "51st").replace("31.20€ + ", "") + WINAMAX * 2,
        [],
        {"entries": 2, "place": 3, "prize": 3120, "bounties": 2500, "cost": 2000},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_tournament(kind, result):
    text, changes, fields = KINDS[kind]
    assert_has(result(text, *changes), **fields)


@pytest.mark.parametrize("way", [*ANY_FILE, *TEXT_FILE])
def test_ways_of_saving(way, save):
    for text in [*ALL, "".join(ALL)]:
        expected = results(save(text))
        assert results(save((ANY_FILE | TEXT_FILE)[way](text))) == expected != []


@pytest.mark.parametrize("join", ["".join, lambda texts: "".join(map(str.rstrip, texts))])
def test_summaries_and_hands_share_a_file(join, save):
    expected = results(save(*ALL))
    path = save(join([STEAL, WINAMAX, STARS, site_text("winamax"), FULL_TILT, STEAL, WINAMAX]))
    assert results(path) == expected and len(expected) == 3
    assert [hand.verdict for hand in histools.validate(path)] == ["legal"] * 3


def test_a_hand_with_a_damaged_first_line_is_not_lost_in_a_summary(save):
    path = save(STARS, "\n", STEAL.replace("PokerStars", "Poker"))
    (hand,) = histools.validate(path)
    assert (hand.verdict, hand.line) == ("unreadable", STARS.count("\n") + 2)
    assert results(path) == results(save(STARS))


def test_neither_chat_nor_a_subject_begins_a_summary(save):
    chat = 'Ann said, "PokerStars Tournament #5, Razz"\nAnn: folds'
    path = save(
        "Subject: PokerStars Tournament #9001, Razz\n\n", STARS, edited(STEAL, "Ann: folds", chat)
    )
    assert [type(item) for item in items(path)] == [Summary, Piece]


@pytest.mark.parametrize("size", [1, 50, 3000])
def test_where_blocks_end_makes_no_difference(size, monkeypatch):
    monkeypatch.setattr(limits, "HAND_CHARACTERS", 1000)
    long = STARS.replace("  4: Di (Fiji),\n", "  4: Di (Fiji),\n" * 220)
    text = WINAMAX.rstrip() + long + STEAL + FULL_TILT

    def split(size):
        splitter = Splitter("f")
        blocks = (text[start : start + size] for start in range(0, len(text), size))
        pieces = [piece for block in blocks for piece in splitter.feed(block)]
        return pieces + splitter.last()

    assert split(size) == split(len(text))
    assert [piece.text for piece in split(size)] == [WINAMAX.rstrip(), long, STEAL, FULL_TILT]


def test_a_field_may_be_longer_than_any_hand(result):
    others = "".join(f"  {place}: P{place} (Chad),\n" for place in range(5, 40_000))
    found = result(STARS, "\nYou finished in 2nd", f"{others}\nYou finished in 39999th")
    assert_has(found, player="P39999", prize=0)


def test_an_oversized_summary_is_refused_and_the_next_is_read(save, monkeypatch):
    monkeypatch.setattr(limits, "SUMMARY_CHARACTERS", 300_000)
    first, second = items(save(STARS, "  5: Ed (Chad),\n" * 100_000, WINAMAX))
    with pytest.raises(UnreadableError, match="too-large"):
        read_summary(first)
    assert read_summary(second)[0].place == 3


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (STARS.replace("$10.00/", "ten/"), 2, "is not a price"),
        (STARS.replace("$10.00/", "€10.00/"), 2, "different currencies"),
        (STARS.replace("$10.00/", "$" + "9" * 5000 + "/"), 2, "largest amount"),
        (STARS.replace("4 players", "9" * 30 + " players"), 3, "not understood"),
        (STARS.replace("07/03 14", "13/03 14"), 5, "is not a time"),
        (STARS.replace("$14.00", "$1.4.0"), 8, "not an amount"),
        (STARS.replace("Cy (Ghana),", "Cy"), 9, "not understood"),
        (STARS[: STARS.index(".00 (35%)")], 8, "stops before the end"),
        (STARS[: STARS.index("Tournament started")], 4, "when the tournament started"),
        (STARS + STARS.replace("PokerStars", "Poker"), 14, "a second time"),
        (WINAMAX[: WINAMAX.index(".20€")], 12, "names no currency"),
        (FULL_TILT.replace("(9002)", ""), 1, "not understood"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_damaged_summary_names_the_line_and_the_cause(text, line, cause, save):
    with pytest.raises(UnreadableError) as raised:
        results(save(text))
    assert raised.value.finding.line == line and cause in raised.value.finding.message


@pytest.mark.parametrize("fixture", sorted(FOLDER.iterdir()), ids=lambda path: path.stem)
def test_damaged_summaries_raise_nothing_else(fixture, tmp_path):
    outcomes = fuzz.fuzz([fixture], 150, Random(5), tmp_path / "damaged")
    assert outcomes["summary"] > 20 and outcomes["unreadable summary"] > 10
