"""Who is who: a player is a site and a name, a person is some players, and you are one person."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

from histools.store.notes import Name, PlayerNote

# All the names of one person. The first is the one that they go under.
Person = tuple[Name, ...]
# For a name, the sites and the name of the row that its figures are in.
Labels = dict[Name, Name]


class Identities:
    """``owners`` tells how many stud hands each owner of a history or a summary has.

    Without ``aliases`` every name is a person by itself, though several may be the user's.
    """

    def __init__(
        self,
        notes: Mapping[Name, PlayerNote],
        owners: Callable[[], Mapping[Name, int]],
        *,
        aliases: bool = True,
    ) -> None:
        self._notes, self._owners, self._aliases = notes, owners, aliases
        joined = defaultdict(list)
        for name, note in notes.items():
            joined[note.person or name].append(name)
        self._claimed: list[Name] = []
        self._denied: set[Name] = set()
        self._others: list[list[Name]] = []
        for names in joined.values():
            # An answer holds for the whole person, but for a name that was given the other one.
            answers = {notes[name].me for name in names}
            mine = [name for name in names if True in answers and notes[name].me is not False]
            rest = [name for name in names if name not in mine]
            self._claimed += mine
            self._denied.update(rest if False in answers else ())
            self._others.append(rest)

    # You

    @property
    def has_said_who(self) -> bool:
        return bool(self._claimed)

    @property
    def knows_only_the_files(self) -> bool:
        return not (self._claimed or self._denied)

    @cached_property
    def owners(self) -> list[Name]:
        """The one with most hands first."""
        return sorted(self._owners(), key=lambda name: (-self._owners()[name], name))

    @property
    def unasked(self) -> list[Name]:
        """The owners of whom the user has yet to say whether they are them."""
        return [n for n in self.owners if n not in self._denied and n not in self._claimed]

    @property
    def yours(self) -> list[Name]:
        """Until the user has said, any owner may be them, and no two are added up."""
        return sorted(self._claimed or self.unasked)

    # People

    @cached_property
    def people(self) -> dict[Name, Person]:
        """For each name that is one of several."""
        groups = [self._claimed, *self._others] if self._aliases else []
        persons = (tuple(sorted(names, key=self._precedence)) for names in groups if names[1:])
        return {name: person for person in persons for name in person}

    def _precedence(self, name: Name) -> tuple[bool, int, Name]:
        """The name that the others were joined to leads, or else your most played."""
        leads = self._notes[name].person in (name.player, f"{name.player} ({name.site})")
        return not leads, -self._owners().get(name, 0) if name in self._claimed else 0, name

    def person(self, name: Name) -> Person:
        return self.people.get(name, (name,))

    def persons(self, names: Iterable[Name]) -> list[Person]:
        return list(dict.fromkeys(map(self.person, names)))

    def meant(self, typed: Collection[str]) -> set[Name]:
        """Whom these stand for, beside anybody who is called just so at any site."""
        in_full = {name for text in typed if (name := Name.parse(text))}
        called = (name for name in self.people if name.player in typed)
        return {each for name in (*in_full, *called) for each in self.person(name)}

    def labels(self, sites: Collection[str] = ()) -> Labels:
        """One for each person, of their names at these sites or at all."""
        at_sites = ([n for n in person if n.is_at(sites)] for person in self.persons(self.people))
        labelled = [
            (Name("+".join(sorted({name.site for name in names})), names[0].player), names)
            for names in at_sites
            if names[1:]
        ]
        uses = Counter(label for label, _ in labelled)
        return {
            name: label if uses[label] == 1 else Name(label.site, names[0].in_full)
            for label, names in labelled
            for name in names
        }

    def labels_by_site(self) -> Labels:
        """One for each person and site."""
        return {
            name: next(each for each in person if each.site == name.site)
            for name, person in self.people.items()
        }

    def notes_on(self, name: Name) -> list[PlayerNote]:
        """What is written under any of the person's names, this one first."""
        names = dict.fromkeys([name, *self.person(name)])
        return [note for each in names if (note := self._notes.get(each)) and note.text]

    def notes_by_name(self) -> dict[Name, PlayerNote]:
        """Each with the text of all the person's notes."""
        return {
            name: note._replace(text="\n".join(dict.fromkeys(n.text for n in self.notes_on(name))))
            for name, note in self._notes.items()
        }
