"""Unicode is read right, and a code page is a guess that the user hears of."""

import pytest

import histools
from histools.formats.files import streams
from histools.formats.files.decoder import Decoder
from tests.conftest import run, site_text
from tests.handwriting import STEAL

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CYRILLIC = ["Иван", "Ян", "Пётр_77", "Виктор Ким", "ВОЛК", "xXСерыйXx", "Олексій"]
WESTERN = ["Jörg", "éléphant", "Åke Öö", "Ñu", "José", "Jesús", "Núñez", "Þór", "Conceição"]


def seating(name, other="Ann"):
    return STEAL.replace("Bob", name).replace("Ann", other)


def names(path, **options):
    return {seat.name for hand in histools.parse(path, **options) for seat in hand.seats}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("chosen", [None, "cp1250", "utf-16"])
def test_unicode_is_no_guess_whatever_was_chosen(encoding, chosen, save):
    for name in [*CYRILLIC, *WESTERN, "Łukasz", "Dimaн", "山田", "😀", "©hris", "Bob"]:
        assert name in names(save(seating(name).encode(encoding)), encoding=chosen)


@pytest.mark.parametrize(
    ("name", "page"), [*((n, "cp1251") for n in CYRILLIC), *((n, "cp1252") for n in WESTERN)]
)
def test_a_code_page_is_guessed_and_named(name, page, save):
    for form in ("pokerstars", "winamax", "ipoker", "partypoker"):
        path = save(site_text(form).replace("Bob", name).encode(page))
        with pytest.warns(UnicodeWarning, match=f"{page}.*: {name}\\..*encoding="):
            results = list(histools.validate(path))
        assert results[0].verdict == "legal" and name in [p.name for p in results[0].players]


@pytest.mark.parametrize("name", ["Иван", "Ян", "Я", "Пётр_77", "Шахтёр"])
def test_a_name_in_two_alphabets_does_not_outvote_one_in_cyrillic(name, save):
    with pytest.warns(UnicodeWarning):
        assert names(save(seating("Dimaн", name).encode("cp1251") * 50)) >= {name, "Dimaн"}


def test_validate_says_what_depends_on_a_guess_and_how_to_choose(save):
    path = save(seating("Łukasz").encode("cp1250"), name="a.txt")
    save(seating("Łukasz", "Zoë").encode("cp1250"), name="b.txt")
    said = run("validate", path.parent).stderr
    assert "--encoding" in said and "cp1250 Central European" in said
    assert "b.txt" in said and "Zoë and £ukasz" in said
    chosen = run("validate", path, "--encoding", "cp1250", "--format", "json")
    assert "\\u0141ukasz" in chosen.stdout and not chosen.stderr
    assert "not an encoding" in run("validate", path, "--encoding", "x", exit_code=2).stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", ["cp1252", "cp1251"])
def test_a_currency_sign_alone_puts_no_name_in_doubt(page, save):
    path = save(site_text("winamax").encode(page))
    assert [(r.verdict, r.currency) for r in histools.validate(path)] == [("legal", "EUR")]
    assert "No player's name depends on it" in run("validate", path).stderr


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_a_name_may_first_appear_late_in_a_long_file(encoding, save, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    assert "Иван" in names(save((STEAL * 9 + seating("Иван")).encode(encoding)))


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1251"])
def test_a_file_may_grow_by_a_byte_at_a_time(encoding):
    text, decoder = seating("Иван"), Decoder()
    assert "".join(decoder.decode(bytes([byte])) for byte in text.encode(encoding)) == text


@pytest.mark.filterwarnings("error")
def test_utf_8_that_is_cut_within_a_letter_is_still_utf_8(save):
    assert "Иван" in names(save(seating("Иван").encode() + "\nИва".encode()[:-1]))


def test_a_name_with_bytes_that_do_not_fit_is_not_passed_in_silence(save, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 100)
    path = save(seating("Иван").encode(), seating("Jörg").encode("cp1252"))
    assert "J\ufffdrg" in run("validate", path).stderr


def test_utf_16_joined_to_other_text_loses_no_hand_in_silence(save):
    path = save(STEAL.encode("utf-16"), STEAL.encode())
    assert "give the parts apart" in run("validate", path, exit_code=1).stderr


def test_commands_on_paths_and_load_tell_of_a_guess(save):
    path = save(seating("Иван").encode("cp1251"))
    assert "This name depends on it: Иван" in run("stats", path).stderr
    with pytest.warns(UnicodeWarning, match="Иван"):
        histools.load(path)
