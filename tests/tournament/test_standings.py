"""What hands state about a tournament, and how records combine."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from histools.core.model import Announcement, BuyIn, Hand, Seat
from histools.tournament import combine, stated_in
from tests.conftest import CORPUS, needs
from tests.formats.summaries import FULL_TILT, STARS, WINAMAX, assert_has, records

START = datetime(2021, 7, 3, 18, 5, tzinfo=UTC)
CLOSING = STARS[STARS.index("You finished") :]
UNFINISHED = (
    STARS[: STARS.index("Tournament finished")].replace("4 players", "3 players")
    + "  1: Ann (Peru), still playing\n  2: Bob (Norway), still playing\n  3: Cy (Ghana),\n"
)


def hand(number, *announcements, **fields):
    stated = {
        "hand_id": str(number),
        "game": "razz",
        "tournament_id": "9001",
        "buy_in": BuyIn(1100, "USD", 100),
        "time": START + timedelta(minutes=number),
        "seats": [Seat(1, "Ann", 500), Seat(2, "Bob", 500)],
        "hero": 0,
        "announcements": list(announcements),
    }
    return stated_in(Hand("pokerstars", "f", 1, "", **stated | fields))


def finish(place, amount=None, currency="USD", **more):
    return Announcement("finish", "Ann", amount, amount and currency, place, **more)


BOUNTY = Announcement("bounty", "Ann", 200, "USD")
REBUY = Announcement("rebuy", "Ann", 1000, "USD")


def only(*groups):
    (result,) = combine(record for group in groups for record in group)
    return result


@pytest.fixture
def summary(save):
    return lambda text: records(save(text))


def test_the_entry_is_alike_in_every_hand_but_for_its_time():
    (first,), (second, _) = hand(1), hand(2, BOUNTY)
    assert first != second and first._replace(time=None) == second._replace(time=None)


def test_only_the_hero_of_a_tournament_hand_has_records():
    assert hand(1, tournament_id=None) == hand(1, hero=None) == []
    others = [BOUNTY._replace(name="Bob"), Announcement("top-up", "Ann", chips=5)]
    assert hand(1, *others) == hand(1)


def test_hands_alone_give_a_result():
    add_on = Announcement("add-on", "Ann", 500, "USD")
    hands = [hand(1, REBUY, REBUY), hand(2, REBUY, add_on), hand(3, BOUNTY, BOUNTY)]
    found = only(*hands, hand(4, BOUNTY, finish(2, 9000)))
    assert_has(found, player="Ann", rebuys=3, add_ons=1, cost=4600, bounties=600, prize=9000)
    assert_has(found, place=2, net=5000, has_summary=False, time=START + timedelta(minutes=1))


@pytest.mark.parametrize(
    ("announcements", "fields"),
    [
        ([], {"place": None, "prize": None, "bounties": None, "cost": 1100, "net": None}),
        ([finish(7)], {"prize": 0, "net": -1100, "in_the_money": False}),
        ([finish(1)], {"prize": None, "finished": True}),
        ([finish(3), finish(None, 2000)], {"place": 3, "prize": 2000, "entries": 1}),
        ([finish(3), finish(None, 2000)] * 2, {"place": 3, "prize": 2000, "entries": 1}),
        ([finish(1, in_kind="a seat")], {"prize": 0, "net": -1100, "in_the_money": True}),
        ([finish(2, 5000, "points")], {"prize": 0, "prize_in_kind": "50 points"}),
        ([finish(2, 5000, "EUR")], {"prize": 5000, "prize_currency": "EUR", "net": None}),
        ([finish(7), REBUY._replace(amount=None)], {"rebuys": 1, "cost": None, "net": None}),
        ([finish(7), REBUY._replace(currency="points")], {"cost": None}),
    ],
)
def test_how_a_hand_ends_a_tournament(announcements, fields):
    assert_has(only(hand(1, *announcements)), **fields)


def test_points_are_never_a_loss_and_a_freeroll_costs_nothing():
    assert_has(only(hand(1, finish(7), buy_in=BuyIn(5000, "points"))), cost=5000, net=None)
    freeroll = {"buy_in": BuyIn(0, "points")}
    assert_has(only(hand(1, finish(7), **freeroll)), cost=0, net=0)
    assert_has(only(hand(1, REBUY, finish(2, 3000), **freeroll)), currency="USD", net=2000)


def test_each_finish_is_an_entry():
    found = only(hand(1, finish(None)), hand(2, finish(None)), hand(3, finish(2, 5000)))
    assert_has(found, entries=3, cost=3300, place=2, net=1700)


def test_a_mixed_tournament_has_stud_whichever_of_its_hands_are_there():
    holdem = {"game": None, "other_name": "Hold'em"}
    assert not only(hand(1, **holdem)).has_stud
    assert only(hand(1, **holdem, stud_in_mix=True)).has_stud
    assert_has(only(hand(1, **holdem), hand(2)), has_stud=True, game="Hold'em, Razz")


def test_a_summary_outranks_the_hands_and_nothing_counts_twice(summary):
    stated = summary(STARS + "You made 1 rebuys and 0 addons for a total of USD 10.00.")
    found = only(stated, hand(1, REBUY), hand(2, finish(3, 999)))
    assert found == only(stated)
    assert_has(found, place=2, prize=1400, rebuys=1, cost=2100)


def test_hands_give_the_bounties_that_a_summary_leaves_out(summary):
    knockout = summary(STARS.replace("$10.00/", "$8.00/$2.00/"))
    assert_has(only(knockout, hand(1, BOUNTY), hand(2, BOUNTY)), bounties=400, net=700)
    assert_has(only(knockout, hand(2, finish(2, 1400))), bounties=0, net=300)
    assert_has(only(knockout, hand(1)), bounties=None, net=None)


def test_a_later_summary_completes_an_earlier_one(summary):
    assert_has(only(summary(UNFINISHED)), player=None, place=None, entrants=3, finished=False)
    assert only(summary(UNFINISHED), summary(STARS)) == only(summary(STARS))
    waiting = WINAMAX[: WINAMAX.index("3rd")] + "... place\n"
    assert only(summary(waiting), summary(WINAMAX)) == only(summary(WINAMAX))


def test_a_place_that_late_entries_moved_is_the_later_one(summary):
    early = summary(UNFINISHED + "You finished in 3rd place.")
    late = summary(STARS.replace("3: Cy", "4: Cy").replace("4: Di", "3: Di").replace(CLOSING, ""))
    assert_has(only(early, late), player="Cy", place=4, entrants=4, entries=1, cost=1100)


def test_hands_complete_a_summary_that_was_written_too_soon(summary):
    found = only(summary(UNFINISHED), hand(9, REBUY, finish(2, 1400)))
    assert_has(found, player="Ann", entrants=3, place=2, prize=1400, cost=2100)


def test_hands_tell_whose_standing_counts(summary):
    assert_has(only(summary(STARS.replace(CLOSING, "")), hand(1)), player="Ann", place=2, net=300)


def test_two_owners_of_one_tournament_stay_apart(summary):
    both = combine(
        summary(STARS) + summary(STARS.replace("in 2nd", "in 1st")) + summary(UNFINISHED)
    )
    assert [(result.player, result.net) for result in both] == [("Ann", 300), ("Bob", 1500)]


def test_neither_order_nor_copies_matter(summary):
    pool = summary(STARS + UNFINISHED + FULL_TILT + WINAMAX + WINAMAX.replace("3rd", "9th"))
    pool += hand(1, REBUY) + hand(1, REBUY, time=None) + hand(2, BOUNTY, finish(3), hero=0)
    pool += hand(3, finish(2, 1400), game="stud") + hand(3, hero=1)
    random = Random(3)
    for _ in range(200):
        some = random.sample(pool, random.randrange(len(pool)))
        again = some + some[::2]
        random.shuffle(again)
        assert combine(again) == combine(some)


def test_real_hands_and_summaries_of_one_tournament_agree():
    folders = [CORPUS.parent / name / "pokerstars" for name in ("tournaments", "other-games")]
    needs(all(folder.is_dir() for folder in folders), "the real summaries and other games")
    stated, played = (records(folder) for folder in folders)
    finishes = [record for record in played if record.kind == "finish"]
    entries = [record for record in played if record.kind == "entry"]
    by_summary = {(r.tournament_id, r.player): r for r in combine(stated + entries) if r.place}
    both = [(r, by_summary[key]) for r in finishes if (key := r[1:3]) in by_summary]
    assert len(both) >= 4
    for announced, found in both:
        assert_has(found, place=announced.place, prize=announced.prize, buy_in=announced.buy_in)
