"""Each statistic on a few written-out hands, with counts worked out from its definition."""

import json
from collections import Counter
from decimal import Decimal
from itertools import permutations

import pandas as pd
import pytest

import histools
from histools.cards import DECK, parse_cards
from histools.rules.games import GAMES
from histools.rules.pots import find_winners
from histools.simulate.players import Player, Style
from histools.simulate.sessions import simulate
from histools.stats.intervals import wilson
from tests.conftest import SAMPLES, run, site_text
from tests.handwriting import CHECKED, SHOWDOWN, STEAL, THREE, TO_THE_RIVER, TWO, edited, write

FIVE = {**THREE, "Dee": "2h 2s 9h", "Eve": "4c 5c Th"}


@pytest.fixture
def study(save):
    def load(*texts):
        path = save(*texts)
        assert {result.verdict for result in histools.validate(path)} == {"legal"}
        return histools.load(path)

    return load


def counts(table, name, key="player"):
    """Times done and chances, for every row that had a chance."""
    rows = table[table[f"{name}_of"] > 0].to_dict("records")
    keys = [tuple(row[k] for k in key.split()) if " " in key else row[key] for row in rows]
    return {k: (row[f"{name}_n"], row[f"{name}_of"]) for k, row in zip(keys, rows, strict=True)}


def test_third_street(study):
    table = study(
        write(THREE, "Ann bring 3, Bob fold, Cy fold"),
        write(THREE, "Ann to 10, Bob to 20, Cy to 30, Ann fold, Bob fold"),
        write(THREE, "Ann bring 3, Bob call 3, Cy to 10, Ann fold, Bob fold"),
    ).stats()
    assert counts(table, "vpip") == {"Ann": (1, 2), "Bob": (2, 3), "Cy": (2, 3)}
    assert counts(table, "raise_3rd") == {"Ann": (1, 2), "Bob": (1, 3), "Cy": (2, 3)}
    assert counts(table, "limp") == {"Bob": (1, 2), "Cy": (0, 2)}
    assert counts(table, "reraise_3rd") == {"Ann": (0, 1), "Bob": (1, 2)}
    assert counts(table, "three_bet") == {"Cy": (1, 1)}
    # The full-bet opening is no steal, and neither is a completion after a limp.
    assert counts(table, "steal") == {"Bob": (0, 2), "Cy": (0, 1)}


def test_steals(study):
    table = study(
        write(FIVE, "Ann bring 3, Bob to 10, Cy fold, Dee fold, Eve fold, Ann fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee fold, Eve fold, Ann fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee fold, Eve fold, Ann to 20, Cy fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee to 20, Eve fold, Ann fold, Cy fold"),
    ).stats()
    assert counts(table, "steal") == {"Cy": (3, 3)}
    assert counts(table, "steal_success") == {"Cy": (1, 3)}
    assert counts(table, "fold_to_steal") == {"Ann": (1, 2)}


def test_later_streets(study):
    raised = "Ann bring 3, Bob to 10, Ann call 7"
    table = study(
        write(TWO, f"{raised} / Bob to 10, Ann call 10 / Bob to 20, Ann fold"),
        write(TWO, f"{raised} / {CHECKED} / Bob check, Ann to 20, Bob to 40, Ann fold"),
        STEAL,
    ).stats()
    assert counts(table, "saw_5th") == {"Ann": (2, 3), "Bob": (2, 3)}
    assert counts(table, "saw_6th") == {"Ann": (0, 3), "Bob": (0, 3)}
    assert counts(table, "cbet_4th") == {"Bob": (1, 2)}
    # Fourth street was checked through in the second hand, and sixth was never dealt.
    assert counts(table, "cbet_5th") == {"Bob": (1, 1)}
    assert counts(table, "cbet_6th") == counts(table, "cbet_7th") == {}
    assert counts(table, "fold_to_cbet_4th") == {"Ann": (0, 1)}
    assert counts(table, "fold_to_cbet_5th") == {"Ann": (1, 1)}
    assert counts(table, "check_raise") == {"Bob": (1, 1)}
    assert counts(table, "aggression") == {"Ann": (1, 4), "Bob": (3, 3)}
    assert counts(table, "aggression_5th") == {"Ann": (1, 3), "Bob": (2, 2)}
    assert counts(table, "wwsf") == {"Ann": (0, 2), "Bob": (2, 2)}
    assert table.set_index("player")["aggression_factor"].fillna(-1).to_dict() == {
        "Ann": 1,
        "Bob": -1,
    }


def test_a_raised_continuation_bet_is_not_faced_as_one(study):
    third = "Ann bring 3, Bob to 10, Cy call 10, Ann call 7"
    table = study(write(THREE, f"{third} / Bob to 10, Cy to 20, Ann fold, Bob fold")).stats()
    assert counts(table, "fold_to_cbet_4th") == {"Cy": (0, 1)}


ALL_IN = write(
    TWO, "Ann bring 3, Bob to 10, Ann call 7 / / / / | Ann show, Bob show", stacks={"Bob": 11}
)


def test_all_in_players_see_streets_but_have_no_chances(study):
    table = study(ALL_IN).stats()
    assert counts(table, "saw_7th") == counts(table, "wtsd") == {"Ann": (1, 1), "Bob": (1, 1)}
    assert counts(table, "wsd") == {"Ann": (1, 1), "Bob": (0, 1)}
    assert counts(table, "cbet_4th") == counts(table, "reraise_3rd") == {}


HI_LO = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ks Kd Kh 6c 8d Td 4s"}
SHOWN = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"


def test_a_split_that_loses_money_is_no_win(study):
    table = study(write(HI_LO, SHOWN, {"Ann": "3.5", "Bob": "3.5"}, game="stud8", rake=1)).stats()
    assert counts(table, "wsd") == counts(table, "wwsf") == {"Ann": (0, 1), "Bob": (0, 1)}


def test_money(study):
    ann = study(STEAL, SHOWDOWN).filter(player="Ann").stats().iloc[0]
    assert (ann["net"], ann["showdown_net"], ann["non_showdown_net"]) == (20, 24, -4)
    # The two hands are -0.2 and +1.2 big bets.
    assert ann["bb_per_100"] == pytest.approx(50)
    assert ann["sd_per_100"] == pytest.approx(10 * 0.98**0.5)
    # Student's t, with one degree of freedom.
    assert ann["bb_per_100_high"] == pytest.approx(50 + 1270.62 * 0.7, rel=1e-4)


def test_wilson_interval():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_currencies_and_sites_stay_apart_and_anonymous_seats_get_no_row(study):
    data = study(*map(site_text, ("pokerstars", "winamax", "bovada")))
    assert Counter(zip(data.stats()["site"], data.stats()["currency"], strict=True)) == {
        ("pokerstars", "USD"): 3,
        ("winamax", "EUR"): 3,
        ("bovada", "USD"): 1,
    }
    assert data.stats(pooled=True).set_index("currency")["hands"].to_dict() == {"USD": 6, "EUR": 3}


def test_a_session_ends_at_a_gap_of_thirty_minutes(study):
    times = ("12:00:00", "12:29:59", "12:59:59", "13:10:00")
    hands = [write(TWO, "Ann bring 3, Bob fold", time=f"2025/03/01 {time}") for time in times]
    table = study(*hands).filter(player="Ann").stats(by="session")
    assert table.set_index("session")["hands"].to_dict() == {
        "2025-03-01T17:00": 2,
        "2025-03-01T17:59": 2,
    }


def test_door_cards(study):
    paired = {"Ann": "As Ad 2c 2d", "Bob": "Ks 3d Kh 6c"}
    table = study(
        STEAL, write(paired, "Ann bring 3, Bob to 10, Ann call 7 / Ann check, Bob to 10, Ann fold")
    ).analysis("door")
    assert counts(table, "vpip", "door") == {"2": (1, 2), "K": (2, 2)}
    assert counts(table, "wins_at_once", "door") == {"K": (1, 2)}
    assert counts(table, "paired_bet", "door") == {"2": (0, 1)}
    assert counts(table, "paired_fold", "door") == {"2": (1, 1)}


@pytest.mark.parametrize(
    ("game", "doors", "threats"),
    [
        ("stud", "2c 9d Ks 9h", "1"),
        ("stud", "2c 9d Ks Ah", "2+"),
        ("razz", "Kc 5d As 5h", "1"),
        ("stud8", "2c Kd 9s Th", "0"),
        ("stud8", "2c 6d As 5h", "2+"),
        ("stud8", "2c Ad As 3h", "0"),
    ],
)
def test_threats(game, doors, threats, study):
    holes = ("Jc Jd", "Jh Js", "Qc Qd", "Qh Qs")
    cards = {n: f"{h} {door}" for n, h, door in zip("ABCD", holes, doors.split(), strict=True)}
    data = study(write(cards, "A bring 3, B to 10, C fold, D fold, A fold", game=game))
    table = data.analysis("steals")
    assert (
        counts(table, "complete", "threats")
        == counts(table, "wins_at_once", "threats")
        == {threats: (1, 1)}
    )
    assert counts(data.analysis("defence"), "fold", "completer_door") == {doors[3]: (1, 1)}


STARTS = {
    "stud": {
        "9c 9d 9h": "rolled up",
        "Td 4c Th": "split pair AA-TT",
        "6c 6d Kh": "buried pair 99-66",
        "5c Kd 5h": "split pair 55-22",
        "9h Th Jh": "three-flush",
        "Qc Kd Ah": "three-straight",
        "Tc Kd Ah": "three broadway",
        "4c 9d Ah": "other",
    },
    "razz": {
        "Ac 2d 5h": "three to a five",
        "9c 2d 5h": "three to a nine",
        "Kc 2d 5h": "two low, bad card hidden",
        "5c 2d 5h": "two low, bad card hidden",
        "5c 2d Qh": "two low, bad card showing",
        "5c Jd Qh": "other",
    },
    "stud8": {
        "Ac Ad Kh": "aces",
        "3h 4h 5h": "three low, suited",
        "Ac 2d 3h": "three low, connected",
        "Ac 4d 8h": "three low with an ace",
        "3c 4d 8h": "three low, other",
        "4c Ad 4h": "low pair, low kicker",
        "9c 4d 9h": "high pair",
        "4c Kd 4h": "other",
    },
}


@pytest.mark.parametrize(
    ("game", "cards"), [(g, c) for g, starts in STARTS.items() for c in starts]
)
def test_starting_hands_count_only_for_those_always_on_record(game, cards, study):
    worst = "Ks" if game == "razz" else "2s"
    hand = write(
        {"Ann": f"7s 8s {worst}", "Bob": cards},
        "Ann bring 3, Bob to 10, Ann fold",
        game=game,
        hero="Bob",
    )
    (row,) = study(hand).analysis("starting-hands").to_dict("records")
    assert (row["player"], row["starting_hand"]) == ("Bob", STARTS[game][cards])
    assert (row["bb_per_hand"], row["over_folding_per_hand"]) == pytest.approx((0.2, 0.25))


def test_live_cards(study):
    others = {"Bob": "Kc Kd 2c", "Cy": "Qc Qd 4h", "Dee": "Jc Jd 7h"}
    script = "Bob bring 3, Cy fold, Dee fold, Ann to 10, Bob fold"
    hands = [
        write({"Ann": cards, **others}, script, game="stud8", hero="Ann")
        for cards in ("7c 7d 9s", "Ah 2h 8h")
    ]
    assert counts(study(*hands).analysis("live-cards"), "vpip", "draw dead") == {
        ("pair", "1"): (1, 1),
        ("three-flush", "2"): (1, 1),
        ("low draw", "2"): (1, 1),
    }


def test_split_pots(study):
    def hand(ann, bob, paid):
        return write({"Ann": ann, "Bob": bob}, SHOWN, paid, game="stud8")

    table = study(
        hand(*HI_LO.values(), {"Ann": 4, "Bob": 4}),
        hand(HI_LO["Ann"], "Ad 2s Kh Kc 3d 4s 7d", {"Ann": 2, "Bob": 6}),
        hand("As 2d 3c 4d 5h 9s Jc", HI_LO["Bob"], "Ann"),
        hand("As 2d 3c 4d Qh 9s Jc", "Ks Kd Kh Kc 8d Td 4s", "Bob"),
    ).analysis("split-pots")
    assert {(r.player, r.outcome): r.pot_share for r in table.itertuples()} == {
        ("Ann", "low only"): 0.5,
        ("Ann", "quartered"): 0.25,
        ("Ann", "scoop"): 1,
        ("Ann", "nothing"): 0,
        ("Bob", "high only"): 0.5,
        ("Bob", "both, shared"): 0.75,
        ("Bob", "nothing"): 0,
        ("Bob", "scoop, no low"): 1,
    }


def test_catch_or_brick(study):
    cards = {"Ann": "2s 3s 8c 9d 8d", "Bob": "2h 3h 5c Ad Kd"}
    script = "Ann bring 3, Bob call 3 / Bob to 10, Ann call 10 / Bob to 20, Ann fold"
    table = study(write(cards, script, game="razz")).analysis("bricks")
    key = "street own opponent"
    assert counts(table, "bet", key) == {
        ("4th", "catch", "brick"): (1, 1),
        ("5th", "brick", "brick"): (1, 1),
    }
    assert counts(table, "fold", key) == {
        ("4th", "brick", "catch"): (0, 1),
        ("5th", "brick", "brick"): (1, 1),
    }


def test_chasing_on_fifth(study):
    fifth = f"Ann bring 3, Bob call 3 / {CHECKED} / "
    table = study(
        write(TWO, fifth + "Bob to 20, Ann call 20 / Bob to 20, Ann fold"),
        write(TWO, fifth + "Bob to 20, Ann fold"),
        write(TWO, fifth + "Bob check, Ann to 20, Bob fold"),
    ).analysis("chasing")
    assert counts(table, "chase") == {"Ann": (1, 2)}
    assert table["bb_per_hand"].tolist() == [-1]


def test_cost_of_sitting(study):
    table = study(
        STEAL, write(TWO, "Ann bring 3, Bob call 3 / Bob to 10, Ann fold", rake=2)
    ).analysis("cost")
    columns = ["antes_per_100", "bring_ins_per_100", "rake_per_100", "pots_on_3rd_per_100"]
    assert table[columns].to_numpy().round(6).tolist() == [[5, 15, 0, 0], [5, 0, 5, 12.5]]


def brute_force(game, hands, dead):
    held = [parse_cards(hand) for hand in hands]
    deck = set(DECK).difference(parse_cards(dead), *held)
    shares, deals = Counter(), list(permutations(deck, len(held)))
    for deal in deals:
        parts = find_winners(GAMES[game], {p: (*cards, deal[p]) for p, cards in enumerate(held)})
        for part in parts:
            shares.update(dict.fromkeys(part, 1 / len(part) / len(parts)))
    return [shares[player] / len(deals) for player in range(len(held))]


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


def test_all_in_ev_uses_the_pot_after_rake_and_the_dead_cards(study):
    script = f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / {CHECKED} / Bob to 20, Ann call 20 / "
    hand = write(THREE, script + "| Ann show, Bob show", stacks={"Bob": 24}, rake=2)
    table = study(hand, SHOWDOWN).analysis("all-in")
    shares = brute_force("stud", [TWO["Ann"][:17], TWO["Bob"][:17]], "Jh")
    assert table["hands"].tolist() == [1, 1]
    assert table["ev"].astype(float).tolist() == pytest.approx(
        [47 * s - 24 for s in shares], abs=0.006
    )
    assert (table["net"] - table["ev"] == table["luck"]).all()


def test_decisions_hold_only_what_could_be_seen(study):
    script = f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / {CHECKED} / {CHECKED} / {CHECKED}"
    table = study(write(THREE, script + " | Ann show, Bob show", hero="Ann")).decisions
    seen = table[["player", "hole", "board", "opponents", "dead"]].astype(object).fillna("-")
    assert seen.iloc[[0, 3, 6, 10]].to_numpy().tolist() == [
        ["Ann", "As Ad", "2c", "Kh | Jh", ""],
        ["Bob", "-", "Kh 6c", "2c 5d", "Jh"],
        ["Ann", "As Ad", "2c 5d 7h", "Kh 6c 8d", "Jh"],
        ["Ann", "As Ad Jc", "2c 5d 7h 9s", "Kh 6c 8d Td", "Jh"],
    ]
    assert not {"net_cents", "won_cents", "cards", "showdown"} & set(table)


ANALYSES = [
    "door",
    "steals",
    "defence",
    "starting-hands",
    "live-cards",
    "split-pots",
    "bricks",
    "chasing",
    "all-in",
    "cost",
]


@pytest.fixture(params=["simulated", "real"])
def many(request, samples):
    return (
        samples
        if request.param == "simulated"
        else histools.load(request.getfixturevalue("corpus"))
    )


def test_done_never_exceeds_chances_and_nets_and_rake_sum_to_zero(many):
    for table in [many.stats(), *map(many.analysis, ANALYSES)]:
        assert len(table)
        for name in (column[:-2] for column in table if column.endswith("_n")):
            assert table[f"{name}_n"].between(0, table[f"{name}_of"]).all()
    nets = many.players.groupby("hand_key")["net_cents"].sum()
    assert (nets + many.hands.set_index("hand_key")["rake_cents"] == 0).all()


def test_two_halves_add_up_to_the_whole(many):
    middle = many.hands["time"].median().floor("s")
    halves = [many.filter(until=middle), many.filter(since=middle + pd.Timedelta(seconds=1))]
    keys = ["site", "player", "game", "currency"]
    whole = many.stats().set_index(keys).sort_index()
    additive = ["hands", "net", *(name for name in whole if name.endswith(("_n", "_of")))]
    parts = pd.concat([half.stats() for half in halves])
    assert 0 < len(halves[0].hands) < len(many.hands)
    assert (parts.groupby(keys)[additive].sum() == whole[additive]).all(axis=None)


def test_batches_make_no_difference(samples, monkeypatch):
    from histools.ingest import chunks, importing

    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 50_000)
    monkeypatch.setattr(importing, "BATCH_HANDS", 60)
    in_pieces = histools.load(SAMPLES / "simulated")
    pd.testing.assert_frame_equal(in_pieces.stats(by="session"), samples.stats(by="session"))
    pd.testing.assert_frame_equal(in_pieces.analysis("door"), samples.analysis("door"))
    everybody = samples.stats()["player"]
    leaks = [
        sorted(map(str, data.filter(player=everybody).leaks())) for data in (in_pieces, samples)
    ]
    assert leaks[0] == leaks[1] != []


def test_everything_works_on_no_hands(samples):
    nothing = samples.filter(since="2100")
    tables = [nothing.stats(by=["session", "stakes", "door"]), nothing.decisions, nothing.findings]
    assert all(table.empty for table in [*tables, *map(nothing.analysis, ANALYSES)])
    assert nothing.leaks() == []


def table_of(planted, seed):
    usual = Style(0.40, 0.40, 0.55, 0.08)
    players = [Player("Hero", planted or usual), *(Player(f"P{n}", usual) for n in range(9))]
    return "".join(sitting.text for sitting in simulate(1200, seed, "stud", players))


def test_leaks_finds_a_planted_leak(save):
    path = save(table_of(Style(0.20, 0.40, 0.55, 0.08), seed=1))
    leaks = {leak.statistic: leak for leak in histools.load(path).leaks()}
    leak = leaks["vpip"]
    assert leak.done / leak.chances > leak.field_rate + 0.15 and leak.hands == leak.done
    assert "enters the pot on third street more often" in run("leaks", path).stdout
    assert "Hero" in run("show", leak.hand_ids[0], path).stdout


def test_leaks_stays_quiet_among_identical_players(save):
    data = histools.load(save(table_of(None, seed=1)))
    assert data.filter(player=data.stats()["player"]).leaks() == []


def test_leaks_claims_nothing_from_a_small_sample(save):
    assert "too small" in run("leaks", save(STEAL), "--player", "Bob").stdout


def rows(*arguments):
    return json.loads(run("stats", *arguments, "--format", "json").stdout)


@pytest.mark.parametrize(
    ("filters", "hands"),
    [
        ([], 4),
        (["--game", "razz"], 1),
        (["--site", "winamax"], 1),
        (["--stakes", "$10/$20"], 3),
        (["--since", "2025-03-02"], 1),
        (["--until", "2025-03-01"], 3),
        (["--until", "2024"], 1),
        (["--tournament"], 1),
        (["--cash"], 3),
        (["--players", "3-8"], 1),
        (["--players", "2"], 3),
        (["--hero"], 2),
        (["--min-hands", "2"], 0),
        (["--include-illegal"], 5),
    ],
)
def test_filters(filters, hands, save):
    path = save(
        write(TWO, "Ann bring 3, Bob fold", hero="Ann"),
        write(TWO, "Bob bring 3, Ann fold", game="razz", time="2025/03/02 09:00:00"),
        write(TWO, "Ann bring 3, Bob fold", tournament=True),
        write(TWO, "Bob bring 3, Ann fold"),
        site_text("winamax"),
    )
    assert sum(row["hands"] for row in rows(path, "--player", "Ann", *filters)) == hands


def test_json_and_csv_have_the_same_columns(save):
    path = save(edited(STEAL, "collected $8", "collected $7.50").replace("Rake $0", "Rake $0.50"))
    ann, bob = rows(path)
    assert (bob["net"], bob["vpip"], bob["vpip_n"], bob["wsd"], bob["wsd_of"]) == (
        "3.50",
        1,
        1,
        None,
        0,
    )
    header, *lines = run("stats", path, "--format", "csv").stdout.splitlines()
    assert header.split(",") == list(ann) and Decimal(lines[0].split(",")[6]) == -4


def test_sorting_and_choosing_columns():
    table = rows(SAMPLES / "simulated", "--sort", "vpip:asc", "--columns", "net,vpip", "--top", "5")
    assert [row["vpip"] for row in table] == sorted(row["vpip"] for row in table) and len(
        table
    ) == 5
    assert list(table[0])[5:] == ["net", "vpip", "vpip_n", "vpip_of", "vpip_low", "vpip_high"]


def test_the_default_table_fits_a_terminal_and_marks_the_hero(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    output = run("stats", SAMPLES / "simulated").stdout
    assert "Hero *" in output and max(map(len, output.splitlines())) <= 80


def test_mistakes_get_help(save):
    path = save(STEAL, write(TWO, "Bob bring 3, Ann fold"))
    assert "Did you mean Bob?" in run("stats", path, "--player", "bobb", exit_code=2).stderr
    assert "Did you mean month?" in run("stats", path, "--by", "mnth", exit_code=2).stderr
    assert "not a date" in run("stats", path, "--since", "03/04/2025", exit_code=2).stderr
    assert "No hands match" in run("stats", path, "--game", "razz").stderr
    assert "Left out: 1 illegal hand" in run("stats", path).stderr
