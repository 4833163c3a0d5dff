"""``histools note``."""

import json
from pathlib import Path

import click

from histools.cli import options
from histools.cli.inputs import open_store_view
from histools.cli.render.caveats import remark_on
from histools.cli.render.notes import print_hand_note, print_player_note
from histools.cli.render.terminal import remark
from histools.cli.upgrade import open_store
from histools.core.text import listed
from histools.query.view import View
from histools.store.notes import Name, Notes
from histools.study.annotations import doubts, hand_notes, note_hand, note_player, player_notes
from histools.study.caveats import whose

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


def _as_json(view: View) -> dict[str, object]:
    # A key has more digits than some readers of JSON keep.
    on_hands = hand_notes(view).drop(columns="hand_key")
    return {"hands": on_hands.to_dict("records"), "players": player_notes(view).to_dict("records")}
