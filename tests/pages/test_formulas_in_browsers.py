"""Formulas are laid out alike in Firefox and Chromium."""

import json
import re

import pytest

from residuo.judge.results import Status
from residuo.pages.feedback import render_feedback

from .firefox import open_in_firefox
from .simulated import student_grade, verdict

pytestmark = pytest.mark.slow

ANSWER = r"""$$\frac{1}{2} + \hat\beta + \sum_{3}^{4} x$$
$$\begin{pmatrix} 5 \\ 6 \\ 7 \end{pmatrix}$$
\begin{align} 8 &= 9 \\ 1000 &= 2000 + x \end{align}"""
# The box of each number and sign, by its text.
MEASURE = """JSON.stringify(Object.fromEntries([...document.querySelectorAll("mi, mn, mo")].map(
    (each) => [each.textContent, each.getBoundingClientRect()])))"""


def page():
    essay = verdict(Status.MANUAL, written=True, answer=ANSWER)
    return render_feedback(student_grade(essay), "en")


def check_layout(measured):
    box = json.loads(measured)
    for upper, lower in "12", "^β", "4∑", "∑3", "56", "67":
        over, under = box[upper], box[lower]
        assert over["top"] < under["top"] and over["bottom"] < under["bottom"], upper
        assert over["left"] < under["right"] and under["left"] < over["right"], upper
    assert box["("]["height"] > 0.8 * (box["7"]["bottom"] - box["5"]["top"])
    assert box["8"]["right"] == pytest.approx(box["1000"]["right"], abs=1)
    assert box["9"]["left"] == pytest.approx(box["2000"]["left"], abs=1)


def test_in_firefox(tmp_path):
    script = f"<script>onload = () => dump(`boxes: ${{{MEASURE}}}\\n`)</script>"
    file = tmp_path / "page.html"
    file.write_text(re.sub(r"<meta http-equiv[^>]*>", lambda _: script, page()), encoding="utf-8")
    check_layout(re.search("boxes: (.*)", open_in_firefox(file))[1])


def test_in_chromium(browser):
    tab = browser.new_page(offline=True)
    tab.set_content(page())
    check_layout(tab.evaluate(MEASURE))
