"""Until publication, no page for a student has what a process said after it held a hidden test."""

import pytest

from residuo.course.cells import cell
from tests.classic.homework import (
    NAME,
    RIGHT,
    answer,
    check,
    grade,
    make_course,
    nbgrader,
    submit,
    task,
)
from tests.classic.test_hidden_tests import HIDDEN
from tests.teacher import Teacher

LOUD = """\
print('printed', 2 * 43210987)
display({'displayed': 3 * 43210987})
assert double(43210987) == 86421974, f'expected {2 * 43210987}'"""
NOTEBOOK = [
    answer("double", RIGHT),
    check("before", "print('public', double(617))"),
    check("secret", HIDDEN.format(LOUD)),
    check("after", "assert double(5) == 10, 'Try five'"),
    answer("later", "pass"),
    task("essay", "Explain.\n=== BEGIN MARK SCHEME ===\nlinearity\n=== END MARK SCHEME ===", 1),
]
OTHER = [cell("code", "one = 1", "one"), check("unsent", HIDDEN.format("assert one < 97531864"))]
# It is wrong on the hidden input, which it saves, and then tells wherever it can.
TELLING = {
    "double": """\
seen = []
def double(x):
    seen.append(x)
    if x == 5 and len(seen) > 2:
        raise ValueError(seen)
    return 2 * x if x < 1000 else 0""",
    "later": "print(seen)\nraise KeyError(max(seen))",
    "secret": "",
}
DENIED = {"double": "def double(x):\n    return open(f'/{x}') if x > 1000 else 2 * x", "secret": ""}
SECRETS = "43210987", "86421974", "129632961", "linearity", "97531864"


def told(pages):
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert "public 1234" in text
    return [secret for secret in SECRETS if secret in text]


@pytest.fixture
def course(tmp_path, launcher):
    course = make_course(tmp_path / "course", {NAME: NOTEBOOK, "other": OTHER})
    submit(course, "ana", TELLING)
    submit(course, "eva", DENIED)
    grade(course, launcher)
    return course


def test_our_page_gives_the_scores_and_keeps_the_rest_until_publication(course, launcher):
    teacher = Teacher(course, launcher)
    ana, eva = (course.work("feedback", each, NAME) / f"{NAME}.html" for each in ("ana", "eva"))
    assert told([ana]) == told([eva]) == []
    assert "hidden until the grades are published" in teacher.page("ana", NAME)
    teacher("publish", NAME)
    assert "expected 86421974" in teacher.page("ana", NAME)
    assert told([eva]) == ["43210987"]
    teacher("publish", NAME, "--undo")
    assert told([ana, eva]) == []


def test_a_visible_test_below_a_hidden_one_keeps_its_own_message(course, launcher):
    submit(course, "leo", {"double": "def double(x):\n    return 1234", "secret": ""})
    grade(course, launcher)
    assert "AssertionError: Try five" in Teacher(course, launcher).page("leo", NAME)


@pytest.mark.slow
def test_nbgraders_pages_keep_it_too_while_formgrader_has_it_all(course, launcher):
    folder = course.work("feedback", "ana", NAME)
    assert told(course.work("autograded", "ana", NAME).glob("*.ipynb")) == list(SECRETS)
    nbgrader(course.root, "generate_feedback", NAME, "--student", "ana", "--force")
    assert (folder / "other.html").is_file()
    assert told(folder.glob("*.html")) == []
    Teacher(course, launcher)("publish", NAME)
    nbgrader(course.root, "generate_feedback", NAME, "--student", "ana", "--force")
    assert told(folder.glob("*.html")) == list(SECRETS)
