"""Entering a live hand by clicking, and saving it into an evening."""

from random import Random

import pytest

from histools.core.cards import HIDDEN, card
from histools.core.errors import HistoolsError
from histools.practice.entry import Entry
from histools.practice.evenings import Evenings
from histools.practice.transcript import refereed
from histools.store.store import Store
from tests.conftest import run
from tests.practice.clicking import (
    any_seating,
    check_with_the_referee,
    click,
    entered,
    entry_of,
    judged,
    seating,
)

STEAL = "As Kd 9c 2c Jd bring-in fold complete fold"
TO_THE_END = "As Kd 9c 2c Jd bring-in fold call" + " {} {} check check" * 3 + " Ac check check"
SHOWDOWN = TO_THE_END.format("Kh", "3d", "4h", "5s", "8d", "7h")


@pytest.mark.slow
def test_entered_hands_pass_the_referee():
    random = Random(1)
    seatings = [any_seating(random) for _ in range(24)]
    # Most are short, as at a real table. The long ones have the side pots and the showdowns.
    for number in range(1_200):
        is_long = number < 60
        seated = random.choice([each for each in seatings if is_long or len(each.names) < 4])
        entry = entered(random, seated, (0, 0.3) if is_long else (6,))
        check_with_the_referee(entry.hand, seated.you, seated.counts)


def test_a_hand_is_written_as_one_would_type_it():
    entry = entry_of(SHOWDOWN + " 2d 2h 2s")
    assert entry.text.splitlines() == [
        "Me (As Kd) 9c, Ann 2c, Mary Lou Jd",
        "Ann brings in for 3, Mary Lou folds, Me calls",
        *("4th: Me Kh, Ann 3d", "Me checks, Ann checks", "5th: Me 4h, Ann 5s"),
        *("Me checks, Ann checks", "6th: Me 8d, Ann 7h", "Me checks, Ann checks"),
        *("River: Me holds Ac", "Me checks, Ann checks"),
        *("Me shows As Kd Ac", "Ann shows 2d 2h 2s", "Ann wins 9"),
    ]


def test_without_up_cards_it_asks_who_is_first():
    entry = entry_of("As Kd 9c rest")
    assert entry.need[:2] == ("opener", (0, 1, 2))
    entry.open_with(2)
    assert entry.need[:2] == ("action", (2,))


def test_a_card_is_filled_in_later_unless_the_play_rules_it_out():
    entry = entry_of("As Kd 9c 3c ??")
    entry.open_with(1)
    click(entry, "bring-in", "fold")
    with pytest.raises(HistoolsError, match="With 2d there, 3rd street could not have been bet"):
        entry.change((2, 2), card("2d"))
    with pytest.raises(HistoolsError, match="As has been dealt already"):
        entry.change((2, 2), card("As"))
    entry.change((2, 2), card("Qd"))
    assert "Mary Lou Qd" in entry.text


def test_every_click_can_be_undone():
    entry = entry_of(STEAL)
    for _ in STEAL.split():
        entry.undo()
    assert entry == Entry.of(seating())


def test_an_all_in_tells_a_stack_that_was_not_counted():
    entry = entry_of("As Kd 9c 2c Jd bring-in complete")
    with pytest.raises(HistoolsError, match="limits do not let"):
        entry.go_all_in(2_500)
    entry.go_all_in(700)
    assert entry.text.endswith("Me is all in for 7")
    assert judged(entry.hand).hand.seats[0].stack == 800


def test_a_winner_is_named_where_cards_were_not_noted_but_not_against_the_cards():
    entry = entry_of(SHOWDOWN + " ??")
    assert entry.need[:2] == ("winner", (0, 1))
    entry.award((1,))
    assert entry.text.endswith("Ann shows\nAnn wins 9")

    three = "As Kd 9c 2c Jd bring-in call call" + " {} {} {} check check check" * 3
    three = three.format("Kh", "3d", "3c", "4h", "5s", "6c", "8d", "7h", "Tc")
    entry = entry_of(three + " Ac check check check 2d 2h 2s ??")
    assert entry.need[:2] == ("winner", (1, 2))
    with pytest.raises(HistoolsError, match="known do not allow that"):
        entry.award((0,))


def test_a_rake_comes_out_of_the_pot():
    entry = entry_of(STEAL)
    entry.take_rake(100)
    assert entry.text.endswith("Rake 1\nMe wins 8")
    check_with_the_referee(entry.hand)


def test_advice_needs_the_players_cards_and_says_what_it_drew():
    entry = entry_of("As Ad Ah 2c ??")
    entry.open_with(1)
    with pytest.raises(HistoolsError, match="needs this player's down cards"):
        entry.ask_advice(Random(1))
    click(entry, "bring-in", "fold").ask_advice(Random(1))
    assert entry.advice.best != "fold" and "1 unknown dead card" in entry.advice.why
    assert entry.hand.cards[2] == (HIDDEN,) * 3


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"names": ["Ann"]}, "2 to 8 players"),
        ({"names": ["Ann", "ann"]}, "at the table already"),
        ({"names": ["Ann", "Bob #2 // x"]}, "names"),
        ({"stacks": ["lots"]}, "stack of Me cannot be 'lots'"),
        ({"stacks": ["0"]}, "needs chips"),
        ({"bring_in": "10"}, "less than the small bet"),
        ({"big": "5"}, "big bet that is no smaller"),
        ({"day": "Friday"}, "Give the day"),
        ({"club": " "}, "Name the club"),
    ],
)
def test_a_table_that_cannot_be_written_is_refused_before_the_deal(changes, cause):
    with pytest.raises(HistoolsError, match=cause):
        seating(**changes)


def test_an_evening_restates_only_what_changed(store):
    evenings, play = Evenings(store), entry_of(STEAL).text
    tables = seating(stacks=["50"]), seating(), seating(game="stud8"), seating(["Me", "Ann"])
    saved = [evenings.add(each, play, Store(store)) for each in tables]
    assert [each[1:3] for each in saved] == [*((n, "legal") for n in (1, 2, 3)), (4, "unreadable")]
    text = evenings.read("2026-03-06-oak.txt")
    assert [text.count(word) for word in ("Club:", "Game:", "Players:")] == [2, 3, 2]
    assert [each.hand.game for each in refereed(text)] == ["stud", "stud", "stud8", "stud"]


def test_a_disputed_hand_is_saved_as_typed(store):
    play = "Me 9c, Ann 2c, Mary Lou Jd\nAnn brings in, Mary Lou raises to 25, the others fold"
    saved = Evenings(store).add(seating(), play + "\nMary Lou wins", Store(store))
    assert saved.verdict == "illegal" and "25" in saved.fault


def test_an_evening_that_was_typed_elsewhere_keeps_its_hands(store, save):
    play = entry_of(STEAL).text
    run("import", save("\n".join([*seating().lines, "Hand 1", play])))
    assert Evenings(store).add(seating(), play, Store(store)).number == 2


def test_an_edit_never_overwrites_one_made_meanwhile(store):
    evenings = Evenings(store)
    name = evenings.add(seating(), entry_of(STEAL).text, Store(store)).file
    seen = evenings.read(name)
    evenings.revise(name, seen, seen + "# Ann was late")
    with pytest.raises(HistoolsError, match="has changed since"):
        evenings.revise(name, seen, "")
    with pytest.raises(HistoolsError, match="No evening of that name"):
        evenings.read("../notes.sqlite")
    assert "Ann was late" in evenings.read(name)
