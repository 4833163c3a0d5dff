"""Install, use, upgrade and uninstall histools, in the Wine that ``check`` has set up.

usage: visit.py INSTALLER
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

Process = subprocess.Popen[bytes]

SECONDS = 600
MOST_BYTES = 100_000_000
# Windows allows 259 characters. This leaves room for a user's name of 64.
LONGEST_PATH = 259 - 64 - len(r"C:\Users\\AppData\Local\Programs\histools\\")

PROJECT = Path(__file__).parents[2]
DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
HOME = DRIVE / "users" / os.environ["USER"]
PROGRAM = HOME / "AppData/Local/Programs/histools"
STORE = HOME / "AppData/Local/histools"
SHORTCUT = HOME / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/histools.lnk"
HANDS = HOME / "Mes mains, 手牌"
OPENED = DRIVE / "opened.txt"
APPS_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\histools"
NOTE = "Coucher à la cinquième?"
LOAD_EVERY_MODULE = """import histools, importlib, pkgutil
for module in pkgutil.walk_packages(histools.__path__, "histools."):
    importlib.import_module(module.name)"""


def install(installer: Path) -> None:
    assert installer.stat().st_size < MOST_BYTES, "the installer has grown past 100 MB"
    wine(installer, "/S")
    version = installer.name.split("-")[1]
    assert version in wine("reg", "query", APPS_KEY, "/v", "DisplayVersion")
    assert version in histools("--version")
    for name in ("histools.exe", "histools.ico"):
        assert name.encode("utf-16-le") in SHORTCUT.read_bytes()
    assert "Python Software Foundation" in (PROGRAM / "Licences.txt").read_text("utf-8")
    assert max(len(str(path.relative_to(PROGRAM))) for path in PROGRAM.rglob("*")) <= LONGEST_PATH
    assert not STORE.exists()
    wine(PROGRAM / "python/python.exe", "-I", "-c", LOAD_EVERY_MODULE)


def refuse_another_programs_folder(installer: Path) -> None:
    (DRIVE / "other/python").mkdir(parents=True)
    (DRIVE / "other/python/work.py").touch()
    wine(installer, "/S", r"/D=C:\other", exit_code=2)
    assert [path.name for path in (DRIVE / "other").rglob("*")] == ["python", "work.py"]


def use_the_command_line() -> None:
    shutil.copytree(PROJECT / "sample_histories", HANDS)
    histools("import", HANDS, "--jobs", "2")
    histools("note", "hand", "last", NOTE)
    decisions = rows("review", "--last", "--all")
    assert decisions and any(row["cost_bb"] is not None for row in decisions)
    assert all(row["options"] for row in rows("advise", PROJECT / "docs/puzzles.txt"))
    page = HANDS / "Отчёт/index.html"
    # Replacing a report takes other calls to Windows than writing the first.
    for _ in range(2):
        histools("report", "--hero", "--game", "razz", "-o", page.parent)
    assert "<svg" in page.read_text("utf-8")


def open_the_app() -> Process:
    app, address = double_click()
    home = fetch(address)
    assert "histools</title>" in home and "Make a shortcut" not in home
    files = re.findall(r'<(?:link rel="stylesheet" href|script[^>]* src)="([^"]+)"', home)
    assert files and all("{" in fetch(urljoin(address, file)) for file in files)
    assert NOTE in fetch(f"{address}notes")
    assert "in the Start menu" in fetch(f"{address}start-and-stop")
    second, again = double_click()
    assert (again, second.wait(SECONDS), app.poll()) == (address, 0, None)
    return app


def fail_to_upgrade(installer: Path) -> None:
    """No file may grow past a megabyte, which to the installer is a full disk."""
    before = sizes_in(PROGRAM)
    limited = 'trap "" XFSZ; ulimit -f 1000; exec wine64 "$0" /S'
    done = subprocess.run(["bash", "-c", limited, as_on_windows(installer)], timeout=SECONDS)
    assert done.returncode == 2 and sizes_in(PROGRAM) == before


def upgrade_while_it_runs(installer: Path, app: Process) -> None:
    outdated = PROGRAM / "python/Lib/site-packages/histools/outdated.py"
    outdated.touch()
    before = names_in(PROGRAM)
    wine(installer, "/S")
    app.wait(SECONDS)
    assert not outdated.exists()
    assert names_in(PROGRAM) == before
    histools("store", "verify")


def uninstall_while_it_runs() -> None:
    app, address = double_click()
    assert NOTE in fetch(f"{address}notes")
    (PROGRAM / "mine.txt").touch()
    # It starts a copy of itself, and does not wait for it.
    wine(PROGRAM / "uninstall.exe", "/S")
    wait_until(lambda: names_in(PROGRAM) == {"mine.txt"}, "the program's files to go")
    app.wait(SECONDS)
    assert not SHORTCUT.exists()
    wine("reg", "query", APPS_KEY, exit_code=1)


def names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


def sizes_in(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}


def kept() -> dict[Path, str]:
    """The hands and the notes. What is worked out from them, the app adds to as it runs."""
    files = [STORE / "store.json", STORE / "notes.sqlite", *STORE.glob("batches/*/*")]
    assert any(file.name == "hands.parquet" for file in files)
    return {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def wine(*arguments: str | Path, exit_code: int = 0) -> str:
    command = ["wine64", *map(as_on_windows, arguments)]
    done = subprocess.run(command, input=b"", capture_output=True, cwd=HOME, timeout=SECONDS)
    printed, remarks = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
    assert done.returncode == exit_code, f"{command} gave {done.returncode}:\n{printed}{remarks}"
    return printed


def as_on_windows(argument: str | Path) -> str:
    if isinstance(argument, str):
        return argument
    path = f"C:/{argument.relative_to(DRIVE)}" if DRIVE in argument.parents else f"Z:{argument}"
    return path.replace("/", "\\")


def histools(*arguments: str | Path) -> str:
    return wine(PROGRAM / "histools-cli.exe", *arguments)


def rows(*arguments: str | Path) -> Any:
    return json.loads(histools(*arguments, "--format", "json"))


def double_click() -> tuple[Process, str]:
    """With the address that the browser is sent to. The browser here only writes it down."""
    browser = DRIVE / "browser.bat"
    browser.write_bytes(b"@echo %1 >C:\\opened.txt\r\n")
    os.environ["BROWSER"] = as_on_windows(browser)
    OPENED.write_bytes(b"")
    # Not by the shortcut: Wine cannot follow one whose path lies outside the code page.
    command = ["wine64", "start", "/wait", as_on_windows(PROGRAM / "histools.exe")]
    app = subprocess.Popen(command, cwd=HOME)
    wait_until(lambda: OPENED.read_bytes().endswith(b"\n"), "the browser")
    return app, OPENED.read_text("utf-8").strip()


def fetch(address: str) -> str:
    assert urlsplit(address).hostname == "127.0.0.1", f"{address!r} is not a loopback address"
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        with build_opener(ProxyHandler({})).open(address, timeout=SECONDS) as response:
            # 202 is a page that says to wait.
            if response.status == 200:
                return str(response.read().decode())
        time.sleep(0.5)
    raise TimeoutError(f"Waited in vain for {address}.")


def wait_until(holds: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + SECONDS
    while not holds():
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.1)


def step(work: Callable[..., Any], *arguments: object) -> Any:
    began = time.monotonic()
    result = work(*arguments)
    print(f"{time.monotonic() - began:4.0f} s  {work.__name__.replace('_', ' ')}", flush=True)
    return result


if __name__ == "__main__":
    setup = Path(sys.argv[1])
    step(refuse_another_programs_folder, setup)
    step(install, setup)
    step(fail_to_upgrade, setup)
    step(use_the_command_line)
    running = step(open_the_app)
    stored = kept()
    step(upgrade_while_it_runs, setup, running)
    step(uninstall_while_it_runs)
    assert kept() == stored, "the store has changed"
    print("The store is as it was.")
