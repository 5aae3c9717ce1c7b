"""`residuo new --from`, from the guide's example to a graded class."""

import json
import re
import shlex

import pytest

from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.scaffold import make_course
from tests.courses import REPOSITORY, filled_notebook, hand_in
from tests.simulated import write
from tests.teacher import Teacher

GUIDE = (REPOSITORY / "docs" / "reference" / "authoring.md").read_text(encoding="utf-8")


def listings(heading):
    section = GUIDE.partition(f"## {heading}\n")[2].partition("\n### An exercise over")[0]
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", section)


def save(folder, old="", new=""):
    (_, table), *cells = listings("A whole example")
    write(folder / "seedlings.csv", table)
    kinds = {"python": "code", "markdown": "markdown"}
    made = [cell(kinds[k], text.replace(old, new), f"c{n}") for n, (k, text) in enumerate(cells)]
    return write(folder / "seedlings.ipynb", as_bytes(wrapped(made)))


@pytest.fixture
def teacher(tmp_path, launcher):
    teacher = Teacher(make_course(tmp_path / "course", "en", seed=7, names=[]), launcher)
    teacher("new", "seedlings", "--from", save(tmp_path), status=0)
    return teacher


def scores(teacher, **answers):
    work = filled_notebook(teacher.course, "seedlings", answers=answers)
    done = teacher("check", "seedlings", write(teacher.home / "ana.ipynb", work), "--json")
    return {e["id"]: (e["score"], e["mistake"]) for e in done.items["ana"]["exercises"]}


@pytest.mark.slow
def test_her_additions_outlast_an_edit_and_a_faulty_edit_changes_nothing(teacher):
    [(_, additions)] = listings("Hints, mistakes and checks")
    write(teacher.root / "graders" / "seedlings.py", additions)
    edited = save(teacher.home, "cleaning points=2", "cleaning points=4")
    teacher("new", "seedlings", "--from", edited, status=0)
    own_rmse = "from sklearn.metrics import root_mean_squared_error as r\n"
    found = scores(
        teacher, cleaning="clean = raw.fillna(0)", rmse=f"{own_rmse}rmse = lambda e: r(e, 0 * e)"
    )
    assert found == {
        "cleaning": (2, "filled-in"),
        "line": (3, None),
        "picture": (2, None),
        "rmse": (0, "ruled-out"),
        "meaning": (None, None),
    }
    faulty = save(teacher.home, "rmse(model.resid)", "rmse(model.errors)")
    done = teacher("new", "seedlings", "--from", faulty, status=1)
    assert f"{faulty}, cell 11: run from the top, it stops" in done.out
    assert scores(teacher)["cleaning"] == (4, None)


@pytest.mark.slow
def test_the_advice_after_her_file_changes_works(teacher):
    teacher("release", status=0)
    released = json.loads((teacher.root / "release/seedlings/seedlings.ipynb").read_bytes())
    assert "dropna" not in str(released)
    hand_in(teacher.course, "ana", "seedlings", filled_notebook(teacher.course, "seedlings"))
    other = (teacher.home / "seedlings.csv").read_text().replace("4.1", "4.4")
    other = other.replace(",", ";").replace(".", ",")
    done = teacher("data", "seedlings", write(teacher.home / "new.csv", other), status=0)
    assert "residuo release seedlings" in done.out
    assert b"a,2,4.4\n" in (teacher.root / "assignments/seedlings/seedlings.csv").read_bytes()
    advice = re.search("`residuo (data .*?)`", teacher.refused("grade", "seedlings"))[1]
    teacher(*shlex.split(advice), status=0)
    assert teacher("grade", "seedlings", "--json").items["ana"]["score"] == 8


@pytest.mark.slow
def test_a_path_that_code_fills_in_brings_only_what_is_read(tmp_path, launcher):
    teacher = Teacher(make_course(tmp_path / "course", "en", seed=7, names=[]), launcher)
    write(tmp_path / "class-grades.csv", "name,grade\n")
    notebook = save(tmp_path, '"seedlings.csv"', "f\"{'seed' + 'lings'}.csv\"")
    teacher("new", "seedlings", "--from", notebook, status=0)
    assert [file.name for file in teacher.root.glob("assignments/*/*.csv")] == ["seedlings.csv"]


@pytest.mark.slow
def test_both_ways_to_replace_her_data_warn_of_a_row_of_totals(teacher):
    original = (teacher.home / "seedlings.csv").read_text()
    table = write(teacher.home / "seedlings.csv", f"{original}Total,99,99\n")
    assert "row of totals" in teacher("data", "seedlings", table, status=0).err
    write(teacher.root / "assignments" / "seedlings" / "seedlings.csv", original)
    assert "row of totals" in teacher("new", "seedlings", "--from", table.with_suffix(".ipynb")).err
