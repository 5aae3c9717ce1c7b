"""What the exercises of a solved notebook accept, and what a slip costs."""

import pytest

from residuo.judge.results import Status
from residuo.release.verify.proof import verify
from tests.courses import bare_notebook, by_id, lost, said
from tests.solved.homework import SALES, Homework, course_with, sales


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    course = course_with(tmp_path_factory.mktemp("hw") / "course", SALES, {"sales.csv": sales()})
    return Homework(course, launcher)


OWN_STYLE = {
    "tidy": "df = df.assign(shop=[s.strip().title() for s in df.shop], mine=1,"
    " day=pd.to_datetime(df.day, format='%d/%m/%Y'))",
    "gaps": "df = df[df.units.notna()].reset_index(drop=True)",
    "monthly": "monthly = df.groupby(df.day.dt.to_period('M')).units.mean()",
    "best": "best = df.query('units > 24').sort_values('price').iloc[::-1]",
    "groups": "mine = KMeans(2, random_state=0, n_init=10).fit(df[['price']])\n"
    "labels = list(1 - mine.labels_)",
    "inertia": "inertia = round(mine.inertia_, 3)",
    "chart": "plt.bar(monthly.index.astype(str), monthly)",
}


def test_right_answers_in_another_style_pass(homework):
    assert lost(homework.grade(**OWN_STYLE)) == {}


@pytest.mark.parametrize(
    ("id", "old", "new", "told"),
    [
        ("tidy", ".strip()", "", "It still has `' North'`"),
        ("tidy", "pd.to_datetime(df.day, format='%d/%m/%Y')", "df.day", "`['day']`"),
        (
            "gaps",
            "df = df[df.units.notna()].reset_index(drop=True)",
            "df.dropna()",
            "does not keep it",
        ),
        ("gaps", ".notna()", " > 15", "rows, and should have 87"),
        ("monthly", ".mean()", ".median()", "Your code uses `median`"),
        ("best", ".iloc[::-1]", "", "not sorted by `price`"),
        ("groups", "KMeans(2", "KMeans(3", "`KMeans` has `n_clusters=3`"),
        ("chart", "monthly)", "monthly**2)", "lacks one of the expected series"),
    ],
)
@pytest.mark.slow
def test_a_slip_costs_only_its_own_exercise(homework, id, old, new, told):
    result = homework.grade(**OWN_STYLE | {id: OWN_STYLE[id].replace(old, new)})
    assert list(lost(result)) == [id]
    assert told in said(by_id(result)[id].message)


def test_a_blank_in_a_table_that_evolves_is_not_attempted_and_costs_no_other(homework):
    result = homework.grade(gaps="")
    assert (lost(result), by_id(result)["gaps"].status) == ({"gaps": 1}, Status.NOT_ATTEMPTED)
    assert by_id(result)["inertia"].follows_from


def test_a_notebook_of_the_students_own_is_read_in_order(homework):
    opening = SALES.split("---")[1]
    cells = [opening, *(OWN_STYLE | {"gaps": "df = df[df.units > 15]"}).values()]
    result = homework.notebook_grader.grade(homework.launcher, bare_notebook(*cells), False)
    assert lost(result) == {"gaps": 1}


def test_the_release_keeps_the_table_and_holds_no_solution(homework):
    release = homework.work(**dict.fromkeys(OWN_STYLE, ""), why="").decode()
    assert "df = ..." not in release and "monthly = ..." in release
    assert not any(text in release for text in ("dropna", "resample", "season", "Says why"))


@pytest.mark.slow
def test_it_verifies(homework, launcher):
    proof = verify(homework.notebook_grader.course, "hw", launcher, 2)
    assert (proof.faults, proof.remarks, proof.points) == ((), (), 10)


TYPED = """\
import numpy as np

v = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])
---
# exercise: mean
m = v.mean()
---
# exercise: pair answer=low,sd
low, sd = np.percentile(v, 10), v.std()
---
# exercise: level
level = 0.37
"""


@pytest.fixture(scope="module")
def figures(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("typed") / "course", TYPED), launcher)


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("m = 6.357142857", "manual"),
        ("x = np.array([6.3571])\nm = x\nprint(m, len(v))", "manual"),
        ("v[:2]\nm = float('6.3571') * 1", "manual"),
        ("m = 6.2", "wrong"),
        ("print(v.mean())\nm = 6.357", "passed"),
        ("v.sum() / 7\nm = 6.36", "passed"),
        ("m = v.mean()\nm = 6.357", "passed"),
        ("m = 44.5 / 7", "passed"),
    ],
)
def test_a_value_that_is_only_typed_waits(figures, code, status):
    result = figures.grade(mean=code)
    assert [v.status for v in result.exercises] == [status, "passed", "passed"]
    assert (result.state == "needs_review") == (status == "manual")


def test_a_typed_part_earns_nothing_by_itself(figures):
    assert by_id(figures.grade(pair="low = 1.6\nsd = 0 * v.std()"))["pair"].score is None


CHAIN = """\
import numpy as np

v = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])
---
# exercise: large
large = v[v > 3]
---
# exercise: total
total = (large**2).sum()
"""


@pytest.mark.parametrize(
    ("total", "status"),
    [
        ("total = sum(x * x for x in mine)", "passed"),
        ("total = sum(mine) + len(mine)", "manual"),
        ("total = large.sum() + len(large)", "wrong"),
    ],
)
def test_a_slip_under_a_name_of_the_students_is_never_charged_twice(
    tmp_path, launcher, total, status
):
    homework = Homework(course_with(tmp_path / "course", CHAIN), launcher)
    result = homework.grade(
        large="mine = [x for x in v if x >= 3]\nlarge = np.array(mine)", total=total
    )
    assert [verdict.status for verdict in result.exercises] == ["wrong", status]


def test_an_empty_earlier_answer_makes_no_later_one_trivial(tmp_path, launcher):
    homework = Homework(course_with(tmp_path / "course", CHAIN), launcher)
    assert homework.grade(large="large = v[:0]", total="total = 0 * large.sum()").score == 0


@pytest.mark.parametrize("gaps", ["", "len(df)"])
def test_a_slip_that_does_a_later_exercise_by_the_way_does_not_answer_it(homework, gaps):
    tidy = "df = df.dropna().assign(price=2 * df.price, day=pd.to_datetime(df.day, dayfirst=True))"
    assert list(lost(homework.grade(tidy=tidy, gaps=gaps)))[:2] == ["tidy", "gaps"]


def test_a_long_range_is_not_unrolled(figures):
    assert lost(figures.grade(mean="steps = range(10**10)\nm = v.mean()")) == {}
