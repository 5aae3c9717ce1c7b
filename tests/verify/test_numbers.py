"""Verifying on other students' numbers."""

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.notebooks import solved_notebook
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from residuo.judge.results import State, Status
from residuo.release.verify import numbers
from residuo.release.verify.proof import is_proven, prove
from tests.course.test_editions import with_setting
from tests.simulated import write
from tests.solved.homework import course_with

pytestmark = pytest.mark.slow

START = """\
# per-student: student_id
student_id = 0
---
import numpy as np

sample = np.random.default_rng(student_id).normal(50, 10, 40)
print(sample.std())
---
:## Size
Put the size of `sample` in `n`.
---
# exercise: size
n = 40
"""
MEAN = """\
---
:## Mean
Put its mean in `mean`.
---
# exercise: mean
mean = sample.mean()
"""
CHOICES = """\
---
:## Side
Is the mean of your sample "above" or "below" 50? Answer in `side`.
---
# exercise: side options=above,below
side = "above" if sample.mean() > 50 else "below"
---
:## Typed side
And the median? Answer in `typed_side`.
---
# exercise: typed-side options=above,below
typed_side = "above"
---
:## Test
Which test suits `sample`, "t" or "z"? Answer in `test`.
---
# exercise: test options=t,z
test = "t"  # same for everyone
---
:## Ratio
Divide the largest value by the deviation, in `ratio`.
---
# exercise: ratio
ratio = sample.max() / 7.87
---
:## Draw
Put in `draw` the remainder of `student_id` on division by 7.
---
# exercise: draw
draw = np.mod(0, 7)
"""
HANDOUT = """\
# Poll

```python
# per-student: data_seed
data_seed = 0
```

```python
import numpy as np

votes = np.random.default_rng(data_seed).normal(size=9)
```

Put the total of `votes` in `total`.

```python exercise="total"
```

Put the largest of them in `largest`.

```python exercise="largest"
```
"""
SUITE = """\
import numpy as np

from residuo.authoring import variable


def poll(data_seed):
    return {"votes": np.random.default_rng(data_seed).normal(size=9)}


def add(votes):
    return votes.sum()


def top(votes):
    return votes.max()


total = variable("total", "total", add, points=1, given=poll)
largest = variable("largest", "largest", top, points=1, given=lambda: poll(0))
"""


def proof_of(course, launcher, count=2):
    notebook_grader = NotebookGrader(course, load_assignment(course, "hw"))
    return prove(notebook_grader, launcher, jobs=1, brief=True, numbers=count)


def test_answers_that_fit_only_the_teachers_data_are_faults(tmp_path, launcher):
    proof = proof_of(course_with(tmp_path / "c", START + MEAN + CHOICES), launcher, count=4)
    typed_side, ratio, draw = proof.faults
    assert "the solution of typed-side does not look at the data" in typed_side
    assert "the solution of ratio has 7.87 typed in" in ratio
    assert "the solution of draw does not look at the data" in draw
    remarks = "\n".join(proof.remarks)
    assert "the answer to size is the same for everyone" in remarks
    assert "the right option of side varies" in remarks
    assert "mean" not in remarks


def test_a_number_on_which_the_solution_fails_stops_later_briefer_proofs(tmp_path, launcher):
    failing = MEAN.replace("sample.mean()", "sample.mean() * (1 / (student_id % 2 - 1))")
    course = course_with(tmp_path / "c", START + failing)
    fault = proof_of(course, launcher).faults[0]
    assert "ZeroDivisionError" in fault and "(with student_id = " in fault
    assert fault in proof_of(course, launcher, count=0).faults
    assert not is_proven(course, load_assignment(course, "hw"))


def test_a_number_that_changes_no_answer_is_a_fault(tmp_path, launcher, monkeypatch):
    monkeypatch.setattr(numbers, "MANY", 2)
    [fault] = proof_of(course_with(tmp_path / "c", START), launcher).faults
    assert "no answer depends on `student_id`" in fault


def test_a_cell_that_asks_for_a_number_without_the_tag_gets_a_remark(tmp_path):
    text = START.replace("# per-student: student_id\n", "").replace("= 0", "= 0  # your number")
    assignment = load_assignment(course_with(tmp_path / "c", text + MEAN), "hw")
    [remark] = numbers.own_number_remarks(assignment)
    assert "cell 1" in remark and "`# per-student: student_id`" in remark


def test_a_suites_given_takes_the_number_or_is_a_fault(tmp_path, launcher):
    course = make_course(tmp_path / "c", "en", seed=7, names=[])
    write(course.root / "assignments" / "hw.md", HANDOUT)
    write(course.root / "graders" / "hw.py", SUITE)
    faults = proof_of(course.open(course.root), launcher).faults
    assert "largest: its `given` holds the same `votes` for everyone" in faults[0]
    assert "total" not in " ".join(faults)


@pytest.mark.parametrize("name", ["least-squares", "normality"])
def test_the_reference_passes_on_a_students_own_data(name, shared_course, launcher):
    course = with_setting(shared_course, name)
    notebook_grader = NotebookGrader(course, load_assignment(course, name))
    work = solved_notebook(load_assignment(course, name, number=987654321))
    result = notebook_grader.grade(launcher, work, pictures=False)
    assert result.state is State.GRADED and result.variant.number == 987654321
    assert {each.status for each in result.exercises if not each.written} == {Status.PASSED}
