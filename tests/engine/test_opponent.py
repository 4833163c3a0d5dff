import histools
from tests.conftest import run


def test_the_engine_plays_legal_hands_and_its_flaws_show(tmp_path):
    played = {}
    for style in ("tight", "loose"):
        folder = tmp_path / style
        run("simulate", "--hands", 90, "--engine", style, "--seed", 2, "-o", folder)
        assert {result.verdict for result in histools.validate(folder)} == {"legal"}
        played[style] = histools.load(folder).filter(hero=True).stats()["vpip_n"].sum()
    assert played["loose"] > 1.5 * played["tight"] > 0


def test_the_engine_can_fill_a_table_and_a_seed_gives_the_same_hands(tmp_path):
    for name in "ab":
        options = ("--engine", "sound", "--engine-opponents", "wild", "--game", "stud8")
        run("simulate", "--hands", 6, *options, "-o", tmp_path / name)
    (first,), (second,) = ((tmp_path / name).iterdir() for name in "ab")
    assert first.read_bytes() == second.read_bytes()
    assert {result.verdict for result in histools.validate(first)} == {"legal"}


def test_it_is_not_seated_in_a_game_that_it_does_not_play(tmp_path):
    options = ("--hands", 1, "--engine", "sound", "--game", "stud5", "-o", tmp_path / "out")
    assert "does not play" in run("simulate", *options, exit_code=2).stderr
