"""The docs say what is true: their examples run, and their tables are complete."""

import re
import shlex
import shutil
from datetime import UTC

import click
import matplotlib as mpl
import pytest
from click.testing import CliRunner

import histools
from histools.cli import main
from histools.core.findings import RULES
from histools.core.model import SITE_NAMES
from histools.formats import limits
from histools.query import periods
from histools.rules import house_file
from histools.rules.houses import HOUSES
from histools.stats.analyses import ANALYSES
from histools.stats.leaks import COMPARED
from histools.tables.schema import ALL_SCHEMAS
from tests import doc_tables
from tests.conftest import ROOT, SAMPLES, page, run

README = ROOT / "README.md"
GUIDE = ROOT / "docs" / "guide.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


def read(path):
    return path.read_text(encoding="utf-8")


def links(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(path)):
        yield (path.parent / target).resolve() if target else path, anchor


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", read(path)))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def named(text):
    return set(re.findall(r"`([^`\n]+)`", text))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    # The manual's local times are in UTC.
    monkeypatch.setattr(periods, "LOCAL_ZONE", UTC)
    shutil.copytree(SAMPLES, tmp_path / "sample_histories")
    monkeypatch.chdir(tmp_path)


@each_page
def test_commands_print_what_is_shown(path, checkout):
    for block in blocks(read(path), "console"):
        command, _, shown = block.partition("\n")
        printed = CliRunner().invoke(main, shlex.split(command)[2:]).stdout.replace("\\", "/")
        assert [line.rstrip() for line in printed.splitlines()] == shown.splitlines()


@each_page
def test_every_command_has_the_options_that_it_is_shown_with(path):
    for line in re.findall(r"(?m)^histools (.*)", "".join(blocks(read(path), "sh"))):
        command, words = main, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        known = {option for parameter in command.params for option in parameter.opts}
        assert {word for word in words if word.startswith("-")} <= known, line


@each_page
def test_every_link_and_anchor_resolves(path):
    for target, anchor in links(path):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_links_every_page():
    assert set(PAGES) - {README} <= {target for target, _ in links(README)}


def test_the_pages_that_the_source_names_exist():
    folders = ("benchmarks", "grammars", "histools", "packaging", "training")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.is_file()]
    texts = (file.read_bytes() for file in files if file.suffix != ".pyc")
    names = {name.decode() for text in texts for name in re.findall(rb"docs/[\w/]+\.md", text)}
    assert names and names <= {path.relative_to(ROOT).as_posix() for path in PAGES}


def test_the_guides_evenings_come_out_as_it_says():
    counts, hands = blocks(read(GUIDE), "text")
    owed = histools.load(text=counts).settle().set_index("player")["pays"].to_dict()
    assert owed == {
        "Ann": [],
        "Bob": [{"to": "Ann", "amount": 70}],
        "Cy": [{"to": "Ann", "amount": 20}],
    }
    assert [result.verdict for result in histools.validate(text=hands)] == ["legal"]


def test_the_app_has_all_that_the_guide_says_to_click():
    app = " ".join(map(read, (ROOT / "histools").rglob("*.html"))).replace("’", "'")
    guide = " ".join(read(GUIDE).partition("### On macOS or Linux")[2].split())
    clicked = re.findall(r"\*\*(.+?)\*\*", guide)
    assert len(clicked) > 50 and [words for words in clicked if words not in app] == []


def test_every_public_name_is_documented():
    methods = (name for name in vars(histools.Dataset) if not name.startswith("_"))
    documented = {name.partition("(")[0] for name in named(page("python"))}
    assert {*histools.__all__, *methods} - {"__version__"} <= documented


def test_python_examples_run(checkout):
    mpl.use("agg")
    run("import", "sample_histories")
    scope = {}
    for block in blocks(page("python"), "python"):
        exec(block, scope)
    assert scope["doors"]["wins_at_once_of"].sum() > 0


@each_page
def test_tables_of_declarations_are_up_to_date(path):
    text = read(path)
    assert text == doc_tables.filled(text), "run: python -m tests.doc_tables"


def test_the_table_of_findings_is_the_codes_own():
    rows = re.findall(r"(?m)^\| `([\w-]+/[\w-]+)` \| [\w, ]+ \| (.*) \|$", page("findings"))
    assert rows == list(RULES.items())


def test_rules_sites_and_limits_are_all_listed():
    listed = named(page("rules"))
    assert {*HOUSES, *house_file._SETTINGS} <= listed
    assert {name for name in listed if "/" in name} <= set(RULES)
    assert set(SITE_NAMES) <= named(page("sites"))
    for limit in (limits.LINE_CHARACTERS, limits.HAND_CHARACTERS, limits.EXPANSION_RATIO):
        assert f"| {limit:,} " in page("sites")


def test_every_column_is_defined(samples):
    tables = [samples.stats(), *map(samples.analysis, ANALYSES)]
    columns = {re.sub("_(n|of|low|high)$", "", name) for table in tables for name in table}
    assert {*columns, *ANALYSES} <= named(page("statistics"))
    assert f"{len(COMPARED)} rates" in page("review")
    for name, schema in ALL_SCHEMAS.items():
        section = page("tables").partition(f"## {name}")[2].partition("##")[0]
        assert set(schema.names) - {"hand_key"} <= named(section)
    assert set(samples.decisions) <= named(page("python")) | named(page("tables"))
