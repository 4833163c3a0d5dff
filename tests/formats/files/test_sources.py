"""Archives, and files and folders of every odd kind."""

import ctypes
import gzip
import io
import os
import sys
import tarfile
import zipfile
from random import Random
from types import SimpleNamespace

import pytest

import histools
from benchmarks import fuzz
from histools.formats import limits, read
from histools.formats.files import handles, sources
from histools.formats.read import READER_FAULT, PassedOver
from tests.conftest import needs, run
from tests.formats.saving import zipped
from tests.formats.summaries import STARS, items, results
from tests.handwriting import SHOWDOWN, STEAL

LONG_NAME = "Zoë/" + "long " * 40 + ".txt"


def tarred(members, form=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=form) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            if data in (tarfile.DIRTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE):
                member.type, member.linkname, data = data, name, b""
            data = data.encode() if isinstance(data, str) else data
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def found(path):
    """Each item's name within the archive, and what it is."""
    return [
        (item.file[len(str(path)) + 1 :], item.cause if isinstance(item, PassedOver) else "read")
        for item in items(path)
    ]


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_tar_archive_gives_its_files_and_nothing_else(form, pack, save):
    members = {
        "./a.txt": STEAL,
        "folder": tarfile.DIRTYPE,
        "loop" * 40: tarfile.SYMTYPE,
        "hard": tarfile.LNKTYPE,
        "pipe": tarfile.FIFOTYPE,
        LONG_NAME: STARS,
        "picture": Random(1).randbytes(1_200_000),
        "../../b.zip": zipped(b=SHOWDOWN),
        "empty": "",
    }
    assert found(save(pack(tarred(members, form)))) == [
        ("a.txt", "read"),
        (LONG_NAME, "read"),
        ("picture", "is not a hand history"),
        ("../../b.zip/b", "read"),
        ("empty", "is empty"),
    ]


def test_tar_archives_can_be_joined_and_piped():
    data = gzip.compress(tarred({"a": STEAL}) + tarred({"b": SHOWDOWN}))
    assert "2 legal" in run("validate", "-", stdin=data).stdout


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, compresslevel=0)])
@pytest.mark.parametrize("end", [1536, 1600, 2200])
def test_a_tar_archive_that_breaks_off_says_so_once(pack, end, save):
    whole = pack(tarred({"a": STEAL, "b": SHOWDOWN}))
    first, *rest = items(save(whole[:end]))
    assert first.text == STEAL
    assert [item.serious for item in rest if isinstance(item, PassedOver)] == [True]


def test_a_tar_archive_has_the_same_limits(save, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1_000_000)
    blank = dict.fromkeys("abcde", "\n" * 900_000)
    assert "expands past" in found(save(gzip.compress(tarred(blank))))[-1][1]
    data = STEAL
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        data = tarred({"a": data})
    assert "nested past" in found(save(data))[0][1]


def test_text_is_not_taken_for_a_tar_archive(save):
    assert found(save("m".rjust(257) + "ustard\n" + STEAL)) == [("", "read")]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_members_of_any_name_and_packing(method, save):
    path = save("")
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("/abs", "x" * 60_000, "\x1b[2J"):
            archive.writestr(zipfile.ZipInfo(name), STEAL, method)
        with archive.open(zipfile.ZipInfo(""), "w") as member:
            member.write(STEAL.encode())
    assert [(len(name), what) for name, what in found(path)] == [
        (n, "read") for n in (0, 4, 4, 1000)
    ]


@pytest.mark.parametrize(
    "pack",
    [lambda files: zipped(**files), tarred, lambda files: gzip.compress(tarred(files), mtime=0)],
)
def test_damaged_archives_raise_nothing(pack, save):
    random, whole, refusals = Random(2), pack({"a": STEAL, LONG_NAME: STARS}).rstrip(b"\0"), 0
    for _ in range(200):
        got = items(save(fuzz.damage(whole, whole, random)))
        refusals += any(isinstance(item, PassedOver) and item.serious for item in got)
    assert refusals > 50


def test_folders_deeper_than_python_recurses(tmp_path, monkeypatch):
    needs(os.name == "posix", "long paths")
    folder = tmp_path
    for _ in range(300):
        (folder := folder / "d").mkdir()
    (folder / "hand").write_text(STEAL, encoding="utf-8")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(250)
    try:
        (source,) = sources.find_sources([tmp_path])
    finally:
        sys.setrecursionlimit(limit)
    assert source.path == str(folder / "hand")


def test_links_pipes_devices_and_names_that_are_not_text(save):
    needs(sys.platform == "linux", "Linux")
    folder = save(STEAL, name=os.fsdecode(b"caf\xe9.txt")).parent
    (folder / "itself").symlink_to("itself")
    (folder / "above").symlink_to(folder)
    (folder / "nothing").symlink_to("gone")
    (folder / "zeros").symlink_to("/dev/zero")
    os.mkfifo(folder / "pipe")
    result = run("import", folder)
    assert "1 new" in result.stdout and "itself cannot be read" in result.stderr
    assert "is a device" in run("import", folder / "zeros", exit_code=2).stderr


def test_a_junction_that_leads_back_is_followed_once(save, monkeypatch):
    needs(os.name == "posix", "links")
    folder = save(STEAL).parent
    (folder / "junction").symlink_to(folder)
    monkeypatch.setattr(
        sources, "_listing", lambda path: [(e.path, e.is_dir()) for e in os.scandir(path)]
    )
    assert len(sources.find_sources([folder])) == 1


def test_a_closed_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert list(map(str, items("-"))) == ["Standard input is closed."]


@pytest.mark.parametrize("opens", [True, False])
def test_on_windows_the_client_may_write_rename_and_delete(opens, save, monkeypatch):
    path, shared = str(save(STEAL)), []

    def create_file(name, _access, sharing, *_):
        shared.append(sharing.value)
        return os.open(name, os.O_RDONLY) if opens else ctypes.c_void_p(-1).value

    kernel = SimpleNamespace(CreateFileW=create_file)
    monkeypatch.setattr(handles, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "WinDLL", lambda _: kernel, raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(open_osfhandle=lambda fd, _: fd))
    assert found(path) == [("", "read")] and shared == [7]


@pytest.mark.parametrize("error", [RecursionError, KeyError("\ud800"), MemoryError])
def test_a_readers_own_fault_costs_one_hand_and_the_fuzzer_sees_it(error, save, monkeypatch):
    sound = read._reader("pokerstars")

    def faulty(piece, hand):
        sound(piece, hand)
        if piece.line == 1:
            raise error

    monkeypatch.setattr(read, "_reader", lambda _: faulty)
    path = save(STEAL, SHOWDOWN)
    first, second = histools.validate(path)
    assert (first.verdict, second.verdict) == ("unreadable", "legal")
    assert first.hand_id and first.findings[0].message.startswith(READER_FAULT)
    assert "1 unreadable" in run("import", path).stdout
    with pytest.raises(AssertionError, match="fault of its own"):
        fuzz.exercise(path)


def test_a_summary_readers_own_fault_is_unreadable_too(save, monkeypatch):
    monkeypatch.setattr("histools.formats.summaries.pokerstars.read", lambda _: 1 / 0)
    with pytest.raises(read.UnreadableError, match="fault of its own"):
        results(save(STARS))
