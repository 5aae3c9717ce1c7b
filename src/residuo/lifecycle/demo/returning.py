"""A simulated assistant scores an assignment's written answers, and its grades are published."""

from collections.abc import Sequence

from ...judge.results import Verdict
from ...marking.manual_scores import add_mark
from ...reports.publishing import publish
from ...store.facts import Source
from ...store.records import AssignmentRecords
from ...store.scores import seen
from ...store.student_grades import StudentGrade
from ...sync.opening import write_copies
from ...term import Term
from .essays import share_right
from .homework import HOMEWORK, is_right_interpretation
from .people import ASSISTANT


def return_grades(
    term: Term, records: AssignmentRecords, grades: Sequence[StudentGrade]
) -> list[StudentGrade]:
    """Returns the grades as they are published."""
    for grade in grades:
        for score in grade.scores:
            if score.verdict.written and score.points is None:
                _score(records, grade, score.verdict, term.course.settings.language)
    publish(term, records, term.student_grades(records), Source.TEACHER)
    term.store.commit()
    return write_copies(term, records)


def _score(
    records: AssignmentRecords, grade: StudentGrade, verdict: Verdict, language: str
) -> None:
    if records.name == HOMEWORK:
        share = float(is_right_interpretation(verdict.answer, language))
    else:
        share = share_right(records.name, verdict.id, language, verdict.answer)
    assert grade.work and grade.work.attempt
    shown = seen(grade.work.attempt.digest, verdict)
    points = round(2 * share * verdict.max_score) / 2
    add_mark(records, grade, verdict.id, shown, ASSISTANT[language], alone=False, score=points)
