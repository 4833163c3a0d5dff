"""What surrounds every command: its arguments, its output streams and how it ends."""

import atexit
import gc
import os
import sys
from collections import UserDict
from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from histools.cli import typos, wildcards
from histools.cli.render.outlets import OutputError, guarded_output
from histools.cli.render.terminal import remark
from histools.core.errors import HistoolsError

_EXIT_WRONG_CALL = 2
_EXIT_INTERRUPTED = 130
# What a shell reports for any program whose reader has gone.
_EXIT_PIPE_CLOSED = 141


def _spare_the_processor() -> None:
    # A last search for cycles, among all of pandas, would only delay the exit.
    atexit.register(gc.freeze)
    # Python's own threshold would have a report spend a tenth of its time in such searches.
    gc.set_threshold(20_000)
    # NumPy's threads would spin while they wait for linear algebra that never comes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class _CommandFiles(UserDict[str, Any]):
    """Knows the names from the start, and loads a command when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        name += "_" * iskeyword(name)
        return getattr(import_module(f"histools.cli.commands.{name}"), name)


class Commands(click.Group):
    def __init__(self, *, by_purpose: dict[str, dict[str, str]], **settings: Any) -> None:
        names = (name for summaries in by_purpose.values() for name in summaries)
        super().__init__(commands=_CommandFiles(dict.fromkeys(names)), **settings)
        self._by_purpose = by_purpose

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for purpose, summaries in self._by_purpose.items():
            with formatter.section(purpose):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])

    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows, click would expand $, %, ~ and * in every argument, a player's name too.
        options["windows_expand_args"] = False
        _spare_the_processor()
        try:
            with guarded_output():
                return super().main(*arguments, **options)
        except OutputError as error:
            sys.exit(_EXIT_PIPE_CLOSED if error.is_pipe_closed else _EXIT_WRONG_CALL)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and (meant := typos.command_meant(args[0], self.commands)):
            ctx.fail(f"No such command '{args[0]}'. Try 'histools {meant}'.")
        name, command, rest = super().resolve_command(ctx, args)
        return name, command and wildcards.expanding_paths(command), rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if meant := typos.option_meant(error.option_name, (error.ctx or ctx).command):
                message = f"No such option '{error.option_name}'. Did you mean '{meant}'?"
                raise click.UsageError(message, error.ctx) from None
            raise
        except HistoolsError as error:
            remark(f"Error: {error}")
            ctx.exit(_EXIT_WRONG_CALL)
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            remark(f"Error: {error.strerror or error}{where}.")
            ctx.exit(_EXIT_WRONG_CALL)
        except KeyboardInterrupt:
            remark("Interrupted.")
            ctx.exit(_EXIT_INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
