"""Opening the store for a command, and telling the user of any upgrade that this takes."""

from pathlib import Path

import click

from histools.cli.render.terminal import progress_bar, remark
from histools.migrations.gate import up_to_date
from histools.store.store import Store


def open_store(folder: Path | None, jobs: int | None = None, *, abandon: bool = False) -> Store:
    return up_to_date(folder, remark, progress_bar, jobs, abandon=abandon)


def chosen_folder(folder: Path | None) -> Path | None:
    """After 'histools store', --store may stand before the subcommand or after it."""
    return folder or click.get_current_context().obj


def chosen_store(folder: Path | None) -> Store:
    return open_store(chosen_folder(folder)).require()
