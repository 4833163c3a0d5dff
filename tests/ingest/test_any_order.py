"""Whatever is done to a store, in whatever order, it ends as a clean import of the files would."""

import os
from itertools import count
from random import Random

import pytest

from histools.formats.files.sources import find_sources
from histools.ingest import chunks, rebuild
from histools.ingest.importer import Importer
from histools.ingest.withdrawal import bring_back, take_out
from histools.store import upkeep
from histools.store.removal import Choice
from histools.store.store import Store
from histools.tables.schema import SCHEMAS
from histools.workers.executors import Workers
from tests.conftest import SAMPLES
from tests.handwriting import THREE, edited, write
from tests.store.inspecting import as_other_programs_read
from tests.store.kills import survives

TYPED = (SAMPLES / "club" / "friday.phh").read_text(encoding="utf-8")
STEAL, WALK = "Ann bring 3, Bob to 10, Cy fold, Ann fold", "Ann bring 3, Bob fold, Cy fold"


def versions(number, hero):
    """The texts that one hand's place in one file goes through. None of them is cut short."""
    right = write(THREE, STEAL, hero=hero, number=number)
    return [right, edited(right, "[Jh]", "[Kh]"), write(THREE, WALK, hero=hero, number=number)]


def typed_versions(number):
    right = f"[{number}]\n" + TYPED.replace("hand = 12", f"hand = {number}") + "\n"
    return [right, right.replace("Bob", "Rob"), right.replace("[107", "[108")]


# Three files share some hands, as other players' views and as copies.
FILES = {
    "ann.txt": [versions(number, "Ann") for number in (1, 2, 3, 4)],
    "bob.txt": [versions(number, "Bob") for number in (3, 4, 5)],
    "copy.txt": [versions(number, "Ann") for number in (1, 4)],
    "club.phhs": [typed_versions(number) for number in (6, 7)],
}


def import_into(store, *paths):
    importer = Importer(store)
    importer.run(importer.changed(find_sources(paths)), Workers(), lambda _: None)


def locked(store, work):
    with store.locked():
        work()


def tables(store):
    """Without what depends on which of a hand's files was read first."""
    rows = {name: [] for name in SCHEMAS}
    for batch in store.read(dict.fromkeys(SCHEMAS)):
        for name, table in batch.items():
            places = {"file", "line", "message"} & {*table.column_names}
            rows[name] += map(repr, table.drop_columns(list(places)).to_pylist())
    return {name: sorted(each) for name, each in rows.items()}


class World:
    def __init__(self, folder, random):
        self.folder, self.random, self.clock = folder, random, count(1)
        self.store, self.removed = Store(folder.parent / "store"), set()
        self.shown = {name: [places[0][0]] for name, places in FILES.items()}
        folder.mkdir()
        for name in FILES:
            self.save(name)
        import_into(self.store, folder / "ann.txt")

    def save(self, name):
        (self.folder / name).write_text("".join(self.shown[name]), encoding="utf-8")
        os.utime(self.folder / name, (moment := next(self.clock), moment))

    def edit(self):
        """Add a hand to a file, or mend one that is there."""
        name = self.random.choice(list(FILES))
        place = self.random.randrange(min(len(self.shown[name]) + 1, len(FILES[name])))
        self.shown[name][place : place + 1] = [self.random.choice(FILES[name][place])]
        self.save(name)
        return name

    def step(self):
        """What to do next, as something that can be run again if it is killed."""
        store, random = self.store, self.random
        number, kind = random.choice("12345"), random.random()
        if kind < 0.6:
            name = self.edit()
            return lambda: import_into(store, self.folder / name)
        if kind < 0.7:
            return lambda: import_into(store, self.folder)
        if kind < 0.8:
            return lambda: locked(store, lambda: upkeep.compact(store))
        if kind < 0.85:
            return lambda: rebuild.rebuild(store, None, Workers(), lambda _: None, abandon=False)
        return lambda: self.toggle(number)

    def toggle(self, number):
        undo = number in self.removed
        try:
            (bring_back if undo else take_out)(self.store, Choice([number]))
        finally:
            states = (batch["readings"] for batch in self.store.read({"readings": None}))
            rows = (row for table in states for row in table.to_pylist())
            self.removed = {row["hand_id"] for row in rows if row["state"] == "removed"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTOOLS_SEEDS", 8))))
def test_any_order_of_changes_and_kills_equals_a_clean_import(seed, tmp_path, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", random.choice([1, 10**6]))
    monkeypatch.setattr("histools.ingest.importer.BATCH_HANDS", random.choice([2, 1000]))
    world = World(tmp_path / "in", random)
    for _ in range(16):
        work = world.step()
        if random.random() < 0.35:
            survives(random.randrange(14), work)
            keys = [
                key for b in world.store.read({"hands": None}) for key in b["hands"]["hand_key"]
            ]
            assert len(keys) == len(set(keys))
        else:
            work()
    import_into(world.store, world.folder)
    assert upkeep.verify(world.store) == []

    clean = Store(tmp_path / "clean")
    import_into(clean, world.folder)
    take_out(clean, Choice(sorted(world.removed) or ["none"]))
    assert tables(world.store) == tables(clean)
    seen_by_others = as_other_programs_read(world.store.folder, "select count(*) from {hands}")
    assert seen_by_others == [(len(tables(clean)["hands"]),)]
