"""What surrounds every command: its arguments, its output streams and how it ends."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from histools.cli import typos, wildcards
from histools.cli.outlets import OutputError, guarded_output
from histools.cli.terminal import remark
from histools.core.errors import HistoolsError

_EXIT_WRONG_CALL = 2
_EXIT_INTERRUPTED = 130
# What a shell reports for any program whose reader has gone.
_EXIT_PIPE_CLOSED = 141


def _spare_the_processor() -> None:
    # A last search for cycles, among all of pandas, would only delay the exit.
    atexit.register(gc.freeze)
    # NumPy's threads would spin while they wait for linear algebra that never comes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Commands(click.Group):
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
