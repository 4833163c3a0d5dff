"""Keeping notes with their hands when a commit gives those other keys.

The hands and the notes cannot change in one step. So the moves are written down before the commit,
and made after it, by this writer or else by the next, in one transaction that also strikes them.
"""

import json
import sqlite3
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from histools.core.errors import HistoolsError
from histools.store.notes import WITH_THE_HAND, HandRef, Notes
from histools.store.outcome import Move
from histools.store.store import Store

_FOLLOWED = ("followed_notes", "followed_rows")


class _Note(NamedTuple):
    hand: HandRef
    text: str
    tags: list[str]


def publish(
    store: Store, commit: int, moves: Collection[Move] = (), restored: Collection[int] = ()
) -> None:
    """Publish what is staged. The lock must be held, and earlier moves be settled."""
    notes = Notes(store.folder)
    rows: list[tuple[object, ...]] = [(commit, key, None, None, None, key) for key in restored]
    rows += [(commit, old, new.hand_key, new.site, new.hand_id, kept) for old, new, kept in moves]
    if rows and _has_any_on_hands(notes):
        with notes.transaction() as db:
            db.executemany("insert into pending_moves values (?, ?, ?, ?, ?, ?)", rows)
    store.publish()
    settle(store)


def follow(store: Store, hands: Mapping[int, HandRef]) -> None:
    """At once, for the keys that today's readers change. No earlier text stays to be restored."""
    notes = Notes(store.folder)
    if hands and _has_any_on_hands(notes):
        with notes.transaction() as db:
            _move(db, {old: (hand, hand.hand_key) for old, hand in hands.items()})


def _has_any_on_hands(notes: Notes) -> bool:
    tables = {"hand_notes": 1, **dict.fromkeys(WITH_THE_HAND, 3)}
    return any(notes.query(f"select 1 from {name} limit 1", v) for name, v in tables.items())


def are_pending(store: Store) -> bool:
    # Damaged notes are no reason to refuse hands.
    with suppress(HistoolsError):
        return bool(Notes(store.folder).query("select 1 from pending_moves", since_version=3))
    return False


def settle(store: Store) -> None:
    """Make the moves of a commit that was published, and forget those of one that was not."""
    if not are_pending(store):
        return
    with Notes(store.folder).transaction() as db:
        rows = db.execute(
            "select old_key, new_key, site, hand_id, kept_key from pending_moves "
            "where commit_number <= ?",
            [store.last_commit()],
        ).fetchall()
        _move(db, {old: (HandRef(*new), kept) for old, *new, kept in rows if new[0] is not None})
        for old, new_key, *_ in rows:
            if new_key is None:
                _give_back(db, old)
        db.execute("delete from pending_moves")


def _move(db: sqlite3.Connection, moves: dict[int, tuple[HandRef, int]]) -> None:
    """All at once, since one hand's new key may be the next one's old."""
    keys = {old: hand.hand_key for old, (hand, _) in moves.items()}
    for table in _FOLLOWED:
        for row, kept, new in db.execute(
            f"select rowid, kept_key, new_key from {table}"
        ).fetchall():
            if kept in moves or new in moves:
                update = f"update {table} set kept_key = ?, new_key = ? where rowid = ?"
                db.execute(
                    update, (moves[kept][1] if kept in moves else kept, keys.get(new, new), row)
                )
    db.executemany(
        "insert into followed_rows values (?, ?, ?, ?)",
        [(moves[old][1], keys[old], *row) for old, *row in _move_rows(db, keys)],
    )
    for note in [note for key in moves if (note := _take(db, key))]:
        hand, kept = moves[note.hand.hand_key]
        _add(db, note._replace(hand=hand))
        values = kept, hand.hand_key, *note.hand[1:], note.text, json.dumps(note.tags)
        db.execute("insert into followed_notes values (?, ?, ?, ?, ?, ?)", values)
    for table in _FOLLOWED:
        db.execute(f"delete from {table} where kept_key = new_key")


def _give_back(db: sqlite3.Connection, key: int) -> None:
    """The other hand keeps only what has been written on it since."""
    rows = db.execute("select * from followed_notes where kept_key = ?", [key]).fetchall()
    for _, new_key, site, hand_id, text, listed in rows:
        tags = json.loads(listed)
        if now := _take(db, new_key):
            lines = [line for line in now.text.splitlines() if line not in text.splitlines()]
            _add(db, _Note(now.hand, "\n".join(lines), [t for t in now.tags if t not in tags]))
        _add(db, _Note(HandRef(key, site, hand_id), text, tags))
    rows = db.execute("select * from followed_rows where kept_key = ?", [key]).fetchall()
    for _, new_key, source, row in rows:
        _move_rows(db, {new_key: key}, [(source, row)])
    for table in _FOLLOWED:
        db.execute(f"delete from {table} where kept_key = ?", [key])


def _move_rows(
    db: sqlite3.Connection, keys: Mapping[int, int], only: Collection[tuple[str, Any]] | None = None
) -> list[tuple[int, str, Any]]:
    """Give the rows that go ``WITH_THE_HAND`` new keys, all at once.

    A row is known by its table and second column. Those that moved are returned, after the old key.
    """
    moved = []
    for table in WITH_THE_HAND:
        rows = [
            (number, key, own)
            for number, key, *own in db.execute(f"select rowid, * from {table}")
            if key in keys and (only is None or (table, own[0]) in only)
        ]
        db.executemany(f"delete from {table} where rowid = ?", [row[:1] for row in rows])
        for _, key, own in rows:
            marks = ", ?" * len(own)
            db.execute(f"insert or replace into {table} values (?{marks})", (keys[key], *own))
            moved.append((key, table, own[0]))
    return moved


def _take(db: sqlite3.Connection, key: int) -> _Note | None:
    row = db.execute(
        "select site, hand_id, text from hand_notes where hand_key = ?", [key]
    ).fetchone()
    if row is None:
        return None
    tags = [tag for (tag,) in db.execute("select tag from hand_tags where hand_key = ?", [key])]
    db.execute("delete from hand_notes where hand_key = ?", [key])
    db.execute("delete from hand_tags where hand_key = ?", [key])
    return _Note(HandRef(key, *row[:2]), row[2], tags) if row[2] or tags else None


def _add(db: sqlite3.Connection, note: _Note) -> None:
    key = note.hand.hand_key
    there = _take(db, key) or note
    text = "\n".join(dict.fromkeys(filter(None, (there.text, note.text))))
    db.execute("insert into hand_notes values (?, ?, ?, ?)", (*note.hand, text))
    db.executemany(
        "insert into hand_tags values (?, ?)", [(key, t) for t in {*there.tags, *note.tags}]
    )
