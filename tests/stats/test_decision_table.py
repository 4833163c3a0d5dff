"""The table of decisions."""

from tests.handwriting import CHECKED, THREE, write


def test_decisions_hold_only_what_could_be_seen(study):
    script = f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / {CHECKED} / {CHECKED} / {CHECKED}"
    table = study(write(THREE, script + " | Ann show, Bob show", hero="Ann")).decisions
    seen = table[["player", "hole", "board", "opponents", "dead"]].astype(object).fillna("-")
    assert seen.iloc[[0, 3, 6, 10]].to_numpy().tolist() == [
        ["Ann", "As Ad", "2c", "Kh | Jh", ""],
        ["Bob", "-", "Kh 6c", "2c 5d", "Jh"],
        ["Ann", "As Ad", "2c 5d 7h", "Kh 6c 8d", "Jh"],
        ["Ann", "As Ad Jc", "2c 5d 7h 9s", "Kh 6c 8d Td", "Jh"],
    ]
    assert not {"net_cents", "won_cents", "cards", "showdown"} & set(table)
