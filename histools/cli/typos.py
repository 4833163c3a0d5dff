"""Taking the other spellings that people type, and pointing the way from a wrong one."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import click

from histools.core.errors import HistoolsError
from histools.core.text import listed, suggestion
from histools.formats.files.sources import STANDARD_INPUT

# What people try that is not a misspelling of what they want.
_OPTIONS_MEANT = {
    "--me": "--hero",
    "--name": "--player",
    "--vs": "--against",
    "--versus": "--against",
    "--opponent": "--against",
    "--from": "--since",
    "--to": "--until",
    "--limit": "--top",
    "--filter": "--where",
}
_COMMANDS_MEANT = {"help": "--help", "players": "stats", "player": "scout NAME", "app": "serve"}
_GROUPS = ("store", "note")


def bare(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold())


class Named(click.Choice[str]):
    """One of the keys, which may also be given by the name that histools shows for it."""

    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__(list(names))
        self._keys = {bare(word): key for key, name in names.items() for word in (name, key)}

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        word = bare(str(value))
        if word not in self._keys:
            within = dict.fromkeys(key for name, key in self._keys.items() if word and word in name)
            hint = f" Did you mean {listed(within, 'or')}?" if within else ""
            hint = hint or suggestion(word, self.choices)
            self.fail(f"'{value}' is not one of {listed(self.choices, 'or')}.{hint}", param, ctx)
        return self._keys[word]


def check_stray_words(paths: Sequence[str]) -> None:
    """A bare word that names no file was most likely meant as a name, or as part of one."""
    for path in paths:
        is_word = path != STANDARD_INPUT and not re.search(r"[/\\*]|\.\w{2,4}$", path)
        if is_word and not os.path.lexists(path):
            raise HistoolsError(
                f"{path} does not exist as a file or folder. A player goes after --player, and a "
                "name or expression with spaces goes in double quotes."
            )


def option_meant(typed: str, command: click.Command) -> str | None:
    meant = _OPTIONS_MEANT.get(typed)
    return meant if any(meant in parameter.opts for parameter in command.params) else None


def command_meant(typed: str, commands: Mapping[str, click.Command]) -> str | None:
    """It may be a command of one of the groups."""
    groups = (name for name in _GROUPS if typed in getattr(commands[name], "commands", ()))
    return _COMMANDS_MEANT.get(typed) or next((f"{name} {typed}" for name in groups), None)
