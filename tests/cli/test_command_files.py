"""Commands are loaded one at a time, and each loads only the libraries that it needs."""

import subprocess
import sys
from pathlib import Path

import pytest

from histools.cli import BY_PURPOSE, commands, main

_SAMPLE = str(Path(__file__).parents[2] / "sample_histories" / "club")
_PUZZLES = str(Path(__file__).parents[2] / "docs" / "puzzles.txt")
_LOADED = """
import sys
from histools.cli import main
from histools.ingest import clients
clients.process_names = list
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def test_the_list_of_commands_agrees_with_their_files():
    listed = {name: text for summaries in BY_PURPOSE.values() for name, text in summaries.items()}
    for name, summary in listed.items():
        command = main.commands[name]
        assert (command.name, command.get_short_help_str(100)) == (name, summary)
    files = Path(commands.__file__).parent.glob("[!_]*.py")
    assert {file.stem.split("_")[0] for file in files} == set(listed)


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["equity", "AsAdKc", "7h8h9h"], ["validate", _SAMPLE], ["advise", _PUZZLES]],
)
def test_a_command_without_tables_loads_no_library_for_them(arguments):
    command = [sys.executable, "-c", _LOADED, *arguments]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded and not {"pandas", "pyarrow", "duckdb"} & set(loaded)
