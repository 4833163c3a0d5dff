"""Typed evenings in the words that people use when nobody has shown them a format."""

import pytest

from tests.formats.test_live import DEAL, HEADING, STEAL, STOLEN, faults, nets, one, replays

OPEN = f"{DEAL}Bob brings in, Cy folds, Ann completes"


def events(replay):
    return list(map(repr, replay.hand.events))


@pytest.mark.parametrize(
    "play",
    [
        "Ann was dealt a 9c, Bob caught the 2c, Cy had the Jd showing. Bob had to bring it in. "
        "Cy got out, Ann bumped it to 5 and Bob threw it away. Ann picked up the antes.",
        f"{DEAL}Bob in for 2, Cy is out, Ann completed the bet, Bob gave up. The pot went to Ann",
        f"{DEAL}Bob posted the bring-in, Cy dropped, Ann just completes, Bob lets it go\n"
        "Ann stole the antes and the bring-in",
        f"{STEAL}Bob owes Ann $3 and Cy 1 for the pizza. Dee still owes 5 to Cy.",
    ],
)
def test_a_hand(play):
    replay = one(play)
    assert (replay.verdict, faults(replay), nets(replay)) == ("legal", [], STOLEN)


@pytest.mark.parametrize(
    "heading",
    [
        "Friday night at Oak, 6 March 2026.\nWe played 5/10 stud with a 1 ante and a 2 bring-in.\n"
        "Ann, Bob and Cy each bought in for 100.\n",
        "Club: Oak\n6 March 2026\nThe game was stud. The stakes were 5/10, with an ante of 1. "
        "The bring-in was 2.\nPlayers were Ann, Bob and Cy. Everyone bought in for 100.\n",
        "Stud night at Oak on March 6, 2026\n5/10, 1 ante, 2 bring-in\n"
        "Buy-ins: Ann 100, Bob 100, Cy 100\n",
        HEADING.replace("Cy", "Cy (100 each)"),
        f"{HEADING}Ann bought in for 100. Bob and Cy both bought in for 100.\n",
    ],
)
def test_a_heading_in_sentences(heading):
    replay = one(STEAL, heading)
    hand = replay.hand
    assert (faults(replay), nets(replay)) == ([], STOLEN)
    assert (hand.table, str(hand.bare_date)) == ("Oak", "2026-03-06")
    assert [seat.stack for seat in hand.seats] == [10_000] * 3


def test_the_date_of_the_next_game_is_not_this_one():
    hand = one(STEAL, f"{HEADING}Next game on 13 March 2026\n").hand
    assert str(hand.bare_date) == "2026-03-06"


def test_a_debt_hides_no_action_beside_it():
    replay = one(f"{DEAL}Bob brings in and Cy owes Ann 5 and Cy folds, Ann completes, Bob folds")
    assert (faults(replay), nets(replay)) == ([], STOLEN)


def test_me_is_also_i():
    play = f"{DEAL}Bob brings in, Cy folds, I complete, Bob folds. I win".replace("Ann", "Me")
    assert nets(one(play, HEADING.replace("Ann", "Me")))["Me"] == 4


@pytest.mark.parametrize(
    "question", ["Bob?", "Bob to act.", "Bob's turn", "Action on Bob", "What should Bob do?"]
)
def test_a_closing_question_adds_nothing(question):
    asked, plain = one(f"{OPEN}. {question}"), one(OPEN)
    assert (asked.verdict, events(asked)) == ("unfinished", events(plain))


def test_a_question_to_the_wrong_player_is_a_mistake():
    assert "it is Bob's turn" in faults(one(f"{OPEN}. Cy to act"))[0][1]


def test_a_question_mark_is_still_a_missed_card():
    play = f"{OPEN}, Bob calls\nAnn Kd, Bob{{}}\nAnn bets, Bob folds"
    assert events(one(play.format("?"))) == events(one(play.format(" ??")))


@pytest.mark.parametrize(("ranks", "verdict"), [("7-4-3-2-A", "legal"), ("6-4-3-2-A", "illegal")])
def test_bare_ranks_are_a_low_in_razz(ranks, verdict):
    play = (
        "Ann 3c, Bob Kc, Cy Jd\nBob brings in, Cy folds, Ann calls\nAnn 4d, Bob Qh. All check\n"
        "Ann 7s, Bob Qs. All check\nAnn Td, Bob 9s. They both checked\nAll check\n"
        f"Ann turned over As 2s Kd for {ranks}, Bob mucked. Ann won"
    )
    replay = one(play, HEADING.replace("Stud", "Razz"))
    assert (not faults(replay)) == (verdict == "legal")


@pytest.mark.parametrize("words", ["Cy in trouble", "Cy cold 9c Jd 4", "Cy fold's ill"])
def test_no_word_is_offered_that_does_not_fit(words):
    (replay,) = replays(f"{HEADING}Hand 1\n{STEAL.replace('Cy folds', words)}")
    assert replay.verdict == "unreadable" and "Did you mean" not in faults(replay)[0][1]
