"""Output that is full or closed, and what Windows does differently."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import click
import pandas as pd
import pytest

from histools.cli import main, wildcards
from histools.core import files
from histools.export.spreadsheet import write_csv
from tests.conftest import SAMPLES, SITES, run
from tests.handwriting import STEAL

HAND = str(SITES / "pokerstars.txt")
CALLS = [
    ["--help"],
    ["--version"],
    ["validate", HAND],
    ["validate", HAND, "--format", "json"],
    ["stats", HAND],
    ["stats", HAND, "--format", "csv"],
    ["import", HAND],
]


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def flush(self):
        raise OSError(self.number, os.strerror(self.number))


def exit_code(arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code


@pytest.mark.parametrize("arguments", CALLS, ids=lambda call: f"{call[0]} {call[-1][-4:]}")
@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL, errno.ENOSPC])
def test_a_closed_pipe_is_quiet_and_a_full_disk_is_one_sentence(arguments, number, monkeypatch):
    monkeypatch.setattr(sys, "stdout", Failing(number))
    monkeypatch.setattr(sys, "stderr", errors := io.StringIO())
    full = (2, f"Error: Cannot write the output: {os.strerror(number)}.\n")
    assert (exit_code(arguments), errors.getvalue()) == (
        full if number == errno.ENOSPC else (141, "")
    )


@pytest.mark.parametrize("stream", [None, Failing(errno.EINVAL)])
def test_work_goes_on_without_its_remarks(stream, save, monkeypatch):
    save("milk", name="list.txt")
    monkeypatch.setattr(sys, "stdout", results := io.StringIO())
    monkeypatch.setattr(sys, "stderr", stream)
    assert exit_code(["validate", str(save(STEAL).parent)]) == 0 and "1 legal" in results.getvalue()


def test_nothing_is_said_as_python_exits():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "histools", "validate", HAND]
    ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_click_is_told_to_leave_arguments_alone(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda _, **options: options)
    assert main.main()["windows_expand_args"] is False


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.setattr(wildcards, "SHELL_EXPANDS", False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")


@pytest.mark.parametrize("name", ["$HOME", "%HOME%", "~", "*"])
def test_on_windows_a_name_stays_as_it_is(name, windows, save):
    save(STEAL.replace("Bob", name))
    table = json.loads(run("stats", "*.txt", "--player", name, "--format", "json").stdout)
    assert {row["player"] for row in table} == {name}


def test_on_windows_paths_are_expanded(windows, save, tmp_path):
    for name in ("[a] 1.txt", "[a] 2.txt", "a 3.txt", "$HOME.log"):
        save(STEAL, name=name)
    assert "3 hands" in run("validate", "~/in/[a] ?.txt", "$HOME.log").stdout
    assert "*.xml does not exist" in run("validate", "*.xml", exit_code=2).stderr
    save((SAMPLES / "club" / "club.toml").read_bytes(), name="club.toml")
    run("import", "a*", "--store", "~/kept", "--rules", "~/in/club.toml")
    run("store", "verify", "--store", "~/kept")
    assert (tmp_path / "kept").is_dir()


@pytest.fixture
def blocked(monkeypatch):
    """Makes renames fail with these Windows codes, and gives the pauses that were taken."""

    def block(*codes):
        left, pauses, replace = list(codes), [], Path.replace

        def refuse(source, target):
            if not left:
                return replace(source, target)
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = left.pop()
            raise error

        monkeypatch.setattr(Path, "replace", refuse)
        monkeypatch.setattr(files.time, "sleep", pauses.append)
        return pauses

    return block


def test_a_rename_waits_for_the_virus_scanner(blocked, save, tmp_path):
    new, old = save("new", name="new"), save("old", name="old")
    pauses = blocked(5, 32, 33)
    files.rename(new, old)
    assert len(pauses) == 3 and old.read_bytes() == b"new"
    blocked(5)
    files.rename(old.parent, tmp_path / "out")
    assert (tmp_path / "out" / "old").exists()


@pytest.mark.parametrize(("codes", "waits"), [([32] * 99, True), ([None], False), ([3], False)])
def test_a_rename_that_stays_blocked_fails(codes, waits, blocked, save, tmp_path):
    pauses = blocked(*codes)
    with pytest.raises(PermissionError):
        files.rename(save("new"), tmp_path / "target")
    assert bool(pauses) == waits and sum(pauses) < 5


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_cell_stays_one_inert_cell(dtype):
    names = ["\r=cmd", "a\n=b", "\x1b[2J", "\u200b=1", "\u00a0@x", "-Ann", "Zoë", None]
    table = pd.DataFrame({"=name": pd.Series(names, dtype=dtype), "net": -1})
    write_csv(table, file := io.StringIO())
    cells = ["'�=cmd", "a�=b", "�[2J", "'\u200b=1", "'\u00a0@x", "'-Ann", "Zoë", ""]
    assert file.getvalue() == "'=name,net\n" + "".join(f"{cell},-1\n" for cell in cells)
    assert table["=name"][0] == "\r=cmd"


def test_text_among_numbers_is_inert_too():
    write_csv(pd.DataFrame({"group": [-2, "=1"]}), file := io.StringIO(), header=False)
    assert file.getvalue() == "-2\n'=1\n"
