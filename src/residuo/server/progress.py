"""How far an assignment has come, and what in it needs a person."""

from dataclasses import dataclass
from datetime import UTC, datetime

from ..grading.declaring import has_changed
from ..grading.earlier_handouts import is_release_stale
from ..integrations.reasons import advice, beside_the_grade
from ..judge.results import State, Verdict
from ..marking.regrade_requests import Thread, is_open, threads
from ..messages.staff import translate, worded
from ..store.facts import Attempt, RegradeRequest
from ..store.student_grades import ReviewReason, StudentGrade
from ..submissions.strays import is_stray, strays
from ..text.names import plain
from .grade_cache import GradeCache
from .section_grades import is_within, whole_class


@dataclass(frozen=True)
class Question:
    verdict: Verdict  # the blank one
    answers: int  # that a person marks, or has marked
    waiting: int


@dataclass(frozen=True)
class Progress:
    """What the home page and an assignment's page show of it."""

    grade_cache: GradeCache
    released: datetime | None
    students: int
    handed_in: int
    attempts: int  # fewer, in group work
    queued: int
    outdated: bool  # some work needs grading that has not been asked for
    changed: bool  # the assignment on disk is not the one in force
    stale_release: bool
    questions: list[Question]
    held: list[StudentGrade]
    requests: int  # for a review, that have no reply yet
    strays: list[Attempt]
    possible_owners: list[StudentGrade]  # of a stray submission, those with no work first
    of_class: "Progress | None"  # if this is of some sections only

    @property
    def waiting(self) -> int:
        return sum(question.waiting for question in self.questions)

    @property
    def asks_about_groups(self) -> bool:
        return any(each.review_reason is ReviewReason.GROUP for each in self.held)

    @property
    def stage(self) -> str:
        """The whole class's, or one finished section would make an assignment look ready."""
        if self.of_class:
            return self.of_class.stage
        to_accept = any(each.to_accept for each in self.held)
        still_open = self.requests or to_accept or self.strays
        stages = {
            "grading": self.queued,
            "outdated": self.outdated or (self.changed and self.handed_in),
            "published": self.grade_cache.records.published and not still_open,
            "marking": self.waiting or self.held or self.requests or self.strays,
            "ready": self.handed_in,
            "released": self.released,
        }
        return next((stage for stage, reached in stages.items() if reached), "new")


def progress(grade_cache: GradeCache) -> Progress:
    term, records = grade_cache.term, grade_cache.records
    student_grades, whole = grade_cache.student_grades, whole_class(grade_cache)
    policy, archive = term.policy(records), term.course.stage("release") / f"{grade_cache.name}.zip"
    zone = policy.zone or UTC
    queued = sum(1 for _ in records.queue())
    ungraded = not queued and any(
        each.review_reason is ReviewReason.UNGRADED for each in whole.student_grades
    )
    works = [each.work for each in student_grades if each.work]
    stray_attempts = strays(term.roster, grade_cache.name, works)
    return Progress(
        grade_cache=grade_cache,
        released=datetime.fromtimestamp(archive.stat().st_mtime, zone)
        if archive.exists()
        else None,
        students=len(student_grades),
        handed_in=sum(bool(each.work and each.work.attempts) for each in student_grades),
        attempts=len(records.current),
        queued=queued,
        outdated=ungraded,
        changed=has_changed(term.course, records),
        stale_release=is_release_stale(term.course, records),
        questions=_questions(grade_cache),
        held=[each for each in student_grades if is_held(each)],
        requests=sum(map(is_open, request_threads(grade_cache))),
        strays=stray_attempts,
        possible_owners=_possible_owners(whole) if stray_attempts else [],
        of_class=None if whole is grade_cache else progress(whole),
    )


def request_threads(grade_cache: GradeCache) -> list[Thread]:
    every = threads(grade_cache.records.every(RegradeRequest))
    return [thread for thread in every if is_within(grade_cache, thread[-1].person)]


def students_waiting(grade_cache: GradeCache) -> set[str]:
    """The ids of those whose work needs grading, review, an owner or a reply."""
    grades, roster = grade_cache.student_grades, grade_cache.term.roster
    waiting = {each.student for each in grades if each.waiting or is_held(each)}
    works = [each.work for each in grades if each.work]
    waiting.update(attempt.owner for attempt in strays(roster, grade_cache.name, works))
    waiting.update(thread[-1].person for thread in request_threads(grade_cache) if is_open(thread))
    return {roster.person(id).id for id in waiting}


def _questions(grade_cache: GradeCache) -> list[Question]:
    """The exercises that have answers for a person."""
    grader = grade_cache.records.grader
    if not grader:
        return []
    unmarked = {id for each in grade_cache.student_grades for id in each.waiting}
    questions = []
    for verdict in grader.blank.exercises:
        if verdict.written or verdict.id in unmarked:
            answers = grade_cache.answers(verdict.id).values()
            to_mark = [answer for answer in answers if answer.is_open and answer.is_for_a_person]
            if to_mark:
                waiting = sum(answer.waits for answer in to_mark)
                questions.append(Question(verdict, answers=len(to_mark), waiting=waiting))
    return questions


def _possible_owners(grade_cache: GradeCache) -> list[StudentGrade]:
    known = [
        each
        for each in grade_cache.student_grades
        if each.work and not is_stray(grade_cache.term.roster, each.work.person, grade_cache.name)
    ]
    return sorted(known, key=lambda each: (each.state is not State.NOT_SUBMITTED, plain(each.name)))


def is_held(student_grade: StudentGrade) -> bool:
    """Whether it waits for more than the marking of its written answers."""
    if beside_the_grade(student_grade):
        return True
    held = student_grade.state in (State.NEEDS_REVIEW, State.UNREADABLE, State.DRAFT)
    return (
        held
        and bool(student_grade.waiting)
        and student_grade.review_reason is not ReviewReason.UNGRADED
    )


def reasons(student_grade: StudentGrade) -> list[str]:
    """Why it is held."""
    result, found = student_grade.result, beside_the_grade(student_grade)
    if student_grade.review_reason:
        text = advice(student_grade)
        found.append(f"{text[0].upper()}{text[1:]}.")
    if student_grade.unmarked and (result.doubtful or result.state is State.UNREADABLE):
        return [*found, *map(worded, result.notes[:1])]
    for score in (score for score in student_grade.scores if score.points is None):
        if score.reopened:
            found.append(translate("held.reopened", exercise=score.verdict.title))
        elif not score.verdict.written:
            found.append(f"{score.verdict.title}: {worded(score.verdict.message)}")
    return found or [worded(note) for note in result.notes[:1]]
