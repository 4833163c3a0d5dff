"""Typed evenings for tests, and a look at which hands count and what is written on them."""

import re

from histools.store.notes import HandRef, Notes
from histools.store.store import Store

FIRST = "Ann 9c, Bob 2c, Cy Jd\nBob brings in. Cy folds. Ann completes. Bob folds.\nAnn wins"
STEAL = "Ann 3c, Bob Qs, Cy 8d\nAnn brings in. Bob completes. Cy folds. Ann folds.\nBob wins"
WALK = "Ann Kh, Bob 7s, Cy 4d\nCy brings in. Ann folds. Bob folds.\nCy wins"
OTHER = "Ann 5h, Bob Th, Cy As\nAnn brings in. Bob folds. Cy completes. Ann folds.\nCy wins"


def evening(*hands, club="Oak", date="6 March 2026", players="Ann, Bob, Cy"):
    heading = f"Club: {club}\nDate: {date}\nGame: Stud\nLimits: 5/10\nAnte: 1\nBring-in: 2\n"
    played = "".join(f"\nHand {number}\n{hand}\n" for number, hand in enumerate(hands, 1))
    return f"{heading}Players: {players}\n{played}"


def counting(store=None):
    """The rows of the hands that other programs would find."""
    batches = Store(store).read({"hands": None})
    return [row for batch in batches for row in batch["hands"].to_pylist()]


def plays():
    """The hands that count, each without its first line."""
    return sorted(re.sub(r"^Hand \d+\n", "", row["text"]) for row in counting())


def write_note(play, text):
    (row,) = (row for row in counting() if play in row["text"])
    hand = HandRef(row["hand_key"], row["site"], row["hand_id"])
    Notes(Store().folder).write_on_hand(hand, text, [text])


def noted():
    """What is written on each hand that counts."""
    notes = Notes(Store().folder).hands()
    found = {}
    for row in counting():
        if note := notes.get(row["hand_key"]):
            assert set(note.tags) == set(note.text.splitlines())
            found[re.sub(r"^Hand \d+\n", "", row["text"])] = note.text
    return found
