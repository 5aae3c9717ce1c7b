"""Five predictors, by arrays and by formula, and the estimates against the truth."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

from datasets.simulated import five_predictors
from reference.multiple_regression import fit_formula, ols_coefficients, plot_coefficients
from residuo.authoring import Panel, Wrong, function, plot, traces


def statement_data() -> tuple[np.ndarray, np.ndarray]:
    df = five_predictors()
    return df.drop(columns="Y").to_numpy(), df["Y"].to_numpy()


coefficients = function("coefficients", ols_coefficients, points=3)


@coefficients.inputs
def regressions(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0, 1], [1, 0], [2, 2], [3, 1]]), np.array([4.0, 3, 11, 10])
    yield statement_data()
    for rows, columns in (8, 2), (30, 4):
        # The shared term correlates the predictors, as real ones are.
        X = (rng.normal(2, 1, (rows, columns)) + rng.normal(0, 1, (rows, 1))).round(1)
        yield X, (7 + X @ rng.uniform(1, 4, columns) + rng.normal(0, 1, rows)).round(1)


@coefficients.alternative
def with_statsmodels(X: np.ndarray, y: np.ndarray) -> pd.Series:
    return sm.OLS(y, sm.add_constant(pd.DataFrame(X))).fit().params


@coefficients.alternative
def with_sklearn(X: np.ndarray, y: np.ndarray) -> list[float]:
    model = LinearRegression().fit(X, y)
    return [model.intercept_, *model.coef_]


@coefficients.mistake(
    "no-intercept",
    es="Ajustaste un plano que pasa por el origen. `X` no trae la columna de unos, y ni "
    "statsmodels ni la ecuación normal la añaden por ti.",
    en="You fitted a plane through the origin. `X` comes without the column of ones, and neither "
    "statsmodels nor the normal equation adds it for you.",
)
def through_the_origin(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return sm.OLS(y, X).fit().params


@coefficients.mistake(
    "slopes-only",
    credit=0.5,
    es="Las pendientes están bien, pero falta el intercepto al principio. scikit-learn lo guarda "
    "aparte de `coef_`.",
    en="The slopes are right, but the intercept should come before them. scikit-learn keeps it "
    "apart from `coef_`.",
)
def slopes_only(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return LinearRegression().fit(X, y).coef_


@coefficients.mistake(
    "intercept-last",
    credit=0.5,
    es="El intercepto quedó al final. Los coeficientes salen en el orden de las columnas: ¿dónde "
    "pusiste la de unos?",
    en="The intercept came last. Coefficients follow the order of the columns: where did you put "
    "the one of ones?",
)
def intercept_last(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return sm.OLS(y, sm.add_constant(X, prepend=False)).fit().params


@coefficients.mistake(
    "one-at-a-time",
    es="Cada pendiente viene de una regresión simple. Si los predictores están correlacionados, "
    "cada uno se lleva así parte del efecto de los demás: hay que estimarlos juntos.",
    en="Each slope comes from a simple regression. When predictors are correlated, each one then "
    "takes part of the others' effect: they have to be estimated together.",
)
def one_at_a_time(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    slopes = np.array([np.polyfit(column, y, 1)[0] for column in X.T])
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


recovery = plot("recovery", plot_coefficients, points=2)


NEAR = 0.006  # a coefficient may have been rounded to two decimals


def points_of(panel: Panel) -> np.ndarray:
    """All that may stand for a coefficient. A long curve passes close to any number."""
    return np.vstack([np.empty((0, 2)), *(xy for xy in traces(panel) if len(xy) <= 20)])


def shows_slopes(panel: Panel, values: np.ndarray) -> bool:
    """Whether the slopes among `values` are drawn: as points, lines or bars, along either axis."""
    lengths = [bars[:, 2:].ravel() for bars in panel.bars if len(bars) <= 20]
    numbers = np.concatenate([points_of(panel).ravel(), *lengths])
    return all((np.abs(numbers - slope) < NEAR).any() for slope in values[1:])


def is_shifted(panel: Panel, estimates: np.ndarray, truth: np.ndarray) -> bool:
    """Whether most estimates stand with another coefficient's true value, and not their own."""
    points = points_of(panel)
    for oriented in points, points[:, ::-1]:
        for together in pairs_as_points, pairs_side_by_side:
            pairs = together(oriented, estimates, truth)
            astray = pairs.any(axis=1) & ~pairs.diagonal()
            if astray.sum() >= 3:
                return True
    return False


def pairs_as_points(points: np.ndarray, estimates: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each estimate and each true value, whether a point sets the one against the other."""
    is_estimate = np.abs(estimates[:, None] - points[:, 1]) < NEAR
    is_truth = np.abs(truth[:, None] - points[:, 0]) < NEAR
    pairs = is_estimate @ is_truth.T
    # Positions 0, 1, 2 and so on are some of the true values too, but not most of them.
    return pairs & (pairs.any(axis=0).sum() >= len(truth) - 2)


def pairs_side_by_side(points: np.ndarray, estimates: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each estimate and each true value, whether they stand at one place of the axis."""

    def place_of(value: float) -> float:
        gaps = np.abs(points[:, 1] - value)
        return float(np.median(points[gaps < NEAR, 0])) if (gaps < NEAR).any() else np.nan

    estimated_at = np.array([place_of(value) for value in estimates])
    true_at = np.array([place_of(value) for value in truth])
    steps = np.diff(np.unique(true_at[np.isfinite(true_at)]))
    reach = 0.45 * np.median(steps) if len(steps) > 2 else 0
    distances = np.abs(estimated_at[:, None] - true_at)
    return distances < reach


@recovery.check
def shows_both(panels: list[Panel], estimates: np.ndarray, true_coefficients: np.ndarray) -> None:
    shifted = [panel for panel in panels if is_shifted(panel, estimates, true_coefficients)]
    panels = [panel for panel in panels if panel not in shifted]
    has_estimates = any(shows_slopes(panel, estimates) for panel in panels)
    has_truth = any(shows_slopes(panel, true_coefficients) for panel in panels)
    if shifted and not (has_estimates and has_truth):
        raise Wrong(mistake="shifted")
    if has_estimates != has_truth:
        raise Wrong(mistake="estimates-only" if has_estimates else "truth-only")
    if not has_estimates:
        raise Wrong(
            es="Ninguna gráfica muestra los valores de `estimates` y de `true_coefficients`.",
            en="No plot shows the values of `estimates` and of `true_coefficients`.",
        )


@recovery.alternative
def as_bars(estimates: np.ndarray, true_coefficients: np.ndarray) -> None:
    pd.DataFrame({"estimated": estimates, "true": true_coefficients}).plot.barh()


@recovery.alternative
def one_against_the_other(estimates: np.ndarray, true_coefficients: np.ndarray) -> None:
    _, ax = plt.subplots()
    for true, estimate in zip(true_coefficients, estimates, strict=True):
        ax.scatter(true, estimate)
    ax.axline((0, 0), slope=1)


@recovery.mistake(
    "estimates-only",
    es="Se ven las estimaciones, pero no los valores verdaderos con los que hay que compararlas.",
    en="The estimates are there, but not the true values that they should be compared with.",
)
def estimates_only(estimates: np.ndarray) -> None:
    pd.DataFrame({"estimated": estimates}).plot.bar()


@recovery.mistake(
    "shifted",
    es="Las estimaciones no quedan junto a sus valores verdaderos, sino junto a los de otros "
    "coeficientes. Las dos series deben ir en el mismo orden, con o sin el intercepto.",
    en="The estimates do not stand with their own true values, but with those of other "
    "coefficients. Both series must be in the same order, both with the intercept or both without.",
)
def intercept_in_one(estimates: np.ndarray, true_coefficients: np.ndarray) -> None:
    _, ax = plt.subplots()
    ax.plot(true_coefficients, "o")
    ax.plot(estimates[1:], "x")


@recovery.mistake(
    "truth-only",
    es="Se ven los valores verdaderos, pero no tus estimaciones. ¿Dibujaste dos veces lo mismo?",
    en="The true values are there, but not your estimates. Did you draw the same thing twice?",
)
def truth_twice(true_coefficients: np.ndarray) -> None:
    _, ax = plt.subplots()
    ax.scatter(true_coefficients, true_coefficients)


formula = function("formula", fit_formula, points=2)


@formula.inputs
def tables(rng: np.random.Generator) -> Iterator[tuple]:
    # The statement's column names throughout, so that a typed-in formula runs and is recognised.
    names = list(five_predictors())
    yield pd.DataFrame(rng.integers(0, 20, (7, 6)), columns=names), "Y", ["X2", "X4"]
    df = pd.DataFrame(rng.normal(5, 2, (30, 6)).round(1), columns=names)
    df["shift"] = rng.permutation(["day", "evening", "night"] * 10)
    # Its index skips numbers, as after `dropna`, so rows that are joined by position slip.
    yield df.set_axis(2 * df.index + 1), "X3", ["shift", "Y", "X1"]


@formula.alternative
def term_by_term(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    text = response + " ~ 1"
    for name in predictors:
        text += " + " + name
    return sm.OLS.from_formula(text, df).fit()


@formula.alternative
def with_dummies(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    X = pd.get_dummies(df[predictors], drop_first=True, dtype=float)
    return sm.OLS(df[response], sm.add_constant(X)).fit()


@formula.mistake(
    "fixed-formula",
    es="Tu función siempre ajusta la fórmula del ejemplo. Constrúyela con los nombres que llegan "
    "en `response` y `predictors`.",
    en="Your function always fits the example's formula. Build it from the names that arrive in "
    "`response` and `predictors`.",
)
def typed_in(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    return smf.ols("Y ~ X1 + X2 + X3 + X4 + X5", data=df).fit()


@formula.mistake(
    "fixed-response",
    credit=0.5,
    es="Los predictores cambian, pero a la izquierda de `~` siempre está `Y`. Usa `response`.",
    en="The predictors change, but the left of `~` is always `Y`. Use `response`.",
)
def always_y(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    return smf.ols("Y ~ " + " + ".join(predictors), data=df).fit()


@formula.mistake(
    "interactions",
    es="Tu modelo incluye productos entre predictores. En una fórmula, `*` añade interacciones; "
    "aquí cada predictor entra por separado.",
    en="Your model includes products of predictors. In a formula, `*` adds interactions; here "
    "each predictor enters on its own.",
)
def crossed(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    return smf.ols(response + " ~ " + " * ".join(predictors), data=df).fit()
