"""Putting a version of an assignment in force, which only releasing or regrading it does."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ..course.folder import Course
from ..errors import UsageError
from ..judge.fingerprint import grader_digest
from ..marking.rubrics import adopt_rubrics
from ..messages.staff import translate
from ..store.facts import Grader
from ..store.records import AssignmentRecords
from ..sync.mirror import declare_cells
from ..term import Term
from .queue import grader_of
from .snapshots import restored_course, take_snapshot

if TYPE_CHECKING:
    from ..judge.autograder import Autograder


def declare(term: Term, records: AssignmentRecords, autograder: "Autograder") -> None:
    """From here on, no result under another grader is current."""
    grader = grader_of(autograder)
    if records.grader and records.grader.snapshot and _is_same(records.grader, grader):
        return
    grader.snapshot = take_snapshot(term, records.name, autograder.reach)
    declare_cells(term, records, grader)
    term.store.reserve()
    records.refresh()
    for exercise in adopt_rubrics(records, grader):
        term.tell(translate("rubric.kept", exercise=exercise))
    records.add(grader)
    term.store.commit()


def has_changed(course: Course, records: AssignmentRecords) -> bool:
    """Whether the assignment on disk differs from the one in force, or cannot be read."""
    if not records.grader:
        return False
    with suppress(UsageError):
        return records.grader.digest != grader_digest(course, records.name, records.grader.inputs)
    return True


def complete_grader(term: Term, records: AssignmentRecords) -> None:
    """Earlier formats kept no snapshot, and format 2 no guides. Unchanged files can supply them."""
    if records.grader and not records.grader.snapshot and not has_changed(term.course, records):
        _declare_from_disk(term, records)


def autograder_in_force(term: Term, records: AssignmentRecords) -> "Autograder":
    """The assignment as it was last released or regraded; the first time, as it is on disk."""
    from ..judge.autograder import open_autograder

    if not records.grader:
        return _declare_from_disk(term, records)
    complete_grader(term, records)
    return open_autograder(restored_course(term, records.grader), records.name)


def _declare_from_disk(term: Term, records: AssignmentRecords) -> "Autograder":
    from ..judge.autograder import open_autograder

    autograder = open_autograder(term.course, records.name)
    declare(term, records, autograder)
    return autograder


def _is_same(old: Grader, new: Grader) -> bool:
    return (old.digest, old.blank, old.guides) == (new.digest, new.blank, new.guides)
