"""Statistics work on whole batches. What they take a player to have seen is the observation."""

import pytest

import histools
from histools.core.cards import HIDDEN, LOW_RANKS, ace_low_rank, spell
from histools.referee.observations import observations
from histools.referee.replay import replay
from histools.rules import ranking
from histools.simulate.players import Player, Style
from histools.simulate.sittings import simulate
from histools.stats.cards_seen import CardsSeen
from histools.stats.decision_table import decision_table
from histools.stats.facts import Facts
from histools.tables.dataframes import to_pandas
from histools.tables.reading_rows import hand_entry
from histools.tables.rows import tabulate
from tests.conftest import SITES

CALLERS = [Player(f"Caller{n}", Style(0, 0, 2, 0)) for n in range(8)]


@pytest.fixture(scope="module")
def batch():
    """A batch's facts, and for each of its actions the replay and the observation."""
    sittings = [*simulate(90, 1), *simulate(10, 1, "stud5"), *simulate(4, 8, "stud", CALLERS)]
    hands = histools.parse(SITES, text="".join(sitting.text for sitting in sittings))
    legal = [result for result in map(replay, hands) if result.verdict == "legal"]
    tables = tabulate(map(hand_entry, legal)).tables
    facts = Facts(*(to_pandas(tables[name]) for name in ("hands", "players", "actions")))
    turns = [(result, seen) for result in legal for _, seen in observations(result)]
    assert len(turns) == len(facts.actions)
    assert any(seen.community is not None for _, seen in turns)
    return facts, turns


def known(cards):
    return [card for card in cards if card != HIDDEN]


def test_the_cards_behind_the_fields(batch):
    facts, turns = batch
    cards = CardsSeen(facts)
    dead = zip(cards.dead_ranks, cards.dead_suit, cards.dead_lows, strict=True)
    for row, ((_, seen), counts) in enumerate(zip(turns, dead, strict=True)):
        assert known(cards.own_board.cards[row]) == known(seen.boards[seen.player])
        bettors = () if seen.bettor is None else seen.boards[seen.bettor]
        assert known(cards.bettors_board.cards[row]) == known(bettors)
        assert cards.held.known[row] == seen.knows_cards
        if seen.knows_cards:
            hand = known([*seen.cards, HIDDEN if seen.community is None else seen.community])
            assert known(cards.held.cards[row]) == hand
            assert cards.held.category[row] == ranking.category(ranking.high(hand))
            ranks, others = {card >> 2 for card in hand}, set(seen.seen) - set(hand)
            assert counts == (
                sum(card >> 2 in ranks for card in others),
                sum(card & 3 == cards.held.longest_suit[row] for card in others),
                sum(card >> 2 not in ranks and ace_low_rank(card) < LOW_RANKS for card in others),
            )


def test_the_table_of_decisions(batch):
    facts, turns = batch
    rows = decision_table(facts).astype(object).fillna("").itertuples()
    for row, (result, seen) in zip(rows, turns, strict=True):
        clockwise = sorted(seen.rivals, key=lambda rival: rival < seen.player)
        boards = (spell(known(seen.boards[rival])) for rival in clockwise)
        assert row.opponents.replace("?", "").replace("|", "").split() == " ".join(boards).split()
        assert row.board.replace("?", "").split() == spell(known(seen.boards[seen.player])).split()
        assert set(row.dead.split()) - {"??"} == set(spell(seen.dead).split())
        assert row.community == ("" if seen.community is None else spell([seen.community]))
        assert (row.street, row.pot_cents, row.live) == (seen.street, seen.pot, len(seen.live))
        if result.dealt_in[seen.player] in result.holes_dealt:
            down = (c for at, c in enumerate(seen.cards) if seen.setup.rules.is_face_down(at))
            assert row.hole == spell(down)
