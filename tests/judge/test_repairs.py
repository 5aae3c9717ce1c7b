"""Notebooks that worked only in the student's own session, or on the student's own machine."""

import json

import pytest

from tests.courses import said
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.slow

NOTEBOOK = """\
import pandas as pd

df = pd.read_csv("sales.csv")
---
:Put the sum of units times price in `total`.
---
# exercise: total
total = (df.units * df.price).sum()
---
:Put the mean price in `mean`.
---
# exercise: mean
mean = df.price.mean()
"""
SALES = "units,price\n3,1.25\n5,2.75\n11,4.5\n"
LOAD = 'import pandas as pd\ndf = pd.read_csv("sales.csv")'
TOTAL, MEAN = "total = (df.units * df.price).sum()", "mean = df.price.mean()"


@pytest.fixture(scope="module")
def grade(tmp_path_factory, launcher):
    """Grades these code cells, and gives the scores and the notes."""
    root = tmp_path_factory.mktemp("repairs") / "course"
    grader = Homework(course_with(root, NOTEBOOK, {"sales.csv": SALES}), launcher).notebook_grader

    def graded(*sources, counts=(), shown="", python="3.8.5"):
        cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
        for cell, count in zip(cells, counts, strict=False):
            cell["execution_count"] = count
        if shown:
            cells[0]["outputs"].append({"output_type": "stream", "text": shown})
        document = {"cells": cells, "metadata": {"language_info": {"version": python}}}
        result = grader.grade(launcher, json.dumps(document).encode(), False)
        return [each.score for each in result.exercises], " ".join(map(said, result.notes))

    return graded


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ([TOTAL, MEAN, LOAD], []),
        ([LOAD, "total = df['sum'].sum()", MEAN, "df['sum'] = df.units * df.price"], []),
        ([LOAD, MEAN, "df = df.drop(columns='units')", TOTAL], [30, 8, 9, 5]),
        ([LOAD, "total = k * part", "k = k - 1", "k = 2\npart = 67", MEAN], [1, 4, 3, 2, 5]),
        ([LOAD, "df = df[['price']] * 2", TOTAL, MEAN], [1, None, 2, 3]),
    ],
    ids=["loaded last", "column made below", "stale counts", "whole history", "never run"],
)
def test_a_notebook_is_run_in_an_order_that_works(grade, cells, counts):
    scores, notes = grade(*cells, counts=counts)
    assert scores == [1, 1] and "another order" in notes


def test_a_notebook_that_works_from_the_top_stays_so_whatever_its_counts(grade):
    scores, notes = grade(LOAD, "df = df.head(2)", TOTAL, MEAN, counts=[1, 4, 2, 3])
    assert scores[0] is None and "another order" not in notes  # she changed the given data


def test_an_order_that_mends_nothing_is_not_taken(grade):
    scores, notes = grade(LOAD, "total = df['unit'].sum()", MEAN, "df['units'] = 0")
    assert scores == [0, 1] and "another order" not in notes


def test_a_deleted_import_is_added_only_if_the_cell_ran_for_the_student(grade):
    cells = LOAD, TOTAL, "mean = np.mean(df.price)"
    assert grade(*cells)[0] == [1, 0]
    scores, notes = grade(*cells, counts=[1, 2, 3])
    assert scores == [1, 1] and "import was added" in notes


def test_the_students_own_folders_and_missing_libraries_cost_nothing(grade):
    load = (
        "import absent, os, pandas as pd\nos.chdir('/Users/me/stats')\n"
        "def load():\n    pd.read_csv('Sales (1).csv').to_csv('/Users/me/out/clean.csv')\n"
        "    with open('results/log.txt', 'w') as log:\n        log.write('done')\n"
        "    return pd.read_csv('/Users/me/out/clean.csv')\ndf = load()"
    )
    assert grade(load, TOTAL, MEAN)[0] == [1, 1]


@pytest.mark.parametrize(("shown", "score"), [("4.5 2.75", 0), ("7.25 3.5", None), ("", None)])
def test_a_file_under_another_name_costs_points_only_if_it_held_the_same(grade, shown, score):
    load = LOAD.replace("sales", "ventas") + "\nprint(df.price.max(), df.price.median())"
    scores, notes = grade(load, TOTAL, "mean = df.price.sum()", shown=shown)
    assert scores == [1, score] and "only file of that kind" in notes


def test_a_second_unknown_file_is_not_guessed_and_goes_to_review(grade):
    assert grade(LOAD, TOTAL, "mean = pd.read_csv('mine.csv').price.mean()")[0] == [1, None]


def test_python_2_is_run_if_the_notebook_says_so(grade):
    cells = LOAD, "print 'Total:',\n" + TOTAL, "for _ in xrange(1):\n    " + MEAN
    assert grade(*cells, python="2.7.13")[0] == [1, 1]


def test_a_meaning_that_changed_without_an_error_is_imitated(grade):
    mean = "text = '$' + df.price.astype(str)\ntext = text.str.replace('[$]', '')\n"
    mean += "mean = pd.to_numeric(text, errors='coerce').mean()"
    assert grade(LOAD, TOTAL, mean)[0] == [1, 1]


def test_removed_names_are_imitated_though_no_output_was_saved(grade):
    total = "from sklearn.cross_validation import KFold\ntotal = KFold(67).n_splits"
    assert grade(LOAD, total, "mean = df.ix[:, 1].mean()")[0] == [1, 1]
