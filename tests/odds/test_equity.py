"""Equity against a count of every deal, with an evaluator and ranges written apart."""

import json
import pickle
from collections import Counter
from itertools import combinations, permutations
from random import Random

import numpy as np
import pytest
from pokerkit import EightOrBetterLowHand, RegularLowHand, StandardHighHand

import histools
from histools.core.cards import parse_cards
from histools.odds.equity import range_equity
from histools.odds.evaluator import card_set, hand_values
from histools.odds.ranges import hand_range
from histools.odds.ranges.hand_range import typed_range
from histools.rules.games import GAMES
from tests.conftest import run
from tests.odds import oracle
from tests.odds.every_deal import brute_force

THREE_GAMES = ["stud", "stud8", "razz"]


def test_the_oracle_agrees_with_pokerkit():
    random = Random(0)
    decks = [oracle.DECK, oracle.DECK[:24] + oracle.DECK[-4:], oracle.DECK[::2]]
    for game, part, kind in [
        ("stud", 0, StandardHighHand),
        ("razz", 0, RegularLowHand),
        ("stud8", 1, EightOrBetterLowHand),
    ]:
        hands = [random.sample(deck, 7) for deck in decks for _ in range(40)]
        pairs = [(oracle.value(game, h)[part], kind.from_game_or_none("".join(h))) for h in hands]
        assert all((ours is None) == (theirs is None) for ours, theirs in pairs)
        for (a, b), (c, d) in combinations([pair for pair in pairs if pair[0]], 2):
            assert (a < c, a == c) == (b < d, b == d)


@pytest.mark.parametrize("game", THREE_GAMES)
def test_the_tables_give_what_the_rules_give(game):
    random = Random(1)
    hands = [random.sample(deck, 7) for deck in (range(52), range(0, 52, 2)) for _ in range(4000)]
    values = hand_values(game, np.array([card_set(hand) for hand in hands]))
    for rank, looked_up in zip(GAMES[game].rankings, values, strict=True):
        assert looked_up.tolist() == list(map(rank, hands))


def ranks(cards):
    return sorted(card[0] for card in cards)


# Each player's pattern, up-cards, and weight for two down cards. The ranges overlap each other,
# and so do the alternatives within each.
PLAYERS = [
    (
        "(AA@50,A*@20,xx)2h 3h 4c Kd",
        "2h 3h 4c Kd",
        lambda a, b: 1 if a[1] == b[1] else {0: 0, 1: 0.2, 2: 0.5}[ranks([a, b]).count("A")],
    ),
    (
        "([A,5,6]*!RR,55@30)2s 3d 4d 9s",
        "2s 3d 4d 9s",
        lambda a, b: 0.3 * (a[0] == "5") if a[0] == b[0] else bool({a[0], b[0]} & set("A56")),
    ),
    ("(KK,Ah*@75)7c 8c 6h 6s Qs", "7c 8c 6h 6s Qs", lambda a, b: (
        1 if ranks([a, b]) == ["K", "K"] else 0.75 * ("Ah" in (a, b))
    )),
]  # fmt: skip
LEFT = ["Ah", "As", "Ad", "5h", "5d", "6d", "Kh", "Ks"]


def every_deal(players, left):
    """Each player's seven cards, and the weight of the deal."""
    if not players:
        yield [], 1
        return
    (_, board, weigh), *others = players
    for down in combinations(left, 2):
        rest = [card for card in left if card not in down]
        for last in combinations(rest, 5 - len(board.split())) if weigh(*down) else ():
            for hands, weight in every_deal(others, [card for card in rest if card not in last]):
                yield [[*down, *board.split(), *last], *hands], weight * weigh(*down)


def dead_but_for(players, left):
    placed = {*left, *(card for _, board, _ in players for card in board.split())}
    return " ".join(card for card in oracle.DECK if card not in placed)


@pytest.mark.parametrize("game", THREE_GAMES)
@pytest.mark.parametrize("players", [PLAYERS[:2], PLAYERS], ids=["two", "three"])
def test_exact_equity_equals_brute_force(game, players):
    outcomes, sums = Counter(), Counter()
    for hands, weight in every_deal(players, LEFT):
        outcomes[oracle.halves(game, hands)] += weight
    total = outcomes.total()
    for halves, weight in outcomes.items():
        high, low, *_ = *halves, [0] * len(players)
        for player, share in enumerate(oracle.shares_of(halves)):
            figures = {"shares": share, "scoops": share == 1}
            if game == "stud8":
                figures |= {"highs": high[player], "lows": low[player]}
                figures["quartered"] = 0 < share < 0.5
            sums.update({(name, player): weight * float(x) for name, x in figures.items()})
    result = histools.equity([p[0] for p in players], game, dead=dead_but_for(players, LEFT))
    assert result.exact and not any(result.margins)
    for (name, player), weighted in sums.items():
        assert getattr(result, name)[player] == pytest.approx(weighted / total, abs=1e-12)


def test_cards_that_fit_in_several_orders_are_several_deals():
    left, rival = ["Ah", "As", "Kh", "Ks", "2c", "2d", "7h"], "Qs Qd Qh 3c 4c 8d 9d"
    won = []
    for cards in permutations(left, 4):
        if "A" in (cards[0][0], cards[1][0]) and cards[2][0] in "AK":
            hand = [*cards, "Ad", "5h", "9h"]
            won.append(oracle.shares("stud", [hand, rival.split()])[0])
    dead = " ".join(set(oracle.DECK) - {*left, *rival.split(), "Ad", "5h", "9h"})
    result = histools.equity(["(A*)[A,K] Ad 5h 9h", rival], dead=dead)
    assert result.shares[0] == pytest.approx(float(sum(won) / len(won)))


@pytest.mark.parametrize("way", ["joined", "clashing", "too wide to count"])
def test_sampled_equity_is_within_its_margin_19_times_in_20(way, monkeypatch):
    left = [*LEFT, "5s", "6c", "Kc", "Jh", "7d"]
    held = [typed_range(pattern) for pattern, _, _ in PLAYERS]
    dead = parse_cards(dead_but_for(PLAYERS, left))
    truth = range_equity(held, "stud8", dead)
    assert truth.exact
    if way == "too wide to count":
        monkeypatch.setattr(hand_range, "_MOST_COUNTED", 30)
    limits = {"exact_up_to": truth.deals - 1 if way == "joined" else 0, "samples": 200}
    if way != "joined":
        monkeypatch.setattr("histools.odds.run_outs._JOINS_PER_SAMPLE", 0)
    trials = [range_equity(held, "stud8", dead, seed=seed, **limits) for seed in range(120)]
    errors = np.array([trial.shares for trial in trials]) - truth.shares
    margins = np.array([trial.margins for trial in trials])
    assert 0.92 <= (abs(errors) <= margins).mean() < 1
    # Neither biased, nor covered by a margin that is far too wide.
    assert (abs(errors.mean(axis=0)) < 3.5 * errors.std(axis=0) / len(trials) ** 0.5).all()
    assert (margins.mean(axis=0) < 3.5 * errors.std(axis=0)).all()


@pytest.mark.parametrize(
    "typed",
    [
        "As,Ad,Kc,10h,9h,2c",
        "as ad KC th 9H 2c",
        "AsAd,KcTh9h2c",
        "?? As Ad Kc Th 9h 2c ??",
        "xx As Ad Kc Th 9h 2c",
        "xxxxAsAdKcTh9h2c",
        "X As Ad Kc Th 9h 2c - h",
    ],
)
def test_a_list_of_cards_is_those_cards(typed):
    rival = "7h 8h 9c 2h 3h 4d"
    assert histools.equity([typed, rival]) == histools.equity(["AsAdKcTh9h2c", rival])


def test_what_cannot_be_a_list_is_a_pattern():
    assert all(typed_range(text).weigher for text in ["xxx", "AsAd,AsAh", "As,Ks@100", "A23"])


def test_the_result_unpacks_as_released_and_keeps_its_further_figures():
    result = pickle.loads(pickle.dumps(histools.equity(["A23", "KK*"], "stud8")))
    shares, _, deals, exact = result
    assert (sum(shares), deals, exact) == (pytest.approx(1), 200_000, False)
    assert result.lows[0] > result.lows[1] and 0 < result.margins[0] < 0.003


def test_eight_players_share_their_last_card():
    hands = [oracle.DECK[player:48:8] for player in range(8)]
    deals = [oracle.shares("stud", [[*hand, ace] for hand in hands]) for ace in oracle.DECK[48:]]
    result = histools.equity(["".join(hand) for hand in hands])
    assert (result.community, result.deals) == (True, 4)
    assert result.shares == pytest.approx(np.mean(deals, axis=0).astype(float))


def test_ranges_that_need_nearly_every_low_card_are_dealt_fairly():
    result = range_equity([typed_range("{5-5-5-}")] * 6, "razz", samples=10_000)
    assert result.shares == pytest.approx([1 / 6] * 6, abs=1.5 * max(result.margins))
    assert max(result.margins) < 0.02


@pytest.mark.parametrize(
    ("hands", "dead", "words"),
    [
        (["AA", "KK"], "As Ad Ac 2c", "No hand fits 'AA': As Ad Ac are dead"),
        (["AsK", "AsQ"], "", "'AsQ': As is dead or in another hand"),
        (["RRRRR", "K"], "", "No hand fits 'RRRRR' with one deck"),
        (
            ["AA", "K", "AA", "A"],
            "",
            "'AA', 'AA' and 'A' cannot .* need 5 of As",
        ),
        (["(AsKs,AdKd)", "(AsKd,AdKs)"], "", "they clash over As Ad Ks Kd"),
        (["{6-6-6-}"] * 7, "", "they need 21 of 6s 6h"),
        (["AsKs", "As2d"], "", "As can be in one place only"),
        ([""] * 8, "2c 3c 4c 5c", "deck is too short"),
        ([""] * 9, "", "two to eight hands"),
    ],
)
def test_an_impossible_range_names_the_cards(hands, dead, words):
    with pytest.raises(histools.HistoolsError, match=words):
        histools.equity(hands, dead=dead)


def test_the_command_writes_one_object():
    printed = run("equity", "A23", "KK*", "--game", "stud8", "--format", "json").stdout
    written, result = json.loads(printed), histools.equity(["A23", "KK*"], "stud8")
    assert (written["deals"], written["exact"]) == (result.deals, False)
    assert [hand["equity"] for hand in written["hands"]] == list(result.shares)
    assert written["hands"][0]["low"] == result.lows[0]


def test_the_command_says_how_it_read_a_list_and_points_at_a_mistake():
    assert "plain list" in run("equity", "AsAd,KsKd", "QQ").stderr
    assert "  A1\n   ^" in run("equity", "A1", "QQ", exit_code=2).stderr


@pytest.mark.parametrize("game", ["stud", "stud8", "razz"])
def test_exact_equity_equals_a_count_of_every_deal(game):
    hands, dead = ["Ah 2h 3h 4h Kc Kd", "As 2s 3d 5d 5c 9s"], "5h 4d"
    result = histools.equity(hands, game, dead=dead)
    assert (result.exact, result.deals) == (True, 38 * 37)
    assert result.shares == pytest.approx(brute_force(game, hands, dead))


def test_sampled_equity_is_seeded_and_fair():
    result = histools.equity(["AsKs2d", "AhKh2c"], "stud8")
    assert result == histools.equity(["As Ks 2d", "ah,kh,2c"], "stud8") and not result.exact
    assert result.shares == pytest.approx((0.5, 0.5), abs=0.005)


@pytest.mark.parametrize("hands", [["AsKs"], ["AsKs", "As2d"], ["As1x", "2d3d"], [""] * 9])
def test_equity_refuses_impossible_hands(hands):
    with pytest.raises(histools.HistoolsError):
        histools.equity(hands)
