"""How long the practice table takes to answer, and whether its hands pass the referee."""

import shutil
import statistics
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import click

from histools.app.pages.practice import moves
from histools.app.room import Room
from histools.app.server import Server
from histools.core.cards import spell
from histools.core.model import MAIN_GAMES
from histools.practice.drill import Drill
from histools.practice.entry import Entry
from histools.practice.match import MIXED, Match
from histools.practice.opponents import NAMES
from histools.practice.record import Record
from histools.practice.sittings import Sitting, Sittings
from histools.practice.transcript import Evening, heading, refereed, transcript
from histools.practice.what_if import WhatIf
from histools.store import readings
from histools.store.store import Store
from histools.study.judgements.backlog import backlog


class Sitter:
    """Clicks through the running app, and keeps the time of each answer."""

    def __init__(self, server: Server, room: Room, clock: Callable[[], float]) -> None:
        self._browser = build_opener(ProxyHandler({}))
        self._address, self._room, self._clock = server.address, room, clock
        self.kept = Sittings(room.store.folder)
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.outdating: Counter[str] = Counter()

    def ask(self, path: str, form: dict[str, object] | None = None) -> None:
        """As the page's script does, until the answer is ready."""
        data = None if form is None else urlencode(form, doseq=True).encode()
        while (response := self._browser.open(self._address + path, data)).status == 202:
            time.sleep(0.2)
        response.read()

    def post(self, what: str, path: str, **form: object) -> None:
        before, began = self._state(), self._clock()
        self.ask(path, form)
        self.seconds[what].append(self._clock() - began)
        self.outdating[what] += self._state() != before

    def click(self, what: str, sitting: Sitting, order: str) -> None:
        path = f"practice/{sitting.name.replace('entry', 'enter')}"
        self.post(what, path, do=order, turn=sitting.turn)

    def _state(self) -> object:
        """What other pages depend on, but for the values that judging adds meanwhile."""
        return self._room.hands_state(), self._room.notes.revision(), self._room.writes


def play(sitter: Sitter, game: str, seats: int, hands: int, random: Random) -> Counter[str]:
    """The user seldom folds, which makes the slow grades common. Returns its verdicts."""
    sitter.post("Taking a seat", "practice/play/new", game=game, seats=seats, style=MIXED)
    verdicts: Counter[str] = Counter()
    while verdicts.total() < hands and (match := sitter.kept.load(Match)):
        if match.is_over:
            lines = heading(Evening("Practice", "2026-03-06"), match.hand, match.hand.setup.stacks)
            (replay,) = refereed("\n".join([*lines, "Hand 1", transcript(match.hand, match.you)]))
            verdicts[replay.verdict] += 1
            sitter.click("The next hand", match, "next")
        elif waits_for := match.waits_for:
            sitter.click("A grade" if waits_for == "grade" else "The others' move", match, "go")
        else:
            weights = [0.2 if each.kind == "fold" else 1 for each in match.hand.table().legal]
            sitter.click(
                "Your move", match, f"act {random.choices(range(len(weights)), weights)[0]}"
            )
    return verdicts


def drill(sitter: Sitter) -> None:
    sitter.post("Beginning a drill", "practice/drill/new")
    while (found := sitter.kept.load(Drill)) and not found.is_finished:
        if found.answer:
            sitter.click("The next position", found, "next")
        else:
            sitter.click("A drill's answer", found, "act 1")


def what_if(sitter: Sitter) -> None:
    """From each of the last drill's hands, calling to the end."""
    found = sitter.kept.load(Drill)
    for source in (each.source for each in found.questions if each.source) if found else ():
        path = f"hand/{readings.label(source.spot.hand_key)}/what-if"
        sitter.post("Beginning a what if", path, step=source.spot.step)
        while (game := sitter.kept.load(WhatIf)) and not game.is_over:
            order = "go" if game.waits_for else _order_to_stay(game.hand)
            sitter.click("A move of a what if", game, order)


def enter(sitter: Sitter) -> None:
    """The longest kind of hand: eight players, who all call to the end."""
    stakes = {"small": 10, "big": 20, "ante": 1, "bring_in": 3, "currency": "chips", "you": 0}
    players = {"name": list(NAMES[:8]), "stack": [""] * 8}
    table = {"club": "Oak", "day": "2026-03-06", "game": "stud8", **stakes, **players}
    sitter.post("Seating a live table", "practice/enter/table", **table)
    while (entry := sitter.kept.load(Entry)) and (need := entry.need).kind != "nothing":
        if need.kind == "action" and need.players == (0,):
            sitter.click("Advice", entry, "advice")
            entry.turn += 1
        sitter.click("A click of an entry", entry, _order(entry))


def _order_to_stay(hand: Record) -> str:
    return f"act {int(hand.table().legal[0].kind == 'fold')}"


def _order(entry: Entry) -> str:
    if entry.hand.table().legal:
        return _order_to_stay(entry.hand)
    return f"card {spell(entry.hand.unseen[-1:])}"


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--hands", default=10, help="For each game and each of three sizes of table.")
@click.option("--judging", is_flag=True, help="By the clock, while the backlog is being judged.")
def main(store: Path, hands: int, judging: bool) -> None:
    moves.random.seed(1)
    random, verdicts = Random(1), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        room = Room(Store(shutil.copytree(store, Path(folder, "store"))))
        if not judging:
            # Its work would be counted in the process's time.
            room.reviewer.stop()
        server = Server(room, 0, None)
        (thread := threading.Thread(target=server.run)).start()
        try:
            sitter = Sitter(server, room, time.perf_counter if judging else time.process_time)
            sitter.ask("practice/drill/summary")
            for _ in range(3):
                drill(sitter)
            what_if(sitter)
            enter(sitter)
            for game in MAIN_GAMES:
                for seats in (2, 5, 8):
                    verdicts += play(sitter, game, seats, hands, random)
            click.echo(backlog(room.view().of_you_unless_chosen()))
        finally:
            server.stop()
            thread.join()
    unit = "Seconds" if judging else "CPU seconds"
    click.echo(f"| {unit} | Answers | Median | Slowest | Outdating |\n|---|---|---|---|---|")
    for what, seconds in sitter.seconds.items():
        figures = f"{len(seconds)} | {statistics.median(seconds):.3f} | {max(seconds):.3f}"
        click.echo(f"| {what} | {figures} | {sitter.outdating[what]} |")
    click.echo(f"The referee's verdicts: {dict(verdicts)}")


if __name__ == "__main__":
    main()
