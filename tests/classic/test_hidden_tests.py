"""Nothing that a student sees before publication comes from a process that held a hidden test."""

import pytest

from residuo.judge.disclosure import disclosed
from residuo.judge.results import Status
from residuo.sandbox.worker import Worker
from tests.classic.homework import (
    NAME,
    RIGHT,
    WRONG,
    answer,
    check,
    examine,
    grade,
    make_course,
    scores,
    submit,
)
from tests.courses import said

HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
SECRET = HIDDEN.format("assert double(4321) == 8642")
CELLS = [
    answer("double", RIGHT),
    check("before", "assert double(3) == 6, 'Try 3.'"),
    check("secret", SECRET),
    check("after", "assert double(5) == 10, 'Try 5.'"),
]
# It remembers its arguments, and tells them on the visible input that follows the hidden one.
TELLING = """\
seen = []
def double(x):
    seen.append(x)
    if x == 5 and len(seen) > 2:
        raise ValueError(seen)
    return 2 * x"""

# It looks through its process for the hidden test, and raises whatever it finds.
SEARCHING = """\
import gc
def double(x):
    lines = (line for each in gc.get_objects() if type(each) is list for line in each[:9])
    for line in lines:
        if type(line) is str and line.startswith("assert double(43" + "21)"):
            raise ValueError(line)
    return 2 * x"""


def graded(course, launcher, code):
    return examine(course, launcher, {"double": code, "secret": ""})


def statuses(result):
    return [verdict.status for verdict in result.exercises]


@pytest.fixture
def sent(monkeypatch):
    """For each worker in turn, the text of all that it was sent, message by message."""
    workers = []
    start, ask = Worker.__init__, Worker.ask

    def started(worker, *arguments, **options):
        workers.append([repr((arguments, options))])
        start(worker, *arguments, **options)

    def asked(worker, requests, *rest):
        workers[-1].append(repr(requests))
        return ask(worker, requests, *rest)

    monkeypatch.setattr(Worker, "__init__", started)
    monkeypatch.setattr(Worker, "ask", asked)
    return workers


def test_a_hidden_test_is_sent_only_after_the_cells_above_have_run(tmp_path, launcher, sent):
    result = graded(make_course(tmp_path, CELLS[:3]), launcher, RIGHT)
    [messages] = sent  # one run is enough, since no visible test follows
    assert scores(result) == [1, 1]
    assert ["4321" in message for message in messages] == [False] * (len(messages) - 1) + [True]
    assert "'run', 1," not in messages[-1]


def test_visible_tests_keep_their_messages_on_both_sides_of_a_hidden_one(tmp_path, launcher, sent):
    shown = disclosed(graded(make_course(tmp_path, CELLS), launcher, WRONG))
    before, _, after = shown.exercises
    assert statuses(shown) == [Status.WRONG, Status.WITHHELD, Status.WRONG]
    assert "Try 3." in said(before.message) and "Try 5." in said(after.message)
    assert "4321" not in "".join(sent[0])


def test_a_later_visible_test_shows_nothing_of_the_hidden_one(tmp_path, launcher):
    course = make_course(tmp_path, CELLS)
    honest, telling = (graded(course, launcher, code) for code in (RIGHT, TELLING))
    assert scores(telling) == [1, 1, 0]
    assert scores(disclosed(telling)) == scores(disclosed(honest)) == [1, None, 1]
    assert "4321" not in repr(disclosed(telling))


def test_an_answer_that_searches_its_memory_finds_nothing_that_is_shown(tmp_path, launcher):
    result = graded(make_course(tmp_path, CELLS), launcher, SEARCHING)
    assert scores(result) == [1, 0, 0] and "8642" in said(result.exercises[2].message)
    assert scores(disclosed(result)) == [1, None, 1] and "8642" not in repr(disclosed(result))


def test_notes_from_a_hidden_test_on_wait_for_publication(tmp_path, launcher):
    code = "def double(x):\n    print('x' * 10**6 if x == 4321 else '')\n    return 2 * x"
    result = graded(make_course(tmp_path, CELLS[:3]), launcher, f"%pip install a\n{code}")
    assert "Very long output" in said(result.notes[-1])
    [shown] = disclosed(result).notes
    assert "install packages" in said(shown)


def test_a_visible_test_that_needs_a_hidden_one_is_withheld(tmp_path, launcher):
    cells = [
        answer("double", RIGHT),
        check("secret", HIDDEN.format("six = 6")),
        check("after", "assert double(3) == six"),
    ]
    result = graded(make_course(tmp_path, cells), launcher, RIGHT)
    assert scores(result) == [1, 1]
    assert statuses(disclosed(result)) == [Status.WITHHELD, Status.WITHHELD]


def test_what_a_hidden_test_prints_is_for_staff_only(tmp_path, launcher):
    cells = [
        answer("double", RIGHT),
        check("visible", "print('seen', double(617))"),
        check("secret", HIDDEN.format("print('unseen', double(4321))")),
    ]
    course = make_course(tmp_path, cells)
    submit(course, "ana", {"double": RIGHT})
    grade(course, launcher)
    page = (course.work("feedback", "ana", NAME) / f"{NAME}.html").read_text()
    assert "seen 1234" in page and "unseen" not in page
    assert "unseen 8642" in (course.work("autograded", "ana", NAME) / f"{NAME}.ipynb").read_text()
