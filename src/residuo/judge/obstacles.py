"""A zero needs evidence that the student was wrong. This finds the causes that may be ours."""

from collections.abc import Collection

from ..authoring.exercises import Kind
from ..compare.explaining import joined
from ..contents import FileOnDisk
from ..messages.phrases import Message, as_code, say
from ..protocol.projections import opaque_parts
from ..protocol.records import Obstacle
from ..sandbox.dependencies import Place
from ..sandbox.session import Session
from .answers import answer_statements
from .fingerprint import BASE
from .questions import Judged, Question, is_ruled_out
from .results import Status, Verdict
from .saved_results import seems_the_same_data
from .submitted_notebook import SubmittedNotebook

GENERAL_OBSTACLES = "library", "refused", "chart", "other-file"
VERSION_OBSTACLES = "version", "position", "object-dtype", "chained-assignment"
# We read every kind of result that these have, so any other object of theirs is not a result.
KNOWN_LIBRARIES = {"", "__main__", "builtins", *BASE}
# These fail on any machine that runs the saved notebook from the top.
STUDENTS_OWN_ERRORS = "NameError", "NotImplementedError", "SyntaxError", "IndentationError"


def obstacle_behind(
    session: Session,
    notebook: SubmittedNotebook,
    question: Question,
    judged: Judged,
    replaced: Collection[Place] = (),
) -> Message:
    """Why an answer that is not right here may be right on the student's machine; or nothing.

    `replaced` are the statements whose results a second run has replaced with right ones.
    """
    verdict = judged.verdict
    is_left_blank = question.near is not None and not question.near
    if is_ruled_out(question, verdict) or (
        verdict.status is Status.NOT_ATTEMPTED and is_left_blank
    ):
        return ()
    roots = answer_statements(session, question, judged)
    behind = sorted(session.graph.upstream(roots, without=replaced))
    obstacles = [each for place in behind for each in session.graph.statements[place].obstacles]
    obstacles += [*judged.obstacles, *_refused_writes(session, before=max(behind, default=None))]
    # Those of a version come first, since imitating the older one may settle the matter.
    for obstacle in sorted(obstacles, key=lambda each: each.kind not in VERSION_OBSTACLES):
        is_relevant = _is_relevant(obstacle, session, notebook, question)
        if is_relevant and (message := _worded(obstacle, notebook.own_lines, session)):
            return message
    if failure := _failure_only_here(session, notebook, behind):
        return failure
    return _unreadable_value(question, judged) or judged.doubt


def may_be_of_a_version(obstacle: Message) -> bool:
    """Code that ran for the student and fails here may be, whatever its error."""
    codes = {f"obstacle.{kind}" for kind in (*VERSION_OBSTACLES, "ran-there")}
    return any(phrase.code in codes for phrase in obstacle)


def held_for_a_version(verdicts: Collection[Verdict]) -> list[str]:
    """The exercises that a change in a library may have held, and those that follow them."""
    held = {each.id for each in verdicts if may_be_of_a_version(each.message)}
    return [each.id for each in verdicts if held & {each.id, *each.follows_from}]


def _refused_writes(session: Session, before: Place | None) -> list[Obstacle]:
    """What may have been a library's attempt to write shared data, which later code reads.

    The graph does not follow a value through a file.
    """
    if before is None or not any(isinstance(file, FileOnDisk) for file in session.files.values()):
        return []
    failures = [failure for run in session.runs[: before.cell + 1] for failure in run.failures]
    refused = [failure for failure in failures if failure.kind == "PermissionError"]
    return [obstacle for failure in refused for obstacle in failure.obstacles]


def _is_relevant(
    obstacle: Obstacle, session: Session, notebook: SubmittedNotebook, question: Question
) -> bool:
    if obstacle.kind == "other-file":
        return not seems_the_same_data(notebook, session.runs)
    return obstacle.kind != "chart" or question.exercise.kind is Kind.PLOT


def _worded(obstacle: Obstacle, own_lines: Collection[str], session: Session) -> Message:
    """In our words and the student's own: a worker's are not trusted."""
    if obstacle.kind in GENERAL_OBSTACLES:
        cause = say(f"obstacle.{obstacle.kind}")
    elif obstacle.kind in VERSION_OBSTACLES and obstacle.library in BASE:
        library = BASE[obstacle.library]
        version = session.launcher.environment.version(library)
        cause = say(f"obstacle.{obstacle.kind}", library=f"{library} {version}")
    else:
        return ()
    if obstacle.line and any(line[:200] == obstacle.line for line in own_lines):
        return joined(cause, say("obstacle.line", line=as_code(obstacle.line)))
    return cause


def _failure_only_here(
    session: Session, notebook: SubmittedNotebook, places: Collection[Place]
) -> Message:
    """Why one of these statements may have failed for us and not for the student; or nothing."""
    for place in places:
        failures, saved = session.runs[place.cell].failures, notebook.saved(place.cell)
        number = session.graph.statements[place].failure
        if not 0 <= number < len(failures) or failures[number].missing:
            continue
        is_newer_syntax = failures[number].text.startswith("f-string")  # Python 3.12 allows more
        is_own_error = failures[number].kind in STUDENTS_OWN_ERRORS and not is_newer_syntax
        if saved.ran_cleanly and not is_own_error:
            return say("obstacle.ran-there")
        if failures[number].kind == "FileNotFoundError" and not saved.has_failed:
            return say("obstacle.missing-file")
    return ()


def _unreadable_value(question: Question, judged: Judged) -> Message:
    for part in opaque_parts(list(judged.outcomes)):
        if part.kind == "TooBig" and question.exercise.kind is Kind.VARIABLE:
            return say("obstacle.too-big")
        if part.library not in KNOWN_LIBRARIES:
            return say("obstacle.unreadable")
    return ()
