"""Homework in polars, plotly and sympy, by the teacher, the student or both."""

import pytest

from tests.courses import by_id
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.slow

TEXT = """\
:# Trees
---
import matplotlib.pyplot as plt
import plotly.express as px
import polars as pl
import sympy as sp

x = sp.Symbol("x")
trees = pl.DataFrame({"kind": [*"abacaba"], "age": [3, 9, 4, 12, 7, 5, 20]})
---
:Put the mean age of each kind in `means`, in the columns `kind` and `age`.
---
# exercise: means
means = trees.lazy().group_by("kind").agg(pl.col("age").mean())
---
:Show the trees that are older than 6.
---
# exercise: old
trees.filter(pl.col("age") > 6)
---
:Draw a histogram of the ages.
---
# exercise: ages answer=fig
fig = px.histogram(trees, x="age")
fig.show()
---
:Draw the count of each kind.
---
# exercise: kinds
plt.bar([*"abc"], [4, 2, 1])
---
:Put the derivative of $x \\sin x$ in `slope`.
---
# exercise: slope
slope = sp.diff(x * sp.sin(x), x)
---
:Show the integral of $(x + 1)^2$ from 0 to $x$.
---
# exercise: area
sp.integrate((x + 1) ** 2, x)
---
:Factor $x^2 - 1$, as `product`.
---
# exercise: product
product = sp.factor(x**2 - 1)
---
:What is the mean age?
---
# exercise: mean
plt.plot(trees["age"])
print(trees["age"].mean())
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    for library in "plotly", "polars", "sympy":
        pytest.importorskip(library)
    return Homework(course_with(tmp_path_factory.mktemp("trees") / "course", TEXT), launcher)


def scores(homework, **answers):
    return {id: verdict.score for id, verdict in by_id(homework.grade(**answers)).items()}


def test_other_forms_of_the_right_answers_pass(homework):
    found = scores(
        homework,
        means="means = trees.group_by('kind').mean().sort('age')",
        old="print(trees.lazy().filter(pl.col('age') >= 7).collect())",
        ages="plt.hist(trees['age'])",
        kinds="import plotly.io\nplotly.io.renderers.default = 'browser'\npx.pie(trees, 'kind')",
        slope="slope = x * (sp.cos(x) + sp.sin(x) / x)",
        area="((x + 1) ** 3 - 1) / 3",
        product="product = (x + 1) * (x - 1)",
        mean="trees['age'].sum() / 7",
    )
    assert found == dict.fromkeys(found, 1)


def test_wrong_answers_fail_and_an_expression_that_was_not_rewritten_is_reviewed(homework):
    found = scores(
        homework,
        means="means = trees.lazy().group_by('kind').sum()",
        old="trees.filter(pl.col('age') < 6)",
        ages="px.histogram(x=[1, 2, 2, 5]).show(renderer='png')",
        kinds="px.bar(trees, x='kind', y='age')",
        slope="slope = sp.cos(x)",
        area="sp.diff((x + 1) ** 2, x)",
        product="product = x**2 - 1",
        mean="plt.plot(trees['age'])\nprint(trees['age'].median())",
    )
    assert found == dict.fromkeys(found, 0) | {"product": None}
