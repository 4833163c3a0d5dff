"""The optional compiled build: ``HISTOOLS_COMPILE=1 pip install .``. See docs/install.md.

Everything else about the package is declared in pyproject.toml.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

# cmd.exe keeps the space in "set HISTOOLS_COMPILE=1 && ...".
COMPILE = os.environ.get("HISTOOLS_COMPILE", "").strip() not in ("", "0")
# What mypyc makes of a program changes between releases, so only the tested one is taken.
MYPY = "mypy~=2.5.0"

# The modules that every hand passes through. A compiled class can have only compiled subclasses,
# and compiled code takes no NumPy integer for an int, so `cards`, `money` and `games` stay out.
HOT_PATH = """
    events
    formats/checks formats/deals formats/grammar formats/headers formats/ledger formats/names
    formats/wagers
    formats/announcements formats/frame formats/other_games formats/recaps formats/statements
    formats/text_reader
    rules/betting rules/opening rules/pots rules/ranking
    referee/*
    tables/rows
"""
DIRECT_CALLS = ["-fno-plt", "-fno-semantic-interposition", "-fvisibility=hidden"]

NO_COMPILER = """
HISTOOLS_COMPILE is set, but no C compiler that can build for this Python was found.
  Windows: install Microsoft's C++ Build Tools, with "Desktop development with C++"
  macOS:   xcode-select --install
  Debian:  apt install gcc python3-dev
Or unset HISTOOLS_COMPILE: the plain build needs no compiler, and gives the same results.
"""


def hot_files() -> list[str]:
    package = Path("histools")
    files = {file for name in HOT_PATH.split() for file in package.glob(f"{name}.py")}
    for reader in package.glob("formats/sites/*.py"):
        if "(TextReader):" in reader.read_text(encoding="utf-8"):
            files.add(reader)
    return sorted(file.as_posix() for file in files if file.stem != "__init__")


def require_compiler(work: Path) -> None:
    """Fail at once and in plain words, rather than after the translation to C."""
    from setuptools import Distribution
    from setuptools.errors import BaseError, CCompilerError

    probe = work / "probe.c"
    probe.write_text("#include <Python.h>\nvoid *PyInit_probe(void) { return 0; }\n", "ascii")
    trial = Distribution({"ext_modules": [Extension("probe", [str(probe)])]})
    command = trial.get_command_obj("build_ext")
    command.build_lib = command.build_temp = str(work / "probe")
    try:
        trial.run_command("build_ext")
    except (BaseError, CCompilerError, OSError) as error:
        sys.exit(f"{error}\n{NO_COMPILER}")


def compiled_modules(work: Path) -> list[Extension]:
    from mypyc.build import mypycify

    require_compiler(work)
    # Other libraries go untyped, so that they need not be there and cannot change the result.
    checking = ["--config-file=", "--no-site-packages", "--ignore-missing-imports"]
    checking += ["--follow-imports=silent", f"--cache-dir={work / 'types'}"]
    modules = mypycify(
        [*checking, *hot_files()],
        opt_level="2",
        debug_level="0",
        group_name="histools.hot_path",
        target_dir=str(work / "c"),
    )
    if sys.platform == "linux":
        # Much of the time goes in short calls, between the modules and into Python's library.
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *DIRECT_CALLS]
    return modules


if COMPILE and "editable_wheel" in sys.argv:
    sys.exit("An editable install cannot be compiled: unset HISTOOLS_COMPILE, or leave out -e.")

# A folder of its own for each build, so that nothing of an earlier one gets into the wheel.
with TemporaryDirectory(prefix="histools-") as folder:
    setup(
        setup_requires=[MYPY] if COMPILE else [],
        ext_modules=compiled_modules(Path(folder)) if COMPILE and "bdist_wheel" in sys.argv else [],
        options={"build": {"build_base": folder}},
    )
