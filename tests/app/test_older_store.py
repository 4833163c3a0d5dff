"""A store of the last release is read as it is, and upgraded only when the user agrees."""

import io
import shutil

import pytest

from histools.notes import Notes
from histools.store.store import Store
from histools.study.older_stores import is_old
from tests.app.conftest import rows_in, text_of, visiting
from tests.app.test_pages import steal
from tests.conftest import ROOT

BANNER = "An older histools wrote this store"


@pytest.fixture
def old(store):
    shutil.copytree(ROOT / "tests/fixtures/store-1", store)
    return Store(store)


def test_nothing_is_imported_until_the_user_agrees(old, save):
    path = save(steal(7))
    Notes(old.folder).keep_folder(str(path), True)
    batches = old.listing()
    with visiting(old.folder) as app:
        hands = app.page("/hands", everyone="yes")
        assert BANNER in text_of(hands) and rows_in(hands)
        assert "no way back" in text_of(app.page("/import"))
        assert "Upgrade it" in app.post("/import/follow", 400, path=path).text
        app.post("/import/files", 400, files=(io.BytesIO(steal(8).encode()), "a.txt"))
        assert is_old(old) and old.listing() == batches

        app.post("/import/upgrade")
        assert "Following" in text_of(app.page("/import")) and not is_old(old)
        hands = app.page("/hands", everyone="yes", where="7")
        assert BANNER not in text_of(hands) and rows_in(hands)


def test_files_that_the_app_is_started_with_leave_the_store_alone(old, save):
    with visiting(old.folder, save(steal(7))) as app:
        assert len(rows_in(app.page("/hands"))) == 1
    assert is_old(old)


def test_an_upgrade_says_what_importing_again_adds(old):
    with visiting(old.folder) as app:
        assert "once more" not in app.page("/import")
        app.post("/import/upgrade")
        assert "Import your files once more" in app.page("/import")
