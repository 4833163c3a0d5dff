"""Stakes for hands that do not state them."""

from collections import Counter

from histools.core.events import Act, Ante, Street
from histools.core.findings import Finding
from histools.core.model import LAST_SMALL_BET_STREET, Hand
from histools.core.money import Money, pretty
from histools.formats.assembly.wagers import Wagers
from histools.rules.games import FIRST_STREET, OPEN_PAIR_STREET


def infer_stakes(hand: Hand, bring_ins_per_bet: int) -> None:
    """Take the small bet that explains the most bets, or else the site's usual for the bring-in."""
    votes: Counter[Money] = Counter()
    at_least = usual = level = 0
    wagers = Wagers(hand)
    for _, event in hand.events:
        added, street = wagers.follow(event), wagers.street
        if isinstance(event, Street):
            level = 0
        elif isinstance(event, Ante):
            usual = max(usual, 2 * added * bring_ins_per_bet)
        elif isinstance(event, Act) and event.amount:
            has_chips, wager = wagers.left(event.player) > 0, wagers.on_street[event.player]
            if event.verb == "bet":
                step, level = event.amount - level, event.amount
                small = step if street <= LAST_SMALL_BET_STREET else -(-step // 2)
                if has_chips:
                    # On fourth street, an open pair may have doubled the bet.
                    votes.update(
                        [small, small // 2] if street == OPEN_PAIR_STREET else [small, small]
                    )
                else:
                    at_least = max(at_least, small)
            elif street == FIRST_STREET and not level and (has_chips or added > at_least):
                at_least = max(at_least, wager)
                if has_chips:
                    usual = wager * bring_ins_per_bet
    sizes = [size for size in votes if size > 0]
    small = max(sizes, key=lambda s: (votes[s], -abs(s - usual)), default=max(usual, at_least, 1))
    big = small if hand.stakes.no_limit else 2 * small
    hand.stakes = hand.stakes._replace(small=small, big=big, inferred=True)
    limits = f"{pretty(small, hand.currency)}/{pretty(big, hand.currency)}"
    source = "the bets" if sizes else "the forced bets alone"
    message = f"no stakes are stated; {limits} is inferred from {source}"
    hand.findings.append(Finding("bet-size/inferred-stakes", "note", hand.line, message))
