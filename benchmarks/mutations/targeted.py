"""Edits that make a legal hand illegal by construction, to see whether the referee catches each.

An edit works on the text alone, and never asks the referee. It returns None where it does not
apply, or where it could not be sure of breaking a rule.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from random import Random

from histools.api import validate
from histools.simulate.players import HERO, Player, Style, make_players
from histools.simulate.sittings import simulate

Edit = Callable[[str, Random], str | None]
EDITS: dict[str, tuple[str, Edit]] = {}

_CARD = "[2-9TJQKA][cdhs]"
_ACTION = r"^(.+): (folds|checks|calls|bets|raises)\b"


def edit(family: str) -> Callable[[Edit], Edit]:
    def register(function: Edit) -> Edit:
        EDITS[function.__name__] = (family, function)
        return function

    return register


def pick(pattern: str, text: str, random: Random) -> re.Match[str] | None:
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    return random.choice(matches) if matches else None


def rewrite(
    pattern: str, new: str | Callable[[re.Match[str]], str], text: str, random: Random
) -> str | None:
    match = pick(pattern, text, random)
    if match is None:
        return None
    return (
        text[: match.start()]
        + (new(match) if callable(new) else match.expand(new))
        + text[match.end() :]
    )


def scaled(factor: int, cents: int = 0) -> Callable[[re.Match[str]], str]:
    return lambda match: f"{match[1]}{Decimal(match[2]) * factor + Decimal(cents) / 100}"


def swap_cards(text: str, one: str, other: str) -> str:
    return re.sub(
        rf"(?<=[\[ ])({one}|{other})(?=[\] ])", lambda m: other if m[1] == one else one, text
    )


def doors(text: str) -> dict[str, str]:
    third = text.split("***")[2]
    return dict(re.findall(rf"^Dealt to (.+) \[(?:.. .. )?({_CARD})\]$", third, re.MULTILINE))


def unused_card(text: str) -> str | None:
    return next((r + s for r in "23456789TJQKA" for s in "cdhs" if r + s not in text), None)


def losers(text: str) -> list[str]:
    return re.findall(r"^Seat \d: (.+) (?:showed \[.*\] and lost|mucked \[)", text, re.MULTILINE)


@edit("ante")
def ante_doubled(text: str, random: Random) -> str | None:
    return rewrite(r"(posts the ante \$)([\d.]+)$", scaled(2), text, random)


@edit("ante")
def ante_dropped(text: str, random: Random) -> str | None:
    return rewrite(r"^.*posts the ante.*\n", "", text, random)


@edit("ante")
def ante_twice(text: str, random: Random) -> str | None:
    return rewrite(r"^(.*posts the ante \$[\d.]+\n)", r"\1\1", text, random)


@edit("cards")
def card_dealt_twice(text: str, random: Random) -> str | None:
    one, other = random.sample(sorted(doors(text).values()), 2)
    return re.sub(rf"(?<=[\[ ]){one}(?=[\] ])", other, text)


@edit("cards")
def shown_card_changed(text: str, random: Random) -> str | None:
    card = unused_card(text)
    return card and rewrite(rf"(: shows \[.. .. ){_CARD}", rf"\g<1>{card}", text, random)


@edit("cards")
def earlier_card_changed(text: str, random: Random) -> str | None:
    card = unused_card(text)
    return card and rewrite(rf"^(Dealt to .*)\b{_CARD}\] \[", rf"\g<1>{card}] [", text, random)


@edit("cards")
def card_not_dealt(text: str, random: Random) -> str | None:
    return rewrite(r"(th STREET \*\*\*\n)Dealt to .*\n", r"\1", text, random)


@edit("cards")
def dealt_after_folding(text: str, random: Random) -> str | None:
    folded, card = pick(r"^Seat \d: (.+) folded on the 3rd", text, random), unused_card(text)
    if not (folded and card):
        return None
    return rewrite(r"(4th STREET \*\*\*\n)", rf"\1Dealt to {folded[1]} [{card}]\n", text, random)


@edit("cards")
def needless_community_card(text: str, random: Random) -> str | None:
    card = unused_card(text) if len(doors(text)) < 7 else None
    return card and rewrite(
        r"RIVER \*\*\*\n(Dealt to .*\n)?", f"RIVER *** [{card}]\n", text, random
    )


@edit("bring-in")
def wrong_player_brings_in(text: str, random: Random) -> str | None:
    poster, cards = pick(r"^(.+): brings in", text, random), doors(text)
    if not poster or re.search("ante.*all-in", text):
        return None
    own = cards.pop(poster[1])
    return swap_cards(text, own, random.choice(sorted(cards.values())))


@edit("bring-in")
def bring_in_checked(text: str, random: Random) -> str | None:
    return rewrite(r"brings in for .*", "checks", text, random)


@edit("bring-in")
def bring_in_too_large(text: str, random: Random) -> str | None:
    return rewrite(r"(brings in for \$)([\d.]+)$", scaled(5), text, random)


@edit("turn-order")
def actions_swapped(text: str, random: Random) -> str | None:
    lines = text.split("\n")
    places = [
        i for i, pair in enumerate(pairwise(lines)) if all(re.match(_ACTION, x) for x in pair)
    ]
    places = [i for i in places if not lines[i - 1].startswith(("Dealt", "Pair", "***"))]
    if not places:
        return None
    place = random.choice(places)
    lines[place : place + 2] = lines[place + 1], lines[place]
    return "\n".join(lines)


@edit("turn-order")
def wrong_opener(text: str, random: Random) -> str | None:
    # Equal boards may open either way, and so may others once the best is all-in.
    fourth = re.findall(r"(\w)\w\] \[(\w)\w\]$", text.partition("5th STREET")[0], re.MULTILINE)
    if "all-in" in text or len({frozenset(board) for board in fourth}) < len(fourth):
        return None
    pattern = r"(4th STREET.*\n(?:(?:Dealt|Pair).*\n)+)(.+: checks\n)(.+: checks\n)"
    return rewrite(pattern, r"\1\3\2", text, random)


@edit("turn-order")
def check_dropped(text: str, random: Random) -> str | None:
    return rewrite(r"(: checks\n).+: checks\n", r"\1", text, random)


@edit("turn-order")
def fold_dropped(text: str, random: Random) -> str | None:
    return rewrite(r"^(.+: (?:calls|bets|raises|brings).*\n).+: folds\n", r"\1", text, random)


@edit("turn-order")
def acts_after_folding(text: str, random: Random) -> str | None:
    return rewrite(
        r"^(.+): folds\n((?:.*\n)*?.+: checks\n)", r"\1: folds\n\2\1: checks\n", text, random
    )


@edit("turn-order")
def bring_in_takes_an_option(text: str, random: Random) -> str | None:
    pattern = r"^((.+): brings in for \$[\d.]+\n(?:.+: (?:folds|calls \$[\d.]+)\n)+)(?=\*\*\* 4th)"
    return None if "all-in" in text else rewrite(pattern, r"\1\2: checks\n", text, random)


@edit("bet-size")
def bet_tripled(text: str, random: Random) -> str | None:
    return rewrite(r"(: bets \$)([\d.]+)$", scaled(3), text, random)


@edit("bet-size")
def raise_a_cent_short(text: str, random: Random) -> str | None:
    return (
        None
        if "all-in" in text
        else rewrite(r"(raises .* to \$)([\d.]+)$", scaled(1, -1), text, random)
    )


@edit("bet-size")
def call_a_cent_over(text: str, random: Random) -> str | None:
    return (
        None if "all-in" in text else rewrite(r"(: calls \$)([\d.]+)$", scaled(1, 1), text, random)
    )


@edit("bet-size")
def check_facing_a_bet(text: str, random: Random) -> str | None:
    return rewrite(r"calls \$[\d.]+$", "checks", text, random)


@edit("bet-size")
def big_bet_without_a_pair(text: str, random: Random) -> str | None:
    pattern = r"(4th STREET.*\n(?:(?:Dealt.*|.+: checks)\n)+.+: bets \$)([\d.]+)$"
    return rewrite(pattern, scaled(2), text, random)


@edit("raise-cap")
def fifth_bet(text: str, random: Random) -> str | None:
    def raised(match: re.Match[str]) -> str:
        return f"{match[1]}raises ${match[2]} to ${Decimal(match[2]) + Decimal(match[3])}"

    pattern = r"(raises \$([\d.]+) to \$([\d.]+)\nBetting is capped\n.+: )calls \$[\d.]+$"
    return None if "all-in" in text else rewrite(pattern, raised, text, random)


@edit("stack")
def stack_too_small(text: str, random: Random) -> str | None:
    caller, ante = pick(r"^(.+): calls", text, random), pick(r"ante \$([\d.]+)$", text, random)
    if not (caller and ante):
        return None
    stack = Decimal(ante[1]) + Decimal("0.01")
    pattern = rf"(: {re.escape(caller[1])} \(\$)[\d.]+"
    return None if "all-in" in text else rewrite(pattern, rf"\g<1>{stack}", text, random)


@edit("stack")
def false_all_in(text: str, random: Random) -> str | None:
    return rewrite(r"(: calls \$[\d.]+)$", r"\1 and is all-in", text, random)


@edit("showdown-order")
def shown_out_of_order(text: str, random: Random) -> str | None:
    pattern = r"(SHOW DOWN \*\*\*\n)(.+\n)(.+\n)"
    return None if "all-in" in text else rewrite(pattern, r"\1\3\2", text, random)


@edit("payout")
def loser_paid(text: str, random: Random) -> str | None:
    beaten = losers(text)
    return (
        rewrite(r"^.+( collected \$)", rf"{random.choice(beaten)}\1", text, random)
        if beaten
        else None
    )


@edit("payout")
def folded_player_paid(text: str, random: Random) -> str | None:
    folded = pick(r"^(.+): folds", text, random)
    return folded and rewrite(r"^.+( collected \$)", rf"{folded[1]}\1", text, random)


@edit("payout")
def a_cent_overpaid(text: str, random: Random) -> str | None:
    return rewrite(r"( collected \$)([\d.]+)", scaled(1, 1), text, random)


@edit("payout")
def a_cent_underpaid(text: str, random: Random) -> str | None:
    return rewrite(r"( collected \$)([\d.]+)", scaled(1, -1), text, random)


@edit("payout")
def pot_misstated(text: str, random: Random) -> str | None:
    return rewrite(r"(Total pot \$)([\d.]+)", scaled(1, 1), text, random)


@edit("payout")
def rake_misstated(text: str, random: Random) -> str | None:
    return rewrite(r"(Rake \$)([\d.]+)", scaled(1, 1), text, random)


@edit("payout")
def uncalled_bet_kept(text: str, random: Random) -> str | None:
    return rewrite(r"^Uncalled bet.*\n", "", text, random)


@edit("payout")
def split_uneven(text: str, random: Random) -> str | None:
    def shifted(m: re.Match[str]) -> str:
        more, less = Decimal(m[2]) + Decimal("0.03"), Decimal(m[4]) - Decimal("0.03")
        return f"{m[1]} collected ${more} from pot\n{m[3]} collected ${less} from pot"

    pattern = r"^(.+) collected \$([\d.]+) from pot\n(?!\1 coll)(.+) collected \$([\d.]+) from pot"
    return rewrite(pattern, shifted, text, random)


@dataclass
class Score:
    tried: int = 0
    # Caught means illegal, with the first error in the edit's family.
    caught: int = 0
    with_one_error: int = 0
    example_missed: str = ""


def legal_hands(count: int, seed: int) -> Iterator[str]:
    """Among the usual players sit some who raise wildly, for capped rounds and side pots."""
    wild = [Player(f"Wild {number}", Style(0.2, 0.1, 0.1, 0.3)) for number in range(4)]
    players = [HERO, *make_players(12, Random(seed)), *wild]
    sittings = simulate(count, seed, players=players)
    return (hand + "\n\n" for sitting in sittings for hand in sitting.hands)


def mutate(hands: int, seed: int) -> dict[str, Score]:
    random, scores = Random(seed), {name: Score() for name in EDITS}
    for text in legal_hands(hands, seed):
        for name, (family, apply) in EDITS.items():
            if (edited := apply(text, random)) is None:
                continue
            (result,) = validate(text=edited)
            errors = [finding for finding in result.findings if finding.severity == "error"]
            score = scores[name]
            score.tried += 1
            score.with_one_error += len(errors) == 1
            if result.verdict == "illegal" and errors[0].code.startswith(family):
                score.caught += 1
            else:
                score.example_missed = f"{edited}{result.findings}"
    return scores


def false_alarms(hands: int, seed: int) -> Counter[str]:
    results = (result for text in legal_hands(hands, seed) for result in validate(text=text))
    return Counter(f.code for result in results for f in result.findings if f.severity != "note")
