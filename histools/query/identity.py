"""Which names are the user's, and which are one person's."""

from collections import defaultdict
from collections.abc import Iterable

from histools.notes import Name, PlayerNote


class Identities:
    def __init__(self, notes: Iterable[PlayerNote]) -> None:
        notes = list(notes)
        self._me = {Name(note.site, note.player): note.me for note in notes if note.me is not None}
        names = defaultdict(list)
        for note in notes:
            if note.person is not None:
                names[note.person].append(Name(note.site, note.player))
        # For each name that is joined to others, the sites and the name that they go under.
        self.people = {
            name: Name("+".join(sorted({site for site, _ in own})), person)
            for person, own in names.items()
            for name in own
        }

    @property
    def has_said_who_is_me(self) -> bool:
        return bool(self._me)

    def mine(self, owners: Iterable[tuple[str, str]]) -> list[Name]:
        """The names that the user has claimed, and on other sites the owners of the histories."""
        claimed = [name for name, me in self._me.items() if me]
        settled = {site for site, _ in claimed}
        assumed = (Name(*owner) for owner in owners)
        return sorted(claimed + [n for n in assumed if n.site not in settled and n not in self._me])

    def with_aliases(self, players: Iterable[str]) -> tuple[str, ...]:
        given = set(players)
        wanted = {person for name, person in self.people.items() if name.player in given}
        return tuple(sorted(given | {n.player for n, p in self.people.items() if p in wanted}))
