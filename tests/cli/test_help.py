from tests.conftest import run


def test_help_groups_the_commands_by_purpose():
    text = run("--help").stdout
    assert text.index("Find hands:") < text.index("\n  hands ") < text.index("Study play:")
