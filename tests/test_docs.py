"""The docs say what is true: their examples run, and their tables are complete."""

import re
import shlex
import shutil
from datetime import UTC

import matplotlib as mpl
import pytest
from click.testing import CliRunner

from histools.cli import main
from histools.core.findings import RULES
from histools.core.model import SITE_NAMES
from histools.formats import limits
from histools.query import periods
from histools.rules import house_file
from histools.rules.houses import HOUSES
from histools.stats.analyses import ANALYSES
from histools.stats.leaks import HABITS
from histools.tables.schema import ALL_SCHEMAS
from tests import doc_tables
from tests.conftest import ROOT, SAMPLES, page, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_commands_print_what_is_shown_and_links_lead_somewhere(path, checkout):
    text = path.read_text(encoding="utf-8")
    for block in blocks(text, "console"):
        command, _, shown = block.partition("\n")
        printed = CliRunner().invoke(main, shlex.split(command)[2:]).stdout.replace("\\", "/")
        assert [line.rstrip() for line in printed.splitlines()] == shown.splitlines()
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]+)(#([^)]+))?\)", text):
        assert (path.parent / target).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (path.parent / target).read_text("utf-8"))
            assert anchor in [h.lower().replace("'", "").replace(" ", "-") for h in headings]


def test_python_examples_run(checkout):
    mpl.use("agg")
    run("import", "sample_histories")
    scope = {}
    for block in blocks(page("python"), "python"):
        exec(block, scope)
    assert scope["doors"]["wins_at_once_of"].sum() > 0


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_tables_of_declarations_are_up_to_date(path):
    text = path.read_text(encoding="utf-8")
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
    assert f"{len(HABITS)} habits" in page("progress")
    for name, schema in ALL_SCHEMAS.items():
        section = page("store").partition(f"### {name}")[2].partition("###")[0]
        assert set(schema.names) - {"hand_key"} <= named(section)
    assert set(samples.decisions) <= named(page("python")) | named(page("store"))
