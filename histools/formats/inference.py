"""Stakes for hands that do not state them."""

from collections import Counter

from histools.findings import Finding
from histools.model import Act, Ante, Hand, Street
from histools.money import Money, pretty


def infer_stakes(hand: Hand, bring_ins_per_bet: int) -> None:
    """Take the small bet that explains the most bets, or else the site's usual for the bring-in."""
    votes: Counter[Money] = Counter()
    at_least = usual = street = level = 0
    left = [seat.stack for seat in hand.seats]
    wagers = [0] * len(left)
    for _, event in hand.events:
        if isinstance(event, Street):
            street, level, wagers = event.number, 0, [0] * len(left)
        elif isinstance(event, Ante):
            left[event.player] -= event.amount
            usual = max(usual, 2 * event.amount * bring_ins_per_bet)
        elif isinstance(event, Act) and event.amount:
            added = event.amount - (0 if event.verb == "call" else wagers[event.player])
            wagers[event.player] += added
            left[event.player] -= added
            if event.verb == "bet":
                step, level = event.amount - level, event.amount
                small = step if street < 2 else -(-step // 2)
                if left[event.player] <= 0:
                    at_least = max(at_least, small)
                else:
                    # On fourth street, an open pair may have doubled the bet.
                    votes.update([small, small // 2] if street == 1 else [small, small])
            elif street == 0 and not level and (left[event.player] > 0 or added > at_least):
                at_least = max(at_least, wagers[event.player])
                if left[event.player] > 0:
                    usual = wagers[event.player] * bring_ins_per_bet
    sizes = [size for size in votes if size > 0]
    small = max(sizes, key=lambda s: (votes[s], -abs(s - usual)), default=max(usual, at_least, 1))
    big = small if hand.stakes.no_limit else 2 * small
    hand.stakes = hand.stakes._replace(small=small, big=big, inferred=True)
    limits = f"{pretty(small, hand.currency)}/{pretty(big, hand.currency)}"
    source = "the bets" if sizes else "the forced bets alone"
    message = f"no stakes are stated; {limits} is inferred from {source}"
    hand.findings.append(Finding("bet-size/inferred-stakes", "note", hand.line, message))
