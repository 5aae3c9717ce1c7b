"""Several methods may be right: the teacher's alternatives, and the variants that a task allows."""

import numpy as np
import pytest
from scipy import stats

from residuo.course.solved.usual_variants import VARIANTS, rewritten
from residuo.errors import Faults
from residuo.release.verify.proof import verify
from tests.courses import by_id, lost
from tests.simulated import write
from tests.solved.homework import Homework, course_with

A, B = np.random.default_rng(1).normal([[10], [11]], [[1], [3]], (2, 60))
DATA = {"np": np, "stats": stats, "a": A, "b": B[:40], "table": [[12, 5], [7, 14]]}
WELCH = "stats.ttest_ind(a, b, equal_var=False).pvalue"
POOLED = "stats.ttest_ind(a, b).pvalue"
YATES = "stats.chi2_contingency(table)[1]"
NO_YATES = "stats.chi2_contingency(table, correction=False)[1]"
T_MARGIN = "stats.t.ppf(0.975, len(a) - 1) * a.std() / np.sqrt(len(a))"
Z_MARGIN = "stats.norm.ppf(0.975) * a.std() / np.sqrt(len(a))"
Z_TEST = "2 * stats.norm.sf(abs(stats.ttest_1samp(a, 9.7).statistic))"
STANDARD = "((a - a.mean()) / a.std(ddof={}))[0]"


@pytest.mark.parametrize(
    ("task", "solution", "other", "is_right"),
    [
        ("Do they differ?", POOLED, WELCH, True),
        ("¿Difieren? Las varianzas son desconocidas.", WELCH, POOLED, True),
        ("Use Welch's test.", WELCH, POOLED, False),
        ("Assume that the variances are equal.", POOLED, WELCH, False),
        ("Supón varianzas iguales.", POOLED, WELCH, False),
        ("Are they independent?", YATES, NO_YATES, True),
        ("Sin corrección por continuidad.", NO_YATES, YATES, False),
        ("Give the margin of error.", T_MARGIN, Z_MARGIN, True),
        ("Da el margen de error.", Z_MARGIN, T_MARGIN, True),
        ("Give the margin of the t interval.", T_MARGIN, Z_MARGIN, False),
        ("Give the margin.", "stats.t.ppf(0.975, df=9)", "stats.norm.ppf(0.975)", False),
        ("Test whether the mean is 9.7.", "stats.ttest_1samp(a, 9.7).pvalue", Z_TEST, True),
        ("Give the difference of means.", "a.mean() - b.mean()", "b.mean() - a.mean()", True),
        ("The difference, a minus b.", "a.mean() - b.mean()", "b.mean() - a.mean()", False),
        ("Standardise it.", STANDARD.format(0), STANDARD.format(1), True),
        ("Standardise it, with ddof=0.", STANDARD.format(0), STANDARD.format(1), False),
        ("Give the standard deviation.", "a.std(ddof=1)", "a.std()", False),
    ],
)
def test_a_variant_is_right_where_the_task_does_not_choose(task, solution, other, is_right):
    codes = [rewritten(solution, [each]) for each in VARIANTS if each.is_open(task, task)]
    values = [eval(code, dict(DATA)) for code in codes]
    assert np.isclose(eval(other, dict(DATA)), values, rtol=1e-6, atol=0).any() == is_right


NOTEBOOK = """\
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

made = np.random.default_rng(1)
a, b = made.normal(10, 1, 25), made.normal(11, 3, 12)
---
:Do the groups differ? Put a test's statistic in `statistic` and its p-value in `p`.
---
# exercise: test answer=statistic,p
statistic, p = stats.ttest_ind(a, b)
---
:Test whether the first is lower, and put the p-value in `tail`.
---
# exercise: tail
tail = stats.t.cdf(stats.ttest_ind(a, b).statistic, 35)
---
:Put a measure of the centre of `b` in `centre`.
---
# exercise: centre
centre = b.mean()
---
# alternative: centre
centre = np.median(b)
---
:Put the greatest distance from it in `far`.
---
# exercise: far
far = abs(b - centre).max()
---
:Write `width(values)`, a measure of spread.
---
# exercise: width
def width(values):
    return values.max() - values.min()
---
# alternative: width
def width(values):
    return stats.iqr(values)
---
width(a)
---
:Show a correlation.
---
# exercise: related answer=shown
stats.pearsonr(a[:12], b).statistic
---
# alternative: related
print("rho:", stats.spearmanr(a[:12], b).statistic)
---
:Draw `a`.
---
# exercise: picture
plt.plot(a)
---
# alternative: picture
plt.plot(np.cumsum(a))
---
:Show the total of `a`.
---
# exercise: total answer=shown
a.sum()
"""
GRADERS = """\
from residuo.authoring import marked

total = marked("total")


@total.mistake("mean", credit=0.5, en="That is the mean.")
def mean(a):
    return a.mean()


@total.also_right
def in_dozens(a):
    print("Dozens:", a.sum() / 12)
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    course = course_with(tmp_path_factory.mktemp("ways") / "course", NOTEBOOK)
    write(course.root / "graders" / "hw.py", GRADERS)
    return Homework(course, launcher)


@pytest.mark.slow
def test_other_methods_pass_with_what_follows_from_them(homework):
    result = homework.grade(
        test="statistic, p = stats.ttest_ind(b, a, equal_var=False)",
        centre="centre = np.percentile(b, 50)",
        width="def width(values):\n    return np.ptp(np.percentile(values, [25, 75]))",
        related="np.corrcoef(stats.rankdata(a[:12]), stats.rankdata(b))[0, 1]",
        picture="plt.plot(a.cumsum())",
        total="sum(a) / 12",
    )
    assert lost(result) == {}
    assert not by_id(result)["far"].follows_from


@pytest.mark.slow
def test_other_mistakes_still_fail(homework):
    result = homework.grade(
        tail="tail = stats.t.cdf(stats.ttest_ind(b, a).statistic, 35)",
        width="def width(values):\n    return values.std()",
        total="print(np.mean(a))",
    )
    assert lost(result) == {"tail": 1, "width": 1, "total": 0.5}
    assert by_id(result)["total"].mistake == "mean"


@pytest.mark.slow
def test_verify_proves_each_alternative(homework, launcher):
    proof = verify(homework.notebook_grader.course, "hw", launcher, 1)
    assert (proof.faults, proof.alternatives) == ((), 5)


@pytest.mark.slow
def test_an_alternative_that_fails_is_a_fault(tmp_path, launcher):
    course = course_with(
        tmp_path / "course", "# exercise: x\nm = 2**9\n---\n# alternative: x\nm = w"
    )
    with pytest.raises(Faults, match="its alternative stops with NameError"):
        Homework(course, launcher)
