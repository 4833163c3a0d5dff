"""Every field that an expression can ask about, declared once. The help and manual list these."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from histools.core.findings import RULES, VERDICTS
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.engine import situations
from histools.engine.grades import GRADES, KINDS
from histools.odds.ranges.starts import CLASSES
from histools.query import kinds
from histools.query.columns import Columns
from histools.query.kinds import Kind
from histools.stats import standing, starting_hands
from histools.stats.catalogue import STATISTICS
from histools.stats.facts import UNKNOWN
from histools.stats.lines import ACTIONS
from histools.stats.standing import OUTCOMES
from histools.tables.schema import TIME

STREETS = {3: "3rd", 4: "4th", 5: "5th", 6: "6th", 7: "7th"}
HOLDINGS = (
    *("high card", "pair", "two pair", "trips", "straight"),
    *("flush", "full house", "quads", "straight flush"),
)


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Kind
    help: str
    # Works out its column of a derived table. Without that, ``sql`` makes it of other columns.
    compute: Callable[[Columns], Any] | None = None
    # {t} stands for the table. Whatever else is in braces is the database's to fill in.
    sql: str = ""
    of_action: bool = False
    # Whether it rests on down cards, which of opponents only a showdown reveals.
    private: bool = False
    # Whether it comes from the engine's kept values, and so is empty until its hand is judged.
    judged: bool = False
    # What a group is called that has no value. None leaves it unnamed.
    blank: str | None = None

    @property
    def template(self) -> str:
        return self.sql or f'{{t}}."{self.name}"'


def _code(word: str) -> str:
    families = dict.fromkeys(code.partition("/")[0] for code in RULES)
    return kinds.Word([*RULES, *families]).parse(word)


def _start(c: Columns) -> pa.Array:
    cards, known = c.seen.in_order(slice(None), 3 + c.facts.game_is("stud5"))
    return c.cards(cards, known & (c.facts.seat("last_street") >= 3 + c.facts.game_is("stud5")))


def _line_on(street: int, name: str) -> Field:
    return Field(
        f"line_{name}",
        _LINE,
        f"Their actions on {name} street",
        lambda c: pa.array(c.lines.of_seats(street)),
    )


def _price(c: Columns) -> pa.Array:
    to_call = c.facts.action("to_call_cents")
    return c.known(to_call / np.maximum(c.facts.action("pot_cents") + to_call, 1), to_call > 0)


def _draw(c: Columns, cards: Any, made: int) -> pa.Array:
    held = c.seen.held
    return c.known((cards == 4) & (held.category < made) & (c.facts.street < 7), held.known)


_TEXT, _FLAG, _RANK, _COUNT = Kind(), kinds.Flag(), kinds.Rank(), kinds.Number()
_LINE, _HOLDING = kinds.Line(ACTIONS), kinds.OrderedWord(HOLDINGS)
_CARDS, _BOARD = kinds.Cards(), kinds.Cards(face_up=True)
_SIZE = kinds.Number((2, 5, 10, 20, 40))
_COST = kinds.Number((0.01, 0.1, 0.25, 0.5, 1, 2))
_RESULT = kinds.Number((-5, -2, -0.5, 0, 2, 5))
_DAY, _MONTH = kinds.When("day", "%Y-%m-%d"), kinds.When("month", "%Y-%m")
_SITTING = kinds.Sitting("minute", "%Y-%m-%dT%H:%M")
_UNDATED = "undated"

# fmt: off
_OF_THE_HAND = [
    Field("game", kinds.Word(list(GAME_NAMES)), "The game", lambda c: c.seat("game")),
    Field("other_game", _TEXT, "A mixed table's other game, as the site names it",
          sql="if({t}.verdict = 'skipped', coalesce({t}.other_game, 'other'), null)"),
    Field("site", kinds.Word(list(SITE_NAMES)), "The site", lambda c: c.seat("site")),
    Field("hand_id", _TEXT, "The hand's number", lambda c: c.seat("hand_id")),
    Field("player", _TEXT, "The player's name", lambda c: c.seat("player")),
    Field("you", _FLAG, "The player is you", sql="{you}"),
    Field("everyone", _FLAG, "Always so. The app opens a search that has it with everyone's hands",
          sql="true"),
    Field("opponent", kinds.Members(), "Another player who was dealt in"),
    Field("against", kinds.Members(), "Another player who saw fourth street with them"),
    Field("won_from", kinds.Members(), "Another player who lost money, where they gained"),
    Field("lost_to", kinds.Members(), "Another player who gained, where they lost money"),
    Field("rival", _TEXT, "The opponent who won most, or else stayed longest",
          lambda c: c.seat("player", c.rival)),
    Field("currency", kinds.Currency(), "An ISO code, play, chips, or unknown",
          lambda c: c.seat("currency")),
    Field("stakes", kinds.Stakes(), "The two limits", sql="[{t}.big_bet, {t}.small_bet]"),
    Field("big_bet", kinds.Amount(), "The big bet", lambda c: c.seat("big_bet_cents")),
    Field("tournament", _FLAG, "It is from a tournament", lambda c: c.seat("tournament")),
    Field("tournament_id", _TEXT, "The tournament's number", lambda c: c.detail("tournament_id")),
    Field("level", _COUNT, "The tournament's level", lambda c: c.detail("level")),
    Field("mixed", _FLAG, "The table is said to rotate games", lambda c: c.detail("mixed")),
    Field("table_name", _TEXT, "The table", lambda c: c.seat("table_name"), blank=""),
    Field("dealt_in", _COUNT, "How many were dealt in", lambda c: c.seat("dealt_in")),
    Field("table_size", _COUNT, "The same as dealt_in", sql="{t}.dealt_in"),
    Field("date", _DAY, "When it was played", sql="{t}.time", blank=_UNDATED),
    Field("day", _DAY, "The same as date", sql="{t}.time", blank=_UNDATED),
    Field("month", _MONTH, "The date, by month", sql="{t}.time", blank=_UNDATED),
    Field("year", kinds.When("year", "%Y"), "The date, by year", sql="{t}.time", blank=_UNDATED),
    Field("session", _SITTING, "When the player's sitting began",
          sql="{session}", blank=_UNDATED),
    Field("has_zone", _FLAG, "The history gives its time's zone", sql="{t}.zone_known"),
    Field("stack_bb", kinds.Number((5, 10, 20, 40)), "Their stack before the hand, in big bets",
          lambda c: c.big_bets(c.facts.seat("stack_cents"))),
    Field("door", _RANK, "Their first up-card", lambda c: c.rank(c.facts.board[0][:, 0])),
    Field("threats", _COUNT, "Better door cards yet to act at their first turn, the bring-in aside",
          lambda c: c.count(standing.threats(c.facts))),
    Field("brought_in", _FLAG, "They had to open third street", lambda c: c.facts.had_to_open),
    Field("own_cards", _FLAG, "Their down cards are on record even if they fold", sql="{t}.own"),
    Field("start", _CARDS, "Their first three cards", _start, private=True),
    Field("starting_hand", kinds.Word(CLASSES), "The class of those, if they are always on record",
          lambda c: c.word(starting_hands.class_places(c.facts), CLASSES)),
    Field("cards", _CARDS, "All their cards, in the order dealt",
          lambda c: c.cards(c.seen.dealt), private=True),
    Field("has", kinds.AnyOrder(), "These are among their cards, as in Js Jh or A23",
          sql="{t}.cards", private=True),
    Field("start_has", kinds.AnyOrder(), "These are among their first three",
          sql="{t}.start", private=True),
    Field("board", _BOARD, "All their up-cards", lambda c: c.cards(c.seen.boards)),
    Field("rival_board", _BOARD, "The rival's up-cards", lambda c: c.cards(c.seen.boards[c.rival])),
    Field("made", _HOLDING, "Their best high hand when they folded or the hand ended",
          lambda c: c.word(c.seen.at_the_end.category, HOLDINGS), private=True),
    Field("made_low", _RANK, "The top card of their best five different low cards then",
          lambda c: c.rank(c.seen.at_the_end.low_top(5)), private=True),
    *(_line_on(street, name) for street, name in STREETS.items()),
    Field("last_street", kinds.Street(), "The last street that they were dealt",
          lambda c: c.seat("last_street")),
    Field("all_in", _FLAG, "They put in their whole stack",
          lambda c: c.facts.seat("put_in_cents") >= c.facts.seat("stack_cents")),
    Field("showdown", _FLAG, "They were in a showdown", lambda c: c.seat("showdown")),
    Field("outcome", kinds.Word(OUTCOMES), "What they got at a Hi/Lo showdown",
          lambda c: c.word(standing.split_outcomes(c.facts), OUTCOMES)),
    Field("final_pot_bb", _SIZE, "The whole pot, in big bets",
          lambda c: c.big_bets(c.hand("pot_cents").to_numpy())),
    Field("net", kinds.Amount((-10_000, -1_000, 0, 1_000, 10_000)), "What they won or lost",
          sql="{t}.net_cents"),
    Field("net_bb", _RESULT, "The same in big bets", sql="{t}.net_bb"),
    Field("verdict", kinds.Word(VERDICTS), "The referee's verdict", lambda c: c.hand("verdict")),
    Field("code", kinds.Members(_code), "A finding's code, or its family", Columns.codes),
    Field("tag", kinds.Members(lambda word: " ".join(word.lower().split())),
          "One of your tags on it"),
    Field("noted", _FLAG, "You have written a note or a tag on it", sql="{noted}"),
    Field("lost_bb", _COST, "What their mistakes in it cost, in big bets, by the engine",
          sql="(select w.lost_bb from {whole_hand})", judged=True, private=True),
]

_OF_THE_ACTION = [
    Field("street", kinds.Street(), "The street", lambda c: c.action("street")),
    Field("action", kinds.Word(ACTIONS), "What the player does", lambda c: c.action("action")),
    Field("previous", kinds.Word(["none", *ACTIONS]), "What they did before on this street",
          lambda c: c.word(c.lines.previous - UNKNOWN, ["none", *ACTIONS])),
    Field("line", _LINE, "All their actions on this street",
          lambda c: pa.array(c.lines.of_actions())),
    Field("bets", _COUNT, "Full bets so far on this street", lambda c: c.action("bets")),
    Field("live", _COUNT, "Players still in", lambda c: c.action("live")),
    Field("behind", _COUNT, "Players who must act after them, as things stand",
          lambda c: c.action("behind")),
    Field("facing", _FLAG, "They have yet to match a completion, bet or raise",
          lambda c: c.has_bettor & (c.facts.action("to_call_cents") > 0)),
    Field("first_in", _FLAG, "It is folded to them on third street",
          lambda c: c.facts.third.first_in),
    Field("can_raise", _FLAG, "They may complete, bet or raise", lambda c: c.action("can_raise")),
    Field("uncontested", _FLAG, "It is the hand's only bet by choice, and everyone folds to it",
          lambda c: c.facts.third.wins_at_once),
    Field("pot_bb", _SIZE, "The pot so far, in big bets",
          lambda c: c.big_bets(c.facts.action("pot_cents"))),
    Field("to_call_bb", kinds.Number((0.25, 0.5, 1, 2)), "What a call costs, in big bets",
          lambda c: c.big_bets(c.facts.action("to_call_cents"))),
    Field("pot_odds", kinds.Number((0.1, 0.15, 0.2, 0.25, 0.33)),
          "A call's share of the pot that it makes, as in 0.2 or 20%", _price),
    Field("caught", _RANK, "Their newest up-card", lambda c: c.rank(c.seen.own_board.caught)),
    Field("brick", _FLAG, "That is a nine or over, or pairs their board",
          lambda c: c.known(c.seen.own_board.brick, c.seen.own_board.known)),
    Field("paired", _FLAG, "Two of their up-cards share a rank", lambda c: c.seen.own_board.paired),
    Field("showing", _BOARD, "Their up-cards so far", lambda c: c.cards(c.seen.own_board.cards)),
    Field("trails", _FLAG, "Their board is worse than the bettor's",
          lambda c: c.action("trails").cast(pa.bool_())),
    Field("bettor", _TEXT, "Who last completed, bet or raised on this street",
          lambda c: c.seat("player", c.facts.bettor_row, c.has_bettor)),
    Field("bettor_door", _RANK, "The bettor's first up-card",
          lambda c: c.rank(c.seen.bettors_board.door)),
    Field("bettor_caught", _RANK, "The bettor's newest up-card",
          lambda c: c.rank(c.seen.bettors_board.caught)),
    Field("bettor_brick", _FLAG, "That is a nine or over, or pairs the bettor's board",
          lambda c: c.known(c.seen.bettors_board.brick, c.seen.bettors_board.known)),
    Field("bettor_paired", _FLAG, "The bettor shows a pair",
          lambda c: c.known(c.seen.bettors_board.paired, c.seen.bettors_board.known)),
    Field("bettor_showing", _BOARD, "The bettor's up-cards so far",
          lambda c: c.cards(c.seen.bettors_board.cards)),
]

_OF_THE_CARDS_HELD = [
    Field("held", _CARDS, "All their cards so far", lambda c: c.cards(c.seen.held.cards)),
    Field("holding", _HOLDING, "Their best high hand so far",
          lambda c: c.word(c.seen.held.category, HOLDINGS)),
    Field("holding_rank", _RANK, "The rank that it is named after, such as the higher pair's",
          lambda c: c.rank(c.seen.held.top_rank)),
    Field("low", _RANK, "The top card of their best five different low cards",
          lambda c: c.rank(c.seen.held.low_top(5))),
    Field("low_draw", _RANK, "The top card of their best four",
          lambda c: c.rank(c.seen.held.low_top(4))),
    Field("flush_draw", _FLAG, "They have four of a suit, and a card to come",
          lambda c: _draw(c, c.seen.held.suited, HOLDINGS.index("flush"))),
    Field("straight_draw", _FLAG, "They have four to a straight, and a card to come",
          lambda c: _draw(c, c.seen.held.straight_cards, HOLDINGS.index("straight"))),
    Field("dead_ranks", _COUNT, "Others' up-cards, folded or not, of a rank that they hold",
          lambda c: c.count(c.seen.dead_ranks)),
    Field("dead_holding", _COUNT, "Those of the rank that their holding is named after",
          lambda c: c.count(c.seen.dead_holding)),
    Field("dead_suit", _COUNT, "Those of their longest suit", lambda c: c.count(c.seen.dead_suit)),
    Field("dead_lows", _COUNT, "Those of eight or under that they lack",
          lambda c: c.count(c.seen.dead_lows)),
]

_OF_THE_JUDGEMENT = [
    Field("cost_bb", _COST, "The best action's value less that of theirs, in big bets"),
    Field("grade", kinds.OrderedWord(GRADES), "How the engine grades the action"),
    Field("best", kinds.Word(ACTIONS), "The action that the engine values most"),
    Field("kind", kinds.Word(list(KINDS)), "The kind of mistake, if it is one"),
    Field("situation", kinds.Word(situations.HOLDINGS), "What they hold, as a habit names it"),
]
# fmt: on

HAND_FIELDS = {field.name: field for field in _OF_THE_HAND}
ACTION_FIELDS = {field.name: replace(field, of_action=True) for field in _OF_THE_ACTION} | {
    field.name: replace(field, of_action=True, private=True) for field in _OF_THE_CARDS_HELD
}
ACTION_FIELDS |= {
    field.name: replace(field, of_action=True, private=True, judged=True)
    for field in _OF_THE_JUDGEMENT
}
_IS_TALLIED = '({t}.tally in (select tally from {tallies} where "%s" > 0))'
# So that every figure leads to the hands behind it.
RATE_FIELDS = {
    name + suffix: Field(name + suffix, _FLAG, wording, sql=_IS_TALLIED % f"{name}_{counter}")
    for name, statistic in STATISTICS.items()
    for suffix, counter, wording in (
        ("", "n", statistic.done),
        ("_chance", "of", statistic.chances),
    )
}
FIELDS = HAND_FIELDS | ACTION_FIELDS | RATE_FIELDS

# For the package's own questions.
ANONYMOUS = Field("anonymous", _FLAG, "The seat has no real name", lambda c: c.seat("anonymous"))
OWNER = Field("hero", _FLAG, "The history is theirs", lambda c: c.seat("hero"))
OWN = Field("own", _FLAG, "Their down cards are always on record", lambda c: c.seat("own"))
CARDS_KNOWN = Field("cards_known", _FLAG, "Their start is known", sql="({t}.start is not null)")

_BEHIND_THE_FIELDS: dict[str, Callable[[Columns], Any]] = {
    "hand_key": lambda c: c.seat("hand_key"),
    "seat": lambda c: c.seat("seat"),
    "small_bet": lambda c: c.seat("small_bet_cents"),
    "time": lambda c: c.seat("time").cast(TIME).cast(pa.int64()),
    "zone_known": lambda c: c.hand("zone_known"),
    "other_game": lambda c: pa.nulls(len(c.facts.seats)),
}
STORED_OF_THE_HAND = {field.name: field for field in (*_OF_THE_HAND, ANONYMOUS, OWNER, OWN)} | {
    name: Field(name, _TEXT, "", compute) for name, compute in _BEHIND_THE_FIELDS.items()
}
