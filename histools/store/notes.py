"""What the user writes. It cannot be rebuilt from the hands, so it lives apart, in SQLite."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from histools.core.errors import HistoolsError
from histools.core.model import SITE_NAMES
from histools.store import snapshots
from histools.store.store import NOTES

LONGEST_NOTE = 100_000
LONGEST_TAG = 60
_MOST_SITES_NAMED = 3
_VERSION = 3
# In the column ``me``, beside 0 and 1: counted as the user, who has yet to confirm it.
_ASSUMED = 2
_CANNOT_WRITE = ("SQLITE_CANTOPEN", "SQLITE_READONLY")
# Tables whose rows go with their hand, as its note does. The first column of each is the hand's
# key, and the second tells the rows of one hand apart.
WITH_THE_HAND = ("drill_cards", "hand_ranges")

_SCHEMA = f"""
create table if not exists hand_notes (
    hand_key integer primary key, site text not null, hand_id text, text text not null
);
create table if not exists hand_tags (
    hand_key integer not null, tag text not null, primary key (hand_key, tag)
);
create table if not exists hand_ranges (
    hand_key integer not null, player text not null, pattern text not null,
    primary key (hand_key, player)
);
create table if not exists players (
    site text not null, player text not null, text text not null default '',
    me integer, person text, primary key (site, player)
);
create table if not exists searches (name text primary key, expression text not null);
create table if not exists former_searches (name text primary key, expression text not null);
create table if not exists folders (path text primary key);
create table if not exists drill_cards (
    hand_key integer not null, step integer not null, street integer not null,
    due text not null, answered text not null, phase integer not null, learning_step integer,
    stability real not null, difficulty real not null, primary key (hand_key, step)
);
create table if not exists drill_answers (
    time text not null, habit text, is_right integer not null
);
-- A row without a new key is for a reading that is restored.
create table if not exists pending_moves (
    commit_number integer, old_key integer, new_key integer, site, hand_id, kept_key integer
);
-- What went with a hand that was taken for another, so that it can go back.
create table if not exists followed_notes (
    kept_key integer, new_key integer, site, hand_id, text, tags
);
create table if not exists followed_rows (kept_key integer, new_key integer, source, row);
create table if not exists revision as select 0 as token;
pragma user_version = {_VERSION};
"""
_SET_ME = "update players set me = ? where site = ? and player = ?"


class HandRef(NamedTuple):
    """The key is what counts. The site and number are kept for whoever reads the notes."""

    hand_key: int
    site: str
    hand_id: str | None


class Name(NamedTuple):
    """A player. The same name at another site is another player."""

    site: str
    player: str

    @classmethod
    def parse(cls, text: str) -> "Name | None":
        """None unless it is written ``in_full``."""
        site, _, player = text.partition(":")
        return cls(site, player) if player and site in SITE_NAMES else None

    def is_called(self, typed: str) -> bool:
        return typed in (self.player, self.in_full)

    def is_at(self, sites: Collection[str]) -> bool:
        """No sites stand for all."""
        return not sites or self.site in sites

    @property
    def in_full(self) -> str:
        return f"{self.site}:{self.player}"

    @property
    def in_words(self) -> str:
        return f"{self.player} at {site_names(self.site)}"


def site_names(sites: str) -> str:
    """Of a row of figures, which may be from several."""
    names = [SITE_NAMES.get(site, site) for site in re.split(r", |\+", sites)]
    return ", ".join(names) if len(names) <= _MOST_SITES_NAMED else f"{len(names)} sites"


class HandNote(NamedTuple):
    hand_key: int
    site: str
    hand_id: str | None
    text: str
    tags: tuple[str, ...]


class PlayerNote(NamedTuple):
    site: str
    player: str
    text: str
    # Whether the user has said that this name is, or is not, their own.
    me: bool | None
    # What all of one person's names have in common.
    person: str | None


class Notes:
    """Each call is a transaction of its own, so that several processes can share the file."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / NOTES

    def hands(self) -> dict[int, HandNote]:
        tags: dict[int, list[str]] = {}
        for key, tag in self.query("select hand_key, tag from hand_tags order by tag"):
            tags.setdefault(key, []).append(tag)
        rows = self.query("select hand_key, site, hand_id, text from hand_notes order by 2, 3")
        return {
            key: HandNote(key, site, number, text, tuple(tags.get(key, ())))
            for key, site, number, text in rows
            if text or key in tags
        }

    def ranges(self, key: int, names: Iterable[str]) -> dict[str, str]:
        """The patterns that the user has put these players on. A correction may rename others."""
        statement = f"select player, pattern from hand_ranges where hand_key = {key:d}"
        kept = dict(self.query(statement, since_version=3))
        return {name: kept[name] for name in names if name in kept}

    def players(self) -> dict[Name, PlayerNote]:
        rows = self.query("select site, player, text, me, person from players order by 1, 2")
        return {
            Name(site, player): PlayerNote(
                site, player, text, None if me is None else bool(me), who
            )
            for site, player, text, me, who in rows
            if text or me is not None or who is not None
        }

    def searches(self) -> dict[str, str]:
        return dict(self.query("select name, expression from searches order by name"))

    def former_searches(self) -> dict[str, str]:
        """What each name stood for before it was last replaced or forgotten."""
        statement = "select name, expression from former_searches order by name"
        return dict(self.query(statement, since_version=2))

    def assumed_names(self) -> list[Name]:
        """Those that count as the user only through ``keep_assumed_owners``."""
        statement = f"select site, player from players where me = {_ASSUMED} order by 1, 2"
        return [Name(*row) for row in self.query(statement)]

    def folders(self) -> list[str]:
        """Those that the app follows."""
        return [path for (path,) in self.query("select path from folders order by path")]

    def write_on_hand(
        self,
        hand: HandRef,
        text: str | None = None,
        tags: Iterable[str] = (),
        untag: Iterable[str] = (),
        *,
        replace: bool = False,
    ) -> None:
        """Text goes below what is there, unless it is to ``replace`` that."""
        with self.transaction() as db:
            _write_text(db, _place_of(db, hand), text, replace)
            key = hand.hand_key
            for tag in map(_tag, tags):
                db.execute("insert or ignore into hand_tags values (?, ?)", (key, tag))
            for tag in map(_tag, untag):
                db.execute("delete from hand_tags where hand_key = ? and tag = ?", (key, tag))

    def keep_ranges(self, key: int, ranges: Mapping[str, str]) -> None:
        """They replace all that the hand had."""
        with self.transaction() as db:
            db.execute("delete from hand_ranges where hand_key = ?", (key,))
            rows = [(key, name, _checked(pattern)) for name, pattern in ranges.items()]
            db.executemany("insert into hand_ranges values (?, ?, ?)", rows)

    def write_on_player(self, name: Name, text: str, *, replace: bool = False) -> None:
        with self.transaction() as db:
            _write_text(db, _place_of(db, name), text, replace)

    def revise(self, subject: HandRef | Name, seen: str, text: str) -> str:
        """Replace a note that read ``seen``, and return what it reads now.

        If it has been changed elsewhere since, it stays, and the lines that it lacks go below it.
        """
        with self.transaction() as db:
            place = _place_of(db, subject)
            old = _read_text(db, place)
            if old.splitlines() != seen.splitlines():
                known = {*old.splitlines(), *seen.splitlines()}
                text = "\n".join([old, *(line for line in text.splitlines() if line not in known)])
            _write_text(db, place, text, replace=True)
            return _read_text(db, place)

    def set_me(self, name: Name, me: bool) -> None:
        self.say_who({name: me})

    def say_who(self, is_me: Mapping[Name, bool]) -> None:
        with self.transaction(*is_me) as db:
            db.executemany(_SET_ME, [(me, *name) for name, me in is_me.items()])

    def keep_assumed_owners(self, owners: Iterable[tuple[str, str]]) -> None:
        """For migrating from 1.1, where a claim on one site left other sites' owners the user's.

        They go on counting, so that no total changes, and the user is asked to confirm them.
        """
        said = {name: note.me for name, note in self.players().items() if note.me is not None}
        settled = {name.site for name, me in said.items() if me}
        assumed = [Name(*each) for each in owners if each[0] not in settled and each not in said]
        if settled and assumed:
            with self.transaction(*assumed) as db:
                db.executemany(_SET_ME, [(_ASSUMED, *name) for name in assumed])

    def join(self, name: Name, same_as: Name) -> None:
        """Make one person of the two, with any other names that either already has."""
        with self.transaction(name, same_as) as db:
            person_of = "select person from players where site = ? and player = ?"
            old, person = (db.execute(person_of, each).fetchone()[0] for each in (name, same_as))
            if person is None:
                taken = db.execute("select 1 from players where person = ?", same_as[1:]).fetchone()
                person = f"{same_as.player} ({same_as.site})" if taken else same_as.player
            for each in (name, same_as):
                db.execute(
                    "update players set person = ? where site = ? and player = ? or person = ?",
                    (person, *each, old),
                )

    def part(self, name: Name) -> None:
        with self.transaction() as db:
            db.execute("update players set person = null where site = ? and player = ?", name)
            lonely = "select person from players group by person having count(*) = 1"
            db.execute(f"update players set person = null where person in ({lonely})")

    def save_search(self, name: str, expression: str | None) -> None:
        """None forgets it. What the name stood for stays among the ``former_searches``."""
        with self.transaction() as db:
            db.execute(
                "insert or replace into former_searches "
                "select * from searches where name = ? and expression is not ?",
                (name, expression and _checked(expression)),
            )
            db.execute("delete from searches where name = ?", (name,))
            if expression is not None:
                db.execute("insert into searches values (?, ?)", (name, _checked(expression)))

    def keep_folder(self, path: str, wanted: bool = True) -> None:
        with self.transaction() as db:
            db.execute("delete from folders where path = ?", (path,))
            if wanted:
                db.execute("insert into folders values (?)", (path,))

    def changed_at(self) -> int:
        """Differs once anything has been written, as far as the file system's clock can tell."""
        return self._path.stat().st_mtime_ns if self._path.exists() else 0

    def revision(self) -> int | None:
        """Differs after every write on which a figure may depend. None if the notes are damaged."""
        with suppress(HistoolsError):
            return sum(token for (token,) in self.query("select * from revision", since_version=3))
        return None

    def problems(self) -> list[str]:
        try:
            verdicts = self.query("pragma integrity_check")
        except HistoolsError as error:
            return [str(error)]
        return [f"{self._path} is damaged: {text}." for (text,) in verdicts if text != "ok"]

    def query(self, statement: str, since_version: int = 1) -> list[Any]:
        """Reading never creates the file, so that a store can be read-only."""
        snapshots.check(self._path)
        if not self._path.exists():
            return []
        with self._connection() as db:
            return db.execute(statement).fetchall() if _version(db) >= since_version else []

    @contextmanager
    def transaction(self, *names: Name, quietly: bool = False) -> Iterator[sqlite3.Connection]:
        """``names`` get a row each, if they have none. ``quietly`` keeps the ``revision``."""
        with suppress(OSError):  # Connecting then fails, and says why.
            self._path.parent.mkdir(parents=True, exist_ok=True)
        with snapshots.after_write(self._path), self._connection() as db:
            if _version(db) < _VERSION:
                db.executescript(f"begin immediate; {_SCHEMA} commit;")
            db.execute("begin immediate")
            for name in names:
                _place_of(db, name)
            yield db
            if not quietly:
                db.execute("update revision set token = random()")
            db.execute("commit")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(snapshots.connect(self._path)) as db:
                if _version(db) > _VERSION:
                    raise HistoolsError(f"{self._path} was written by a newer histools.")
                yield db
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_CANNOT_WRITE):
                raise HistoolsError(
                    f"The notes in {self._path} cannot be used: the file or its folder is "
                    "read-only, or out of reach. Nothing was saved."
                ) from None
            raise HistoolsError(f"The notes in {self._path} cannot be used: {error}.") from None


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("pragma user_version").fetchone()[0])


class _Place(NamedTuple):
    table: str
    where: str
    key: tuple[object, ...]


def _place_of(db: sqlite3.Connection, subject: HandRef | Name) -> _Place:
    """The row that holds a note, which is made if there is none."""
    if isinstance(subject, Name):
        db.execute("insert or ignore into players (site, player) values (?, ?)", subject)
        return _Place("players", "site = ? and player = ?", subject)
    db.execute("insert or ignore into hand_notes values (?, ?, ?, '')", subject)
    return _Place("hand_notes", "hand_key = ?", subject[:1])


def _read_text(db: sqlite3.Connection, place: _Place) -> str:
    table, where, key = place
    return str(db.execute(f"select text from {table} where {where}", key).fetchone()[0])


def _write_text(db: sqlite3.Connection, place: _Place, text: str | None, replace: bool) -> None:
    if text is None:
        return
    text = text.strip()
    if not replace:
        # Saying the same thing twice, as a command run again does, adds nothing.
        old = _read_text(db, place)
        text = old if f"\n{text}\n" in f"\n{old}\n" else f"{old}\n{text}".strip()
    table, where, key = place
    db.execute(f"update {table} set text = ? where {where}", (_checked(text), *key))


def _checked(text: str) -> str:
    if len(text) > LONGEST_NOTE:
        raise HistoolsError(f"A note holds at most {LONGEST_NOTE:,} characters.")
    # A terminal in the wrong encoding gives halves of characters, which SQLite refuses.
    return text.encode("utf-8", "replace").decode("utf-8")


def _tag(text: str) -> str:
    tag = " ".join(_checked(text).lower().split())
    if not 0 < len(tag) <= LONGEST_TAG:
        raise HistoolsError(f"A tag has 1 to {LONGEST_TAG} characters.")
    return tag
