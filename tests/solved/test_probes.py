"""Classes, and functions that take a function or a model, are tried as the notebook uses them."""

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.notebooks import stub
from residuo.judge.disclosure import disclosed
from residuo.release.verify.proof import verify
from tests.courses import by_id
from tests.solved.homework import Homework, course_with

OBJECTS = """\
import numpy as np
x = np.arange(30.0)
y = 2 * x + np.sin(x)
---
:Write `minimize(f, x0)`, which finds where `f` is least.
---
# exercise: minimize
def minimize(f, x0):
    for _ in range(200):
        x0 -= 0.2 * (f(x0 + 1e-6) - f(x0 - 1e-6)) / 2e-6
    return x0
---
print(f"{minimize(lambda x: (x - 3) ** 2, 0.0):.2f}")
---
:Write a class `Stack` with `push`, `pop` and a length. An empty one raises IndexError.
---
# exercise: stack
class Stack:
    def __init__(self):
        self.items = []
    def push(self, value):
        self.items.append(value)
        return self
    def pop(self):
        return self.items.pop()
    def __len__(self):
        return len(self.items)

own = Stack().push(1)
print(own.items)
---
stack = Stack()
for value in [3, 8, 5]:
    stack.push(value)
assert stack.pop() == 5
print(len(stack), stack.pop())
try:
    Stack().pop()
except IndexError as error:
    print(error)
---
:Write `backwards(values)`, with a `Stack`.
---
# exercise: backwards
def backwards(values):
    stack = Stack()
    for value in values:
        stack.push(value)
    return [stack.pop() for _ in values]

backwards([1, 5, 2])
---
:Write a class `Line`, with `fit(x, y)` and `predict(x)`. It has the attribute `slope`.
---
# exercise: line
class Line:
    def fit(self, x, y):
        self.slope, self.level = np.polyfit(x, y, 1)
        return self
    def predict(self, x):
        return self.level + self.slope * x
---
line = Line().fit(x, y)
line.predict(x).round(1)[:3]
---
:Write `worst(model, x, y)`, the largest error of a fitted model.
---
# exercise: worst
def worst(model, x, y):
    return np.abs(model.predict(x) - y).max()
---
worst(line, x, y)
"""
LINKED_STACK = """\
class Stack:
    _top, _size = None, 0
    def push(self, value):
        self._top, self._size = (value, self._top), self._size + 1
    def pop(self):
        if not self._size:
            raise IndexError
        (value, self._top), self._size = self._top, self._size - 1
        return value
    def __len__(self):
        return self._size
"""
QUEUE = """\
class Stack(list):
    push = list.append
    def pop(self):
        return super().pop(0)
"""
RECITING_STACK = """\
class Stack:
    left = None
    def push(self, value):
        self.left = [8, 5]
    def pop(self):
        return (self.left or []).pop()
    def __len__(self):
        return 2
"""
LINE = """\
class Line:
    def fit(self, x, y):
        self.slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
        self._centre = x.mean(), y.mean()
        return self
    def predict(self, x):
        return list(self._centre[1] + self.slope * (x - self._centre[0]))
"""
BY_LIBRARY = """\
def minimize(f, x0):
    from scipy.optimize import minimize_scalar
    return minimize_scalar(f).x
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("probes") / "course", OBJECTS)


@pytest.fixture(scope="module")
def homework(course, launcher):
    return Homework(course, launcher)


def statuses(result):
    return {verdict.id: verdict.status for verdict in result.exercises if verdict.score != 1}


def test_other_right_designs_pass(homework):
    assert statuses(homework.grade(minimize=BY_LIBRARY, stack=LINKED_STACK, line=LINE)) == {}


def test_the_results_of_the_example_do_not_pass(homework):
    result = homework.grade(minimize="def minimize(f, x0):\n    return 3.0", stack=RECITING_STACK)
    assert statuses(result) == {"minimize": "wrong", "stack": "wrong"}
    assert by_id(result)["stack"].example
    assert not any(verdict.example for verdict in disclosed(result).exercises)


def test_what_uses_a_wrong_class_is_followed_through(homework):
    result = homework.grade(stack=QUEUE, line=LINE.replace("ddof=1", "ddof=0"))
    assert statuses(result) == {"stack": "wrong", "line": "wrong"}
    found = by_id(result)
    assert (found["backwards"].follows_from, found["worst"].follows_from) == (("stack",), ("line",))


@pytest.mark.slow
def test_an_error_that_the_notebook_catches_must_be_raised(homework):
    quiet = LINKED_STACK.replace("raise IndexError", "return None")
    assert statuses(homework.grade(stack=quiet)) == {"stack": "wrong"}


@pytest.mark.slow
def test_a_coarser_numerical_method_needs_review(homework):
    grid = "def minimize(f, x0):\n    return min(np.arange(0, 9, 0.017), key=f)"
    assert statuses(homework.grade(minimize=grid)) == {"minimize": "manual"}


def test_the_stub_of_a_class_shows_its_methods_and_nothing_of_its_insides(homework):
    [stack] = (each for each in homework.assignment.exercises if each.id == "stack")
    text = stub(stack, "en")
    assert "def push(self, value):" in text and "items" not in text


@pytest.mark.slow
def test_the_notebook_verifies(course, launcher):
    assert verify(course, "hw", launcher, 1, seeds=2, strength=True).faults == ()


@pytest.mark.slow
@pytest.mark.usefixtures("launcher")
@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("", "is never used in a way"),
        ("Box(2).twice()", "`half` is never used"),
        ("size = 0\nBox(size).twice(), Box(size).half()", "its example would pass"),
    ],
)
def test_a_class_that_cannot_be_told_from_a_wrong_one_goes_to_a_person(tmp_path, use, reason):
    cells = (
        ":Write `Box`, with `twice` and `half`.\n---\n# exercise: box\nclass Box(float):\n"
        "    def twice(self):\n        return self * 2\n"
        f"    def half(self):\n        return self / 2\n---\n{use}"
    )
    [exercise] = load_assignment(course_with(tmp_path / "course", cells), "hw").exercises
    assert reason in exercise.manual
