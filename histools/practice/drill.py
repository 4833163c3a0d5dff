"""A drill: some positions in turn, each answered and then explained."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.core.money import Money
from histools.engine.grades import BEST, is_mistake
from histools.engine.position import position_of
from histools.engine.valuation import Analysis, Valuation
from histools.practice.game import chosen
from histools.practice.record import Record
from histools.practice.schedule import Schedule, Spot
from histools.practice.sittings import Sitting
from histools.practice.variation import varied
from histools.study.judgements.judge import Judgement, judgement_of


class Source(NamedTuple):
    """The real hand that a question is from."""

    spot: Spot
    caption: str
    was_right: bool
    net: Money


class Question(NamedTuple):
    # With what followed the decision, which ``position`` leaves out.
    hand: Record
    step: int
    valuation: Valuation
    # None for a fresh position.
    source: Source | None
    habit: str | None
    is_retry: bool = False

    @property
    def you(self) -> int:
        return self.hand.moves[self.step].player

    @property
    def position(self) -> Record:
        return self.hand.before(self.step)

    def in_disguise(self, random: Random) -> "Question":
        return self._replace(hand=varied(self.hand, self.you, random))


def has_one_answer(valuation: Valuation) -> bool:
    """Whether every choice but the best is a mistake."""
    return all(is_mistake(each, valuation) for each in valuation.choices if each != valuation.best)


class Answer(NamedTuple):
    choice: int
    judgement: Judgement
    # The days until it comes back. None for a fresh position, which does not.
    rest: int | None


@dataclass
class Drill(Sitting):
    name = "drill"
    # The key of the habit that it is about, if of one.
    habit: str | None
    questions: list[Question]
    answers: list[Answer] = field(default_factory=list)
    # The question in view. It is past the last once the drill is finished.
    place: int = 0

    @property
    def is_finished(self) -> bool:
        return self.place == len(self.questions)

    @property
    def answer(self) -> Answer | None:
        return self.answers[self.place] if self.place < len(self.answers) else None

    @property
    def first_tries(self) -> list[tuple[Question, Answer]]:
        pairs = zip(self.questions, self.answers, strict=False)
        return [(question, answer) for question, answer in pairs if not question.is_retry]

    def choose(self, choice: int, schedule: Schedule, now: datetime, random: Random) -> None:
        """A position that is missed is asked once more at the end."""
        if self.is_finished or self.answer:
            raise HistoolsError("This position has been answered.")
        question = self.questions[self.place]
        hand, source, table = question.hand, question.source, question.position.table()
        look, action = Analysis(position_of(table.observe())), chosen(table, choice)
        judged = judgement_of(look, question.valuation, action, hand.names, hand.currency)
        due = schedule.note(
            source and source.spot,
            question.habit,
            now,
            is_right=not judged.is_flagged,
            is_easy=bool(source and source.was_right) and judged.grade == BEST,
        )
        rest = round((due - now) / timedelta(days=1)) if due else None
        self.answers.append(Answer(choice, judged, rest))
        if judged.is_flagged and not question.is_retry:
            self.questions.append(question._replace(is_retry=True).in_disguise(random))

    def go_on(self) -> None:
        if not self.answer:
            raise HistoolsError("Choose an action first.")
        self.place += 1
