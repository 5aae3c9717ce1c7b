"""Making courses and notebooks for tests, and running the command as a user does."""

import json
import linecache
import subprocess
import sys
import zlib
from pathlib import Path

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.folder import Course
from residuo.course.notebooks import answer, notebook, reference_answers
from residuo.grading.pool import local_pool
from residuo.grading.whole_class import grade_class
from residuo.judge.autograder import open_autograder
from residuo.messages import wording
from residuo.sync.opening import current, open_term

said = wording("en")
REPOSITORY = Path(__file__).resolve().parents[1]


def residuo(folder, *arguments, **options):
    command = [sys.executable, "-P", "-m", "residuo", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def grade_with(course, name, pool_for, **options):
    """What `residuo grade` does, on the pool that `pool_for` makes for the assignment."""
    autograder = open_autograder(course, name)
    with open_term(course) as term:
        return grade_class(term, current(term, name), autograder, pool_for(autograder), **options)


def grade(course, launcher, name="quiz", **options):
    return grade_with(
        course, name, lambda autograder: local_pool(autograder, launcher, 2), **options
    )


def by_student(done):
    """The output of a command that was given --json."""
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return {item["student"]: item for item in json.loads(done.stdout)}


def bare_notebook(*sources, **document):
    """Code cells with no metadata at all; a dict is taken as a whole cell."""
    cells = [
        source
        if isinstance(source, dict)
        else {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        for source in sources
    ]
    return as_bytes({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells} | document)


def filled_notebook(course, name, mistakes=None, answers=None):
    """The release with the reference's answers, but for `mistakes` (their ids) and `answers`."""
    assignment = load_assignment(course, name)
    wrong = {
        exercise.id: answer(assignment, exercise, exercise.mistakes[mistakes[exercise.id]].forms[0])
        for exercise in assignment.exercises
        if exercise.id in (mistakes or {})
    }
    return as_bytes(notebook(assignment, reference_answers(assignment) | wrong | (answers or {})))


def given(name, id):
    """What a bundled exercise starts from."""
    exercises = load_assignment(Course.open(REPOSITORY), name).exercises
    return next(exercise for exercise in exercises if exercise.id == id).given()


def hand_in(course, student, assignment, content, file=None):
    path = course.work("submitted", student, assignment) / (file or f"{assignment}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def by_id(result):
    return {verdict.id: verdict for verdict in result.exercises}


def lost(result):
    """The points lost in each automatic exercise that lost some."""
    automatic = (v for v in result.exercises if not v.written and v.score != v.max_score)
    return {verdict.id: round(verdict.max_score - verdict.score, 2) for verdict in automatic}


def run_as_cell(code, scope):
    """As Jupyter does, which keeps each cell's text for tracebacks."""
    name = f"<test cell {zlib.crc32(code.encode())}>"
    linecache.cache[name] = 0, None, code.splitlines(keepends=True), name
    exec(compile(code, name, "exec"), scope)
