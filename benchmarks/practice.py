"""How long the practice table takes to answer, and whether its hands pass the referee."""

import shutil
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import click
from werkzeug.test import Client

from histools.app.pages.practice import moves
from histools.app.room import Room
from histools.app.site import make_site
from histools.core.cards import spell
from histools.core.model import MAIN_GAMES
from histools.practice.drill import Drill
from histools.practice.entry import Entry
from histools.practice.match import MIXED, Match
from histools.practice.opponents import NAMES
from histools.practice.sittings import Sitting, Sittings
from histools.practice.transcript import Evening, heading, refereed, transcript
from histools.store.store import Store


class Sitter:
    """Clicks through the app's own pages, and keeps the CPU time of each answer."""

    def __init__(self, room: Room) -> None:
        self._client, self.kept = Client(make_site(room)), Sittings(room.store.folder)
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def post(self, what: str, path: str, **form: object) -> None:
        began = time.process_time()
        while (response := self._client.post(f"/practice/{path}", data=form)).status_code == 202:
            pass
        assert response.status_code < 400, response.text
        self.seconds[what].append(time.process_time() - began)

    def click(self, what: str, sitting: Sitting, order: str) -> None:
        self.post(what, sitting.name.replace("entry", "enter"), do=order, turn=sitting.turn)


def play(sitter: Sitter, game: str, seats: int, hands: int, random: Random) -> Counter[str]:
    """The user seldom folds, which makes the slow grades common. Returns its verdicts."""
    sitter.post("Taking a seat", "play/new", game=game, seats=seats, style=MIXED)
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
    sitter.post("Beginning a drill", "drill/new")
    while (found := sitter.kept.load(Drill)) and not found.is_finished:
        if found.answer:
            sitter.click("The next position", found, "next")
        else:
            sitter.click("A drill's answer", found, "act 1")


def enter(sitter: Sitter) -> None:
    """The longest kind of hand: eight players, who all call to the end."""
    stakes = {"small": 10, "big": 20, "ante": 1, "bring_in": 3, "currency": "chips", "you": 0}
    players = {"name": list(NAMES[:8]), "stack": [""] * 8}
    table = {"club": "Oak", "day": "2026-03-06", "game": "stud8", **stakes, **players}
    sitter.post("Seating a live table", "enter/table", **table)
    while (entry := sitter.kept.load(Entry)) and (need := entry.need).kind != "nothing":
        if need.kind == "action" and need.players == (0,):
            sitter.click("Advice", entry, "advice")
            entry.turn += 1
        sitter.click("A click of an entry", entry, _order(entry))


def _order(entry: Entry) -> str:
    if legal := entry.hand.table().legal:
        return f"act {int(legal[0].kind == 'fold')}"
    return f"card {spell(entry.hand.unseen[-1:])}"


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--hands", default=10, help="For each game and each of three sizes of table.")
def main(store: Path, hands: int) -> None:
    moves.random.seed(1)
    random, verdicts = Random(1), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        room = Room(Store(shutil.copytree(store, Path(folder, "store"))))
        # Its work would be counted in the process's time.
        room.reviewer.stop()
        sitter = Sitter(room)
        for _ in range(2):
            drill(sitter)
        enter(sitter)
        for game in MAIN_GAMES:
            for seats in (2, 5, 8):
                verdicts += play(sitter, game, seats, hands, random)
        room.close()
    click.echo("| CPU seconds | Answers | Median | Slowest |\n|---|---|---|---|")
    for what, seconds in sitter.seconds.items():
        click.echo(
            f"| {what} | {len(seconds)} | {statistics.median(seconds):.3f} | {max(seconds):.3f} |"
        )
    click.echo(f"The referee's verdicts: {dict(verdicts)}")


if __name__ == "__main__":
    main()
