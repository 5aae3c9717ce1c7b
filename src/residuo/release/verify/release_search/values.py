"""Finding the files of a release that give away the value of a graded variable."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from ....authoring import Exercise
from ....authoring.exercises import Kind
from ....authoring.shown.parts import Need, parts_from
from ....course.keys import replace_cases
from ....course.notebooks import reference_answers
from ....judge.notebook_grader import NotebookGrader
from .columns import Column, columns_in, columns_of
from .matching import Numbers, Secret, is_irregular, is_rounding_of
from .unpacking import Contents

# A person rounds what they write, and quotes little. A program's examples are many and exact.
CHANCE_IF_WRITTEN, SEVERAL_IF_WRITTEN = 2e-3, 3
CHANCE_IF_STORED, SEVERAL_IF_STORED = 1e-4, 8
HEAD = 50  # values
NOT_DATA = (".py", ".ipynb", ".md")
# Code that may take a column of a table without giving its title.
BY_POSITION = re.compile(r"\biloc\b|\[\s*:\s*,|txt\(|\bnames *=|\.columns\b|\bcsv\.|\.T\b|\bmelt\(")


class ValueSearch:
    """Searches one release. The data that the exercises work on is what students are meant to have.

    So its numbers are no secret, and its files are searched only for a ready-made column.
    """

    def __init__(self, notebook_grader: NotebookGrader, release: Mapping[str, Contents]) -> None:
        self.notebook_grader, assignment = notebook_grader, notebook_grader.assignment
        solutions = reference_answers(assignment)
        code = [solutions[e.id] for e in assignment.exercises if e.kind is not Kind.WRITTEN]
        given_code = [block.source for block in assignment.blocks if block.kind == "code"]
        modules = [text for file in release if file.endswith(".py") for text in release[file].texts]
        self.code = "\n".join(given_code + modules + code)
        self.data = {file: release[file] for file in assignment.files if self._is_data(file)}
        results = self._public_results()
        self.others = {
            file: _Shown(release[file], results) for file in release if file not in self.data
        }
        given = list(self._given_variables())
        for contents in self.data.values():
            given += contents.stored + contents.written()
        for solution in code:  # a number that a solution spells out is one that its task states
            given += columns_in(solution)
        self.given = Numbers(given)

    def files_with(self, exercise: Exercise) -> Iterator[str]:
        """Those that give away the answer to an exercise, which is a variable or a result."""
        rights = self.notebook_grader.key(exercise).rights
        read = _columns_of_result if exercise.kind is Kind.RESULT else columns_of
        secret = Secret((column for [right] in rights for column in read(right)), self.given)
        for file, shown in self.others.items():
            # An answer that may be typed in is one that students can read off the handout.
            if shown.stores(secret) or (not exercise.typed and shown.writes(secret)):
                yield file
        for file, contents in self.data.items():
            if any(self._is_ready_made(column, contents, secret) for column in contents.stored):
                yield file

    def _is_data(self, file: str) -> bool:
        """Whether some code reads it, by its name, by one that it builds or by its folder."""
        path = PurePosixPath(file)
        is_named = re.search(rf"{re.escape(path.stem)}(\.\w|['\"])", self.code)
        may_be_named = re.search(rf"[*}}'\"]{re.escape(path.suffix)}['\"]", self.code)
        folder = re.escape(path.parent.name)
        is_in_named_folder = folder and re.search(rf"['\"/]{folder}/?['\"]", self.code)
        return path.suffix not in NOT_DATA and bool(is_named or may_be_named or is_in_named_folder)

    def _given_variables(self) -> Iterator[Column]:
        """What each solution starts from, but for the results of earlier ones."""
        solved: set[str] = set()
        for exercise in self.notebook_grader.assignment.judged_parts:
            if exercise.kind in (Kind.VARIABLE, Kind.PLOT):
                for name, value in self.notebook_grader.key(exercise).cases[0].items():
                    if name not in solved:
                        yield from columns_of(value)
            solved.update(exercise.names, exercise.cell.others if exercise.cell else ())

    def _public_results(self) -> np.ndarray:
        """The numbers that the public examples give, and were not given."""
        arguments: list[Column] = []
        results: list[Column] = []
        for exercise in self.notebook_grader.assignment.judged_parts:
            if exercise.kind is Kind.FUNCTION:
                key = self.notebook_grader.key(exercise)
                public = replace_cases(key, key.public)
                arguments += columns_of(public.cases)
                results += columns_of([public.rights, public.mistakes])
        return np.setdiff1d(Numbers(results).distinct, Numbers(arguments).distinct)

    def _is_ready_made(self, shown: Column, table: Contents, secret: Secret) -> bool:
        """Whether this column of the data is one of the answer, which does not come from it."""
        is_one_column = len(secret.numbers.columns) == 1  # a table may well keep the data's own
        for column in secret.numbers.columns:
            if not _start_alike(shown, column):
                continue
            is_copy = is_one_column and _are_same(shown, column)
            matches = is_copy or is_rounding_of(shown.values, column.values)
            if matches and is_irregular(column.values) and not self._is_taken(column, table):
                return True
        return False

    def _is_taken(self, column: Column, table: Contents) -> bool:
        """Whether a solution may simply have taken this column of its answer from the table."""
        for same in (each for each in table.stored if _are_same(each, column)):
            is_named = re.search(rf"(['\"]|\w\.){re.escape(same.title)}\b", self.code)
            is_only_column = len(table.stored) == 1
            if same.title in ("", column.title) or is_named or is_only_column:
                return True
            if BY_POSITION.search(self.code):
                return True
        return False


class _Shown:
    """The numbers in a file that is not the exercises' data."""

    def __init__(self, contents: Contents, results: np.ndarray) -> None:
        self.stored = Numbers(contents.stored)
        # Made-up counts have the same logarithms as real ones, which tells nothing of a column.
        self.not_results = Numbers([Column(np.setdiff1d(self.stored.distinct, results))])
        self.written = Numbers(contents.written())
        self.stated = Numbers(contents.stated())

    def stores(self, secret: Secret) -> bool:
        quotes = self.stored if secret.is_small else self.not_results
        is_quoted = secret.is_quoted_in(quotes, CHANCE_IF_STORED, SEVERAL_IF_STORED)
        return is_quoted or secret.has_run_in(self.stored) or secret.has_column_in(self.stored)

    def writes(self, secret: Secret) -> bool:
        quotes = self.stated if secret.is_small else self.written
        is_quoted = secret.is_quoted_in(quotes, CHANCE_IF_WRITTEN, SEVERAL_IF_WRITTEN)
        return is_quoted or secret.has_run_in(self.written) or secret.has_column_in(self.written)


def _columns_of_result(result: Any) -> Iterator[Column]:
    """Those of what a solution shows, without its working and its summaries of long tables."""
    for part in parts_from(result):
        if part.need in (Need.ASKED, Need.SHOWN) and not part.rows:
            yield from columns_of(pd.Series(part.values, name=part.name, dtype=object))


def _start_alike(one: Column, other: Column) -> bool:
    """A quick test, which nearly all pairs of columns fail."""
    if one.is_text or other.is_text or len(one.values) != len(other.values):
        return False
    first, second = one.values[:HEAD], other.values[:HEAD]
    return len(first) > 0 and np.abs(first - second).max() <= first.max() / 10


def _are_same(one: Column, other: Column) -> bool:
    is_as_long = len(one.values) == len(other.values)
    return is_as_long and np.allclose(one.values, other.values, rtol=1e-12, atol=0)
