"""Assignments that a person grades wholly, from `new` to `export`."""

import json
import zipfile
from unittest.mock import Mock

import pytest

from residuo.judge.projects import autograder
from residuo.submissions import files
from tests.projects.simulated import DATA, code, notebook_of, printed, project
from tests.simulated import moodle, write, zipped


def markdown(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


@pytest.mark.slow
def test_a_project_runs_with_its_own_data_however_it_comes(teacher):
    cells = markdown("# Final study\nUse your data."), code("open('given.csv')")
    write(teacher.home / "given.csv", "x\n")
    brief = write(teacher.home / "brief.ipynb", notebook_of(*cells))
    teacher("new", "final", "--project", "--from", brief, "--points", 20, status=0)
    teacher("verify", "final", status=0)
    teacher("release", "final", status=0)
    with zipfile.ZipFile(teacher.root / "release" / "final.zip") as release:
        assert sorted(release.namelist()) == [
            "final/final.ipynb",
            "final/given.csv",
            "final/selfcheck.pyz",
        ]
    nested = {"p/code/mine.ipynb": project("../data"), "p/data/d.csv": DATA}
    write(teacher.course.work("submitted", "cai", "final") / "all.zip", zipped(nested))
    download = {
        moodle("Ana Paz", 1, "all.zip"): zipped(nested),
        moodle("Bea Luz", 2, "mine.ipynb"): project("."),
        moodle("Bea Luz", 2, "data.zip"): zipped({"d.csv": DATA}),
        moodle("Dan Sol", 3, "mine.ipynb"): project(),
    }
    teacher.download(download, assignment="final")
    ana, bea, cai, dan = sorted(teacher.grades(assignment="final"), key=str.lower)
    for student in ana, bea, cai:
        page = teacher.page(student, "final")
        assert "One cell failed in our run" in page
        assert "One cell differs" in page
    assert "3 cells failed in our run" in teacher.page(dan, "final")
    teacher("score", "final", ana, "project", 17, status=0)
    grades = teacher.grades(assignment="final")
    assert (grades[ana], grades[dan]) == (17, "project")
    assert teacher.in_nbgrader("final")[ana] == 17


def test_a_fault_of_ours_or_too_much_data_still_reaches_the_grader(teacher, monkeypatch):
    monkeypatch.setattr(autograder, "Session", Mock(side_effect=OSError("The disk is full.")))
    monkeypatch.setattr(files, "MAX_UNZIPPED_MB", 0)
    teacher("new", "final", "--project", status=0)
    folder = teacher.course.work("submitted", "ana", "final")
    write(folder / "mine.ipynb", project())
    write(folder / "d.csv", DATA)
    teacher("grade", "final")
    for text in "3 cells failed in our run", "Saved by Núñez", "ran without them", "<b>–</b> of":
        assert text in teacher.page("ana", "final")
    teacher("score", "final", "ana", "project", 7, status=0)
    write(folder / "d.csv", DATA + "9\n")
    teacher("grade", "final")
    assert teacher.grades(assignment="final") == {"ana": "project"}


def test_code_for_older_libraries_is_run_as_they_would_run_it(teacher):
    teacher("new", "final", "--project", status=0)
    source = "import pandas as pd\nprint(pd.DataFrame({'a': [1, 3], 'b': ['x', 'y']}).mean().a)"
    work = notebook_of(code(source, printed("2.0")))
    write(teacher.course.work("submitted", "ana", "final") / "mine.ipynb", work)
    teacher("grade", "final")
    assert "in our run" not in teacher.page("ana", "final")


def test_wrong_calls_write_nothing_and_no_exercise_leads_to_a_project(teacher):
    text = write(teacher.home / "brief.ipynb", notebook_of(markdown("Study some data.")))
    assert "above zero" in teacher.refused("new", "final", "--project", "--points", "nan")
    damaged = write(teacher.home / "damaged.ipynb", "{")
    assert "not a Jupyter" in teacher.refused("new", "final", "--project", "--from", damaged)
    assert "already exists" in teacher.refused("new", "quiz", "--project")
    done = teacher("new", "final", "--from", text, status=1)
    assert "--project" in done.out + done.err
    assert teacher.course.assignments == ["quiz"]
    teacher("new", "final", "--project", status=0)
    assert "is a project" in teacher.refused("new", "final", "--from", text)
    write(teacher.root / "assignments" / "empty.md", "# Nothing\n")
    write(teacher.root / "graders" / "empty.py", "")
    done = teacher("verify", "empty", status=1)
    assert "--project" in done.out + done.err


@pytest.mark.slow
def test_a_solved_notebook_may_have_only_exercises_for_a_person(teacher):
    cells = [
        markdown("# Essay\nExplain it."),
        markdown("<!-- exercise: why points=2 -->\nBecause."),
        markdown("Now compute."),
        code("# exercise: how manual points=3\nprint(1)"),
    ]
    solved = write(teacher.home / "solved.ipynb", notebook_of(*cells))
    teacher("new", "essay", "--from", solved, status=0)
    teacher("release", "essay", status=0)
    work = json.loads((teacher.root / "release" / "essay" / "essay.ipynb").read_text())
    for cell in work["cells"]:
        cell["source"] = {"why": "It is so.", "how-answer": "print(2)"}.get(
            cell["id"], cell["source"]
        )
    write(teacher.course.work("submitted", "ana", "essay") / "essay.ipynb", json.dumps(work))
    teacher("grade", "essay")
    teacher("score", "essay", "ana", "why", 2, status=0)
    teacher("score", "essay", "ana", "how", 1, status=0)
    assert teacher.grades(assignment="essay") == {"ana": 3}
