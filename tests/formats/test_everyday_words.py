"""Typed evenings in the words that people use when nobody has shown them a format."""

import pytest

from histools.core.cards import spell
from histools.core.events import Deal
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
        HEADING.replace("Players: Ann, Bob, Cy", "Ann, Bob and Cy each bought 100 in chips."),
        "Stud game 6 March 2026 @ Oak\n5/10, ante 1, bring-in 2\nAnn, Bob, Cy. 100 apiece.\n",
        HEADING.replace("Cy", "Cy (we all bought in for 100)"),
        "Last Friday, 6 March 2026, we played stud at Oak. It was a five/ten game with a 1 ante "
        "and a 2 bring-in. Ann, Bob and Cy all started on 100.\n",
        "Stud at Oak - 2026-03-06\n5/10, everyone antes 1, bring-in 2\nAnn 100\nBob 100\nCy 100\n",
        "Stud at Oak - 2026-03-06\n5/10, ante 1, bring-in 2\nAnn 100 / Bob 100 / Cy 100\n",
        f"{HEADING}Ann bought in for 100. Bob and Cy both bought in for 100.\n",
    ],
)
def test_a_heading_in_sentences(heading):
    replay = one(STEAL, heading)
    hand = replay.hand
    assert (faults(replay), nets(replay)) == ([], STOLEN)
    assert (hand.table, str(hand.bare_date)) == ("Oak", "2026-03-06")
    assert [seat.stack for seat in hand.seats] == [10_000] * 3


def test_a_player_who_is_only_ever_among_the_others_is_seated():
    heading = HEADING.replace("Players: Ann, Bob, Cy", "Ann, Bob, Cy and I played.")
    replay = one("Bob brings in, Cy raises, I fold and the others fold", heading)
    assert nets(replay) == {"Ann": -1, "Bob": -3, "Cy": 5, "Me": -1}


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


# Each way to tell a hand is held against the plainest one.

THIRD = f"{OPEN}, Bob calls\n"
FOURTH = f"{THIRD}4th: Ann bets, Bob calls\n"
CALLED_DOWN = (
    f"{FOURTH}5th: Ann bets, Bob calls\n6th: Ann bets, Bob calls\n7th: Ann bets, Bob calls\n"
)
CHECKED_DOWN = THIRD + "".join(f"{n}th: Ann checks, Bob checks\n" for n in range(4, 8))
FOLDS_ON_FIFTH = f"{FOURTH}5th: Ann bets, Bob folds"
SHOWN = f"{CALLED_DOWN}Ann shows a flush. Ann wins"


def reading(play, heading=HEADING):
    replay = one(play, heading)
    steps = [(step.street, step.seat, step.action, step.added) for step in replay.steps]
    return replay.verdict, faults(replay), steps, nets(replay)


@pytest.mark.parametrize(
    ("plain", "told"),
    [
        (STEAL, f"{DEAL}Bob brings in with the 2c, Ann completes and everybody else folds"),
        (STEAL, f"{DEAL}Bob brings in\nAnn raises\nThe others fold"),
        (STEAL, f"{DEAL}Bob was low and brought it in. Cy folded. Ann raised and took it down"),
        (STEAL, f"{DEAL}Bob brings in, Cy f. Ann steals it with a raise"),
        (STEAL, f"{DEAL}Bob brings in, all fold except Ann who completes, Bob mucks. Nice hand!"),
        (STEAL, "Ann shows a 9, Bob the deuce, Cy J. Bob has the low card so he brings it in. "
         "Cy sadly folds his hand, Ann makes it five to go, Bob f"),
        (STEAL, "Bob had the low card, the 2c. He brought it in, Ann raised and got no callers"),
        (STEAL, f"{DEAL}Bob brings in, Ann completes, the rest of the table folds"),
        (STEAL, "A 9c, B 2c, C Jd\nB brings in, C f, A completes, B folds. Pot to A"),
        (STEAL, f"{DEAL}Bob is low. It folds to Ann, who raises and steals the antes"),
        (STEAL, f"{DEAL}Bob brings in, Cy quits, Ann comes in for 5, Bob sighs, says he is beat "
         "and ditches his cards"),
        (STEAL, f"{DEAL}Bob brings in, Ann raises. The table folds."),
        (FOLDS_ON_FIFTH, f"{FOURTH}Ann bets, Bob folds on 5th"),
        (FOLDS_ON_FIFTH, f"{THIRD}Bob calls 4th and folds 5th"),
        (FOLDS_ON_FIFTH, f"{THIRD}Ann bets 4th and 5th, Bob calls 4th, then folds to a bet on 5th"),
        (FOLDS_ON_FIFTH, f"{DEAL}Bob brings in, Ann completes, everyone but Bob folds\n"
         "Ann takes a stab on 4th and gets one caller. 5th: Ann keeps betting, Bob can't call"),
        (SHOWN, f"{THIRD}4th & 5th: Ann bets, Bob calls. 6th: same. On the end Ann bets and Bob "
         "looks her up. Ann wins with a flush against Bob's two pair"),
        (SHOWN, f"{THIRD}Bob calls to the river and loses to a flush"),
        (f"{THIRD}4th: Ann checks, Bob bets, Ann calls\n5th: Bob bets, Ann folds",
         f"{THIRD}Ann checked and called on fourth, then folded on fifth"),
        (f"{THIRD}Ann Kd, Bob 3h\nAnn bets, Bob raises, Ann folds",
         f"{THIRD}Ann Kd, Bob 3h\nbet, raise, fold"),
        (f"{DEAL}Bob brings in, Cy completes, Ann folds, Bob calls\n4th: Cy bets, Bob folds",
         f"{DEAL}Bob brings in, Cy completes, the others fold, Bob calls\n4th: Cy bets, Bob folds"),
        (FOLDS_ON_FIFTH, f"{THIRD}Ann bet fourth and he called. "
         "On the next card Bob folded when Ann bet."),
        (FOLDS_ON_FIFTH, f"{DEAL}Bob brings in, Cy folds, Ann completes, call. "
         "4th: Ann bets and is called. 5th: Ann bets, fold"),
        (SHOWN, f"{CALLED_DOWN}Ann shows a flush and wins"),
        (SHOWN, f"{THIRD}Ann bets all the way and Bob calls. Ann's flush beats Bob's two pair"),
        (SHOWN, f"{THIRD}Ann bet 4th, 5th and 6th and Bob called. "
         "On the river Ann bet, Bob paid her off and lost."),
        (f"{CHECKED_DOWN}Bob wins",
         f"{THIRD}They checked it down. Bob's kings were good. Bob got the pot"),
        (f"{THIRD}4th: Ann checks, Bob bets, Ann folds",
         f"{THIRD}Ann check-folds on fourth street"),
        (f"{DEAL}Bob brings in, Cy completes, Ann folds, Bob calls\n4th: Cy bets, Bob folds",
         f"{DEAL}Bob brings in, Cy completes and only Bob calls\n4th: Cy bets, Bob folds"),
        (f"{DEAL}Bob brings in, Cy calls, Ann calls\n4th: Cy bets, Ann folds, Bob folds",
         f"{DEAL}Bob brings in, Ann and Cy call\n4th: Cy bets, Ann folds and so does Bob"),
    ],
)  # fmt: skip
def test_prose_is_read_as_the_plain_hand(plain, told):
    assert reading(told) == reading(plain) and reading(plain)[:2] == ("legal", [])


@pytest.mark.parametrize(
    "ending",
    [
        "They split the pot",
        "Ann wins, tied with Bob",
        "Chop",
        "High: Ann. Low: Bob",
        "Ann takes the high and Bob the low",
    ],
)
def test_a_split_in_many_words(ending):
    heading = HEADING.replace("Stud", "Stud hi-lo (8 or better)").replace("5/10", "$5/$10")
    assert reading(CHECKED_DOWN + ending, heading)[3] == {"Ann": 0.5, "Bob": 0.5, "Cy": -1}


@pytest.mark.parametrize(
    "play",
    [
        f"{OPEN}, Bob almost calls",
        f"{OPEN}, Bob doesn't fold",
        f"{OPEN}, Bob steps out",
        f"{DEAL}Bob brings in, Cy and Dee fold",
        f"{DEAL}Bob brings in, Dee and Cy fold",
        f"{DEAL}Bob brings in, he folds",
        f"{DEAL}Bob brings in, call",
        f"{DEAL}Bob brings in with the 3d",
        f"{THIRD}4th: Ann bets, Bob folds on 6th",
        f"{THIRD}4th: Ann bets big, Bob folds",
        f"{THIRD}Bob calls 4th and folds 6th",
        f"{THIRD}Ann bets 4th and 6th, Bob calls",
        f"{THIRD}4th: Ann bets, folds",
        f"{THIRD}4th: bet, fold",
        f"{THIRD}4th: Bob calls",
        f"{DEAL}Bob brings in, Cy calls, Ann calls\nBob calls 4th",
        f"{DEAL}Bob brings in and gets one caller",
        f"{THIRD}4th: Ann bets, Bob folds, wins 17",
        f"{CHECKED_DOWN}Ann wins. Bob pockets half",
        f"{CHECKED_DOWN}Ann wins. Bob was given his money back",
    ],
)
def test_what_could_mean_something_else_is_refused(play):
    assert one(play).verdict == "unreadable"


def test_an_action_that_goes_without_saying_is_said_back():
    notes = [finding.message for finding in one(f"{THIRD}Bob folds on 4th").findings]
    assert "Ann is taken to have bet on 4th street" in notes


def test_an_initial_that_is_a_rank_takes_its_own_card():
    heading = HEADING.replace("Bob, Cy", "Kay, Jean-Luc")
    told = "Ann K, K 2c, JL Jd\nK brings in, J folds, Ann completes, K folds"
    plain = STEAL.replace("9c", "??").replace("Bob", "Kay").replace("Cy", "Jean-Luc")
    assert reading(told, heading) == reading(plain, heading)
    deals = (event for _, event in one(told, heading).hand.events if isinstance(event, Deal))
    assert [spell(deal.cards[-1:]) for deal in deals] == ["??", "2c", "Jd"]


@pytest.mark.parametrize(
    ("players", "told", "cause"),
    [
        ("Ann, Bob, Bea", "B brings in", "B could be Bob or Bea"),
        ("Ann, Bob, Ian", "Bob brings in, I fold", "I is not at the table"),
    ],
)
def test_an_initial_that_may_be_another_is_refused(players, told, cause):
    assert cause in faults(one(told, HEADING.replace("Ann, Bob, Cy", players)))[0][1]


@pytest.mark.parametrize("opening", ["1) ", "#1 ", "No. 1\n", "In the first hand "])
def test_a_hand_begins_in_many_ways(opening):
    (replay,) = replays(HEADING + opening + STEAL.removeprefix(DEAL))
    assert (replay.hand.hand_id, nets(replay)) == ("1", STOLEN)


def test_play_out_of_turn_stays_illegal():
    replay = one(f"{DEAL}Bob brings in, Ann completes, Cy folds, Bob folds")
    assert replay.first_error.code.startswith("turn-order/")


def test_words_that_are_passed_over_are_named():
    notes = [f.message for f in one(f"{OPEN}, Bob folds in disgust. What a night").findings]
    assert {"'in disgust' is passed over", "'What a night' is passed over"} <= set(notes)


@pytest.mark.parametrize(
    "heading",
    [
        "Friday stud at Oak - March 6, 2026\n"
        "5/10 limit, a dollar ante, low card brings it in for 2\n"
        "Players (clockwise): Ann, Bob, Cy\n",
        "Stud night @ Oak, 2026-03-06, 5 and 10 dollar limits, 1 ante, 2 to bring in\n"
        "There were three of us tonight: Ann, Bob and Cy. It rained.\n",
        "Where: Oak\nWhen: 6.3.26\nGame: 7 card stud (high only)\nBetting: 5 early on, 10 later\n"
        "Ante: one\nForced bet: 2\nplayers: Ann Bob Cy\n",
        HEADING.replace("Ann, Bob, Cy", "1 Ann (host), 2 Bob, 3 Cy"),
    ],
)
def test_a_heading_in_free_words(heading):
    hand = one(STEAL, heading).hand
    assert reading(STEAL, heading) == reading(STEAL)
    assert (hand.table, str(hand.bare_date), hand.game) == ("Oak", "2026-03-06", "stud")


@pytest.mark.parametrize("limits", ["25 and 50 cent limit", "25/50 cent stakes"])
def test_cents_are_said_once_of_both_limits(limits):
    assert one(STEAL, HEADING.replace("Limits: 5/10", f"It was {limits}")).hand.stakes[:2] == (
        25,
        50,
    )


def test_stakes_from_free_words_are_said_back():
    replay = one(STEAL, HEADING.replace("Limits: 5/10", "Structure: fixed, 5/10"))
    assert "this line is read as 'Limits: 5/10'" in [f.message for f in replay.findings]


@pytest.mark.parametrize("day", ["Stud night 3/6/2026", "Date: 6 March"])
def test_a_day_in_doubt_is_not_guessed(day):
    replay = one(STEAL, HEADING.replace("Date: 2026-03-06", day))
    assert (replay.verdict, replay.hand.time) == ("legal", None)
    assert "the hands are undated" in replay.findings[0].message


def test_a_first_name_is_enough_where_only_one_has_it():
    assert nets(one(STEAL, HEADING.replace("Ann", "Ann Lee")))["Ann Lee"] == 4
    assert one(STEAL, HEADING.replace("Ann", "Ann Lee, Ann Poe")).verdict == "unreadable"


def test_the_next_hand_has_the_next_number():
    found = replays(f"{HEADING}Hand 4\n{STEAL}Next hand:\n{STEAL}Last hand - {STEAL}")
    assert [(each.hand.hand_id, each.verdict) for each in found] == [(n, "legal") for n in "456"]


def test_a_new_title_begins_another_evening_of_another_game():
    razz = "Ann 9c, Bob Kc, Cy Jd\nBob brings in, Cy folds, Ann completes, Bob folds\n"
    _, second = replays(f"{HEADING}Hand 1\n{STEAL}\nRazz at Elm, 13 March 2026\nHand 1\n{razz}")
    assert (second.verdict, second.hand.game, second.hand.table) == ("legal", "razz", "Elm")


def test_a_newcomer_sits_between_two():
    _, second = replays(
        f"{HEADING}Hand 1\n{STEAL}Dee joins, sitting between Bob and Ann\nHand 2\nBob brings in"
    )
    assert [seat.name for seat in second.hand.seats] == ["Ann", "Dee", "Bob", "Cy"]


def test_he_who_leaves_is_the_one_just_named():
    text = f"{HEADING}Hand 1\n{STEAL}Cy has to go. He cashes out 9\nHand 2\nBob brings in"
    assert [seat.name for seat in replays(text)[1].hand.seats] == ["Ann", "Bob"]
    assert "Give the name" in faults(one(f"{STEAL}\nHe cashes out 9"))[0][1]


def test_a_title_never_hides_a_line_about_chips():
    text = "Buy-ins: Ann 10, Bob 10\nBob slipped 5 in at the game\nCashed out: Ann 12, Bob 8\n"
    (evening,) = replays(text)
    assert evening.first_error.line == 2
