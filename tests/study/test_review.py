"""``review``, ``show`` and ``equity --hand`` as a player uses them. The stakes are 10/20."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from decimal import Decimal

import pytest

import histools
from histools.dataset import view_of
from histools.study.review import review
from histools.workers.executors import Workers
from tests.conftest import rows, run, site_text
from tests.handwriting import CHECKED, STEAL, THREE, TWO, edited, write
from tests.odds.playing import CALLED, FIFTH, FOLDED

TRIPS = {**TWO, "Bob": "Ks 3d Kh Kd Kc Td 4s"}
QUADS = {"Ann": "As Ad 2c 5d 7h Ac Ah", "Bob": "Ks 3d Kh Kd 8c 3s 4s"}
DEAD_CALL = write(TRIPS, CALLED, "Bob", hero="Ann", number=901, time="2025/03/01 12:00:00")
LOCK = write(QUADS, FOLDED, hero="Ann", number=902, time="2025/03/02 12:00:00")
TIGHT = write(TWO, FOLDED, hero="Ann", number=903, time="2025/03/02 12:05:00")
WEAK_BOB = ["--range", "Bob=Q2"]


def reviewed(*arguments):
    return json.loads(run("review", *arguments, "--format", "json").stdout)


def flowing(output):
    return " ".join(output.split())


def test_the_costliest_come_first_and_a_cost_is_the_best_value_less_the_one_taken(save):
    rows = reviewed(save(DEAD_CALL, LOCK, TIGHT), *WEAK_BOB)
    assert [row["cost_bb"] for row in rows] == sorted((r["cost_bb"] for r in rows), reverse=True)
    last = {row["hand_id"]: row for row in rows if row["street"] == 7}
    assert {number: (r["action"], r["kind"], r["certain"]) for number, r in last.items()} == {
        "902": ("fold", "folded-lock", True),
        "901": ("call", "dead-call", True),
        "903": ("fold", "tight-fold", False),
    }
    assert DEAD_CALL.split("\n")[last["901"]["line"] - 1] == "Ann: calls $20"
    for row in rows:
        values = {option["action"]: option["value_bb"] for option in row["options"]}
        assert row["cost_bb"] == pytest.approx(values[row["best"]] - values[row["action"]])
        assert sum(option["frequency"] for option in row["options"]) == pytest.approx(1)


def test_all_lists_every_decision_but_the_bring_in_and_says_why_one_has_no_figure(save):
    no_limit = write(TWO, "Ann bring 3, Bob to 50, Ann fold", game="nolimit", hero="Ann", number=7)
    rows = sorted(reviewed(save(TIGHT, no_limit), "--all"), key=lambda r: (r["hand_id"], r["step"]))
    assert [row["action"] for row in rows] == ["fold", "check", "check", "check", "fold"]
    assert (rows[0]["cost_bb"], rows[0]["why"]) == (None, "The engine plays fixed limit only.")
    assert all(row["grade"] and row["options"] and row["why"] for row in rows[1:])


def test_a_given_range_changes_nothing_that_is_kept(save):
    run("import", save(TIGHT))
    assert reviewed("--no-wait") == []
    assert "1 more hand yet to be judged" in run("review", "--no-wait").stdout
    usual = reviewed("--all")
    assert reviewed("--all", "--range", "Bob=KK") != usual == reviewed("--all", "--no-wait")


def test_the_table_gives_the_reasons_and_the_sums_by_kind(save):
    again = edited(DEAD_CALL, "#901", "#904")
    output = run("review", save(DEAD_CALL, again), "--top", 1).stdout
    assert "dead-call 2 2.00 A call with no share" in flowing(output)
    assert "certain blunder Called $20 with a pair of Aces" in flowing(output)
    assert "more cost no more than these" in output and max(map(len, output.splitlines())) <= 100


def test_cost_grade_and_best_can_be_asked_for(save):
    def found(expression, *paths):
        return [row["hand_id"] for row in rows("hands", *paths, "--where", expression)]

    path, dead = save(DEAD_CALL, LOCK), "7th(best = fold and grade >= mistake and cost_bb >= 1)"
    assert found(dead, path) == ["901"]
    run("import", path)
    assert "0 of 2 hands judged so far" in run("hands", "--where", dead).stderr
    run("review")
    assert found(dead) == ["901"] and found("any(kind = folded-lock)") == ["902"]
    assert len(found("lost_bb >= 1")) == 2 and not found("lost_bb > 50")
    by_best = rows("spot", "7th(facing)", "--by", "best")
    assert {(row["action"], row["best"] == "fold") for row in by_best} == {
        ("call", True),
        ("fold", False),
    }


def test_the_engines_fields_rest_during_play(save, processes):
    run("import", save(LOCK))
    processes.append("PokerStars.exe")
    assert "forbid" in run("hands", "--where", "any(grade = best)", exit_code=2).stderr


def test_filters_and_the_last_session_choose_the_hands(save):
    run("import", save(DEAD_CALL, LOCK))
    assert {row["hand_id"] for row in reviewed("--last")} == {"902"}
    assert {row["hand_id"] for row in reviewed("--where", "showdown")} == {"901"}
    row, *_ = csv.DictReader(run("review", "--last", "--format", "csv").stdout.splitlines())
    assert json.loads(row["options"])[0]["action"] == "fold"
    shown = flowing(run("show", row["label"]).stdout)
    assert f"Blunder {row['why']}" in shown and "Options fold 0.00, played 0%; call $20" in shown


def test_an_empty_answer_says_why(save):
    path = save(TIGHT, write(TWO, CALLED, "Ann", hero="Ann"))
    assert "none fits [Razz]" in run("review", path, "--game", "razz").stderr
    result = run("review", path, "--player", "Bob", "--where", "not showdown", "--format", "json")
    assert result.stdout.strip() == "[]" and "none worth a second look" in result.stderr
    assert "no history says which player is you" in run("review", save(STEAL)).stderr


def test_hidden_cards_are_counted_and_shown_ones_called_biased(save):
    path = save(write(TRIPS, CALLED, "Bob"), write(QUADS, FOLDED))
    result = run("review", path, "--everyone", "--format", "json")
    assert ("Ann", "dead-call") in [(r["player"], r["kind"]) for r in json.loads(result.stdout)]
    assert "9 decisions not judged: the player's cards are not on record" in result.stderr
    assert "of those judged, the cards were seen at a showdown" in result.stderr


def test_workers_give_the_same_review_and_progress_counts_every_hand(save):
    path, done = save(DEAD_CALL, LOCK, TIGHT), []
    alone = histools.load(path).review(every=True)
    assert alone.decisions.equals(histools.load(path).review(every=True, jobs=2).decisions)
    with ThreadPoolExecutor(1) as pool:
        yours = view_of(histools.load(path).filter(hero=True))
        pooled = review(yours, workers=Workers(pool), display=lambda *_: nullcontext(done.append))
    assert sum(done) == alone.hands == 3 and alone.judged == 12
    assert alone.habits.equals(pooled.habits) and len(alone.habits) >= 2


def test_show_gives_prices_outs_equities_and_ranges(save):
    path = save(write(TWO, FIFTH, hero="Ann", number=5))
    output = run("show", "5", path, "--range", "Bob=(K*)").stdout
    against = histools.equity([TWO["Ann"][:14], "(K*)Kh6c8d"]).shares[0]
    assert "$20 makes the pot $48 and needs 42% now; $60 to the showdown needs 47%" in output
    assert "2 to three of a kind (Ah Ac); 9 to two pair (7 5 2)" in output
    assert "$3 for $8, needs 38%" in output and "Bob holds (K*), as given" in output
    equity = int(output.split("Equity     ")[-1].split("±")[0])
    assert equity == pytest.approx(100 * against, abs=2)
    assert max(len(line) for line in output.splitlines()[2:]) <= 100
    assert "needs" not in run("show", "5", path, "--no-odds").stdout
    assert "Bob holds (K*)" in run("show", "5", path, "--html", "--range", "Bob=(K*)").stdout
    assert "Did you mean Bob?" in run("show", "5", path, "--range", "bob=KK", exit_code=2).stderr
    assert "NAME=PATTERN" in run("show", "5", path, "--range", "KK", exit_code=2).stderr
    assert "Ann is not used" in flowing(run("show", "5", path, "--range", "Ann=KK").stdout)


def test_show_learns_the_rake_from_the_other_hands(save):
    script = "Ann bring 3, Bob to 10, Ann fold"
    steals = [write(TWO, script, rake="0.40") for _ in range(30)]
    run("import", save(*steals, write(TWO, script, hero="Ann", number=900_005)))
    output = flowing(run("show", "900005").stdout)
    assert "rake of about 5.0%, up to $0.40" in output
    assert "$7 makes the pot $21.60" in output


def test_without_a_hero_odds_are_for_those_whose_cards_came_to_light(save):
    text = write(TRIPS, CALLED, "Bob", number=6)
    output = run("show", "6", "-", stdin=text).stdout
    assert "As Ad 2c 5d 7h 9s Jc, as came to light later" in output and "Blunder" in output
    assert "No equity" in run("show", "6", save(write(TWO, FOLDED, number=6))).stdout


def test_an_unknown_stack_is_not_printed(save):
    lines = site_text("phh").split("\n")
    place = next(n for n, line in enumerate(lines) if line.startswith("starting_stacks"))
    lines[place] = f"starting_stacks = [{', '.join(['inf'] * (lines[place].count(',') + 1))}]"
    text = "\n".join(line for line in lines if not line.startswith("finishing_stacks"))
    output = run("show", "7014", save(text, name="hand.phh")).stdout
    assert "3rd street" in output and "999,999" not in output and "000,000" not in output


def test_a_hand_in_progress_gets_no_advice(save):
    cut = DEAD_CALL[: DEAD_CALL.index("Ann: calls $20")]
    out_of_turn = edited(cut, "Bob: checks\nAnn: checks", "Ann: checks\nBob: checks")
    for text in (cut, out_of_turn):
        assert "needs" not in run("show", "901", save(text)).stdout
        assert "not over" in run("equity", "--hand", "901", save(text), exit_code=2).stderr


def test_equity_takes_a_street_of_a_hand(save):
    script = f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / {CHECKED} / Bob to 20, Ann fold"
    run("import", save(write(THREE, script, hero="Ann", number=8)))
    arguments = ["--range", "Bob=K*", "--format", "json"]
    found = json.loads(run("equity", "--hand", "last", "--street", 6, *arguments).stdout)
    typed = histools.equity([TWO["Ann"][:17], "(K*)Kh6c8dTd"], dead="Jh")
    assert tuple(hand["equity"] for hand in found["hands"]) == typed.shares
    assert "6th street; dead: Jh" in run("equity", "--hand", "8").stdout
    assert "no street 7" in run("equity", "--hand", "8", "--street", 7, exit_code=2).stderr
    assert "go with --hand" in run("equity", "AA", "KK", "--street", 5, exit_code=2).stderr
    assert "--range NAME" in run("equity", "--hand", "8", "KK", exit_code=2).stderr


def test_a_hands_odds_in_python(save):
    last = histools.load(save(DEAD_CALL)).odds(901).iloc[-1]
    assert (last["player"], last["call"], last["pot"]) == ("Ann", Decimal(20), Decimal(48))
    assert (last["against_any"], last["hindsight"], last["kind"]) == (0, 0, "dead-call")


def test_an_all_in_players_board_kills_a_call_only_without_a_side_pot(save):
    cards = {**THREE, "Cy": "3c 4h Qs Qd Qh Qc 8c"}
    early = "Ann bring 3, Bob call 3, Cy call 3" + " / Cy check, Ann check, Bob check" * 3
    script = f"{early} / Cy to 20, Ann call 20, Bob fold | Cy show, Ann show"
    rows = reviewed(save(write(cards, script, "Cy", stacks={"Cy": 24}, hero="Ann")))
    (row,) = (row for row in rows if row["street"] == 7)
    assert row["kind"] == "dead-call" and "Cy showing Qs Qd Qh Qc" in row["why"]
