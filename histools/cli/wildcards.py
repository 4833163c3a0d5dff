"""Expanding ``~`` and wildcards in paths, and in nothing else, where no shell does it."""

import glob
import os
from copy import copy
from typing import Any

import click

SHELL_EXPANDS = os.name != "nt"

# The parameters that take paths although their type is text.
_INPUT_PATHS = "paths"
_RULES_FILE = "house"


def expanding_paths(command: click.Command) -> click.Command:
    """The command, or a copy that expands the paths that it and its subcommands are given."""
    if SHELL_EXPANDS:
        return command
    command = copy(command)
    command.params = [_expanding(parameter) for parameter in command.params]
    if isinstance(command, click.Group):
        command.commands = {name: expanding_paths(each) for name, each in command.commands.items()}
    return command


def _expanding(parameter: click.Parameter) -> click.Parameter:
    is_path = isinstance(parameter.type, click.Path) or parameter.name in (
        _INPUT_PATHS,
        _RULES_FILE,
    )
    if not is_path:
        return parameter

    def cast_expanded(ctx: click.Context, value: Any) -> Any:
        if isinstance(value, str):
            value = _at_home(value)
        elif isinstance(value, list | tuple):
            value = tuple(match for each in value for match in _matches(_at_home(os.fspath(each))))
        return parameter.type_cast_value(ctx, value)

    expanding = copy(parameter)
    expanding.type_cast_value = cast_expanded  # type: ignore[method-assign]
    return expanding


def _at_home(path: str) -> str:
    """Only a ``~`` by itself: Windows has files such as ``~notes.txt``."""
    is_home = path == "~" or path.startswith(("~/", "~\\"))
    return os.path.expanduser(path) if is_home else path  # noqa: PTH111 - Path would respell it


def _matches(pattern: str) -> list[str]:
    """Brackets are no wildcard on Windows, and clients put them in the names of files."""
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return sorted(found) or [pattern]
