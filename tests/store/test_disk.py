"""A file that is held by another program is not damaged, and a write reaches the disk."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from histools.app import presence
from histools.store import disk
from tests.conftest import run
from tests.handwriting import STEAL
from tests.store.inspecting import batches


@pytest.fixture
def hold(save, monkeypatch):
    """Has a file of this name refuse so many reads, as Windows does while another has it open."""
    run("import", save(STEAL))
    read = Path.read_bytes
    monkeypatch.setattr(disk, "PAUSES", [0, 0, 0])

    def hold(name, times):
        refusals = iter(range(1, times + 1))

        def held(path):
            if path.name == name and next(refusals, None):
                raise PermissionError(errno.EACCES, "Permission denied")
            return read(path)

        monkeypatch.setattr(Path, "read_bytes", held)

    return hold


def test_a_file_that_is_held_for_a_moment_is_waited_for(hold):
    hold("hands.parquet", 3)
    assert "sound" in run("store", "verify").stdout


@pytest.mark.parametrize("name", ["hands.parquet", "manifest.json", "store.json"])
@pytest.mark.parametrize("command", ["stats", "store verify", "store rebuild --abandon"])
def test_a_file_that_stays_held_is_in_use_and_never_abandoned(name, command, hold, store):
    before = batches(store)
    hold(name, 1_000)
    said = run(*command.split(), exit_code=2).output
    assert f"{name} is in use" in said and "damaged" not in said and "abandon" not in said
    assert batches(store) == before


@pytest.mark.parametrize("is_offered", [True, False])
def test_macos_is_asked_to_empty_the_drives_cache(is_offered, tmp_path, monkeypatch):
    calls = []

    def fcntl(_, request):
        calls.append(request)
        if not is_offered:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(disk, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"), False)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    disk.write_file(tmp_path / "file", b"data")
    assert calls == (["full"] if is_offered else ["full", "plain"])


def test_on_windows_the_apps_key_lies_outside_the_default_store(tmp_path, monkeypatch):
    from platformdirs import windows

    def folders(name, appauthor):
        return windows.Windows(name, appauthor)

    monkeypatch.setattr(windows, "get_win_folder", lambda _: str(tmp_path))
    monkeypatch.setattr(
        presence, "user_cache_path", lambda *name, **rest: folders(*name, **rest).user_cache_path
    )
    default = folders("histools", False).user_data_path
    with (app := presence.Presence(default)).claimed():
        app.announce("the key")
        (address,) = tmp_path.rglob("*.address")
    assert default == tmp_path / "histools" and not address.is_relative_to(default)
