"""Each place where the two tools' scores differ, as docs/reference/nbgrader.md lists them."""

from copy import deepcopy
from typing import Any, NamedTuple

import pytest

from residuo.course.cells import cell
from tests.classic.homework import (
    RIGHT,
    WRONG,
    answer,
    check,
    doubling,
    examine,
    make_course,
    nbgrader,
    recorded,
    scores,
    strip,
    submit,
    text,
)

WARNS = "import warnings\ndef double(x):\n    warnings.warn('old')\n    return 2 * x"
LOGS = "import sys\ndef double(x):\n    print(x, file=sys.stderr)\n    return 2 * x"
FILES = {"data.txt": "2"}
TESTS = {
    "assert": "assert double(3) == 6",
    "bool": "double(3) == 6",
    "numpy": "import numpy as np\nnp.float64(2 * (double(3) == 6))",
    "negative": "8 - double(3)",
}


def skip_test(cells):
    cells[2]["metadata"]["tags"] = ["skip-execution"]


def copy_test_last(cells):
    cells += [cell("code", "del double", "tidy"), deepcopy(cells[2]) | {"id": "copy"}]
    cells[-1]["source"] = "double = None"


def answer_in_copy_of_test(cells):
    cells.insert(2, deepcopy(cells[2]) | {"id": "copy", "source": RIGHT})


def keep_stub_below(cells):
    cells.insert(2, deepcopy(cells[1]) | {"id": "copy"})
    cells[1]["source"] = RIGHT


def duplicate_test(cells):
    cells.insert(2, deepcopy(cells[2]) | {"id": "copy"})


def exit_above(cells):
    cells.insert(1, cell("code", "import os\nos._exit(0)", "end"))


class Case(NamedTuple):
    answer: str | None
    edit: Any
    ours: float | None
    theirs: float | str | None  # None where it leaves the test without a score
    test: str = "assert"


STOPS = "a duplicated id stops the whole batch"
CASES = {
    "never-ran": Case(WRONG, skip_test, 0, 2),
    "warning": Case(WARNS, None, 2, 0),
    "stderr": Case(LOGS, None, 2, 0),
    "duplicated-test": Case(RIGHT, duplicate_test, 2, STOPS),
    "answer-in-a-copied-cell": Case(None, answer_in_copy_of_test, 2, STOPS),
    "changed-copy-of-test": Case(RIGHT, copy_test_last, 2, STOPS),
    "deleted-test": Case(RIGHT, list.pop, 2, None),
    "no-metadata": Case(RIGHT, strip, 2, None),
    "dead-kernel": Case(RIGHT, exit_above, 2, None),
    "curly-quotes": Case(f"name = “Ana”\n{RIGHT}", None, 2, 0),
    "foreign-path": Case(f"open('/content/drive/data.txt').close()\n{RIGHT}", None, 2, 0),
    "colab": Case(f"from google.colab import drive\n{RIGHT}", None, 2, 0),
    "false": Case(WRONG, None, 0, 2, "bool"),
    "numpy-zero": Case(WRONG, None, 0, 2, "numpy"),
    "negative": Case(WRONG, None, None, 2, "negative"),
    "too-many-points": Case("double = abs", None, None, None, "negative"),
}


def answers(case):
    return case.answer and {"double": case.answer}


@pytest.mark.parametrize("name", CASES)
def test_our_score(tmp_path, launcher, name):
    case = CASES[name]
    course = make_course(tmp_path, doubling(TESTS[case.test]), FILES)
    assert scores(examine(course, launcher, answers(case), case.edit)) == [case.ours]


@pytest.mark.slow
def test_nbgraders_score(tmp_path):
    course = make_course(tmp_path, {name: doubling(test) for name, test in TESTS.items()}, FILES)
    nbgrader(tmp_path, "generate_assignment", "ps")
    cases = {name: case for name, case in CASES.items() if case.theirs != STOPS}
    for name, case in cases.items():
        submit(course, name, answers(case), case.edit, notebook=case.test)
    nbgrader(tmp_path, "autograde", "ps", check=False)
    book = recorded(course)
    theirs = {name: book[name][f"{case.test}/test"] for name, case in cases.items()}
    assert theirs == {name: case.theirs for name, case in cases.items()}

    submit(course, "z1", {"double": RIGHT}, duplicate_test, notebook="assert")
    submit(course, "z2", {"double": RIGHT}, notebook="assert")
    assert nbgrader(tmp_path, "autograde", "ps", "--student=z*", check=False).returncode
    book = recorded(course)
    assert book["z1"]["assert/test"] is None and "z2" not in book


def test_a_stub_left_below_the_answer_does_not_undo_it(tmp_path, launcher):
    cells = doubling()
    cells[1]["source"] = (
        "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION"
    )
    stub = "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    result = examine(make_course(tmp_path, cells), launcher, {"double": stub}, keep_stub_below)
    assert scores(result) == [2]


@pytest.mark.parametrize("last", ["double(1) > 5", "-double(1)", "np.float64(double(0.2))"])
def test_a_last_value_that_the_solution_shows_too_is_not_a_score(tmp_path, launcher, last):
    course = make_course(tmp_path, doubling(f"import numpy as np\nassert double(3) == 6\n{last}"))
    assert scores(examine(course, launcher, {"double": RIGHT})) == [2]


@pytest.mark.parametrize(("work", "score"), [(RIGHT, 2), (WRONG, 0)])
def test_a_test_that_fails_by_writing_to_stderr_still_does(tmp_path, launcher, work, score):
    test = "import sys\nif double(3) != 6:\n    print('wrong', file=sys.stderr)"
    course = make_course(tmp_path, doubling(test))
    assert scores(examine(course, launcher, {"double": work})) == [score]


@pytest.mark.parametrize("visible", ["", "# The tests are hidden.\n"])
def test_tests_that_look_alike_keep_their_places_without_metadata(tmp_path, launcher, visible):
    cells = []
    for n in 1, 2, 3:
        hidden = f"{visible}# BEGIN HIDDEN TESTS\nassert x == {n}\n# END HIDDEN TESTS"
        cells += [
            text(f"q{n}", f"Question {n}"),
            answer(f"a{n}", f"x = {n}"),
            check(f"t{n}", hidden),
        ]
    cells.append(check("last", "assert x"))
    work = {"a1": "x = 1", "a2": "x = 0", "a3": "x = 3"} | dict.fromkeys(
        ("t1", "t2", "t3"), visible
    )
    assert scores(examine(make_course(tmp_path, cells), launcher, work, strip)) == [1, 0, 1, 1]
