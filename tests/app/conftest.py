import html
import re
import shutil
import threading
from contextlib import contextmanager

import pytest
from werkzeug.test import Client

from histools.app import shortcut
from histools.app.room import Room
from histools.app.server import Server
from histools.app.site import make_site
from histools.migrations.gate import up_to_date
from histools.store.notes import Name, Notes
from histools.store.owners import owners
from histools.store.store import Store
from tests.conftest import SAMPLES, SITES, run


class Visitor:
    """Uses the pages without a browser, and waits as its scripts would."""

    def __init__(self, room):
        self.room, self._client = room, Client(make_site(room))

    def get(self, address, status=200, **query):
        while True:
            response = self._client.get(address, query_string=query or None, follow_redirects=True)
            if response.status_code != 202:
                assert response.status_code == status, text_of(response.text)
                return response

    def page(self, address, status=200, **query):
        return self.get(address, status, **query).text

    def post(self, address, status=303, **form):
        response = self._client.post(address, data=form)
        assert response.status_code == status, text_of(response.text)
        assert not self.room.follower.is_importing(60)
        return response


def text_of(markup):
    main = re.sub(r"(?s)^.*<main[^>]*>|</main>.*|<(script|dialog).*?</\1>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def links_in(markup, start=""):
    found = map(html.unescape, re.findall(r'(?:href|data-load)="(/[^"]*)', markup))
    return [link.partition("#")[0] for link in dict.fromkeys(found) if link.startswith(start)]


def rows_in(markup):
    return [
        row
        for body in re.findall(r"(?s)<tbody>.*?</tbody>", markup)
        for row in body.split("<tr")[1:]
    ]


@contextmanager
def visiting(folder, *paths):
    room = Room(up_to_date(folder), list(map(str, paths)))
    try:
        assert not room.follower.is_importing(60)
        yield Visitor(room)
    finally:
        room.close()


@contextmanager
def serving(folder, port=0, key=None):
    server = Server(Room(up_to_date(folder)), port, key)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """For what is written outside the store: shortcuts, and where the app is running."""
    folder = tmp_path / "home"
    (folder / "Desktop").mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for kind in ("DATA", "CACHE", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))
    monkeypatch.setattr(shortcut, "user_desktop_path", lambda: folder / "Desktop")
    return folder


@pytest.fixture
def app(store):
    with visiting(store) as visitor:
        yield visitor


@pytest.fixture(scope="session")
def histories(tmp_path_factory):
    """Of a user with many sites, names and currencies, mixed games and tournaments."""
    folder = tmp_path_factory.mktemp("histories")
    for source in (SITES, *(SAMPLES / name for name in ("horse", "tournaments", "illegal"))):
        shutil.copytree(source, folder / source.name)
    for file in sorted((SAMPLES / "simulated").iterdir())[:3]:
        shutil.copy(file, folder)
    return folder


@pytest.fixture(scope="session")
def mixed(histories, tmp_path_factory):
    """Not to be written to."""
    folder = tmp_path_factory.mktemp("mixed")
    run("import", histories, "--store", folder)
    Notes(folder).say_who({Name(*owner): True for owner in owners(Store(folder).log())})
    with visiting(folder) as visitor:
        yield visitor
