"""Lay out the folder that the installer unpacks. ``build`` runs this.

usage: bundle.py CONDA LIBRARIES BUNDLE
"""

import compileall
import io
import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from pathlib import Path
from py_compile import PycInvalidationMode

import pefile

# What histools never loads, as patterns below the folder of Python and that of the libraries.
UNUSED_OF_PYTHON = """
    Lib/site-packages Lib/ensurepip Lib/idlelib Lib/lib2to3 Lib/pydoc_data Lib/test Lib/tkinter
    Lib/turtle* Lib/venv Lib/**/__pycache__ DLLs/*test* DLLs/_tkinter* DLLs/*.ico DLLs/*.pdb
"""
UNUSED_OF_LIBRARIES = """
    bin share .lock *-stubs *.dist-info/direct_url.json **/tests **/include **/*.lib **/*.a
    **/*.pyi **/*.pyx **/*.pxd **/*.pxi **/*.c **/*.cpp matplotlib/mpl-data/sample_data PIL/_avif*
    pyarrow/src pyarrow/*flight* pyarrow/*substrait* pyarrow/*s3* pyarrow/*gcs* pyarrow/*azure*
"""
# Each program's launcher in distlib, the Python that it starts, and the function that it runs.
PROGRAMS = {
    "histools.exe": ("w64.exe", "pythonw.exe", "histools.app.__main__", "launch"),
    "histools-cli.exe": ("t64.exe", "python.exe", "histools.cli", "main"),
}
# Windows 10 has a ucrtbase.dll of its own, but NumPy cannot run on Wine's.
ROOT_FILES = ("python.exe", "pythonw.exe", "python3.dll", "ucrtbase.dll")
# By its own name or its folder's. Microsoft's come as Word files too.
LICENCE = re.compile(r"(?i)/(?!.*\.(rtf|docx)$)(licenses/|(licen[cs]e|copying|notice)[^/]*$)")
NSIS_LICENCE = Path("/usr/share/doc/nsis-common/copyright")


def bundle(conda: Path, libraries: Path, folder: Path) -> None:
    python = folder / "python"
    for name in ("DLLs", "Lib"):
        shutil.copytree(conda / name, python / name)
    for name in ROOT_FILES:
        shutil.copy(conda / name, python)
    notices = list(library_licences(libraries))

    left_out = trim(python, UNUSED_OF_PYTHON) | trim(libraries, UNUSED_OF_LIBRARIES)
    shutil.move(libraries, python / "Lib" / "site-packages")
    add_dlls(python, conda, left_out)
    # Unchecked, so that the files' times do not matter and nothing is compiled at the first start.
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(python, quiet=1, stripdir=str(folder), invalidation_mode=mode):
        sys.exit("Some files could not be compiled.")

    for name, parts in PROGRAMS.items():
        (folder / name).write_bytes(launcher(*parts))
    notices += [*conda_licences(conda, python), *tool_licences()]
    heading = "histools comes with the work of others, under these licences.\n"
    text = "\n".join([heading, *sorted(notices, key=str.lower)])
    (folder / "Licences.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")


def trim(folder: Path, patterns: str) -> set[str]:
    """The names of what was taken out."""
    names = set()
    for pattern in patterns.split():
        for path in sorted(folder.glob(pattern), reverse=True):
            names.add(path.name.lower())
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return names


def add_dlls(python: Path, conda: Path, left_out: set[str]) -> None:
    """Go by what each binary asks for. Wine has C++ runtimes that a new Windows lacks."""
    offered = {path.name.lower(): path for path in conda.rglob("*.dll")}
    waiting = [path for path in python.rglob("*") if path.suffix in (".exe", ".dll", ".pyd")]
    for binary in waiting:
        for name in imports(binary):
            if name in left_out:
                sys.exit(f"{binary} needs {name}, which is listed as unused.")
            # The api-ms names are parts of Windows itself.
            if name in offered and not name.startswith("api-ms-"):
                waiting.append(Path(shutil.copy(offered.pop(name), python)))


def imports(binary: Path) -> list[str]:
    with pefile.PE(binary, fast_load=True) as image:
        table = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
        image.parse_data_directories([table], import_dllnames_only=True)
        return [each.dll.decode().lower() for each in getattr(image, "DIRECTORY_ENTRY_IMPORT", ())]


def launcher(stub: str, python: str, module: str, function: str) -> bytes:
    """With -I, no other Python on the computer and no file in the current folder has a say."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", f"from {module} import {function}\n{function}()\n")
    line = f"#!<launcher_dir>\\python\\{python} -I\n"
    return (resources.files("distlib") / stub).read_bytes() + line.encode() + script.getvalue()


def library_licences(libraries: Path) -> Iterator[str]:
    for library in metadata.distributions(path=[str(libraries)]):
        if library.name != "histools":
            yield library_notice(library)


def conda_licences(conda: Path, python: Path) -> Iterator[str]:
    """Of each package that gave a binary."""
    bundled = {path.name for path in python.glob("*.dll")}
    for record in (conda / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        title = f"{package['name']} {package['version']}"
        if not bundled & {Path(file).name for file in package["files"]}:
            continue
        if package["license"] == "blessing":
            yield f"{rule(title)}SQLite is in the public domain.\n"
        else:
            yield notice(title, Path(package["extracted_package_dir"], "info/licenses").rglob("*"))


def tool_licences() -> Iterator[str]:
    """The launchers and the uninstaller are made of theirs."""
    yield library_notice(metadata.distribution("distlib"))
    yield f"{rule('NSIS')}{NSIS_LICENCE.read_text(encoding='utf-8')}"


def library_notice(library: metadata.Distribution) -> str:
    files = (Path(file.locate()) for file in library.files or ())
    return notice(f"{library.name} {library.version}", files)


def notice(title: str, files: Iterable[Path]) -> str:
    found = [path for path in sorted(files) if path.is_file() and LICENCE.search(str(path))]
    if not found:
        sys.exit(f"{title} comes with no licence.")
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in found)
    return rule(title) + "\n\n".join(dict.fromkeys(texts))


def rule(title: str) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n"


if __name__ == "__main__":
    bundle(*map(Path, sys.argv[1:]))
