"""The cars data, the reference on it, and the checks that judge an answer by its properties."""

import hashlib
import inspect

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, PolynomialFeatures, scale

from datasets.cars import CARS, synthetic
from graders.cars.describing import correlation, summary
from graders.cars.preparing import encode, load, missing
from graders.cars.splitting import check_split
from reference import cars as reference
from residuo.authoring import Wrong


@pytest.fixture
def real(real_cars):
    return reference.load(real_cars)


@pytest.fixture(params=["synthetic", "real"])
def cars(request):
    if request.param == "real":
        return request.getfixturevalue("real")
    return synthetic().astype({"Power": float})


def verdict(check, got, **available):
    """The id of the mistake that the check names, else "passed" or "refused"."""
    wanted = inspect.signature(check).parameters
    try:
        check(got, **{name: value for name, value in available.items() if name in wanted})
    except Wrong as wrong:
        return wrong.mistake or "refused"
    return "passed"


def test_the_stand_in_is_repeatable_with_a_few_gaps_and_repeats():
    table = synthetic()
    assert table.equals(synthetic())
    assert (len(table), len(table.dropna())) == (100, 95)
    assert table.drop(columns="Car_ID").duplicated().sum() == 11


def test_the_stand_in_has_the_real_columns_and_none_of_the_real_cars(real):
    assert list(synthetic()) == list(real)
    assert set(synthetic()["Brand"]).isdisjoint(real["Brand"])


def test_the_pinned_hash_is_that_of_the_real_file(real_cars):
    assert hashlib.sha256(real_cars.read_bytes()).hexdigest() == CARS.sha256


def test_the_real_file_has_no_gaps_but_repeats_and_a_deficient_design(real):
    assert len(reference.drop_missing(real)) == 100
    assert real.drop(columns="Car_ID").duplicated().sum() == 39
    dummies = pd.get_dummies(real.drop(columns=["Car_ID", "Price"]), drop_first=True, dtype=float)
    design = sm.add_constant(dummies)
    assert (design.shape[1], np.linalg.matrix_rank(design)) == (78, 61)


def test_the_reference_reproduces_the_figures_of_the_real_file(real):
    X = reference.encode(real)
    y = X.pop("Price")
    model = reference.fit_statsmodels(X, y)
    assert model.rsquared == pytest.approx(0.9539454829)
    assert reference.fit_quality(y, model.predict())["r2"] == pytest.approx(0.9539454829)
    assert reference.fit_sklearn(X, y).score(X, y) == pytest.approx(0.9539454829)
    assert reference.correlations(real).loc["Price", "Power"] == pytest.approx(0.856620, abs=1e-6)
    p_values = [1.3115e-07, 0.011042, 0.013136, 5.8254e-08, 2.3833e-08, 3.5714e-16]
    assert list(reference.shapiro_p_values(real).values()) == pytest.approx(p_values, 1e-4, 0)


def test_the_choices_do_not_depend_on_the_file(cars):
    assert reference.compatible_with_normal(cars) == {"Kilometers_Driven", "Mileage"}
    assert reference.weighs_most(cars) == "Power"


def by_category(df):
    texts = df.select_dtypes(exclude="number")
    return df.assign(**{name: df[name].astype("category").cat.codes for name in texts})


TABLES = [
    (load, lambda df: df.set_index("Car_ID").dropna().assign(Age=1), "passed"),
    (load, lambda df: df.head(), "refused"),
    (missing, lambda df: df.dropna().reset_index(), "passed"),
    (missing, lambda df: df.dropna().iloc[1:], "refused"),
    (encode, by_category, "passed"),
    (encode, lambda df: by_category(df).to_numpy(), "passed"),
    (encode, lambda df: pd.get_dummies(df.astype({"Seats": str}), drop_first=True), "passed"),
    (encode, lambda df: pd.get_dummies(df.drop(columns="Brand")), "category-lost"),
    (encode, lambda df: by_category(df).assign(Brand=range(len(df))), "category-lost"),
    (encode, lambda df: pd.get_dummies(df.drop(columns="Price")), "refused"),
    (encode, lambda df: df, "text-left"),
    (summary, lambda df: df.describe().T.reset_index(), "passed"),
    (summary, lambda df: df.describe(percentiles=[0.1, 0.25, 0.5, 0.75]).to_dict(), "passed"),
    (summary, lambda df: df.describe().rename({"mean": "50%", "50%": "mean"}), "refused"),
    (summary, lambda df: df[["Price"]].describe(), "refused"),
    (correlation, lambda df: pd.get_dummies(df).corr(), "passed"),
    (correlation, lambda df: df.corr(numeric_only=True).abs(), "refused"),
    (correlation, lambda df: df.corr(numeric_only=True)["Price"], "refused"),
]


@pytest.mark.parametrize(("exercise", "answer", "wanted"), TABLES)
def test_a_table_is_judged_by_what_it_holds(cars, exercise, answer, wanted):
    df = cars if exercise in (load, missing) else cars.dropna()
    expected = df if exercise is load else exercise.solutions[0](df)
    assert verdict(exercise.custom_check, answer(df), df=df, expected=expected) == wanted


@pytest.mark.parametrize("junk", [None, 3, "a", [], {}, {"a": 1}, pd.DataFrame(), np.ones((2, 2))])
def test_any_other_value_is_refused_without_a_fault(junk):
    df = CARS.load().dropna()
    for exercise in (load, missing, encode, summary, correlation):
        expected = df if exercise is load else exercise.solutions[0](df)
        assert verdict(exercise.custom_check, junk, df=df, expected=expected) != "passed"
    assert verdict(check_split, (junk,) * 5, cars=df) != "passed"


def predicted(X, y, seed=0, model=None):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
    y_pred = (model or LinearRegression()).fit(X_train, y_train).predict(X_test)
    return X_train, X_test, y_train, y_test, y_pred


def features(df):
    return df.drop(columns=["Car_ID", "Price"])


def encoding_inside():
    texts = ["Brand", "Model", "Fuel_Type", "Transmission", "Owner_Type"]
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((encoder, texts), remainder=MinMaxScaler())
    return make_pipeline(columns, LinearRegression())


PREDICTORS = {
    "every dummy": (lambda df: pd.get_dummies(features(df)), "passed"),
    "first levels dropped": (lambda df: pd.get_dummies(features(df), drop_first=True), "passed"),
    "label codes, scaled": (lambda df: scale(by_category(features(df))), "passed"),
    "only brands": (lambda df: pd.get_dummies(df["Brand"]), "passed"),
    "only seats": (lambda df: df[["Seats"]], "passed"),
    "only the age": (lambda df: 2025 - df[["Year"]], "passed"),
    "squares": (lambda df: PolynomialFeatures().fit_transform(df[["Power", "Seats"]]), "passed"),
    "scaled id": (lambda df: scale(df[["Power", "Car_ID"]]), "id-as-feature"),
    "row number": (lambda df: df[["Power"]].reset_index(), "id-as-feature"),
    "scaled price": (lambda df: scale(df[["Power", "Price"]]), "target-in-features"),
    "price per bhp": (
        lambda df: df[["Power"]].assign(ratio=df["Price"] / df["Power"]),
        "target-in-features",
    ),
    "bhp per cc": (lambda df: df[["Power"]].assign(ratio=df["Power"] / df["Engine"]), "passed"),
    "noise": (lambda df: np.random.default_rng(0).normal(size=(len(df), 3)), "rows-mismatched"),
    "other rows": (lambda df: pd.get_dummies(features(df))[::-1], "rows-mismatched"),
}


@pytest.mark.parametrize("name", PREDICTORS)
def test_a_split_is_judged_by_its_predictors(cars, name):
    choose, wanted = PREDICTORS[name]
    df = cars.dropna()
    for seed in range(3):
        assert verdict(check_split, predicted(choose(df), df["Price"], seed), cars=cars) == wanted


def test_any_least_squares_solution_of_a_deficient_design_counts(cars):
    df = cars.dropna()
    assert check_split(predicted(features(df), df["Price"], 0, encoding_inside()), cars) is None
    X = sm.add_constant(pd.get_dummies(features(df), drop_first=True, dtype=float))
    for seed in range(10):
        X_train, X_test, y_train, y_test, _ = predicted(X, df["Price"], seed)
        y_pred = sm.OLS(y_train, X_train).fit().predict(X_test)
        assert check_split((X_train, X_test, y_train, y_test, y_pred), cars) is None


def test_the_price_may_be_in_other_units_but_not_another_variable(cars):
    df = cars.dropna()
    for y, wanted in [
        (np.log(df["Price"]), "passed"),
        (df[["Price"]] / 1e5, "passed"),
        (scale(df["Price"]), "passed"),
        (df["Engine"], "refused"),
    ]:
        assert verdict(check_split, predicted(df[["Power"]], y), cars=cars) == wanted


def test_cars_that_the_fit_saw_are_no_test(cars):
    X, y = cars.dropna()[["Power", "Engine"]], cars.dropna()["Price"]
    X_train, X_test, y_train, y_test, y_pred = predicted(X, y)
    seen = LinearRegression().fit(X, y).predict
    for answer in [
        (X, X_test, y, y_test, seen(X_test)),
        (X_train, X_train, y_train, y_train, seen(X_train)),
        (X_train, X_test, y_train, y_test, LinearRegression().fit(X_test, y_test).predict(X_test)),
    ]:
        assert verdict(check_split, answer, cars=cars) == "evaluated-on-training"
    for made_up in (y_test, y_pred * 1.01, y_pred * np.nan):
        answer = X_train, X_test, y_train, y_test, made_up
        assert verdict(check_split, answer, cars=cars) != "passed"
