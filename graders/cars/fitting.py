"""Exercises 8 and 9: fitting with both libraries, and measuring the fit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from datasets.cars import CARS
from graders.cars.tables import listings, with_index_gaps
from reference import cars as reference
from reference.cars import PREDICTORS
from residuo.authoring import choice, function, item, written


def designs(rng: np.random.Generator) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
    """Of full rank, and with column names that a formula can hold."""
    tiny = listings(rng, 4)
    yield tiny[["Power"]], tiny["Price"]
    table = with_index_gaps(listings(rng, 43))
    manual = rng.permutation(np.arange(40) % 2.0)
    yield table[["Mileage", "Power", "Year"]].assign(Transmission_Manual=manual), table["Price"]
    clean = CARS.load().dropna().reset_index(drop=True)
    yield clean[PREDICTORS], clean["Price"]


with_statsmodels = function("statsmodels", reference.fit_statsmodels, points=2)
with_statsmodels.inputs(designs)


@with_statsmodels.alternative
def by_formula(X: pd.DataFrame, y: pd.Series) -> Any:
    return smf.ols("target ~ " + " + ".join(X.columns), X.assign(target=y)).fit()


@with_statsmodels.alternative
def ones_last(X: pd.DataFrame, y: pd.Series) -> Any:
    return sm.OLS(y.to_numpy(), np.column_stack([X, np.ones(len(X))])).fit(method="qr")


@with_statsmodels.mistake(
    "no-intercept",
    credit=0.25,
    es="Tu modelo no tiene intercepto, así que está obligado a pasar por el origen. `sm.OLS` usa "
    "solo las columnas que recibe: ¿qué columna acompaña a β₀?",
    en="Your model has no intercept, so it is forced through the origin. `sm.OLS` uses only the "
    "columns that it is given: which column goes with β₀?",
)
def without_constant(X: pd.DataFrame, y: pd.Series) -> Any:
    return sm.OLS(y, X).fit()


@with_statsmodels.mistake(
    "misaligned",
    credit=0.5,
    es="Si el índice de la tabla se salta números, como después de `dropna`, tus filas se "
    "descolocan. pandas une por el índice: dales a tus columnas nuevas el de `X`.",
    en="When the table's index skips numbers, as it does after `dropna`, your rows slip. "
    "pandas joins by the index: give your new columns that of `X`.",
)
def response_on_a_new_index(X: pd.DataFrame, y: pd.Series) -> Any:
    table = X.assign(target=pd.Series(y.to_numpy()))
    return smf.ols("target ~ " + " + ".join(X.columns), table).fit()


@with_statsmodels.mistake("misaligned")
def predictors_on_a_new_index(X: pd.DataFrame, y: pd.Series) -> Any:
    table = X.reset_index(drop=True).assign(target=y)
    return smf.ols("target ~ " + " + ".join(X.columns), table).fit()


with_sklearn = function("sklearn", reference.fit_sklearn, points=2)
with_sklearn.inputs(designs)


@with_sklearn.alternative
def from_arrays(X: pd.DataFrame, y: pd.Series) -> Any:
    model = LinearRegression()
    model.fit(X.to_numpy(), y.to_numpy().reshape(-1, 1))
    return model


@with_sklearn.alternative
def in_a_pipeline(X: pd.DataFrame, y: pd.Series) -> Any:
    return make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)


@with_sklearn.mistake(
    "no-intercept",
    credit=0.25,
    es="Desactivaste el intercepto, y `X` no trae una columna de unos que lo sustituya: el modelo "
    "queda obligado a pasar por el origen.",
    en="You turned the intercept off, and `X` has no column of ones to stand in for it: the model "
    "is forced through the origin.",
)
def intercept_off(X: pd.DataFrame, y: pd.Series) -> Any:
    return LinearRegression(fit_intercept=False).fit(X, y)


strongest = choice(
    "strongest", "strongest_predictor", reference.weighs_most, options=PREDICTORS, points=1
)


@strongest.mistake(
    "raw-coefficients",
    es="Esa variable tiene el mayor coeficiente, pero cada coeficiente va en sus propias unidades: "
    "un año o un asiento no se comparan con un kilómetro. Llévalos a una misma escala.",
    en="That variable has the largest coefficient, but each coefficient is in its own units: a "
    "year or a seat does not compare with a kilometre. Bring them to one scale.",
)
def largest_coefficient(cars: pd.DataFrame) -> str:
    model = LinearRegression().fit(cars.dropna()[PREDICTORS], cars.dropna()["Price"])
    return PREDICTORS[np.abs(model.coef_).argmax()]


libraries = written(
    "libraries",
    points=3,
    rubric=[
        item(
            1,
            es="Razona qué biblioteca prefiere y para qué",
            en="Says which library they prefer, for what and why",
        ),
        item(
            0.5,
            es="Identifica la potencia como la variable que más pesa",
            en="Identifies power as the variable that weighs most",
        ),
        item(
            0.5,
            es="Advierte que cuesta separar los efectos de potencia y motor",
            en="Warns that the effects of power and engine are hard to separate",
        ),
        item(1, es="Propone otras variables plausibles", en="Proposes other plausible variables"),
    ],
    plots=["heatmap"],
    es="Vale cualquier preferencia razonada: el ajuste es el mismo; statsmodels da errores "
    "estándar, intervalos y pruebas, y scikit-learn facilita predecir y validar. La potencia es lo "
    "que más pesa a igual escala, aunque su correlación con el motor dificulta separar sus "
    "efectos. Propone variables plausibles: marca, transmisión, estado, accidentes, equipamiento, "
    "ciudad.",
    en="Any reasoned preference will do: the fit is the same; statsmodels gives standard errors, "
    "intervals and tests, and scikit-learn makes predicting and validating easy. Power weighs most "
    "on a common scale, though its correlation with the engine makes their effects hard to "
    "separate. Proposes plausible variables: brand, transmission, condition, accidents, equipment, "
    "city.",
)

quality = function("fit-quality", reference.fit_quality, points=3, by_part=True)


@quality.inputs
def predictions(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    tiny = 10.0 * rng.permutation([1, 2, 4, 5])
    yield tiny, tiny + rng.permutation([-2, 1, 4, 9])
    # Biased and too flat: on a least-squares fit, R² would equal several things that it is not.
    y = rng.uniform(5e5, 3e6, 30)
    yield y, 0.6 * y + rng.normal(9e5, 1e5, 30)
    # Worse than the mean, so R² is negative.
    y = rng.normal(20, 3, 9)
    yield y, rng.normal(8, 1, 9)


@quality.alternative
def with_metrics(y_true: np.ndarray, y_pred: np.ndarray) -> pd.Series:
    return pd.Series(
        {
            "MAE": metrics.mean_absolute_error(y_true, y_pred),
            "RMSE": metrics.mean_squared_error(y_true, y_pred) ** 0.5,
            "R2": metrics.r2_score(y_true, y_pred),
        }
    )


@quality.alternative
def in_a_loop(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    squared = absolute = 0.0
    for real, predicted in zip(y_true, y_pred, strict=True):
        squared += (real - predicted) ** 2 / len(y_true)
        absolute += abs(real - predicted) / len(y_true)
    return {"r2": 1 - squared / np.var(y_true), "rmse": squared**0.5, "mae": absolute}


@quality.mistake(
    "mse-as-rmse",
    credit=2 / 3,
    es="Tu `rmse` es el MSE, que está en rupias al cuadrado. Falta el paso que lo devuelve a las "
    "unidades del precio.",
    en="Your `rmse` is the MSE, which is in squared rupees. One more step brings it back to the "
    "units of the price.",
)
def no_root(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    e = y_true - y_pred
    return {"r2": 1 - np.mean(e**2) / np.var(y_true), "rmse": np.mean(e**2), "mae": abs(e).mean()}


@quality.mistake(
    "swapped-arguments",
    credit=2 / 3,
    es="Tu R² intercambia los valores reales y las predicciones. El RMSE y el MAE no lo notan, "
    "pero R² sí: su denominador es la variación de los valores reales.",
    en="Your R² swaps the true values and the predictions. RMSE and MAE do not notice, but R² "
    "does: its denominator is the variation of the true values.",
)
def swapped(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    e = y_true - y_pred
    r2 = metrics.r2_score(y_pred, y_true)
    return {"r2": r2, "rmse": np.sqrt(np.mean(e**2)), "mae": abs(e).mean()}


@quality.mistake(
    "squared-correlation",
    credit=2 / 3,
    es="Tu `r2` es el cuadrado de la correlación, que no castiga un sesgo en las predicciones. "
    "Coincide con R² en los datos del ajuste, pero no en datos nuevos: usa la definición.",
    en="Your `r2` is the squared correlation, which does not punish biased predictions. It equals "
    "R² on the data of the fit, but not on new data: use the definition.",
)
def from_correlation(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    e = y_true - y_pred
    r2 = np.corrcoef(y_true, y_pred)[0, 1] ** 2
    return {"r2": r2, "rmse": np.sqrt(np.mean(e**2)), "mae": abs(e).mean()}


@quality.mistake(
    "errors-cancel",
    credit=2 / 3,
    es="En tu `mae` los errores positivos y negativos se compensan. Cada error debe contar por su "
    "tamaño antes de promediar.",
    en="In your `mae`, positive and negative errors cancel out. Each error must count by its size "
    "before you average.",
)
def signed(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    e = y_true - y_pred
    return {"r2": 1 - np.mean(e**2) / np.var(y_true), "rmse": np.mean(e**2) ** 0.5, "mae": e.mean()}
