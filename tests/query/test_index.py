"""A derived table's version changes whenever its rows do.

``tests/fixtures/index`` is a batch that never changes, of the sites' fixtures and some samples.
"""

from hashlib import sha256

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from histools.query import derived_tables
from histools.store.batch import Span
from tests.conftest import ROOT, rows, run
from tests.handwriting import at

# For each table, the digest of its rows in version 1, 2 and so on. Only ever add to these.
DIGESTS = {
    "seats": ["f826147f04c96b60"],
    "tallies": ["b6fa92c80ad1c8bc"],
    "totals": ["b43ca672ee53c982"],
    "decisions": ["f7697f0092fc2aa8", "f7fa995e65c25934"],
    "luck": ["057565f9f4c19c17"],
    "tournament_luck": ["057565f9f4c19c17"],
}


class FrozenBatch:
    span = Span(1, 1)

    def read(self, name, columns=None, categories=()):
        return pq.read_table(ROOT / "tests/fixtures/index" / f"{name}.parquet", columns=columns)


class FrozenTournaments(FrozenBatch):
    """The same hands as if played in tournaments, since its own have no all-ins."""

    def read(self, name, columns=None, categories=()):
        table = super().read(name, columns)
        if name == "hands":
            flipped = pc.invert(table["tournament"])
            table = table.drop_columns("tournament").append_column("tournament", flipped)
        return table


def digest(table):
    """Of the names and values alone, which no library's version should alter."""

    def steady(value):
        return f"{value:z.6f}" if isinstance(value, float) else value

    columns = {name: list(map(steady, values)) for name, values in table.to_pydict().items()}
    # Only a table's own statements know what the bits of its tallies stand for.
    layout = derived_tables.packing() if "word_0" in columns else None
    return sha256(repr((sorted(columns.items()), layout)).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", derived_tables.VERSIONS)
def test_other_rows_need_a_new_version(name):
    batch = FrozenTournaments() if name == "tournament_luck" else FrozenBatch()
    table = pa.concat_tables(derived_tables.derive(batch, name)[name])
    assert len(table) > 10
    advice = f"add the digest to DIGESTS, and raise {name} in derived_tables.VERSIONS"
    assert (digest(table), derived_tables.VERSIONS[name]) == (
        DIGESTS[name][-1],
        len(DIGESTS[name]),
    ), advice


def test_a_new_version_makes_only_its_own_table_anew(save, store, monkeypatch):
    def files():
        return {path.name: path.stat().st_mtime_ns for path in store.glob("derived/*/*.parquet")}

    run("import", save(at("12:00:00")))
    answer, before = rows("sessions"), files()
    monkeypatch.setitem(derived_tables.VERSIONS, "luck", derived_tables.VERSIONS["luck"] + 1)
    assert rows("sessions") == answer
    assert [name.partition("-")[0] for name, _ in files().items() ^ before.items()] == ["luck"] * 2
