"""Commands are loaded one at a time, and each loads only the libraries that it needs."""

import json
import subprocess
import sys
from pathlib import Path

from histools.cli import BY_PURPOSE, commands, main
from tests.conftest import ROOT, SAMPLES, SITES

_SAMPLE = str(SAMPLES / "club")
_PUZZLES = str(ROOT / "docs" / "puzzles.txt")
_LOADED = """
import json, sys
from histools.cli import main
from histools.ingest import clients
clients.process_names = list
loaded = []
for arguments in json.loads(sys.argv[1]):
    main(arguments, standalone_mode=False)
    loaded.append(sorted({"duckdb", "matplotlib", "pandas", "pyarrow"} & {*sys.modules}))
print(json.dumps(loaded))
"""


def test_the_list_of_commands_agrees_with_their_files():
    listed = {name: text for summaries in BY_PURPOSE.values() for name, text in summaries.items()}
    for name, summary in listed.items():
        command = main.commands[name]
        assert (command.name, command.get_short_help_str(100)) == (name, summary)
    files = Path(commands.__file__).parent.glob("[!_]*.py")
    assert {file.stem.split("_")[0] for file in files} == set(listed)


def test_only_a_command_with_tables_loads_the_libraries_for_them():
    one_after_another = [
        ["--help"],
        ["equity", "AsAdKc", "7h8h9h"],
        ["validate", _SAMPLE, str(SITES / "pokerstars.txt")],
        ["advise", _PUZZLES],
        ["stats", str(SITES / "pokerstars.txt")],
    ]
    command = [sys.executable, "-c", _LOADED, json.dumps(one_after_another)]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert json.loads(printed[-1]) == [[], [], [], [], ["duckdb", "pandas", "pyarrow"]]
