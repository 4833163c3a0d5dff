"""Starting by a double-click, and quitting."""

import os
import plistlib
import shlex
import subprocess
import sys
from configparser import ConfigParser

import pytest

from histools.app.presence import Presence
from histools.app.shortcut import Shortcut
from histools.core.errors import HistoolsError
from tests.app.test_pages import eventually
from tests.app.test_server import send

ODD = "Иван's 100% $tud"


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("system", ["win32", "darwin", "linux"])
def test_it_is_made_and_removed_and_spares_the_users_own_file(home, store, system):
    shortcut = Shortcut(store, system)
    assert not shortcut.exists()
    shortcut.make()
    assert shortcut.exists()
    assert not Shortcut(home / store.name, system).exists()
    made = files_in(home)
    shortcut.remove()
    assert not files_in(home)
    assert not list((home / "Desktop").iterdir())

    made[0].parent.mkdir(parents=True, exist_ok=True)
    made[0].write_bytes(b"mine")
    with pytest.raises(HistoolsError, match="was not made by histools"):
        shortcut.make()
    shortcut.remove()
    assert [path.read_bytes() for path in files_in(home)] == [b"mine"]


def test_each_system_gets_the_stores_path_as_it_quotes_it(home):
    for system in ("win32", "darwin", "linux"):
        Shortcut(home / ODD, system).make()
    information, script, batch, entry = files_in(home / "Desktop")
    assert plistlib.loads(information.read_bytes())["CFBundleExecutable"] == script.name
    assert str(home / ODD) in shlex.split(script.read_text("utf-8"), comments=True)
    assert batch.read_bytes().endswith("Иван's 100%% $tud\"\r\n".encode())
    values = ConfigParser(interpolation=None)
    values.read(entry, "utf-8")
    assert values["Desktop Entry"]["Exec"].endswith("Иван's 100%% \\\\$tud\"")


def test_an_address_is_believed_only_while_its_process_runs(home, store):
    first, second = Presence(store), Presence(store)
    with first.claimed() as is_first, second.claimed() as is_also_first:
        assert (is_first, is_also_first, second.address()) == (True, False, None)
        first.announce("one")
        second.announce("two")
        assert second.address() == "one"
    assert second.address() is None


def test_the_windows_download_names_the_start_menu_and_makes_no_shortcut(home, app, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(home / "python"))
    (home / "histools-cli.exe").touch()
    page = app.page("/start-and-stop")
    assert "in the Start menu" in page
    assert "shortcut</button>" not in page
    app.post("/shortcut", 400)
    assert not files_in(home / "Desktop")


def test_the_browser_is_opened_before_any_data_library_is_loaded():
    script = "import sys, histools.app.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "numpy", "pyarrow", "duckdb", "flask"} & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="the browser is a shell script")
def test_a_second_double_click_opens_the_first_and_quit_ends_it(home, store):
    Shortcut(store).make()
    (entry,) = files_in(home / "Desktop")
    command = shlex.split(entry.read_text("utf-8").partition("Exec=")[2].partition("\n")[0])
    browser, opened = home / "browser", home / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n', "utf-8")
    browser.chmod(0o700)
    opened.touch()
    settings = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, env=settings) as app:
        try:
            eventually(lambda: opened.read_text("utf-8"))
            subprocess.run(command, env=settings, check=True, timeout=60)
            address, again = opened.read_text("utf-8").split()
            assert address == again
            eventually(lambda: send(address, "quit").status == 405)
            assert "histools has stopped" in send(address, "quit", "POST").text
            assert app.wait(60) == 0
        finally:
            app.kill()
    assert Presence(store).address() is None
