"""``histools search``."""

from pathlib import Path

import click

from histools.cli import options
from histools.cli.render.terminal import remark, say
from histools.cli.upgrade import open_store
from histools.core.errors import HistoolsError
from histools.core.text import suggestion
from histools.query.language import check_search_name
from histools.query.searches import READY_MADE, all_searches, restore_search, save_search
from histools.store.notes import Notes


@click.command()
@click.argument("name", required=False)
@click.argument("expression", required=False)
@click.option("--forget", is_flag=True, help="Delete the search of this name.")
@click.option("--undo", is_flag=True, help="Bring back what was replaced or forgotten.")
@options.store
def search(
    name: str | None, expression: str | None, forget: bool, undo: bool, store: Path | None
) -> None:
    """Save an expression under a name, or list those that have one.

    \b
    Example:
      histools search kings "door = K and 3rd(action = complete)"
      histools hands --where "kings and showdown"
    """
    opened = open_store(store)
    notes = Notes(opened.folder)
    known = all_searches(notes)
    if name is None:
        own = notes.searches()
        for each, text in known.items():
            click.secho(each, bold=True, nl=False)
            say(f": {'Your own' if each in own else READY_MADE[each].help}")
            say(f"    {text}")
        return
    # One that is there stays within reach, though a field may have taken its name since.
    name = name.lower() if name.lower() in known else check_search_name(name)
    way_back = f"'histools search {name} --undo' brings it back."
    if undo:
        say(f"{name} is again: {restore_search(notes, name)}")
    elif expression is not None and not forget:
        opened.require()
        former = notes.searches().get(name, expression)
        save_search(notes, name, expression)
        say(f"Saved. Use it as in: histools hands --where {name}")
        if former != expression:
            remark(f"It replaces [{former}]; {way_back}")
    elif name not in (choices := notes.searches() if forget else known):
        raise HistoolsError(f"You have no search called '{name}'.{suggestion(name, choices)}")
    elif forget:
        save_search(notes, name, None)
        say(f"Forgot {name}.")
        remark(way_back)
    else:
        say(known[name])
