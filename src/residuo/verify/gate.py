"""Releasing only what verifies."""

from ..course.assignment import find_dataset, load_assignment
from ..course.folder import Course
from ..errors import UsageError
from ..intake.data import describe
from ..judge.examiner import Examiner
from ..release.bundle import write_release
from ..run.launcher import Launcher
from .proof import is_proven, verify


def release(course: Course, name: str, launcher: Launcher, jobs: int) -> tuple[list[str], bool]:
    """What to tell the instructor, and whether the assignment was released."""
    try:
        assignment = load_assignment(course, name)
        faults = (
            () if is_proven(course, assignment) else verify(course, name, launcher, jobs).faults
        )
    except UsageError as error:
        faults = (str(error),)
    if faults:
        return [f"{name} was not released, because it does not verify:", *faults], False
    lines = [f"Released {write_release(course, Examiner(course, assignment))}"]
    datasets = (find_dataset(assignment.code, file.partition(".")[0]) for file in assignment.files)
    return lines + [describe(dataset) for dataset in datasets if dataset], True
