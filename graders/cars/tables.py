"""The tables that answers are given, and those that they may have worked on."""

from collections.abc import Iterator
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from datasets.cars import CARS
from residuo.authoring import columns_of, is_slice

# Fewer cars than these do not show the data.
ENOUGH_ROWS = 20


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
    yield with_index_gaps(listings(rng, 45))
    yield CARS.load().dropna().reset_index(drop=True)


def with_index_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Its index skips numbers, as after `dropna`, so a row's label is not its position."""
    return table.drop(index=[0, 4, 20])


def is_sliced(values: Any, cars: pd.DataFrame) -> bool:
    """Whether they are of cars that were picked by position, such as the first 50."""
    if len(values) >= len(cars):
        return False
    numbers = cars.drop(columns="Car_ID").select_dtypes("number").to_numpy(float)
    complete = numbers[cars.notna().all(axis=1)]
    return any(is_slice(values, column) for column in (*numbers.T, *complete.T))


def unsliced(tables: list[Any], cars: pd.DataFrame) -> list[pd.DataFrame]:
    """The student's tables, but for those that only hold a slice of the cars."""

    def holds_a_slice(table: pd.DataFrame) -> bool:
        numbers = table.select_dtypes("number").filter(["Price", "Kilometers_Driven", "Power"])
        return any(is_sliced(column, cars) for _, column in numbers.items())

    return [
        table for table in tables if isinstance(table, pd.DataFrame) and not holds_a_slice(table)
    ]


def versions(cars: pd.DataFrame, tables: list[Any]) -> Iterator[pd.DataFrame]:
    """The numbers of the cars as read, cleaned in each usual way, and in the student's tables."""
    for table in chain(cleaned_versions(cars), own_versions(cars, tables)):
        if len(table) >= ENOUGH_ROWS:
            yield table.select_dtypes("number")


def cleaned_versions(cars: pd.DataFrame) -> Iterator[pd.DataFrame]:
    gaps = list(cars.columns[cars.isna().any()])
    subsets = [gaps, [], cars[gaps].select_dtypes("number").columns, *combinations(gaps, 1)]
    for subset in subsets:
        yield cars.dropna(subset=list(subset))
    for table in cars.dropna(), cars:
        yield table.drop_duplicates(cars.columns.drop("Car_ID"))


def own_versions(cars: pd.DataFrame, tables: list[Any]) -> Iterator[pd.DataFrame]:
    known = len(columns_of(cars))
    yield from (table for table in unsliced(tables, cars) if len(columns_of(cars, [table])) > known)
