"""Bringing hands in, taking them out and bringing them back, from the app alone."""

import html
import io
import re

import pytest

from histools.ingest import clients
from tests.app.conftest import text_of, visiting
from tests.ingest.test_sources import EIGHT, NINE, SEVEN, names, numbers, polish
from tests.store.evenings import FIRST, STEAL, WALK, counting, evening, noted, plays, write_note


def drop(app, *files):
    uploads = [(io.BytesIO(t if isinstance(t, bytes) else t.encode()), name) for name, t in files]
    app.post("/import/files", files=uploads)
    return app.page("/import")


def fields(markup, start):
    """The hidden fields of the form that has this text in it."""
    form = next(form for form in markup.split("<form") if start in form.partition("</form>")[0])
    found = {}
    for name, value in re.findall(
        r'type="hidden" name="(\w+)" value="([^"]*)"', form.partition("</form>")[0]
    ):
        found.setdefault(name, []).append(html.unescape(value))
    return found


def test_a_followed_folder_is_taken_out_and_brought_back_in_one_step_each(app, save):
    mine, friend = (
        save(SEVEN, name="mine/a.txt").parent,
        save(EIGHT, name="friend/b/c.txt").parents[1],
    )
    for folder in (mine, friend):
        app.post("/import/follow", path=str(folder))
    app.post("/import/take-out", **fields(app.page("/import"), f"Take out {friend}"))
    assert numbers() == ["7"] and app.room.notes.folders() == [str(mine)]
    app.post("/import/bring-back", **fields(app.page("/import"), "Took out 1 hand"))
    assert numbers() == ["7", "8"] and str(friend) in app.room.follower.paths


def test_a_folder_that_was_stopped_can_still_be_taken_out_after_a_restart(store, save):
    save(SEVEN, name="friend/a/1.txt")
    friend = save(EIGHT, name="friend/b/2.txt").parents[1]
    with visiting(store) as app:
        app.post("/import/follow", path=str(friend))
        app.post("/import/forget", path=str(friend))
    with visiting(store) as app:
        app.post("/import/take-out", **fields(app.page("/import"), f"Take out {friend}"))
        assert numbers() == [] and "2 hands taken out" in text_of(app.page("/import"))


def test_a_drop_a_file_and_a_hand_are_each_taken_out_and_brought_back(app):
    drop(app, ("mine.txt", NINE))
    page = drop(app, ("a.txt", SEVEN), ("b.txt", EIGHT), ("mine.txt", NINE))
    second = fields(page, "Take out 2 files")
    one_file = fields(app.page("/import/files", of=second["place"][0]), "Take out b.txt")
    one_hand = fields(app.page("/hand/9"), "Take this hand out")
    for chosen, left in ((second, ["9"]), (one_file, ["7", "9"]), (one_hand, ["7", "8"])):
        app.post("/import/take-out", **chosen)
        assert numbers() == left
        app.post("/import/bring-back", **fields(app.page("/import"), "Took out"))
        assert numbers() == ["7", "8", "9"]


def test_dropping_a_file_again_does_not_undo_its_removal(app):
    app.post("/import/take-out", **fields(drop(app, ("a.txt", SEVEN)), "Take out a.txt"))
    assert "1 hand that you had taken out" in text_of(drop(app, ("renamed.txt", SEVEN)))
    assert numbers() == []


@pytest.mark.parametrize(
    "mended",
    [evening(FIRST, STEAL, date="7 March 2026"), evening(FIRST.replace("9c", "9d"), STEAL)],
)
def test_a_file_that_is_mended_and_dropped_again_counts_once(app, mended):
    first = evening(FIRST, STEAL)
    drop(app, ("evening.txt", first))
    write_note(STEAL, "loose")
    for text in (mended, first, mended):
        page = drop(app, ("evening.txt", text))
        assert "Corrected" in page and page.count("Take out evening.txt") == 1
        days = {row["time"].day for row in counting()}
        assert all(play in text for play in plays()) and days == {7 if "7 March" in text else 6}
        assert len(plays()) == 2 and noted() == {STEAL: "loose"}


def test_a_deleted_hand_is_listed_and_brought_back(app):
    drop(app, ("evening.txt", evening(FIRST, WALK)))
    assert "1 typed hand no longer in the file" in text_of(
        drop(app, ("evening.txt", evening(FIRST)))
    )
    app.post("/import/bring-back", **fields(app.page("/import/set-aside"), "deleted from its file"))
    assert plays() == sorted([FIRST, WALK])


def test_a_followed_folder_that_is_renamed_is_said_to_be_gone(app, save):
    folder = save(SEVEN, name="client/a.txt").parent
    app.post("/import/follow", path=str(folder))
    assert "Following 1 folder" in app.page("/table")
    folder.rename(folder.with_name("other"))
    for page in map(text_of, (app.page("/table"), app.page("/import"))):
        assert "is gone" in page and "Following" not in page
    assert app.get("/pulse").json["gone"] == 1


def test_a_drop_is_reported_without_another_folders_faults(app, save):
    app.post("/import/follow", path=str(save(SEVEN[:300], name="client/broken.txt").parent))
    assert "could not be read" in app.page("/import")
    assert "Nothing was left out" in drop(app, ("new.txt", EIGHT))


def test_an_empty_folder_is_remarked_on(app, tmp_path):
    (tmp_path / "empty").mkdir()
    app.post("/import/follow", path=str(tmp_path / "empty"))
    assert "has no files in it yet" in app.page("/import")


def test_dropped_files_keep_names_that_a_system_may_not_allow(app):
    drop(app, ("nul.txt", SEVEN), ("../a:b?.txt", EIGHT), ("nul.txt", NINE))
    files = [row["file"].split("/", 1)[1] for row in counting()]
    assert files == ["nul.txt", "a:b?.txt", "3/nul.txt"]


def test_hundreds_of_large_files_take_few_handles(app):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = [(f"junk/{n}.bin", b"\x01\x02" * 300_000) for n in range(150)]
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
    try:
        drop(app, *files, ("a.txt", SEVEN))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert numbers() == ["7"]


def test_another_encoding_is_chosen_for_a_dropped_file_and_a_followed_one(app, save):
    app.post("/import/follow", path=str(save(polish(1), name="client/a.txt").parent))
    page = drop(app, ("b.txt", polish(2)))
    assert "£ukasz" in page and "Windows-1252" in page
    files = list(map(html.unescape, re.findall(r'"checkbox" name="file" value="([^"]*)"', page)))
    app.post("/import/encoding", file=files, encoding="cp1250")
    assert "Corrected in their files 2" in text_of(app.page("/import"))
    drop(app, ("b.txt", polish(2, 3)))
    assert names() == {"Ann", "Łukasz", "Cy"} and numbers() == ["1", "2", "3"]


def test_a_clients_folder_is_found_under_onedrive(home):
    (folder := home / "OneDrive - Work" / "Documents" / "HandHistory").mkdir(parents=True)
    assert clients.ClientFolder("fulltilt", str(folder)) in clients.usual_folders()
