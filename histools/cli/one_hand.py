"""Finding the hand that a command is about.

Each import inside a function here loads pyarrow or pandas, which a hand in a file does not need.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from histools.cli.options import refuse_reading_options
from histools.cli.render.terminal import remark
from histools.cli.upgrade import open_store
from histools.core.errors import HistoolsError
from histools.core.model import Hand
from histools.formats.files.sources import STANDARD_INPUT, find_sources, text_bytes
from histools.formats.read import pieces_in
from histools.ingest.chunks import replay_pieces
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.rules.pots import NO_RAKE, Rake
from histools.tables.reading_rows import hand_key

if TYPE_CHECKING:
    from histools.query.view import View

# Reading more than this to learn the rake would keep the user waiting.
_MOST_BYTES_LEARNT = 8_000_000


class HandSource:
    """The PATHs, or else the store."""

    def __init__(
        self, paths: Sequence[str], store: Path | None, house: House | None, encoding: str | None
    ) -> None:
        self._paths, self._store, self._house, self._encoding = paths, store, house, encoding

    @cached_property
    def view(self) -> "View":
        from histools.cli.inputs import open_view

        return open_view(self._paths, self._store, self._house, self._encoding)

    def find(self, name: str) -> list[Replay]:
        """The hands with this number or label, or "last" for the newest. There is at least one."""
        distinct = {"".join(replay.hand.text.split()): replay for replay in self._search(name)}
        if not distinct:
            where = "those files" if self._paths else "the store"
            raise HistoolsError(f"There is no hand {name} in {where}.")
        return [replay for replay in distinct.values() if replay.dealt_in] or [*distinct.values()]

    def find_one(self, name: str) -> Replay:
        replay, *others = self.find(name)
        if others:
            from histools.study.hands import several_named

            raise several_named(name, {hand_key(r.hand): r.hand for r in (replay, *others)})
        return replay

    def rake(self, hand: Hand) -> Rake:
        """As the other hands at its stakes show it, if they are quick to read."""
        from histools.study.rakes import Rakes

        if self._paths and "view" not in vars(self):
            is_large = text_bytes(find_sources(self._paths)) > _MOST_BYTES_LEARNT
            if is_large or STANDARD_INPUT in self._paths:
                remark("These odds are without the rake. Import these hands to have it count.")
                return NO_RAKE
        return Rakes(self.view).of_hand(hand)

    def _search(self, name: str) -> Iterable[Replay]:
        from histools.store.readings import find_stored, is_number

        if name == "last":
            from histools.study.hands import newest_hand

            store, name = self.view.store, newest_hand(self.view)
        elif not self._paths:
            refuse_reading_options(self._house, self._encoding)
            store = open_store(self._store).require()
        elif not is_number(name):
            store = self.view.store
        else:
            return self._in_files(name)
        return [replay for _, replay in find_stored(store, [name])]

    def _in_files(self, hand_id: str) -> Iterator[Replay]:
        sources = find_sources(self._paths)
        pieces = (p for source in sources for p in pieces_in(source, self._encoding))
        likely = (p for p in pieces if hand_id in p.text or p.form == "phh")
        return (r for r in replay_pieces(likely, self._house) if r.hand.hand_id == hand_id)
