"""Every figure is a sum of counts, so it adds up however the hands are divided."""

import pandas as pd
import pytest

import histools
from histools.dataset import view_of
from histools.ingest import chunks, importer
from histools.study.coaching.leaks import compare
from tests.conftest import SAMPLES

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
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 50_000)
    monkeypatch.setattr(importer, "BATCH_HANDS", 60)
    in_pieces = histools.load(SAMPLES / "simulated")
    pd.testing.assert_frame_equal(in_pieces.stats(by="session"), samples.stats(by="session"))
    pd.testing.assert_frame_equal(in_pieces.analysis("door"), samples.analysis("door"))
    everybody = samples.stats()["player"]

    def differences(data):
        found = compare(view_of(data.filter(player=everybody))).found
        return sorted((str(leak), leak.hand_ids) for leak in found)

    assert differences(in_pieces) == differences(samples) != []
    # The engine is slow, so it gets a few hands from all over the store.
    judged = [
        data.where("door = A and steal_chance").error_rates(by="game")
        for data in (in_pieces, samples)
    ]
    pd.testing.assert_frame_equal(*judged)
    assert judged[0]["hands"].sum() > 10


def test_everything_works_on_no_hands(samples):
    nothing = samples.filter(since="2100")
    tables = [nothing.stats(by=["session", "stakes", "door"]), nothing.decisions, nothing.findings]
    assert all(table.empty for table in [*tables, *map(nothing.analysis, ANALYSES)])
    assert nothing.leaks() == []
