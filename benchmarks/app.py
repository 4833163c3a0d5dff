"""How long each page of the app takes on a large store, while its backlog is being judged."""

import html
import re
import resource
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import click
import psutil

from benchmarks.memory import peak_megabytes
from benchmarks.speed import for_pokerkit, pokerkit_seconds
from histools.app.jobs import Jobs
from histools.app.room import Room
from histools.app.server import Server
from histools.simulate.sittings import simulate
from histools.store.store import Store
from histools.study.judgements.backlog import backlog

# A name, an address or the start of a link on an earlier page, and that page.
PAGES = [
    ("Home", "", ""),
    ("Home: the last session", "home/last-session", ""),
    ("Home: the chart of sessions", "home/sessions", "Home"),
    ("Home: what to review", "review/brief", "Home: the last session"),
    ("Home: the last session's luck", "habits/luck", "Home: the last session"),
    ("Home: error rate and habits", "habits/brief", ""),
    ("Review", "review/decisions", ""),
    ("Habits", "habits/list", ""),
    ("Sessions", "sessions", ""),
    ("A session's hands", "hands?", "Sessions"),
    ("Tournaments", "tournaments", ""),
    ("Hands", "hands", ""),
    ("Hands, by net, page 1,000", "hands?sort=net:asc&page=1000", ""),
    ("Hands, with a clause", "hands?where=4th(facing+and+brick+and+action=call)", ""),
    ("A hand", "hand/", "Hands, with a clause"),
    ("A hand: its odds", "hand/", "A hand"),
    ("Spots", "spots?by=door", ""),
    ("Players", "players", ""),
    ("You", "player", ""),
    ("An opponent", "player?", "A hand"),
    ("An opponent: showdowns", "player/showdowns", "An opponent"),
    ("Legality", "legality", ""),
    ("Table", "table", ""),
    ("Equity", "equity?range=QsQd7c&range=(A*)Kh", ""),
]
PLAYED = 5
_direct = build_opener(ProxyHandler({}))


def fetch(address: str) -> str:
    while True:
        with _direct.open(address) as response:
            if response.status == 200:
                return str(response.read().decode())


def link(server: Server, start: str, page: str) -> str:
    found = re.findall(r'(?:href|data-load|action)="(/[^"]*)"', page)
    addresses = (urljoin(server.address, html.unescape(each)) for each in found)
    return next(
        address
        for address in addresses
        if address.startswith(server.address + start)
        and not re.search(r"/hand/[^/?]+/(?!odds)|/(note|names)\b|name=Hero", address)
    )


def pages(server: Server, room: Room, repeat: int) -> Iterator[tuple[str, float, float]]:
    """CPU and wall seconds, with no answer kept from before. Judging is in other processes."""
    texts: dict[str, str] = {}
    for name, start, origin in PAGES:
        address = link(server, start, texts[origin]) if origin else server.address + start
        runs = []
        for _ in range(repeat):
            room.jobs = Jobs()
            # The menus and the index are made once for all pages.
            fetch(f"{server.address}filter/fields")
            cpu, wall = time.process_time(), time.perf_counter()
            texts[name] = fetch(address)
            runs.append((time.process_time() - cpu, time.perf_counter() - wall))
        cpus, walls = zip(*runs, strict=True)
        yield name, statistics.median(cpus), statistics.median(walls)


def table_delays(server: Server, room: Room, folder: Path) -> Iterator[float]:
    """From a hand reaching its file to Table having it, asked as the page's script asks."""
    folder.mkdir()
    room.follow([str(folder)])
    room.follower.is_importing(60)
    for text in next(simulate(PLAYED, seed=99)).hands:
        number, before = re.findall(r"#(\d+)", text)[0], room.hands_state()
        with (folder / "live.txt").open("a", encoding="utf-8") as file:
            file.write(re.sub(r" - \d{4}/", " - 2099/", text, count=1) + "\n\n\n")
        start = time.perf_counter()
        while before in fetch(f"{server.address}pulse").split('"') or number not in fetch(
            f"{server.address}table"
        ):
            time.sleep(0.3)
        yield time.perf_counter() - start


def worker_bytes() -> int:
    """The largest one's, now. A child's peak would count that of the process that started it."""
    return max((child.memory_info().rss for child in psutil.Process().children()), default=0)


@click.command()
@click.argument("store", type=Path, default="build/benchmark/1000000/store")
@click.option(
    "--repeat", default=3, show_default=True, help="Each page gives the median of so many."
)
def main(store: Path, repeat: int) -> None:
    """Print a row for each page. It works on a copy of STORE, which benchmarks.speed makes."""
    with tempfile.TemporaryDirectory() as scratch:
        work, files = Path(scratch), []
        for sitting in simulate(500):
            files.append(work / sitting.file_name)
            files[-1].write_text(sitting.text, encoding="utf-8")
        phhs, cpu, wall = for_pokerkit(files), time.process_time(), time.perf_counter()
        each = pokerkit_seconds(phhs) * (time.process_time() - cpu) / (time.perf_counter() - wall)
        room = Room(Store(shutil.copytree(store, work / "store")))
        server = Server(room)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            cpu = time.process_time()
            fetch(f"{server.address}spots")
            click.echo(f"Ready after {time.process_time() - cpu:.1f} CPU s of indexing.")
            click.echo(f"PokerKit takes {1000 * each:.1f} CPU ms a hand.\n")
            click.echo("| Page | CPU seconds | PokerKit hands | Wall seconds |\n|---|---|---|---|")
            worker = 0
            for name, cpu, wall in pages(server, room, repeat):
                worker = max(worker, worker_bytes())
                click.echo(f"| {name} | {cpu:.2f} | {cpu / each:,.0f} | {wall:.2f} |")
            delays = ", ".join(
                f"{delay:.1f}" for delay in table_delays(server, room, work / "live")
            )
            click.echo(f"\nTable had each new hand after {delays} s.")
            click.echo(backlog(room.view().narrowed(hero=True)))
        finally:
            server.stop()
            thread.join()
    most = peak_megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    click.echo(f"The app took at most {most:.0f} MB.")
    click.echo(f"After a page, a worker held at most {worker / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
