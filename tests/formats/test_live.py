"""Live games that are typed in plain words."""

import json
import re
from random import Random

import pytest

import histools
from benchmarks import fuzz
from histools.core.cards import spell
from histools.core.events import Act, Show, Street
from histools.core.model import GAME_NAMES
from histools.core.money import plain
from histools.formats.read import split_text
from histools.formats.split import Splitter
from histools.ingest.chunks import replay_pieces
from tests.conftest import SAMPLES, run, site_text

SAMPLE = SAMPLES / "club" / "evening.txt"
EVENING = SAMPLE.read_text(encoding="utf-8")
HEADING = """Club: Oak
Date: 2026-03-06
Game: Stud
Limits: 5/10
Ante: 1
Bring-in: 2
Players: Ann, Bob, Cy

"""
DEAL = "Ann 9c, Bob 2c, Cy Jd\n"
STEAL = f"{DEAL}Bob brings in, Cy folds, Ann completes, Bob folds\nAnn wins 7\n"
STOLEN = {"Ann": 4, "Bob": -3, "Cy": -1}
TO_SIXTH = f"""{DEAL}Bob brings in, Cy folds, Ann calls
Ann Kd, Bob 7h. Ann checks, Bob checks
Ann Ks, Bob 8h. Ann checks, Bob checks
Ann 3d, Bob 4s. Ann checks, Bob checks
"""


def replays(text):
    return list(replay_pieces(split_text(text), None))


def one(play, heading=HEADING):
    (replay,) = replays(f"{heading}Hand 1\n{play}")
    return replay


def nets(replay):
    return {replay.name(player): replay.net(player) / 100 for player in replay.dealt_in}


def faults(replay):
    return [(f.line, f.message) for f in replay.findings if f.severity != "note"]


@pytest.mark.parametrize(
    "play",
    [
        STEAL,
        STEAL.upper(),
        STEAL.replace("\n", ".\n"),
        STEAL.replace(",", "").replace("\n", " "),
        STEAL.replace("wins 7", "wins"),
        STEAL.replace("wins 7", "wins 10"),
        STEAL.replace("wins 7", "takes the pot of 7."),
        STEAL.replace("Ann wins 7", ""),
        STEAL.replace(DEAL, ""),
        STEAL.replace(DEAL, "Third street: Ann 9♣; Bob 2♣\ufe0f; Cy jack of diamonds\n"),
        STEAL.replace(DEAL, "Everyone antes.\nAnn: (As 10h) 9c, Bob 2c [Kd Kh], Cy ?? ?? Jd\n"),
        STEAL.replace(DEAL, f"Ann holds As Th\n{DEAL}Bob has Kd Kh down\n"),
        "• Bob brings it in for 2 with the 2c.\n• Cy folds…\n• Ann raises to 5, then Bob folded",
        "Bob 2c brings in - Cy Jd folds - Ann 9c raises - Bob folds  # slowly\nNote: tea, 5 min",
        f"{DEAL}“Bob” brings in 2; Cy folds; Ann completes to 5; everyone else folds. Pot 7",
        "Door cards: Ann 9 clubs / Bob 2C / Cy J diamonds\nBob b/i 2\nCy - out\nAnn makes it 5\n"
        "Bob passes\nWinner: Ann (7)",
        f"{DEAL}Bob has the bring-in. Folds to Ann who completes. No callers. Pot to Ann",
        f"{DEAL}Bob opens for 2. Folded round to Ann. Ann raises (a steal?). Bob drops out too",
        f"{DEAL}Bob is the bring-in, Cy folds (tired), Ann opens, nobody calls. Ann takes it down",
        STEAL.replace("wins 7", "wins the main pot of 7, no showdown"),
    ],
)
def test_one_hand_in_many_words(play):
    replay = one(play)
    assert (replay.verdict, faults(replay), nets(replay)) == ("legal", [], STOLEN)


@pytest.mark.parametrize(
    "heading",
    [
        "Friday poker\nFriday, March 6th, 2026\nSeven-card stud 5-10, ante 1, bring-in 2\n"
        "Players: Ann, Bob and Cy.\n",
        "DATE: 6.3.2026\nGame: 7 card stud, limits 5/10\nAnte 1\nBring in 2\n"
        "Players:\n1. Ann 100\n2. Bob (50)\n3. Cy\n\n",
        "Date: 6 Mar 2026\nGame: Stud 5/10\nAnte: 1 each\nBring-in: 2\nBuy-in: 100\n"
        "Seat 1: Ann\nSeat 2: Bob\nSeat 3: Cy\n",
        HEADING.replace("Ann, Bob, Cy", "\nAnn\nBob\nCy\n\nStacks:\nAnn: 1,000\nBob: 20"),
        HEADING.replace("Cy", "Cy, Dee\nDee sits out"),
        "Date - 6 March 2026\nGame - Stud\nStakes - 5/10\nAntes - 1 each\nBring-in - 2\n\n"
        "Starting chips:\n1. Ann - 100\n2. Bob - 50\n3. Cy - 50\n\n",
    ],
)
def test_one_heading_in_many_words(heading):
    replay = one(STEAL, heading)
    assert (faults(replay), nets(replay), str(replay.hand.bare_date)) == ([], STOLEN, "2026-03-06")


@pytest.mark.parametrize(
    "line",
    [
        "hand #1",
        "HAND 01:",
        "Hand #1 - Stud",
        "Hand no. 1 (9:15 pm)",
        "#1",
        "Game 1",
        "First hand",
        "1st hand, 8pm",
        "Hand one",
        "Hand 1)",
        "Hand #1 - 8.15pm",
        "Hand 1 (new deck)",
    ],
)
def test_a_hands_first_line(line):
    (replay,) = replays(f"{HEADING}{line}\n{STEAL}")
    assert (replay.hand.hand_id, nets(replay)) == ("1", STOLEN)


@pytest.mark.parametrize(
    "name",
    [
        "Mary Lou",
        "Борис",
        "李明",
        "O’Neil",
        "Bet",
        "Ad",
        "Chips",
        "Ann B",
        "Jo-Jo",
        "Winner",
        "Out",
        "Pass",
        "More",
        "Max",
        "B",
        "Jack",
        '"No 1"',
    ],
)
def test_any_name(name):
    replay = one(STEAL.replace("Cy", name.replace("’", "'")), HEADING.replace("Cy", name))
    assert (faults(replay), nets(replay)[name.strip('"')]) == ([], -1)


def test_money_has_the_currency_of_its_sign():
    heading = (
        HEADING.replace("5/10", "£0.50/£1").replace(": 1\n", ": 10p\n").replace(": 2\n", ": .20\n")
    )
    replay = one(STEAL.replace("7", "£0.70"), heading)
    assert (replay.hand.currency, faults(replay), nets(replay)["Ann"]) == ("GBP", [], 0.4)


@pytest.mark.parametrize(
    "words", ["raises", "raises 5", "raises 10", "raises by 5", "raises 5 to 10"]
)
@pytest.mark.parametrize("call", ["calls", "calls 5", "calls 10"])
def test_an_amount_is_what_it_adds_or_comes_to(words, call):
    replay = one(f"{DEAL}Bob brings in, Cy completes, Ann {words}, Bob folds, Cy {call}\n"
                 "4th: Cy checks, Ann bets, Cy folds")  # fmt: skip
    assert (faults(replay), nets(replay)) == ([], {"Ann": 14, "Bob": -3, "Cy": -11})


@pytest.mark.parametrize("river", ["", "River: ", "7th street\n"])
def test_a_showdown(river):
    replay = one(
        f"{TO_SIXTH}{river}Ann bets, Bob calls\nBob shows 2d 2h Jc, three of a kind\n"
        "Ann mucks. Rake 1. Bob wins 26"
    )
    assert (faults(replay), nets(replay)) == ([], {"Ann": -13, "Bob": 13, "Cy": -1})


@pytest.mark.parametrize("words", ["Checked around", "all check", "Check, check", "both check"])
def test_checks_all_round_begin_with_the_best_board(words):
    play = f"{DEAL}Bob brings in, Cy folds, Ann limps\nAnn Kd, Bob 2h. {words}\n"
    play += f"Ann Ks, Bob 8h. {words}\n"
    replay = one(f"{play}Ann 3d, Bob 4s. {words}\n{words}\nAnn doesn't show. Bob wins it")
    assert (faults(replay), nets(replay)) == ([], {"Ann": -3, "Bob": 4, "Cy": -1})
    assert [e.player for _, e in replay.hand.events if isinstance(e, Act)][3:] == [
        1,
        0,
        0,
        1,
        0,
        1,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("words", "ante", "paid"),
    [("for everyone", 1, 3), ("3 for all", 1, 3), ("4 for the table", 4, 4)],
)
@pytest.mark.parametrize("payer", ["Ann", "Cy"])
def test_one_player_antes_for_all(words, ante, paid, payer):
    play = f"{payer} antes {words}\n{STEAL.replace('7', str(4 + paid))}"
    replay = one(play, HEADING.replace("Ante: 1", f"Ante: {ante}"))
    expected = {"Ann": 2 + paid, "Bob": -2, "Cy": 0}
    expected[payer] -= paid
    assert (faults(replay), nets(replay)) == ([], expected)


@pytest.mark.parametrize(
    ("words", "is_true"),
    [
        ("shows 2d 2h Jc - three deuces", True),
        ("shows 2d 2h Jc (trip twos)", True),
        ("has 2d 2h Jc, a set of deuces", True),
        ("shows 2d 7d Jc, sevens and twos", True),
        ("shows 2d 7d Jc for sevens up", True),
        ("shows 2d 2h 7d, twos full of sevens", True),
        ("shows 2d 2h Jc, three jacks", False),
        ("shows 2d 2h Jc (deuces)", False),
        ("shows 2d 2h Jc, jack high", False),
    ],
)
def test_a_hand_named_in_table_talk_is_held_against_the_cards(words, is_true):
    replay = one(f"{TO_SIXTH}Last card down. All check. Bob {words}. Ann mucks. Bob wins")
    assert (replay.verdict != "unreadable", not faults(replay)) == (True, is_true)


def test_a_low_that_is_named_is_no_amount():
    play = f"{TO_SIXTH}All check. Ann shows Qc Qd Jh, kings up\n"
    play += "Bob shows Ac 3c Js, ace high, a 7-4 low\n"
    replay = one(f"{play}Ann wins 3.5. Bob wins 3.5 (7 low)", HEADING.replace("Stud", "Hi/Lo"))
    assert (faults(replay), nets(replay)) == ([], {"Ann": 0.5, "Bob": 0.5, "Cy": -1})


def test_after_an_all_in_for_less_a_raise_is_filled_in_only_if_houses_agree():
    play = f"{DEAL}Bob brings in, Cy calls, Ann calls\n4th: Ann bets, Bob is all in to 6, Cy raises"
    assert one(f"{play}, Ann folds. Cy wins 8, Bob wins 18").steps[5].wager == 1000
    disputed = one(f"{DEAL}Bob brings in, Cy is all in to 3, Ann raises")
    assert "do not fix this amount" in disputed.first_error.message


def test_a_stranger_is_named_once_a_hand():
    assert len(faults(one(STEAL.replace("Ann", "Zoe")))) == 1


def test_a_word_is_suggested_only_for_a_slip():
    first, _ = replays(f"{HEADING}Hand 1\n{STEAL}\nBreak for tea\n\nHand 2\n{STEAL}")
    assert first.verdict == "legal" and not faults(first)
    assert "'Break for tea' is passed over" in [finding.message for finding in first.findings]


@pytest.mark.parametrize("count", ["Chips at the end: Dee 67", "End of night:\nDee 67"])
def test_the_table_changes_in_other_words(save, count):
    between = "Dee arrives and buys in for 50\nDee buys another 10\nSwitched to Razz, same stakes\n"
    play = "Ann 9c, Bob Kc, Cy 2d, Dee 3d\nBob brings in, folds to Dee, Dee raises, all fold\n"
    text = f"{HEADING}Hand 1\n{STEAL}{between}Hand 2\n{play}Dee wins\n{count}"
    assert "the hands leave 65 (+2)" in run("audit", save(text)).stdout


def test_a_split_is_held_against_the_cards():
    shows = "Ann shows Ah Qc Jc. Bob shows 2d 2h Jh. Rake 1. Ann and Bob split the pot"
    assert (
        one(f"{TO_SIXTH}Ann checks, Bob checks. {shows}").first_error.code == "payout/wrong-winner"
    )


@pytest.mark.parametrize(("line", "meant"), [("Dee jions", "joins"), ("Bob rebys 50", "rebuys")])
def test_a_mistake_between_hands_costs_no_hand(line, meant):
    first, second = replays(f"{HEADING}Hand 1\n{STEAL}{line}\nHand 2\n{STEAL}")
    assert (first.verdict, second.verdict) == ("legal", "legal")
    assert f"Did you mean '{meant}'?" in faults(first)[0][1]


def test_other_text_is_no_evening(save):
    assert "not a hand history" in str(*split_text("Ann calls me daily.\nHand 3 was odd."))
    assert "plain text" in run("validate", save("PK", name="night.docx"), exit_code=2).output


def test_a_split_pot_is_worked_out_and_says_so():
    play = f"{TO_SIXTH}Ann checks, Bob checks. Ann shows Qc Qd Jh. Bob shows Ac 3c Js\n"
    replay = one(f"{play}Ann wins high, Bob wins low", HEADING.replace("Stud", "Stud Hi/Lo"))
    assert (faults(replay), nets(replay)) == ([], {"Ann": 1, "Bob": 0, "Cy": -1})
    assert "payout/computed" in {finding.code for finding in replay.findings}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("completes", "completes to 6", "bet-size/wrong-bet"),
        ("Ann wins", "Bob wins", "payout/wrong-winner"),
        ("wins 7", "wins 8", "payout/unbalanced"),
        ("Cy Jd", "Cy 9c", "cards/duplicate"),
        ("Ann 9c, Bob 2c", "Ann 2c, Bob 9c", "bring-in/wrong-player"),
    ],
)
def test_the_referee_judges_what_is_typed(old, new, code):
    assert one(STEAL.replace(old, new)).first_error.code == code


ALL_IN = f"""{DEAL}Bob brings in, Cy calls, Ann completes, Bob folds, Cy calls all in
Cy shows As Ad Jd 3c 4c 8d Ks. Ann shows 2h 3h 9c 5s 7s Td Qs
Cy wins 13
"""


def test_an_all_in_takes_the_stack_that_earlier_hands_leave():
    heading = HEADING.replace("Cy", "Cy 5")
    first, second = replays(f"{heading}Hand 1\n{STEAL}Hand 2\n{ALL_IN}".replace("s 13", "s 11"))
    assert (faults(second), nets(second)["Cy"]) == ([], 7)
    assert "earlier hands leave" in second.findings[0].message
    assert first.hand.seats[2].stack == 500


def test_after_a_bad_hand_an_all_in_needs_its_amount():
    text = (
        f"{HEADING.replace('Cy', 'Cy 5')}Hand 1\n{STEAL.replace('folds', 'flods')}Hand 2\n{ALL_IN}"
    )
    assert "Give the amount" in replays(text)[1].first_error.message
    given = text.replace("calls all in", "is all in for 2")
    assert faults(replays(given)[1]) == []


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("Cy folds", "Cyy folds", 11, "column 16: Cyy is not at the table. Did you mean Cy?"),
        ("Cy folds", "Dee folds", 11, "Dee is not at the table. If they are new"),
        ("Cy folds", "Cy flods", 11, "column 19: 'flods' is not understood. Did you mean 'folds'?"),
        ("Cy Jd", "Cy 1d", 10, "column 20: '1d' is not a card"),
        ("Cy Jd", "Cy Jx", 10, "'Jx' is not a card"),
        ("wins 7", "wins 7o", 12, "'7o' is not an amount"),
        ("Hand 1", "Hnad 1", 9, "Write 'Hand 1'"),
        ("Cy folds", "Cy", 11, "what Cy does or has is missing"),
        ("Cy folds", "Cy folds 2 cards", 11, "A remark goes after a #"),
        ("Cy folds", "Cy folds (tired) (Ann clals)", 11, "is not understood"),
        ("Bob folds", "Bob calls (al in)", 11, "is not understood"),
        ("Bob folds", "Bob calls. 4th: Cy passes", 11, "a pass has two meanings"),
        ("Bob folds", "Bob calls, all check", 11, "nobody is left to act"),
        ("Ann completes", "folds to Cy", 11, "Cy has no turn to come"),
        ("Ann 9c", "Ann antes 1 for everyone. Ann 9c", 10, "that could be for each"),
        ("wins 7", f"wins 7\n{STEAL}", 13, "Is a line 'Hand ...' missing?"),
        ("Ann wins 7", "Ann and Bob split", 12, "say how much Ann wins"),
        ("Game: Stud", "Game: Raz", 3, "'Raz' is not a game. Did you mean Razz?"),
        ("Ante", "Amte", 5, "Did you mean 'ante'?"),
        ("5/10", "5/1o", 4, "is not two limits"),
        ("2026-03-06", "6/3/2026", 2, "the day or the month first"),
        ("Ante: 1\n", "", 8, "the heading lacks a line such as 'Ante: 1'"),
        ("Bring-in: 2\n", "", 10, "the heading lacks the bring-in"),
        ("Hand 1\n", "", 9, "Put 'Hand 1' above the play"),
        (HEADING, "", 1, "the heading lacks lines such as 'Game: Stud'"),
    ],
)
def test_a_mistake_has_its_place_and_cause(old, new, line, message):
    (replay,) = replays(f"{HEADING}Hand 1\n{STEAL}".replace(old, new))
    assert (replay.verdict, replay.first_error.line) == ("unreadable", line)
    assert message in replay.first_error.message


def test_validate_points_at_each_mistake_and_goes_on(save):
    text = EVENING.replace("Cy folds.", "Cyy folds.").replace(
        "Ann bets, Bob folds", "Ann bets, Bob flods"
    )
    output = run("validate", save(text), exit_code=1).stdout
    assert (
        " 13 | Bob brings in. Cyy folds. Ann completes. Bob calls.\n    |                ^^^\n"
        in output
    )
    assert "Did you mean 'folds'?" in output
    assert "3 legal, 0 illegal, 1 unreadable" in output


def test_a_mistake_in_the_heading_is_told_once(save):
    output = run("validate", save(EVENING.replace("Ante: 1", "Ante: l")), exit_code=1).stdout
    assert output.count(" 6 | Ante: l") == 1


def test_a_mistake_between_hands_is_told_once_as_an_error(save):
    output = run("validate", save(EVENING.replace("Game: Razz", "Game: Raz")), exit_code=1).stdout
    assert (output.count("| Game: Raz\n"), "error[syntax/bad-line]" in output) == (1, True)


def test_mistyped_limits_do_not_make_later_hands_illegal():
    text = f"{HEADING}Hand 1\n{STEAL}Limits: 10/2o\nHand 2\n{STEAL}Limits: 5/10\nHand 3\n{STEAL}"
    assert [replay.verdict for replay in replays(text)] == ["legal", "unreadable", "legal"]


def test_the_table_changes_between_hands():
    changes = "Dee joins before Bob with 50. Cy leaves. Ann rebuys 20\nGame: Razz\n"
    play = "Ann 9c, Dee Kd, Bob 2c\nDee brings in, Bob completes, Ann and Dee fold"
    _, second, third = replays(
        f"{HEADING}Hand 1\n{STEAL}{changes}Hand 2\n{play}\nGame: Hold'em\nHand 3\nAnn limps"
    )
    assert (second.hand.game, nets(second)) == ("razz", {"Ann": -1, "Dee": -3, "Bob": 4})
    assert third.verdict == "skipped"


def test_an_evening_may_stand_before_a_sites_hands_and_come_in_blocks():
    text, splitter = f"{EVENING}\n{site_text('pokerstars')}", Splitter("<text>")
    pieces = [p for at in range(0, len(text), 50) for p in splitter.feed(text[at : at + 50])]
    assert pieces + splitter.last() == list(split_text(text))
    assert [replay.verdict for replay in replays(text)] == ["legal"] * 5


def in_words(replay, number):
    """With no amount that the limits fix."""
    hand, stakes, steps = replay.hand, replay.hand.stakes, iter(replay.steps)
    names = {player: f'"{replay.name(player)}"' for player in replay.dealt_in}
    lines = [
        f"Game: {GAME_NAMES[hand.game]}",
        f"Limits: {plain(stakes.small)}/{plain(stakes.big)}, ante {plain(max(replay.antes))}",
        "Players: " + ", ".join(f"{n} {plain(hand.seats[p].stack)}" for p, n in names.items()),
        f"Hand {number}",
    ]
    is_odd = False
    for _, event in hand.events:
        if isinstance(event, Street) and event.community is not None:
            lines.append(f"Community card {spell([event.community])}")
        elif isinstance(event, Street) and event.number < 7:
            boards = [(names[p], replay.boards[p][event.number - 3 :][:1]) for p in names]
            lines.append(", ".join(f"{name} {spell(card)}" for name, card in boards if card))
        elif isinstance(event, Act):
            step = next(steps)
            words = "brings in" if step.action == "bring-in" else f"{step.action}s"
            is_odd |= step.added == step.stack or bool(
                step.wager % stakes.bet_on(step.street) and step.bettor
            )
            is_big = step.street == 4 and step.action in ("bet", "raise")
            if step.action == "bring-in" or (step.added and step.action == "call" and is_odd):
                words += f" {plain(step.added)}"
            elif event.verb == "bet" and (is_odd or is_big):
                words += f" to {plain(step.wager)}"
            lines.append(f"{names[event.player]} {words}")
        elif isinstance(event, Show):
            lines.append(f"{names[event.player]} shows {spell(event.cards)}")
    lines += [f"{names[p]} wins {plain(replay.won[p])}" for p in names if replay.won[p]]
    return "\n".join([*lines, f"Rake {plain(replay.rake)}\n\n"])


def test_simulated_hands_come_to_the_same_in_words():
    files = sorted((SAMPLES / "simulated").iterdir())[:3]
    originals = [r for file in files for r in replays(file.read_text(encoding="utf-8"))[:35]]
    typed = replays("Currency: USD\n" + "".join(map(in_words, originals, range(1, 999))))
    assert len(typed) == len(originals) > 100
    for original, again in zip(originals, typed, strict=True):
        assert (faults(again), nets(again)) == ([], nets(original)), again.hand.text


def test_damaged_evenings_raise_nothing(tmp_path):
    assert fuzz.fuzz([SAMPLE], 60, Random(5), tmp_path / "damaged")["unreadable"] > 10


def stored():
    return json.loads(run("hands", "--everyone", "--format", "json").stdout)


UNDATED = EVENING.replace("Date: 6 March 2026\n", "")


@pytest.mark.parametrize(
    ("heading", "right", "wrong"),
    [
        (EVENING, "Cy folds.", "Cy flods."),
        (EVENING, "Hand 4", "Hand 3"),
        (EVENING, "Hand 1\n", ""),
        (EVENING, "6 March", "6 May"),
        (UNDATED, "Ann wins 13", "Ann wins 31"),
        (UNDATED, "Hand 4", "Hand 44"),
    ],
)
def test_a_mended_evening_replaces_the_earlier_one(save, store, heading, right, wrong):
    run("import", save(heading.replace(right, wrong)))
    run("import", save(heading))
    result = histools.open_store(store).audit()
    assert (result.hands, result.findings, result.stacks_compared) == (4, (), 4)


def test_a_mended_heading_is_announced(save, store):
    run("import", save(EVENING.replace("Ante: 1", "Ante: 2")))
    assert "orrect" in run("import", save(EVENING)).output


def test_evenings_and_clubs_number_their_own_hands(save, store):
    run("import", save(EVENING, EVENING.replace("6 March", "13 March")))
    run("import", save(EVENING.replace("Lamplighters", "Oak"), name="oak.txt"))
    result = histools.open_store(store).audit()
    assert (result.hands, result.stacks_compared) == (12, 12)
    assert {finding.code for finding in result.findings} == {"audit/repeated-deal"}


def test_the_next_evening_may_overwrite_the_file(save, store):
    run("import", save(EVENING))
    run("import", save(f"{HEADING}Hand 1\n{STEAL}"))
    assert histools.open_store(store).audit().hands == 5


def test_the_kept_text_is_enough(save, store, tmp_path):
    run("import", save(EVENING))
    before = stored()
    run("store", "rebuild")
    run("export", "--format", "text", "-o", tmp_path / "out")
    run("import", tmp_path / "out")
    assert stored() == before
    assert "4 stacks followed" in run("audit", tmp_path / "out").stdout
    assert "Mary Lou" in run("show", "3").stdout


@pytest.mark.parametrize(
    ("old", "new", "severity", "words"),
    [
        (
            "Ann 100, Mary",
            "Ann 90, Mary",
            "error",
            "Ann is counted at 90, but the hands leave 100 (−10)",
        ),
        ("Ann 100, Mary", "Ann 150, Mary", "warning", "(+50)"),
        ("Game: Razz", "Game: Razz\nCy rebuys 20", "error", "the hands leave 97"),
        ("Game: Razz", "Game: Razz\nBob has 70", "error", "Bob is counted at"),
    ],
)
def test_audit_holds_counts_against_the_hands(save, old, new, severity, words):
    output = run(
        "audit", save(EVENING.replace(old, new)), "--format", "json", exit_code=severity == "error"
    )
    finding = json.loads(output.stdout)[0]
    assert (finding["severity"], words in finding["message"]) == (severity, True)


def test_audit_takes_no_stack_for_evidence_that_was_not_counted(save):
    output = run("audit", save(EVENING.partition("Final stacks")[0].replace("s 13", "s 31"))).stdout
    assert "Illegal, unreadable or unfinished: 1 typed hand." in output
    assert "0 stacks followed" in output
    assert "In 4 typed hands" in output


@pytest.mark.parametrize(
    ("rake", "won", "counts", "severity", "words"),
    [
        ("", "", "Ann 14, Bob 6, Cy 7", "error", "in all, 3 is missing"),
        ("Rake: varies\n", "", "Ann 14, Bob 6, Cy 7", "warning", "may have been raked"),
        ("Rake: none\n", "", "Ann 14, Bob 6, Cy 7", "error", "in all, 3 is missing"),
        ("", " 7", "Ann 15, Bob 6, Cy 9", "error", "these cancel out"),
        ("", " 17", "Ann 14, Bob 7, Cy 9", "warning", "hand 1, which is illegal"),
    ],
)
def test_audit_says_what_is_missing_and_how_sure_it_is(save, rake, won, counts, severity, words):
    play = STEAL.replace(" 7", won)
    path = save(f"{HEADING}{rake}Stacks: 10 each\nHand 1\n{play}Stacks: {counts}")
    output = run("audit", path, "--format", "json", exit_code=severity == "error")
    (finding,) = json.loads(output.stdout)
    assert (finding["severity"], words in finding["message"]) == (severity, True)


def test_audit_names_whose_chips_were_not_counted(save, store):
    run("import", save(f"{HEADING}Stacks: 10 each\nHand 1\n{STEAL}Stacks: Ann 14, Bob 7"))
    result = histools.open_store(store).audit()
    assert "the chips of Cy were not followed" in result.untested[0].message
    assert repr(result) == result.summary


def test_an_evenings_hands_are_listed_in_their_order_and_without_a_clock(save, store):
    run("import", save(HEADING + "".join(f"Hand {n}\n{STEAL}\n" for n in (9, 10, 11))))
    listed = run("hands", "--player", "Ann").stdout
    assert re.findall(r"(?m)^ *(\d+) +2026-03-06  ", listed) == ["11", "10", "9"]


def test_import_tells_a_mistake_in_the_heading_once(save, store):
    hands = "".join(f"Hand {n}\n{STEAL}\n" for n in (1, 2, 3))
    said = run("import", save(HEADING.replace("5/10", "5/l0") + hands)).stderr
    assert said.count("syntax/bad-line") == 1


def test_a_hand_without_a_time_has_that_of_the_hand_before():
    text = f"{HEADING}Hand 1, 9:15 pm\n{STEAL}Hand 2\n{STEAL}Date: 2026-03-13\nHand 1\n{STEAL}"
    assert [f"{each.hand.time:%d %H:%M}" for each in replays(text)] == ["06 21:15"] * 2 + [
        "13 00:00"
    ]


@pytest.mark.parametrize("form", ["pokerstars", "partypoker", "phh", "ipoker"])
def test_an_evening_may_follow_a_sites_hands(form):
    text = f"{site_text(form)}\n{HEADING}Hand 1\n{STEAL}{site_text('winning')}"
    found = [(each.hand.site, each.verdict) for each in replays(text)]
    assert found == [(form, "legal"), ("live", "legal"), ("winning", "legal")]
