"""Nothing is lost: after any fault the store opens, and one more run equals a clean import."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

import histools
from histools.formats.files.decoder import Decoder
from histools.formats.files.sources import find_sources
from histools.ingest import chunks, file_register
from histools.ingest.importer import Importer
from histools.ingest.watcher import Watcher
from histools.query.database import Database
from histools.query.view import View
from histools.store import disk
from histools.store.batch import steady
from histools.store.store import Store
from histools.workers.executors import Workers
from tests.conftest import INTERRUPTIBLE, ROOT, SAMPLES, SITES, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, TWO, edited, write
from tests.store.inspecting import batches, contents, flip_a_bit

SIMULATED = SAMPLES / "simulated"
# Enough for several small commits. An import that is to be caught running needs them all.
FEW = sorted(SIMULATED.iterdir())[2:5]
ILLEGAL = write(TWO, "Bob bring 3, Ann fold")
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
# The command line with small chunks and batches, so that a short import commits many times.
SMALL_STEPS = INTERRUPTIBLE.format("""
from histools.ingest import chunks, importer
chunks.CHUNK_CHARACTERS, importer.BATCH_HANDS = 40_000, 50
{}
""")


@pytest.fixture(scope="module")
def clean(samples):
    return contents(samples)


@pytest.fixture(scope="module")
def clean_few():
    return contents(histools.load(FEW))


def start(*arguments, patch=""):
    command = [sys.executable, "-c", SMALL_STEPS.format(patch), *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def check_recovery(clean, *paths):
    run("store", "verify")
    run("import", *paths)
    assert contents(histools.open_store()) == clean


def test_import_counts_and_adds_nothing_the_second_time(save, store):
    holdem = STEAL.replace("7 Card Stud", "Hold'em")
    path = save(STEAL, STEAL, ILLEGAL, holdem, SHOWDOWN[:300])
    first = run("import", path)
    assert first.stdout == "2 new, 1 duplicate, 1 illegal, 1 unreadable, 1 skipped\n"
    assert "hands.txt:" in first.stderr and "bring-in/wrong-player" in first.stderr
    before = batches(store)
    assert run("import", path).stdout == "0 new, 3 duplicate, 1 illegal, 1 unreadable, 1 skipped\n"
    assert batches(store) == before


def test_an_unchanged_file_is_not_read_again_but_a_grown_one_is(save, monkeypatch):
    run("import", save(STEAL).parent)
    with monkeypatch.context() as patched:
        patched.setattr(file_register, "split_with_summaries", None)
        assert run("import", Path(os.environ["HISTOOLS_STORE"]).parent / "in").stdout.startswith(
            "0 new, 1 dup"
        )
    assert run("import", save(STEAL, SHOWDOWN).parent).stdout.startswith("1 new, 1 duplicate")


def test_a_known_number_with_other_content_is_reported(save):
    run("import", save(write(TWO, "Ann bring 3, Bob fold", number=5)))
    resaved = write(TWO, "Ann bring 3, Bob fold", number=5).replace("\n", " \r\n")
    assert "differs" not in run("import", save(resaved, name="b.txt")).stderr
    other = write(TWO, "Ann bring 3, Bob to 10, Ann fold", number=5)
    assert "hand 5 differs" in run("import", save(other, name="c.txt")).stderr


def test_phh_hands_are_keyed_by_content(save):
    text = site_text("phh")
    path = save(text, name="a.phh").parent
    save(text.replace(", ", ",  "), name="b.phh")
    save(text.replace("Cy", "Dee"), name="c.phh")
    assert run("import", path).stdout.startswith("2 new, 1 duplicate")


@pytest.mark.parametrize("then", [["verify"], ["compact"], ["rebuild"]])
def test_a_hand_first_seen_cut_off_is_stored_when_whole(then, save):
    run("import", save(STEAL, SHOWDOWN[:500]))
    assert histools.open_store().findings["code"].tolist() == ["syntax/cut-short"]
    path = save(STEAL, SHOWDOWN)
    assert run("import", path).stdout.startswith("1 new, 1 duplicate")
    run("store", *then)
    assert contents(histools.open_store()) == contents(histools.load(path))


def test_files_given_to_other_commands_leave_the_store_alone(save, store, tmp_path):
    run("stats", save(STEAL))
    run("export", save(STEAL), "--format", "csv", "-o", tmp_path / "out")
    assert not store.exists()
    assert "no store" in run("stats", exit_code=2).stderr


def test_duckdb_reads_the_tables_directly(store, samples):
    run("import", SIMULATED)
    query = f"""
        select count(*), sum(net_cents) from '{store}/batches/*/players.parquet'
        join '{store}/batches/*/hands.parquet' using (hand_key) where hero and game = 'razz'"""
    row = samples.filter(hero=True, game="razz").stats().iloc[0]
    assert duckdb.sql(query).fetchall() == [(row["hands"], row["net"] * 100)]


@pytest.mark.slow
@pytest.mark.parametrize("step", ["os.fsync", "os.replace", "shutil.rmtree"])
@pytest.mark.parametrize("command", ["import", "compact", "rebuild"])
def test_a_kill_at_each_step_of_a_commit(command, step, clean_few, monkeypatch):
    if command != "import":
        monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 40_000)
        monkeypatch.setattr("histools.ingest.importer.BATCH_HANDS", 50)
        run("import", *FEW)
    patch = f"""
import os, shutil, itertools
real, calls = {step}, itertools.count(1)
{step} = lambda *a, **k: os._exit(9) if next(calls) == 3 else real(*a, **k)
"""
    arguments = ["import", *FEW] if command == "import" else ["store", command]
    process = start(*arguments, patch=patch)
    process.communicate()
    assert process.returncode == 9
    if command != "import":
        assert contents(histools.open_store()) == clean_few
    check_recovery(clean_few, *FEW)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", 9)])
def test_an_interrupted_import_leaves_no_worker_behind(number, store, clean):
    process = start("import", SIMULATED, "--jobs", 2)
    wait_for(lambda: batches(store))
    os.killpg(process.pid, number) if number == signal.SIGINT else process.kill()
    # The pipes close only once every worker has gone too.
    _, errors = process.communicate(timeout=60)
    assert process.returncode in (130, -9) and "Traceback" not in errors
    check_recovery(clean, SIMULATED)


@pytest.mark.slow
def test_a_dead_worker_does_not_stop_the_import(store, clean_few):
    patch = """
import multiprocessing
chunks.CHUNK_CHARACTERS = 5_000
real = importer.Importer.take
def take(*arguments):
    for worker in multiprocessing.active_children()[:1]:
        worker.kill()
    real(*arguments)
importer.Importer.take = take
"""
    process = start("import", *FEW, "--jobs", 2, patch=patch)
    _, errors = process.communicate(timeout=120)
    assert process.returncode == 0 and "workers were lost" in errors
    assert contents(histools.open_store()) == clean_few


def test_a_full_disk(store, clean_few, monkeypatch):
    run("import", FEW[0])

    def full(path, data):
        path.write_bytes(bytes(data)[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(disk, "write_file", full)
        assert "No space left" in run("import", *FEW, exit_code=2).stderr
    assert {path.parent for path in store.rglob("*.parquet")} == {*batches(store)}
    check_recovery(clean_few, *FEW)


@pytest.mark.slow
def test_two_imports_at_once(clean):
    processes = [start("import", SIMULATED) for _ in range(2)]
    new = [int(process.communicate()[0].split()[0].replace(",", "")) for process in processes]
    assert sum(new) == len(clean[0])
    assert contents(histools.open_store()) == clean


def test_any_executor_will_do(clean_few, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 40_000)
    with ThreadPoolExecutor(2) as threads:
        Importer(Store()).run(find_sources(FEW), Workers(threads, 3), lambda _: None)
    assert contents(histools.open_store()) == clean_few


@pytest.fixture
def three_batches(save, store):
    for number, text in enumerate((STEAL, SHOWDOWN, ILLEGAL)):
        folder = save(text, name=f"{number}.txt").parent
        run("import", folder)
    assert len(batches(store)) == 3
    return folder


@pytest.mark.parametrize("name", ["players.parquet", "actions.parquet", "manifest.json"])
@pytest.mark.parametrize("harm", [flip_a_bit, Path.unlink])
def test_a_damaged_file_is_named_and_rebuilt(name, harm, three_batches, store):
    before, path = contents(histools.open_store()), batches(store)[1] / name
    harm(path)
    assert str(path) in run("stats", exit_code=2).stderr
    assert str(path) in run("store", "verify", exit_code=1).stdout
    run("store", "rebuild")
    assert contents(histools.open_store()) == before


@pytest.mark.parametrize("harm", [shutil.rmtree, lambda path: flip_a_bit(path / "hands.parquet")])
def test_lost_text_is_abandoned_only_when_asked_and_can_be_imported_again(
    harm, three_batches, store
):
    before, path = contents(histools.open_store()), batches(store)[1]
    harm(path)
    assert path.name in run("stats", exit_code=2).stderr
    assert "--abandon" in run("store", "rebuild", exit_code=2).stderr
    run("store", "rebuild", "--abandon")
    run("store", "compact")
    assert run("import", three_batches).stdout.startswith("1 new")
    assert contents(histools.open_store()) == before


def test_a_store_from_a_newer_version_is_refused(three_batches, store):
    path = batches(store)[0] / "manifest.json"
    path.write_text(json.dumps({"schema_version": 99}), encoding="utf-8")
    for command in (
        ["stats"],
        ["import", three_batches],
        ["store", "compact"],
        ["store", "rebuild"],
    ):
        assert "newer histools" in run(*command, exit_code=2).stderr


def test_compacting_keeps_everything_even_under_a_reader(three_batches, store):
    before = contents(histools.open_store())
    reader = Store().read({"hands": ["hand_key"]})
    keys = next(reader)["hands"]["hand_key"].to_pylist()
    assert run("store", "compact").stdout == "3 batches before, 1 now\n"
    keys += [key for part in reader for key in part["hands"]["hand_key"].to_pylist()]
    assert len(keys) == len(set(keys)) == 3
    assert len(batches(store)) == 1 and contents(histools.open_store()) == before
    assert "3 hands from 3 files, in 1 batch" in run("store").stdout


@pytest.mark.parametrize("indexed", [False, True])
def test_a_question_starts_again_if_its_batches_are_joined(three_batches, store, indexed):
    view, logs = View(Database(Store())), []

    @steady
    def count():
        sql = view.sql()
        logs.append(len(sql.spans))
        seats = sql.seats() if indexed else None
        if len(logs) == 1:
            run("store", "compact")
            run("stats")
        return sql.value(f"select count(distinct hand_key) from {seats or sql.seats()}")

    assert count() == 3 and logs == [3, 1]


def test_a_reader_that_misses_one_file_twice_gives_up(three_batches, store):
    batch = Store().log()[0]
    run("store", "compact")
    with pytest.raises(histools.HistoolsError, match="is missing"):
        steady(batch.read)("hands")


def test_the_store_keeps_the_rules_that_judged_a_hand(save):
    club = save("max_rake = 0.10", name="club.toml")
    run("import", SITES / "pokerstars.txt", "--rules", club)
    club.unlink()
    run("store", "rebuild")
    assert "illegal by the club.toml rules" in run("show", "7001").stdout
    run("store", "rebuild", "--rules", "classic")
    assert histools.open_store().hands["rules"].tolist() == ["classic"]


def test_rebuilding_changes_nothing_for_any_site():
    run("import", SITES, SAMPLES / "illegal")
    before = contents(histools.open_store())
    run("store", "rebuild")
    assert contents(histools.open_store()) == before


@pytest.mark.filterwarnings("ignore:Upgraded", "ignore:Left out")
def test_a_store_of_schema_1_opens_whole(store):
    shutil.copytree(ROOT / "tests/fixtures/store-1", store)
    for command in (["store", "verify"], ["store", "rebuild"], ["store", "compact"]):
        data = histools.open_store().filter(include_illegal=True)
        assert (len(data.hands), len(data.players), len(data.actions)) == (15, 45, 225)
        assert data.filter(hero=True, site="pokerstars").stats()["net_bb"].sum() == pytest.approx(
            3.2
        )
        assert "Ann wins with a pair of Aces" in run("show", "7001").stdout
        run(*command)
    assert run("import", SITES).stdout.startswith("0 new")


@pytest.mark.parametrize(
    ("form", "encoding"), [("pokerstars", "utf-8"), ("fulltilt", "utf-16"), ("ipoker", "utf-8")]
)
def test_watching_takes_each_hand_once_it_is_whole(form, encoding, save, store):
    path = save(b"")
    importer = Importer(Store())
    watcher = Watcher(importer, [str(path.parent)], [])
    text = site_text(form).replace("Bob", "Иван")
    data = "".join(text.replace("70", f"{n}0", 1) for n in range(10, 30)).encode(encoding)
    for end in range(0, len(data), 1111):
        with path.open("ab") as file:
            file.write(data[end : end + 1111])
        watcher.poll()
        watcher.poll()
    assert (importer.tally.new, importer.tally.duplicate, importer.tally.faults) == (20, 0, [])
    assert contents(histools.open_store()) == contents(histools.load(path))
    assert len(batches(store)) < 16


def test_watching_reads_only_what_was_appended_unless_the_file_was_replaced(save, monkeypatch):
    path, read = save(STEAL), []
    decode = Decoder.decode
    monkeypatch.setattr(
        Decoder, "decode", lambda d, b, **k: read.append(len(b)) or decode(d, b, **k)
    )
    importer = Importer(Store())
    watcher = Watcher(importer, [str(path)], [])
    replaced = edited(STEAL, "Hand #", "Hand #9") * 9
    first_reads = []
    for text in (STEAL, STEAL + SHOWDOWN, replaced):
        save(text)
        read.clear()
        watcher.poll()
        watcher.poll()
        first_reads.append(read[0])
    assert first_reads == [len(STEAL), len(SHOWDOWN), len(replaced)]
    assert (importer.tally.new, len(importer.tally.corrected)) == (2, 1)


@posix_only
def test_the_watch_command_follows_a_folder_until_interrupted(save, store):
    process = start("import", save(STEAL).parent, "--watch")
    wait_for(lambda: batches(store))
    save(SHOWDOWN, name="later.txt")
    wait_for(lambda: len(batches(store)) == 2)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 0 and len(histools.open_store().hands) == 2


def test_a_dask_cluster_gives_the_same_results_with_a_worker_killed_midway(clean_few, monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 10_000)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        victims, take = list(client.run(os.getpid).values())[:1], Importer.take

        def take_and_kill(*arguments):
            while victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
            take(*arguments)

        monkeypatch.setattr(Importer, "take", take_and_kill)
        on_cluster = ["--scheduler", cluster.scheduler_address]
        assert "were lost" not in run("import", *FEW, *on_cluster).stderr and not victims
        validate = ["validate", SITES, SAMPLES / "illegal", "--format", "json"]
        assert run(*validate, *on_cluster, exit_code=1).stdout == run(*validate, exit_code=1).stdout
    assert contents(histools.open_store()) == clean_few


def test_an_unreachable_scheduler_and_a_missing_extra_are_clear_errors(monkeypatch):
    import socket

    from histools.workers import executors

    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 1)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        arguments = ["validate", SITES, "--scheduler", f"127.0.0.1:{unanswered.getsockname()[1]}"]
        assert "cannot be reached" in run(*arguments, exit_code=2).stderr
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "dask extra" in run(*arguments, exit_code=2).stderr
