"""Used cars for sale: the tutorial's table, or a synthetic stand-in with the same columns."""

from pathlib import Path

import numpy as np
import pandas as pd

from residuo.authoring import Dataset

# Invented brands, so that nobody takes the stand-in for real prices: typical bhp, price premium.
BRANDS = {
    "Alondra": (80, 0.85),
    "Bisonte": (150, 0.95),
    "Condor": (230, 1.25),
    "Delfin": (95, 1.0),
    "Erizo": (75, 0.9),
    "Fenix": (270, 1.3),
    "Gacela": (125, 1.05),
    "Halcon": (180, 1.15),
}
BODIES = {"City": 0.8, "Sedan": 1.0, "Sport": 1.3, "Van": 1.1}  # power next to the brand's typical


def synthetic() -> pd.DataFrame:
    """100 invented listings. Some repeat, as in the real file, and a few values are missing."""
    rng = np.random.RandomState(7)
    n = 88
    brand, body = rng.choice(list(BRANDS), n), rng.choice(list(BODIES), n)
    typical, premium = np.array([BRANDS[name] for name in brand]).T
    power = typical * [BODIES[name] for name in body] * rng.lognormal(0, 0.08, n)
    engine = 650 + 7.5 * power * rng.lognormal(0, 0.16, n)
    age = rng.binomial(7, 0.45, n)
    diesel = rng.rand(n) < 0.45
    automatic = rng.rand(n) < power / 280
    price = 11_000 * power * premium * 0.94**age * (1 + 0.1 * automatic) * rng.lognormal(0, 0.1, n)
    listings = pd.DataFrame(
        {
            "Brand": brand,
            "Model": [f"{make[:3]} {kind}" for make, kind in zip(brand, body, strict=True)],
            "Year": 2022 - age,
            "Kilometers_Driven": rng.normal(14_000 + 6_000 * age, 6_000).clip(2_000).round(-3),
            "Fuel_Type": np.where(diesel, "Diesel", "Petrol"),
            "Transmission": np.where(automatic, "Automatic", "Manual"),
            "Owner_Type": np.array(["First", "Second", "Third"])[rng.binomial(2, age / 9)],
            "Mileage": rng.normal(23 - engine / 350 + 2 * diesel, 1.8).round(1),
            "Engine": engine.round(),
            "Power": power.round(),
            "Seats": np.select([body == "Van", body == "Sport"], [7, 4], 5),
            "Price": price.round(-4),
        }
    ).astype({"Kilometers_Driven": int, "Engine": int, "Power": "Int64", "Price": int})
    rows = rng.permutation(np.r_[:n, rng.choice(n, 100 - n, replace=False)])
    cars = listings.iloc[rows].reset_index(drop=True)
    cars.insert(0, "Car_ID", cars.index + 1)
    for column, gaps in {"Mileage": [11, 58], "Power": [34, 79], "Owner_Type": [46]}.items():
        cars[column] = cars[column].mask(cars.index.isin(gaps))
    return cars


CARS = Dataset(
    Path(__file__).with_name("cars.csv"),
    synthetic,
    url=(
        "https://raw.githubusercontent.com/Christian-F-Badillo/"
        "Ciencia-de-datos-con-Python-de-estadistica-descriptiva-a-redes-neuronales/"
        "c6c943120e086c400ba5a99bacf29143b8d647ce/data/cars.csv"
    ),
    sha256="de1588c950c86d5f54fd1c1878096c84f525c6a544de5eabb494955023b9f60b",
)
