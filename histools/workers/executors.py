"""Where chunks are worked on: here, in other processes, or on a Dask cluster."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from histools.core.errors import HistoolsError
from histools.workers.build import this_build

Job = TypeVar("Job")
Result = TypeVar("Result")
Task = TypeVar("Task")

# Below this much input, starting other processes takes longer than the work.
_WORTH_A_PROCESS_BYTES = 4_000_000
_CONNECT_SECONDS = 5


class Workers(NamedTuple):
    """Any executor will do: only ``submit`` is used. None works in this process."""

    executor: Executor | None = None
    in_flight: int = 1
    # Is told when the workers fail and this process takes over.
    remark: Callable[[str], None] = lambda _: None
    is_alive: Callable[[], bool] = lambda: True
    # What a result raises when the workers, rather than the work, are at fault.
    losses: tuple[type[BaseException], ...] = (BrokenExecutor, CancelledError, ConnectionError)
    # The build of histools that each worker must have, if that can differ from this one.
    build: str | None = None

    def run(
        self, work: Callable[[Task], Result], jobs: Iterable[Job], task_of: Callable[[Job], Task]
    ) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, in order, with a bounded number under way."""
        executor = self.executor
        there = work if self.build is None else partial(_with_build, self.build, work)
        pending: deque[tuple[Job, Future[Result] | None]] = deque()

        def finish() -> tuple[Job, Result]:
            nonlocal executor
            job, future = pending.popleft()
            if executor is not None:
                with suppress(*self.losses):
                    while future is not None and (future.done() or self.is_alive()):
                        with suppress(TimeoutError):
                            return job, future.result(timeout=_CONNECT_SECONDS)
                self.remark("The workers were lost, so the rest is done in this process.")
                executor = None
            return job, work(task_of(job))

        for job in jobs:
            future = None
            # The system may refuse to start a process, and a cluster may be gone.
            with suppress(RuntimeError, OSError):
                future = executor.submit(there, task_of(job)) if executor else None
            pending.append((job, future))
            if len(pending) >= self.in_flight:
                yield finish()
        while pending:
            yield finish()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def start_workers(
    work_bytes: int,
    jobs: int | None = None,
    scheduler: str | None = None,
    remark: Callable[[str], None] = lambda _: None,
    *,
    in_background: bool = False,
) -> Iterator[Workers]:
    """``jobs`` of None chooses by the machine and the size of the input."""
    if scheduler is not None:
        with _cluster(scheduler) as workers:
            yield workers._replace(remark=remark)
        return
    if jobs is None:
        jobs = min(usable_cores(), 8, 1 + work_bytes // _WORTH_A_PROCESS_BYTES)
    if jobs == 1 or not work_bytes:
        yield Workers()
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, as on Windows, so that there is one behaviour to test. Windows allows 61 at most.
    pool = ProcessPoolExecutor(min(jobs, 61), get_context("spawn"), _serve_parent, (in_background,))
    try:
        yield Workers(pool, 3 * jobs, remark)
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_parent(in_background: bool) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    if in_background:
        import psutil

        with suppress(psutil.AccessDenied):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise HistoolsError(
            '--scheduler needs the dask extra. In the histools folder, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = "no answer" if isinstance(error, OSError) else error
        raise HistoolsError(
            f"The Dask scheduler at {address} cannot be reached: {cause}."
        ) from None

    def is_alive() -> bool:
        try:
            return client.status == "running" and bool(client.nthreads())
        except OSError:
            return False

    with client:
        try:
            client.wait_for_workers(1, timeout=2 * _CONNECT_SECONDS)
        except TimeoutError:
            message = (
                f"The Dask scheduler at {address} has no workers; start one with 'dask worker'."
            )
            raise HistoolsError(message) from None
        _check_builds(client, address)
        threads = sum(client.nthreads().values())
        # A cluster fails in many ways besides KilledWorker. A fault of the work's recurs here.
        losses = (Exception, CancelledError)
        executor = client.get_executor(pure=False)
        yield Workers(
            executor, 2 * threads + 1, is_alive=is_alive, losses=losses, build=this_build()
        )


def _check_builds(client: Any, address: str) -> None:
    """Another build could read or judge hands differently, and nothing would show it."""
    try:
        builds = client.run(this_build, on_error="return")
    except OSError:
        raise HistoolsError(f"The Dask scheduler at {address} stopped answering.") from None
    for worker, build in sorted(builds.items()):
        if build != this_build():
            has = f"histools {build}" if isinstance(build, str) else "an older histools or none"
            raise HistoolsError(
                f"The Dask worker at {worker} has {has}, but this is histools {this_build()}. "
                "Install the same on every worker, and restart them."
            )


def _with_build(build: str, work: Callable[[Task], Result], task: Task) -> Result:
    """A worker may have joined since the others were checked."""
    if this_build() != build:
        raise HistoolsError(f"This worker has histools {this_build()}, not {build}.")
    return work(task)
