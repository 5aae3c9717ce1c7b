"""The faults of a release that gives an answer away, each with its file and its exercise."""

from collections.abc import Iterator, Mapping

from ....authoring.exercises import Kind
from ....contents import Content, FileOnDisk, size_of, start_of
from ....judge.notebook_grader import NotebookGrader
from ...files import SELF_CHECK_FILE, release_files
from ...selfcheck import engine_files
from .choices import files_with_choice
from .solutions import SolutionSearch
from .unpacking import unpack
from .values import ValueSearch

MAX_OF_LARGE_FILES = 40_000_000  # bytes that are searched of them all


def leak_faults(notebook_grader: NotebookGrader) -> Iterator[str]:
    """Searches the very files that releasing would write."""
    assignment, engine = notebook_grader.assignment, engine_files()
    searched = _searched_parts(release_files(notebook_grader))
    release = {file: unpack(file, content, ignored=engine) for file, content in searched.items()}
    for file, contents in release.items():
        if contents.has_unread_parquet:
            yield f"{assignment.place}: {file} cannot be searched for answers. Install pyarrow"
    solutions = SolutionSearch(assignment, release)
    for exercise in assignment.exercises:
        files = list(solutions.files_with(exercise))
        if exercise.kind is Kind.CHOICE:
            files += files_with_choice(exercise, notebook_grader.key(exercise), release)
        for file in dict.fromkeys(files):
            yield f"{exercise.origin}: the release holds the solution of {exercise.id}, in {file}"
    if variables := [each for each in assignment.judged_parts if each.kind is Kind.VARIABLE]:
        values = ValueSearch(notebook_grader, release)
        for exercise in variables:
            for file in values.files_with(exercise):
                fault = f"the release gives away the answer to {exercise.id}, in {file}"
                yield f"{exercise.origin}: {fault}. {_advice(file)}"


def _searched_parts(files: Mapping[str, Content]) -> dict[str, bytes]:
    """Each file whole, but only the first lines of those that are too large to hold in memory."""
    large = [name for name, content in files.items() if isinstance(content, FileOnDisk)]
    parts = {}
    for name, content in files.items():
        if isinstance(content, bytes):
            parts[name] = content
        else:
            start = start_of(content, MAX_OF_LARGE_FILES // len(large))
            is_whole = len(start) == size_of(content)
            parts[name] = start if is_whole else start.rpartition(b"\n")[0]
    return parts


def _advice(file: str) -> str:
    if file.endswith(".ipynb"):
        return "Take its figures out or, if students are to copy them, make the exercise `typed`"
    if file == SELF_CHECK_FILE:
        return "Some function's public examples hold its values, so give that function other inputs"
    return "Take its values out of that file"
