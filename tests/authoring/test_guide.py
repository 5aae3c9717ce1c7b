"""Starting an assignment: from the guide's example, and from `residuo new`."""

import re

import pytest

from residuo.cli import run
from residuo.course.folder import CONFIG, Course
from residuo.course.scaffold import make_course
from residuo.judge.autograder import grade_one, open_autograder
from residuo.release.verify.proof import verify
from tests.courses import REPOSITORY, bare_notebook
from tests.verify.copies import edit

GUIDE = (REPOSITORY / "docs" / "suites.md").read_text(encoding="utf-8")
# A sentence that names a file, and the fenced block that follows it.
LISTING = re.compile(r"^The \w+, in `(\S+)`.*?\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
ADDITION = re.compile(r"Add to `(\S+)`:\n\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def example(course):
    files = {file: text for file, _, text in LISTING.findall(GUIDE)}
    for file, text in files.items():
        (course.root / file).write_text(text, encoding="utf-8")
    return files


def test_the_example_is_short_and_verifies_with_one_language(course, example, launcher):
    assert len(example) == 3
    assert sum(bool(line) for text in example.values() for line in text.splitlines()) <= 30
    proof = verify(course, "chi-square", launcher, jobs=1, seeds=20)
    assert (proof.faults, proof.alternatives, proof.mistakes) == ((), 1, 1)


def test_the_other_kinds_of_exercise_verify_too(course, example, launcher):
    for file, _, text in ADDITION.findall(GUIDE):
        (course.root / file).write_text(f"{example[file]}\n{text}", encoding="utf-8")
    proof = verify(course, "chi-square", launcher, jobs=1)
    assert (proof.faults, proof.exercises) == ((), 4)


@pytest.mark.parametrize(
    ("options", "score", "mistake"), [(", correction=False", 2, None), ("", 1, "yates")]
)
def test_the_example_grades_a_notebook(course, example, launcher, options, score, mistake):
    work = bare_notebook(
        "from scipy.stats import chi2_contingency",
        f"def chi_square(table):\n    return chi2_contingency(table{options})[0]",
    )
    result = grade_one(open_autograder(course, "chi-square"), launcher, {"": work})
    assert [(v.score, v.mistake) for v in result.exercises] == [(score, mistake)]


@pytest.mark.parametrize("languages", [["en"], ["es"], ["es", "en"]], ids="+".join)
def test_a_new_assignment_verifies(tmp_path, monkeypatch, launcher, languages):
    course = make_course(tmp_path / "course", languages[0], seed=7)
    edit(course, CONFIG, f'["{languages[0]}"]', repr(languages))
    monkeypatch.chdir(course.root)
    assert run(["new", "my-topic"]) == 0
    proof = verify(Course.open(course.root), "my-topic", launcher, jobs=1, seeds=20)
    assert (proof.faults, proof.exercises) == ((), 1)
    grader = (course.root / "graders" / "my_topic.py").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\b(e[ns])=", grader)) == sorted(languages)


@pytest.mark.parametrize("name", ["cars", "least-squares", "Chi Square", "../up", "class"])
def test_a_taken_or_unusable_name_is_refused_and_writes_nothing(course, monkeypatch, name):
    before = sorted(course.root.parent.rglob("*"))
    monkeypatch.chdir(course.root)
    assert run(["new", name]) == 2
    assert sorted(course.root.parent.rglob("*")) == before
