"""One typed hand: its heading, its own lines, and what is said after it before the next."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta
from hashlib import blake2b

from histools.core.findings import Finding, UnreadableError, has_error
from histools.core.model import UNKNOWN_STACK, Announcement, Hand, Seat, Stakes
from histools.core.money import CHIPS, Money
from histools.core.text import listed, shortened
from histools.formats.assembly.checks import check_seats, check_size
from histools.formats.live.clauses import Clause, HandLine, hand_line, parse
from histools.formats.live.grammar import blanked, uncommented
from histools.formats.live.heading import Chips, Heading, UndatedError
from histools.formats.live.names import folded
from histools.formats.live.play import Play
from histools.formats.live.signs import NEARLY_A_HAND, UNTYPED
from histools.formats.live.slips import MistakeError
from histools.formats.live.talk import talk_at
from histools.formats.live.tally import has_amount, is_tally, read_line, speaks_of_chips
from histools.formats.text import headers

# A context is a heading. It ends with any of the file's lines that are to be reported with the
# hand, each after its number, and with the line on which the hand's number was used before.
_QUOTED = re.compile(r"(?m)^# (Faulty|Unread|Loose|Debt|Same number as) line (\d+): ?(.*)")
# A hand without a time of its own has that of the last hand that gave one.
_EARLIER_CLOCK = re.compile(r"(?m)^# After (\d\d?):(\d\d?)$")
# 'Next hand' has the number after the last.
_GIVEN_NUMBER = re.compile(r"(?m)^# Numbered (\d+)$")
# An evening that runs past midnight ends before this hour.
_MORNING = 6
_MOST_TALK = 5
_BETWEEN_HANDS = ("joins", "leaves", "rebuys", "sits", "returns", "stacks")


def quotation(kind: str, number: int, line: str) -> str:
    return f"# {kind} line {number}: {line[:500]}"


def earlier_clock(clock: tuple[int, int]) -> str:
    return f"# After {clock[0]}:{clock[1]:02}"


def given_number(number: int) -> str:
    return f"# Numbered {number}"


def quoted_line(context: str, number: int) -> str:
    return next((text for _, n, text in _QUOTED.findall(context) if int(n) == number), "")


def stated(context: str) -> list[str]:
    """A context's lines, less the quotations."""
    return [line for line in context.split("\n") if not line.startswith("#")]


def heading_of(context: str) -> Heading:
    heading = Heading()
    for line in context.split("\n"):
        try:
            for clause in heading.clauses(line):
                heading.apply(clause)
        except MistakeError:
            continue  # What the heading then lacks is reported.
    heading.chips = []
    return heading


def read_again(line: int, text: str, context: str, heading: Heading | None = None) -> "Script":
    """For what a hand says beyond its play, as far as it can be read."""
    if heading is None:
        heading = heading_of(context)
    script = Script(Hand("", "", line, text, context=context), heading)
    with suppress(UnreadableError):
        script.read()
    return script


def words_of(text: str) -> list[str]:
    """What a hand says, however it is spaced, numbered and commented."""
    first, *lines = text.split("\n")
    opening = hand_line(first)
    lines.insert(0, opening.rest if opening else first)
    return re.findall(r"\w+|[♣♦♥♠]", " ".join(map(uncommented, lines)).casefold())


class Script:
    """Fills in ``hand``, and leaves ``heading`` as the next hand will find it."""

    def __init__(self, hand: Hand, heading: Heading) -> None:
        self.hand, self.heading = hand, heading
        # What is said of chips before the play, and after it.
        self.before: list[Chips] = []
        self.after: list[Chips] = []
        # The counts in the heading, which the hand before may have ended with.
        self.standing = dict(heading.counted)
        self.nets: dict[str, Money] = {}
        # Mistakes outside the play, in lines that may have been about someone's chips.
        self.doubts: list[Finding] = []
        # Notes of who owes whom, as they were typed.
        self.debts: list[str] = []
        self._play: Play | None = None
        self._has_begun = self._is_paid = False
        self._said: list[str] = []
        self.evening = heading.evening
        self._clock: tuple[int, int] | None = None
        self._uncounted: list[str] = []
        # Mistakes after the last line of play, which cost the hand nothing if it is paid.
        self._late: list[tuple[int, MistakeError, bool]] = []

    def read(self) -> None:
        hand, lines = self.hand, self.hand.text.split("\n")
        opening = hand_line(lines[0])
        if opening is None and NEARLY_A_HAND.match(lines[0]):
            digits = re.sub(r"\D", "", lines[0])[-6:]
            cause = (
                f"'{shortened(lines[0].strip())}' is not understood. Write 'Hand {digits or 2}'."
            )
            hand.findings.append(MistakeError(0, cause).finding(hand.line))
            opening = HandLine(digits, None, "")
        if opening is None and is_tally(lines, self.heading):
            self._read_tally(lines)
            return
        if opening is None:
            message = (
                "this looks like a typed game, but no hand begins. Put 'Hand 1' above the play"
            )
            if lacks := self.heading.lacks:
                message += f", and above that lines such as {listed(map(repr, lacks))}"
            raise UnreadableError("syntax/bad-structure", hand.line, message)
        given = _GIVEN_NUMBER.search(hand.context)
        hand.hand_id, self._clock = opening.number or (given[1] if given else None), opening.clock
        if self._clock is None and (earlier := _EARLIER_CLOCK.search(hand.context)):
            self._clock = int(earlier[1]), int(earlier[2])
        self._report_heading()
        offset = 0
        for number, line in enumerate(lines, hand.line):
            self._read_line(number, line if offset else opening.rest, offset)
            offset += len(line) + 1
        if not self._has_begun:
            self._begin()
        self.after, self.heading.chips = self.heading.chips, []
        self._identify()
        check_size(hand, lines)
        self._finish()

    def _read_tally(self, lines: list[str]) -> None:
        """It stands for all of the evening's hands, as one of a game that is not refereed."""
        hand, heading = self.hand, self.heading
        earlier = heading.players[:]
        for number, line in enumerate(lines, hand.line):
            try:
                for debt in read_line(line, heading, lines):
                    self._note_debt(number, debt)
            except MistakeError as mistake:
                # Any amount may be that of a player whom no other line has named.
                is_of_chips = has_amount(line) or speaks_of_chips(line)
                if heading.spoil(number, line, mistake) or is_of_chips:
                    self.doubts.append(mistake.finding(number))
        self._place()
        firsts: dict[str, Chips] = {}
        for told in heading.chips:
            (self.after if told.name in firsts else self.before).append(told)
            firsts.setdefault(told.name, told)
        names = dict.fromkeys([*firsts, *(n for n in heading.players if n not in earlier)])
        hand.seats = [Seat(n, name, UNKNOWN_STACK) for n, name in enumerate(names, 1)]
        self._said = [f"{kind} {name} {amount}" for kind, name, amount in heading.chips]
        self._identify()
        heading.chips = []
        heading.begin_play()
        hand.findings += self.doubts
        if not self.doubts:
            # As part of a mix with stud, it is kept in the store.
            hand.other_game, hand.other_name, hand.stud_in_mix = True, UNTYPED, True

    def _may_tell_chips(self, line: str) -> bool:
        words = set(re.findall(r"\w+", text := folded(uncommented(line))))
        names = (re.findall(r"\w+", folded(name)) for name in self.heading.players)
        is_of_chips = speaks_of_chips(line) or any(words.issuperset(name) for name in names)
        return is_of_chips and bool(re.search(r"\d", text))

    def _report_heading(self) -> None:
        for kind, number, line in _QUOTED.findall(self.hand.context):
            if kind == "Debt":
                self._note_debt(int(number), line)
                continue
            if kind == "Same number as":
                message = f"hand {self.hand.hand_id} is on line {number} too"
                finding = Finding("record/summary-differs", "warning", self.hand.line, message)
            elif kind == "Loose":
                message = f"this line is read as '{shortened(line, 200)}'"
                finding = Finding("syntax/unknown-line", "note", int(number), message)
            elif mistake := _mistake_in(line, self.heading):
                finding = mistake.finding(int(number), "error" if kind == "Faulty" else "warning")
                if isinstance(mistake, UndatedError):
                    finding = Finding("syntax/unknown-line", "note", int(number), mistake.cause)
                elif kind == "Unread" and not (mistake.meant or "stack" in line.lower()):
                    finding = _passed_over(int(number), line)
            else:
                message = "this line of the heading is not understood"
                finding = Finding("syntax/bad-line", "error", int(number), message)
            self.hand.findings.append(finding)

    def _read_line(self, number: int, line: str, offset: int) -> None:
        is_setting = False
        try:
            clauses = self._clauses(number, line)
            for place, clause in enumerate(clauses, 1):
                if clause.one("QUITS") and not clause.one("AMOUNT") and self._faces_a_bet(clause):
                    clause = clause._replace(kind="folds")
                if is_setting := clause.is_setting:
                    self._apply(number, clause)
                else:
                    self._take(number, clause, offset, self._following(number, clauses[place:]))
                    self._said += [clause.kind, *(folded(word.text) for word in clause.words)]
        except MistakeError as mistake:
            is_setting |= self.heading.spoil(number, line, mistake)
            game = self.heading.game
            if game and not (self._has_begun or is_setting or headers.stud_game_named(game)):
                # Another game's play may be in any words, and what follows them is after it.
                self._begin()
            if self._has_begun:
                is_setting |= mistake.meant in _BETWEEN_HANDS
                is_setting |= bool(re.match(r"(?i)\W*(?:final )?stacks", line))
                self._late.append((number, mistake, is_setting))
                if (is_setting or self._is_paid) and self._may_tell_chips(line):
                    self.doubts.append(mistake.finding(number))
            elif not self.hand.skipped:
                self.hand.findings.append(mistake.finding(number))

    def _faces_a_bet(self, clause: Clause) -> bool:
        return self._play is not None and not self._is_paid and self._play.faces_a_bet(clause)

    def _apply(self, number: int, clause: Clause) -> None:
        self.heading.apply(clause)
        if clause.kind == "debt":
            self._note_debt(number, clause.words[0].text)

    def _note_debt(self, number: int, words: str) -> None:
        self.debts.append(words := shortened(words, 200))
        message = f"'{words}' is noted, and changes no result"
        self.hand.findings.append(Finding("syntax/unknown-line", "note", number, message))

    def _clauses(self, number: int, line: str) -> tuple[Clause, ...]:
        """Without the phrases that are mere talk, each of which gets a note."""
        notes: list[Finding] = []
        while True:
            try:
                clauses = self.heading.clauses(line)
            except MistakeError as mistake:
                talk = talk_at(line, mistake, tuple(self.heading.players), is_paid=self._is_paid)
                if not talk or len(notes) == _MOST_TALK:
                    raise
                notes.append(_passed_over(number, line[talk.start : talk.stop]))
                line = blanked(line, talk)
            else:
                self.hand.findings += notes
                return clauses

    def _following(self, number: int, rest: tuple[Clause, ...]) -> Iterator[Clause]:
        """The clauses after this one, as far as they can be read as they stand."""
        yield from rest
        with suppress(MistakeError):
            for line in self.hand.text.split("\n")[number - self.hand.line + 1 :]:
                yield from parse(line, tuple(self.heading.players))

    def _take(self, number: int, clause: Clause, offset: int, later: Iterator[Clause]) -> None:
        if not self._has_begun:
            self._begin()
        self.hand.findings += [mistake.finding(line) for line, mistake, _ in self._late]
        self._late = []
        self.hand.cancelled |= clause.kind == "misdeal"
        # After a mistake, the lines that follow are checked for their words alone.
        if self._play and self.hand.readable:
            try:
                self._play.take(number, clause, offset, later)
            except MistakeError as mistake:
                self.hand.findings.append(mistake.finding(number))
            self._is_paid |= len(self._play.betting.live) == 1
        self._is_paid |= clause.kind in ("wins", "splits", "beats")

    def _place(self) -> None:
        """Where, when and for what the hand is played."""
        hand, heading = self.hand, self.heading
        self.evening = heading.evening
        hand.table = ", ".join(filter(None, (heading.club, heading.table))) or None
        hand.currency = heading.currency or CHIPS
        hand.records_show_order = hand.shows_in_order = False
        if heading.date:
            moment = datetime.combine(heading.date, time(*self._clock or (0, 0)))
            is_next_day = self._clock is not None and moment.hour < _MORNING
            headers.set_moment(
                hand, moment + timedelta(days=is_next_day and moment.year < 2199), None
            )
            hand.bare_date = None if self._clock else heading.date
        small, big = heading.limits or (0, 0)
        hand.stakes = Stakes(small, big, heading.ante, heading.bring_in)

    def _begin(self) -> None:
        hand, heading = self.hand, self.heading
        self._has_begun = True
        self._place()
        self.before, heading.chips = heading.chips, []
        if heading.game:
            headers.set_game(hand, heading.game)
        names = [name for name in heading.players if name not in heading.away]
        after = [n + 1 for n, name in enumerate(names) if folded(name) == folded(heading.dealer)]
        names = names[sum(after) :] + names[: sum(after)]
        counted = heading.counted
        hand.seats = [
            Seat(n, name, counted.get(name, UNKNOWN_STACK)) for n, name in enumerate(names, 1)
        ]
        self._uncounted = [name for name in names if name not in counted]
        is_at_fault = has_error([finding for finding in hand.findings if finding.line < hand.line])
        if (lacks := heading.lacks) and not (is_at_fault or hand.skipped):
            kind = "a line" if len(lacks) == 1 else "lines"
            message = f"the heading lacks {kind} such as {listed(map(repr, lacks))}"
            hand.findings.append(Finding("syntax/bad-structure", "error", hand.line, message))
        if hand.readable and len(names) > 1:
            self._play = Play(hand, heading.reckoned, heading.rake)
        heading.begin_play()

    @property
    def is_named(self) -> bool:
        """A club and a date tell the evening. Without both, only a hand's own words can."""
        club, table, day = self.evening
        return bool((club or table) and day)

    @property
    def states_rake(self) -> bool:
        return self._play is not None and self._play.payouts.rake is not None

    def _identify(self) -> None:
        hand = self.hand
        parts = [*self.evening, hand.hand_id or ""]
        if not self.is_named or "\n# Same number as" in hand.context:
            parts += self._said
        hand.content_id = blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()

    def _finish(self) -> None:
        hand = self.hand
        if hand.skipped:
            hand.findings = []
            self.nets = {seat.name: 0 for seat in hand.seats if hand.cancelled}
            return
        for line, mistake, is_setting in self._late:
            spares_hand = is_setting or (self._is_paid and not hand.quote(line - 1))
            hand.findings.append(mistake.finding(line, "warning" if spares_hand else "error"))
        if has_error(hand.findings):
            # Where the heading is at fault, so is every line that rests on it.
            early = [f for f in hand.findings if f.severity == "error" and f.line <= hand.line]
            hand.findings = early or _each_stranger_once(hand.findings)
            return
        check_seats(hand)
        if not (self._play and self._said):
            raise UnreadableError("syntax/cut-short", hand.line, "this hand has no play")
        self._play.finish()
        self.nets = self._play.payouts.nets()
        hand.announcements = [
            Announcement("top-up", told.name, chips=told.amount)
            for told in self.before + self.after
            if told.kind == "rebuy"
        ]
        if self._uncounted:
            who = "the stacks" if len(self._uncounted) == len(hand.seats) else "some stacks"
            message = f"{who} were not counted before this hand, so bets are not held against them"
            if names := self._play.betting.reckoned_for:
                message += f"; the all-in of {listed(names)} is what the earlier hands leave"
            hand.findings.append(Finding("stack/unverified", "note", hand.line, message))


def _passed_over(line: int, text: str) -> Finding:
    message = f"'{shortened(text.strip(' -–—'))}' is passed over"
    return Finding("syntax/unknown-line", "note", line, message)


def _each_stranger_once(findings: list[Finding]) -> list[Finding]:
    """In the order of their lines. A name that is not at the table is in most of a hand's."""
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.line):
        cause = finding.message.partition(": ")[2]
        kept.setdefault(cause if cause.endswith("joins' first.") else finding, finding)
    return list(kept.values())


def _mistake_in(line: str, heading: Heading) -> MistakeError | None:
    trial = Heading()
    trial.players = heading.players[:]
    try:
        for clause in trial.clauses(line):
            if not clause.is_setting:
                return MistakeError(clause.start, "this is outside any hand", "Hand")
            trial.apply(clause)
    except MistakeError as mistake:
        return mistake
    return None
