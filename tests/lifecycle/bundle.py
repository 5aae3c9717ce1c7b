"""A small bundled course, so that no test depends on how the real one has changed."""

from residuo.course.bundled import read_files
from tests.quiz import edit, quiz_course
from tests.simulated import tree, write

GRADER, SAMPLES = "graders/quiz.py", "datasets/samples.py"
DRAW = "def samples(rng):\n    yield rng.normal(50, 10, size=4)\n"
SPREAD = {
    "assignments/spread.md": '# Spread\n\n```python exercise="spread"\n```\n',
    "reference/spread.py": "def spread(v):\n    return v.max() - v.min()\n",
    "graders/spread/ranges.py": (
        "from datasets.samples import samples\n"
        "from reference import spread as reference\n"
        "from residuo.authoring import function\n\n"
        'spread = function("spread", reference.spread, points=1)\n'
        "spread.inputs(samples)\n"
    ),
}


def make_bundle(root):
    """The quiz and the spread, which share their samples."""
    course = quiz_course(root)
    (root / "datasets/sample.csv").rename(root / "datasets/sample.txt")
    edit(course, "assignments/quiz.md", "sample.csv", "sample.txt")
    edit(course, GRADER, DRAW, "from datasets.samples import samples\n")
    add(course, SPREAD | {SAMPLES: DRAW})
    return course


def add(course, files):
    for path, text in files.items():
        write(course.root / path, text)


def files(course):
    return read_files(course.root)


def text(course, path):
    return (course.root / path).read_text()


def with_record(course):
    kept = tree(course.root / ".bundled").items()
    return files(course), {path: each for path, each in kept if not path.startswith("undo/")}
