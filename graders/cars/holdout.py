"""Exercise 9: predictions for cars that the model has not seen."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from graders.cars.splitting import check_split
from reference import cars as reference
from residuo.authoring import variable

NAMES = ("X_train", "X_test", "y_train", "y_test", "y_pred")

holdout = variable("holdout", NAMES, reference.hold_out, points=4)
holdout.check(check_split)


def split_on(cars: pd.DataFrame, predictors: list[str]) -> list:
    return train_test_split(cars.dropna()[predictors], cars.dropna()["Price"], random_state=1)


@holdout.alternative
def every_dummy(cars: pd.DataFrame) -> tuple:
    X = sm.add_constant(pd.get_dummies(cars.dropna().drop(columns="Car_ID"), dtype=float))
    y = X.pop("Price")
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=42)
    return X_train, X_test, y_train, y_test, sm.OLS(y_train, X_train).fit().predict(X_test)


@holdout.alternative
def scaled_arrays(cars: pd.DataFrame) -> tuple:
    table = cars[["Engine", "Mileage", "Price"]].dropna().to_numpy()
    X, y = StandardScaler().fit_transform(table[:, :2]), table[:, 2]
    slopes_and_intercept = np.linalg.lstsq(np.c_[X[:70], np.ones(70)], y[:70])[0]
    y_pred = X[70:] @ slopes_and_intercept[:2] + slopes_and_intercept[2]
    return X[:70], X[70:], y[:70], y[70:], y_pred


@holdout.alternative
def formula_with_text(cars: pd.DataFrame) -> tuple:
    train = cars.dropna().sample(frac=0.8, random_state=3)
    test = cars.dropna().drop(train.index)
    y_pred = smf.ols("Price ~ Power + Transmission", train).fit().predict(test)
    predictors = ["Power", "Transmission"]
    return train[predictors], test[predictors], train["Price"], test["Price"], y_pred


@holdout.mistake(
    "evaluated-on-training",
    credit=0.25,
    es="Evalúas el modelo con autos que ya vio al ajustarse, así que parece mejor de lo que es. "
    "Ningún auto debe estar en las dos partes; el ajuste usa solo una, y `y_pred`, solo la otra.",
    en="You evaluate the model on cars that it saw while fitting, so it looks better than it is. "
    "No car may be in both parts; the fit uses only one, and `y_pred` only the other.",
)
def predicts_the_training_set(cars: pd.DataFrame) -> tuple:
    X_train, X_test, y_train, y_test = split_on(cars, ["Power", "Year"])
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_train)
    return X_train, X_test, y_train, y_test, y_pred


@holdout.mistake("evaluated-on-training")
def fitted_before_splitting(cars: pd.DataFrame) -> tuple:
    model = LinearRegression().fit(cars.dropna()[["Power", "Year"]], cars.dropna()["Price"])
    X_train, X_test, y_train, y_test = split_on(cars, ["Power", "Year"])
    return X_train, X_test, y_train, y_test, model.predict(X_test)


@holdout.mistake(
    "target-in-features",
    es="El precio, o algo calculado con él, está entre los predictores. De un auto nuevo no lo "
    "conocerías, así que el modelo parece mucho mejor de lo que es.",
    en="The price, or something computed from it, is among the predictors. You would not know it "
    "for a new car, so the model looks far better than it is.",
)
def with_the_price(cars: pd.DataFrame) -> tuple:
    X_train, X_test, y_train, y_test = split_on(cars, ["Power", "Price"])
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
    return X_train, X_test, y_train, y_test, y_pred


@holdout.mistake(
    "id-as-feature",
    credit=0.5,
    es="`Car_ID`, o el número de fila, está entre los predictores. Solo numera los anuncios: lo "
    "que el modelo aprenda de él es casualidad.",
    en="`Car_ID`, or the row number, is among the predictors. It only numbers the listings: "
    "whatever the model learns from it is chance.",
)
def with_the_id(cars: pd.DataFrame) -> tuple:
    X_train, X_test, y_train, y_test = split_on(cars, ["Car_ID", "Power"])
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
    return X_train, X_test, y_train, y_test, y_pred


@holdout.mistake(
    "rows-mismatched",
    es="Ninguna columna de `X` es una variable de los autos con los precios de `y`. Los "
    "predictores deben salir de `cars`, y barajarse y partirse junto con los precios.",
    en="No column of `X` is a variable of the cars whose prices are in `y`. The predictors must "
    "come from `cars`, and be shuffled and split together with the prices.",
)
def shuffled_apart(cars: pd.DataFrame) -> tuple:
    X_train, X_test = train_test_split(cars.dropna()[["Power", "Year"]], random_state=1)
    y_train, y_test = train_test_split(cars.dropna()["Price"], random_state=2)
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
    return X_train, X_test, y_train, y_test, y_pred


@holdout.mistake(
    "no-intercept",
    credit=0.5,
    es="La partición está bien, pero las predicciones son de un modelo sin intercepto.",
    en="The split is right, but the predictions come from a model with no intercept.",
)
def through_the_origin(cars: pd.DataFrame) -> tuple:
    X_train, X_test, y_train, y_test = split_on(cars, ["Power", "Mileage"])
    return X_train, X_test, y_train, y_test, sm.OLS(y_train, X_train).fit().predict(X_test)


@holdout.mistake(
    "refitted-on-test",
    credit=0.5,
    es="Un mismo valor se convierte en un número en `X_train` y en otro en `X_test`. El escalador "
    "o el codificador se ajusta solo con los datos de entrenamiento, y luego se aplica a los dos.",
    en="The same value becomes one number in `X_train` and another in `X_test`. A scaler or an "
    "encoder is fitted on the training part only, and then applied to both.",
)
def scaled_apart(cars: pd.DataFrame) -> tuple:
    X_train, X_test, y_train, y_test = split_on(cars, ["Power", "Year"])
    X_train, X_test = (StandardScaler().fit_transform(X) for X in (X_train, X_test))
    return (
        X_train,
        X_test,
        y_train,
        y_test,
        LinearRegression().fit(X_train, y_train).predict(X_test),
    )
