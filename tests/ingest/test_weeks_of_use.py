"""Random imports, moves, mends, drops, removals, restores and notes, against a simple model.

The model knows each hand by a tag in its text, which the store gives no meaning to.
"""

import os
import re
import shutil
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from histools.ingest import drops, rebuild
from histools.ingest.importer import Importer
from histools.ingest.withdrawal import bring_back, take_out, with_moved_files
from histools.store import upkeep
from histools.store.notes import HandRef, Notes
from histools.store.readings import fill_text, label, load
from histools.store.removal import Choice, set_aside_readings, text_label
from histools.store.store import Store
from histools.workers.executors import Workers
from tests.handwriting import write
from tests.store.evenings import counting, evening
from tests.store.kills import survives

DECK = [rank + suit for rank in "456789TJQKA" for suit in "cdhs"]
LOW = [rank + suit for rank in "23" for suit in "cdhs"]


@dataclass(eq=False)
class Hand:
    tag: int
    cards: list[str]
    number: int
    is_removed: bool = False
    # Deleted from its file, or written over, and not restored.
    is_lost: bool = False
    note: str = ""

    def typed(self):
        low, bob, cy, *holes = self.cards
        return (
            f"Ann {' '.join(holes[:2])} {low}, Bob {bob}, Cy {cy} # tag{self.tag}x\n"
            "Ann brings in. Bob completes. Cy folds. Ann folds.\nBob wins"
        )

    def from_a_site(self):
        low, bob, cy, *holes = self.cards
        seats = {"Ann": [*holes[:2], low], "Bob": [*holes[2:4], bob], "Cy": [*holes[4:], cy]}
        seats = {name: " ".join(cards) for name, cards in seats.items()}
        text = write(seats, "Ann bring 3, Bob fold, Cy fold", hero="Ann", number=self.number)
        return re.sub(r"Table '[^']*'", f"Table 'tag{self.tag}x'", text)


@dataclass(eq=False)
class File:
    name: str
    is_typed: bool
    is_dropped: bool
    day: int
    hands: list[Hand] = field(default_factory=list)
    folder: str = "first"
    club: str = "Oak"
    is_removed: bool = False

    def text(self):
        if not self.is_typed:
            return "".join(hand.from_a_site() for hand in self.hands)
        date = f"{2000 + self.day}-03-06"
        return evening(*(hand.typed() for hand in self.hands), club=self.club, date=date)


class World:
    def __init__(self, folder, random):
        self.folder, self.random = folder, random
        self.store, self.serial = Store(), count(1)
        self.files, self.hands = [], []

    def new_hand(self):
        """No two deals are alike, as few are at a real table."""
        while True:
            cards = [self.random.choice(LOW), *self.random.sample(DECK, 8)]
            if all(len({*cards[:5]} & {*other.cards[:5]}) < 3 for other in self.hands):
                self.hands.append(Hand(next(self.serial), cards, 1000 + next(self.serial)))
                return self.hands[-1]

    def path(self, file):
        return self.folder / file.folder / file.name

    def bring(self, file):
        """Save the file and import it, which now and then is killed at the first try."""
        path = self.path(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(file.text(), encoding="utf-8")
        os.utime(path, (moment := next(self.serial), moment))

        def work():
            importer = Importer(self.store)
            register = importer.register
            if file.is_dropped:
                (named,) = drops.name_files(register.records, {file.name: path}).items()
                sources = [register.dropped(*named)]
            else:
                sources = importer.changed(register.find(str(path.parent)))
            importer.run(sources, Workers(), lambda _: None)

        if self.random.random() < 0.2:
            survives(self.random.randrange(12), work)
        work()

    # What a user does to a file

    def create(self, _):
        is_typed, is_dropped = self.random.random() < 0.7, self.random.random() < 0.35
        file = File(f"{next(self.serial)}.txt", is_typed, is_dropped, next(self.serial) % 90)
        file.folder = "desk" if is_dropped else "first"
        file.club = f"Club{next(self.serial)}"
        file.hands = [self.new_hand() for _ in range(self.random.randint(1, 3))]
        self.files.append(file)
        self.bring(file)

    def again(self, file):
        self.bring(file)

    def insert(self, file):
        if not file.is_removed:
            file.hands.insert(self.random.randint(0, len(file.hands)), self.new_hand())
            self.bring(file)

    def mend_card(self, file):
        hand = self.random.choice(file.hands)
        hand.cards[1] = self.random.choice([card for card in DECK if card not in hand.cards])
        self.bring(file)

    def mend_name(self, file):
        if not file.is_typed:
            self.random.choice(file.hands).number = 1000 + next(self.serial)
        elif self.random.random() < 0.5:
            file.club = f"Club{next(self.serial)}"
        else:
            file.day = (file.day + 1) % 90
        self.bring(file)

    def relocate(self, file):
        self.path(file).unlink()
        if not file.is_dropped:
            file.folder = f"folder{next(self.serial)}"
        if self.random.random() < 0.5:
            file.name = f"{next(self.serial)}.txt"

    def move(self, file):
        self.relocate(file)
        self.bring(file)

    def move_and_mend(self, file):
        if file.is_typed:
            self.relocate(file)
            self.random.choice([self.mend_name, self.mend_card])(file)

    def delete(self, file):
        if file.is_typed and len(file.hands) > 1 and not file.is_removed:
            file.hands.pop(self.random.randrange(len(file.hands))).is_lost = True
            self.bring(file)

    def reuse(self, file):
        if file.is_removed:
            return
        if file.is_typed and self.random.random() < 0.5:
            for hand in file.hands:
                hand.is_lost = True
        else:
            file.club = f"Club{next(self.serial)}"
        file.hands = [self.new_hand() for _ in range(self.random.randint(1, 3))]
        self.bring(file)

    # And to the store

    def toggle_file(self, file):
        """As the app does it: each origin that has one of the file's hands, and no other."""
        if any(hand.is_removed for hand in file.hands):
            return
        tags = {hand.tag for hand in file.hands}
        origins = {r.origin for r in self.readings() if tag_in(r.text) in tags and r.is_in_file}
        (bring_back if file.is_removed else take_out)(self.store, Choice(origins=origins))
        file.is_removed = not file.is_removed

    def remove_moved_file(self, file):
        if not (file.is_dropped or file.is_removed or any(h.is_removed for h in file.hands)):
            old = self.path(file)
            file.folder = f"folder{next(self.serial)}"
            self.path(file).parent.mkdir()
            shutil.move(old, self.path(file))
            take_out(self.store, with_moved_files(self.store, Choice(path=str(self.path(file)))))
            file.is_removed = True
            self.bring(file)

    def remove_hand(self, _):
        if rows := counting():
            row = self.random.choice(rows)
            take_out(self.store, Choice([label(row["hand_key"])]))
            self.hand(row["text"]).is_removed = True

    def restore_hand(self, _):
        wanted = [hand for hand in self.hands if hand.is_removed or hand.is_lost]
        if hand := wanted and self.random.choice(wanted):
            listed = set(map(text_label, set_aside_readings(self.store, 1000).readings))
            own = [
                r for r in self.readings() if tag_in(r.text) == hand.tag and text_label(r) in listed
            ]
            latest = max(own, key=lambda reading: reading.commit)
            bring_back(self.store, Choice([text_label(latest)]))
            hand.is_removed = hand.is_lost = False

    def note(self, _):
        for row in counting():
            if not (hand := self.hand(row["text"])).note and self.random.random() < 0.6:
                hand.note = f"about {hand.tag}"
                subject = HandRef(row["hand_key"], row["site"], row["hand_id"])
                Notes(self.store.folder).write_on_hand(subject, hand.note, [hand.note])

    def tidy(self, _):
        if self.random.random() < 0.5:
            rebuild.rebuild(self.store, None, Workers(), lambda _: None, abandon=False)
        else:
            with self.store.locked():
                upkeep.compact(self.store)

    # What must hold

    def hand(self, text):
        return next(hand for hand in self.hands if hand.tag == tag_in(text))

    def readings(self):
        found = []
        for batch in self.store.log():
            found += (readings := load(batch))
            fill_text(batch, readings)
        return found

    def check(self):
        out = {hand for file in self.files if file.is_removed for hand in file.hands}
        due = [h for h in self.hands if not (h.is_removed or h.is_lost or h in out)]
        rows, notes = counting(), Notes(self.store.folder).hands()
        assert sorted(tag_in(row["text"]) for row in rows) == [hand.tag for hand in due]
        for row in rows:
            hand, note = self.hand(row["text"]), notes.get(row["hand_key"])
            assert hand.cards[1] in row["text"] and row["verdict"] == "legal"
            assert (note[3:] if note else ("", ("",))) == (hand.note, (hand.note,))
        assert {tag_in(r.text) for r in self.readings()} == {hand.tag for hand in self.hands}
        assert sorted(note.text for note in notes.values()) == sorted(
            hand.note for hand in self.hands if hand.note
        )


def tag_in(text):
    return int(re.search(r"tag(\d+)x", text)[1])


STEPS = (
    *("create", "again", "insert", "insert", "mend_card", "mend_name", "move", "move_and_mend"),
    *("delete", "reuse", "toggle_file", "remove_moved_file", "remove_hand", "restore_hand"),
    *("restore_hand", "note", "note", "tidy"),
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTOOLS_SEEDS", 4))))
def test_nothing_is_lost_or_counted_twice_and_no_note_changes_hands(seed, tmp_path):
    random = Random(seed)
    world = World(tmp_path / "in", random)
    for step in ["create", "create", "note", *random.choices(STEPS, k=30)]:
        file = random.choice(world.files or [None])
        print(step, file and file.name)
        getattr(world, step)(file)
        world.check()
    assert upkeep.verify(world.store) == []
