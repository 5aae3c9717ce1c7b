"""How far an assignment has come, and what in it needs a person."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from ...errors import UsageError
from ...judge.fingerprint import grader_digest
from ...judge.results import State, Verdict
from ...lms.reasons import advice
from ...messages.staff import told, worded
from ...store.facts import Appeal
from ...store.lateness import class_due
from ...store.standings import Hold, Standing
from ..appeals import is_open, threads
from .board import Board


@dataclass(frozen=True)
class Question:
    verdict: Verdict  # the blank one
    answers: int  # that a person marks, or has marked
    waiting: int


@dataclass(frozen=True)
class Progress:
    board: Board
    due: datetime | None
    released: datetime | None
    students: int
    handed_in: int
    attempts: int  # fewer, in group work
    queued: int
    outdated: bool  # some work needs grading that has not been asked for
    questions: list[Question]
    held: list[Standing]
    requests: int  # for a review, that have no reply yet

    @property
    def waiting(self) -> int:
        return sum(question.waiting for question in self.questions)

    @property
    def stage(self) -> str:
        stages = {
            "grading": self.queued,
            "outdated": self.outdated,
            "published": self.board.ledger.published and not self.requests,
            "marking": self.waiting or self.held or self.requests,
            "ready": self.handed_in,
            "released": self.released,
        }
        return next((stage for stage, reached in stages.items() if reached), "new")


def progress(board: Board) -> Progress:
    term, ledger, standings = board.term, board.ledger, board.standings
    policy, archive = term.policy(ledger), term.course.stage("release") / f"{board.name}.zip"
    zone, due = policy.zone or UTC, class_due(ledger, policy)
    queued = sum(1 for _ in ledger.queue())
    ungraded = not queued and any(each.hold is Hold.UNGRADED for each in standings)
    unmarked = {id for each in standings for id in each.waiting}
    questions = []
    for verdict in ledger.grader.blank.exercises if ledger.grader else ():
        if verdict.written or verdict.id in unmarked:
            found = [a for a in board.answers(verdict.id).values() if a.is_open]
            mine = [a for a in found if a.is_for_a_person]
            questions += [Question(verdict, len(mine), sum(a.waits for a in mine))] * bool(mine)
    return Progress(
        board,
        due and due.astimezone(zone),
        datetime.fromtimestamp(archive.stat().st_mtime, zone) if archive.exists() else None,
        len(standings),
        sum(bool(each.work and each.work.attempts) for each in standings),
        len(ledger.current),
        queued,
        ungraded or grader_changed(board),
        questions,
        [each for each in standings if is_held(each)],
        sum(map(is_open, threads(ledger.every(Appeal)))),
    )


def is_held(standing: Standing) -> bool:
    """Whether it waits for more than the marking of its written answers."""
    held = standing.state in (State.NEEDS_REVIEW, State.UNREADABLE, State.DRAFT)
    return held and bool(standing.waiting) and standing.hold is not Hold.UNGRADED


def reasons(standing: Standing) -> list[str]:
    """Why it is held."""
    result = standing.result
    found = [(text := advice(standing))[0].upper() + f"{text[1:]}."] if standing.hold else []
    if standing.unmarked and (result.doubtful or result.state is State.UNREADABLE):
        return [*found, *map(worded, result.notes[:1])]
    for score in (score for score in standing.scores if score.points is None):
        if score.reopened:
            found.append(told("held.reopened", exercise=score.verdict.title))
        elif not score.verdict.written:
            found.append(f"{score.verdict.title}: {worded(score.verdict.message)}")
    return found or [worded(note) for note in result.notes[:1]]


def grader_changed(board: Board) -> bool:
    if not (grader := board.ledger.grader) or not board.ledger.current:
        return False
    with suppress(UsageError):
        return grader.digest != grader_digest(board.term.course, board.name, grader.inputs)
    return True
