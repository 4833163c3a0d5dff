"""``histools note``, ``search`` and ``fields``."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from histools.cli import options
from histools.cli.inputs import open_store_view, remark_on
from histools.cli.terminal import Column, print_table, remark, say
from histools.cli.upgrading import open_store
from histools.core.errors import HistoolsError
from histools.core.model import SITE_NAMES
from histools.core.text import listed, suggestion
from histools.store.notes import HandNote, Name, Notes, PlayerNote

if TYPE_CHECKING:
    from histools.query.fields import Field
    from histools.query.view import View

# Without quotes, a sentence arrives word by word.
_text = click.argument(
    "text",
    nargs=-1,
    metavar="[TEXT]",
    callback=lambda _context, _argument, words: " ".join(words) if words else None,
)
_replace = click.option(
    "--replace", is_flag=True, help="Put TEXT in place of the note, not below it."
)


class _Subjects(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            ctx.fail("Write 'note player NAME TEXT', 'note hand HAND_ID TEXT' or 'note list'.")
        return super().resolve_command(ctx, args)


@click.group(cls=_Subjects)
def note() -> None:
    """Write on a hand or a player, and say which names are yours."""


@note.command()
@click.argument("hand_id")
@_text
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Add this tag. May be repeated.")
@click.option("--untag", multiple=True, metavar="TAG", help="Take this tag off.")
@_replace
@options.site
@options.store
def hand(
    hand_id: str,
    text: str | None,
    tags: tuple[str, ...],
    untag: tuple[str, ...],
    replace: bool,
    site: tuple[str, ...],
    store: Path | None,
) -> None:
    """Add to a hand's note and tags, and show them. HAND_ID may be "last".

    Find the hands again with --where "tag = TAG". --replace without TEXT deletes the note.
    """
    from histools.study.annotations import note_hand

    view = open_store_view(store).narrowed(sites=site)
    print_hand_note(note_hand(view, hand_id, text, tags, untag, replace=replace))


@note.command()
@click.argument("name")
@_text
@click.option("--same-as", metavar="NAME", help="Another name of the same person.")
@click.option("--apart", is_flag=True, help="Undo --same-as for this name.")
@click.option("--me/--not-me", default=None, help="Whether this name is your own.")
@_replace
@options.site
@options.store
def player(
    name: str,
    text: str | None,
    same_as: str | None,
    apart: bool,
    me: bool | None,
    replace: bool,
    site: tuple[str, ...],
    store: Path | None,
) -> None:
    """Add to a player's note, and show it. Where sites share a NAME, write SITE:NAME.

    Once you have said which names are yours, no other counts as you until you say so.
    """
    from histools.study.annotations import doubts, note_player
    from histools.study.caveats import whose

    view = open_store_view(store).narrowed(sites=site)
    before = view.your_names()
    written = note_player(view, name, text, same_as=same_as, apart=apart, me=me, replace=replace)
    who, names = view.identities(), [Name(each.site, each.player) for each in written]
    for each in dict.fromkeys([*written, *(note for n in names for note in who.notes_on(n))]):
        print_player_note(each, who.person(Name(each.site, each.player)))
    if same_as is not None or me:
        remark_on(doubts(view, names[0]))
    if me is not None or who.yours != before:
        if who.has_said_who or not who.yours[1:]:
            remark(f"You are now {listed(each.in_words for each in who.yours) or 'nobody'}.")
        remark_on(whose(view.narrowed(sites=(), hero=True)))


@note.command("list")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@options.store
def list_notes(form: str, store: Path | None) -> None:
    """Show all that you have written."""
    if form == "json":
        click.echo(json.dumps(_as_json(open_store_view(store))))
        return
    notes = Notes(open_store(store).require().folder)
    hands, players = notes.hands().values(), notes.players().values()
    for on_hand in hands:
        print_hand_note(on_hand)
    for on_player in players:
        joined = (Name(*o[:2]) for o in players if o.person and o.person == on_player.person)
        print_player_note(on_player, joined)
    if not (hands or players):
        remark("Nothing is written yet. Try 'histools note hand last TEXT'.")


def _as_json(view: "View") -> dict[str, object]:
    from histools.study.annotations import hand_notes, player_notes

    # A key has more digits than some readers of JSON keep.
    on_hands = hand_notes(view).drop(columns="hand_key")
    return {"hands": on_hands.to_dict("records"), "players": player_notes(view).to_dict("records")}


def print_hand_note(note: HandNote) -> None:
    tags = f", tagged {listed(note.tags)}" if note.tags else ""
    _print_note(f"Hand {note.hand_id} at {SITE_NAMES[note.site]}{tags}", note.text, bool(tags))


def print_player_note(note: PlayerNote, person: Iterable[Name]) -> None:
    facts = "" if note.me is None else ", you" if note.me else ", not you"
    name = Name(note.site, note.player)
    if others := [other.in_words for other in person if other != name]:
        facts += f", who is also {listed(others)}"
    _print_note(name.in_words + facts, note.text, bool(facts))


def _print_note(heading: str, text: str, says_more: bool) -> None:
    say(heading + ("" if text or says_more else ": no note"))
    for line in text.splitlines():
        say(f"  {line}")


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
    from histools.query.language import check_search_name
    from histools.query.searches import READY_MADE, all_searches, restore_search, save_search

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
    name = check_search_name(name)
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


@click.command()
def fields() -> None:
    """List what --where, --by and --sort can ask about."""
    from histools.query.fields import ACTION_FIELDS, HAND_FIELDS
    from histools.stats.catalogue import STATISTICS

    _print_fields("Of the player in the hand", list(HAND_FIELDS.values()))
    _print_fields(
        "Of one action, inside 3rd(...) to 7th(...) or any(...)", list(ACTION_FIELDS.values())
    )
    sentence = (
        "Each statistic is a field too, true where the player did it, and with _chance where they "
        f"could have: {', '.join(STATISTICS)}."
    )
    click.echo(click.wrap_text(sentence, 96))
    say("Join conditions with and, or and not. 'histools search' lists ready-made ones.")


def _print_fields(title: str, chosen: list["Field"]) -> None:
    rows = [(field.name, field.kind.description, field.help) for field in chosen]
    print_table([Column(name, is_text=True) for name in ("field", "is", "meaning")], rows, title)
    say()
