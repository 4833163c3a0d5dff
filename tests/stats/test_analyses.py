"""Each analysis on a few written-out hands."""

import pytest

import histools
from tests.handwriting import CHECKED, SHOWDOWN, STEAL, THREE, TO_THE_RIVER, TWO, write
from tests.odds.every_deal import brute_force
from tests.stats.counting import counts

HI_LO = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ks Kd Kh 6c 8d Td 4s"}
SHOWN = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"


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


def test_an_analysis_can_be_broken_down_further(samples):
    own = samples.filter(hero=True, game="razz")
    whole, parts = own.analysis("steals"), own.analysis("steals", by=["month", "door"])
    assert parts["month"].nunique() > 1
    summed = parts.groupby("threats", observed=True)["complete_of"].sum()
    assert summed.tolist() == whole["complete_of"].tolist()


def test_the_better_low_is_no_chase(save):
    cards = {"Ann": "8c 7d 5s As 2h", "Bob": "5c 2c 4d 3s 3c"}
    script = "Bob bring 3, Ann call 3 / Ann check, Bob check / Bob to 20, Ann fold"
    for game, chases in (("stud", [1]), ("stud8", [])):
        assert (
            histools.load(save(write(cards, script, game=game)))
            .analysis("chasing")["chase_of"]
            .tolist()
            == chases
        )
