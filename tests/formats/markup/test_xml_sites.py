"""iPoker and Merge: their headings, their notices, and what they say twice."""

import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest

import histools
from histools.core.model import Announcement, BuyIn
from tests.conftest import site_text
from tests.handwriting import edited, faults, judge, nets

IPOKER, MERGE = site_text("ipoker"), site_text("merge")
NETS = {"Ann": Decimal("6.40"), "Bob": Decimal("-6.60"), "Cy": Decimal("-0.10")}
CY_FOLDS = '<action no="5" player="Cy" type="0" sum="$0" cards=""/>'
HOLDEM = """<description type="HORSE" stakes="Limit $1/$2"/>
<game id="70-2" starttime="2025/03/01 12:00:00 -0300" gametype="75" multigametype="2" seats="6"
 data="20250301|Elm|70|70-2|true">
<players>
<player seat="0" nickname="Ann" balance="$20" dealtin="true"/>
<player seat="1" nickname="Bob" balance="$20" dealtin="true"/>
<player seat="2" nickname="Cy" balance="$20" dealtin="true"/>
<player seat="3" nickname="Di" balance="$20" dealtin="false"/>
</players>
<round id="BLINDS">
<event type="SMALL_BLIND" player="0" amount="0.50"/>
<event type="BIG_BLIND" player="1" amount="1"/>
<event type="RETURN_BLIND" player="2" amount="1.50"/>
</round>
<round id="PREFLOP">
<event type="RAISE" player="2" amount="2"/>
<event type="FOLD" player="0"/>
<event type="CALL" player="1" amount="1"/>
<cards type="HOLE" cards="Ah,Kd" player="1"/>
</round>
<round id="POSTFLOP">
<event type="BET" player="1" amount="1"/>
<event type="FOLD" player="2"/>
</round>
<round id="END_OF_FOLDED_GAME"><winner amount="5.80" potnumber="1" player="1"/></round>
</game>
"""


def read(text):
    (hand,) = histools.parse(text=text)
    return hand


def heading(*elements, text=IPOKER):
    return edited(text, "<nickname>", "".join(elements) + "<nickname>")


def is_the_same_hand(text):
    return faults(text) == [] and nets(judge(text)) == NETS


@pytest.mark.parametrize(
    ("money", "tags", "currency"),
    [
        (r"RSD\1", "<currency>RSD</currency>", "RSD"),
        (r"\1kr", "<currency>SEK</currency>", "SEK"),
        (r"\1€", "<currency>GBP</currency>", "EUR"),
        (r"$\1", "<tablecurrency>CAD</tablecurrency>", "CAD"),
    ],
)
def test_ipoker_takes_the_tables_currency_before_the_accounts(money, tags, currency):
    text = heading(tags, text=re.sub(r"\$([\d.]+)", money, IPOKER))
    assert is_the_same_hand(text) and read(text).currency == currency


@pytest.mark.parametrize(
    ("title", "small", "ante"),
    [
        ("Limit $1.00/$2.00 Ante $0.10", 100, 10),
        ("LZ $1/$2 Ante $0.00", 100, None),
        ("L 1 000€/2 000€", 100_000, None),
    ],
)
def test_ipoker_stakes(title, small, ante):
    hand = read(edited(IPOKER, "L $1/$2", title))
    assert (hand.game, hand.stakes.small, hand.stakes.ante) == ("stud", small, ante)


@pytest.mark.parametrize("amount", ["$1", "$1.50"], ids=["increase", "added"])
def test_ipokers_other_raise(amount):
    assert is_the_same_hand(edited(IPOKER, 'type="23" sum="$2"', f'type="6" sum="{amount}"'))


@pytest.mark.parametrize(
    ("tag", "win"),
    [
        ("<client_version>21.1.1.9</client_version>", "$13"),
        (
            "<client_version>19.1</client_version><uncalled_bet_enabled>true</uncalled_bet_enabled>",
            "$13",
        ),
        ("<client_version>17.2</client_version>", "$13.50"),
    ],
)
def test_later_ipoker_clients_leave_the_uncalled_bet_out_of_the_win(tag, win):
    assert is_the_same_hand(heading(tag, text=edited(IPOKER, "$13.50", win)))


@pytest.mark.parametrize(("bet", "agrees"), [("$7.20", True), ("$7.30", False), ("$6.60", False)])
def test_an_ipoker_bet_must_agree_but_may_count_a_raisers_ante_twice(bet, agrees):
    assert faults(edited(IPOKER, "$7.10", bet)) == ([] if agrees else ["payout/summary-differs?"])


def test_an_ipoker_player_may_ante_and_then_sit_out():
    text = edited(IPOKER, CY_FOLDS, CY_FOLDS.replace('"0"', '"9"'))
    assert is_the_same_hand(re.sub(r'<cards[^>]*"Cy">.*</cards>', "", text))
    assert judge(text).verdict == "illegal"


def test_an_ipoker_game_needs_no_end_tag_once_it_is_played_out():
    assert is_the_same_hand(IPOKER[: IPOKER.index("</game>")])
    assert faults(IPOKER[: IPOKER.index('<round no="6">')]) == ["syntax/cut-short"]


@pytest.mark.parametrize(
    ("price", "buy_in"),
    [
        ("<buyin>$4+$0.40</buyin>", BuyIn(440, "USD", 40)),
        (
            "<buyin>€2</buyin><totalbuyin>Join[ €1,80 + €0,20 ABC ]</totalbuyin>",
            BuyIn(200, "EUR", 20),
        ),
        ("<buyin>Pts 30.00+Pts 0.00</buyin>", BuyIn(3000, "points", 0)),
        ("<buyin>Ticket</buyin><totalbuyin>$0</totalbuyin>", BuyIn(0, "USD")),
        ("<buyin>Ticket</buyin>", None),
    ],
)
def test_ipoker_tournament_facts(price, buy_in):
    text = edited(IPOKER, "Fixture, 2", "Night Stud, 12345678")
    text = edited(text, 'name="Bob"', 'name="Bob" rebuy="1" addon="0"')
    facts = "<tournamentname>Night Stud</tournamentname><place>2</place><win>$9</win>"
    hand = read(heading(facts, price, "<tablesize>8</tablesize>", text=text))
    assert (hand.tournament_id, hand.tournament_name) == ("12345678", "Night Stud")
    assert (hand.buy_in, hand.table_size, hand.currency) == (buy_in, 8, "chips")
    finish = Announcement("finish", "Ann", 900, "USD", place=2)
    assert hand.announcements == [finish, Announcement("rebuy", "Bob")]


def test_another_ipoker_game_keeps_its_frame():
    hand = read(edited(IPOKER, "7 Card Stud L", "Omaha PL"))
    assert (hand.skipped, hand.other_name, hand.currency) == (True, "Omaha PL", "USD")
    assert (len(hand.seats), hand.hero) == (3, 0)


@pytest.mark.parametrize(
    "text",
    [
        edited(IPOKER, "7 Card Stud L", "L"),
        edited(MERGE, 'gametype="39"', 'gametype="75" multigametype="99"'),
    ],
)
def test_stud_under_an_unknown_name_is_not_skipped(text):
    assert faults(text) == ["syntax/bad-line"]


@pytest.mark.parametrize(
    ("text", "element", "expected"),
    [
        (IPOKER, '<action no="0" player="Zed" type="44" sum="$0" cards="[cards]"/>', "note"),
        (IPOKER, '<action no="0" player="Cy" type="44" sum="$3"/>', "warning"),
        (IPOKER, '<action no="0" player="Zed" type="8" sum="$0"/>', None),
        (IPOKER, "<emote/>", "note"),
        (MERGE, '<event type="TIME_BANK" player="9"/>', "note"),
        (MERGE, '<jackpot amount="0.25"/>', "warning"),
        (MERGE, '<event type="DISCONNECTED" player="1"/>', None),
        (MERGE, '<event type="ALL_IN" player="1" amount="0.00"/>', None),
    ],
)
def test_an_unknown_element_does_not_cost_a_complete_hand(text, element, expected):
    result = judge(edited(text, "</round>", f"{element}</round>"))
    named = [f.severity for f in result.findings if f.code == "syntax/unknown-line"]
    assert (result.verdict, nets(result), named) == ("legal", NETS, [expected] if expected else [])


@pytest.mark.parametrize(("text", "old"), [(IPOKER, 'type="23"'), (MERGE, 'type="RAISE"')])
def test_a_hand_that_needs_the_unknown_action_is_unreadable(text, old):
    assert faults(edited(text, old, 'type="44"')) == ["syntax/bad-line"]


@pytest.mark.parametrize(("code", "game"), [(38, "stud"), (42, "stud8"), (46, "razz")])
def test_merges_mixed_game_codes(code, game):
    text = edited(MERGE, 'gametype="39"', f'gametype="50" multigametype="{code}"')
    hand = read(edited(text, "7-Stud", "HORSE"))
    assert (hand.game, hand.mixed, hand.stud_in_mix) == (game, True, True)


def test_merge_tournament_facts():
    facts = 'stakes="Limit Level 3 Ante 0.10, Blinds 1/2" buyIn="20.00" bounty="0.00" seats="8"'
    text = edited(MERGE, "realmoney", f"{facts} realmoney").replace("|false", "|true")
    hand = read(edited(text, "Fixture", "$22 Stud - $500 Gtd (7010-1)"))
    assert (hand.tournament_id, hand.tournament_name) == ("7010", "$22 Stud - $500 Gtd")
    assert (hand.level, hand.stakes.ante, hand.table_size) == (3, 10, 8)
    assert (hand.buy_in, read(text).buy_in) == (BuyIn(2200, "USD", 200), None)


@pytest.mark.parametrize(
    ("old", "true", "false", "code"),
    [
        ('cards="Ah,Ad,9c"', 'hand="Pair of Aces"', 'hand="Ace High"', "cards/wrong-words"),
        (
            'cards="Ah,Ad,9c"',
            'hand="Pair of Aces - Lo (A)"',
            'hand="Nine High - Lo (A)"',
            "cards/wrong-words",
        ),
        ('amount="13.00"', 'hand="Pair of Aces"', 'hand="Pair of Kings"', "cards/wrong-words"),
    ],
)
def test_merges_words_must_be_true(old, true, false, code):
    assert faults(edited(MERGE, old, f"{old} {true}")) == []
    assert faults(edited(MERGE, old, f"{old} {false}")) == [f"{code}?"]


def test_merges_repeated_cards_must_agree():
    fifth, repeated = (
        '<round id="FIFTH_STREET">',
        '<cards type="DRAW_DRAWN_CARDS" player="2" cards=",,{}"/>',
    )
    assert faults(edited(MERGE, fifth, fifth + repeated.format("Jd"))) == []
    assert faults(edited(MERGE, fifth, fifth + repeated.format("Jc"))) == ["cards/summary-differs?"]


def test_in_2010_a_merge_raise_gave_what_it_added():
    text = re.sub(r'(type="RAISE".*)2.00', r"\g<1>1.50", MERGE.replace("|", ":"))
    assert is_the_same_hand(text) and read(text).table == "Fixture"


def test_another_merge_game_has_its_nets():
    hand = read(HOLDEM)
    assert (hand.other_name, hand.other_nets) == ("Limit Holdem", {0: -50, 1: 280, 2: -250})
    assert (hand.tournament, hand.currency, hand.stud_in_mix, hand.hero) == (False, "USD", True, 1)
    assert (hand.time, len(hand.seats)) == (datetime(2025, 3, 1, 15, tzinfo=UTC), 4)


def test_a_merge_tournament_gives_stacks_less_the_blinds():
    in_tournament = read(edited(HOLDEM, "Elm|70|", "Elm|70-1|"))
    seats = zip(in_tournament.seats, read(HOLDEM).seats, strict=True)
    assert [one.stack - other.stack for one, other in seats] == [50, 100, 0, 0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5.80", "6.10"),
        ("5.80", "3"),
        ('"CALL"', '"STRADDLE"'),
        ('"CALL" player="1"', '"CALL" player="7"'),
        ('"CALL" player="1"', '"CALL" player="0"'),
    ],
)
def test_another_merge_game_has_no_nets_unless_they_balance(old, new):
    hand = read(edited(HOLDEM, old, new))
    assert (hand.skipped, hand.other_nets) == (True, {})


def test_a_cancelled_merge_hand_is_skipped():
    text = MERGE[: MERGE.index('<round id="BRING_IN"')] + '<round id="GAME_CANCELLED"/></game>'
    assert (judge(text).verdict, read(text).cancelled) == ("skipped", True)
