"""A written answer reaches the teacher whole."""

import json

import pytest

from residuo.course.cells import as_bytes, cell
from residuo.judge.autograder import grade_one, open_autograder
from residuo.judge.pictures import picture_name
from residuo.pages.feedback import render_feedback
from residuo.store.student_grades import StudentGrade
from tests.courses import by_id, said
from tests.pages.simulated import png
from tests.quiz import quiz_course, work

PASTED = "data:image/png;base64," + "A" * 60_000


def page(result):
    return render_feedback(StudentGrade.unrecorded("simulated", result), "en")


def test_text_after_a_pasted_picture_stays_and_so_does_the_picture(toy, grade_toy):
    result = grade_toy(toy(reason=f"Before. ![plot]({PASTED}) After."))
    verdict = by_id(result)["reason"]
    assert verdict.answer.endswith("After.") and verdict.pictures == (PASTED,)
    assert f'src="{PASTED}"' in page(result)
    assert "Missing picture" not in page(result)


def test_an_attachment_is_kept_if_it_is_a_picture(toy, grade_toy):
    def attach(_, cells):
        files = {
            "a.png": {"image/png": png()},
            "b": {"image/svg+xml": "AAAA"},
            "c": {"image/png": '"><b>'},
        }
        cells["reason"] |= {"source": "![a](attachment:a.png)", "attachments": files}

    verdict = by_id(grade_toy(toy.edited(attach)))["reason"]
    assert (verdict.status, verdict.pictures) == ("manual", (f"data:image/png;base64,{png()}",))


def test_a_text_that_is_cut_says_so(toy, grade_toy):
    assert "too long" in said(by_id(grade_toy(toy(reason="word " * 20_000)))["reason"].message)


def test_lines_that_the_statement_has_too_are_the_students(graded):
    essay = "My table:\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    essay += "$$y_i = \\beta_0 + \\beta_1 x_{i1} + \\dots + \\beta_p x_{ip} + \\varepsilon_i$$"
    result = graded("cars", libraries=essay)
    assert by_id(result)["libraries"].answer == essay
    assert "<table>" in page(result) and "<msub><mi>y</mi><mi>i</mi></msub>" in page(result)


def test_code_and_a_plot_under_the_question_are_part_of_the_answer(toy, grade_toy):
    def add(made, cells):
        made["cells"].insert(
            made["cells"].index(cells["reason"]) + 1, cell("code", "plt.plot(y)", "new")
        )

    found = by_id(grade_toy(toy.edited(add)))
    [figure] = found["reason"].pictures
    assert found["reason"].answer == (
        f"It goes up on the whole.\n\n```python\nplt.plot(y)\n```\n\n![]({picture_name(figure)})"
    )
    assert found["doubt"].pictures == ()


@pytest.mark.parametrize(
    "tex", [r"\text{<script>alert(1)</script>}", r"\href{javascript:x}{y}", r"\frac{<img src=x>"]
)
def test_a_formula_stays_a_formula(toy, grade_toy, tex):
    html = page(grade_toy(toy(reason=f"So ${tex}$.", scatter="pass")))
    assert not any(live in html for live in ("<script", 'href="javascript', "<img"))


def test_the_points_in_a_heading_may_change_without_making_it_an_answer(toy, grade_toy):
    def earlier(made, cells):
        cells["reason"]["source"] = "*Write your answer here.*"
        [heading] = (c for c in made["cells"] if "## Reason (2 points)" in c["source"])
        heading["source"] = heading["source"].replace("2 points", "1 point")

    assert by_id(grade_toy(toy.edited(earlier)))["reason"].status == "not_attempted"


def test_an_answer_may_be_nothing_but_a_line_of_the_statement(toy, grade_toy):
    verdict = by_id(grade_toy(toy(reason="Plot `y` against `x`.")))["reason"]
    assert (verdict.status, verdict.answer) == ("manual", "Plot `y` against `x`.")


def test_drawing_it_drops_no_words(toy, grade_toy):
    essay = "$R^2 = 90% > 7$\n\n| a | b |\n|---|---|\n| P>|t| | significant |\n| 1 | 2 |\n\nEnd."
    html = page(grade_toy(toy(reason=essay)))
    assert all(part in html for part in ("<mn>7</mn>", "significant</td>", "<td>2</td>", "<p>End."))


def test_the_cell_that_hands_it_in_is_no_part_of_the_last_answer(tmp_path, launcher):
    course = quiz_course(tmp_path)
    made = json.loads(work(course))
    made["cells"].append(
        cell("code", 'from selfcheck import hand_in\nhand_in("mine.ipynb")', "new")
    )
    result = grade_one(open_autograder(course, "quiz"), launcher, {"": as_bytes(made)})
    assert (by_id(result)["why"].answer, result.notes) == ("Because of the mean.", ())
