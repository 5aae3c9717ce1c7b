"""Teachers' notebooks from outside the project, each with simulated students' labelled answers."""

import json
import os
from pathlib import Path

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.notebooks import notebook, reference_answers
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from residuo.release.adopting import adopt
from tests.simulated import write

FILE = os.environ.get("RESIDUO_SOLVED_CASES")
CASES = json.loads(Path(FILE).read_text(encoding="utf-8")) if FILE else []


def adopted(case, folder, launcher):
    cells = [
        cell("markdown" if text.startswith("md:") else "code", text.removeprefix("md:"), f"c{n}")
        for n, text in enumerate(case["cells"])
    ]
    for name, content in {**case["files"], "solved.ipynb": as_bytes(wrapped(cells))}.items():
        write(folder / "home" / name, content)
    course = make_course(folder / "course", "en", seed=7, names=[])
    adoption = adopt(course, "hw", folder / "home" / "solved.ipynb", launcher, jobs=1)
    assert not adoption.proof.faults
    course = course.open(course.root)
    return NotebookGrader(course, load_assignment(course, "hw"))


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_answer_gets_its_label(case, tmp_path, launcher):
    grader = adopted(case, tmp_path, launcher)
    release = "\n".join(made["source"] for made in notebook(grader.assignment)["cells"])
    assert all(text in release for text in case.get("shown", ()))
    assert not any(text in release for text in case.get("secret", ()))
    for student in case["students"]:
        answers = reference_answers(grader.assignment) | student["answers"]
        work = as_bytes(notebook(grader.assignment, answers))
        verdicts = {v.id: v for v in grader.grade(launcher, work, pictures=False).exercises}
        for id, label in student["labels"].items():
            verdict = verdicts[id]
            assert verdict.score is not None, (student, verdict.message)
            is_right = verdict.score == verdict.max_score
            assert is_right == (label == "right"), (student, verdict.message)
