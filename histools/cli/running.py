"""What surrounds every command: its arguments, its output streams and how it ends."""

import io
import sys
from typing import Any

import click

from histools.cli.terminal import remark
from histools.errors import HistoolsError

_EXIT_WRONG_CALL = 2
_EXIT_INTERRUPTED = 130


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # Windows would otherwise write a pipe in its code page, and fail on other letters.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except HistoolsError as error:
            remark(f"Error: {error}")
            ctx.exit(_EXIT_WRONG_CALL)
        except KeyboardInterrupt:
            remark("Interrupted.")
            ctx.exit(_EXIT_INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
