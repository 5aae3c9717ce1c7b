"""Bonus exercises, from the handout to the LMS."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from residuo.course.cells import as_bytes
from residuo.course.notebooks import notebook
from residuo.integrations.class_lists import ClassList
from residuo.integrations.worksheets import fill_worksheet
from residuo.judge.results import State, Status
from residuo.pages.charts import pass_rates
from residuo.pages.feedback import render_feedback
from residuo.pages.report import render_report
from residuo.server.lti.comparing import Comparison
from residuo.store.scores import Score
from tests.courses import bare_notebook, by_id
from tests.quiz import BLANK, ON_TIME, edit, submit
from tests.simulated import ENGLISH, student_grade, write
from tests.solved.homework import Homework, course_with, document

SOLVED = """\
:# Sums
---
:## Explain
---
:<!-- exercise: why points=2 -->
Because.
---
:## More
---
# exercise: one points=3
one = 1 + 0
---
# exercise: many points=2 bonus
two, three, four, five = 1 + 1, 1 + 2, 1 + 3, 1 + 4
---
:## Go further
---
:<!-- exercise: further bonus -->
Why not.
"""
MOODLE = f"{ENGLISH}\nParticipant 1,Ana,a@example.edu,Submitted,,100.00,Yes,-,-,\n"
CANVAS = "Student,ID,Section,hw1 (1)\nPoints Possible,,,{}\nAna,1,A,\n"


def with_bonus(*scores, required=1):
    """Each exercise is worth 10 points, and all but the first few are bonuses."""
    found = student_grade("ana", *scores)
    verdicts = [replace(v, bonus=n >= required) for n, v in enumerate(found.result.exercises)]
    result = replace(found.result, exercises=tuple(verdicts))
    return replace(found, result=result, scores=tuple(Score(v, v.score) for v in verdicts))


@pytest.mark.slow
def test_a_notebook_says_which_are_bonuses_and_skipping_them_raises_no_doubt(tmp_path, launcher):
    homework = Homework(course_with(tmp_path / "course", SOLVED), launcher)
    sources = [cell["source"] for cell in notebook(homework.assignment)["cells"]]
    assert sum(source.startswith("*Bonus exercise") for source in sources) == 2
    assert {"## More (3 points)", "## Go further (1 point)"} <= set(sources)

    emptied = json.loads(homework.work(why="It is so, " * 9))
    emptied["cells"][-1]["source"] = ""
    grader = homework.notebook_grader
    result = grader.grade(launcher, as_bytes(emptied), pictures=False)
    assert (result.score, result.max_score) == (5, 5)
    assert by_id(result)["further"].status is Status.NOT_ATTEMPTED
    result = grader.grade(launcher, bare_notebook("one = 1 + 0"), pictures=False)
    assert (result.state, result.score) == (State.GRADED, 3)
    # The teacher's own handout has neither our ids nor the notes about bonuses.
    own = "\n---\n".join(
        [":# Sums", ":## Explain", ":So.", ":## More", "one = 1 + 0", ":## Go further"]
    )
    for answer, status in ("", Status.NOT_ATTEMPTED), ("\n---\n:Why not.", Status.MANUAL):
        result = grader.grade(launcher, as_bytes(document(own + answer)), pictures=False)
        assert by_id(result)["further"].status is status


def test_a_suites_bonus_reaches_the_page_the_export_and_nbgrader(teacher):
    edit(teacher.course, "graders/quiz.py", "points=2", "points=2, bonus=True")
    course = edit(teacher.course, "graders/quiz.py", "points=4, en", "points=4, bonus=True, en")
    submit(course, "ana", at=ON_TIME)
    submit(course, "eva", at=ON_TIME, why=BLANK, mean="# Skipped.")
    item = teacher("grade", "quiz", "--json").items["eva"]
    assert (item["score"], item["max_score"], item["waiting"]) == (4, 4, [])
    assert [each["bonus"] for each in item["exercises"]] == [False, True, True]
    assert "Every required exercise is right" in teacher.page("eva")
    assert teacher.page("eva").count("skipping it costs you nothing") == 2

    teacher.type_in_formgrader("ana", "why", 3)
    assert teacher.grades() == teacher.in_nbgrader() == {"ana": 9, "eva": 4}
    assert "includes 5 bonus points" in teacher.page("ana")
    with teacher.gradebook() as book:
        mirrored = book.find_submission("quiz", "ana")
        assert mirrored.max_score == 4 and not mirrored.needs_manual_grade


@pytest.mark.parametrize(
    ("sheet", "found", "written", "is_told"),
    [
        (MOODLE, with_bonus(6, 3), "90.00", False),
        (MOODLE, with_bonus(10, 3), "100.00", True),
        (MOODLE, with_bonus(4, required=0), "40.00", False),
        (CANVAS.format(100), with_bonus(10, 3), "130.00", False),
        (CANVAS.format("0.00"), with_bonus(4, required=0), "4.00", False),
    ],
)
def test_a_worksheet_takes_all_the_points_or_says_whose_it_cannot(
    tmp_path, sheet, found, written, is_told
):
    read = ClassList.read(write(tmp_path / "sheet.csv", sheet))
    row, column = len(read.table.rows) - 1, 4 if read.is_moodle else 3
    table, lines = fill_worksheet(read, column, {row: ("Ana", found)})
    assert table.cell(row, column) == written
    assert ["the grade is 130" in line for line in lines] == [True] * is_told


def test_an_lms_is_sent_the_bonus_and_is_found_out_if_it_cuts_it():
    def compared(found, held):
        line_item = SimpleNamespace(assignment="hw1", read_at=2, fault="", results={"u": held})
        account = SimpleNamespace(subject="u", confirmed=True)
        sent = SimpleNamespace(assignment="hw1", confirmed=True, score=13, maximum=10, tried=1)
        return Comparison(line_item, account, sent, found, is_published=True)

    assert compared(with_bonus(10, 3), held=1.3).state == "sent"
    assert compared(with_bonus(10, 3), held=1).cause == "capped"
    assert compared(with_bonus(4, required=0), held=None).wanted == (4, 10)


def test_pages_cope_with_nothing_but_a_bonus_and_rate_it_among_those_who_tried():
    tried, skipped = with_bonus(4, required=0), with_bonus(0, required=0)
    blank = replace(skipped.scores[0].verdict, status=Status.NOT_ATTEMPTED)
    skipped = replace(skipped, scores=(Score(blank, 0),))
    assert "<b>4</b> bonus points" in render_feedback(tried, "en")
    assert "Bonus" in render_report("Extra", [tried, skipped], "en")
    assert [bar.judged for bar in pass_rates([tried, skipped])] == [1]
