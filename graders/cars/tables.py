"""The tables that answers are given, and those that they may have worked on."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from datasets.cars import CARS

# Names under which students keep the table that they draw.
TABLE_NAMES = ("cars", "clean", "df", "data", "datos", "cars_clean", "df_clean")
# Fewer cars than these do not show the data.
ENOUGH_ROWS = 20


def loaded() -> dict[str, pd.DataFrame]:
    return {"cars": CARS.load()}


def listings(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Complete rows with new, round numbers, none of them constant.

    The texts are the course's own, because an answer may spell their levels out.
    """

    def spread(*grid: int) -> np.ndarray:
        return rng.permutation(np.resize(rng.permutation(np.arange(*grid)), n))

    rows = CARS.load().dropna().sample(n, replace=True, random_state=rng).reset_index(drop=True)
    power = spread(70, 300, 10)
    return rows.assign(
        Car_ID=np.arange(1, n + 1),
        Year=spread(2015, 2023),
        Kilometers_Driven=spread(10_000, 90_000, 5_000),
        Mileage=spread(10, 26),
        Engine=spread(1_000, 3_100, 100),
        Power=power,
        Seats=spread(4, 8),
        Price=5_000 * power + 10_000 * spread(1, 11) ** 2,
    )


def complete_tables(rng: np.random.Generator) -> Iterator[pd.DataFrame]:
    yield listings(rng, 5)
    yield listings(rng, 42)
    yield CARS.load().dropna().reset_index(drop=True)


def versions(cars: pd.DataFrame, own: Mapping[str, list[Any]]) -> list[pd.DataFrame]:
    """The data as read, cleaned in each usual way, and as the student's variables hold it."""
    gaps = list(cars.columns[cars.isna().any()])
    subsets = [gaps, [], cars[gaps].select_dtypes("number").columns]
    subsets += [*combinations(gaps, 1), *combinations(gaps, 2)]
    missing = cars.isna().to_numpy()
    kept = [~missing[:, cars.columns.isin(subset)].any(axis=1) for subset in subsets]
    repeated = cars.duplicated(cars.columns.drop("Car_ID")).to_numpy()
    kept += [rows & ~repeated for rows in kept]
    distinct = {rows.tobytes(): rows for rows in kept}
    theirs = [value for values in own.values() for value in values if _holds_cars(value, cars)]
    return [*(cars[rows] for rows in distinct.values()), *theirs]


def _holds_cars(value: Any, cars: pd.DataFrame) -> bool:
    return (
        isinstance(value, pd.DataFrame)
        and len(value) >= ENOUGH_ROWS
        and value.columns.is_unique
        and "Price" in list(value.columns)
        and set(map(str, value["Price"])) <= set(map(str, cars["Price"]))
        and not any(value.equals(table) for table in (cars, cars.dropna()))
    )
