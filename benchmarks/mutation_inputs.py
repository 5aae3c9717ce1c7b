"""Inputs on which to tell whether a mutant behaves like the reference.

They share no code with the graders' inputs, and so not their blind spots either. Half of the draws
are whole numbers, which land on thresholds and tie with each other.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from datasets.cars import synthetic

CARS = synthetic()


def arguments(solution: Callable[..., Any], rng: np.random.Generator) -> tuple:
    """Valid arguments for a function of the reference, chosen by their names."""
    values = _values(f"{solution.__module__}.{solution.__name__}", rng)
    return tuple(values[name] for name in inspect.signature(solution).parameters)


def _values(function: str, rng: np.random.Generator) -> dict[str, Any]:
    n, p, whole = int(rng.choice([12, 25, 60, 300])), int(rng.integers(1, 5)), rng.random() < 0.5

    def numbers(*shape: int, scale: float = 1) -> Any:
        drawn = rng.normal(rng.normal(), rng.uniform(1, 2), shape)
        return scale * (drawn.round() if whole else drawn)

    def shares(*shape: int) -> Any:
        return rng.integers(1, 10, shape) / 10 if whole else rng.random(shape)

    X, scale = numbers(n, p), 10.0 ** rng.integers(-2, 3)
    eta = (X - X.mean(axis=0)) @ rng.normal(0, 0.4, p) + rng.normal(0, 0.5)
    labels = np.r_[0, 1, rng.binomial(1, expit(eta[2:]))]
    values = {name: numbers(n, scale=scale) for name in ("y_hat", "y_true", "y_pred", "v", "a")}
    values |= {name: float(numbers()) for name in ("b0", "b1", "mean")}
    values |= {name: int(rng.integers(0, 4)) for name in ("tp", "fp")}
    values |= {
        "X": X, "x": X[:, 0], "y": scale * (3 * eta + numbers(n)),
        "X_new": numbers(int(rng.integers(1, 4)), p), "x_new": numbers(int(rng.integers(1, 4))),
        "design": np.c_[np.ones(n), X], "beta": numbers(p + 1, scale=0.25),
        "b": numbers(n // 2, scale=scale), "group": np.arange(n) % rng.integers(2, 6),
        "residuals": numbers(n, scale=scale), "sample": numbers(n) ** rng.integers(1, 3),
        "sd": rng.uniform(0.3, 3), "level": float(shares()), "alpha": float(shares()) / 10,
        "epochs": int(rng.choice([1, 3, 40, 300])), "max_epochs": int(rng.choice([1, 3, 40, 300])),
        "tol": 10.0 ** -rng.integers(1, 6), "penalized": bool(rng.integers(2)),
        "p": shares(n), "probabilities": shares(n), "threshold": float(shares()),
        "p_values": dict(zip("abcdef", shares(6) / 10, strict=True)),
        "eta": numbers(n) + 0.5, "z": numbers(n, scale=scale * 3),
        "family": str(rng.choice(["gaussian", "binomial", "poisson", "gamma"])),
        "cm": rng.integers(1, 50, (2, 2)), "response": "y", "predictors": list("abcd"[:p]),
    }  # fmt: skip
    table = pd.DataFrame(X, columns=values["predictors"])
    values["df"] = table.assign(y=values["y"], unused=numbers(n))
    if ".cars." in function:
        cars = CARS if function.endswith("drop_missing") else CARS.dropna()
        values |= {"df": cars.sample(n, replace=True, random_state=rng), "X": table}
        values["y"] = pd.Series(values["y"]) if "fit_s" in function else None
    elif ".classification." in function:
        values |= {"y": labels, "y_true": labels, "y_pred": rng.integers(0, 2, n)}
    elif function.endswith("rate_ratios"):
        values["y"] = rng.poisson(np.exp(eta + 1))
    elif function.endswith("gamma_predictions"):
        values["y"] = rng.gamma(4, np.exp(eta))
    elif ".glm." in function:
        values["y"] = labels
    elif function.endswith("shapiro_wilk"):
        values["sample"][: rng.integers(3)] = np.nan
    elif function.endswith("descend_until") and whole:
        moves = np.mean(values["y"]), np.mean(values["x"] * values["y"])
        values["tol"] = values["alpha"] * (2 * max(np.abs(moves)))  # that of the first epoch
    return values
