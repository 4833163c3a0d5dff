"""The CPU time of judging, and of asking again, in hands that PokerKit replays meanwhile."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import for_pokerkit, pokerkit_seconds
from histools.simulate.sittings import simulate


def command_seconds(*arguments: object) -> float:
    """The CPU time of a whole command, with its start-up."""
    before, command = os.times(), [sys.executable, "-m", "histools", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def measure(hands: int) -> Iterator[tuple[str, float, float]]:
    """What was timed, its seconds, and how many hands PokerKit replays in those."""
    with TemporaryDirectory() as name:
        files, store = Path(name, "hands"), ("--store", Path(name, "store"))
        files.mkdir()
        for sitting in simulate(hands):
            (files / sitting.file_name).write_text(sitting.text, encoding="utf-8")
        phhs, start = for_pokerkit(sorted(files.iterdir())), time.process_time()
        pokerkit_seconds(phhs)
        each = (time.process_time() - start) / phhs.count("variant =")
        command_seconds("import", files, *store)
        for doing in ("Judging", "Asking again"):
            seconds = command_seconds("review", "--jobs", 1, "--format", "json", *store)
            yield doing, seconds, seconds / each
