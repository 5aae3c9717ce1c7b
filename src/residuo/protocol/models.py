"""Projecting a statsmodels or scikit-learn object onto `Model`, without importing either."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .projections import Model

ALSO_TELLING = "feature_importances_ n_neighbors _fit_X"
INCIDENTAL = "n_iter_ labels_ lower_bounds_ classes_ children_"
MOST_LEARNT = 200  # numbers of each attribute


def project_model(value: Any, features: Callable[[], Any]) -> Model | None:
    packages = {base.__module__.partition(".")[0] for base in type(value).__mro__}
    if "statsmodels" in packages and (hasattr(value, "params") or hasattr(value, "fit")):
        fitted = hasattr(value, "params")
        model = getattr(value, "model", value)
        family = getattr(model, "family", None)
        return Model(
            "statsmodels",
            type(model).__name__,
            fitted,
            _numbers(lambda: value.params),
            _numbers(lambda: _fitted(value)),
            type(family).__name__ if family else "",
            type(family.link).__name__ if family else "",
            _numbers(lambda: model.endog),
            _names(getattr(model, "exog_names", None)),
            bool(getattr(model, "k_constant", True)),
        )
    if "sklearn" in packages and hasattr(value, "fit"):
        last = getattr(value, "best_estimator_", value)
        last = last[-1] if hasattr(last, "steps") else last
        return Model(
            "scikit-learn",
            type(last).__name__,
            any(name.endswith("_") for name in vars(last)),
            _numbers(lambda: _learnt(last)),
            _numbers(
                lambda: _groups(last) if hasattr(last, "labels_") else _predict(value, features())
            ),
            terms=_names(getattr(last, "feature_names_in_", None)),
            intercept=bool(getattr(last, "fit_intercept", True)),
        )
    return None


def _fitted(results: Any) -> Any:
    predicted = results.predict()  # exponential smoothing gives one step ahead
    return predicted if np.size(predicted) > 1 else results.fittedvalues


def _learnt(model: Any) -> Any:
    """Its coefficients, or else a digest of its fit that is blind to order and sign."""
    if hasattr(model, "coef_"):
        return np.append(model.intercept_, model.coef_)
    names = {name for name in vars(model) if name.endswith("_") and name[0] != "_"}
    names = (names | set(ALSO_TELLING.split())) - set(INCIDENTAL.split())
    parts = (np.sort(np.abs(_numbers(partial(getattr, model, name)))) for name in sorted(names))
    return np.concatenate([part[:: 1 + len(part) // MOST_LEARNT] for part in parts])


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
    return () if names is None else tuple(str(name)[:60] for name in names[:9])


def _numbers(read: Callable[[], Any]) -> np.ndarray:
    """Empty where the model does not have it: unfitted, or fitted on other columns."""
    try:
        return np.asarray(read(), dtype=float).ravel()
    except Exception:
        return np.empty(0)
