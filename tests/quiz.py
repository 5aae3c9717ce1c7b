"""A course with one small assignment, and simulated students' answers to it."""

from residuo.course.folder import Course
from residuo.judge.autograder import SuiteAutograder
from residuo.release.bundle import write_release
from residuo.sync.opening import open_term
from tests.courses import filled_notebook, hand_in
from tests.simulated import write

SETTINGS = """\
c = get_config()
c.CourseDirectory.course_id = "simulated"
c.Residuo.language = "en"
c.Residuo.seed = 7
c.Residuo.timezone = "America/Mexico_City"
c.Autograde.sanitize_preprocessors = ["residuo.gradebook.autograde.Sanitize"]
c.Autograde.autograde_preprocessors = ["residuo.gradebook.autograde.Grade"]
"""
STATEMENT = """\
---
jupyter:
  residuo:
    files: [sample.csv]
---

# Quiz

## Variance

```python exercise="variance"
```

## Mean

```python exercise="mean"
```

## Why

```python exercise="why"
```
"""
REFERENCE = """\
def variance(v):
    return ((v - v.mean()) ** 2).sum() / (len(v) - 1)


def mean(v):
    return v.sum() / len(v)
"""
GRADER = """\
from reference import quiz
from residuo.authoring import function, written


def samples(rng):
    yield rng.normal(50, 10, size=4)


variance = function("variance", quiz.variance, points=4)
variance.inputs(samples)
why = written("why", points=4, en="One degree of freedom goes to the mean.")


@variance.mistake("divided-by-n", credit=0.25, en="You divided by n.", es="Dividiste entre n.")
def divided_by_n(v):
    return v.var()


mean = function("mean", quiz.mean, points=2)
mean.inputs(samples)
"""
MEAN_BLOCK = '## Mean\n\n```python exercise="mean"\n```\n'
MEAN_GRADER = 'mean = function("mean", quiz.mean, points=2)\nmean.inputs(samples)\n'
DUE = 'c.Residuo.due = {"quiz": "2026-03-15 23:59"}\nc.Residuo.late_penalty_per_day = 0.1\n'
ON_TIME = "2026-03-15 20:00 -06:00"
BLANK = "*Write your answer here.*"
BY_N = {"variance": "divided-by-n"}


def quiz_course(root, settings=""):
    files = {
        "nbgrader_config.py": SETTINGS + settings,
        "assignments/quiz.md": STATEMENT,
        "reference/quiz.py": REFERENCE,
        "graders/quiz.py": GRADER,
        "datasets/sample.csv": "v\n1\n2\n",
    }
    for name, text in files.items():
        write(root / name, text)
    return Course.open(root)


def edit(course, file, old, new):
    """Returns the course as it then is."""
    text = (course.root / file).read_text()
    assert old in text
    write(course.root / file, text.replace(old, new))
    return Course.open(course.root)


def released(course, name):
    autograder = SuiteAutograder(course, name)
    with open_term(course) as term:
        write_release(term, autograder)
    return autograder.notebook_grader, course.stage("release") / name


def work(course, mistakes=None, **answers):
    return filled_notebook(course, "quiz", mistakes, {"why": "Because of the mean."} | answers)


def final(course, mistakes=None, **answers):
    """With no essay to mark: 6 of 10, or 3 with the mistake."""
    return work(course, mistakes, why=BLANK, **answers)


def submit(course, student, mistakes=None, at=None, **answers):
    hand_in(course, student, "quiz", work(course, mistakes, **answers))
    if at:
        hand_in(course, student, "quiz", at.encode(), "timestamp.txt")


def page(course, student):
    return (course.work("feedback", student, "quiz") / "quiz.html").read_text(encoding="utf-8")
