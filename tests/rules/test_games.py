"""How the games are dealt."""

from tests.handwriting import faults, judge, write


def test_eight_players_need_a_community_card():
    deck = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]
    names = list("ABCDEFGH")
    cards = {name: " ".join(deck[place:48:8]) for place, name in enumerate(names)}

    def around(first, verb="check"):
        return ", ".join(f"{name} {verb}" for name in names[first:] + names[:first])

    rest = ", ".join(f"{name} fold" for name in "CDEFGHA")
    limps = around(1, "call 3").removesuffix(", A call 3")
    script = f"A bring 3, {limps} / {around(1)} / {around(1)} / {around(1)} / B to 20, {rest}"
    unopposed = {name: text + " ??" for name, text in cards.items()}
    found = {
        card: [code for code in faults(write(unopposed, script, community=card)) if "cards" in code]
        for card in ("As", None)
    }
    assert found == {"As": [], None: ["cards/community"]}


def test_five_card_stud_has_two_small_rounds_and_two_big():
    text = "Full Tilt Poker Game #1: Table T - $10/$20 Ante $1 - Limit 5 Card Stud"
    text += """ - 1:00:00 ET - 2025/03/01
        Seat 1: Ann ($200)
        Seat 2: Bob ($200)
        Ann antes $1
        Bob antes $1
        *** 2ND STREET ***
        Dealt to Ann [As] [2c]
        Dealt to Bob [Kh]
        Ann brings in for $3
        Bob calls $3
        *** 3RD STREET ***
        Dealt to Ann [As 2c] [5d]
        Dealt to Bob [Kh] [6c]
        Bob bets $10
        Ann calls $10
        *** 4TH STREET ***
        Dealt to Ann [As 2c 5d] [7h]
        Dealt to Bob [Kh 6c] [8d]
        Bob bets $20
        Ann calls $20
        *** 5TH STREET ***
        Dealt to Ann [As 2c 5d 7h] [Ad]
        Dealt to Bob [Kh 6c 8d] [Td]
        Ann checks
        Bob checks
        *** SHOW DOWN ***
        Ann shows [As 2c 5d 7h Ad]
        Bob shows [Ks Kh 6c 8d Td]
        Ann wins the pot ($68)
        *** SUMMARY ***
        Total pot $68 | Rake $0
    """
    result = judge(text)
    assert (result.game, result.verdict, result.findings) == ("stud5", "legal", ())
