"""Small games to audit: typed hands, PokerStars hands, and simulated clubs."""

from random import Random

import tomli_w

import histools
from histools.core.cards import DECK, NAMES, parse_cards
from histools.rules.games import GAMES
from histools.rules.turn_order import board_value, worst_door
from histools.simulate.dealer import Dealer
from histools.simulate.players import HERO, STYLES, Player
from histools.simulate.sittings import simulate
from tests.handwriting import THREE, write

# Bob brings in and folds to Ann: she wins 4, he loses 3, and Cy his ante.
STEAL = ["d dh p1 ????Kc", "d dh p2 ????2c", "d dh p3 ????Jd", "p2 pb", "p3 f", "p1 cbr 5", "p2 f"]
START, CARRIED = (100, 100, 100), (104, 97, 99)
CLUB = [HERO, *(Player(name.title(), STYLES[name]) for name in ("solid", "maniac", "chaser"))]


def typed(number, stacks=START, actions=STEAL, **fields):
    hand = {
        "variant": "F7S",
        "players": ["Ann", "Bob", "Cy"],
        "starting_stacks": list(stacks),
        "antes": [1] * len(stacks),
        "bring_in": 2,
        "small_bet": 5,
        "big_bet": 10,
        "hand": number,
        "table": "Fixture",
        "_tournament": True,
        "actions": actions,
    }
    return {key: value for key, value in (hand | fields).items() if value is not None}


def phhs(hands):
    return tomli_w.dumps({str(place): hand for place, hand in enumerate(hands, 1)})


def stars(stacks, minute=0, *, table="Fixture", tournament=False, says="", hero=None):
    """Bob takes the pot: Ann loses 4, he wins 5, and Cy loses 1."""
    text = write(
        THREE,
        "Ann bring 3, Bob to 10, Cy fold, Ann fold",
        stacks=dict(zip(THREE, stacks, strict=True)),
        tournament=tournament,
        time=f"2025/03/01 12:{minute:02}:00",
        hero=hero,
    )
    text = text.replace("*** SUMMARY", f"{says}\n*** SUMMARY" if says else "*** SUMMARY")
    return text.replace("Table 'T'", f"Table '{table}'")


def shuffled(seed):
    return [NAMES[card] for card in Random(seed).sample(DECK, len(DECK))]


def checked_down(number, deck, **fields):
    """Two players check to the showdown, and eight up-cards are on record."""
    game, hands = GAMES["stud"], [deck[0:14:2], deck[1:14:2]]
    boards = [parse_cards(" ".join(hand[2:6])) for hand in hands]
    low = worst_door(game, dict(enumerate(boards)))
    actions = [f"d dh p{p + 1} ????{hands[p][2]}" for p in (0, 1)]
    actions += [f"p{low + 1} pb", f"p{2 - low} cc"]
    for street in range(1, 5):
        actions += [f"d dh p{p + 1} {hands[p][2 + street] if street < 4 else '??'}" for p in (0, 1)]
        first = max((0, 1), key=lambda p: board_value(game, boards[p][: street + 1]))
        actions += [f"p{first + 1} cc", f"p{2 - first} cc"]
    actions += [f"p{p + 1} sm {''.join(hands[p])}" for p in (first, 1 - first)]
    return typed(number, (100, 100), actions, players=["Ann", "Bob"], **fields)


def simulated(folder, count, dealer=Dealer, players=CLUB, seed=1, game=None):
    path = folder / "club.txt"
    sittings = simulate(count, seed, game, players, dealer)
    path.write_text("".join(sitting.text for sitting in sittings), encoding="utf-8")
    return histools.load(path)


def statistical(audit):
    return [finding for finding in audit.findings if finding.p_value is not None]


def said(items):
    return " ".join(item.message for item in items)
