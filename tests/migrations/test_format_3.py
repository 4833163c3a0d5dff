"""A store as the first release of format 3 wrote it, which every later one must open whole."""

import shutil

import pytest

from histools.store.notes import Notes
from histools.store.store import Store
from tests.conftest import rows, run
from tests.migrations.test_format_2 import check_that_it_is_whole, picked
from tests.migrations.test_migration import fixture
from tests.store import evenings


@pytest.mark.parametrize("command", ["verify", "rebuild"])
def test_it_opens_whole(command, store):
    shutil.copytree(fixture(3), store)
    run("store", command)
    check_that_it_is_whole(store)
    later = ["hands", "--everyone", "--since", "2025-04"]
    noted = rows(*later, "--where", "noted and net > 0")
    assert picked(noted, "hand_id", "player", "note") == [("2", "Bob", "A steal")]
    assert {row["player"] for row in rows(*later)} == {"Ann", "Bob", "Cy", "Иван", "Zoë Müller"}
    assert Store().sources()["/tmp/histories/ivan.txt"].encoding == "cp1251"
    notes = Notes(store)
    assert (notes.searches()["losses"], notes.former_searches()["losses"]) == (
        "net_bb < -2",
        "net_bb < -1",
    )
    run("store", "restore", "--all")
    assert evenings.OTHER in map(str.strip, evenings.plays())
