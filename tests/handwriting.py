"""Writes small PokerStars hands from a short script. It knows arithmetic, but no rules.

The stakes are 10/20 with an ante of 1. Streets are parted by "/", and the showdown by "|":

    write({"Ann": "As Ad 2c ...", "Bob": ...}, "Ann bring 3, Bob to 10, Ann fold", {"Bob": 8})
"""

from decimal import Decimal
from itertools import count

import histools

TITLES = {
    "stud": "7 Card Stud Limit",
    "stud8": "7 Card Stud Hi/Lo Limit",
    "razz": "Razz Limit",
    "razz27": "2-7 Razz Limit",
    "nolimit": "7 Card Stud No Limit",
}
STREETS = ["3rd STREET", "4th STREET", "5th STREET", "6th STREET", "RIVER"]
_numbers = count(1)

# Ann brings in. Bob's board is best on every street, then Cy's. Ann's aces beat Bob's kings.
ANN, BOB, CY = "As Ad 2c 5d 7h 9s Jc", "Ks 3d Kh 6c 8d Td 4s", "Qs Qd Jh 3c 4h 6s 8c"
TWO = {"Ann": ANN, "Bob": BOB}
THREE = {**TWO, "Cy": CY}
CHECKED = "Bob check, Ann check"


def write(
    cards,
    script,
    paid=None,
    *,
    game="stud",
    stacks=None,
    rake=0,
    hero=None,
    community=None,
    tournament=False,
    time="2025/03/01 12:00:00",
    number=None,
):
    """``paid`` is a dict of amounts, or the name of somebody who takes the whole pot."""
    held = {name: text.split() for name, text in cards.items()}
    left = {name: Decimal(str((stacks or {}).get(name, 200))) for name in cards}
    put = dict.fromkeys(cards, 0)
    sign = "" if tournament else "$"
    title = f"{TITLES[game]} ($10/$20 USD)"
    if tournament:
        title = f"Tournament #1, $1+$0 USD {TITLES[game]} - Level I (10/20)"
    lines = [f"PokerStars Hand #{number or next(_numbers)}: {title} - {time} ET", "Table 'T' 8-max"]
    lines += [f"Seat {n}: {name} ({sign}{left[name]} in chips)" for n, name in enumerate(cards, 1)]

    def pay(name, amount, words):
        left[name] -= amount
        put[name] += amount
        lines.append(f"{name}: {words}{' and is all-in' if amount and not left[name] else ''}")

    for name in cards:
        pay(name, min(1, left[name]), f"posts the ante {sign}{min(1, left[name])}")
    betting, _, showdown = script.partition("|")
    live = list(cards)
    for street, actions in enumerate(betting.split("/")):
        shared = f" [{community}]" if community and street == 4 else ""
        lines.append(f"*** {STREETS[street]} ***{shared}")
        for name in [] if shared else live:
            seen = held[name][0 if name == hero else 2 : street + 3]
            if street == 0:
                lines.append(f"Dealt to {name} [{' '.join(seen)}]")
            elif street < 4 or name == hero:
                lines.append(f"Dealt to {name} [{' '.join(seen[:-1])}] [{seen[-1]}]")
        wagers = dict.fromkeys(cards, 0)
        for name, verb, *figure in (a.split() for a in actions.split(",") if a.strip()):
            amount, high = Decimal(figure[0] if figure else 0), max(wagers.values())
            raises = f"raises {sign}{amount - high} to" if high else "bets"
            words = {"bring": "brings in for", "to": raises}.get(verb, f"{verb}s")
            added = amount - wagers[name] if verb == "to" else amount
            wagers[name] += added
            pay(name, added, f"{words} {sign}{amount}" if figure else words)
            if verb == "fold" and name in live:
                live.remove(name)
    second, most = sorted(put.values())[-2:]
    if most > second:
        lines.append(f"Uncalled bet ({sign}{most - second}) returned to {max(put, key=put.get)}")
    if showdown:
        lines.append("*** SHOW DOWN ***")
    for name, verb in (a.split() for a in showdown.split(",") if a.strip()):
        shows = f"shows [{' '.join(held[name])}]"
        lines.append(f"{name}: {shows if verb == 'show' else 'mucks hand'}")
    pot = sum(put.values()) - (most - second)
    paid = paid if isinstance(paid, dict) else {paid or live[0]: pot - Decimal(str(rake))}
    lines += [f"{name} collected {sign}{amount} from pot" for name, amount in paid.items()]
    lines += ["*** SUMMARY ***", f"Total pot {sign}{pot} | Rake {sign}{rake}"]
    return "\n".join(lines) + "\n\n"


def at(clock, script="Ann bring 3, Bob to 10, Ann fold", **more):
    """One of Ann's own hands, at a time of day."""
    return write(TWO, script, hero="Ann", time=f"2025/03/01 {clock}", **more)


def holdem(number, *, table="T", mix=None, time="2025/03/01 12:00:00"):
    """A hand of another game, in which Ann, whose history it is, loses $5 to Bob."""
    game = f"{mix} (Hold'em Limit, $10/$20 USD)" if mix else "Hold'em Limit ($10/$20 USD)"
    return f"""PokerStars Hand #{number}: {game} - {time} ET
Table '{table}' 8-max Seat #1 is the button
Seat 1: Ann ($200 in chips)
Seat 2: Bob ($200 in chips)
Ann: posts small blind $5
Bob: posts big blind $10
*** HOLE CARDS ***
Dealt to Ann [7c 2d]
Ann: folds
Uncalled bet ($5) returned to Bob
Bob collected $10 from pot
*** SUMMARY ***
Total pot $10 | Rake $0

"""


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def judge(text, rules=None):
    (result,) = histools.validate(text=text, rules=rules)
    return result


def faults(text, rules=None):
    """The codes of the errors, and of the warnings with a question mark."""
    marks = {"error": "", "warning": "?"}
    findings = judge(text, rules).findings
    return [f.code + marks[f.severity] for f in findings if f.severity in marks]


def nets(result):
    return {player.name: player.net for player in result.players}


STEAL = write(TWO, "Ann bring 3, Bob to 10, Ann fold")
TO_THE_RIVER = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / {CHECKED}"
SHOWDOWN = write(TWO, f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show", "Ann")
ILLEGAL = write(TWO, "Bob bring 3, Ann fold", number=1001)
WALK = "Ann bring 3, Bob fold"
