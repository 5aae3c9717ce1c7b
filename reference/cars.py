"""From a table of used cars to a model of their price."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from statsmodels.regression.linear_model import RegressionResultsWrapper

VARIABLES = ["Price", "Kilometers_Driven", "Mileage", "Engine", "Power", "Seats"]
PREDICTORS = ["Year", "Kilometers_Driven", "Mileage", "Engine", "Power", "Seats"]


def load(csv_path: str) -> pd.DataFrame:
    return pd.read_csv(csv_path)


def drop_missing(df: pd.DataFrame) -> pd.DataFrame:
    return df.dropna()


def encode(df: pd.DataFrame) -> pd.DataFrame:
    # The intercept stands for each first level. statsmodels refuses the default dtype, bool.
    return pd.get_dummies(df.drop(columns=["Car_ID", "Model"]), drop_first=True, dtype=float)


def summarize(df: pd.DataFrame) -> pd.DataFrame:
    return df.drop(columns="Car_ID").describe()


def draw_overview(cars: pd.DataFrame) -> None:
    _, (left, middle, right) = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
    left.scatter(cars["Power"], cars["Price"])
    left.set(xlabel="Power (bhp)", ylabel="Price (INR)")
    middle.hist(cars["Price"], bins=12)
    middle.set(xlabel="Price (INR)", ylabel="Cars")
    cars.boxplot("Price", by="Transmission", ax=right)
    plt.show()


def correlations(df: pd.DataFrame) -> pd.DataFrame:
    return df.drop(columns="Car_ID").corr(numeric_only=True)


def draw_heatmap(cars: pd.DataFrame) -> None:
    matrix = cars.dropna().drop(columns="Car_ID").corr(numeric_only=True)
    _, ax = plt.subplots()
    plt.colorbar(ax.imshow(matrix, cmap="coolwarm", vmin=-1, vmax=1))
    ax.set_xticks(range(len(matrix)), matrix.columns, rotation=90)
    ax.set_yticks(range(len(matrix)), matrix.index)
    plt.show()


def shapiro_p_values(df: pd.DataFrame) -> dict[str, float]:
    return {column: stats.shapiro(df[column]).pvalue for column in VARIABLES}


def draw_qq(cars: pd.DataFrame) -> None:
    _, axes = plt.subplots(2, 3, figsize=(12, 7))
    for column, ax in zip(VARIABLES, axes.flat, strict=True):
        sm.qqplot(cars.dropna()[column], line="s", ax=ax)
        ax.set_title(column)
    plt.show()


def compatible_with_normal(cars: pd.DataFrame) -> set[str]:
    """The variables whose normality Shapiro-Wilk does not reject at the 1% level."""
    return {column for column in VARIABLES if stats.shapiro(cars.dropna()[column]).pvalue >= 0.01}


def fit_statsmodels(X: pd.DataFrame, y: pd.Series) -> RegressionResultsWrapper:
    return sm.OLS(y, sm.add_constant(X)).fit()


def fit_sklearn(X: pd.DataFrame, y: pd.Series) -> LinearRegression:
    return LinearRegression().fit(X, y)


def weighs_most(cars: pd.DataFrame) -> str:
    """The predictor that moves the price most when it grows by one standard deviation."""
    X, y = cars.dropna()[PREDICTORS], cars.dropna()["Price"]
    slopes = LinearRegression().fit(X, y).coef_
    return (slopes * X.std()).abs().idxmax()


def fit_quality(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    errors = y_true - y_pred
    return {
        "r2": 1 - np.sum(errors**2) / np.sum((y_true - np.mean(y_true)) ** 2),
        "rmse": np.sqrt(np.mean(errors**2)),
        "mae": np.mean(np.abs(errors)),
    }


def hold_out(cars: pd.DataFrame) -> tuple:
    # A listing that repeats could land on both sides, and the test would not be new to the model.
    distinct = cars.dropna().drop(columns="Car_ID").drop_duplicates()
    X_train, X_test, y_train, y_test = train_test_split(
        distinct[PREDICTORS], distinct["Price"], test_size=0.25, random_state=0
    )
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
    return X_train, X_test, y_train, y_test, y_pred
