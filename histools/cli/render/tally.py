"""What an import did, and the files that it passed over."""

from histools.cli.render.terminal import remark
from histools.core.text import counted
from histools.formats.read import PassedOver
from histools.ingest.importer import Tally
from histools.query.identity import Identities
from histools.store.batch import steady
from histools.store.notes import Name, Notes
from histools.store.store import Store
from histools.tally_words import changes, faults

_MOST_FILES_NAMED = 20


def remark_on_tally(tally: Tally) -> None:
    for sentence in [*faults(tally), *changes(tally), *tally.guesses.sentences()]:
        remark(sentence)
    remark_on_files(tally.passed_over, tally.files_without_hands)


def remark_on_files(named: list[PassedOver], count: int) -> None:
    for file in named[:_MOST_FILES_NAMED]:
        remark(str(file))
    if others := count - len(named[:_MOST_FILES_NAMED]):
        remark(f"Passed over {counted(others, 'other file' if named else 'file')} without hands.")


@steady
def remark_on_owners(store: Store) -> None:
    """After an import, and so without the index, which the next question will make."""
    # It loads pyarrow, which 'validate' and an import of nothing new do without.
    from histools.store.owners import owners

    found = {Name(*owner): 0 for owner in owners(store.log())}
    who = Identities(Notes(store.folder).players(), lambda: found)
    is_new = who.has_said_who and who.unasked
    if is_new or who.persons(who.unasked)[1:]:
        # It loads pandas and DuckDB, which most imports do without.
        from histools.study.caveats import NewOwners, OwnersApart

        remark(str((NewOwners if is_new else OwnersApart)(who.unasked)))
