"""nbgrader's settings that bear on scores are followed, or refused by name."""

import json
from datetime import datetime

import pytest
from nbgrader.api import Gradebook

from residuo.course.cells import as_bytes, wrapped
from residuo.errors import UsageError
from residuo.integrations.nbgrader.book import gradebook_url
from residuo.judge.autograder import open_autograder
from residuo.judge.results import Status
from tests.classic.homework import (
    NAME,
    RIGHT,
    WRONG,
    answer,
    check,
    copy,
    doubling,
    examine,
    grade,
    make_course,
    recorded,
    scores,
    submit,
    write,
)
from tests.courses import hand_in, residuo


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("c.AssignLatePenalties.plugin_class = 'late.Mine'", "AssignLatePenalties.plugin_class"),
        ("c.Autograde.autograde_preprocessors = ['mine.Run']", "autograde_preprocessors"),
        ("c.Autograde.sanitize_preprocessors.append('mine.Clean')", "sanitize_preprocessors"),
        ("c.GenerateAssignment.preprocessors = ['mine.Make']", "GenerateAssignment.preprocessors"),
        ("c.ExecutePreprocessor.timeout_func = lambda cell: 5", "timeout_func"),
        ("c.Execute.timeout = 'long'", "Execute.timeout"),
        ("c.IncludeHeaderFooter.header = 'lost.ipynb'", "lost.ipynb"),
        ("c.CourseDirectory.directory_structure = '{student_id}/{nbgrader_step}'", "structure"),
    ],
)
def test_a_setting_that_cannot_be_followed_is_refused(tmp_path, line, named):
    with pytest.raises(UsageError, match=named):
        open_autograder(make_course(tmp_path, doubling(), settings=line), NAME)


@pytest.mark.parametrize(
    ("cells", "line", "named"),
    [
        (doubling("### AUTOTEST double(2)"), "", "AUTOTEST"),
        (doubling("# MAKE double(2)"), "c.InstantiateTests.autotest_delimiter = 'MAKE'", "MAKE"),
        (doubling() + doubling(), "", "two cells with the id 'double'"),
        ([check("test", "pass", "many")], "", "'test' needs a number of points"),
    ],
)
def test_a_source_that_cannot_be_graded_is_refused(tmp_path, cells, line, named):
    with pytest.raises(UsageError, match=named):
        open_autograder(make_course(tmp_path, cells, settings=line), NAME)


def in_r(tmp_path):
    course = make_course(tmp_path, doubling())
    made = wrapped(doubling()) | {"metadata": {"kernelspec": {"name": "ir", "language": "R"}}}
    write(course.stage("source") / NAME / f"{NAME}.ipynb", json.dumps(made))
    return course


def test_another_language_is_refused(tmp_path):
    with pytest.raises(UsageError, match="a kernel of R, and Residuo runs only Python"):
        open_autograder(in_r(tmp_path), NAME)


@pytest.mark.slow
def test_a_refusal_is_one_line_and_records_nothing(tmp_path):
    submit(in_r(tmp_path), "ana")
    done = residuo(tmp_path, "grade", NAME)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert not (tmp_path / "gradebook.db").exists()


@pytest.mark.parametrize(
    ("line", "option", "seconds"),
    [
        ("", None, 30),
        ("c.ExecutePreprocessor.timeout = 120", None, 120),
        ("c.Execute.timeout = 90\nc.ExecutePreprocessor.timeout = 120", None, 90),
        ("c.Autograde.Execute.timeout = 45", None, 45),
        ("c.Execute.timeout = None", None, 3600),
        ("c.Execute.timeout = -1", None, 3600),
        ("c.Execute.timeout = 90\nc.Residuo.timeout = 10", None, 10),
        ("c.Execute.timeout = 90", 30, 30),
    ],
)
def test_whose_timeout_counts(tmp_path, line, option, seconds):
    course = make_course(tmp_path, doubling(), settings=line).with_timeout(option)
    assert open_autograder(course, NAME).timeout == seconds


@pytest.mark.slow
def test_nbgraders_timeout_is_applied_and_a_longer_one_regrades(tmp_path, launcher):
    course = make_course(tmp_path, doubling(), settings="c.Execute.timeout = 0.3")
    submit(course, "ana", {"double": "import time\ndouble = lambda x: time.sleep(1.5) or 2 * x"})
    assert grade(course, launcher).student_grades[0].result.exercises[0].status is Status.TIMEOUT
    course = make_course(tmp_path, doubling(), settings="c.Execute.timeout = 60")
    assert grade(course, launcher).student_grades[0].grade == 2


def test_folders_and_the_gradebook_are_where_the_settings_say(tmp_path, launcher):
    stages = "source", "release", "submitted", "autograded", "feedback"
    lines = [f"c.CourseDirectory.{stage}_directory = 'my-{stage}'" for stage in stages]
    lines.append(f"c.CourseDirectory.root = {str(tmp_path / 'root')!r}")
    lines.append(f"c.CourseDirectory.db_url = 'sqlite:///{tmp_path}/marks.db'")
    course = make_course(tmp_path, doubling(), settings="\n".join(lines))
    submit(course, "ana", {"double": RIGHT})
    grade(course, launcher)
    assert recorded(course) == {"ana": {"ps/test": 2}}
    for file in "my-autograded/ana/ps/ps.ipynb", "my-feedback/ana/ps/ps.html", "../marks.db":
        assert (tmp_path / "root" / file).is_file()


def test_the_gradebooks_due_date_and_the_zero_penalty(tmp_path, launcher):
    line = "c.LateSubmissionPlugin.penalty_method = 'zero'"
    course = make_course(tmp_path, doubling(), settings=line)
    for student, day in ("ana", 1), ("eva", 3):
        submit(course, student, {"double": RIGHT})
        hand_in(course, student, NAME, f"2027-03-0{day} 12:00:00 UTC".encode(), "timestamp.txt")
    grade(course, launcher)
    with Gradebook(gradebook_url(course), course.course_id) as book:
        book.update_or_create_assignment(NAME, duedate=datetime(2027, 3, 2))
    assert [student_grade.grade for student_grade in grade(course, launcher).student_grades] == [
        2,
        0,
    ]


def test_a_file_that_students_edit_is_never_taken_from_the_source(tmp_path, launcher):
    cells = [check("test", "from work import double\nassert double(3) == 6", 2)]
    line = "c.Autograde.exclude_overwriting = {'ps': ['work.py']}"
    course = make_course(tmp_path, cells, {"work.py": RIGHT}, line)
    for student, work in ("ana", RIGHT), ("eva", WRONG), ("luz", None):
        submit(course, student)
        if work:
            hand_in(course, student, NAME, work.encode(), "work.py")
    assert [student_grade.grade for student_grade in grade(course, launcher).student_grades] == [
        2,
        0,
        None,
    ]


def test_support_files_may_be_hidden_or_linked_but_not_ignored(tmp_path, launcher):
    listing = "import os\nassert {'.hidden', 'link.txt', 'key.py'} & set(os.listdir()) == "
    cells = [check("test", listing + "{'.hidden', 'link.txt'}")]
    files = {".hidden/test.py": "", "key.py": RIGHT}
    course = make_course(tmp_path, cells, files, "c.CourseDirectory.ignore.append('key.*')")
    (course.stage("source") / NAME / "link.txt").symlink_to(tmp_path / "nbgrader_config.py")
    assert scores(examine(course, launcher)) == [1]


def test_graded_cells_of_a_footer_count(tmp_path, launcher):
    line = "c.IncludeHeaderFooter.footer = 'footer.ipynb'"
    course = make_course(tmp_path, doubling(), settings=line)
    write(tmp_path / "footer.ipynb", as_bytes(wrapped([check("last", "assert double(0) == 0", 5)])))
    assert scores(examine(course, launcher, {"double": WRONG})) == [0, 5]


def test_the_courses_own_stubs_and_delimiters(tmp_path, launcher):
    settings = """\
c.ClearSolutions.code_stub = {"python": "pass  # TU TURNO"}
c.ClearSolutions.begin_solution_delimeter = "INICIO"
c.ClearSolutions.end_solution_delimeter = "FINAL"
c.ClearHiddenTests.begin_test_delimeter = "OCULTO"
c.ClearHiddenTests.end_test_delimeter = "VISIBLE"
"""
    cells = [
        answer("f", "def f():\n    # INICIO\n    return 77\n    # FINAL", 1),
        check("test", "# OCULTO\nassert f() == 77\n# VISIBLE"),
    ]
    course = make_course(tmp_path, cells, settings=settings)
    result = examine(course, launcher, {"f": "def f():\n    pass  # TU TURNO"})
    assert scores(result) == [0, 0]
    assert "77" not in repr(result)


def test_a_notebook_that_was_not_released_is_not_graded(tmp_path, launcher):
    course = make_course(tmp_path, {NAME: doubling(), "draft": doubling()})
    write(course.stage("release") / NAME / f"{NAME}.ipynb", copy(course))
    assert scores(examine(course, launcher, {"double": RIGHT})) == [2]
