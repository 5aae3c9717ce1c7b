"""Projecting a statsmodels or scikit-learn object onto `Model`, without importing either."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .projections import Model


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
            _numbers(lambda: value.predict()),
            type(family).__name__ if family else "",
            type(family.link).__name__ if family else "",
            _numbers(lambda: model.endog),
            _names(getattr(model, "exog_names", None)),
            bool(getattr(model, "k_constant", True)),
        )
    if "sklearn" in packages and hasattr(value, "fit"):
        last = value[-1] if hasattr(value, "steps") else value
        return Model(
            "scikit-learn",
            type(last).__name__,
            hasattr(last, "n_features_in_"),
            _numbers(lambda: np.append(last.intercept_, last.coef_)),
            _numbers(lambda: _predict(value, features())),
            terms=_names(getattr(last, "feature_names_in_", None)),
            intercept=bool(getattr(last, "fit_intercept", True)),
        )
    return None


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
