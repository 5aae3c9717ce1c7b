"""Which verdicts are withheld until publication, because they could give a choice away.

A yes or a no is a choice too. Students see which verdicts those are. So nothing here may depend
on a secret value, or on a verdict that one gave: not even on the cell in which it was found.
"""

from collections.abc import Collection

from ..authoring.exercises import Kind
from ..compare.choices import not_an_option
from ..course.yes_or_no import is_yes_or_no
from ..messages.phrases import Message
from ..sandbox.session import Session, value_of
from .absence import absent
from .follow_through.causes import Answer, Causes
from .questions import Judged, Question

NO_CHOICE = "not-attempted", "not-an-option", "undefined", "misspelt"


class Withholding:
    """Is told of one notebook's answers in order. `released` holds the words of the handout."""

    def __init__(self, session: Session, causes: Causes, released: Collection[str]) -> None:
        self.session, self.causes, self.released = session, causes, released
        self.messages: dict[str, Message] = {}  # what may be said of each withheld exercise
        self._answers: list[Answer] = []

    def consider(self, answer: Answer) -> bool:
        """Withholds it if its key is secret, or if it relies on a withheld answer. Says whether."""
        question = answer.question
        if question.solution.is_secret:
            answer = self._unjudged(question)
        elif not self.causes.relied_on(answer, self._answers):
            return False
        self._answers.append(answer)
        is_variable = question.exercise.kind is Kind.VARIABLE
        is_choice = question.exercise.kind is Kind.CHOICE or (
            is_variable and is_yes_or_no(question.exercise, question.key)
        )
        self.messages[answer.id] = self._why_no_choice(question) if is_choice else ()
        return True

    def _unjudged(self, question: Question) -> Answer:
        """The answer as standing wherever it might: in any statement that changes its names."""
        places = self.session.graph.changers_of(question.exercise.names)
        return Answer.of(self.session, question, Judged(question.blank, places=tuple(places)))

    def _why_no_choice(self, question: Question) -> Message:
        """Empty unless the student has picked nothing, or something that is not an option."""
        exercise = question.exercise
        versions = self.session.versions(exercise.names[0])
        at_home = [each for each in versions if each.cell in (question.near or ())]
        unclaimed = [each for each in versions if each.cell not in question.elsewhere]
        own = at_home or unclaimed
        picked = value_of(own[-1].value) if own else None
        if picked is None:
            stub = question.blank if own else None
            message = absent(self.session, question, stub, self.released).verdict.message
        elif exercise.custom_check or not exercise.options:
            message = ()
        else:
            problem = not_an_option(picked, exercise.options)
            message = problem.message if problem else ()
        return tuple(phrase for phrase in message if phrase.code in NO_CHOICE)
