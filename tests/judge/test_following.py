"""One slip costs once, and is blamed where it was made."""

import pytest

from residuo.judge.answers import judge
from residuo.sandbox.session import Session
from tests.courses import by_id, lost, said
from tests.toy import RIGHT

GRADIENT = "def gradient(x, y, b0, b1):\n    {}"
UPHILL = GRADIENT.format("e = y - b0 - b1 * x\n    return 2 * e.mean(), 2 * (x * e).mean()")
DESCENT = """\
def step(x, y, b, alpha):
    return b - alpha * np.array(gradient(x, y, *b))

def gradient_descent(x, y, alpha, epochs):
    b, history = np.zeros(2), []
    for _ in range(epochs):
        b = step(x, y, b, alpha)
        history.append(mse(y, b[0] + b[1] * x))
    return b[0], b[1], history
"""
LABELS = "\nplt.xlabel('across')\nplt.ylabel('up')"
CARS = {
    "plots": "for kind in 'scatter', 'hist', 'box':\n"
    "    clean.plot(kind=kind, y='Price', xlabel='a', x='Power' if kind == 'scatter' else None)",
    "heatmap": "sns.heatmap(correlation_matrix)",
    "qq": "for name in clean.select_dtypes('number'):\n    sm.qqplot(clean[name])",
    "normal": "normal_variables = [k for k, p in shapiro_p_values(clean).items() if p >= 0.01]",
    "strongest": "strongest_predictor = (fit_statsmodels(X, y).params * X.std()).abs().idxmax()",
    "holdout": "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)\n"
    "y_pred = fit_sklearn(X_train, y_train).predict(X_test)",
}


@pytest.mark.parametrize(
    "gradient",
    [
        UPHILL,
        GRADIENT.format("raise NotImplementedError"),
        UPHILL.replace("b1):", "b1)"),
        UPHILL.replace("def gradient", "def gradeint"),
        UPHILL + "\n" + UPHILL,
        "gradient = 3",
    ],
)
def test_a_wrong_blank_or_broken_function_costs_only_its_own_points(graded, gradient):
    result = graded("gradient-descent", gradient=gradient, descent=DESCENT)
    assert lost(result) == {"gradient": 3}
    for id in "descent", "loss-curve":
        verdict = by_id(result)[id]
        assert verdict.follows_from == ("gradient",) and "`gradient`" in said(verdict.message)
    assert "spelling" not in " ".join(map(said, result.notes))


@pytest.mark.slow
def test_an_endless_function_is_blamed_once(graded):
    result = graded(
        "gradient-descent", gradient=GRADIENT.format("while True: pass"), descent=DESCENT
    )
    assert (lost(result), result.state, result.notes) == ({"gradient": 3}, "graded", ())
    errors = {said(error) for cell in result.cells for error in cell.errors}
    assert errors == {"This cell did not finish. It relies on `gradient`: put that right first."}


def test_a_second_mistake_is_charged_and_named(graded):
    result = graded(
        "gradient-descent",
        gradient=UPHILL,
        descent=DESCENT.replace("b[0], b[1], h", "b[1], b[0], h"),
    )
    assert lost(result) == {"gradient": 3, "descent": 2}
    assert by_id(result)["descent"].mistake == "swapped-order"


def test_a_second_slip_gets_its_line(graded):
    result = graded(
        "gradient-descent", gradient=UPHILL, descent=DESCENT.replace("(epochs)", "(1, epochs)")
    )
    assert by_id(result)["descent"].line == "for _ in range(1, epochs):"


def test_two_slips_that_cancel_keep_the_later_points(graded):
    result = graded(
        "gradient-descent", gradient=UPHILL, descent=DESCENT.replace("b - alpha", "b + alpha")
    )
    assert lost(result) == {"gradient": 3}
    assert by_id(result)["descent"].follows_from == ()


def test_the_stand_in_takes_the_form_that_the_student_relies_on(graded):
    as_array = UPHILL.replace(
        "return 2 * e.mean(), 2 * (x * e).mean()", "return 2 * np.array([e.mean(), (x * e).mean()])"
    )
    descent = DESCENT.replace("np.array(gradient(x, y, *b))", "gradient(x, y, *b)")
    assert lost(graded("gradient-descent", gradient=as_array, descent=descent)) == {"gradient": 3}


def test_answers_cannot_earn_points_from_each_other_in_a_circle(graded):
    fit = "def fit_line(x, y):\n    a, b = predict_new(x, y, np.array([0, 1]))\n    return a, b - a"
    predict = "def predict_new(x, y, x_new):\n    raise NotImplementedError"
    assert lost(graded("least-squares", line=fit, prediction=predict)).keys() == {
        "line",
        "prediction",
    }


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(secret)",
        "return secret, 0, []",
        "raise type(secret, (Exception,), {})",
        "print(secret)",
    ],
)
def test_nothing_of_the_second_run_reaches_the_student(graded, leak):
    spy = f"""\
def gradient_descent(x, y, alpha, epochs):
    secret = "".join(gradient.__code__.co_varnames)
    {leak}"""
    result = graded("gradient-descent", gradient=UPHILL, descent=spy)
    assert by_id(result)["descent"].score == 0
    assert "b1residuals" not in repr(result)


@pytest.mark.parametrize(
    ("id", "code", "cost"),
    [
        ("missing", "def drop_missing(df):\n    return df.dropna(inplace=True)", 2),
        ("load", "cars = pd.read_cvs('cars.csv')", 1),
        ("load", "cars = ...", 1),
        ("correlation", "def correlations(df):\n    return df.cov(numeric_only=True)", 2),
        ("sklearn", "def fit_sklearn(X, y):\n    return LinearRegression()", None),
    ],
)
@pytest.mark.slow
def test_it_reaches_variables_models_plots_and_choices(graded, id, code, cost):
    result = graded("cars", **CARS, **{id: code})
    assert lost(result) == {id: cost or by_id(result)[id].max_score}
    assert {v.follows_from for v in result.exercises} == {(), (id,)}
    assert "spelling" not in " ".join(said(e) for cell in result.cells for e in cell.errors)


def test_only_the_slips_that_matter_are_named(graded):
    result = graded(
        "least-squares",
        sse="def sse(x, y, b0, b1):\n    return 0",
        line="def fit_line(x, y):\n    return 0, 1",
        fitted_line="plt.scatter(height, weight)\nplt.plot(height, b0 + b1 * height)" + LABELS,
    )
    assert by_id(result)["fitted-line"].follows_from == ("line",)


def test_a_name_that_a_failure_left_undefined_is_traced_to_it(toy, grade_toy):
    result = grade_toy(
        toy(
            first="def helper(v)\n    return v", squares="def squares(v):\n    return helper(v) @ v"
        )
    )
    verdict = by_id(result)["squares"]
    assert verdict.line == "def helper(v)" and "spelling" not in said(verdict.message)


def test_a_value_that_passes_and_is_then_overwritten_costs_no_later_answer(graded):
    result = graded("cars", **CARS, load="cars = pd.read_csv(csv_path)\ncars = cars.head()")
    assert [v.id for v in result.exercises if not v.written and v.score != v.max_score] == ["load"]
    assert by_id(result)["load"].score is None


def test_an_accepted_rounding_costs_no_later_answer(graded):
    rounded = GRADIENT.format(
        "e = y - b0 - b1 * x\n    return np.round([-2 * e.mean(), -2 * (x * e).mean()], 2)"
    )
    assert lost(graded("gradient-descent", gradient=rounded, descent=DESCENT)) == {}


def test_data_that_a_wrong_answer_spoilt_is_put_back(toy, grade_toy):
    result = grade_toy(toy(table="y = y * 0\ntable = pd.DataFrame(y)"))
    assert lost(result) == {"table": 1}


@pytest.mark.slow
@pytest.mark.parametrize("calls", [0, 6])
def test_an_endless_function_does_not_starve_the_other_answers(graded, monkeypatch, calls):
    """With the default settings, the notebook's budget is ten timeouts."""
    monkeypatch.setattr("residuo.sandbox.session.MIN_BUDGET", 0)
    monkeypatch.setattr("residuo.sandbox.session.RESTART_COST", 0)
    endless = GRADIENT.format("while True: pass") + "\ngradient(0, 0, 0, 0)" * calls
    result = graded("gradient-descent", gradient=endless, descent=DESCENT)
    assert (lost(result), result.state) == ({"gradient": 3}, "graded")


def test_a_second_run_that_finds_the_same_blames_no_earlier_answer(graded):
    wrong = "def gradient(x, y, b0, b1):\n    return 0.0, 0.0"
    own = "def standardize(x):\n    gradient(x, x, 0, 0)\n    return x - x.mean()"
    assert (
        by_id(graded("gradient-descent", gradient=wrong, standardize=own))[
            "standardize"
        ].follows_from
        == ()
    )


def test_one_wrong_line_of_a_helper_is_charged_once(toy, grade_toy):
    helper = "def plain(v):\n    return np.asarray(v) + 1"
    answers = {
        "squares": "def squares(v):\n    return np.sum(plain(v) ** 2)",
        "spread": "def spread(v):\n    return plain(v).min(), plain(v).max()",
    }
    found = by_id(grade_toy(toy(first=helper, **answers)))
    assert (found["squares"].score, found["spread"].score) == (0, None)
    assert found["spread"].follows_from == ("squares",)


SHARING = {
    "squares": "def squares(v):\n    return np.sum(own(v) ** 2)",
    "spread": "def spread(v):\n    return own(v).min(), own(v).max()",
}
ODD = "def own(v):\n    return np.cumprod(np.sin(v)) * 17.3"


@pytest.mark.parametrize(
    "changes",
    [
        {"first": ODD},
        {"first": ["SCALE = 17.3", "def own(v):\n    return np.asarray(v) * SCALE"]},
        {"squares": f"{ODD}\n{SHARING['squares']}"},
        {"last": ODD},
        {"squares": "", "spread": "", "table": "\n".join([ODD, *SHARING.values(), RIGHT["table"]])},
        {
            "first": "SHIFT = 17.3",
            "squares": "def squares(v):\n    return np.sum(np.sin(v + SHIFT))",
            "spread": "def spread(v):\n    return np.cos(v * SHIFT)[:2]",
        },
    ],
    ids=[
        "helper",
        "constant-of-a-helper",
        "in-the-first-answer",
        "defined-below",
        "all-in-one-cell",
        "constant",
    ],
)
def test_a_slip_that_answers_share_is_charged_once_though_no_line_is_found(toy, grade_toy, changes):
    found = by_id(grade_toy(toy(**SHARING | changes)))
    assert (found["squares"].score, found["spread"].score) == (0, None)
    assert found["spread"].follows_from == ("squares",)


@pytest.mark.parametrize(
    "changes",
    [
        {key: f"{ODD}\n{code}" for key, code in SHARING.items()},
        {
            "first": "def own(v):\n    return np.asarray(v)",
            "squares": "def squares(v):\n    return np.sum(np.sin(own(v)))",
            "spread": "def spread(v):\n    return own(v).max() + 1, own(v).min() * 3",
            "table": "table = pd.read_csv('points.csv').iloc[own([0, 1, 2])]",
        },
        {
            "first": "def own(v):\n    return np.asarray(v)",
            "squares": "def squares(v):\n    return np.sum(np.sin(own(v)))",
            "spread": "def spread(v):\n    v = own(v)\n    return v.min(), v.max() + 1",
        },
    ],
    ids=["each-has-its-own", "a-right-answer-uses-it", "its-own-line-is-found"],
)
def test_separate_slips_are_each_charged(toy, grade_toy, changes):
    assert lost(grade_toy(toy(**changes))).keys() == {"squares", "spread"}


def test_an_edit_that_only_makes_up_for_a_wrong_constant_is_no_evidence(toy, grade_toy):
    answers = {
        "first": "ONE = 2",
        "squares": "def squares(v):\n    return np.sum(v**2) + ONE - 1",
        "spread": "def spread(v):\n    return v.min(), v.max() + ONE - 1",
    }
    spread = by_id(grade_toy(toy(**answers)))["spread"]
    assert (spread.score, spread.line) == (None, None) and "`ONE`" in said(spread.message)


def test_a_helper_whose_slip_cancels_in_a_right_answer_is_still_charged_once(toy, grade_toy):
    answers = {
        "first": "def total(v):\n    return np.mean(v)",
        "squares": "def squares(v):\n    return total(v**2)",
        "table": "table = pd.read_csv('points.csv')\nratio = total(x) / total(y)",
        "spread": "def spread(v):\n    return np.sin(total(v)), np.cos(v[0])",
    }
    found = by_id(grade_toy(toy(**answers)))
    assert [found[id].score for id in ("squares", "table", "spread")] == [0, 1, None]


def test_a_listed_mistake_beside_a_right_helper_is_charged(graded):
    own = "def own(v):\n    return np.asarray(v)"
    line = "def fit_line(x, y):\n    b1 = np.polyfit(own(x), y, 1)[0]\n"
    line += "    return y.mean() + b1 * x.mean(), b1"
    sse = "def sse(x, y, b0, b1):\n    return np.sum(np.sin(own(y)))"
    result = graded("least-squares", sse=f"{own}\n{sse}", line=line)
    assert (lost(result).keys(), by_id(result)["line"].mistake) == (
        {"sse", "line"},
        "intercept-sign",
    )


def test_a_second_run_gives_no_free_guess_at_a_choice(toy, grade_toy):
    table = "table = pd.read_csv('points.csv').iloc[::-1]"
    trend = "trend = 'down' if table.index[0] else 'up'"
    found = by_id(grade_toy(toy(table=table, trend=trend)))
    assert (found["table"].score, found["trend"].score) == (1, None)


@pytest.mark.parametrize(
    ("body", "follows"),
    [("v *= 0\n    return 1", True), ("v[0] = 7\n    return 1", True), ("return 1", False)],
)
def test_an_answer_reaches_others_through_its_arguments_only_if_it_changes_them(
    toy, grade_toy, monkeypatch, body, follows
):
    sequels, sequel = [], Session.sequel
    monkeypatch.setattr(Session, "sequel", lambda *a: sequels.append(a) or sequel(*a))
    scatter = "plt.scatter(x, y)" if follows else "plt.scatter(y, x)"
    squares = f"def squares(v):\n    {body}"
    result = grade_toy(toy(squares=squares, middle="squares(y)", scatter=scatter))
    assert (bool(sequels), "scatter" in lost(result)) == (follows, not follows)


def test_a_wrong_answer_on_which_the_grader_fails_costs_no_later_one(toy, grade_toy, monkeypatch):
    def fail_on_squares(session, question, released):
        assert question.exercise.id != "squares"
        return judge(session, question, released)

    monkeypatch.setattr("residuo.judge.notebook_verdicts.judge", fail_on_squares)
    spread = "def spread(v):\n    return v.min(), v.max() * squares(v) / (v @ v)"
    found = by_id(grade_toy(toy(squares="def squares(v):\n    return 1", spread=spread)))
    assert (found["squares"].status, found["spread"].status) == ("grader_error", "passed")
