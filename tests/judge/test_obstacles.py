"""Code that may be right on the student's machine passes, or goes to review with the true cause."""

import json
from dataclasses import replace
from importlib.metadata import version

import pytest

from residuo.judge.disclosure import disclosed
from tests.courses import by_id, said
from tests.solved.homework import Homework, course_with

NOTEBOOK = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

df = pd.DataFrame(
    {"x": [1.5, None, 4.25, 8.0], "kind": [*"abab"]},
    index=pd.to_datetime(["2025-01-05", "2025-01-20", "2025-02-03", "2025-02-11"]),
)
---
:Put the mean of `x` in `mean`, counting what is missing as 0.
---
# exercise: mean
mean = df["x"].fillna(0).mean()
---
:Put twice that in `double`.
---
# exercise: double
double = 2 * mean
---
:Write `filled(table)`, which gives `x` with 0 where it is missing.
---
# exercise: filled
def filled(table):
    return table["x"].fillna(0)
---
filled(df)
---
:Draw `x` against time.
---
# exercise: chart
plt.plot(df.x.dropna())
"""
MEAN = "\nmean = df['x'].mean()"
on_pandas_3 = pytest.mark.skipif(version("pandas") < "3", reason="pandas 2 runs this code")


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("causes") / "course", NOTEBOOK), launcher)


def with_saved_output(homework, text, **answers):
    document = json.loads(homework.work(**answers))
    [cell] = (cell for cell in document["cells"] if cell["id"] == "mean-answer")
    cell |= {"execution_count": 1, "outputs": [{"output_type": "stream", "text": [text]}]}
    return homework.notebook_grader.grade(homework.launcher, json.dumps(document).encode(), False)


def assert_reviewed(result, id, cause):
    others = {v.status for v in result.exercises if v.id != id}
    verdict = by_id(result)[id]
    assert (result.state, verdict.score, others) == ("needs_review", None, {"passed"})
    assert cause in said(verdict.message)


SILENCED = "import warnings\nwarnings.warn = lambda *_, **__: None\n"


@pytest.mark.parametrize(
    "code",
    [
        "df['x'].fillna(0, inplace=True)" + MEAN,
        SILENCED + "df.x.replace(np.nan, 0, inplace=True)" + MEAN,
        SILENCED + "df['x'][df.x.isna()] = 0" + MEAN,
        "mean = df.x.sum() / (4 if df.kind.dtype == object else 1)",
        "mean = df[['x']].fillna(0).mean()[0]",
        "mean = df.x.fillna(0).resample('M').mean().mean()",
        "df = df.fillna(0).applymap(lambda v: v)" + MEAN,
        "mean = np.trapz([0, *df.x.fillna(0), 0]) / 4",
        "x = df.x.fillna(0)\nmean = x.mean() * x.agg(np.std) / x.std()",
        "by = df.fillna(0).groupby('kind').x\nsums = by.sum() * by.agg([np.var])['var'] / by.var()"
        "\nmean = sums.sum() / 4",
    ],
)
def test_right_code_for_pandas_2_passes(homework, code):
    result = homework.grade(mean=code)
    assert (result.state, result.score) == ("graded", 4)
    assert by_id(result)["double"].follows_from == ()


@pytest.mark.parametrize(
    "code",
    [
        "mean = df.fillna({'x': 0}).mean()['x']",
        "by = df.assign(note='n').fillna(0).groupby(['kind'])\n"
        "mean = by.mean().x.sum() / len(by.get_group('a'))",
        "rows = pd.DataFrame(columns=['x'])\nfor _, x in df.x.fillna(0).iteritems():\n"
        "    rows = rows.append({'x': x}, ignore_index=True)\n"
        "mean = rows.describe().x['mean'] * df.corr().x.sum()",
    ],
)
def test_right_code_for_pandas_1_passes_if_it_ran_for_the_student(homework, code):
    assert with_saved_output(homework, "", mean=code).score == 4


def test_so_does_a_function(homework):
    code = "def filled(table):\n    table['x'].fillna(0, inplace=True)\n    return table['x']"
    assert homework.grade(filled=code).score == 4


@on_pandas_3
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("df['x'].loc[df.x.isna()] = 0" + MEAN, "`df['x'].loc[df.x.isna()] = 0`"),
        ("column = df['x']\ncolumn.fillna(0, inplace=True)" + MEAN, "taken from a table"),
        ("mean = df.x.fillna(0).groupby(df.kind, axis=0).mean().mean()", "changed in pandas 3"),
    ],
)
def test_what_imitating_pandas_2_does_not_put_right_goes_to_review(homework, code, cause):
    assert_reviewed(homework.grade(mean=code), "mean", cause)


@pytest.mark.parametrize(
    "code", ["df['x'].fillna(1, inplace=True)" + MEAN, "mean = df[['x']].median()[0]"]
)
def test_code_that_is_wrong_on_pandas_2_as_well_is_charged(homework, code):
    assert [verdict.score for verdict in homework.grade(mean=code).exercises] == [0, 1, 1, 1]


def test_a_failure_behind_a_stale_value_is_what_the_student_is_told(homework):
    code = "column = df.x\ncolumn = colum.fillna(0)\nmean = column.mean()"
    assert "`NameError" in said(by_id(homework.grade(mean=code))["mean"].message)


POOL = "\nwith Pool(2) as pool:\n    mean = sum(pool.map(abs, df.x.fillna(0))) / 4"
FOREIGN = "class Frame:\n    __module__ = '{}.core'\n"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import not_installed as lib\nmean = lib.mean(df.x)", "not installed"),
        ("from multiprocessing import Pool" + POOL, "another process"),
        ("from concurrent.futures import ProcessPoolExecutor as Pool" + POOL, "another process"),
        (FOREIGN.format("xarray") + "mean = Frame()", "of a type"),
        ("mean = np.full(400_000, df.x.sum() / 4)", "too large"),
    ],
)
def test_what_grading_lacks_or_cannot_read_goes_to_review(homework, code, cause):
    assert_reviewed(homework.grade(mean=code), "mean", cause)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (FOREIGN.format("bokeh") + "figure = Frame()\nfigure", "whose figures"),
        ("import not_installed.express as px\npx.line(df).show()", "not installed"),
    ],
)
def test_a_chart_of_another_library_goes_to_review(homework, code, cause):
    assert_reviewed(homework.grade(chart=code), "chart", cause)


@pytest.mark.parametrize(
    "code",
    [
        "from multiprocessing.pool import ThreadPool as Pool" + POOL,
        "import sqlite3\ndb = sqlite3.connect('mine.db')\ndf.to_sql('t', db)\ndb.commit()\n"
        "db.close()\n[[mean]] = sqlite3.connect('mine.db').execute('select sum(x) / 4 from t')",
    ],
    ids=["threads", "sqlite"],
)
def test_threads_and_a_database_file_simply_work(homework, code):
    assert {verdict.status for verdict in homework.grade(mean=code).exercises} == {"passed"}


@pytest.mark.parametrize(
    "answers",
    [
        {"mean": "import not_installed" + MEAN},
        {"mean": "mean = df.x.mean"},
        {"mean": "mean = df.x.meen()"},
        {"mean": "mean = df.reset_index().x[7]"},
    ],
)
def test_an_obstacle_elsewhere_or_a_plain_mistake_is_no_excuse(homework, answers):
    assert by_id(homework.grade(**answers))["mean"].score == 0


def test_a_later_mistake_is_charged_though_the_earlier_answer_is_in_review(homework):
    result = homework.grade(mean="import absent\nmean = absent.mean()", double="double = 3 * mean")
    assert [verdict.score for verdict in result.exercises] == [None, 0, 1, 1]


@pytest.mark.parametrize(
    ("saved", "code", "score"),
    [
        ("The mean is 3.44", MEAN + "\nprint(mean)", None),
        ("The mean is 4.58", MEAN + "\nprint(mean)", 0),
        ("3.4375", MEAN + "\nprint(df.x.sum() / 4)", 0),
        ("done", "mean = pd.read_csv('mine.csv').x.mean()", None),
        ("done", "mean = deleted_since", 0),
    ],
)
def test_a_saved_output_may_lead_to_review_and_never_to_points(homework, saved, code, score):
    assert by_id(with_saved_output(homework, saved, mean=code))["mean"].score == score


def test_a_forged_output_tells_the_student_nothing(homework):
    results = [with_saved_output(homework, guess, mean=MEAN) for guess in ("3.4375", "9.1")]
    assert [result.state for result in results] == ["needs_review", "graded"]
    hit, miss = (replace(disclosed(result), cells=()) for result in results)
    assert hit == miss
