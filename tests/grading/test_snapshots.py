import shutil

from residuo.grading.declaring import autograder_in_force, declare
from residuo.judge.autograder import open_autograder
from residuo.sync.opening import current, open_term
from tests.classic.homework import NAME, doubling, make_course
from tests.quiz import edit, quiz_course
from tests.simulated import write

SETTINGS = """\
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.ignore.append("*.bak")
c.ClearSolutions.code_stub.update({"python": "# here"})
c.Autograde.Execute.timeout = None
c.Autograde.exclude_overwriting = {"%s": ["own.py"]}
c.IncludeHeaderFooter.header = "top.ipynb"
"""


def test_an_nbgrader_assignment_is_restored_with_its_files_and_settings(tmp_path):
    course = make_course(tmp_path, doubling(), settings=SETTINGS % NAME)
    cell = '{"cell_type": "markdown", "source": "Your name?", "metadata": {}}'
    write(course.root / "top.ipynb", f'{{"cells": [{cell}]}}')
    for file in "own.py", "data/sample.csv", "notes.bak":
        write(course.stage("source") / NAME / file, "1")
    original = open_autograder(course, NAME)
    with open_term(course) as term:
        records = current(term, NAME)
        declare(term, records, original)
        shutil.rmtree(course.stage("source"))
        restored = autograder_in_force(term, records)
    assert (restored.digest, restored.support) == (original.digest, {"data/sample.csv": b"1"})


def test_a_file_that_a_suite_opens_elsewhere_in_the_course_is_kept(tmp_path):
    write(tmp_path / "extra" / "points.txt", "5")
    reading = 'int((Path(__file__).parents[1] / "extra/points.txt").read_text())'
    course = edit(quiz_course(tmp_path), "graders/quiz.py", "points=2", f"points={reading}")
    edit(course, "graders/quiz.py", "from reference", "from pathlib import Path\nfrom reference")
    with open_term(course) as term:
        records = current(term, "quiz")
        declare(term, records, open_autograder(course, "quiz"))
        write(tmp_path / "extra" / "points.txt", "50")
        assert autograder_in_force(term, records).blank.max_score == 4 + 5 + 4
