"""Whether a split of the student's own is made of the cars, and was predicted honestly."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import LinearRegression

from graders.cars.tables import ENOUGH_ROWS
from residuo.authoring import Wrong, as_array, stretched


def check_split(got: tuple, cars: pd.DataFrame) -> None:
    X, y, y_pred, n = _unpacked(*got)
    prices = _as_prices(y, cars)
    # Equal rows on both sides prove nothing, since listings repeat. More than the file has do.
    if Counter(prices) - Counter(cars["Price"]) or (len(y_pred) == n != len(y) - n):
        raise Wrong(mistake="evaluated-on-training")
    if len(y_pred) != len(y) - n:
        raise Wrong(
            es="`y_pred` debe tener una predicción por cada fila de `X_test`.",
            en="`y_pred` must have one prediction for each row of `X_test`.",
        )
    complete = np.isfinite(X).all(axis=1)
    X, y, prices, y_pred = X[complete], y[complete], prices[complete], y_pred[complete[n:]]
    n = int(complete[:n].sum())
    if n < ENOUGH_ROWS or not len(y_pred):
        raise Wrong(
            es=f"Hacen falta al menos {ENOUGH_ROWS} autos para entrenar y alguno para probar.",
            en=f"You need at least {ENOUGH_ROWS} cars to train on and some to test on.",
        )
    varying = X[:, np.ptp(X[:n], axis=0) > 0].T
    copies = (np.array_equal(rankdata(column[:n]), rankdata(y[:n])) for column in varying)
    if any(copies) or _divides_the_price(varying, [prices, y], cars):
        raise Wrong(mistake="target-in-features")
    if any(_numbers_the_cars(column[:n], prices[:n], cars) for column in varying):
        raise Wrong(mistake="id-as-feature")
    levels = list(_levels(prices, cars))
    if not _describes_the_cars(varying, levels, n):
        raise Wrong(mistake="rows-mismatched")
    if any(_changes_meaning(column, levels, n) for column in varying):
        raise Wrong(mistake="refitted-on-test")
    _check_predictions(X, y, y_pred, n)


def _unpacked(
    X_train: Any, X_test: Any, y_train: Any, y_test: Any, y_pred: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """X and y with the training rows first, the predictions, and how many rows train."""
    named = {"y_train": y_train, "y_test": y_test, "y_pred": y_pred}
    y_train, y_test, y_pred = (np.atleast_1d(as_array(v, name)) for name, v in named.items())
    train, test = _table(X_train, "X_train"), _table(X_test, "X_test")
    rows_agree = y_train.shape == (len(train),) and y_test.shape == (len(test),)
    if (
        not rows_agree
        or y_pred.ndim > 1
        or train.shape[1] != test.shape[1]
        or train.empty
        or test.empty
    ):
        raise Wrong(
            es="Las formas no casan: cada `X` necesita una fila por cada precio de su `y`, y las "
            "dos, las mismas columnas. Revisa en qué orden recoges las partes.",
            en="The shapes do not fit: each `X` needs one row for each price in its `y`, and both "
            "need the same columns. Check the order in which you unpack the parts.",
        )
    both = pd.DataFrame(np.vstack([train.to_numpy(object), test.to_numpy(object)]))
    X = np.hstack([_numbers(column) for _, column in both.items()])
    return X, np.r_[y_train, y_test], y_pred, len(train)


def _table(value: Any, name: str) -> pd.DataFrame:
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return pd.DataFrame(value)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return pd.DataFrame(value)
    array = np.atleast_1d(as_array(value, name))
    return pd.DataFrame(array if array.ndim < 3 else [])


def _numbers(column: pd.Series) -> np.ndarray:
    """Text becomes dummies, as it does inside a formula or a pipeline."""
    try:
        return column.to_numpy(float, na_value=np.nan)[:, None]
    except (TypeError, ValueError):
        dummies = pd.get_dummies(column.map(str)).to_numpy(float)
        return np.where(column.isna().to_numpy()[:, None], np.nan, dummies)


def _as_prices(y: np.ndarray, cars: pd.DataFrame) -> np.ndarray:
    """The target in rupees: the student may have rescaled it or taken logarithms."""
    prices = np.unique(cars["Price"].dropna())
    with np.errstate(over="ignore"):
        for guess in (y, y * 1e3, y * 1e5, y * 1e6, np.exp(y), 10**y, stretched(y, prices)):
            nearest = prices[np.abs(guess[:, None] - prices).argmin(axis=1)]
            if np.allclose(guess, nearest, rtol=1e-4):
                return nearest
    raise Wrong(
        es="`y_train` e `y_test` deben ser precios de `cars`: la columna `Price`.",
        en="`y_train` and `y_test` must be prices from `cars`: the column `Price`.",
    )


def _divides_the_price(X: np.ndarray, targets: list[np.ndarray], cars: pd.DataFrame) -> bool:
    """Whether a predictor (a row of X) is a ratio of the price and a column: price per bhp."""
    columns = cars.drop(columns="Price").select_dtypes("number").to_numpy(float).T
    with np.errstate(all="ignore"):
        ratios = np.vstack([ratio for y in targets for ratio in (y / X, y * X, X / y)])
    return any(
        np.isclose(ratio[:, None], column, rtol=1e-4).any(axis=1).all()
        for column in columns
        for ratio in ratios[np.isclose(ratios[:, :1], column, rtol=1e-4).any(axis=1)]
    )


def _numbers_the_cars(column: np.ndarray, prices: np.ndarray, cars: pd.DataFrame) -> bool:
    """Whether the column is Car_ID, in any units and under any name."""
    gaps = np.diff(np.sort(column))
    if not gaps.all():
        return False
    steps = np.round((column - column.min()) / gaps.min())
    price_of = dict(zip(cars["Car_ID"], cars["Price"], strict=True))
    return any(
        all(price_of.get(first + step) == price for step, price in zip(steps, prices, strict=True))
        for first in price_of
    )


def _describes_the_cars(X: np.ndarray, levels: list, n: int) -> bool:
    """Whether some predictor (a row of X) is a variable of the cars that have these prices."""
    # A rare dummy fits almost any rows, so it only testifies if there is nothing better.
    telling = [v for v in X if np.unique(v, return_counts=True)[1].max() < 0.85 * len(v)]
    for possible, _ in levels:
        for column in [*(telling or X), *np.negative(telling or X)]:
            # The two sides apart, since each may have been scaled by itself.
            if _rises_with(column[:n], possible[:n]) and _rises_with(column[n:], possible[n:]):
                return True
    return False


def _changes_meaning(column: np.ndarray, levels: list, n: int) -> bool:
    """Whether it stands for a variable on each side, but on two scales or in two codes."""
    if np.unique(column, return_counts=True)[1].max() >= 0.85 * len(column):
        return False  # a rare dummy fits almost any variable
    apart, train = False, np.arange(len(column)) < n
    for possible, known in levels:
        for values in column, -column:
            sides = (known & train, known & ~train)
            if all(_rises_with(values[rows], possible[rows]) for rows in sides):
                if _rises_with(values[known], possible[known]):
                    return False
                apart = True
    return apart


def _levels(prices: np.ndarray, cars: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each variable, the levels that each row's price allows, and the rows with no gap."""
    same_price = prices[:, None] == cars["Price"].to_numpy()
    for variable in _variables(cars):
        possible = same_price @ (variable[:, None] == np.unique(variable[~np.isnan(variable)]))
        gap = same_price @ np.isnan(variable)
        yield possible | gap[:, None], ~gap


def _variables(cars: pd.DataFrame) -> Iterator[np.ndarray]:
    """Every numeric column, and every text column as label codes and as dummies."""
    for _, column in cars.drop(columns=["Car_ID", "Price"]).items():
        if pd.api.types.is_numeric_dtype(column):
            yield column.to_numpy(float)
    for _, column in cars.select_dtypes(exclude="number").items():
        for codes, _ in (pd.factorize(column, sort=True), pd.factorize(column)):
            yield np.where(codes < 0, np.nan, codes)
        yield from pd.get_dummies(column).to_numpy(float).T


def _rises_with(column: np.ndarray, possible: np.ndarray) -> bool:
    """Whether each row can take one of its possible levels so that they grow with the column."""
    level = -1
    for value in np.unique(column):
        shared = np.flatnonzero(possible[column == value].all(axis=0))
        if not (shared > level).any():
            return False
        level = shared[shared > level][0]
    return True


def _check_predictions(X: np.ndarray, y: np.ndarray, y_pred: np.ndarray, n: int) -> None:
    def agree(predicted: np.ndarray) -> np.ndarray:
        return np.isclose(y_pred, predicted, rtol=6e-4, atol=1e-4 * y.std())

    def fitted_on(design: np.ndarray, rows: slice, target: np.ndarray = y) -> np.ndarray:
        return design[n:] @ np.linalg.lstsq(design[rows], target[rows], rcond=1e-10)[0]

    train = slice(n)
    scaled = X / np.abs(X).max(axis=0).clip(1e-12)
    design = np.column_stack([np.ones(len(X)), scaled])
    # scikit-learn discards small singular values, so on raw units its fit may be its own.
    if agree(LinearRegression().fit(X[:n], y[:n]).predict(X[n:])).all():
        return
    if any(agree(fitted_on(design, rows)).all() for rows in (slice(None), slice(n, None))):
        raise Wrong(mistake="evaluated-on-training")
    # Training does not determine the prediction for a level that it never saw.
    projected = design[n:] @ np.linalg.pinv(design[train], rcond=1e-10) @ design[train]
    free = np.abs(projected - design[n:]).max(axis=1) > 1e-6
    in_logs = [np.exp(fitted_on(design, train, np.log(y)))] if (y > 0).all() else []
    for predicted in (fitted_on(design, train), *in_logs):
        if np.isfinite(y_pred).all() and (agree(predicted) | free).all():
            return
    if agree(fitted_on(scaled, train)).all():
        raise Wrong(mistake="no-intercept")
    raise Wrong(
        es="`y_pred` no es lo que predice para `X_test` una regresión por mínimos cuadrados de "
        "`y_train` sobre todas las columnas de `X_train`.",
        en="`y_pred` is not what a least-squares regression of `y_train` on all the columns of "
        "`X_train` predicts for `X_test`.",
    )
