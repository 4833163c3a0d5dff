"""An ordinary file, however it was saved, gives the same result as a clean one."""

import gzip
import json
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import histools
from histools.core.money import parse_money, plain
from histools.formats import limits
from histools.formats.files import streams
from tests.conftest import SITES, run, site_text
from tests.formats.saving import ANY_FILE, TEXT_FILE, zipped
from tests.handwriting import SHOWDOWN, STEAL, edited

FORMS = sorted(path.stem for path in SITES.iterdir())
TEXT_FORMS = [form for form in FORMS if form not in ("ipoker", "merge", "phh")]


def outcome(path, **options):
    return [
        (r.site, r.hand_id, r.verdict, r.pot, r.players, [f.code for f in r.findings])
        for r in histools.validate(path, **options)
    ]


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("way", [*ANY_FILE, *TEXT_FILE])
def test_ways_of_saving(way, save):
    for form in FORMS if way in ANY_FILE else TEXT_FORMS:
        text = site_text(form).replace("Bob", "Zoë")
        assert outcome(save((ANY_FILE | TEXT_FILE)[way](text))) == outcome(save(text)), form


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_joined_files_of_several_sites(encoding, save):
    texts = [site_text(form) for form in [*TEXT_FORMS, "merge", "ipoker", "phh"]]
    expected = [hand for text in texts for hand in outcome(save(text))]
    assert outcome(save(*(text.encode(encoding) for text in texts))) == expected


def test_files_joined_without_a_line_end(save):
    texts = [
        site_text(form).rstrip() for form in ("pokerstars", "pokerstars", "fulltilt", "winamax")
    ]
    assert [hand[2] for hand in outcome(save(*texts))] == ["legal"] * 4


def test_chat_cannot_begin_a_hand(save):
    chat = 'Ann said, "PokerStars Hand #5: <game id=1> Stage #1:"\nAnn: folds'
    assert outcome(save(edited(STEAL, "Ann: folds", chat))) == outcome(save(STEAL))


@pytest.mark.parametrize("size", [7, 64, 1000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_where_blocks_end_makes_no_difference(size, encoding, save, monkeypatch):
    text = "".join(map(site_text, [*TEXT_FORMS, "ipoker", "merge", "phh"])).replace("Bob", "Иван")
    path = save(text.replace("\n", "\r\n").encode(encoding))
    expected = list(histools.validate(path))
    monkeypatch.setattr(streams, "BLOCK_BYTES", size)
    assert list(histools.validate(path)) == expected


def test_standard_input(save):
    for data in (STEAL.encode("utf-16"), zipped(a=STEAL)):
        (line,) = run("validate", "-", "--format", "json", stdin=data).stdout.splitlines()
        assert json.loads(line)["verdict"] == "legal"


@pytest.mark.parametrize(
    "text", ["$1,234.50", "1.234,50€", "1 234,5", "1'234.50", "€ 1234.50 EURO", "+1,234.5"]
)
def test_ways_of_writing_money(text):
    assert parse_money(text) == 123450


@pytest.mark.parametrize("text", ["0.125", "1,23,4", "1.2.3", "", "$", "9" * 20, "1.234.56"])
def test_what_is_not_money(text):
    with pytest.raises(ValueError):
        parse_money(text)


@given(st.integers(-(10**14), 10**14))
def test_money_is_written_and_read_exactly(amount):
    assert parse_money(plain(amount)) == amount


def test_one_bad_hand_does_not_stop_the_rest(save):
    path = save(STEAL, SHOWDOWN[:400], "\n", edited(STEAL, "[Kh]", "[Kx]"), SHOWDOWN)
    results = list(histools.validate(path))
    assert [r.verdict for r in results] == ["legal", "unreadable", "unreadable", "legal"]
    (finding,) = results[2].findings
    assert path.read_text(encoding="utf-8").split("\n")[finding.line - 1] == "Dealt to Bob [Kx]"


@pytest.mark.parametrize("form", [form for form in FORMS if form != "phh"])
@pytest.mark.parametrize("place", range(3))
def test_a_hand_whose_first_line_is_damaged_is_reported_and_harms_no_other(form, place, save):
    from histools.formats.split import _OPENERS

    texts = [site_text(form)] * 3
    start = re.search(_OPENERS[form], texts[0]).start() + 1
    texts[place] = f"{texts[0][:start]}_{texts[0][start + 1 :]}"
    verdicts = [result.verdict for result in histools.validate(save(*texts))]
    assert verdicts.pop(place) != "skipped" and verdicts == ["legal", "legal"]


@pytest.mark.parametrize("form", FORMS)
def test_many_hands_in_a_file_read_as_each_alone(form, save):
    text = site_text(form)
    assert outcome(save(text * 3)) == outcome(save(text)) * 3


UNKNOWN_SITE = STEAL.replace("PokerStars", "Lucky Lagoon")
SUMMARY = "PokerStars Tournament #5, Razz\nBuy-In: $1/$0.10\nYou finished in 3rd place.\n"


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "is empty."),
        (b"milk, eggs\n", "is not a hand history."),
        (bytes(range(256)) * 50, "is not a hand history"),
        (SUMMARY, "is a tournament summary"),
        (UNKNOWN_SITE, "from an unknown site or in another language"),
        (b"x" * 3_000_000, "past the limit of 10,000 characters"),
        (b"PK\x03\x04 broken", "is a damaged archive"),
        (b"Rar!\x1a\x07", "unpack it first"),
        (
            gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x"))))),
            "nested past",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_file_without_hands_gets_one_sentence(content, sentence, save, store):
    for command in ("validate", "import", "stats"):
        error = run(command, save(content), exit_code=2).stderr
        assert "hands.txt" in error and sentence in error and error.count("\n") == 1
    assert not store.exists()


def test_a_missing_path_gets_one_sentence():
    assert run("import", "nowhere", exit_code=2).stderr == "Error: nowhere does not exist.\n"


def test_stray_files_in_a_folder_are_counted(save):
    save(SUMMARY, name="a/summary.txt")
    save(b"\x89PNG" + bytes(range(256)), name="a/b/shot.png")
    result = run("validate", save(STEAL).parent)
    assert "Passed over 2 files" in result.stderr and "1 legal" in result.stdout


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data)])
def test_an_archive_that_expands_too_far_is_refused(pack, save, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1_000_000)
    assert "expands past" in run("validate", save(pack(b"\n" * 5_000_000)), exit_code=2).stderr


def test_an_archive_that_breaks_off_gives_what_came_before(save):
    packed = gzip.compress((STEAL * 300).encode(), compresslevel=0)
    result = run("validate", save(packed[: len(packed) // 2]), exit_code=1)
    assert "cannot be read to its end" in result.stderr
    assert int(re.search(r"(\d+) legal", result.stdout)[1]) > 130


def test_an_oversized_hand_is_refused_and_the_next_is_read(save):
    chat = 'Ann said, "la la la"\n' * 100_000
    results = list(histools.validate(save(edited(STEAL, "Ann: folds", chat + "Ann: folds"), STEAL)))
    assert [[f.code for f in r.findings] for r in results] == [["syntax/too-large"], []]


def test_a_long_text_after_a_hand_is_no_part_of_it(save):
    assert outcome(save(STEAL, "lorem ipsum\n" * 100_000, STEAL)) == outcome(save(STEAL * 2))


def test_memory_does_not_grow_with_the_file(save):
    def peak(megabytes):
        path = save(STEAL, "lorem ipsum dolor\n" * (megabytes * 55_000), STEAL)
        tracemalloc.start()
        assert len(list(histools.parse(path))) == 2
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12) < 1.5 * peak(3)
