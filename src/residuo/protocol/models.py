"""Projecting a statsmodels or scikit-learn object onto `Model`, without importing either."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .projections import Model

# What scikit-learn has learnt ends in "_". These attributes tell fits apart too, and those do not.
ALSO_TELLING = {"feature_importances_", "n_neighbors", "_fit_X"}
INCIDENTAL = {"n_iter_", "labels_", "lower_bounds_", "classes_", "children_"}
MOST_LEARNT = 200  # numbers of each attribute
MOST_TERMS = 9


def project_model(value: Any, features: Callable[[], Any]) -> Model | None:
    """None unless the value is a model. `features` gives the data that it was fitted on."""
    libraries = libraries_of(value)
    if "statsmodels" in libraries and (hasattr(value, "params") or hasattr(value, "fit")):
        return _of_statsmodels(value)
    if "sklearn" in libraries and hasattr(value, "fit"):
        return _of_scikit_learn(value, features)
    return None


def libraries_of(value: Any) -> set[str]:
    """The top-level modules of its class and of that class's bases."""
    return {str(base.__module__).partition(".")[0] for base in type(value).__mro__}


def _of_statsmodels(value: Any) -> Model:
    """From the results of a fit, or from a model that was never fitted."""
    model = getattr(value, "model", value)
    family = getattr(model, "family", None)
    return Model(
        library="statsmodels",
        kind=type(model).__name__,
        fitted=hasattr(value, "params"),
        coefficients=_numbers(lambda: value.params),
        predictions=_numbers(lambda: _fitted(value)),
        family=type(family).__name__ if family else "",
        link=type(family.link).__name__ if family else "",
        response=_numbers(lambda: model.endog),
        terms=_names(getattr(model, "exog_names", None)),
        intercept=bool(getattr(model, "k_constant", True)),
    )


def _of_scikit_learn(value: Any, features: Callable[[], Any]) -> Model:
    """A search stands for its best estimator, and a pipeline for its last step."""
    estimator = getattr(value, "best_estimator_", value)
    if hasattr(estimator, "steps"):
        estimator = estimator[-1]
    if hasattr(estimator, "labels_"):
        predictions = _numbers(lambda: _groups(estimator))
    else:
        predictions = _numbers(lambda: _predict(value, features()))
    return Model(
        library="scikit-learn",
        kind=type(estimator).__name__,
        fitted=any(name.endswith("_") for name in vars(estimator)),
        coefficients=_numbers(lambda: _learnt(estimator)),
        predictions=predictions,
        terms=_names(getattr(estimator, "feature_names_in_", None)),
        intercept=bool(getattr(estimator, "fit_intercept", True)),
    )


def _fitted(results: Any) -> Any:
    predicted = results.predict()  # exponential smoothing gives one step ahead
    return predicted if np.size(predicted) > 1 else results.fittedvalues


def _learnt(model: Any) -> Any:
    """Its coefficients, or else a digest of its fit that is blind to order and sign."""
    if hasattr(model, "coef_"):
        return np.append(model.intercept_, model.coef_)
    names = {name for name in vars(model) if name.endswith("_") and name[0] != "_"}
    digest = []
    for name in sorted((names | ALSO_TELLING) - INCIDENTAL):
        sizes = np.sort(np.abs(_numbers(partial(getattr, model, name))))
        step = 1 + len(sizes) // MOST_LEARNT
        digest.append(sizes[::step])
    return np.concatenate(digest)


def _groups(model: Any) -> Any:
    """Its clusters, numbered as they first appear."""
    return pd.factorize(model.labels_)[0]


def _predict(model: Any, features: Any) -> Any:
    if np.ndim(features) == 1:
        features = np.reshape(np.asarray(features), (-1, 1))
    if isinstance(features, pd.DataFrame) and hasattr(model, "feature_names_in_"):
        features = features[list(model.feature_names_in_)]
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)[:, -1]
    return model.predict(features)


def _names(names: Any) -> tuple[str, ...]:
    return () if names is None else tuple(str(name)[:60] for name in names[:MOST_TERMS])


def _numbers(read: Callable[[], Any]) -> np.ndarray:
    """Empty where the model does not have it: unfitted, or fitted on other columns."""
    try:
        return np.asarray(read(), dtype=float).ravel()
    except Exception:
        return np.empty(0)
