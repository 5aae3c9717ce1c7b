"""The faults of a release that gives an answer away, each with its file and its exercise."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from ....authoring import Exercise
from ....authoring.exercises import Kind
from ....contents import Content, FileOnDisk, size_of, start_of
from ....judge.notebook_grader import NotebookGrader
from ....messages.staff import translate
from ....sandbox.environment import OWN
from ...files import SELF_CHECK_FILE, release_files
from ...selfcheck import engine_files
from .choices import files_with_choice
from .solutions import SolutionSearch
from .unpacking import unpack
from .untagged import untagged_faults, untagged_remarks
from .values import ValueSearch

MAX_OF_LARGE_FILES = 40_000_000  # bytes that are searched of them all


class ReleaseSearch:
    """Searches the very files that releasing would write."""

    def __init__(self, notebook_grader: NotebookGrader) -> None:
        self.notebook_grader = notebook_grader
        self.assignment = notebook_grader.assignment
        engine, searched = engine_files(), _searched_parts(release_files(notebook_grader))
        self.release = {file: unpack(file, part, ignored=engine) for file, part in searched.items()}

    def faults(self) -> Iterator[str]:
        for file, contents in self.release.items():
            if contents.has_unread_parquet:
                advice = translate("leak.install", command=OWN.install_command(["pyarrow"]))
                yield translate(
                    "leak.unread", place=self.assignment.place, file=file, advice=advice
                )
        yield from untagged_faults(self.notebook_grader)
        solutions = SolutionSearch(self.assignment, self.release)
        for exercise in self.assignment.exercises:
            files = list(solutions.files_with(exercise))
            if exercise.kind is Kind.CHOICE:
                key = self.notebook_grader.key(exercise)
                files += files_with_choice(exercise, key, self.release)
            for file in dict.fromkeys(files):
                fault = translate("leak.solution", id=exercise.id, file=file)
                yield f"{exercise.origin}: {fault}"
        for exercise, file in self._values_given:
            if not self._may_be_meant(exercise, file):
                fault = translate("leak.answer", id=exercise.id, file=file)
                yield f"{exercise.origin}: {fault}. {_advice(file)}"

    def remarks(self) -> Iterator[str]:
        yield from untagged_remarks(self.notebook_grader)
        for exercise, file in self._values_given:
            if self._may_be_meant(exercise, file):
                yield f"{exercise.origin}: {translate('files.shows_answer', file=file)}"

    @cached_property
    def _values_given(self) -> list[tuple[Exercise, str]]:
        """Each exercise whose answer has a value, with each file that holds it."""
        exercises = [each for each in self.assignment.exercises if _has_value(each)]
        if not exercises:
            return []
        values = ValueSearch(self.notebook_grader, self.release)
        return [(exercise, file) for exercise in exercises for file in values.files_with(exercise)]

    def _may_be_meant(self, exercise: Exercise, file: str) -> bool:
        """A homework that was not written for us often has expected outputs, or public tests."""
        notebook = self.assignment.solution_notebook
        tags = [cell.tag for cell in notebook.cells if cell.tag] if notebook else []
        was_found = any(tag.id == exercise.id and tag.any_name for tag in tags)
        return was_found and file.endswith((".ipynb", ".py"))


def _has_value(exercise: Exercise) -> bool:
    return exercise.kind is Kind.VARIABLE or (exercise.kind is Kind.RESULT and not exercise.manual)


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
        return translate("leak.in_notebook")
    if file == SELF_CHECK_FILE:
        return translate("leak.in_examples")
    return translate("leak.in_file")
