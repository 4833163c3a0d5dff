"""The real server: who gets in, and how it starts and stops."""

import mimetypes
import signal
import subprocess
import sys
import uuid
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from histools.app import server as servers
from histools.app.key import Key
from histools.app.presence import Presence
from histools.store.notes import Notes
from tests.app.conftest import serving
from tests.conftest import INTERRUPTIBLE, run


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("store")) as running:
        yield running


def send(address, path="", method="GET", body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port, timeout=60)
    try:
        whole = path if path.startswith("/") else parts.path + path
        connection.request(
            method, whole, body, {k.replace("_", "-"): v for k, v in headers.items()}
        )
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


def test_the_key_opens_it_and_goes_nowhere_else(server):
    response = send(server.address, "import", Sec_Fetch_Site="none")
    assert response.status == 200
    assert server.address.startswith("http://127.0.0.1:")
    assert response.getheader("Referrer-Policy") == "same-origin"
    assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    assert response.getheader("Set-Cookie") is None
    assert send(server.address, "import", Host=f"localhost:{server.port}").status == 200


@pytest.mark.parametrize("path", ["/", "/import", "/static/app.js", "/wrong/import", "/%FF/", "//"])
def test_nothing_opens_without_the_key(server, path):
    response = send(server.address, path)
    assert response.status == 403
    assert urlsplit(server.address).path not in response.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "poker.example"},
        {"Host": "127.0.0.1.poker.example"},
        {"Origin": "https://poker.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
    ids=str,
)
def test_other_hosts_and_sites_are_refused_even_with_the_key(server, headers):
    assert send(server.address, "import", **headers).status == 403
    assert send(server.address, "import/you", "POST", **headers).status == 403


def test_its_own_forms_are_taken(store):
    with serving(store) as own:
        headers = {"Content_Type": "application/x-www-form-urlencoded"}
        origin = f"http://127.0.0.1:{own.port}"
        response = send(own.address, "import/you", "POST", "name=phh:Ann", Origin=origin, **headers)
    assert response.status == 303
    assert Notes(store).players()["phh", "Ann"].me is False


def test_yesterdays_bookmark_works_though_the_usual_port_was_busy(server, store, home, monkeypatch):
    monkeypatch.setattr(servers, "USUAL_PORT", server.port)
    with serving(store, None, Key(store)) as yesterday:
        bookmark = yesterday.address
    with serving(store, None, Key(store)):
        assert send(bookmark, "import").status == 200
    assert Key(home / "other store").value not in bookmark
    assert not store.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a profile's folder is private by inheritance")
def test_only_the_user_can_read_the_key_and_one_that_others_could_is_replaced(store, home):
    (first := Key(store)).keep(0)
    (file,) = home.rglob("*.key")
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    old = first.value
    file.chmod(0o644)
    (second := Key(store)).keep(0)
    assert (second.lasts, second.value == old, file.stat().st_mode & 0o777) == (True, False, 0o600)
    file.write_bytes(b"\xff")
    assert len(Key(store).value) == len(old)


def test_a_renewed_key_ends_the_old_addresses(store, home):
    presence = Presence(store)
    with presence.claimed(), serving(store, 0, presence.key) as own:
        presence.announce(old := own.address)
        moved = send(old, "key", "POST").getheader("Location")
        assert (send(old, "import").status, send(old, moved).status) == (403, 200)
        assert Presence(store).address() == own.address != old
        # As by 'histools serve --new-key' in another window.
        Key(store).renew()
        assert send(old, moved).status == 403


def test_a_knock_is_answered_only_with_proof_of_the_key_for_this_port(store):
    key, nonce = Key(), uuid.uuid4()
    with serving(store, 0, key) as own:

        def knock(knocker, port, **headers):
            proof = knocker.proof(f"tab {port} {nonce}")
            return send(own.address, f"/knock/{nonce}/{proof}", **headers)

        assert knock(key, own.port).text == key.proof(f"app {own.port} {nonce}")
        assert knock(Key(), own.port).status == knock(key, own.port + 1).status == 403
        assert knock(key, own.port, Sec_Fetch_Site="cross-site").status == 403


def test_only_its_own_files_are_served(server, monkeypatch):
    mimetypes.init()
    # As some Windows programs register it.
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    script = send(server.address, "static/replayer.js")
    assert script.getheader("Content-Type").startswith("text/javascript")
    assert send(server.address, "static/..%2Fsite.py").status == 404


def test_the_command_prints_its_address_first_and_passes_a_busy_port(server, store, home):
    command = [sys.executable, "-c", INTERRUPTIBLE.format(""), "serve", "--no-browser"]
    command += ["--port", str(server.port)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as own:
        try:
            address = own.stdout.readline().strip()
            assert urlsplit(address).port != server.port
            assert urlsplit(address).path != urlsplit(server.address).path
            assert "Your study room" in send(address, "import").text
            if sys.platform != "win32":
                own.send_signal(signal.SIGINT)
                assert own.wait(60) == 0
                assert f"Port {server.port} is busy" in own.stderr.read()
        finally:
            own.kill()
    assert not store.exists()


def test_a_wrong_path_is_refused_before_it_starts(tmp_path):
    assert "does not exist" in run("serve", tmp_path / "gone", exit_code=2).stderr
    assert "standard input" in run("serve", "-", exit_code=2).stderr
