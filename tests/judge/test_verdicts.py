"""What a student is told about an answer that is not right."""

import pytest

from residuo.judge.paper import grade_one, open_paper
from tests.courses import bare_notebook, said
from tests.toy import RIGHT, Notebooks, make_toy_course, statuses

SKLEARN = "from sklearn.linear_model import LinearRegression; "
STATSMODELS = "import statsmodels.api as sm; "


@pytest.fixture
def verdict_on(toy, grade_toy):
    def grade(**answers):
        return {v.id: v for v in grade_toy(toy(**answers)).exercises}[next(iter(answers))]

    return grade


def test_a_mistake_is_named_with_its_hint_its_credit_and_the_smallest_example(verdict_on):
    verdict = verdict_on(squares="def squares(v):\n    return sum(v.tolist())")
    assert (verdict.status, verdict.score, verdict.mistake) == ("partial", 0.5, "not-squared")
    assert said(verdict.message) == "You added the values without squaring them."
    example = verdict.example
    assert (example.inputs, example.got, example.expected) == ((("v", "[1, 2, 4]"),), "7", "21")


def test_an_answer_that_matches_a_mistake_on_some_inputs_only_is_not_told_so(verdict_on):
    verdict = verdict_on(squares="def squares(v):\n    return 7")
    assert (verdict.status, verdict.mistake) == ("wrong", None)


def test_equal_wrong_answers_share_a_signature(verdict_on):
    ways = "abs(v).sum()", "sum(map(abs, v))", "abs(v).max()"
    first, second, other = (
        verdict_on(squares=f"def squares(v): return {w}").signature for w in ways
    )
    assert first == second != other


def test_an_answer_that_calls_a_wrong_one_is_sent_back_to_it(verdict_on):
    spread = "def spread(v):\n    return squares(v), v.max()"
    assert "calls `squares`" not in said(verdict_on(spread=spread).message)
    assert "calls `squares`" in said(verdict_on(spread=spread, squares="squares = len").message)


def test_parts_earn_credit_one_by_one(verdict_on):
    verdict = verdict_on(spread="def spread(v):\n    return v.min(), v.mean()")
    assert (verdict.status, verdict.score) == ("partial", 1)


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        (STATSMODELS + "sm.OLS(v, pd.DataFrame({'a': v, 'b': v > 2}).values).fit()", "True/False"),
        (STATSMODELS + "sm.OLS(v, pd.DataFrame({'a': v, 'b': 'text'})).fit()", "holds text"),
        (SKLEARN + "LinearRegression().fit(v, v)", "one column per predictor"),
        (SKLEARN + "LinearRegression().fit(pd.Series(v), v)", "one column per predictor"),
        (STATSMODELS + "sm.OLS(v, pd.DataFrame({'a': v})).fit().params[0]", "`.iloc`"),
        (SKLEARN + "LinearRegression().fit(np.c_[v * np.nan], v)", "missing values"),
        (STATSMODELS + "sm.OLS(v, v * np.nan).fit()", "missing values"),
        ("return np.sum(v.reshape(-1, 1) * v)", "n × n table"),
        ("print(v @ v)", "prints, but returns nothing"),
        ("total = v @ v", "needs a `return`"),
        ("return x @ x", "uses `x` from outside"),
        ("return square(v)", "spelling"),
    ],
)
def test_beginners_errors_get_a_hint(verdict_on, body, hint):
    verdict = verdict_on(squares=f"def squares(v):\n    {body}")
    assert verdict.score == 0
    assert hint in said(verdict.message)


@pytest.mark.parametrize(
    ("answers", "meant"),
    [
        ({"squares": "def sqaures(v):\n    return v @ v"}, "squares"),
        ({"table": "table = ...\nTable = pd.read_csv('points.csv')"}, "table"),
    ],
)
def test_a_misspelt_name_is_pointed_out(verdict_on, answers, meant):
    assert f"did you mean `{meant}`" in said(verdict_on(**answers).message)


@pytest.mark.parametrize(
    ("answers", "status", "says"),
    [
        ({"squares": "def squares(v):\n    pass"}, "not_attempted", "Not answered"),
        ({"squares": "squares = 21"}, "wrong", "should be a function"),
        ({"table": "table = None"}, "not_attempted", "Not answered"),
        ({"table": "table = pd.read_csv('other.csv')"}, "error", "only files"),
        ({"trend": "trend = 'sideways'"}, "wrong", "not one of the options"),
        ({"trend": "trend = 'down'"}, "wrong", "not the right choice"),
        ({"trend": "trend = 'down'\ntrend = ' Up '"}, "passed", "Correct"),
        ({"scatter": "plt.scatter(y, x)"}, "wrong", "No scatter plot"),
        ({"scatter": "plt.scater(x, y)"}, "error", "AttributeError"),
        (
            {"scatter": "fig, ax = plt.subplots()", "last": "ax.plot(x, y, 'o')"},
            "passed",
            "Correct",
        ),
        ({"scatter": "plt.scatter(x, y)\nplt.clf()"}, "passed", "Correct"),
        ({"scatter": "plt.scatter(x, y)\nplt.title('$\\\\oops$')"}, "passed", "Correct"),
    ],
)
def test_each_kind_of_answer_gets_a_fitting_verdict(verdict_on, answers, status, says):
    verdict = verdict_on(**answers)
    assert verdict.status == status
    assert says in said(verdict.message)


def test_a_plot_keeps_its_picture_for_the_feedback(toy, grade_toy):
    result = grade_toy(toy())
    [scatter] = (verdict for verdict in result.exercises if verdict.id == "scatter")
    assert result.cells[scatter.cell].images[0].startswith("iVBOR")


def test_a_notebook_of_bare_cells_is_graded_by_names(grade_toy):
    result = grade_toy(bare_notebook(RIGHT["squares"]))
    assert (result.state, result.score) == ("graded", 2)
    assert set(statuses(result).values()) == {"passed", "not_attempted"}


def test_a_notebook_with_none_of_the_names_waits_for_a_person(grade_toy):
    result = grade_toy(bare_notebook("def mi_suma(v):\n    return v @ v"))
    assert result.state == "needs_review"


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("reference/toy.py", "np.sum(v**2)", "np.sum(v**2) / v.missing"),
        (
            "graders/toy.py",
            "@squares.mistake",
            "@squares.check\ndef odd(got):\n    return False\n@squares.mistake",
        ),
    ],
)
def test_a_fault_of_ours_is_never_a_zero(tmp_path, launcher, file, old, new):
    course = make_toy_course(tmp_path / "course")
    (course.root / file).write_text((course.root / file).read_text().replace(old, new))
    result = grade_one(open_paper(course, "toy"), launcher, {"": Notebooks(course)()})
    broken, *others = result.exercises
    assert (result.state, broken.status, broken.score) == ("needs_review", "grader_error", None)
    assert {verdict.status for verdict in others} == {"passed", "manual"}
