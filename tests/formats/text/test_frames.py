"""Headers, seats and notices, which are read alike around stud and other games."""

import re
from datetime import UTC, datetime

import pytest

import histools
from histools.core.model import Announcement, BuyIn
from tests.conftest import CORPUS, needs, site_text
from tests.handwriting import edited, faults, judge

TEXT_FORMS = [
    *("pokerstars", "fulltilt", "winamax", "kingsclub", "partypoker", "bovada"),
    *("winning", "winning_2016", "ongame", "everleaf", "absolute"),
]
# How each fixture names its game, and how the site names another.
GAMES = {
    "pokerstars": ("7 Card Stud Limit", "Hold'em Limit"),
    "fulltilt": ("Stud Hi", "Hold'em"),
    "winamax": ("7-Card Stud", "Holdem"),
    "kingsclub": ("Seven Card Stud", "Badugi"),
    "partypoker": ("7 Card Stud", "Texas Hold'em"),
    "bovada": ("7CARD", "HOLDEM"),
    "winning": ("7Stud", "Holdem"),
    "winning_2016": ("Seven Cards Stud", "Hold'em"),
    "ongame": ("SEVEN_CARD_STUD", "TEXAS_HOLDEM"),
    "everleaf": ("7 Card Stud", "Hold'em"),
    "absolute": ("Seven Card Stud", "Holdem"),
}
STARS_STAKES = "7 Card Stud Limit ($1/$2 USD)"
TILT_TABLE = "Table Fixture - Two (6 max)"
PARTY_STAKES = "$1/$2 USD FL 7 Card Stud"


def read(text):
    (hand,) = histools.parse(text=text)
    return hand


def both_games(form, text):
    """A stud hand that is read without a word, and the same frame around another game."""
    stud, other = read(text), read(edited(text, *GAMES[form]))
    assert stud.game == "stud" and not [f for f in stud.findings if "inferred" not in f.code]
    assert other.other_game and not other.findings
    return stud, other


def with_line(form, line):
    """The fixture with a line just after the fold."""
    return re.sub(r"(?m)(?<=[Ff]olds)(\(timeout\))?$", lambda _: f"\n{line}", site_text(form))


def unknown(result):
    return [(f.severity, f.line) for f in result.findings if f.code == "syntax/unknown-line"]


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_another_game_has_the_same_frame(form):
    stud, other = both_games(form, site_text(form))
    for fact in (
        "hand_id",
        "time",
        "zone_known",
        "currency",
        "table",
        "table_size",
        "seats",
        "hero",
    ):
        assert getattr(other, fact) == getattr(stud, fact), fact
    assert GAMES[form][1] in other.other_name and stud.other_name is None
    assert other.stakes[:3] == ((0, 0, None) if form == "bovada" else stud.stakes[:3])


@pytest.mark.parametrize(
    ("form", "old", "new", "facts"),
    [
        (
            "pokerstars",
            f" {STARS_STAKES}",
            "Tournament #55, $5+$4+$1 USD 8-Game (7 Card Stud Limit) - Level XIV (1/2)",
            {"tournament_id": "55", "level": 14, "buy_in": BuyIn(1000, "USD", 100, 400)},
        ),
        (
            "pokerstars",
            f" {STARS_STAKES}",
            "Zoom Tournament #55, 70 SC 7 Card Stud Limit - Level I (1/2) [ADM ID: X1]",
            {"buy_in": BuyIn(7000, "points"), "currency": "chips", "table_size": 8},
        ),
        (
            "pokerstars",
            f" {STARS_STAKES}",
            "Tournament #55, 90+10 - 7 Card Stud Limit (1/2)",
            {"buy_in": BuyIn(10000, "play", 1000), "level": None},
        ),
        (
            "pokerstars",
            STARS_STAKES,
            "HORSE (7 Card Stud Limit, Rs. 1/Rs. 2 INR)",
            {"currency": "INR", "mixed": True, "stud_in_mix": True},
        ),
        ("pokerstars", "$1/$2 USD", "$1/$2 - $80 Cap - CAD", {"currency": "CAD"}),
        ("pokerstars", "PokerStars Hand", "Full Tilt Rush Hand", {"site": "pokerstars"}),
        ("pokerstars", "8-max", "8-max (Play Money)", {"currency": "play"}),
        (
            "fulltilt",
            TILT_TABLE,
            "$3 + $0.30 HORSE Sit & Go (55), Match 2",
            {"tournament_id": "55", "buy_in": BuyIn(330, "USD", 30), "stud_in_mix": True},
        ),
        (
            "fulltilt",
            TILT_TABLE,
            "$800 Guarantee (Rebuy) (55), Table 2",
            {"tournament_name": "$800 Guarantee (Rebuy)", "buy_in": None, "mixed": False},
        ),
        ("fulltilt", TILT_TABLE, "Table Dark Horse (heads up)", {"table_size": 2, "mixed": False}),
        ("fulltilt", "2024/07/01", "Mon, July 1, 2024\nSeats: 8", {"table_size": 8}),
        (
            "winamax",
            "CashGame",
            'Tournament "A - B" buyIn: 1.80-0.20 level: 3',
            {"tournament_name": "A - B", "level": 3, "buy_in": BuyIn(200, "EUR", 20)},
        ),
        ("winamax", "0.10€/1€/2€", "0.10/1/2", {"currency": "EUR"}),
        ("winamax", "real money", "play money", {"currency": "play"}),
        ("kingsclub", "Fixture Mix", "T55 [3]", {"tournament": True, "tournament_id": "55"}),
        ("kingsclub", "Fixture Mix", "9 Game Mix", {"mixed": True, "stud_in_mix": True}),
        (
            "partypoker",
            PARTY_STAKES,
            "FL 7 Card Stud $8 Buy-in + $1 Entry Fee Trny: 55 Level: 2 Stakes-Antes(1/2 -0.10)",
            {"tournament_id": "55", "level": 2, "buy_in": BuyIn(900, "USD", 100), "table_size": 8},
        ),
        (
            "partypoker",
            PARTY_STAKES,
            "1/2 Tourney 7 Card Stud Game Table (FL) (SNG Tournament #55) (Buyin $2.7 + $0.3)",
            {"tournament_id": "55", "buy_in": BuyIn(300, "USD", 30), "currency": "chips"},
        ),
        ("partypoker", PARTY_STAKES, "1/2 7 Card Stud Game Table (FL)", {"currency": "USD"}),
        (
            "partypoker",
            "(Real Money)",
            "( Play Money ) -- Seat 1 is the button",
            {"currency": "play"},
        ),
        ("partypoker", "EDT", "", {"zone_known": False}),
        (
            "bovada",
            " TBL#12 7CARD Fixed Limit - 2024-07-01 19:30:05",
            ": 7CARD Tournament #M-55 TBL#1, Turbo- Level 4 (0/0) [MVS] - 2024-07-01 19:30:05 UTC\n"
            "Table Info: Version: 1, Type: MVS, Stakes: 1-2, Table: 0A-0, Buyin: $9+$1",
            {"tournament_id": "M-55", "level": 4, "buy_in": BuyIn(1000, "USD", 100)},
        ),
        ("bovada", "Bovada", "Bodog88", {"hand_id": "7008"}),
        (
            "winning",
            "7Stud (Fixed Limit) - $1.00/$2.00, Ante $0.10 -",
            "$2k GTD Tournament #55 - 7Stud(Fixed Limit) - Level 3 (1.00/2.00)-",
            {"tournament_name": "$2k GTD", "tournament_id": "55", "level": 3, "table_size": 8},
        ),
        ("winning_2016", "(PRR) Fixture - 2", "PM Fixture 1/2", {"currency": "play"}),
        ("winning_2016", "(PRR) Fixture - 2", "Cup, Table 2", {"tournament_name": "Cup"}),
        (
            "ongame",
            "hand R5-7010-1 *****\nStart",
            'hand R5-7010-1 (TOURNAMENT: "Cup", R-1-2, buy-in: €4) *****\nStart',
            {"tournament_id": "R-1-2", "tournament_name": "Cup", "buy_in": BuyIn(400, "EUR")},
        ),
        ("ongame", "$1/$2, ante: $0.10", "1/2, ante: 0.10", {"currency": "USD"}),
        ("everleaf", "Table Fixture 2", "Table 2", {"tournament": True, "currency": "chips"}),
        ("everleaf", "Stud -", "Stud - 6 Max -", {"table_size": 6}),
        ("everleaf", "Seat 3", "Seat 4: Dee ( new player )\nSeat 3", {"hero": 0}),
        (
            "absolute",
            "#7011: Seven Card Stud  Normal $1/$2",
            "#C7011 Tourney ID 55 Seven Card Stud Multi Normal Tournament Normal 1/2",
            {"hand_id": "C7011", "tournament_id": "55"},
        ),
    ],
)
def test_what_a_head_tells(form, old, new, facts):
    for hand in both_games(form, edited(site_text(form), old, new)):
        assert {fact: getattr(hand, fact) for fact in facts} == facts


def test_a_rotation_need_not_have_stud():
    mix = "Mixed Hold'em (Hold'em Limit, $1/$2 USD)"
    hand = read(edited(site_text("pokerstars"), STARS_STAKES, mix))
    assert (hand.mixed, hand.stud_in_mix) == (True, False)


def test_full_tilt_later_put_the_game_first_and_shortens_stakes():
    later = "FL Stud Hi - 1K/2K Ante 100"
    hand = read(edited(site_text("fulltilt"), "$1/$2 Ante $0.10 - Limit Stud Hi", later))
    assert (hand.game, hand.stakes[:3]) == ("stud", (100_000, 200_000, 10_000))


def test_full_tilts_local_time_settles_the_repeated_hour():
    times = "07:30:05 CET - 2024/11/03 [01:30:05 ET - 2024/11/03]"
    hand = read(edited(site_text("fulltilt"), "15:30:05 ET - 2024/07/01", times))
    assert hand.time == datetime(2024, 11, 3, 6, 30, 5, tzinfo=UTC)


def test_bovada_stakes_count_as_stated_only_if_the_bets_agree():
    for big, inferred in (("2", False), ("4", True)):
        info = f"19:30:05\nTable Info: Version: 1, Type: MVS, Stakes: $1-${big}, Table: 0A-0"
        hand = read(edited(site_text("bovada"), "19:30:05", info))
        assert (hand.stakes.big, hand.stakes.inferred) == (200, inferred)


def test_party_plays_a_level_that_rose_as_the_hand_began():
    text = edited(
        site_text("partypoker"), PARTY_STAKES, "FL 7 Card Stud Trny:5 Level:2 Stakes(8/16)"
    )
    below = "Trny:5 Level:{}\nStakes-Antes(1/2 -0.10)\nAnn posts"
    risen = edited(text, "Ann posts", below.format(3))
    hand = read(risen)
    assert (hand.level, hand.stakes.big, hand.findings) == (3, 200, [])
    assert "record/summary-differs?" in faults(edited(text, "Ann posts", below.format(2)))


def finish(name, place, amount=None, currency=None, in_kind=None):
    return Announcement("finish", name, amount, currency, place, in_kind=in_kind)


@pytest.mark.parametrize(
    ("form", "line", "announced"),
    [
        ("pokerstars", "Cy finished the tournament in 1,204th place", [finish("Cy", 1204)]),
        (
            "pokerstars",
            "Cyd finished the tournament in 2nd place and received $1,041.50.",
            [finish("Cyd", 2, 104150, "USD")],
        ),
        (
            "pokerstars",
            "Ann wins the tournament and receives €7 - congratulations!",
            [finish("Ann", 1, 700, "EUR")],
        ),
        (
            "pokerstars",
            "Ann wins an entry to tournament #56",
            [finish("Ann", None, in_kind="an entry to tournament #56")],
        ),
        (
            "pokerstars",
            "Ann wins the $2 bounty for eliminating Bob",
            [Announcement("bounty", "Ann", 200, "USD")],
        ),
        (
            "pokerstars",
            "Ann wins $3 for splitting the elimination of Bob "
            "and their own bounty increases by $1 to $9",
            [Announcement("bounty", "Ann", 300, "USD")],
        ),
        (
            "pokerstars",
            "Ann, Cy split the $0.25 bounty for eliminating Bob",
            [Announcement("bounty", "Ann", 13, "USD"), Announcement("bounty", "Cy", 12, "USD")],
        ),
        (
            "pokerstars",
            "Cy re-buys and receives 1500 chips for 4 FPPs",
            [Announcement("rebuy", "Cy", 400, "points", chips=150000)],
        ),
        (
            "pokerstars",
            "Cy takes the add-on and receives 2000 chips for $3.00",
            [Announcement("add-on", "Cy", 300, "USD", chips=200000)],
        ),
        ("pokerstars", 'Cy said, "Ann finished the tournament in 9th place"', []),
        ("fulltilt", "Cy adds $12", [Announcement("top-up", "Cy", chips=1200)]),
        ("fulltilt", "Eve adds $12", [Announcement("top-up", "Eve", chips=1200)]),
        ("fulltilt", "Cy: Eve adds $12", []),
        ("partypoker", "Player Cy finished in 1 207.", [finish("Cy", 1207)]),
        (
            "partypoker",
            "Player Ann finished in 1 place and received $8.50 USD",
            [finish("Ann", 1, 850, "USD")],
        ),
        (
            "bovada",
            "Seat+1 [ME] : Ranking 2\nSeat+1 [ME] : Prize Cash [$14]",
            [finish("[ME]", 2), finish("[ME]", None, 1400, "USD")],
        ),
        (
            "bovada",
            "Seat+2 : Prize Tournament Ticket [Cup - $500 Gtd]",
            [finish("Seat+2", None, in_kind="Cup - $500 Gtd")],
        ),
        ("bovada", "Seat+2 : BOUNTY PRIZE [$3]", [Announcement("bounty", "Seat+2", 300, "USD")]),
        ("bovada", "Seat+3 : Table deposit $9", [Announcement("top-up", "Seat+3", chips=900)]),
    ],
)
def test_announcements(form, line, announced):
    for hand in both_games(form, with_line(form, line)):
        assert hand.announcements == announced


def test_a_name_inside_an_announcement_does_not_spoil_it():
    text = with_line("pokerstars", "Ann, Cy split the $50 bounty for eliminating Bob")
    shares = read(text.replace("Cy", "50")).announcements
    assert [(share.name, share.amount) for share in shares] == [("Ann", 2500), ("50", 2500)]


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize(
    ("notice", "severity"), [("A new season starts", "note"), ("The jackpot is $900", "warning")]
)
def test_an_unknown_notice_is_named_and_costs_no_hand(form, notice, severity):
    text = with_line(form, notice)
    result = judge(text)
    assert (result.verdict, result.pot) == ("legal", judge(site_text(form)).pot)
    assert unknown(result) == [(severity, text.split("\n").index(notice) + 1)]


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_a_line_that_the_hand_needs_is_blamed(form):
    lines = site_text(form).split("\n")
    index = max(i for i, line in enumerate(lines) if re.search(r"[Bb]ets \D*2", line))
    lines[index] = re.sub(r"[Bb]ets", "now bets", lines[index])
    result = judge("\n".join(lines))
    assert (result.verdict, result.findings[0].line) == ("unreadable", index + 1)


def test_a_payout_that_is_not_understood_is_not_taken_for_rake():
    result = judge(edited(site_text("partypoker"), "Ann wins $13", "Ann takes $13"))
    assert result.verdict == "unreadable"


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("tag", ["[Lic. X7]", "(Fast lane)"])
@pytest.mark.parametrize("place", ["after the game", "after the header", "after a seat"])
def test_an_unknown_tag_is_named_and_costs_no_hand(form, tag, place):
    game = re.escape(GAMES[form][0])
    before = {
        "after the game": rf"{game}( +(Fixed |fixed )?[Ll]imit| +Normal)?\)?",
        "after the header": rf".*{game}.*",
        "after a seat": r"Seat[ +]2.*",
    }
    text = re.sub(before[place], rf"\g<0> {tag}", site_text(form), count=1)
    result, plain = judge(text), judge(site_text(form))
    assert (result.verdict, result.players, result.time) == ("legal", plain.players, plain.time)
    assert unknown(result) == [("note", text[: text.index(tag)].count("\n") + 1)]


def test_a_tag_with_money_warns_and_one_that_names_the_game_is_not_dropped():
    text = site_text("pokerstars")
    assert unknown(judge(edited(text, "60 in chips", "60 in chips, $4 bonus"))) == [("warning", 4)]
    assert judge(edited(text, "Stud Limit", "Stud Limit [Hi only]")).verdict == "unreadable"


@pytest.mark.parametrize(
    ("form", "line"),
    [("pokerstars", "Hand cancelled"), ("fulltilt", "Hand #7002 has been canceled")],
)
def test_a_cancelled_hand_is_skipped(form, line):
    text = site_text(form).partition("Seat 2")[0] + f"{line}\n*** SUMMARY ***\n"
    assert (judge(text).verdict, read(text).cancelled) == ("skipped", True)
    assert judge(with_line(form, f'Cy said, "{line}"')).verdict == "legal"


def test_every_real_frame_is_understood():
    folder = CORPUS.parent / "other-games"
    needs(folder.is_dir(), "the real hands of other games")
    sites = {form.removesuffix("_2016") for form in TEXT_FORMS}
    hands = list(histools.parse([folder / site for site in sites]))
    assert all(h.skipped and h.hand_id and h.time and h.other_name for h in hands)
    assert sum(not hand.seats for hand in hands) < 10 < sum(bool(h.announcements) for h in hands)
