"""A Dask cluster that judges hands, kills a task's workers, or has another histools."""

import os

import pytest
from distributed import Client, LocalCluster

from histools.core.errors import HistoolsError
from histools.study.judgements import backlog
from histools.workers import build
from histools.workers.executors import start_workers
from tests.conftest import rows, run
from tests.handwriting import TWO, write
from tests.odds.playing import FIFTH


@pytest.fixture(scope="module")
def cluster():
    options = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"allowed_failures": 0}}
    with LocalCluster(n_workers=1, host="127.0.0.1", silence_logs=50, **options) as cluster:
        yield cluster


def set_rules_version(number):
    build.RULES_VERSION = number
    build.this_build.cache_clear()


def process_or_die(spared):
    return os.getpid() if spared in (None, os.getpid()) else os._exit(1)


def test_a_cluster_judges_as_one_core_does(cluster, save, tmp_path, monkeypatch):
    hands = save(write(TWO, FIFTH, hero="Ann"))

    def review(store, *options):
        run("import", hands, "--store", tmp_path / store)
        return rows("review", "--all", "--store", tmp_path / store, *options)

    here = review("here", "--jobs", 1)
    # Judging fails in this process from now on.
    monkeypatch.setattr(backlog, "kept_rows", None)
    assert review("there", "--scheduler", cluster.scheduler_address) == here != []


def test_a_worker_with_another_histools_does_no_work(cluster):
    with (
        Client(cluster) as client,
        start_workers(1, scheduler=cluster.scheduler_address) as workers,
    ):

        def process():
            return next(workers.run(process_or_die, [None], lambda job: job))[1]

        assert process() != os.getpid()
        client.run(set_rules_version, 999)
        assert process() == os.getpid()
        refusal = pytest.raises(HistoolsError, match=r"has histools .*rules 999.*but this is")
        with refusal, start_workers(1, scheduler=cluster.scheduler_address):
            pass
        client.run(set_rules_version, build.RULES_VERSION)


def test_a_task_that_kills_its_workers_is_done_here(cluster):
    remarks = []
    with start_workers(1, scheduler=cluster.scheduler_address, remark=remarks.append) as workers:
        done = list(workers.run(process_or_die, [os.getpid()] * 2, lambda job: job))
    assert done == [(os.getpid(), os.getpid())] * 2 and len(remarks) == 1


def test_other_code_is_another_build_but_other_line_ends_are_not(tmp_path, monkeypatch):
    def build_of(code):
        (tmp_path / "inner").mkdir(exist_ok=True)
        (tmp_path / "inner" / "a.lark").write_bytes(code)
        return build.this_build.__wrapped__()

    monkeypatch.setattr(build, "files", lambda _: tmp_path)
    assert build_of(b"a\n") == build_of(b"a\r\n") != build_of(b"b\n")
