from concurrent.futures import ThreadPoolExecutor

import pytest

from residuo.judge.results import Cell, Example, State, Status
from residuo.pages.feedback import render_feedback
from residuo.store.scores import Score

from .reading import text
from .simulated import png, student_grade, verdict, words


def read(*work, language="en", **fields):
    return text(render_feedback(student_grade(*work, **fields), language))


def test_a_wrong_function_shows_its_hint_example_and_code():
    example = Example((("y", "[1, 2]"),), got="5", expected="2.5")
    wrong = verdict(Status.WRONG, message="Divide by `n`.", example=example, answer="def mse(): 5")
    html = render_feedback(student_grade(wrong, verdict(id="unscale")), "en")
    assert "Divide by <code>n</code>." in html
    assert '<span class="k">def</span>' in html
    for shown in ("Simulated 1", "4 of 8 points Your score", "[1, 2]", "Expected result2.5"):
        assert shown in text(html)


@pytest.mark.parametrize("language", ["es", "en"])
def test_every_status_has_words_of_its_own(language):
    pages = [render_feedback(student_grade(verdict(status)), language) for status in Status]
    labels = {page.split('class="status">')[1].partition("<")[0] for page in pages}
    assert len(labels) == len(Status)


@pytest.mark.parametrize("status", [Status.MANUAL, Status.GRADER_ERROR])
def test_the_score_is_provisional_while_an_answer_waits(status):
    page = read(verdict(), verdict(status, "essay"))
    assert "provisional" in page
    assert "One exercise, worth 4 points, is waiting" in page
    assert "– / 4" in page


def test_a_notebook_under_review_is_provisional_and_says_why():
    page = read(
        verdict(),
        verdict(Status.MANUAL),
        state=State.NEEDS_REVIEW,
        notes=("It looks like `cars`.",),
    )
    assert "provisional" in page
    assert "It looks like cars." in page


def test_an_unreadable_notebook_has_a_cause_and_no_score():
    page = read(verdict(Status.NOT_ATTEMPTED), state=State.UNREADABLE, notes=("It is a PDF.",))
    assert "It is a PDF." in page
    assert "0" not in page


def test_an_unreadable_notebook_can_be_graded_by_hand():
    assert "3 of 4" in read(Score(verdict(Status.WRONG), 3, True), state=State.UNREADABLE)


def test_the_late_penalty_is_worked_out():
    page = read(verdict(), days_late=2, late_share=0.125, language="es")
    assert "2 días de retraso" in page
    assert "el 12.5% de lo que obtuviste: 4 − 0.5 = 3.5" in page
    assert "3.5 de 4 puntos" in page


def test_a_score_given_by_hand_replaces_the_automatic_one():
    page = read(Score(verdict(Status.WRONG), 4, by_hand=True, comment="A fair convention."))
    assert "Correct 4 / 4" in page
    assert "in place of the automatic 0" in page
    assert "A fair convention." in page


def test_a_graded_written_answer_no_longer_says_that_it_waits():
    essay = verdict(Status.MANUAL, message="It waits.", written=True, answer="It is **steep**")
    html = render_feedback(student_grade(Score(essay, 3, by_hand=True)), "en")
    assert "<strong>steep</strong>" in html
    assert "wait" not in text(html).lower()


def test_written_answers_have_no_html_links_or_images():
    answer = "<p id=x>a</p> [b](b.html) <file:///d>"
    essay = verdict(written=True, answer=f"{answer} ![c](c.png)")
    html = render_feedback(student_grade(essay), "en")
    assert f"{answer} Missing picture" in text(html) and "<img" not in html


def test_formulas_and_emphasis_show_as_in_jupyter():
    answer = "$$\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}$$\n\n"
    answer += "\\begin{equation}\nx^2\n\\end{equation}\n\nb<sub>1</sub><br><b>left open"
    html = render_feedback(student_grade(verdict(written=True, answer=answer)), "en")
    assert html.count("<mtr>") == 2 and "<msup>" in html and "<sub>1</sub><br>" in html
    assert html.count("<b>") == html.count("</b>")


def test_every_figure_is_embedded_once():
    cells = (Cell("code", "a", images=(png(1),)), Cell("code", "b", images=(png(1), png(2))))
    work = student_grade(verdict(cell=0), verdict(id="again", cell=0), cells=cells)
    exercises, _, notebook = render_feedback(work, "en").partition("<details")
    assert (exercises.count(png(1)), notebook.count(png(1))) == (1, 0)
    assert (exercises.count(png(2)), notebook.count(png(2))) == (0, 1)


def test_the_notebook_numbers_code_cells_and_leaves_out_the_statements():
    cells = (
        Cell("markdown", "The statement", own=False),
        Cell("code", "first", own=False, output="printed"),
        Cell("markdown", "My remark"),
        Cell("code", "second", errors=(words("NameError"),)),
    )
    page = read(verdict(answer="second", cell=3), cells=cells)
    assert "Your code · cell 2" in page
    assert "cell 1 first printed" in page
    assert "My remark cell 2 · failed in our run second" in page
    assert "NameError" in page
    assert "The statement" not in page


def test_a_lone_surrogate_does_not_stop_the_page_from_being_saved():
    assert read(verdict(answer="'\ud800'"), cells=(Cell("code", "", output="\udfff"),)).encode()


def test_threads_get_the_same_pages():
    def page(i):
        work = verdict(answer=f"x = f'{i}'"), verdict(id="why", written=True, answer=f"*{i}*")
        return render_feedback(student_grade(*work), "es")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(page, range(20))) == [page(i) for i in range(20)]
