"""What the readers and the replay have to say about a hand."""

from typing import Literal, NamedTuple, get_args

Severity = Literal["error", "warning", "note"]
Verdict = Literal["legal", "illegal", "unreadable", "skipped", "unfinished"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
# Stud hands of which the tables hold no players, actions or money, and which a whole text replaces.
WITHOUT_RESULT: tuple[Verdict, ...] = ("unreadable", "unfinished")
WEIGHTY_LINE = "this line carries cards or money, but is not understood"

# Every code, with the rule behind it. Codes are stable: scripts depend on them.
RULES: dict[str, str] = {
    "syntax/bad-line": "A line that carries cards or money must be understood to replay the hand.",
    "syntax/cut-short": "A hand can be judged only if its history reaches the payout.",
    "syntax/bad-structure": "A hand has a header, two or more seats, and its streets in order.",
    "syntax/too-large": "Input past the size limits is refused unread.",
    "syntax/language": "Only hand histories in English can be read.",
    "syntax/unknown-line": "A line is passed over only if the hand is complete without it.",
    "amount/negative": "No amount is negative.",
    "ante/missing": "Everyone who is dealt in antes.",
    "ante/wrong-amount": "Everyone antes once and alike, unless all-in for less.",
    "cards/duplicate": "The deck holds each card once.",
    "cards/changed": "Cards that are shown or listed again must be the cards that were dealt.",
    "cards/wrong-count": "Each player still in gets the street's cards, and nobody else does.",
    "cards/wrong-streets": "Streets are dealt to the last one while two players remain.",
    "cards/community": "A community card replaces the last card only when the deck runs short.",
    "cards/summary-differs": "The dealing lines outrank a summary that lists other cards.",
    "cards/wrong-words": "The words for a hand name what its cards make.",
    "bring-in/wrong-player": "The worst up-card brings in; suits rise from clubs to spades.",
    "bring-in/missing": "The worst up-card must bring in or bet, and cannot check or fold.",
    "bring-in/wrong-amount": "The bring-in is the table's own, and at most the small bet.",
    "bring-in/misplaced": "There is one bring-in, before any other bet of the first street.",
    "bring-in/unverified": "Hidden up-cards prevent a check of who brings in.",
    "turn-order/wrong-opener": "After the first street, the best board acts first.",
    "turn-order/out-of-turn": "Play goes clockwise.",
    "turn-order/missing-action": "A round ends only when everyone has answered the last bet.",
    "turn-order/after-fold": "A player who folds takes no further part.",
    "turn-order/round-over": "Nobody acts once the round is complete; the bring-in has no option.",
    "turn-order/needless-fold": "Folding when able to check is legal, and binding.",
    "turn-order/unverified": "Hidden up-cards prevent a check of who opens.",
    "bet-size/wrong-bet": "A bet or raise is the street's limit, unless all-in for less.",
    "bet-size/wrong-call": "A call matches the bet, unless all-in for less.",
    "bet-size/check-facing-bet": "A player who faces a bet must call, raise or fold.",
    "bet-size/inferred-stakes": "Sizes cannot be enforced against stakes that are not stated.",
    "raise-cap/exceeded": "A round holds no more bets than the house's cap.",
    "raise-cap/not-reopened": "An all-in of under half a bet does not reopen the betting.",
    "stack/exceeded": "Nobody can put in more than their stack.",
    "stack/false-all-in": "A player who is all-in has no chips left.",
    "stack/unverified": "A stack that nobody counted cannot be held against the bets.",
    "showdown-order/out-of-order": "The last bettor shows first, or else the house's choice.",
    "showdown-order/not-shown": "A winner shows every card, unless all rivals muck.",
    "payout/uncalled-bet": "What nobody matched goes back to its owner.",
    "payout/wrong-pot": "The pot is what the players put in.",
    "payout/unbalanced": "Payouts and rake add up to the pot.",
    "payout/wrong-winner": "Each pot goes to the best hand among those who play for it.",
    "payout/wrong-share": "Each pot is split evenly between high and low, and between equal hands.",
    "payout/odd-chip": "A chip that cannot be split goes where the house's rule says.",
    "payout/excessive-rake": "The rake stays within the house's limit, or else a usual one.",
    "payout/inferred-rake": "Where no rake is stated, it is what the payouts leave of the pot.",
    "payout/computed": "Where no payouts are stated, they are worked out from the cards.",
    "payout/summary-differs": "The summary repeats what the hand paid.",
    "payout/unverified": "Hidden cards or an earlier fault prevent a full check of the payout.",
    "record/summary-differs": "What a history repeats about seats and play must agree with them.",
    "record/out-of-order": "A street's cards come before its betting, and the payout after both.",
    "record/unfinished": "A hand that stops early is checked that far, and counts in no result.",
    "record/conflict": "Two histories of one hand must tell the same story.",
}


class Finding(NamedTuple):
    code: str
    severity: Severity
    line: int
    message: str

    @property
    def rule(self) -> str:
        """What the rules require, in one sentence."""
        return RULES[self.code]


def has_error(findings: list[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


class UnreadableError(Exception):
    """Ends the reading of one hand, which is then reported with this finding."""

    def __init__(self, code: str, line: int, message: str) -> None:
        super().__init__(code, line, message)
        self.finding = Finding(code, "error", line, message)


def weighty_unknown_line(findings: list[Finding]) -> Finding | None:
    """The error for the first unknown line that carries cards or money: readers warn of those."""
    for finding in findings:
        if finding.code == "syntax/unknown-line" and finding.severity == "warning":
            return Finding("syntax/bad-line", "error", finding.line, WEIGHTY_LINE)
    return None
