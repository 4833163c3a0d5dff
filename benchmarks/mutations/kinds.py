"""The edits that a text cannot reveal, because it is still a history that could be true.

Each kind is told from the text alone, and counts only in the formats that it names.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from benchmarks.mutations.generic import Edit, amounts, figure
from benchmarks.mutations.history import DEALS_TELL_STREETS, History, Statement
from benchmarks.mutations.outcomes import Outcomes
from histools.formats.sites import FORMATS

ALL = frozenset(FORMATS.keys() - {"translated", "live"})
Test = Callable[[Edit], object]


class Kind(NamedTuple):
    forms: frozenset[str]
    fits: Test


KINDS: dict[str, Kind] = {}

_LISTS_WHOLE_HANDS = ("absolute", "merge")
_POT_WORDS = ("main", "side", "hi", "lo")
_BETS = ("ante", "action")
_ENDING = ("return", "show", "muck", "payout")
_BET_WORDS = r"(?i)bets?|raises?|completes?|brings in for|bring_in|all_in|5|7|16|23"
_HAND_WORDS = r"(?i)pair|high|of a? ?kind|trips|straight|flush|full|\w,\w,\w"


def kind(forms: str = "", *, but: str = "") -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        KINDS[test.__name__.replace("_", " ")] = Kind(
            frozenset(forms.split() or ALL).difference(but.split()), test
        )
        return test

    return register


def kind_of(edit: Edit) -> str | None:
    form = edit.history.form
    return next((name for name, k in KINDS.items() if form in k.forms and k.fits(edit)), None)


def _both(edit: Edit) -> tuple[Statement, ...]:
    return (edit.statement, edit.second) if edit.second else (edit.statement,)


def _is(edit: Edit, names: str, *roles: str) -> bool:
    """Whether the edit has one of these names, and all that it touches one of these roles."""
    return edit.name in names.split(",") and all(s.role in roles for s in _both(edit))


def _edited(edit: Edit) -> History:
    return History(edit.history.form, edit.text)


# Lines that decide nothing


@kind("bovada fulltilt ipoker merge partypoker pokerstars")
def notice(edit: Edit) -> object:
    """Chat, a time-out, an arrival or a finish, however it is changed."""
    return any(statement.role == "notice" for statement in _both(edit))


@kind()
def divider(edit: Edit) -> object:
    """A line such as ``*** SHOW DOWN ***`` is dropped, doubled or moved."""
    return edit.name in ("drop", "double", "swap") and "label" in (s.role for s in _both(edit))


@kind()
def header_line(edit: Edit) -> object:
    """One that the play does not need is dropped, or any is doubled or moved."""
    return _is(edit, "drop,double", "head") or (
        _is(edit, "swap", "head", "seat", "summary") and "head" in (s.role for s in _both(edit))
    )


@kind()
def number_or_time_said_once(edit: Edit) -> object:
    """The hand's number, its time or the button."""
    if not _is(edit, "number", "head") or edit.statement.says("(?i)players"):
        return False
    if edit.before.endswith(":") and edit.before[-2].isdigit():
        return len(re.findall(r"\d:\d\d?:\d", edit.statement.text)) == 1
    return edit.statement.says("button") or edit.history.text.count(edit.old) == 1


@kind("everleaf")
def count_of_players(edit: Edit) -> object:
    """Real files have it wrong."""
    return edit.name == "number" and edit.statement.says("number of players")


@kind("partypoker")
def level_that_has_just_risen(edit: Edit) -> object:
    """The level below the seats may be the header's next."""
    return _is(edit, "number", "remark") and edit.before.endswith("Level:")


@kind()
def restatement_dropped(edit: Edit) -> object:
    """A line of the summary, a remark, or a street heading that the deals make needless."""
    return edit.name == "drop" and _restates(edit.history, edit.statement)


def _restates(history: History, statement: Statement) -> bool:
    if statement.role == "deal":
        deals = history.having("deal", player=statement.player)
        repeats = sum(other.cards == statement.cards for other in deals) > 1
        return repeats and history.form in _LISTS_WHOLE_HANDS
    is_heading = statement.role == "street" and history.form in DEALS_TELL_STREETS
    return is_heading or statement.role in ("summary", "remark")


@kind()
def said_twice_alike(edit: Edit) -> object:
    """A restatement, a show or a muck is doubled."""
    repeats = _is(edit, "double", "deal") and edit.history.form in _LISTS_WHOLE_HANDS
    restates = edit.name == "double" and _restates(edit.history, edit.statement)
    return repeats or restates or _is(edit, "double", "show", "muck")


@kind()
def order_within_a_list(edit: Edit) -> object:
    """Two seats, antes, deals or lines of the summary change places."""
    is_ante = _is(edit, "swap", "ante", "return") and edit.statement.role == "ante"
    return is_ante or any(_is(edit, "swap", role) for role in ("seat", "deal", "summary"))


@kind()
def restatement_moved(edit: Edit) -> object:
    """It is as true one line away."""
    if edit.name != "swap":
        return False
    # A street's heading may move only among the antes.
    moved = [s for s in _both(edit) if s.role != "street" or edit.statement.role == "ante"]
    return any(_restates(edit.history, statement) for statement in moved)


@kind()
def order_after_the_betting(edit: Edit) -> object:
    """Returns, shows and payouts change places."""
    if edit.name != "swap" or edit.second is None:
        return False
    last_bet = edit.history.having(*_BETS)[-1]
    is_ending = any(statement.role in _ENDING for statement in _both(edit))
    in_turn = _is(edit, "swap", "show", "muck") and edit.statement.player != edit.second.player
    return is_ending and edit.statement.start > last_bet.start and not in_turn


@kind()
def order_of_showing(edit: Edit) -> object:
    """After an all-in, where the site lists hands in no order, or where either may show first."""
    if not _is(edit, "swap", "show", "muck"):
        return False
    history = edit.history
    last_street = [s for s in history.having("action") if history.street_of(s) == 4]
    is_checked = all(action.says("check|CHECK|cc") for action in last_street)
    any_may_show_first = is_checked and (
        history.form == "phh" or history.says("HORSE|Game \\(|Triple")
    )
    return history.form in ("winamax", "winning") or history.has_all_in() or any_may_show_first


@kind("ipoker merge")
def place_of_an_element(edit: Edit) -> object:
    """Its number or its round tells its order."""
    numbered = edit.history.form == "ipoker" and _is(edit, "swap", "action")
    roles = {statement.role for statement in _both(edit)}
    is_cards = any(statement.says("<cards") for statement in _both(edit))
    is_empty_round = edit.history.form == "ipoker" and roles <= {"street", "ante"}
    is_last_round = edit.second and edit.second.says('<round id="END')
    return edit.name == "swap" and (numbered or is_cards or is_empty_round or is_last_round)


# Seats and money


@kind()
def idle_seat(edit: Edit) -> object:
    """Of a player who is not dealt in."""
    player = edit.statement.player
    plays = player and edit.history.having(*_BETS, player=player)
    return (
        edit.statement.role == "seat"
        and edit.name in ("drop", "double", "amount", "number")
        and not plays
    )


@kind("everleaf partypoker winamax winning_2016")
def seat_number_said_once(edit: Edit) -> object:
    """The order of the seats stays the same."""
    recaps = edit.history.having("summary", player=edit.statement.player)
    return _is(edit, "number", "seat") and not any(recap.says("^Seat") for recap in recaps)


@kind(but="kingsclub ongame phh")
def stack_that_is_not_used_up(edit: Edit) -> object:
    """Its owner is never all-in."""
    is_stack = edit.statement.role == "seat" and not re.search(r'(win|bet)="\D?$', edit.before)
    if edit.name != "amount" or not is_stack or edit.new.startswith("-"):
        return False
    return not edit.history.is_all_in(edit.statement.player or "")


@kind()
def stake_that_no_bet_uses(edit: Edit) -> object:
    """Nobody makes a full bet at that limit."""
    if not _is(edit, "amount", "head") or edit.new.startswith("-"):
        return False
    return edit.statement.says("_bet|/") and not _is_bet(edit.history, edit)


def _is_bet(history: History, edit: Edit) -> bool:
    """Whether some full bet on this stake's streets fixes its size."""
    is_big = edit.statement.says("big_bet") or bool(re.search(r"/\D?$", edit.before))
    rest = edit.statement.text[len(edit.before) + len(edit.old) :]
    is_big = is_big and not re.match("€?/", rest)
    bets = [
        action
        for action in history.having("action")
        if action.says(r'(?i)(?:\bbets|complete|"BET"|type="5"|cbr)(?!.*all.?in)')
        and (history.street_of(action) >= 2) == is_big
    ]
    return figure(edit.old) in _figures(history, bets)


def _figures(history: History, statements: list[Statement]) -> set[Decimal]:
    return {figure(m[m.lastgroup or 0]) for s in statements for m in amounts(history, s)}


@kind("everleaf fulltilt ipoker kingsclub merge phh")
def bring_in_that_is_made_up(edit: Edit) -> object:
    """Its size is stated once, and the next wagers are totals."""
    return (
        edit.name == "amount"
        and edit.statement.says('(?i)bring|type="16"')
        and not edit.new.startswith("-")
    )


@kind("everleaf ipoker merge partypoker phh")
def rake_that_is_not_stated(edit: Edit) -> object:
    """A payout, or what decides one, changes, and leaves a rake of at most a tenth."""
    if edit.history.says("Rake|_rake"):
        return False
    if _is(edit, "drop", "payout"):
        return len(edit.history.having("payout")) > 1
    is_result = edit.statement.says("_stacks") or re.search(r'win="\D?$', edit.before)
    is_free_bet = edit.history.says("No Limit") and edit.statement.says("RAISE|BET")
    return edit.name == "amount" and (edit.statement.role == "payout" or is_result or is_free_bet)


@kind("ipoker")
def ante_counted_twice(edit: Edit) -> object:
    """A raiser's total may be written either way."""
    if not _is(edit, "amount", "seat") or not re.search(r'bet="\D?$', edit.before):
        return False
    antes = edit.history.having("ante", player=edit.statement.player)
    return abs(figure(edit.new) - figure(edit.old)) in _figures(edit.history, antes)


@kind("partypoker winamax")
def name_of_a_pot_that_nobody_contests(edit: Edit) -> object:
    """Main or side, high or low."""
    winners = {payout.player for payout in edit.history.having("payout")}
    is_alone = len(winners) == 1 and len(Outcomes(edit.history).contenders()) < 2
    return _is(edit, "verb", "payout") and edit.old.lower() in _POT_WORDS and is_alone


@kind("fulltilt winning")
def payout_that_the_summary_repeats(edit: Edit) -> object:
    """Real files lack the line too."""
    return _is(edit, "drop", "payout") and len(edit.history.having("payout")) == 1


@kind("kingsclub")
def part_of_a_win(edit: Edit) -> object:
    """With a side pot, the winner may be named for less than the result."""
    is_less = edit.name == "amount" and 0 < figure(edit.new) < figure(edit.old)
    return is_less and edit.history.has_all_in() and edit.statement.says("wins|ties|splits")


@kind("everleaf")
def bet_of_just_what_a_rival_has(edit: Edit) -> object:
    """A bet may stop there."""
    if not _is(edit, "amount", "action") or not edit.statement.says("bets|raises"):
        return False
    history = edit.history
    street = history.street_of(edit.statement)

    def left(seat: Statement) -> Decimal:
        bets = [
            s for s in history.having(*_BETS, player=seat.player) if history.street_of(s) < street
        ]
        put_in = sum(sum(_figures(history, [bet])) for bet in bets)
        return sum(_figures(history, [seat]), Decimal()) - put_in

    return figure(edit.new) in map(left, history.having("seat"))


# Cards


@kind()
def card_that_decides_nothing(edit: Edit) -> object:
    """It is listed once, and changes no opener, winner or name of a hand."""
    if edit.name != "card":
        return False
    history, player = edit.history, edit.statement.player
    old, new = history.plain(edit.old), history.plain(edit.new)
    played = [card for s in history.statements if s.role != "notice" for card in s.cards]
    if played.count(old) > 1 or new in played or player is None:
        return False
    before, after = Outcomes(history), Outcomes(_edited(edit))
    for were, are in zip(before.openers(), after.openers(), strict=True):
        if were and not were & are and not any(map(history.is_all_in, were | are)):
            return False
    is_named = len(before.cards(player)) >= 5 and history.says(
        _HAND_WORDS, player, "show", "summary"
    )
    names = {each.strength(each.cards(player))[:2] for each in (before, after)}
    return before.winners() == after.winners() and not (is_named and len(names) > 1)


@kind("absolute fulltilt ipoker kingsclub merge phh winamax winning_2016")
def only_last_card_of_an_opponent(edit: Edit) -> object:
    """It is dropped, and most sites list none."""
    if not _is(edit, "drop", "deal") or edit.history.street_of(edit.statement) < 4:
        return False
    history = edit.history
    last = [
        s for s in history.having("deal") if history.street_of(s) == 4 and not _is_hero(history, s)
    ]
    return last == [edit.statement]


def _is_hero(history: History, deal: Statement) -> bool:
    if history.form == "ipoker":
        return f"<nickname>{deal.player}<" in history.text
    first = history.having("deal", player=deal.player)[0]
    return len(first.cards) > (history.form != "winning_2016")


@kind("partypoker")
def only_deal(edit: Edit) -> object:
    """The hero's, so that the history becomes an observer's or another's."""
    return _is(edit, "drop,player", "deal") and len(edit.history.having("deal")) == 1


@kind()
def muck_that_goes_without_saying(edit: Edit) -> object:
    """It is dropped, or given to a player of whom it can be true."""
    history = edit.history
    if not _is(edit, "player", "muck"):
        return _is(edit, "drop", "muck")
    if history.says("folds|FOLD", edit.new, "action"):
        return history.form in ("partypoker", "winning_2016")
    # Who has shown for a side pot may still give up the main pot.
    return history.having("muck", player=edit.new) or history.has_all_in()


@kind()
def hand_that_need_not_be_shown(edit: Edit) -> object:
    """A show that wins no contested pot is dropped or mucked."""
    is_mucked = edit.name == "verb" and edit.new.lower() in ("mucks", "muck", "f")
    if edit.statement.role != "show" or not (edit.name == "drop" or is_mucked):
        return False
    outcomes, player = Outcomes(edit.history), edit.statement.player
    is_whole = not edit.history.says(r"\[X\]", player, "deal") or len(edit.statement.cards) == 7
    wins = is_whole and any(player in winners for winners in outcomes.winners())
    is_repeated = len(edit.history.having("show", player=player)) > 1
    return (edit.name == "drop" and is_repeated) or not wins or len(outcomes.contenders()) < 2


@kind("everleaf partypoker winamax")
def play_that_unlisted_boards_allow(edit: Edit) -> object:
    """Another player opens, or bets big on fourth street."""
    if len({deal.player for deal in edit.history.having("deal")}) > 1:
        return False
    history, statement = edit.history, edit.statement
    street = history.street_of(statement)
    if _is(edit, "amount", "action"):
        return street == 1 and figure(edit.new) == 2 * figure(edit.old)
    actions = [action for action in history.having("action") if history.street_of(action) == street]
    return _is(edit, "drop,swap", "action") and (
        statement == actions[0] or statement.says("checks")
    )


@kind()
def opener_between_equal_boards(edit: Edit) -> object:
    """Houses break the tie by seat or by suit."""
    if not _is(edit, "drop,swap", "action") or not edit.statement.says('check|CHECK|"4"|cc'):
        return False
    history = edit.history
    street = history.street_of(edit.statement)
    actions = [s for s in history.having("action") if history.street_of(s) == street]
    tied = Outcomes(history).openers()[min(street, 3)]
    return edit.statement == actions[0] and {action.player for action in actions[:2]} <= tied


# Words


@kind("ipoker")
def call_of_a_short_bring_in(edit: Edit) -> object:
    """The full bring-in is not stated, and may be the small bet."""
    history = edit.history
    is_short = any(
        history.is_all_in(s.player or "") for s in history.statements if s.says('type="16"')
    )
    is_first_street = history.street_of(edit.statement) == 0
    return (
        _is(edit, "verb", "action")
        and (edit.old, edit.new) == ("5", "3")
        and is_first_street
        and is_short
    )


@kind("bovada")
def true_words_for_a_short_hand(edit: Edit) -> object:
    """A pair among under five cards is named, where the site says ``High Card``."""
    ranks = [card[0] for card in edit.statement.cards]
    is_pair = len(ranks) < 5 and len(set(ranks)) == len(ranks) - 1
    return _is(edit, "hand word", "muck") and edit.new == "Pair Of" and is_pair


@kind("bovada everleaf fulltilt ipoker merge partypoker pokerstars winning_2016")
def other_word_for_the_same_bet(edit: Edit) -> object:
    """On the first street or all-in, where sites mix their words."""
    is_bet = all(re.fullmatch(_BET_WORDS, word) for word in (edit.old, edit.new))
    is_first_street = edit.history.street_of(edit.statement) == 0
    if _is(edit, "verb", "ante") and edit.new == "ALL_IN":
        return not edit.history.having("action", player=edit.statement.player)
    if not _is(edit, "verb", "action"):
        return False
    return (is_bet and is_first_street) or edit.old in ("ALL_IN", "7", "COMPLETE")


@kind()
def fold_for_a_last_check(edit: Edit) -> object:
    """By a player who wins nothing."""
    is_fold = edit.new.lower() in ("folds", "fold", "f", "0")
    actions = edit.history.having("action", player=edit.statement.player)
    return _is(edit, "verb", "action") and is_fold and edit.statement == actions[-1]


@kind("bovada")
def line_that_is_equally_true_of_another(edit: Edit) -> object:
    """A summary's line is given to a player who did the same."""
    if not _is(edit, "player", "summary"):
        return False
    others = edit.history.having(edit.statement.role, player=edit.new)
    return any(other.shape == edit.statement.shape for other in others)


@kind("kingsclub winning_2016")
def only_street_heading(edit: Edit) -> object:
    """A heading may lag by one street."""
    return _is(edit, "street", "street") and len(edit.history.having("street")) == 1


@kind()
def words_that_name_no_hand(edit: Edit) -> object:
    """``Ace high`` becomes ``Ace low``, which is then read only in part."""
    if edit.name != "verb":
        return False
    is_half = edit.old.lower() in ("hi", "lo", "high", "low")
    return is_half and edit.statement.says(f"{_HAND_WORDS}|qualif")


@kind()
def line_that_is_named_in_a_note(edit: Edit) -> object:
    """It is no longer understood, and carries no cards or money."""
    return edit.name in ("verb", "street", "hand word") and "syntax/unknown-line" in edit.notes
