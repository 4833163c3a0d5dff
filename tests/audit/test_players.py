"""Pairs of players, and luck."""

from benchmarks import faults
from histools.simulate.players import HERO, STYLES, Player, Style
from tests.audit.games import said, simulated, statistical


def cited(dataset, finding):
    actions = dataset.decisions.set_index(["hand_id", "step"])
    return actions.loc[list(zip(finding.hand_ids, finding.steps, strict=True))]


def test_a_soft_pair_and_nobody_else(tmp_path):
    dataset = simulated(tmp_path, 700, faults.Crooked(faults.SoftPair("Solid", "Maniac")))
    (finding,) = statistical(dataset.audit())
    assert (finding.code, finding.severity) == ("audit/soft-play", "warning")
    assert set(finding.players) == {"Solid", "Maniac"} and finding.effect == 0
    assert set(cited(dataset, finding)["action"]) <= {"check", "call", "fold"}
    assert set(cited(dataset, finding)["player"]) <= set(finding.players)
    for hand_id in finding.hand_ids:
        (key,) = dataset.hands["hand_key"][dataset.hands["hand_id"] == hand_id]
        seats = dataset.players[dataset.players["hand_key"] == key]
        assert set(seats["player"][seats["showdown"]]) == set(finding.players)


def test_a_dump_names_its_giver_first_and_nobody_else(tmp_path):
    club = [HERO, *(Player(name.title(), style) for name, style in STYLES.items())]
    dataset = simulated(tmp_path, 1200, faults.Crooked(faults.Dump("Solid", "Chaser", 0.4)), club)
    (finding,) = statistical(dataset.audit())
    assert (finding.code, finding.players) == ("audit/chip-dumping", ("Solid", "Chaser"))
    assert "Solid lost" in finding.message and "no proof" in finding.message
    assert set(cited(dataset, finding)["player"]) == {"Solid"}


def test_unequal_styles_alone_raise_nothing(tmp_path):
    """Two never bet against anyone, and one loses to everyone."""
    never_bets, bets_anything = Style(0, 0, 2, 0), Style(0, 0, 0, 0.9)
    club = [
        HERO,
        Player("Mouse", never_bets),
        Player("Vole", never_bets._replace(enters=0.4, stays=0.4, bets=0.85)),
        Player("Whale", bets_anything),
    ]
    audit = simulated(tmp_path, 1200, players=club).audit()
    assert not statistical(audit)
    assert {"audit/soft-play", "audit/chip-dumping"} <= {s.code for s in audit.sensitivity}


class QuietNights(faults.Fault):
    """Whenever Solid and Maniac share a table, neither bets against anybody."""

    def overrule(self, dealer, seen, choice):
        pair = {"Solid", "Maniac"}
        is_quiet = pair <= set(dealer.names) and dealer.names[seen.player] in pair
        return "call" if is_quiet and choice == "bet" and dealer.random.random() < 0.9 else choice


def test_a_mood_that_lasts_a_session_is_no_soft_play(tmp_path):
    assert not statistical(simulated(tmp_path, 900, faults.Crooked(QuietNights())).audit())


def test_two_who_only_play_each_other_cannot_be_tested(tmp_path):
    club = [HERO, Player("Friend", HERO.style)]
    dealer = faults.Crooked(faults.SoftPair("Hero", "Friend"))
    audit = simulated(tmp_path, 100, dealer, club).audit()
    assert not statistical(audit)
    assert "Soft play was not tested" in said(audit.untested)
    assert "Chip dumping was not tested" in said(audit.untested)


def test_your_luck_agrees_with_the_other_answers(samples):
    razz = samples.filter(game="razz")
    (luck,) = razz.audit().luck
    starts = luck.measures[0]
    classes = razz.filter(hero=True).analysis("starting-hands").set_index("starting_hand")["hands"]
    strong = [f"three to {top}" for top in ("a five", "a six", "a seven", "an eight")]
    assert (starts.observed, starts.chances) == (classes[strong].sum(), classes.sum())
    assert starts.low < starts.expected < starts.high and luck.player is None

    all_ins = samples.audit().luck[0].measures[-1]
    table = samples.filter(hero=True).analysis("all-in")
    assert (all_ins.chances, all_ins.verdict) == (table["hands"].sum(), "unknown")
    assert f"{table['luck_bb'].sum():+.1f} big bets" in all_ins.message


def test_each_chosen_player_has_luck_of_their_own(samples):
    names = list(samples.stats()["player"].drop_duplicates()[:2])
    lucks = {luck.player: luck for luck in samples.filter(player=names).audit().luck}
    assert set(lucks) == set(names)
    (opponent,) = set(names) - {"Hero"}
    assert "Starting hands are not judged" in lucks[opponent].answer
