"""Grades, kinds and reasons. Only clear cases are asked of the engine, whose figures may change."""

import pytest

from histools.engine import grades
from histools.engine.position import position_of
from histools.engine.valuation import Analysis, Choice, Valuation
from histools.rules.observation import Action
from histools.study.judgements.judge import Judgement, judgement_of
from histools.study.odds_lines import gap_in_words
from tests.conftest import page
from tests.engine.positions import LOW_DRAW, seen_in
from tests.handwriting import CHECKED, THREE, TO_THE_RIVER, TWO
from tests.odds.playing import CALLED, FOLDED, judged, last_judged, played

ROYAL = {"Ann": "As Ks 2c Qs Js Ts 3d", "Bob": "9c 3h Kh 6c 8d Td 4s"}
NOTHING = {"Ann": "3s 8h 2c 9d Jh 4s 6d", "Bob": "Ks 3d Ah Ac Ad Td 5s"}


def test_only_a_cost_beyond_its_margin_is_a_mistake():
    costs = [(0, 0.3), (0.29, 0.3), (0.31, 0.3), (0.02, 0), (1.5, 2), (1.5, 0.3)]
    found = [grades.grade_of(*each) for each in costs]
    assert found == ["best", "fine", "mistake", "fine", "fine", "blunder"]


def test_a_call_and_a_raise_share_the_calls_doubt():
    options = ("fold", 0, 0), ("call", 0.1, 0.4), ("raise", 0.3, 0.5)
    choices = tuple(Choice(Action(kind), value, margin, 0) for kind, value, margin in options)
    costs = list(map(Valuation(choices, "quick").cost_of, choices[:2]))
    assert costs == [(0.3, 0.5 / 2), (0.2, 0.3 / 2)]


@pytest.mark.parametrize(("frequency", "margin"), [(0, 0.1), (0.3, 0.2), (0.55, 0.4), (0.9, 0.6)])
def test_it_takes_more_to_fault_what_the_engine_itself_plays(frequency, margin):
    fold = Choice(Action("fold"), 0, 0, 1 - frequency)
    calls = (Choice(Action("call"), -margin + step, 0.2, frequency) for step in (0.01, -0.01))
    found = [grades.is_mistake(call, Valuation((fold, call), "quick")) for call in calls]
    assert found == [False, True]


def test_a_fold_that_the_engine_often_makes_gets_the_same_benefit_of_the_doubt():
    fold, call = Choice(Action("fold"), 0, 0, 0.6), Choice(Action("call"), 0.3, 0.2, 0.4)
    valuation = Valuation((fold, call), "quick")
    assert not grades.is_mistake(grades.choice_for(Action("fold"), valuation), valuation)


def test_the_reason_rounds_a_cost_as_the_figure_beside_it_does():
    seen = seen_in(LOW_DRAW)
    values = zip(seen.legal, (0, 0.407, 0.082), strict=True)
    valuation = Valuation(tuple(Choice(*each, 0, 0) for each in values), "quick")
    analysis = Analysis(position_of(seen))
    found = judgement_of(analysis, valuation, seen.legal[-1], ["Me", "Bob"], "chips")
    assert f"{found.cost:.2f}" == "0.33" and "by about 0.33 big bets" in found.why


def test_a_mistake_is_explained_where_the_margins_overlap():
    options = ("fold", 0, 0), ("call", 3.87, 0.74), ("raise", 3.68, 0.76)
    choices = tuple(Choice(Action(kind), value, margin, 0) for kind, value, margin in options)
    raised = Judgement("", grade="mistake", cost=0.19, margin=0.17, choices=choices)
    assert gap_in_words(raised).endswith("0.19, with a margin of 0.17.")
    assert not gap_in_words(raised._replace(grade="blunder", cost=3.87, margin=0.74))
    assert not gap_in_words(raised._replace(grade="fine"))


@pytest.mark.parametrize(
    ("cards", "script", "paid", "kind", "best"),
    [
        (ROYAL, CALLED, "Ann", "missed-raise", "raise"),
        (ROYAL, f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show", "Ann", "missed-bet", "bet"),
        (ROYAL, "Ann bring 3, Bob call 3 / Bob to 10, Ann fold", None, "early-fold", None),
        (
            NOTHING,
            f"Ann bring 3, Bob call 3 / {CHECKED} / Bob to 20, Ann to 40, Bob to 60, Ann fold",
            None,
            "loose-raise",
            "fold",
        ),
    ],
)
def test_bets_raises_and_checks_have_kinds_of_their_own(cards, script, paid, kind, best):
    found = {each.kind: each.best for each in judged(played(cards, script, paid)).values()}
    assert kind in found and best in (None, found[kind])


def test_the_verdict_on_a_last_bet_depends_on_the_range():
    called, folded = played(TWO, CALLED, "Ann"), played(TWO, FOLDED)
    assert last_judged(called, Bob="KK").kind == "loose-call"
    assert last_judged(folded, Bob="KK").grade == "best"
    assert last_judged(folded, Bob="Q2").kind == "tight-fold"
    ruled_out = last_judged(folded, Bob="(As*)")
    assert ruled_out.cost is None and "rule out" in ruled_out.why


def test_a_reason_gives_the_price_the_outs_and_what_the_opponent_holds():
    cards = {"Ann": "Ah 9h 2h Jh 4c", "Bob": "Ks 3d Kh Kd 8s"}
    script = f"Ann bring 3, Bob call 3 / {CHECKED} / Bob to 20, Ann fold"
    assert last_judged(played(cards, script), Bob="(8c8d)").why.partition(": ")[2] == (
        "the hand is Ace high with four to a flush, with 8 outs to a flush; a call of $20 makes "
        "the pot $48; Bob by now holds a better hand over 99% of the time."
    )


@pytest.mark.parametrize(
    ("holding", "said"),
    [
        ("KK", "a pair or better over 99%"),
        ("rolled up", "three of a kind or better over 99%"),
        ("three-flush", "three to a flush over 99%"),
    ],
)
def test_a_reason_tells_what_a_typed_range_makes_sure_on_third_street(holding, said):
    hand = played({"Ann": "Ah 9d 2h", "Bob": "Ks Kd Qs"}, "Ann bring 3, Bob to 10, Ann fold")
    assert f"Bob by now holds {said}" in last_judged(hand, Bob=holding).why


def test_on_the_last_street_the_share_is_against_all_who_are_in():
    early = "Ann bring 3, Bob call 3, Cy call 3" + " / Bob check, Cy check, Ann check" * 3
    hand = played(THREE, f"{early} / Bob to 20, Cy call 20, Ann fold | Bob show, Cy show", "Bob")
    why = last_judged(hand, Bob="(Q2)", Cy="(JJ)").why
    assert "needs 28%; it wins under 1% of the time against what the 2 others are likely" in why


def test_a_proof_holds_where_the_engine_does_not_play():
    hand = played({**TWO, "Bob": "Ks 3d Kh Kd Kc Td 4s"}, CALLED, "Bob", game="nolimit")
    found = last_judged(hand)
    assert (found.kind, found.best, found.cost, found.choices) == ("dead-call", "fold", 1, ())


def test_the_docs_define_every_kind():
    assert all(
        f"| `{name}` | {meaning} |" in page("review") for name, meaning in grades.KINDS.items()
    )
