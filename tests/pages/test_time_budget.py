"""A page's formatting has a bounded cost, whatever a notebook holds."""

import time

import pytest

from residuo.judge.results import Cell
from residuo.pages import time_budget
from residuo.pages.feedback import render_feedback
from residuo.pages.markup import prose
from residuo.server.formatting import formatting_process

from .simulated import student_grade, verdict

SLOW_TEXTS = {
    "formulas": "".join(rf"$\frac{{x_{{{number}}}}}{{n}}$ " for number in range(800)),
    "unclosed formulas": "$$a\n\n" * 3900,
    "nested quotations": ">" * 50 + "a\n" * 9000,
}


def page_with(texts):
    cells = tuple(Cell("markdown", text, own=True) for text in texts)
    return render_feedback(student_grade(verdict(), cells=cells), "en")


@pytest.mark.parametrize("text", SLOW_TEXTS.values(), ids=SLOW_TEXTS)
def test_a_heavy_notebook_is_shown_whole_within_the_budget(text, monkeypatch):
    page_with(["$x$"])  # the templates and the converter are loaded only once
    monkeypatch.setattr(time_budget, "PAGE_SECONDS", 0.05)
    start = time.thread_time()
    html = page_with(f"{text}\n\n<script>end {number}." for number in range(60))
    assert time.thread_time() - start < 1
    assert all(f"&lt;script&gt;end {number}." in html for number in range(60))


def test_each_page_and_each_lone_text_has_a_budget_of_its_own(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time_budget, "PAGE_SECONDS", 0)
        assert "$y^2$" in page_with(["$y^2$"])
    assert "<msup>" in page_with(["$y^2$"])
    assert "<msup>" in prose("$y^2$")


def test_another_process_formats_what_this_one_has_no_time_for(monkeypatch):
    monkeypatch.setattr(time_budget, "LOCAL_SECONDS", 0)
    with formatting_process() as elsewhere, time_budget.shared_budget(elsewhere):
        assert "<msup>" in prose("$y^2$")
    with time_budget.shared_budget(elsewhere):  # it has ended, and the text is still shown
        assert "$y^2$" in prose("$y^2$")
