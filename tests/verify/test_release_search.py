"""What is planted in a release is found, and what students are meant to have is not."""

import gzip
import io
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.judge.notebook_grader import NotebookGrader
from residuo.protocol.encoding import encode
from residuo.release.files import release_files
from residuo.release.selfcheck import zipped
from residuo.release.verify.proof import verify
from residuo.release.verify.release_search import faults
from residuo.release.verify.release_search.columns import columns_in, columns_of
from residuo.release.verify.release_search.matching import Numbers, Secret
from tests.solved.homework import course_with

RNG = np.random.default_rng(5)
DATA = pd.DataFrame({"x": RNG.normal(170, 9, 60).round(1), "y": RNG.normal(70, 8, 60)})
SLOPE, INTERCEPT = np.polyfit(DATA.x, DATA.y, 1)
RESIDUALS = DATA.y - INTERCEPT - SLOPE * DATA.x
SPREAD = DATA.y.var()
TALL = DATA[DATA.x > 172]
SOLUTION = "slope, intercept = np.polyfit(df.x, df.y, 1)\nerrors = df.y - intercept - slope * df.x"
MODEL = "The line leaves no pattern in the errors, so a straight one is good enough."
CHOOSING = "'curved' if np.corrcoef(df.x**2, errors)[0, 1] > 0.5 else 'straight'"
NOTEBOOK = f"""\
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
---
:Put the residuals in `errors`.
---
# exercise: errors
{SOLUTION}
---
:Put the variance of y in `spread`.
---
# exercise: spread
spread = df.y.var()
---
:Put the rows with x over 172 in `tall`, and the largest y in `most`.
---
# exercise: tall
tall = df[df.x > 172]
---
# exercise: most
most = df.y.max()
---
:Write `size(values)`, their mean absolute value.
---
# exercise: size
def size(values):
    return np.abs(values).mean()

size(errors)
---
:<!-- exercise: why -->
{MODEL}
---
# exercise: shape options=straight,curved
shape = {CHOOSING}
"""
PYZ = "selfcheck.pyz"


def as_csv(table):
    return table.to_csv(index=False).encode()


def in_text(text):
    return {"hw.ipynb": as_bytes(wrapped([cell("markdown", text, "planted")]))}


def in_self_check(value):
    examples = encode({"exercises": {"size": encode({"arguments": [encode((value,))]})}})
    return {PYZ: zipped({"selfcheck/examples.json": examples.encode()})}


def as_npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


def opened(root, text=NOTEBOOK):
    course = course_with(root, text, {"data.csv": as_csv(DATA)})
    return NotebookGrader(course, load_assignment(course, "hw"))


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    return opened(tmp_path_factory.mktemp("search") / "course")


@pytest.fixture
def leaks(grader, monkeypatch):
    """Each exercise and file that the search names, with these files in the release."""

    def search(planted):
        monkeypatch.setattr(faults, "release_files", lambda _: release_files(grader) | planted)
        return [named(fault) for fault in faults.ReleaseSearch(grader).faults()]

    return search


def named(fault):
    what, _, where = fault.partition(", in ")
    return what.split()[-1], where.partition(". ")[0]


PLANTED = {
    "exact": ("spread", in_self_check({"limit": SPREAD})),
    "shuffled part": ("errors", in_self_check(RESIDUALS.sample(9, random_state=1).to_numpy())),
    "rounded part": ("errors", in_self_check(RESIDUALS[20:30].round(2).tolist())),
    "chosen rows": ("tall", in_self_check(TALL)),
    "rounded": ("spread", in_text(f"You should get {SPREAD:.2f}.")),
    "decimal comma": ("spread", in_text(f"Debe salir {SPREAD:.3f}".replace(".", ","))),
    "scientific": ("spread", in_text(f"```\n{SPREAD:.4e}\n```")),
    "printed rows": ("errors", in_text(f"```\n{RESIDUALS.head(8).round(2).to_string()}\n```")),
    "table": ("errors", in_text(DATA.assign(e=RESIDUALS).head().round(3).to_string())),
    "instructions": ("spread", {"README.txt": f"About {SPREAD:.3f}".encode("utf-8-sig")}),
    "column": ("errors", {"data.csv": as_csv(DATA.assign(left=RESIDUALS))}),
    "rounded column": ("errors", {"data.csv": as_csv(DATA.assign(errors=RESIDUALS.round(2)))}),
    "another file": ("errors", {"key.csv.gz": gzip.compress(as_csv(RESIDUALS.to_frame()))}),
    "nested": ("errors", {"key.zip": zipped({"a.npz": zipped({"e.npy": as_npy(RESIDUALS)})})}),
    "code": ("errors", {"tools.py": f"def f(df):\n  {SOLUTION}".replace(", ", ",").encode()}),
    "encoded code": ("errors", in_self_check(SOLUTION)),
    "an option": ("shape", in_text('Answer as in `shape = "Straight"`.')),
    "a choice's code": ("shape", {"tools.py": f"shape = {CHOOSING}".encode()}),
    "model answer": ("why", {"README.txt": MODEL.encode()}),
}


@pytest.mark.parametrize(("exercise", "files"), PLANTED.values(), ids=PLANTED)
def test_what_is_planted_is_found_with_its_exercise_and_file(leaks, exercise, files):
    assert leaks(files) == [(exercise, *files)]


HARMLESS = {
    "nothing": {},
    "rows of the data": in_text(DATA.head(20).round(2).to_string() + DATA.to_csv()),
    "examples from the data": in_self_check([DATA, DATA.sample(15, random_state=2)]),
    "every option": in_text("Write `shape = 'straight'` or `shape = 'curved'`."),
    "a wrong option": in_text("Write `shape = 'curved'`, say, and not `shape = (a b)`."),
    "a rough figure": in_text(f"It is about {SPREAD:.0f}."),
    "a damaged archive": {"old.zip": b"PK\x03\x04 and no more", "old.gz": b"\0"},
}


@pytest.mark.parametrize("files", HARMLESS.values(), ids=HARMLESS)
def test_what_gives_nothing_away_passes(leaks, files):
    assert leaks(files) == []


def test_a_parquet_file_is_searched(leaks):
    pytest.importorskip("pyarrow")
    table = DATA.assign(left=RESIDUALS, nested=[[1, 2]] * len(DATA))
    assert leaks({"old.parquet": DATA.to_parquet(), "cut.parquet": b"PAR1 and no more"}) == []
    for planted in table, table.set_index("left"):
        assert leaks({"key.parquet": planted.to_parquet()}) == [("errors", "key.parquet")]


def test_a_parquet_file_that_nothing_can_read_does_not_pass_in_silence(grader, monkeypatch):
    for library in "pyarrow", "fastparquet":
        monkeypatch.setitem(sys.modules, library, None)
    files = release_files(grader) | {"a.pq": b"PAR1"}
    monkeypatch.setattr(faults, "release_files", lambda _: files)
    [fault] = faults.ReleaseSearch(grader).faults()
    assert "a.pq cannot be searched for answers. Install pyarrow with `" in fault


def test_a_figure_may_be_there_to_be_found_in_a_printout_or_copied(leaks, grader, monkeypatch):
    others = " ".join(f"{number / 7:.3f}" for number in range(20))
    assert leaks(in_text(f"```text\n{others}\nvariance {SPREAD:.3f}\n```")) == []
    monkeypatch.setattr(grader.assignment.exercises[1], "typed", True)
    assert leaks(in_text(f"It is {SPREAD:.3f}.")) == []


@pytest.mark.slow
def test_public_examples_that_vary_an_earlier_answer_are_found(grader, monkeypatch):
    monkeypatch.setattr(grader.assignment.exercises[4], "examples", None)  # as the hidden ones
    careless = NotebookGrader(grader.course, replace(grader.assignment, seed=8))
    assert [named(fault) for fault in faults.ReleaseSearch(careless).faults()] == [("errors", PYZ)]


@pytest.mark.slow
def test_a_function_that_gives_the_same_for_made_up_counts_is_no_leak(tmp_path):
    text = f"""{NOTEBOOK.partition("---")[0]}counts = (df.y / 2).round().astype(int)
---
# exercise: function
def logarithm(values):
    return np.log(values)
---
# exercise: column
logs = logarithm(counts)"""
    assert list(faults.ReleaseSearch(opened(tmp_path / "course", text)).faults()) == []


@pytest.mark.slow
def test_verify_refuses_a_release_that_leaks(tmp_path, launcher):
    text = NOTEBOOK.replace("in `spread`.", f"in `spread`: {SPREAD:.3f}.")
    [fault] = verify(opened(tmp_path / "course", text).course, "hw", launcher, jobs=1).faults
    assert fault.startswith("assignments/hw/hw.ipynb, cell 5")
    assert named(fault) == ("spread", "hw.ipynb")


@pytest.mark.parametrize("seed", range(20))
def test_numbers_of_the_same_kind_do_not_match_by_chance(seed):
    rng = np.random.default_rng(seed)

    def sample():
        counts = rng.poisson(30, 200)
        grids = [np.linspace(0, 1, rng.integers(5, 90)), np.arange(1990, 2020), 2 ** np.arange(9)]
        normal = rng.normal(50, 10, (4, 200))
        return [counts, counts / 60, *grids, normal[0], normal[1].round(1), np.sort(normal[2])]

    secret, examples = Secret(columns_of(sample()), Numbers([])), sample()
    printed = columns_in(" ".join(f"{number:.2f}" for each in examples for number in each))
    for found in Numbers(columns_of(examples)), Numbers(printed):
        assert not secret.is_quoted_in(found, chance=1e-4, several=8)
        assert not secret.has_run_in(found) and not secret.has_column_in(found)


def test_the_round_figures_of_a_text_match_no_number_by_chance():
    text = Numbers(columns_in("Use 0.1, 0.05 or 1e-3, with 10, 25, 100 or 1,000 rows. 95%: 1.96."))
    for value in 10 ** np.random.default_rng(1).uniform(-4, 4, 300):
        assert not Secret(columns_of(value), Numbers([])).is_quoted_in(text, 2e-3, several=3)


@pytest.mark.slow
@pytest.mark.parametrize(("entry", "counts"), [("answer=shown", (1, 0)), ("any_name", (0, 1))])
def test_a_shown_result_in_the_text_refuses_only_a_tagged_exercise(tmp_path, entry, counts):
    text = f"""{NOTEBOOK.partition("---")[0]}---
:Show the variance of y. Expected output: {SPREAD:.4f}
---
# exercise: spread {entry}
print("Variance:", df.y.var())"""
    search = faults.ReleaseSearch(opened(tmp_path / "course", text))
    assert (len(list(search.faults())), len(list(search.remarks()))) == counts
