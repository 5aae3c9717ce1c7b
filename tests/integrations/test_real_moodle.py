"""Downloads and worksheets that a real Moodle 4.4 wrote, for five simulated students."""

from zipfile import ZipFile

import pytest

from residuo.course.folder import Course
from tests.simulated import rows_of, write
from tests.teacher import Teacher

SETTINGS = """c = get_config()
c.Residuo.timezone = "America/Mexico_City"
c.Residuo.due = {"five": "2026-12-15 23:59"}
c.Residuo.late_penalty_per_day = 0.1
"""
GRADER = """from reference import five
from residuo.authoring import function
def some(rng):
    yield rng.normal()
"""
RIGHT = {"plain": [2, 4, 6, 6.4, 10], "team": [2, 2, 6, 6, 10], "drafts": [None, 4, None, 8, None]}


@pytest.fixture
def teacher(tmp_path, launcher):
    root, each = tmp_path / "course", range(5)
    exercises = (f'f{i} = function("f{i}", five.f{i}, points=1)\nf{i}.inputs(some)\n' for i in each)
    write(root / "nbgrader_config.py", SETTINGS)
    write(
        root / "assignments/five.md", "".join(f'```python exercise="f{i}"\n```\n\n' for i in each)
    )
    write(
        root / "reference/five.py", "".join(f"def f{i}(x):\n    return x + {i + 1}\n" for i in each)
    )
    write(root / "graders/five.py", GRADER + "".join(exercises))
    return Teacher(Course.open(root), launcher)


@pytest.mark.parametrize("way", ["times", "into alone", "roster first"])
@pytest.mark.parametrize(
    ("download", "sheet"),
    [
        ("plain", "plain-en"),
        ("plain", "plain-es"),
        ("plain-nofolders", "plain-graded-es"),
        ("plain", "plain-pasted-text-en"),
        ("team", "team-en"),
        ("drafts", "drafts-en"),
        ("drafts", "drafts-es"),
    ],
)
@pytest.mark.slow
def test_each_download_gives_the_right_grades(teacher, moodle_files, download, sheet, way):
    sheet = moodle_files / f"{sheet}.csv"
    if way == "roster first":
        teacher("roster", sheet)
    times = ["--times", sheet] * (way == "times")
    teacher("grade", "five", moodle_files / f"{download}.zip", *times)
    grades, _ = teacher.fill(sheet, assignment="five")
    read = [float(grade.replace(",", ".")) if grade else None for grade in grades]
    assert read == RIGHT[download.partition("-")[0]]
    assert len(teacher.table("five")) == 5


def test_a_spanish_regrade_has_dates_that_moodle_reads(teacher, moodle_files):
    teacher("grade", "five", moodle_files / "plain.zip")
    _, said = teacher.fill(moodle_files / "plain-graded-es.csv", assignment="five")
    assert {row[-2] for row in rows_of(teacher.home / "filled.csv")[1:]} == {"2026-12-31 13:42"}
    assert "worksheet to Moodle first" in said


def test_a_groups_feedback_goes_under_the_groups_number(teacher, moodle_files):
    teacher("grade", "five", moodle_files / "team.zip", "--times", moodle_files / "team-en.csv")
    teacher("export", "five", "-o", "../feedback.zip")
    numbered = [
        name for name in ZipFile(teacher.home / "feedback.zip").namelist() if "_assign" in name
    ]
    assert sorted(name.partition("_assign")[0] for name in numbered) == ["Equipo B_2", "Equipo1_1"]
