"""Releasing only what verifies."""

from ...course.assignment import find_dataset
from ...course.bundled import is_as_shipped
from ...course.data import describe
from ...errors import Faults, UsageError
from ...judge.paper import SuitePaper
from ...messages.staff import told
from ...sandbox.launcher import Launcher
from ..term import Term
from ..verify.proof import is_proven, verify
from .bundle import write_release


def release(term: Term, name: str, launcher: Launcher, jobs: int) -> tuple[list[str], bool]:
    """What to tell the instructor, and whether the assignment was released."""
    try:
        course, paper = term.course, SuitePaper(term.course, name)
        assignment = paper.assignment
        code = [path for path in assignment.inputs if path.endswith(".py")]
        # Our own tests have proved the follow-through of what is just as we ship it.
        brief = not assignment.uncut and is_as_shipped(course.root, [assignment.place, *code])
        faults: tuple[str, ...] = ()
        if not is_proven(course, assignment):
            faults = verify(course, name, launcher, jobs, brief=brief).faults
    except UsageError as error:
        faults = error.faults if isinstance(error, Faults) else (str(error),)
    if faults:
        return [told("release.refused", name=name), *faults], False
    lines = [told("release.done", path=write_release(term, paper))]
    listed = () if assignment.sheet else assignment.files
    datasets = (find_dataset(assignment.code, file.partition(".")[0]) for file in listed)
    return lines + [describe(dataset) for dataset in datasets if dataset], True
