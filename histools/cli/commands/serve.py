"""``histools serve``."""

import signal
from contextlib import nullcontext, suppress
from pathlib import Path

import click

from histools.app.presence import Presence
from histools.app.room import Room
from histools.app.server import Server
from histools.cli import options
from histools.cli.options import refuse_reading_options
from histools.cli.render.terminal import remark
from histools.cli.upgrade import open_store
from histools.core.errors import HistoolsError
from histools.formats.files.sources import STANDARD_INPUT, find_sources
from histools.rules.houses import House


@click.command()
@options.optional_paths
@options.store
@options.reading
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="The port, in place of the usual one: 7707, unless that was busy when this store was "
    "first opened. If it is busy, or 0, any free one.",
)
@click.option("--new-key", is_flag=True, help="Renew the key, which ends every earlier address.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(
    paths: tuple[str, ...],
    store: Path | None,
    house: House | None,
    encoding: str | None,
    port: int | None,
    new_key: bool,
    no_browser: bool,
) -> None:
    """Open your hands in the browser, and follow your folders while you play.

    Only this computer can reach it, and only by the address that is printed. With PATHs, it shows
    those files in place of the store's hands; your notes are kept in the store even so.
    """
    if STANDARD_INPUT in paths:
        raise HistoolsError("The app follows files and folders, not standard input.")
    if not paths:
        refuse_reading_options(house, encoding)
    find_sources(paths)

    room = Room(open_store(store), paths, house, encoding)
    presence = Presence(room.home.place)
    if new_key:
        presence.key.renew()
    server = Server(room, port, presence.key)
    # So that a temporary store is removed then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A shortcut leads to the store's own hands, and so not to a run with PATHs.
    with suppress(KeyboardInterrupt), nullcontext() if paths else presence.claimed():
        presence.announce(server.address)
        click.echo(server.address)
        if server.wanted_port not in (0, server.port):
            remark(f"Port {server.wanted_port} is busy, so this is port {server.port}.")
        remark("histools runs for as long as this window is open. Ctrl-C or its Quit stops it.")
        if not no_browser:
            server.open_browser()
        server.run()
    remark("Stopped.")
