"""Bringing the store into line with files as they now are. Whatever has to go is set aside."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from histools.formats.sites import LIVE
from histools.store import origins
from histools.store.batch import SourceRecord
from histools.store.commit import Revision
from histools.store.corrections import (
    Correction,
    Evening,
    adds_nothing,
    evening_of,
    is_named,
    is_only_renumbered,
)
from histools.store.editions import Edition, Lineage, Past, Search, TextsAt, is_same_file
from histools.store.outcome import Mention, Move
from histools.store.relocation import is_a_friends, relocate
from histools.tables.reading_rows import MENDED, TAKEN_OUT, InUse, Reading, SetAside, key_apart


class Amended(NamedTuple):
    # The origins that have turned out to be other files' earlier selves.
    moved: set[str]
    # Those that have changed too much for one commit, and are to be offered again.
    unfinished: set[str]


def amend(
    revision: Revision,
    editions: list[Edition],
    grown: Collection[str],
    records: Mapping[str, SourceRecord],
    texts_at: TextsAt,
) -> Amended:
    """``editions`` were read to their end, and the ``grown`` only from where they had stopped."""
    amendment = _Amendment(revision, editions, records)
    amendment.meet_copies()
    for origin in filter(revision.origins.is_taken_out, grown):
        amendment.keep_out(revision.arrivals.get(origin, []))
    for lineage in Search(revision, editions, amendment.kin, texts_at).lineages():
        amendment.apply(lineage)
    return amendment.finish()


class _Amendment:
    def __init__(
        self, revision: Revision, editions: list[Edition], records: Mapping[str, SourceRecord]
    ) -> None:
        self._revision, self._records = revision, records
        self._found_in = {edition.origin: edition.found_in for edition in editions}
        self._friends: dict[str, bool] = {}
        self.kin: defaultdict[str, set[str]] = defaultdict(set)
        # Each origin that gives way, with the one that takes its readings.
        self._moved: dict[str, str] = {}
        # For each key whose hand goes elsewhere, where it goes.
        self._moves: dict[int, Move] = {}
        self._unfinished: set[str] = set()
        self._kept_out: list[Reading] = []
        self._lost: list[Reading] = []

    def meet_copies(self) -> None:
        """A hand that the user took out stays out, whichever file brings it."""
        revision = self._revision
        self._rejoin_apart([r for rs in revision.arrivals.values() for r in rs if r.format == LIVE])
        for origin, met in revision.met:
            copies = [r for r in revision.group(met.hand_key) if r.digest == met.digest]
            if others := [copy for copy in copies if copy.origin != origin]:
                self.kin[origin].update(copy.origin for copy in others)
                is_out = any(copy.state == "file-removed" for copy in others)
                is_new = met.commit == revision.number and met.in_use
                if is_new and is_out and not any(copy.in_use for copy in others):
                    self._set(met, "file-removed")

    def _rejoin_apart(self, typed: list[Reading]) -> None:
        """A text that has once lost its number to another hand is back."""
        revision = self._revision
        revision.open([key_apart(new.hand_key, new.digest) for new in typed])
        for new in typed:
            twins = revision.group(key := key_apart(new.hand_key, new.digest))
            if not twins:
                continue
            if not any(twin.is_in_file for twin in twins) and any(
                origins.name_of(twin.origin) == origins.name_of(new.origin)
                or origins.is_gone(twin.origin)
                for twin in twins
            ):
                revision.edit(key).clear()
                self._moves[key] = Move(key, new, new.hand_key)
            else:
                revision.recount(new, "duplicate" if any(t.is_in_file for t in twins) else "new")
                revision.set_apart(new)

    def keep_out(self, readings: list[Reading]) -> None:
        for reading in readings:
            if reading.in_use:
                self._set(reading, "file-removed")
                self._revision.recount(reading, "duplicate")
                self._kept_out.append(reading)

    def apply(self, lineage: Lineage) -> None:
        own, selves = lineage.own, list(self._earlier_selves(lineage))
        found = [each for past in (own, *lineage.others) for each in past.corrections]
        mended = {each.old for each in found}
        successors = {each.new for each in found}
        was_removed = {each.new: each.old.state for each in found if each.old.state in TAKEN_OUT}
        typed = [new for new in lineage.fresh if new.format == LIVE and not new.is_apart]
        heirs = {(each.old.hand_key, each.new) for each in found}
        # These have a key that may have been another hand's until now.
        claimants = [new for new in typed if (new.hand_key, new) not in heirs]
        claimed = {new.hand_key for new in claimants}

        for each in found:
            self._correct(each, is_displaced=each.old.hand_key in claimed)
        continued = [past for past in (own, *selves) if self._continues(past, lineage)]
        for past in (own, *selves):
            left = [old for old in past.left if old not in mended and old.is_in_file]
            self._let_go(left, past, lineage, claimed, continues=past in continued)
        for new in claimants:
            self._make_way(new, is_new=new not in successors)
        for new, state in was_removed.items():
            self._set(new, state)
        self._weigh_removals(lineage, continued)
        if lineage.edition.origin in self.kin:
            self._hold_back([new for new in lineage.fresh if new not in successors])
        self._take_over(lineage, selves)
        if own.has_more and any(not r.is_in_file or r.origin != own.origin for r in own.left):
            self._unfinished.add(own.origin)

    def _earlier_selves(self, lineage: Lineage) -> Iterator[Past]:
        fresh = {new.hand_key for new in lineage.fresh if new.format == LIVE}
        for past in lineage.others:
            is_reused = past.same_name and any(old.hand_key in fresh for old in past.left)
            is_same = is_same_file(past.size, past.in_common, same_name=past.same_name)
            if past.is_gone and (is_reused or is_same) and past.origin not in self._moved:
                yield past

    def _continues(self, past: Past, lineage: Lineage) -> bool:
        """Whether this is the same file edited, as opposed to one that is used again."""
        if past.shared or (past.corrections and past.same_name):
            return True
        evenings = {evening_of(old) for old in past.left if old.format == LIVE}
        return past.same_name and bool(evenings and evenings & self._evenings_in(lineage.edition))

    def _evenings_in(self, edition: Edition) -> set[Evening]:
        """Those that have a name."""
        known = (reading for origin, reading in self._revision.met if origin == edition.origin)
        readings = [*known, *self._revision.arrivals.get(edition.origin, ())]
        return set(filter(is_named, (evening_of(r) for r in readings if r.format == LIVE)))

    def _had_all(self, past: Past) -> bool:
        """Older releases left every evening that a file had ever held under its path."""
        record = self._records.get(past.origin)
        return record is not None and past.size <= sum(record.verdicts.values()) + record.summaries

    def _correct(self, correction: Correction, *, is_displaced: bool) -> None:
        old, new, _ = correction
        if old.is_whole and not new.is_whole and not is_displaced:
            return  # It counts until its successor can be read.
        revision, is_same_key = self._revision, old.hand_key == new.hand_key
        group, state = revision.edit(old.hand_key), _fate(correction)
        _retire(group, old, state, with_later_copies=old.is_typed or not is_same_key)
        if new.state in ("overruled", "file-removed"):
            self._set(new, "merged")
        stands = next((r for r in group if r.digest == old.digest and r.in_use), None)
        if stands and old.is_whole_stud_hand and not is_same_key:
            revision.outcome.doubled.append((Mention.of(new), Mention.of(stands)))
        elif not is_same_key and old.is_hand and (old.is_whole or not any(r.in_use for r in group)):
            self._moves.setdefault(old.hand_key, Move(old.hand_key, new, old.hand_key))
        if state and old.is_whole_stud_hand and (is_same_key or not stands):
            revision.recount(new, "corrected")
        revision.explained.add(new)
        revision.mends.append((old, new))
        if not (is_same_key or revision.imposes_rules) and new.kind == old.kind == "stud":
            for reading in revision.edit(new.hand_key):
                reading.rules, reading.rules_toml = old.rules, old.rules_toml
        if old.is_apart and any(r.in_use and r is not new for r in revision.group(new.hand_key)):
            revision.set_apart(new)

    def _let_go(
        self,
        left: list[Reading],
        past: Past,
        lineage: Lineage,
        claimed: set[int],
        *,
        continues: bool,
    ) -> None:
        """A typed hand that is deleted is meant to go. A client only clears out its files."""
        # One file of an archive says nothing of another, so there only an evening can tell.
        is_one_text = self._had_all(past) and not lineage.edition.is_archive
        has_typed = any(old.format == LIVE for old in left)
        evenings = self._evenings_in(lineage.edition) if has_typed else set()
        for old in left:
            group = self._revision.edit(old.hand_key)
            copies = [r for r in group if r.digest == old.digest and r.is_in_file]
            is_edited = continues and (
                is_one_text or (old.format == LIVE and evening_of(old) in evenings)
            )
            is_stray_line = old.format == LIVE and old.hand_id is None
            if old.is_typed and old.is_hand and (is_edited or is_stray_line):
                self._lost += [old] * (old.in_use and old.is_whole)
                for copy in copies:
                    if copy.state != "removed" and (copy is old or origins.is_gone(copy.origin)):
                        copy.state = "replaced" if old.hand_key in claimed else "deleted"
            elif any(c.state != "overruled" and self._is_elsewhere(c, old) for c in copies):
                group.remove(old)
            elif past is lineage.own or old.is_typed or not continues:
                old.origin = origins.earlier(old.origin, self._revision.number)

    def _is_elsewhere(self, copy: Reading, old: Reading) -> bool:
        """Whether the hand has been moved to another file, which now stands for it."""
        is_later = copy.commit > old.commit and copy.in_use == old.in_use
        return is_later and not origins.is_gone(copy.origin)

    def _make_way(self, new: Reading, *, is_new: bool) -> None:
        """The hand that had this key goes on under one of its own, and so does its note."""
        revision, key = self._revision, new.hand_key
        others = [r for r in revision.group(key) if r.digest != new.digest]
        ousted = {r.digest for r in others if _has_given_up_key(r, new)}
        former = sorted((r for r in others if r.digest in ousted), key=lambda r: r.commit)
        # Another file's own telling of the hand keeps the key, and with it the note.
        is_held = any(r.in_use and r.digest not in ousted for r in others)
        if not former or (key not in self._moves and (is_held or self._was_here(new, former))):
            return
        for reading in former:
            revision.set_apart(reading)
        last = next((r for r in reversed(former) if r.is_whole), former[-1])
        move = self._moves.get(key, Move(key, last, key))
        self._moves[key] = move._replace(kept_key=last.hand_key)
        if new.state == "removed" and all(r.state != "removed" for r in revision.copies(new)):
            self._set(new, "merged")
        if is_new and not is_held:
            revision.recount(new, "new")

    def _was_here(self, new: Reading, former: list[Reading]) -> bool:
        """Whether the store had this text before, so that the ``former`` are only its own past."""
        was_known = new in self._revision.returned or any(
            copy.state == "deleted" or (copy.is_in_file and copy.commit < new.commit)
            for copy in self._revision.copies(new)
        )
        return was_known and all(reading.state == "outdated" for reading in former)

    def _weigh_removals(self, lineage: Lineage, continued: list[Past]) -> None:
        """A file that was taken out stays out as it grows. One that only shares a hand is in."""
        stored, edition = self._revision.origins, lineage.edition
        namesakes = [past for past in continued if past.same_name and past.size]
        if namesakes and all(stored.is_taken_out(past.origin) for past in namesakes):
            self.keep_out(lineage.fresh)
            return
        out = [past for past in lineage.others if stored.is_taken_out(past.origin) and past.shared]
        is_small_part = all(2 * past.in_common < past.size for past in out)
        if out and is_small_part and 2 * sum(past.in_common for past in out) < edition.size:
            for new in lineage.fresh:
                if new.state == "file-removed":
                    self._set(new, "merged")

    def _hold_back(self, fresh: list[Reading]) -> None:
        """A copy of a file from before it was mended must not bring the mistake back."""
        for new in fresh:
            group = self._revision.group(new.hand_key)
            copies = self._revision.copies(new)
            is_stale = any(r.state in MENDED for r in copies) and not any(r.in_use for r in copies)
            is_rival = not new.is_typed and any(r.in_use and r is not new for r in group)
            is_ousted = new.is_apart and all(r.state == "replaced" for r in copies)
            if new.in_use and is_stale and not (is_rival or is_ousted):
                self._set(new, "overruled")
                self._revision.recount(new, "duplicate")

    def _take_over(self, lineage: Lineage, selves: list[Past]) -> None:
        """So that a file is one thing to take out, however often it was moved or dropped."""
        origin, stored = lineage.edition.origin, self._revision.origins
        if lineage.own.in_common:
            selves = [past for past in selves if origins.file_of(past.origin) == origin]
        selves = [past for past in selves if not stored.is_taken_out(past.origin)] or selves
        untraced = lineage.edition.size
        for past in sorted(selves, key=lambda past: self._nearness(past, origin), reverse=True):
            if past.corrections or any(not old.is_in_file for old in past.left):
                self._moved[past.origin] = origin
            elif self._is_in_a_friends_folder(origin):
                continue
            # A drop stays a source of its own, so that undoing it takes nothing else.
            elif not (origins.drop_of(origin) or origins.drop_of(past.origin)):
                # Of two copies that are both gone, it is only one.
                if untraced > 0:
                    self._moved[past.origin] = origin
                    untraced -= past.shared
            elif origins.drop_of(origin) and past.shared >= lineage.edition.size:
                self._moved[origin] = past.origin
                return

    def _nearness(self, past: Past, origin: str) -> tuple[int, int]:
        """How much of the end of its path is the same, and how lately it was read."""
        record = self._records.get(past.origin)
        return origins.common_ending(past.origin, origin), record.commit if record else 0

    def _is_in_a_friends_folder(self, origin: str) -> bool:
        place, revision = self._found_in[origin], self._revision
        if place not in self._friends:
            known: list[list[Reading]] = []
            unknown: list[list[Reading]] = []
            for file, readings in revision.arrivals.items():
                if self._found_in.get(file) == place:
                    (known if file in self.kin else unknown).append(readings)
            self._friends[place] = is_a_friends(revision, known, unknown)
        return self._friends[place]

    def _set(self, reading: Reading, state: InUse | SetAside) -> None:
        self._revision.edit(reading.hand_key)
        reading.state = state

    def finish(self) -> Amended:
        revision, outcome = self._revision, self._revision.outcome
        for origin, reading in {*revision.met, *((r.origin, r) for r in self._kept_out)}:
            if reading.kind == "stud" and reading.state in TAKEN_OUT:
                outcome.left_out[origin] += 1
            outcome.held_back += reading.kind == "stud" and reading.state == "overruled"
        for old in self._lost:
            if not any(reading.in_use for reading in revision.group(old.hand_key)):
                outcome.set_aside.append(Mention.of(old))
        revision.moves += self._moves.values()
        relocate(revision, self._moved)
        return Amended(set(self._moved), self._unfinished)


def _has_given_up_key(old: Reading, new: Reading) -> bool:
    was_removed = old.state == "removed" and (
        old.origin == new.origin or origins.is_gone(old.origin)
    )
    return was_removed or not old.is_in_file


def _fate(correction: Correction) -> SetAside | None:
    """How the mended text is kept. None if its successor has all of it."""
    old, new, is_certain = correction
    if adds_nothing(old, new):
        return None
    if is_only_renumbered(old, new):
        return "renumbered"
    return "outdated" if is_certain or not old.is_whole else "replaced"


def _retire(
    group: list[Reading], old: Reading, state: SetAside | None, *, with_later_copies: bool
) -> None:
    for copy in [r for r in group if r.digest == old.digest and (r.is_in_file or r is old)]:
        if copy is old or origins.is_gone(copy.origin):
            if state:
                copy.state = state
            else:
                group.remove(copy)
        # An older copy stands: this file may only have been made from it, for other hands.
        elif state and with_later_copies and copy.commit >= old.commit:
            copy.state = "overruled"
