import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import histools
from histools.cli import main
from histools.ingest import clients

ROOT = Path(__file__).parent.parent
SITES = ROOT / "tests" / "fixtures" / "sites"
SAMPLES = ROOT / "sample_histories"
CORPUS = ROOT.parent / "shared" / "corpus"
# The command line as a script. A test run in the background would hand down an ignored Ctrl-C.
INTERRUPTIBLE = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
{}
from histools.cli import main
main()
"""

# As the command line does, but before a test loads NumPy: its idle threads would spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: heavy, and alike on every release of the libraries")


def pytest_itemcollected(item):
    if "browser" in item.fixturenames or item.path.parent.name == "training":
        item.add_marker("slow")


def site_text(form):
    return next(SITES.glob(f"{form}.*")).read_text(encoding="utf-8")


def page(name):
    return (ROOT / "docs" / "reference" / f"{name}.md").read_text(encoding="utf-8")


def needs(present, what):
    """Skip a test that cannot run here. Full CI has everything, and must not skip."""
    if not present:
        (pytest.fail if os.environ.get("HISTOOLS_SKIP_NOTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True)
def terminal_width(monkeypatch):
    """Tables drop columns to fit, so no test may see the terminal that it is run in."""
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test may touch the user's own store, or leave a key of the app."""
    monkeypatch.setenv("HISTOOLS_STORE", str(tmp_path / "store"))
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "state"))
    return tmp_path / "store"


@pytest.fixture(autouse=True, scope="session")
def no_processes():
    """No test may see a poker client that is running on its machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clients, "process_names", list)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_waiting_for_the_disk():
    """A commit waits for it some twenty times, to outlast a power cut that no test can cause."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        yield


@pytest.fixture
def processes(monkeypatch):
    """The names of the running programs, for a test to change."""
    names = []
    monkeypatch.setattr(clients, "process_names", names.copy)
    return names


def run(*arguments, exit_code=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def rows(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


@pytest.fixture
def save(tmp_path):
    def write(*texts, name="hands.txt"):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(t if isinstance(t, bytes) else t.encode() for t in texts))
        return path

    return write


@pytest.fixture(scope="session")
def samples():
    return histools.load(SAMPLES / "simulated")


@pytest.fixture(scope="session")
def corpus():
    needs(CORPUS.is_dir(), "the corpus of real hands")
    return CORPUS
